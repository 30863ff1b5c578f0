"""Rolls that are made at once: from the box, from a sheet, and rolling up."""

import io
import json

import pytest
from django.core.exceptions import PermissionDenied

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.importing.detect import read_file
from campaign.importing.formats.character_file import write_character
from campaign.importing.merging import updated
from campaign.log import chain, visibility
from campaign.people.services import join_campaign, make_invite, set_role
from campaign.sheets import services as sheet_services
from campaign.sheets.services import update_character
from campaign.sheets.sheet import ABILITIES, NamedRoll
from farledge import archive
from farledge.history.fairness import fairness
from farledge.managing.services import remove_member, set_status
from jumps.dice.services import RollUpAsk, roll_up_character
from jumps.proof.verify import verify
from jumps.rolls.news import MOST_OTHERS_TOLD, News
from jumps.rolls.services import confirm_roll, reveal_roll, roll_again, void_roll
from tests.cast import client_for, fresh, purse, text_of
from tests.pages import everything_stored, open_page

LOCKS = NamedRoll("Open locks", "d%<=25")
IN_THE_BOX = {"HX-Request": "true", "HX-Target": "dice-result"}


@pytest.fixture
def tam(cast):
    change_settings(cast.gm, typed_dice=True)
    return cast.add("Tam", save=14, wisdom=13, rolls=(LOCKS, NamedRoll("Sword", "1d8+1")))


@pytest.mark.parametrize(
    ("terms", "face", "formula", "chance", "told"),
    [
        ({"check": "save"}, 14, "1d20>=14", "7/20", "throw, typed: Succeeded with 14"),
        (
            {"check": "save", "modifier": -2},
            15,
            "1d20-2>=14",
            "1/4",
            "−2, typed: Failed with 13",
        ),
        ({"check": "save", "modifier": -9}, 20, "1d20-9>=14", "0", "Failed with 11"),
        ({"check": "wisdom", "modifier": 2}, 15, "1d20<=15", "3/4", "Succeeded with 15"),
        ({"check": "charisma"}, 11, "1d20<=10", "1/2", "Charisma check, typed: Failed with 11"),
        ({"named": "Open locks"}, 25, "1d100<=25", "1/4", "locks, typed: Succeeded with 25"),
        ({"named": "Sword", "note": "Orc"}, 3, "1d8+1", None, "Tam's Sword (“Orc”), typed: 4."),
    ],
)
def test_a_roll_follows_from_the_sheet(cast, tam, terms, face, formula, chance, told):
    cast.throw(tam, faces=(face,), **terms)
    (event,) = cast.events("dice.rolled")
    assert (event.formula, event.chance, told in event.sentence()) == (formula, chance, True)
    assert "sheet" not in json.loads(cast.history()[-1])["body"]
    assert cast.verified().typed == 1


def test_each_roll_uses_up_the_members_commitment_and_leaves_a_waiting_jump_alone(cast):
    jump, promised = cast.ask(), [fresh(cast.player).commitment]
    for blind in (False, True, False):
        cast.throw(cast.ann, check="save", blind=blind, client_seed="mine")
        promised.append(fresh(cast.player).commitment)
    events = cast.events("dice.rolled")
    assert [chain.commitment(event.secret) for event in events] == promised[:-1]
    assert [event.commits for event in events] == [{cast.player.ref: c} for c in promised[1:]]
    assert {event.guarantee for event in events} == {"player"}
    assert fresh(cast.ann).dice_secret == jump.dice_secret
    confirm_roll(cast.gm, roll=jump)
    assert cast.verified().replayed == 4


def test_a_value_drawn_for_an_earlier_commitment_is_refused(cast):
    earlier = fresh(cast.player).commitment
    cast.throw(dice="d6", commitment=earlier)
    with pytest.raises(Stale, match="rolled elsewhere"):
        cast.throw(dice="d6", commitment=earlier)


