"""Pages claim what is proved and no more, and do not hide that something is hidden."""

import re
from decimal import Decimal

import pytest

from campaign.core.errors import Refused
from campaign.log import visibility
from campaign.nights.services import start_night
from campaign.sheets.services import update_character
from farledge.history import filters
from farledge.history.fairness import DieRecord, Luck, fairness
from jumps.jump.services import correct_gap
from jumps.proof.verify import verify
from jumps.rolls.services import reveal_roll, roll_again, void_roll
from jumps.sharing.posts import STYLES, as_post
from tests.cast import client_for, fresh, give_item, text_of
from tests.factories import item


def seen_by_player(cast, path, **query):
    return text_of(client_for(cast.player).get(path, query))


def test_three_secret_tries_and_one_reveal_show_as_that(cast):
    start = cast.campaign.revision
    *_, third = (cast.roll(by=cast.gm, secret=True) for _ in range(3))
    assert "9 sealed entries" in seen_by_player(cast, cast.url("history"))
    reveal_roll(cast.gm, roll=third)
    timeline = seen_by_player(cast, cast.url("history"))
    assert f"Entries {start + 1}–{start + 6} </span> <div> <strong>6 sealed entries" in timeline
    assert timeline.count("revealed later") == 1 + 3  # the jump, and each entry folded under it
    page = seen_by_player(cast, third.get_absolute_url())
    assert "6 other entries</a> before the reveal are still sealed" in page
    assert "is sealed" in seen_by_player(cast, cast.url("entry", start + 1))
    assert fairness(cast.player).dice == []
    assert "sealed entr" not in text_of(client_for(cast.gm).get(cast.url("history")))


def test_sealed_entries_match_no_filter_and_are_counted_once_across_pages(cast):
    lurker = cast.add("Lurker", hidden=True)
    for level in range(2, filters.PAGE + 10):
        start_night(cast.gm, name=str(level))
        update_character(cast.gm, character=lurker, level=level % 2 + 2)
    newer, before = filters.page_of(player := fresh(cast.player), {})
    older, _ = filters.page_of(player, {"before": before})
    shown = sorted(seq for entry in newer + older for seq in (entry.seq, *entry.sealed_after))
    assert shown == list(range(1, cast.campaign.revision + 1))
    page = seen_by_player(cast, cast.url("history"), topic="sheet")
    assert ("sealed entr" in page, "Sealed entries match no filter" in page) == (False, True)


def test_a_revealed_second_roll_does_not_link_to_its_secret_first(cast):
    voided = void_roll(cast.gm, roll=cast.roll(by=cast.gm, secret=True), reason="Again")
    second = reveal_roll(cast.gm, roll=roll_again(cast.gm, roll=voided))
    page = seen_by_player(cast, second.get_absolute_url())
    assert "a voided roll that is still secret" in page
    assert voided.get_absolute_url() not in page
    report = verify(cast.history(visibility.PLAYERS))
    assert "the voided roll that came first is still sealed" in " ".join(report.limits())
    reveal_roll(cast.gm, roll=voided)
    assert voided.get_absolute_url() in seen_by_player(cast, second.get_absolute_url())
    assert verify(cast.history(visibility.PLAYERS)).unmatched_rerolls == 0


def test_a_hand_over_with_a_hidden_creature_has_an_open_half(cast):
    lurker = cast.add("Lurker", item("Anvil", 100), hidden=True)
    give_item(cast.gm, character=lurker, ref=lurker.items.get().ref, to=cast.ann)
    cast.roll(gap=3)
    history = cast.history(visibility.PLAYERS)
    report = verify(history)
    assert (report.sealed, report.replayed, cast.events()[-1].load) == (2, 1, 100)
    assert lurker.ref not in "".join(history)


def test_a_corrections_die_comes_from_a_secret_fixed_by_the_roll(cast):
    jump = cast.roll(gap=1, client_seed="mine")
    assert "neither could choose these dice" in seen_by_player(cast, jump.get_absolute_url())
    earlier, distance = cast.history(), cast.events()[-1].roll.distance
    correct_gap(cast.gm, jump=jump, gap=distance + 1, reason="Misread")
    page = seen_by_player(cast, jump.get_absolute_url())
    assert "neither could choose these dice" not in page
    assert "fixed when it was first rolled" in page
    assert len(cast.history()) == len(earlier) + 1
    assert cast.events()[-1].secret not in "".join(earlier)
    assert (cast.verified().corrections, cast.verified().late_corrections) == (1, 0)


def test_corrections_end_before_their_secrets_do(cast, monkeypatch):
    monkeypatch.setattr("jumps.rolls.services.MOST_CORRECTIONS", 2)
    jump = cast.roll()
    for gap in (11, 12):
        correct_gap(cast.gm, jump=jump, gap=Decimal(gap), reason="Misread")
    with pytest.raises(Refused, match="corrected 2 times"):
        correct_gap(cast.gm, jump=jump, gap=Decimal(13), reason="Misread")
    assert cast.verified().corrections == 2


@pytest.mark.parametrize("style", STYLES)
def test_verify_takes_a_pasted_result_and_says_what_its_entry_says(cast, style):
    jump = cast.roll(gap=1, note="As in receipt 3-0123456789abcdef, 2026-12345678")
    post = as_post(jump.entry, "https://example.org", style) + "\r\n"
    for pasted, differs in ((post, False), (post.replace("Cleared", "Fell"), True)):
        page = text_of(client_for(cast.player).post(cast.url("verify"), {"receipt": pasted}))
        assert f"The receipt {jump.entry.receipt} matched." in page
        assert re.search('class="quote">Ann[^<]*at 1 ft: Cleared by', page)
        assert ("The pasted words differ" in page) == differs


def test_a_receipt_says_if_its_result_no_longer_stands(cast):
    jump = cast.roll()
    receipt = jump.entry.receipt.replace("-", "–")

    def warnings():
        return list(verify(cast.history(), receipts=[receipt]).matched[0].warnings())

    assert warnings() == []
    correct_gap(cast.gm, jump=jump, gap=Decimal(30), reason="Misread")
    assert f"corrected at entry {cast.campaign.revision}." in warnings()[0]
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert f"voided at entry {cast.campaign.revision}." in warnings()[0]


def test_each_of_several_pasted_results_is_checked(cast):
    posts = [as_post(cast.roll().entry, "", "Plain text") for _ in range(2)]
    assert len(verify(cast.history(), receipts=["\n".join(posts)]).matched) == 2
    with pytest.raises(Refused, match="cut short"):
        verify(cast.history(), receipts=["\n".join(posts)[:-12]])
    with pytest.raises(Refused, match="holds none"):
        verify(cast.history(), receipts=[posts[0].splitlines()[0]])


def test_the_verify_page_links_the_second_verifier(cast):
    assert 'href="/static/check_history.py"' in seen_by_player(cast, cast.url("verify"))


def test_receipts_are_given_only_for_entries_that_exist(cast):
    query = {"entry": [cast.campaign.revision, 999, "x", "9" * 40]}
    answer = client_for(cast.player).get(cast.url("receipts"), query).json()
    assert answer == {"receipts": [cast.campaign.receipt], "restored_at": None}


def test_fairness_gives_the_odds_of_anything_that_is_not_common():
    assert "often this uneven" in DieRecord((26, 22, 29, 23)).verdict
    rare = DieRecord((14, 25, 25, 36), tests=3).verdict
    assert "about 1 time in 47, and 3 kinds of die were looked at" in rare
    assert "often" not in rare
    assert Luck("Ann", 40, 26, 20, 10).verdict.endswith("about 1 time in 12.")
