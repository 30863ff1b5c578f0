from campaign.models import Member
from campaign.models.prepared import prepared


def test_a_prepared_query_is_worded_once_and_takes_new_ids(cast):
    worded = []

    @prepared
    def seats(user, campaign, *, is_gm):
        worded.append(is_gm)
        return Member.objects.filter(campaign=campaign, is_gm=is_gm, user=user)

    gm, player, campaign = cast.gm, cast.player, cast.campaign.pk
    assert seats(gm.user_id, campaign, is_gm=True) == [gm]
    assert seats(player.user_id, campaign, is_gm=True) == []
    assert seats(player.user_id, campaign, is_gm=False) == [player]
    assert seats(player.user_id, campaign + 1, is_gm=False) == []
    assert worded == [True, False]