def test_no_refusal_comes_after_a_face_is_drawn(cast, tam, monkeypatch):
    monkeypatch.setattr(
        "jumps.proof.faces.seeded_faces", lambda *_: lambda *_: pytest.fail("It drew.")
    )
    monkeypatch.setattr(sheet_services, "MOST_CHARACTERS", 1)
    set_status(cast.player, character=cast.ann, status="dead")
    before = everything_stored()
    for refused in (
        lambda: cast.throw(cast.ann, check="save"),
        lambda: cast.throw(check="save"),
        lambda: cast.throw(tam, named="Axe"),
        lambda: cast.throw(tam, check="save", shown="1d20>=3"),
        lambda: cast.throw(tam, check="save", by=cast.other),
        lambda: cast.throw(dice="d6", secret=True),
        lambda: cast.throw(dice="d6", blind=True, faces=(1,)),
        lambda: cast.throw(dice="d6", faces=(7,)),
        lambda: roll_up_character(cast.player, RollUpAsk(name="Pip")),
    ):
        with pytest.raises((Refused, PermissionDenied)):
            refused()
    assert everything_stored() == before


def test_someone_who_comes_back_or_takes_a_seat_can_roll(cast):
    remove_member(cast.player, target=cast.player)
    back = join_campaign(user=cast.player.user, invite=make_invite(cast.gm, days=1))
    cast.throw(dice="d6", by=back)
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    cast.gm = archive.import_campaign(file, user=cast.stranger)
    seat = join_campaign(user=back.user, invite=cast.campaign.invites.get(seat__ref=back.ref))
    for member in (seat, cast.gm):
        cast.throw(dice="d6", by=member)
    assert cast.verified().replayed == 3


def test_a_secret_roll_shows_only_as_sealed_until_it_is_revealed(cast):
    promised = fresh(cast.gm).commitment
    roll = cast.throw(dice="1d6<=1", by=cast.gm, secret=True, note="Wanderers")
    bodies = [json.loads(line)["body"] for line in cast.history(visibility.PLAYERS)[-2:]]
    assert {body["kind"] for body in bodies} == {"sealed"}
    assert fresh(cast.gm).commitment == promised
    reveal_roll(cast.gm, roll)
    assert cast.sentences()[-1] == "gwen revealed a secret roll."
    assert "Wanderers" in open_page(cast.player, roll.get_absolute_url()).text
    assert verify(cast.history(visibility.PLAYERS)).replayed == cast.verified().replayed == 1


def test_a_hidden_creatures_roll_is_always_secret(cast):
    roll = cast.throw(cast.add("Lurker", hidden=True), check="save", by=cast.gm, blind=True)
    assert (roll.is_secret, roll.is_blind) == (True, False)
    with pytest.raises(Refused, match="Reveal Lurker first"):
        reveal_roll(cast.gm, roll)


def test_a_blind_roll_stays_blind_when_rolled_again_and_opens_when_revealed(cast, tam):
    first = cast.throw(tam, named="Open locks", blind=True)
    again = roll_again(cast.gm, void_roll(cast.gm, first, "Wrong door"))
    report = verify(cast.history(visibility.PLAYERS))
    assert "2 blind rolls could not be replayed." in report.limits()
    assert "Only a GM sees the result" in open_page(cast.player, again.get_absolute_url()).text
    open_page(cast.gm, again.get_absolute_url()).press("Reveal to the players")
    assert cast.sentences()[-1] == "gwen revealed Tam's blind roll."
    assert cast.events("dice.rolled")[1].headline in open_page(cast.player, cast.url("table")).text
    assert (verify(cast.history(visibility.PLAYERS)).blind, cast.verified().replayed) == (1, 2)
    assert fairness(cast.gm).dice == []


def test_rolling_again_from_a_stale_page_is_refused(cast, tam):
    roll = void_roll(cast.gm, cast.throw(tam, check="save"), "Cocked")
    page = open_page(cast.gm, roll.get_absolute_url())
    update_character(cast.player, character=tam, save=2)
    page = page.press("Roll again")
    assert page.notices == ["Tam's sheet has changed. Check the odds, then roll."]
    assert "95% to succeed" in page.text
    assert "This replaces a voided roll" in page.press("Roll again").text


def test_the_box_is_on_every_campaign_page_and_keeps_bad_dice(cast):
    for path in (cast.url("history"), cast.url("people"), cast.url("ask", cast.ann)):
        page = open_page(cast.player, path).press("Roll dice", dice="2d6+ luck", unseen="blind")
        assert "At “+ luck”: dice or a number should come here. For example: 2d6+1" in page.text
    kept = page.form("Roll dice").values
    assert (kept["dice"], kept["unseen"], kept["roller"]) == ("2d6+ luck", "blind", cast.ann.ref)
    assert (
        "58% to succeed (7/12) The sum of 2 d6s" in page.press("Show the odds", dice="2d6<=7").text
    )
    assert cast.events("dice.rolled") == []


