"""Filters find what they promise, in old entries too."""

from decimal import Decimal

import pytest
from django.db import DatabaseError, connection, transaction

from campaign.campaigns.services import change_settings
from campaign.log import search_index, triggers
from campaign.log.indexing import index_old_entries
from campaign.models import Campaign
from farledge.history.filters import words_of
from jumps.dice import calls
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.services import call_on
from jumps.rolls.services import reveal_roll
from tests.cast import client_for
from tests.pages import open_page


def found(cast, who=None, **query):
    entries = client_for(who or cast.player).get(cast.url("history"), query).context["entries"]
    return [entry.event.kind for entry in entries]


@pytest.mark.parametrize("damage", ["2d6", "4"])
@pytest.mark.parametrize("is_manual", [False, True])
def test_fell_finds_a_drop_to_the_bottom_and_not_a_climb_down(cast, damage, is_manual):
    change_settings(cast.gm, manual_damage=is_manual)
    well, bo = cast.obstacle(name="The well", fall_dice=damage), cast.add("Bo", hp=30)
    moving.move_people(cast.gm, obstacle=well, characters=[cast.ann], place="bottom")
    moving.move_people(cast.gm, obstacle=well, characters=[bo], place="bottom", fall=True)
    page = open_page(cast.player, cast.url("history") + "?outcome=fell")
    (line,) = page.soup.select("#entries section > ol > li:not(.day)")
    assert "gwen ruled that Bo fell from the near side to the bottom of The well." in line.text


def test_an_outcome_finds_a_jump_as_it_now_stands(cast):
    correct_gap(cast.gm, jump=cast.roll(gap=90), gap=Decimal(1), reason="Misread")
    assert (found(cast, outcome="fell"), found(cast, outcome="cleared")) == ([], ["jump.corrected"])


def test_an_outcome_finds_a_blind_roll_for_a_player_only_once_it_is_revealed(cast):
    roll = cast.throw(dice="d6>=1", blind=True)
    assert (found(cast, outcome="success"), found(cast, text="success")) == ([], [])
    assert found(cast, cast.gm, outcome="success") == ["dice.rolled"]
    reveal_roll(cast.gm, roll)
    assert (found(cast, outcome="success"), found(cast, outcome="failure")) == (["dice.rolled"], [])


def test_a_character_is_found_among_several_who_were_called_and_as_a_passenger(cast):
    pip, pit = cast.add("Pip", body_weight=Decimal(20)), cast.obstacle()
    calls.end_call(cast.gm, call=cast.call(cast.ann, pip))
    cast.roll(obstacle=pit, passenger=pip)
    call_on(cast.gm, obstacle=pit, characters=[cast.ann, pip])
    assert found(cast, character=pip.ref) == [
        "obstacle.called", "jump.rolled", "jump.requested", "call.ended", "call.made",
        "sheet.created",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Mórrígan", "morrigan"),
        ("Morrigan", "MÓRRÍGAN"),
        ("Mo\u0301rri\u0301gan", "mórrígan"),
        ("Bjørn Ælfric", "bjorn aelfric"),
        ("İlkay", "ilkay"),
        ("ガンダルフ", "ガンダ"),
    ],
)
def test_a_search_ignores_accents_and_still_uses_its_index(cast, name, typed):
    cast.add(name)
    assert found(cast, text=typed) == ["sheet.created"]
    if connection.vendor == "sqlite":
        words, span = words_of(typed), range(1, 99)
        assert search_index.candidates(cast.campaign.pk, words, span, 9) == [cast.campaign.revision]


def test_an_upgrade_indexes_old_entries_and_leaves_the_history_as_it_was(cast):
    morrigan = cast.add("Mórrígan")
    cast.call(cast.ann, morrigan)
    reveal_roll(cast.gm, cast.throw(dice="d6>=1", blind=True))
    history, entries = cast.history(), cast.campaign.entries
    triggers.remove()
    entries.update(words="as an older version had them", others="", outcome="")
    Campaign.objects.update(is_indexed=False)
    index_old_entries()
    assert found(cast, text="morrigan") == found(cast, character=morrigan.ref)
    assert found(cast, text="morrigan") == ["call.made", "sheet.created"]
    assert (found(cast, outcome="success"), found(cast, text="older")) == (["dice.rolled"], [])
    assert (cast.history(), cast.campaign.is_indexed) == (history, True)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        entries.update(words="")


def test_the_filters_stay_folded_and_say_which_are_on(cast):
    page = open_page(cast.player, f"{cast.url('history')}?outcome=fell&character={cast.ann.ref}")
    fold = page.soup.select_one("form[role=search] details")
    assert not fold.has_attr("open")
    assert (
        " ".join(fold.summary.text.split())
        == "Filters · Character: Ann · Outcome: Fell, slipped or went under"
    )


def test_fairness_and_verifying_are_one_page_and_old_links_lead_to_it(cast):
    cast.roll()
    page = open_page(cast.player, cast.url("fairness"))
    assert (page.path, "d4, rolled 2 times" in page.text) == (cast.url("verify"), True)
    assert "keep the newest receipt" in page.press("Verify the history").text
