"""Who is here, and who is left out unless a GM picks them."""

import io
from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied

from campaign.core.errors import Refused
from campaign.party.services import set_presence
from campaign.sheets.services import create_character, create_creatures, update_character
from campaign.sheets.sheet import Sheet
from campaign.treasure.coins import coins
from farledge import archive
from farledge.managing.services import set_status
from jumps.obstacles import moving
from jumps.obstacles.services import call_on, cross_again
from tests.cast import bot_for, client_for, fresh, purse
from tests.factories import item
from tests.pages import open_page


@pytest.fixture
def away(cast):
    character = cast.add("Cato", item("Anvil", 140))
    set_presence(cast.player, present={character.ref: False})
    return fresh(character)


def names(page, selector):
    return [each.text for each in page.soup.select(selector)]


def ticked(page, name="who"):
    return [box["value"] for box in page.soup.select(f"[name={name}][checked]")]


def test_one_screen_picks_the_party_and_records_nothing(cast, away):
    revision, page = cast.campaign.revision, open_page(cast.gm, cast.url("party"))
    assert ticked(page, "here") == [cast.ann.ref]
    assert names(page.press("Save", here=away.ref), "#party .name") == ["Cato"]
    assert cast.campaign.revision == revision


def test_an_old_page_switches_only_what_was_changed_on_it(cast, away):
    borin = cast.add("Borin")
    old = open_page(cast.gm, cast.url("party"))
    set_presence(cast.player, present={away.ref: True})
    newcomer = cast.add("Dara")
    old.press("Save", here=borin.ref)
    assert [fresh(each).present for each in (cast.ann, away, borin, newcomer)] == [0, 1, 1, 1]


def test_a_player_switches_only_their_own(cast, away):
    oz = create_character(cast.other, sheet=Sheet("Oz"))
    page = open_page(cast.other, cast.url("party"))
    assert [box["value"] for box in page.soup.select("[name=here]")] == [oz.ref]
    with pytest.raises(PermissionDenied):
        set_presence(cast.other, present={oz.ref: False, cast.ann.ref: False})
    assert fresh(oz).present
    assert (
        bot_for(cast.other)(f"characters/{away.ref}", {"present": True}, "PATCH").status_code == 403
    )


def test_a_player_whose_character_is_away_joins_in_one_tap(cast):
    set_presence(cast.gm, present={cast.ann.ref: False})
    table = open_page(cast.player, cast.url("table"))
    assert names(table, "#party .name") == []
    assert names(table.press("Join the party"), "#party .name") == ["Ann"]


def test_the_api_reads_and_sets_it_and_the_away_set_no_pace(cast, away):
    bot = bot_for(cast.player)
    assert [each["present"] for each in bot("characters").json()["items"]] == [True, False]
    assert bot("party").json()["move"] == "12"
    assert bot(f"characters/{away.ref}", {"present": True}, "PATCH").json()["present"] is True
    assert bot("party").json() == {"move": "6", "set_by": [away.ref]}


@pytest.mark.parametrize("route", ["new-call", "experience"])
def test_the_away_are_left_out_unless_the_gm_picks_them(cast, away, route):
    page = open_page(cast.gm, cast.url(route))
    assert ticked(page) == [cast.ann.ref]
    assert [box["value"] for box in page.soup.select("#id_who_away [name=who]")] == [away.ref]
    button = "Call for the roll" if route == "new-call" else "Give experience"
    page.press(button, who=away.ref, amount=5)
    assert "Cato" in cast.sentences()[-1]


def test_the_away_have_no_share_unless_the_gm_picks_them(cast, away):
    hoard = cast.stash("Hoard", coins("gp", 100), shared=True)
    assert "Cato" not in open_page(cast.player, cast.url("divide", hoard)).text
    page = open_page(cast.gm, cast.url("divide", hoard))
    assert names(page, ".shares .name") == ["Ann"]
    page.press("Show who gets what", how="shares", **{f"with-{away.ref}": "on"}).press("Divide it")
    assert purse(away) == {"gp": 50}


def test_the_away_are_on_no_board_until_they_are_called(cast, away):
    chasm = cast.obstacle()
    assert names(open_page(cast.gm, chasm.get_absolute_url()), ".board .name") == ["Ann"]
    assert "Cato" not in open_page(cast.gm, cast.url("table")).text
    call_on(cast.gm, obstacle=chasm, characters=[away])
    assert names(open_page(cast.gm, chasm.get_absolute_url()), ".board .name") == ["Ann", "Cato"]


def test_their_sheet_works_as_ever(cast, away):
    cast.throw(away, check="save")
    page = open_page(cast.player, cast.url("count", away, "gp")).press("Add", amount=5)
    assert (purse(away), "away" in page.soup.h1.text) == ({"gp": 5}, True)