def test_a_recent_roll_is_a_button_that_stays_secret(cast):
    table = open_page(cast.gm, cast.url("table"))
    page = table.press("Roll dice", dice="1 in 6 wanderers", unseen="secret")
    page.press("secret 1 in 6 wanderers")
    assert [roll.is_secret for roll in cast.campaign.instantrolls.all()] == [True, True]
    assert fresh(cast.gm).recent_dice == [["1 in 6 wanderers", True]]


def test_in_place_a_roll_takes_one_request_and_a_repeat_shows_the_same_roll(cast):
    form = open_page(cast.player, cast.url("table")).form("Roll dice").filled(dice="d20")
    first, again = form.post(headers=IN_THE_BOX), form.post(headers=IN_THE_BOX, follow=True)
    marker = f'data-rolled="{cast.campaign.instantrolls.get().ref}"'
    assert (first.status_code, marker in text_of(first), marker in text_of(again)) == (
        201,
        True,
        True,
    )
    assert fresh(cast.player).commitment in text_of(first)


def test_a_roll_from_a_sheet_that_has_since_changed_is_refused(cast, tam):
    page = open_page(cast.player, tam.get_absolute_url())
    offer = page.soup.select("[name=offer]")[6]["value"]
    update_character(cast.gm, character=tam, save=16)
    page = page.press("Roll", offer=offer, label="Gas")
    assert "this is now 1d20>=16, not 1d20>=14. Nothing was rolled." in page.text
    assert (page.form("Roll").values["label"], cast.events("dice.rolled")) == ("Gas", [])


def test_ordinary_rolls_do_not_push_a_jump_out_of_its_filter(cast):
    cast.roll()
    for _ in range(25):
        cast.throw(dice="d6>=1")
    player = client_for(cast.player)
    found = [
        len(player.get(cast.url("history"), query).context["entries"])
        for query in ({"topic": "roll"}, {"topic": "dice"}, {"outcome": "success"})
    ]
    assert found == [1, 25, 25]


def test_other_peoples_open_pages_hear_of_a_roll(cast):
    headers = {"HX-Request": "true", "Seen-Revision": str(cast.campaign.revision)}
    cast.throw(dice="2d6", note="Reaction")
    news = [
        client_for(who).get(cast.url("campaign-news"), headers=headers)
        for who in (cast.other, cast.player)
    ]
    assert ["Reaction" in text_of(each) for each in news] == [True, False]


def test_it_is_in_the_spreadsheet_fairness_and_a_post_that_verifies(cast):
    roll = cast.throw(dice="3d6>=3", note="=cmd()")
    (event,) = cast.events("dice.rolled")
    row = text_of(client_for(cast.player).get(cast.url("history-csv"))).splitlines()[-1]
    assert row.endswith(f",stands,3d6>=3,,server,{event.total},1.0000,")
    assert ",=cmd()" not in row
    figures = fairness(cast.player)
    assert (figures.dice[0].rolls, figures.other_luck[0].safe, figures.luck) == (3, 1, [])
    post = open_page(cast.player, roll.get_absolute_url()).soup.find("textarea").text
    (match,) = verify(cast.history(), receipts=[post]).matched
    assert list(match.warnings()) == []


@pytest.mark.parametrize(("score_dice", "count"), [("3d6", 21), ("4d6kh3", 27)])
def test_rolling_up_makes_a_sheet_that_links_to_its_one_roll(cast, score_dice, count):
    open_page(cast.gm, cast.url("settings")).press("Save", score_dice=score_dice)
    sheet = open_page(cast.other, cast.url("roll-up")).press("Roll them up", name="Pip")
    pip, (event,) = cast.other.characters.get(), cast.events("scores.rolled")
    totals = [thrown.total for _, thrown in event.in_order]
    assert [*(getattr(pip, name) for name in ABILITIES), purse(pip)["gp"]] == totals
    assert len(event.rolled_dice()) == count
    link = sheet.soup.select_one("#identity a[data-jump]")["href"]
    set_status(cast.other, character=pip, status="retired")
    assert "Pip 's scores and gold" in open_page(cast.player, link).text
    assert cast.verified().replayed == 1


