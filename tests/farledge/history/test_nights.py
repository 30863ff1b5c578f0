"""The history by night: its folds, its summaries, and what a character has been through."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from campaign.campaigns.services import change_settings
from campaign.gear.removing import delete_item
from campaign.gear.services import add_item, add_items
from campaign.log import visibility
from campaign.nights.services import start_night
from campaign.party.experience import award_experience
from campaign.sheets import counts
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.services import create_creatures, reveal_character, update_character
from campaign.sheets.sheet import Sheet, SheetItem
from campaign.treasure.coins import coins
from campaign.treasure.services import divide, transfer
from farledge.history import summary
from farledge.history.folding import ClockSteps, Sealed
from farledge.managing.services import clear_creatures, set_status
from farledge.notifications.notices import unsent
from jumps.dice import calls
from jumps.jump.assessment import Ruling
from jumps.jump.services import correct_gap
from jumps.models import Channel
from jumps.obstacles import moving
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import reveal_gap
from jumps.rolls.services import confirm_roll, void_roll
from tests.cast import client_for, fresh
from tests.clock import at, later
from tests.factories import item
from tests.pages import open_page
from tests.playing import Game

IDOL = SheetItem("Jade idol", Decimal(2), kind="treasure", value=Decimal(300))


def nights(cast, who=None, **query):
    return client_for(who or cast.player).get(cast.url("history"), query).context["nights"]


def kinds(night):
    return [[e.event.kind for e in getattr(item, "entries", ())] for item in night.items]


def told(cast, seq=None, who=None):
    path = cast.url("night", seq or cast.campaign.revision)
    sections = client_for(who or cast.player).get(path).context["summary"].sections
    return {heading: [line.text for line in lines] for heading, lines in sections.items()}


def sure_of(cast, name, feet, **fields):
    """Someone who always jumps that far."""
    hero = cast.add(name, **fields)
    own = {"running_dice": parse_dice(str(feet)), "ignores_load": True}
    update_character(cast.gm, character=hero, **own)
    return hero


def test_a_request_its_ruling_its_roll_and_its_damage_are_one_item(cast):
    wat, pit = sure_of(cast, "Wat", 3, hp=30), cast.obstacle(20, fall_dice="4")
    start_night(cast.gm, name="Night 2")
    jump = cast.ask(wat, obstacle=pit, note="Geronimo")
    cast.throw(dice="d6")
    confirm_roll(cast.gm, roll=jump, ruling=Ruling(gap=Decimal(19), reason="It narrows"))
    void_roll(cast.gm, roll=jump, reason="Cocked")
    assert kinds(nights(cast)[0]) == [
        ["jump.voided", "sheet.changed"],
        ["jump.requested", "jump.ruled", "jump.rolled", "sheet.changed"],
        ["dice.rolled"],
        ["campaign.labeled"],
    ]
    page = open_page(cast.player, cast.url("history"))
    links = {link["href"] for link in page.soup.select("#entries a.when")}
    assert links == {cast.url("entry", seq + 1) for seq in range(cast.campaign.revision)}
    for fold in page.soup.select(".fold"):
        fold.decompose()
    assert all(words in page.text for words in ("Geronimo", "It narrows", "Cocked"))


def test_a_request_by_post_is_folded_into_the_day_of_its_roll(cast):
    jump = cast.ask()
    with later(days=3):
        confirm_roll(cast.gm, roll=jump)
    latest, earlier = nights(cast)
    assert kinds(latest) == [["jump.requested", "jump.rolled"]]
    assert ["jump.requested"] not in kinds(earlier)


def test_a_run_of_edits_is_one_line_that_hides_no_change(cast):
    pip = cast.add("Pip", hp=9)
    start_night(cast.gm, name="Night 2")
    for strength in (18, 12):
        update_character(cast.player, character=cast.ann, strength=strength)
        counts.change_count(cast.gm, character=pip, what="hp", by=-2)
    add_item(cast.player, character=cast.ann, item=IDOL)
    anns, pips, _ = nights(cast)[0].items
    assert pips.sentence == "Pip took 4 damage (by gwen): hit points 9 → 5."
    assert anns.sentence == (
        "pat made 3 changes to Ann: strength ended as it began, load 0 → 2 lb, 300 gp richer, "
        "got Jade idol."
    )
    assert kinds(nights(cast, text="strength")[0]) == [["sheet.changed"]] * 2


def test_a_roll_or_a_sealed_entry_ends_a_run(cast):
    start_night(cast.gm, name="Night 2")
    for level, between in enumerate([{}, {"by": cast.gm, "secret": True}, None], 2):
        update_character(cast.player, character=cast.ann, level=level)
        if between is not None:
            cast.throw(dice="d6", **between)
    edit = ["sheet.changed"]
    assert kinds(nights(cast)[0])[:5] == [edit, [], edit, ["dice.rolled"], edit]


def test_a_night_is_a_label_or_else_a_day_that_ends_at_six(cast):
    seqs = []
    for day, hour in ((4, 21), (5, 2), (5, 7)):
        with at(datetime(2100, 3, day, hour, tzinfo=UTC)):
            seqs.append(cast.roll(gap=day + hour).entry.seq)
    start_night(cast.gm, name="By post")
    for day in (6, 20):
        with at(datetime(2100, 3, day, tzinfo=UTC)):
            seqs.append(cast.roll(gap=day).entry.seq)
    titles = [night.title for night in nights(cast)]
    assert titles[:3] == ["By post", "Friday, March 5, 2100", "Thursday, March 4, 2100"]
    jumps = ["".join(told(cast, seq)["Notable rolls"]).count("running jump") for seq in seqs]
    assert jumps == [2, 2, 1, 2, 2]
    page = open_page(cast.player, cast.url("night", seqs[2]))
    onward = [link["href"] for link in page.soup.select("nav[aria-label=Nights] a")]
    assert onward == [cast.url("night", seqs[1]), cast.url("night", seqs[2] + 1)]


def test_a_summary_tells_the_night(cast):
    borin, pip = sure_of(cast, "Borin", 12, hp=9), sure_of(cast, "Pip", 11)
    wat = sure_of(cast, "Wat", 3, hp=10)
    hoard = cast.stash("Hoard", coins("gp", 700), IDOL, hidden=True)
    start_night(cast.gm, name="Night 2")
    chasm = cast.obstacle(10, fall_dice="4")
    roll_for_group(cast.gm, obstacle=chasm, characters=[borin, pip, wat])
    moving.move_people(cast.gm, obstacle=chasm, characters=[wat], place="far")
    void_roll(cast.gm, roll=cast.roll(wat, gap=2), reason="Cocked")
    counts.change_count(cast.player, character=borin, what="hp", by=-9)
    reveal_character(cast.gm, character=hoard)
    divide(cast.gm, source=hoard, shares={borin: 1, pip: 1})
    idol = hoard.items.get(name=IDOL.name)
    transfer(cast.gm, source=hoard, to=wat, goods={idol.ref: 1})
    award_experience(cast.gm, characters=[borin, pip], each=1500)
    update_character(cast.player, character=pip, level=2)
    assert told(cast) == {
        "Crossings": ["The chasm: Borin and Pip cleared it. Wat fell, then went to the far side."],
        "Notable rolls": ["The longest leap was 12 ft, by Borin."],
        "Damage": [
            "Borin took 9 damage and is down.",
            "Wat took 4 damage and ended on 6 hit points.",
        ],
        "Treasure": [
            "Hoard came to light, worth 1,000 gp.",
            "Borin and Pip each gained 350 gp.",
            "Wat gained 300 gp in all, counting Jade idol.",
        ],
        "Experience": ["Borin and Pip each gained 1,500 experience.", "Pip reached level 2."],
        "Put right": [
            "gwen voided Wat's jump. “Cocked” It was: Wat's running jump at 2 ft: Cleared by 1 ft."
        ],
    }
    copy = open_page(cast.player, cast.url("night", cast.campaign.revision)).soup.find(id="copy-2")
    assert copy.text.startswith("**The Deep: Night 2**\n\nCrossings\n- The chasm: Borin and Pip")
    assert cast.verified()


def test_calls_and_long_odds_are_notable_and_other_dice_are_not(cast):
    change_settings(cast.gm, typed_dice=True)
    call = cast.call(cast.ann, pip := cast.add("Pip"), note="Gas")
    calls.answer_call(cast.player, call=call, character=cast.ann, faces=(20,))
    calls.answer_call(cast.player, call=call, character=pip, faces=(1,))
    cast.throw(dice="1d6>=4", faces=(5,), note="Xdull")
    cast.throw(dice="1d20>=2", faces=(1,), note="Xfumble")
    text = " ".join(told(cast)["Notable rolls"])
    assert "(“Gas”): Ann succeeded (typed dice). Pip failed (typed dice)." in text
    assert "(“Xfumble”): Failed with 1 (typed dice). The chance of that was 5%." in text
    assert "Xdull" not in text


def test_a_voided_fall_does_no_damage_in_the_summary_of_either_night(cast):
    wat = sure_of(cast, "Wat", 3, hp=10)
    jump = cast.roll(wat, obstacle=cast.obstacle(fall_dice="4"))
    start_night(cast.gm, name="Night 2")
    void_roll(cast.gm, roll=jump, reason="Cocked")
    counts.change_count(cast.player, character=wat, what="hp", by=-1)
    assert "Damage" not in told(cast, jump.entry.seq)
    assert told(cast)["Damage"] == ["Wat took 1 damage and ended on 9 hit points."]


def test_a_corrected_jump_is_told_once_as_it_stands(cast):
    wat = sure_of(cast, "Wat", 3, hp=10)
    jump = cast.roll(wat, obstacle=cast.obstacle(fall_dice="4"))
    first = jump.entry.seq
    start_night(cast.gm, name="Night 2")
    correct_gap(cast.gm, jump=jump, gap=Decimal(2), reason="Misread")
    assert told(cast, first)["Crossings"] == ["The chasm: Wat cleared it (corrected)."]
    assert ("Damage" in told(cast, first), list(told(cast))) == (False, ["Put right"])


def test_damage_is_counted_once_however_it_came_off(cast):
    wat, pip = sure_of(cast, "Wat", 3, hp=20), cast.add("Pip", max_hp=20)
    bo, sal = cast.add("Bo", hp=30), cast.add("Sal", hp=15, max_hp=15)
    well = cast.obstacle(name="The well", fall_dice="1d1+9", hidden=True)
    moving.move_people(cast.gm, obstacle=well, characters=[bo], place="bottom", fall=True)
    change_settings(cast.gm, manual_damage=True)
    cast.roll(wat, obstacle=cast.obstacle(fall_dice="5"))
    for who, by in ((wat, -5), (pip, -5), (pip, 3)):
        counts.change_count(cast.gm, character=who, what="hp", by=by)
    update_character(cast.gm, character=sal, hp=6, max_hp=6)
    assert sorted(told(cast)["Damage"]) == [
        "Bo took 10 damage and ended on 20 hit points.",
        "Pip took 5 damage, got 3 back and ended on 18 hit points.",
        "Wat took 5 damage and ended on 15 hit points.",
    ]
    assert cast.verified()


def test_a_fall_that_is_settled_on_another_night_is_counted_once(cast):
    wat, bo = sure_of(cast, "Wat", 3, hp=30), sure_of(cast, "Bo", 3, hp=30)
    pit = cast.obstacle(2, fall_dice="4")
    jump = cast.roll(wat, obstacle=pit)
    counts.change_count(cast.gm, character=wat, what="hp", by=-5)
    change_settings(cast.gm, manual_damage=True)
    first = cast.roll(bo, obstacle=cast.obstacle(20, fall_dice="4")).entry.seq
    change_settings(cast.gm, manual_damage=False)
    start_night(cast.gm, name="Night 2")
    correct_gap(cast.gm, jump=jump, gap=Decimal(20), reason="Misread")
    counts.change_count(cast.gm, character=bo, what="hp", by=-4)
    wats, bos = told(cast, first)["Damage"]
    assert wats.startswith("Wat took 9 damage")
    assert bos == "Bo fell for 4 damage, which did not come off the sheet."
    assert told(cast)["Damage"] == ["Bo took 4 damage and ended on 26 hit points."]


def test_a_crowd_of_creatures_hides_no_death(cast):
    start_night(cast.gm, name="Night 2")
    for kobold in create_creatures(cast.gm, sheet=Sheet("Kobold", hp=2), count=25):
        counts.change_count(cast.gm, character=kobold, what="hp", by=-2)
    clear_creatures(cast.gm, refs=cast.campaign.characters.values_list("ref", flat=True))
    set_status(cast.gm, character=cast.ann, status="dead")
    kobolds = ", ".join(f"Kobold {n}" for n in range(1, 9)) + " and 17 others"
    assert told(cast) == {
        "Damage": ["Ann died.", f"{kobolds} went down."],
        "Also": [f"The party met {kobolds}."],
    }


def test_those_who_joined_share_a_line(cast):
    assert told(cast)["Also"].count("pat and olly joined.") == 1


def test_a_run_of_edits_counts_the_things_that_it_does_not_name(cast):
    start_night(cast.gm, name="Night 2")
    for name in "ABCDEF":
        add_item(cast.player, character=cast.ann, item=item(name, 0))
    assert nights(cast)[0].items[0].sentence == (
        "pat made 6 changes to Ann: got A, B, C, D and 2 others."
    )


def test_treasure_is_what_was_kept_or_parted_with(cast):
    pip = cast.add("Pip", IDOL)
    typo = add_item(cast.player, character=cast.ann, item=replace(IDOL, name="Typo"))
    delete_item(cast.player, character=cast.ann, ref=typo.ref)
    add_items(cast.player, character=cast.ann, items=[item("Sword +1", 5), item("Rope", 5)])
    delete_item(cast.player, character=pip, ref=pip.items.get().ref)
    counts.change_count(cast.player, character=pip, what="gp", by=300)
    assert told(cast)["Treasure"] == ["Ann got Sword +1.", "Pip parted with Jade idol."]


def test_a_long_night_says_how_much_it_covers(cast, monkeypatch):
    monkeypatch.setattr(summary, "MOST_ENTRIES", 2)
    cast.roll()
    assert "only the last 2 entries" in open_page(cast.player, cast.url("night", 1)).text


def test_someone_who_has_been_away_is_told_what_they_missed(cast):
    def table(hours, **headers):
        with at(start + timedelta(hours=hours)):
            return client_for(cast.player).get(cast.url("table"), headers=headers).context

    start, jump = timezone.now(), cast.ask(gap=1)
    cast.obstacle(name="Seen")
    assert table(0.5)["missed"] is None
    confirm_roll(cast.gm, roll=jump)
    cast.add("Xlurker", hidden=True)
    table(30, **{"HX-Request": "true", "HX-Trigger": "refresh"})  # a tab that was left open
    award_experience(cast.gm, characters=[cast.ann], each=50)
    with at(start + timedelta(hours=48)):
        open_page(cast.player, jump.get_absolute_url())  # by a link, first
        cast.obstacle(name="Afterward")
        page = open_page(cast.player, cast.url("table"))
        missed = page.soup.find(id="missed").text
        assert "Ann's running jump at 1 ft: Cleared" in missed
        assert "Ann gained 50 experience." in missed
        assert not any(word in missed for word in ("Seen", "Afterward", "Xlurker"))
        assert "Since you were last here" not in page.press("Got it").text
        cast.obstacle(name="Last")
    assert ["Last" in line.text for line in table(96)["missed"].sections["Crossings"]] == [True]
    assert table(144)["missed"] is None


def test_news_is_kept_until_the_table_has_shown_it_and_starts_with_ones_own(cast):
    start = timezone.now()
    update_character(cast.gm, character=cast.ann, strength=9)
    for hours, path in ((24, cast.ann.get_absolute_url()), (48, cast.url("table"))):
        with at(start + timedelta(hours=hours)):
            page = open_page(cast.player, path)
            cast.throw(dice="d6")
    assert "last here Your characters gwen changed Ann: strength 12 → 9." in page.text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has many writers.")
def test_reading_a_page_does_not_queue_behind_a_write(committed):
    client = client_for(committed.player)
    committed.campaign.members.update(seen_at=(long_ago := timezone.now() - timedelta(days=1)))
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as writer:
        writer.execute("BEGIN IMMEDIATE")
        waits = []

        def note_wait(execute, sql, *rest):
            if sql.startswith("UPDATE"):
                waits.extend(connection.connection.execute("PRAGMA busy_timeout").fetchone())
            return execute(sql, *rest)

        with connection.execute_wrapper(note_wait):
            assert client.get(committed.url("history")).status_code == 200
    assert (waits, fresh(committed.player).seen_at) == ([20], long_ago)
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (20_000,)


def test_what_someone_did_before_they_left_is_no_news_to_them(cast):
    cast.obstacle()
    cast.throw(dice="d6")
    with later(days=1):
        assert "last here" not in open_page(cast.player, cast.url("table")).text
        assert "last here" in open_page(cast.other, cast.url("table")).text


def test_a_jumps_page_shows_the_sheet_as_it_stood(cast):
    borin = cast.add("Borin", item("Pack", 5, item("Anvil", 40)), strength=17, hp=9, max_hp=12)
    jump = cast.roll(borin)
    update_character(cast.player, character=borin, strength=3, hp=1)
    delete_item(cast.player, character=borin, ref=borin.items.get(name="Anvil").ref)
    text = open_page(cast.other, jump.get_absolute_url()).text
    assert "Str 17 Dex 10 Hit points 9 of 12 Load 45 lb Gear Pack 5 lb Anvil 40 lb" in text


@pytest.fixture
def story(cast):
    def read(character, who=cast.other):
        found = open_page(who, character.get_absolute_url()).soup.find(id="story")
        return " ".join(found.get_text(" ").split())

    return read


def test_a_characters_story_follows_what_stands(cast, story):
    wat = sure_of(cast, "Wat", 8, hp=90)
    assert story(wat) == ""
    cast.roll(wat, gap=5)
    fall = cast.roll(wat, obstacle=cast.obstacle(30, "The pit", fall_dice="7"))
    assert story(wat).startswith(
        "The story so far Longest leap 8 ft at a 5 ft gap Worst fall 7 damage at The pit"
    )
    void_roll(cast.gm, roll=fall, reason="Cocked")
    assert "Worst fall None yet" in story(wat)
    well = cast.obstacle(name="The well", fall_dice="1d2+20")
    moving.move_people(cast.gm, obstacle=well, characters=[wat], place="bottom", fall=True)
    assert f"Worst fall {90 - fresh(wat).hp} damage at The well" in story(wat)


def test_a_story_gives_away_no_hidden_gap_or_secret_jump(cast, story):
    wat, chasm = sure_of(cast, "Wat", 8), cast.obstacle(5, hidden=True)
    cast.roll(wat, obstacle=chasm)
    cast.roll(wat, gap=30, by=cast.gm, secret=True)
    assert "22 ft short" in story(wat, cast.gm)
    assert story(wat) == "The story so far Worst fall None yet"
    reveal_gap(cast.gm, obstacle=chasm)
    assert "Longest leap 8 ft at The chasm" in story(wat)


@pytest.mark.parametrize("seed", range(3))
def test_any_campaign_can_be_read_by_night_shared_and_sent(db, seeded, seed):
    campaign = (game := Game.start(seed).play(150)).campaign
    change_settings(game.gm, allows_links=True)
    member = campaign.members.active().order_by("is_gm").select_related("campaign").first()
    client, query, shown = client_for(member), {}, []
    while query.get("before", True):
        context = client.get(reverse("history", args=[campaign.pk]), query).context
        query = {"before": context["before"]}
        for night in context["nights"]:
            assert client.get(reverse("night", args=[campaign.pk, night.seq])).status_code == 200
            for each in night.items:
                shown += each.seqs if isinstance(each, Sealed) else [e.seq for e in each.entries]
                shown += each.sealed if isinstance(each, ClockSteps) else []
    assert sorted(shown) == list(range(1, game.campaign.revision + 1))
    jumps = visibility.only_visible(member, campaign.jumps.all())
    for row in (*visibility.characters(member), *jumps, *campaign.public_links.all()):
        assert client.get(row.get_absolute_url()).status_code == 200
    notices, _ = unsent(Channel(campaign=campaign, sent_through=0), "Markdown")
    assert notices
