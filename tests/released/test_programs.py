import inspect
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

from campaign import visibility
from campaign.services import characters, log
from tests.site import ROOT, Site

HERE = Path(__file__).parent
# As c711c30 itself prints it.
PRINTED = """\
2d4+1 3/8 True
pending rolled
True True Borin's jump is already rolled.
void
invite.revoked
1
void declined
"""


def test_each_offered_name_is_where_it_was_and_takes_what_it_took():
    _, *lines = (HERE / "offered.txt").read_text().splitlines()
    changed = []
    for name, *arguments in map(str.split, lines):
        offered = resolve_name(name)
        if arguments and not set(arguments) <= inspect.signature(offered).parameters.keys():
            changed.append(name)
    assert changed == []


def test_a_released_program_still_runs(tmp_path):
    env = Site(tmp_path, DJANGO_SETTINGS_MODULE="farledge.settings", PYTHONPATH=str(ROOT)).env
    done = subprocess.run(
        [sys.executable, HERE / "program.py"], env=env, capture_output=True, text=True
    )
    assert (done.stderr, done.stdout) == ("", PRINTED)


def test_the_apis_operations_keep_their_ids(client, db):
    jumps = client.get("/api/v1/openapi.json").json()["paths"][
        "/api/v1/campaigns/{campaign_id}/jumps"
    ]
    assert jumps["post"]["operationId"] == "jumps_api_jumps_request_jump"


def test_a_program_can_still_record_and_seal_fields_of_its_own(cast):
    chasm = cast.obstacle(hidden=True)
    with log.acting(cast.gm) as gm:
        data, gap = {"obstacle": chasm.mention, "note": "Hello"}, {"gap": "9"}
        entry = log.append(gm, "obstacle.turned", data, gap_seal=chasm.gap_seal, gap=gap)
    for_gm, for_player = visibility.read(cast.gm, entry), visibility.read(cast.player, entry)
    assert (for_gm["gap"], for_player.get("gap"), for_player["note"]) == ("9", None, "Hello")
    with characters.editing(cast.gm, cast.ann) as edit:
        edit.notes["reason"], edit.character.level = "Cursed", 9
    assert visibility.read(cast.gm, cast.campaign.entries.latest("seq"))["reason"] == "Cursed"