@pytest.mark.parametrize(
    "typed", ["Open locks: d%<=25", "\r\n Open  locks d%<=25\r\n", "d%<=25 Open locks"]
)
def test_named_rolls_as_people_type_them(cast, typed):
    open_page(cast.player, cast.url("named-rolls", cast.ann)).press("Save the rolls", rolls=typed)
    assert fresh(cast.ann).sheet().rolls == (LOCKS,)
    assert cast.sentences()[-1] == "pat changed Ann: new roll “Open locks” d%<=25."
    open_page(cast.player, cast.url("edit-character", cast.ann)).press("Save", wisdom="9")
    assert cast.sentences()[-1] == "pat changed Ann: wisdom set to 9."
    open_page(cast.player, cast.url("named-rolls", cast.ann)).press("Save the rolls", rolls="")
    assert (fresh(cast.ann).sheet().rolls, cast.verified().entries > 0) == ((), True)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Sword", "“Sword” needs a name and dice"),
        ("Sword: 1d8+", "In “Sword”. At “+”"),
        ("Sword: d8\nsword: d6", "Two rolls are called “sword”"),
        ("\n".join(f"Roll {n}: d6" for n in range(51)), "at most 50 named rolls"),
    ],
    ids=lambda value: value[:10],
)
def test_bad_named_rolls_are_kept_with_their_cause(cast, typed, message):
    page = open_page(cast.player, cast.url("named-rolls", cast.ann)).press(
        "Save the rolls", rolls=typed
    )
    assert (message in page.text, page.form("Save the rolls").values["rolls"]) == (True, typed)


def test_a_character_file_carries_the_new_keys_and_an_older_one_leaves_them(tam):
    sheet = tam.sheet()
    assert read_file(write_character(sheet).encode()).found[0].sheet == sheet
    (older,) = read_file(b'{"name": "Tam", "CHA": 7}').found
    merged = updated(sheet, older)
    assert (merged.wisdom, merged.rolls, merged.charisma) == (13, sheet.rolls, 7)


def test_a_void_and_a_second_try_say_whose_roll_it_was(cast):
    roll = cast.throw(dice="d1", note="climb")
    for _ in range(2):
        roll = roll_again(cast.gm, void_roll(cast.gm, roll, "No"))
    assert cast.sentences()[-2:] == [
        "gwen voided pat's d1 (“climb”). “No”",
        "pat's d1 (“climb”), rolled again: 1.",
    ]
    assert cast.verified().replayed == 3


def test_a_secret_roll_from_a_page_of_someone_who_is_no_longer_a_gm_is_refused(cast):
    set_role(cast.gm, target=cast.player, is_gm=True)
    form = open_page(cast.player, cast.url("table")).form("Roll dice")
    set_role(cast.gm, target=cast.player, is_gm=False)
    assert form.filled(dice="d6 is the duke a vampire", unseen="secret").post().status_code == 403
    assert cast.events("dice.rolled") == []


def test_other_dice_never_push_a_jump_out_of_the_news(cast):
    seen, jump = cast.campaign.revision, cast.roll()
    for _ in range(25):
        cast.throw(dice="d6")
    first, *rest = News(fresh(cast.other), seen, seen, is_following=True).rolls
    assert (first.event.roll_ref, len(rest)) == (jump.ref, MOST_OTHERS_TOLD)


def test_a_download_speaks_of_named_rolls_even_if_there_are_none(cast):
    current = json.loads(write_character(cast.ann.sheet()))
    given = [
        found.given for found in read_file(json.dumps([current, {"name": "Ann"}]).encode()).found
    ]
    assert ["rolls" in keys for keys in given] == [True, False]


def test_a_party_spreadsheet_gives_all_six_scores():
    sheet = read_file(b"Name,STR,INT,WIS,DEX,CON,CHA\nAnn,3,4,5,6,7,8").found[0].sheet
    assert [getattr(sheet, name) for name in ABILITIES] == [3, 4, 5, 6, 7, 8]
