"""Large writes hold the database only briefly, and are never seen half made."""

import io
import json
import signal
import subprocess
from contextlib import suppress
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from campaign.accounts.services import make_token
from campaign.core.errors import Refused, Stale
from campaign.core.large_writes import LEASE, clear_discarded, staging
from campaign.core.progress import reporting_to
from campaign.importing import services as importing_services
from campaign.importing.services import CharacterImport, import_characters
from campaign.log import chain
from campaign.log import services as log_services
from campaign.models import Campaign, Character, Entry, Item
from campaign.sheets import services as sheet_services
from campaign.sheets.services import update_character
from farledge import archive
from farledge.api import serializers
from farledge.archive import writing
from farledge.history import downloads
from farledge.server.jobs.job_store import begin, end
from jumps.obstacles import group_rolls
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import update_obstacle
from tests import heavy
from tests.cast import bot_for, client_for, fresh
from tests.clock import later
from tests.factories import SheetFactory, item
from tests.farledge.archive.test_archive import exported, imported, state
from tests.pages import everything_stored, open_page
from tests.scene import set_scene
from tests.site import COMMAND, wait_for


class Killed(BaseException):
    pass


def transactions_in(queries):
    """The statements of each."""
    found = []
    for sql in (query["sql"] for query in queries):
        if sql.startswith("BEGIN"):
            found.append([])
        elif found and found[-1][-1:] != ["COMMIT"]:
            found[-1].append(sql)
    return found


def meanwhile(module, name, act):
    """Once, just before that function is first called."""
    function, acts = getattr(module, name), [act]

    def after_acting(*args, **kwargs):
        while acts:
            acts.pop()()
        return function(*args, **kwargs)

    return patch.object(module, name, after_acting)


def test_a_campaign_is_imported_out_of_sight_and_between_transactions(committed):
    for _ in range(45):
        committed.roll()
    file, seen = exported(committed.gm), set()

    def look(progress):
        is_visible = committed.stranger.seats.exists() or Campaign.objects.count() > 1
        seen.add((connection.in_atomic_block, is_visible))
        stored.add(Entry.objects.count())

    stored = set()
    with reporting_to(look):
        moved = replace(committed, gm=imported(committed, file))
    assert seen == {(False, False)}
    assert len(stored) > 2
    assert moved.verified().replayed == moved.campaign.jumps.filter(status="rolled").count() == 45


def test_an_import_that_is_killed_is_never_seen_and_is_cleared_away(committed, shared_site):
    heavy.add_sheets(committed.gm, 5, items=2000)
    site, before = shared_site(), everything_stored()
    (file := site.data / "campaign.jsonl").write_bytes(exported(committed.gm))
    with subprocess.Popen([*COMMAND, "import", file, "--gm", "stan"], env=site.env) as command:
        wait_for(Item.objects.exclude(character__campaign=committed.campaign).exists)
        command.send_signal(signal.SIGKILL)
    clear_discarded()
    assert (Campaign.objects.count(), Campaign.everything.count()) == (1, 2)
    assert not committed.stranger.seats.exists()
    with later(seconds=LEASE.seconds + 1):
        clear_discarded()
    assert everything_stored() == before


def test_an_import_that_outlasts_its_lease_is_given_up(cast):
    with staging() as stage, later(hours=1), pytest.raises(Refused, match="given up"):
        stage.show()
    assert Campaign.everything.count() == 1


def test_a_party_is_staged_and_then_attached_without_writing_an_item(committed):
    gear = tuple(item(f"Thing {n}", 1) for n in range(300))
    new = [
        CharacterImport(SheetFactory(name="Bo", items=gear), hidden=hidden)
        for hidden in (True, False)
    ]
    update = CharacterImport(SheetFactory(name="Ann", items=gear), updates=committed.ann)
    with CaptureQueriesContext(connection) as queries:
        saved = import_characters(committed.gm, arrivals=[*new, update])
    inserting = 'INSERT INTO "campaign_{}"'.format
    tables = [
        {name for name in ("item", "entry") for sql in each if sql.startswith(inserting(name))}
        for each in transactions_in(queries)
    ]
    assert (tables.count({"entry"}), tables.count({"item", "entry"})) == (1, 0)
    assert tables.count({"item"}) > 10
    assert [fresh(character).sheet(character.inventory()).name for character in saved] == [
        "Bo",
        "Bo",
        "Ann",
    ]
    assert [len(character.inventory()) for character in saved] == [300] * 3
    assert committed.verified().entries
    assert state(exported(imported(committed, exported(committed.gm)))) == state(
        exported(committed.gm)
    )


