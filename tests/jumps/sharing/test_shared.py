"""Public links."""

import re
from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.services import update_character
from farledge.managing.services import remove_member, set_status
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.services import cross_again, update_obstacle
from jumps.rolls.services import roll_again, void_roll
from jumps.sharing.services import revoke_link, share_crossing, share_roll
from tests.cast import client_for, fresh, text_of
from tests.pages import open_page


@pytest.fixture
def sharing(cast):
    change_settings(cast.gm, allows_links=True)


def seen(link):
    return open_page(None, link.get_absolute_url())


def unfurled(link):
    soup = seen(link).soup
    return [soup.find(property=f"og:{name}")["content"] for name in ("title", "description")]


def test_sharing_is_off_until_a_gm_allows_it(cast):
    jump = cast.roll()
    assert "Make a public link" not in open_page(cast.player, jump.get_absolute_url()).text
    with pytest.raises(Refused, match="does not allow public links"):
        share_roll(cast.player, roll=jump)
    open_page(cast.gm, cast.url("settings")).press("Save", allows_links="on")
    link = share_roll(cast.player, roll=jump)
    assert seen(link).response.status_code == 200
    open_page(cast.gm, cast.url("settings")).press("Save", allows_links=None)
    assert seen(link).response.status_code == 404
    assert cast.verified()


def test_a_link_unfurls_is_not_indexed_and_goes_into_the_posts(cast, sharing):
    jump = cast.roll(gap=1, note="Wheee")
    page = open_page(cast.player, jump.get_absolute_url()).press("Make a public link")
    link = cast.campaign.public_links.get()
    address = f"http://testserver{link.get_absolute_url()}"
    assert re.fullmatch(r"http://testserver/shared/[0-9a-f]{32}/", address)
    assert f"\n{address} (receipt" in page.soup.find(id="copy-2").text
    title, description = unfurled(link)
    assert title.startswith("Ann's running jump at 1 ft: Cleared by")
    assert description.startswith("It was 100% safe.")
    public = seen(link)
    assert "noindex" in public.response["X-Robots-Tag"]
    assert "noindex" in public.soup.find("meta", {"name": "robots"})["content"]
    assert not public.response.cookies
    assert link.code not in "".join(cast.history())


def test_a_link_shows_a_later_correction_void_and_second_try(cast, sharing):
    link = share_roll(cast.player, roll=(jump := cast.roll(gap=1)))
    correct_gap(cast.gm, jump=jump, gap=Decimal(90), reason="Misread")
    title, description = unfurled(link)
    assert title.startswith("Corrected: Ann's running jump at 90 ft: Fell")
    assert "Misread" in description
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert unfurled(link) == [
        f"Void{title[9:]}",
        "gwen corrected it: gap 1 → 90 ft. “Misread” · gwen voided it. “Cocked”",
    ]
    roll_again(cast.gm, jump)
    assert "It was rolled again. Ann's running jump" in seen(link).text


def test_a_crossing_is_drawn_with_its_voids_and_keeps_to_itself(cast, sharing):
    chasm, pip = cast.obstacle(1), cast.add("Pip")
    cast.roll(obstacle=chasm)
    void_roll(cast.gm, roll=cast.roll(pip, obstacle=chasm), reason="Cocked")
    open_page(cast.player, cast.url("recap", chasm)).press("Make a public link")
    link = cast.campaign.public_links.get()
    cross_again(cast.gm, obstacle=chasm)
    cast.roll(cast.add("Latecomer"), obstacle=chasm)
    cast.roll(obstacle=chasm, note="Xback")
    update_obstacle(cast.gm, obstacle=chasm, name="Xlair", gap=Decimal(30))
    update_character(cast.gm, character=cast.ann, hp=0)
    title, description = unfurled(link)
    assert title == "The chasm (1 ft across)"
    assert description.startswith("On the near side: Pip. On the far side: Ann. Ann (running jump")
    page = seen(link)
    assert len(page.soup.select("svg .token")) == 2
    assert re.search(r"Void: Pip \(running jump.* gwen voided it. “Cocked”", page.text)
    assert not re.search("Latecomer|Xback|Xlair", page.text)


