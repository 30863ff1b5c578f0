import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.log import search_index, visibility
from campaign.nights.services import start_night
from campaign.sheets.services import update_character
from farledge.history import filters
from tests.cast import fresh
from tests.factories import GMFactory, item

NOTES = ['Straße "quoted" 100%', "a_b OR NEAR(c) *", "Ωμέγα 裂け目を跳ぶ", "back\\slash 🎲🎲🎲"]
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's index.")


def found(member, text, **others):
    """Through every page."""
    seqs, before = [], None
    while True:
        page, before = filters.page_of(fresh(member), {"text": text, "before": before, **others})
        seqs += [entry.seq for entry in page]
        if before is None:
            return seqs


def by_reading_everything(member, text):
    entries, words = visibility.entries(member).order_by("-seq"), filters.words_of(text)
    return [entry.seq for entry in entries if all(word in entry.words for word in words)]


def test_the_index_finds_what_reading_everything_would(cast, monkeypatch):
    monkeypatch.setattr(filters, "MOST_CANDIDATES", 3)
    monkeypatch.setattr(filters, "PAGE", 4)
    for note in NOTES:
        cast.roll(note=note)
        cast.roll(note=note, by=cast.gm, secret=True)
        start_night(GMFactory(), name=note)
    text = " ".join([*NOTES, "Ann's running jump STRASSE zebra"])
    pieces = st.builds(lambda a, n: text[a : a + n], st.integers(0, len(text)), st.integers(1, 9))

    @settings(max_examples=120)
    @given(st.lists(pieces, min_size=1, max_size=2).map(" ".join).filter(str.strip))
    def check(typed):
        for member in (cast.player, cast.gm):
            assert found(member, typed) == by_reading_everything(member, typed)

    check()
    assert len(found(cast.player, "UNNIN", topic="roll")) == len(NOTES)


@pytest.mark.parametrize("typed", ["Borin’s crown", "borin's", '"iron crown"', "“crown”"])
def test_a_search_is_read_as_phones_type_it(cast, typed):
    cast.stash("Borin's hoard", item("Iron crown", 2))
    assert found(cast.player, typed) == [cast.campaign.revision]


def test_the_database_has_its_index(cast):
    if connection.vendor == "sqlite":
        update_character(cast.gm, character=cast.ann, name="Zebra")
        span = range(1, (last := cast.campaign.revision) + 1)
        assert search_index.candidates(cast.campaign.pk, ["ebr"], span, 9) == [last]
        return
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute("EXPLAIN SELECT 1 FROM campaign_entry WHERE words LIKE '%%ebr%%'")
        assert search_index.TABLE in str(cursor.fetchall())


@on_sqlite
def test_a_database_with_no_index_is_searched_and_then_given_one(cast):
    with connection.cursor() as cursor:
        for statement in search_index.REMOVE_FROM_SQLITE:
            cursor.execute(statement)
    jump = cast.roll(note="Zebra")
    expected, span = [jump.entry.seq, jump.entry.seq - 1], range(1, 99)
    assert search_index.candidates(cast.campaign.pk, ["zebra"], span, 9) is None
    assert found(cast.player, "zebra") == expected
    search_index.install()
    assert search_index.candidates(cast.campaign.pk, ["zebra"], span, 9) == expected


@on_sqlite
def test_a_deleted_campaign_leaves_the_index(cast):
    cast.roll(note="Zebra")
    cast.purge()
    assert search_index.candidates(cast.gm.campaign_id, ["zebra"], range(1, 99), 9) == []


def test_a_backup_has_no_index_and_what_it_restores_can_be_searched(
    committed, shared_site, tmp_path
):
    committed.roll(note="Zebra")
    (site := shared_site()).run("backup", file := tmp_path / "backup.sqlite3")
    with closing(sqlite3.connect(file)) as copy:
        assert search_index.TABLE not in str(copy.execute("SELECT * FROM sqlite_master").fetchall())
    committed.roll(note="Okapi")
    connection.close()
    site.run("restore", file)
    assert [len(found(committed.player, word)) for word in ("zebra", "okapi")] == [2, 0]