def test_a_party_is_not_attached_over_a_change_made_while_it_was_staged(cast):
    arrivals = [
        CharacterImport(SheetFactory(name="Bo")),
        CharacterImport(SheetFactory(level=9), updates=cast.ann),
    ]

    def play_on():
        assert list(cast.player.characters.all()) == [cast.ann]
        update_character(cast.player, character=cast.ann, hp=1)

    with (
        meanwhile(importing_services, "acting", play_on),
        pytest.raises(Stale, match="has just changed"),
    ):
        import_characters(cast.player, arrivals=arrivals)
    assert [(each.name, each.hp) for each in Character.objects.all()] == [("Ann", 1)]


@pytest.fixture
def horde(cast):
    creatures = heavy.add_sheets(cast.gm, group_rolls.MOST_IN_ONE_GO + 1, role="creature")
    return cast.obstacle(), [creature.ref for creature in creatures]


def killed_after(rolls):
    def kill(progress):
        if progress.done == rolls:
            raise Killed

    return reporting_to(kill)


def test_a_repeat_finishes_a_large_group_roll_by_api(cast, horde):
    (obstacle, refs), bot = horde, bot_for(cast.gm)

    def roll():
        return bot(
            f"obstacles/{obstacle.ref}/roll", {"characters": refs}, **{"Idempotency-Key": "k"}
        )

    with killed_after(10), pytest.raises(Killed):
        roll()
    assert obstacle.jumps.count() == 10
    answer = roll().json()
    assert (len(answer["rolled"]), answer["skipped"]) == (len(refs), [])
    assert roll().json() == answer
    assert cast.verified().replayed == len(refs)


@pytest.mark.parametrize("first", [slice(1), slice(None, None, -1)])
def test_a_key_that_was_used_for_another_group_rolls_for_nobody(cast, horde, first):
    (obstacle, refs), bot, key = horde, bot_for(cast.gm), {"Idempotency-Key": "k"}
    with killed_after(1), suppress(Killed):
        bot(f"obstacles/{obstacle.ref}/roll", {"characters": refs[first]}, **key)
    assert bot(f"obstacles/{obstacle.ref}/roll", {"characters": refs}, **key).status_code == 422
    assert obstacle.jumps.count() == 1


def test_adding_the_last_character_that_fits_can_be_repeated(cast, monkeypatch):
    monkeypatch.setattr(sheet_services, "MOST_CHARACTERS", 2)
    add = partial(bot_for(cast.gm), "characters", {"name": "Bo"}, **{"Idempotency-Key": "k"})
    assert [add().status_code, add().status_code] == [201, 201]


def test_a_repeat_finishes_a_large_group_roll_by_page(cast, horde):
    (obstacle, refs), gm = horde, client_for(cast.gm)
    form = {"who": refs, "form_key": "k", "seen": cast.campaign.revision}
    with killed_after(10), pytest.raises(Killed):
        gm.post(cast.url("roll-for", obstacle), form)
    for _ in range(2):
        gm.post(cast.url("roll-for", obstacle), form | {"seen": cast.campaign.revision})
        assert sorted(obstacle.jumps.values_list("character__ref", flat=True)) == sorted(refs)


def test_a_large_group_roll_says_whom_it_passed_over_when_the_obstacle_went(cast, horde):
    obstacle, refs = horde

    def put_away(progress):
        if progress.done == 3:
            update_obstacle(cast.gm, obstacle=obstacle, closed=True)

    with reporting_to(put_away):
        group = Character.objects.filter(ref__in=refs)
        crossing = roll_for_group(cast.gm, obstacle=obstacle, characters=group)
    ((why, names),) = crossing.passed_over.items()
    assert (len(crossing.rolled), len(names)) == (3, len(refs) - 3)
    assert "put away" in why


