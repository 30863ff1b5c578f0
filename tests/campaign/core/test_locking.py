import pytest
from django.core.exceptions import PermissionDenied

from campaign.core.locking import acting
from campaign.log.services import record
from campaign.nights.services import start_night
from campaign.people.events import InviteRevoked
from tests.factories import JumpFactory


def test_a_service_may_be_given_the_member_from_outside_the_lock(cast):
    with acting(cast.gm) as gm:
        start_night(cast.gm, name="One")
        start_night(gm, name="Two")
    assert [event.label for event in cast.events("campaign.labeled")] == ["One", "Two"]
    assert cast.verified().entries == cast.campaign.revision


def test_an_actor_that_outlives_the_lock_has_no_rights_from_it(cast):
    with acting(cast.gm) as gm:
        pass
    with pytest.raises(RuntimeError, match="under the campaign's lock"):
        record(gm, InviteRevoked())
    cast.hand_over(cast.player)
    with pytest.raises(PermissionDenied, match="Only a GM"):
        start_night(gm, name="Mine")


def test_one_campaigns_lock_does_not_stand_for_anothers(cast):
    elsewhere = JumpFactory().requester
    with acting(cast.gm), pytest.raises(RuntimeError, match="under the campaign's lock"):
        record(elsewhere, InviteRevoked())