@pytest.mark.parametrize("ending", ["put away", "cleared"])
def test_a_crossing_that_is_over_stays_as_it_was(cast, sharing, ending):
    chasm, pip, wat = cast.obstacle(1), cast.add("Pip"), cast.add("Wat")
    jump = cast.roll(obstacle=chasm)
    moving.move_people(cast.gm, obstacle=chasm, characters=[wat], place="bottom")
    set_status(cast.gm, character=wat, status="dead")
    link = share_crossing(cast.gm, obstacle=chasm, crossing=1)
    where = seen(link).soup.find(id="in-words").text
    assert "Wat (dead)" in where
    if ending == "put away":
        update_obstacle(cast.gm, obstacle=chasm, closed=True)
    else:
        cross_again(cast.gm, obstacle=chasm)
    set_status(cast.gm, character=pip, status="dead")
    set_status(cast.gm, character=wat, status="active")
    cast.add("Latecomer")
    correct_gap(cast.gm, jump=jump, gap=Decimal(2), reason="Misread")
    update_obstacle(cast.gm, obstacle=chasm, name="Xlair")
    assert (seen(link).soup.find(id="in-words").text, "Xlair" in seen(link).text) == (where, False)


def test_a_voided_drop_stays_on_show_once_it_is_rolled_again(cast, sharing):
    well = cast.obstacle(fall_dice="1d6")
    moving.move_people(cast.gm, obstacle=well, characters=[cast.ann], place="bottom", fall=True)
    roll_again(cast.gm, void_roll(cast.gm, cast.campaign.instantrolls.get(), "Cocked"))
    assert "“Cocked”" in seen(share_crossing(cast.gm, obstacle=well, crossing=1)).text


def test_nothing_secret_or_unrolled_can_be_shared(cast, sharing):
    with pytest.raises(Refused, match="Reveal this roll first"):
        share_roll(cast.gm, roll=cast.roll(by=cast.gm, secret=True))
    with pytest.raises(Refused, match="still pending"):
        share_roll(cast.player, roll=cast.ask())
    with pytest.raises(Refused, match="is a draft"):
        share_crossing(cast.gm, obstacle=cast.obstacle(draft=True), crossing=1)
    with pytest.raises(Refused, match="no such crossing"):
        share_crossing(cast.gm, obstacle=cast.obstacle(), crossing=2)


def test_a_gm_who_opens_a_link_sees_what_anyone_does(cast, sharing):
    link = share_roll(cast.gm, roll=cast.throw(cast.ann, "1d20>=11", blind=True))
    for_the_gm = text_of(client_for(cast.gm).get(link.get_absolute_url()))
    assert for_the_gm == text_of(seen(link).response)
    assert unfurled(link)[0].endswith("Only a GM sees the result")


def test_a_link_is_revoked_by_its_maker_or_a_gm_and_breaks_no_other(cast, sharing):
    roll = cast.throw(dice="2d6")
    pats, again, ollys = (share_roll(m, roll=roll) for m in (cast.player,) * 2 + (cast.other,))
    assert pats == again != ollys
    with pytest.raises(PermissionDenied):
        revoke_link(cast.other, link=pats)
    assert pats.code not in text_of(client_for(cast.other).get(cast.url("public-links")))
    open_page(cast.gm, cast.url("public-links")).press("Revoke")
    assert [seen(link).response.status_code for link in (pats, ollys)] == [200, 404]
    assert share_roll(fresh(cast.other), roll=roll).code != ollys.code
    assert cast.sentences("link.revoked") == ["gwen revoked a public link to a roll by pat."]
    assert cast.verified()


@pytest.mark.parametrize("who", ["gm", "player"])
def test_links_end_for_good_when_their_maker_is_removed_or_leaves(cast, sharing, who):
    cast.roll(obstacle=(chasm := cast.obstacle()))
    theirs, others = (
        share_crossing(member, obstacle=chasm, crossing=1) for member in (cast.player, cast.other)
    )
    remove_member(getattr(cast, who), target=cast.player)
    assert cast.sentences()[-1] == "pat is no longer in the campaign, so their 1 public link ended."
    join_campaign(user=cast.player.user, invite=make_invite(cast.gm, days=1))
    assert [seen(link).response.status_code for link in (theirs, others)] == [404, 200]
    assert cast.verified().replayed == 1