def test_a_finished_crossing_keeps_those_who_were_there(cast, away):
    chasm, borin = cast.obstacle(), cast.add("Borin")
    moving.move_people(cast.gm, obstacle=chasm, characters=[cast.ann], place="far")
    cross_again(cast.gm, obstacle=chasm)

    def recap():
        return (
            client_for(cast.gm).get(cast.url("recap-of", chasm, 1)).context["copies"]["Plain text"]
        )

    then = recap()
    set_presence(cast.gm, present={away.ref: True, borin.ref: False})
    assert (recap(), "Borin" in then, "Cato" in then) == (then, True, False)
    cast.verified()


def test_someone_who_is_down_is_not_called_given_treasure_or_waited_for(cast):
    cast.add("Tam", item("Anvil", 140), hp=-11)
    hoard, chasm = cast.stash("Hoard", coins("gp", 100)), cast.obstacle()
    assert ticked(open_page(cast.gm, cast.url("new-call"))) == [cast.ann.ref]
    assert ticked(open_page(cast.gm, chasm.get_absolute_url())) == [cast.ann.ref]
    assert bot_for(cast.gm)("party").json()["move"] == "12"
    page = open_page(cast.gm, cast.url("divide", hoard))
    assert "Not taking part: Tam (down)." in page.text
    page.press("Divide it")
    assert purse(cast.ann) == {"gp": 100}


def test_creatures_jump_only_if_picked(cast):
    (goblin,), chasm = create_creatures(cast.gm, sheet=Sheet("Goblin"), count=1), cast.obstacle()
    board = open_page(cast.gm, chasm.get_absolute_url())
    assert ticked(board) == [cast.ann.ref]
    assert board.soup.select(f"[name=who][value='{goblin.ref}']")


def test_an_animal_is_no_passenger(cast):
    mule, chasm, _ = cast.mule(), cast.obstacle(), cast.add("Pip", body_weight=Decimal(30))
    page = open_page(cast.player, cast.url("ask-at", cast.ann, chasm))
    assert names(page, "[name=carrying] option") == ["Nobody", "Pip, 30 lb"]
    with pytest.raises(Refused, match="Mule is a pack animal"):
        cast.ask(obstacle=chasm, passenger=mule)


def test_the_dead_and_the_away_are_never_read_for_the_table(cast, away, monkeypatch):
    set_status(cast.gm, character=cast.add("Dara"), status="dead")
    cast.obstacle(), cast.throw(cast.ann, check="save")
    read, from_db = [], type(away).from_db.__func__

    def noting(cls, *row):
        read.append(character := from_db(cls, *row))
        return character

    monkeypatch.setattr(type(away), "from_db", classmethod(noting))
    open_page(cast.gm, cast.url("table"))
    assert [character.name for character in read] == ["Ann"]


def test_a_campaign_file_keeps_what_the_history_does_not(cast, away):
    update_character(cast.player, character=away, pinned=["check:save"], armor_at_ac=["Shield"])
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    cato = archive.import_campaign(file, user=cast.stranger).campaign.characters.get(name="Cato")
    assert (cato.present, cato.pinned, cato.armor_at_ac) == (False, ["check:save"], ["Shield"])


@pytest.mark.parametrize("by_api", [False, True])
def test_nothing_goes_on_waiting_on_someone_who_leaves(cast, by_api):
    call_on(cast.gm, obstacle=cast.obstacle(), characters=[cast.ann])
    cast.call(cast.ann), cast.ask()
    if by_api:
        bot_for(cast.player)(f"characters/{cast.ann.ref}", {"present": False}, "PATCH")
    else:
        open_page(cast.player, cast.url("party")).press("Save", here=None)
    assert (
        open_page(cast.gm, cast.url("table")).soup.select("#queue section, #others section") == []
    )
    assert all(sentence.endswith("“Ann is away.”") for sentence in cast.sentences()[-2:])
    cast.verified()


def test_an_old_board_does_not_jump_someone_who_has_since_left(cast):
    old = open_page(cast.gm, (chasm := cast.obstacle()).get_absolute_url())
    set_presence(cast.player, present={cast.ann.ref: False})
    assert "Ann went away" in old.press("Roll their jumps").text
    assert not cast.campaign.jumps.exists()
    call_on(cast.gm, obstacle=chasm, characters=[cast.ann])
    open_page(cast.gm, chasm.get_absolute_url()).press("Roll their jumps")
    assert cast.campaign.jumps.count() == 1


def test_what_is_taken_from_a_stash_goes_by_default_to_someone_who_is_up(cast):
    update_character(cast.gm, character=cast.ann, hp=-11)
    borin, hoard = cast.add("Borin"), cast.stash("Hoard", coins("gp", 9), shared=True)
    assert (
        open_page(cast.player, cast.url("move-things", hoard)).form("Move").values["to"]
        == borin.ref
    )