def test_a_large_campaign_vanishes_at_once_and_is_cleared_in_steps(committed):
    scene, other = set_scene(committed), replace(committed)
    other.gm = imported(committed, exported(committed.gm))
    heavy.add_sheets(committed.gm, 1, items=400)
    invite = committed.campaign.invites.first().get_absolute_url()
    committed.purge()
    assert client_for(committed.player).get(committed.url("table")).status_code == 404
    assert client_for(committed.stranger).get(invite).status_code == 404
    assert "The Deep" not in open_page(committed.gm, "/").text
    assert Entry.objects.filter(campaign=scene["id"]).exists()
    with CaptureQueriesContext(connection) as queries:
        clear_discarded()
    assert len(transactions_in(queries)) > 20
    assert list(Campaign.everything.all()) == [other.campaign]
    assert other.verified().entries == Entry.objects.count()
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        Entry.objects.all().delete()


def test_a_campaign_that_is_deleted_while_the_api_reads_it_is_not_found(cast):
    jump, bot = cast.roll(), bot_for(cast.player)

    def read_what_has_gone(request, member, jump):
        cast.purge()
        return Character.objects.get(pk=jump.character_id)

    with patch.object(serializers, "jump", read_what_has_gone):
        reply = bot(f"jumps/{jump.ref}")
    assert (reply.status_code, "has been deleted" in reply.json()["detail"]) == (404, True)


def test_an_export_of_a_campaign_that_is_deleted_is_broken_off(cast, monkeypatch):
    monkeypatch.setattr(downloads, "BATCH", 2)
    lines = archive.export_campaign(cast.gm.campaign_id)
    assert next(lines) != next(lines)
    cast.purge()
    with pytest.raises(PermissionDenied, match="has been deleted"):
        list(lines)


def test_an_export_that_is_under_way_on_the_server_outlasts_a_deletion(cast):
    whole, lines = exported(cast.gm), archive.export_campaign(cast.gm.campaign_id)
    work = begin(cast.gm.user, "Exporting", cast.url("export"), cast.gm.campaign_id)
    header = next(lines)
    cast.purge()
    clear_discarded()
    assert header + b"".join(lines) == whole
    end(work)
    clear_discarded()
    assert not Campaign.everything.exists()


def test_an_export_takes_no_lock_and_shows_one_moment(committed, server):
    def play_on():
        with server.api(token) as api:
            sheet = f"/campaigns/{committed.gm.campaign_id}/characters/{committed.ann.ref}"
            assert api.patch(sheet, json={"level": 9}).status_code == 200

    token = make_token(user=committed.gm.user, name="bot")
    before = exported(committed.gm)
    with meanwhile(writing, "_header", play_on):
        assert exported(committed.gm) == before
    assert fresh(committed.ann).level == 9


def test_29_sheets_of_2000_long_names_are_exported_as_they_can_be_imported(cast):
    heavy.add_sheets(cast.gm, 29, items=2000, item_name="\N{DRAGON}" * 96)
    file = exported(cast.gm)
    header = archive.reading._File(io.BytesIO(file)).header()
    assert len(file.partition(b'{"seq":1,')[0]) > chain.LONGEST_LINE
    assert [len(each.sheet.items) for each in header.characters[1:]] == [2000] * 29


def test_a_header_in_many_lines_gives_back_the_same_campaign(cast):
    set_scene(cast)
    whole = exported(cast.gm)
    with patch.multiple(writing, LONGEST_HEADER_LINE=100, MOVES_A_PIECE=1):
        in_lines = exported(cast.gm)
    assert json.loads(in_lines.splitlines()[0])["continued"] > 5
    assert state(exported(imported(cast, in_lines))) == state(exported(imported(cast, whole)))


def test_an_entry_too_long_to_read_back_is_never_written(cast, monkeypatch):
    monkeypatch.setattr(log_services, "LONGEST_ENTRY", 5000)
    with pytest.raises(Refused, match="more than the limit"):
        heavy.add_sheets(cast.gm, 1, items=500)
    assert list(cast.campaign.characters.all()) == [cast.ann]
