import hashlib
import hmac
import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from itertools import count
from typing import Annotated
from unittest.mock import patch

import pytest
import rfc8785
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pydantic import PlainSerializer, TypeAdapter

from campaign.core.errors import Refused
from campaign.log import chain, visibility
from jumps.proof.faces import seeded_faces
from jumps.proof.verify import verify
from jumps.rolls.services import withdraw_roll
from tests import strategies
from tests.cast import client_for, text_of
from tests.forging import caught_at, first, lines, parsed, rechained, second_opinion
from tests.site import ROOT


@pytest.fixture
def entries(cast):
    cast.roll(cast.add('Zoë "漢" \\ 🎲'), gap=1, client_seed="one", note="a\nb\u2028c")
    withdraw_roll(cast.player, roll=cast.ask())
    cast.roll(client_seed="two")
    return [json.loads(line) for line in cast.history()[1:]]


def test_a_verifier_written_from_the_manual_agrees(entries):
    def faces(secret, seed, dice):
        draws = (hmac.digest(secret.encode(), f"{seed}:{n}".encode(), "sha256")[0] for n in count())
        return [
            next(b for b in draws if b < 256 - 256 % die["sides"]) % die["sides"] + 1
            for die in dice
        ]

    for entry in entries:
        hashed = rfc8785.dumps({key: entry[key] for key in ("seq", "prev", "body")})
        assert hashlib.sha256(hashed).hexdigest() == entry["hash"]
    body = first(entries, "jump.rolled")["body"]
    assert hashlib.sha256(body["secret"].encode()).hexdigest() == body["commitment"]
    assert faces(body["secret"], "one", body["roll"]["dice"]) == [
        die["face"] for die in body["roll"]["dice"]
    ]


def test_the_manuals_test_vector():
    manual = (ROOT / "docs/programming/history-format.md").read_text()
    assert verify([re.search(r'^\{"seq":1,.*', manual, re.M)[0]]).entries == 1
    _, with_a_jump = re.findall(r"```json\n(.*?)```", manual, re.S)
    report = verify(with_a_jump.splitlines())
    assert (report.checked_from, report.replayed, report.corrections) == (1, 3, 1)
    assert second_opinion(with_a_jump.splitlines()) is None
    roll = seeded_faces(secret := "ab" * 32, "example")
    assert chain.commitment(secret) in manual
    assert (
        "faces {}, {} and {}".format(*(roll(sides, "distance") for sides in (4, 4, 20))) in manual
    )
    assert chain.part_digest({"salt": "00" * 16, "value": {"gap": "10"}}) in manual


@pytest.mark.parametrize("sides", [3, 6, 20])
def test_every_face_has_the_same_number_of_bytes(sides):
    with patch("hmac.digest", side_effect=[bytes([n]) for n in reversed(range(256))]):
        roll = seeded_faces("", "")
        faces = Counter(roll(sides, "distance") for _ in range(256 - 256 % sides))
    assert faces == dict.fromkeys(range(1, sides + 1), 256 // sides)


def test_an_edited_removed_reordered_or_repeated_entry_is_named(entries):
    assert caught_at(lines(entries[:3] + entries[4:])) == 4
    assert caught_at(lines([*entries[:3], entries[4], entries[3], *entries[5:]])) == 4
    assert caught_at(lines(entries[:4] + entries[3:])) == 5
    entries[3]["body"]["label"] = "Edited"
    assert caught_at(lines(entries)) == 4


def forge_a_face(body):
    die = body["roll"]["dice"][0]
    face = die["face"] % 4 + 1
    body["roll"]["distance"] = str(int(body["roll"]["distance"]) + face - die["face"])
    die["face"] = face


FORGERIES = {
    "a face": forge_a_face,
    "the outcome": lambda body: body.update(outcome="fell"),
    "the secret": lambda body: body.update(secret="0" * 64),
    "the seed": lambda body: body.update(seed="other"),
    "the gap": lambda body: body.update(gap="2"),
    "the sheet": lambda body: body["sheet"].update(strength=18),
    "the odds": lambda body: body["odds"].update(fell="1/2"),
    "the guarantee": lambda body: body.update(guarantee="typed"),
    "a secret used again": lambda body: body.update(
        commits={body["character"]["ref"]: body["commitment"]}
    ),
    "a public roll passed off as sealed": lambda body: [
        body.update(seals={"gap": "0" * 64}),
        *(body.pop(key) for key in ("gap", "odds", "roll", "secret")),
    ],
}


@pytest.mark.parametrize("what", FORGERIES)
def test_a_forgery_is_caught_even_with_the_chain_recomputed(entries, what):
    roll = first(entries, "jump.rolled")
    FORGERIES[what](roll["body"])
    assert caught_at(rechained(entries)) == roll["seq"]
    is_left_to_farledge = what in ("the sheet", "the odds")
    assert second_opinion(rechained(entries)) == (None if is_left_to_farledge else roll["seq"])


def test_a_cut_or_rewritten_history_is_caught_by_an_earlier_copy_or_a_receipt(entries):
    earlier, receipt = lines(entries), chain.receipt(len(entries), entries[-1]["hash"])
    assert caught_at(earlier[:-1], against=earlier) == len(entries)
    entries[0]["body"]["name"] = "Rewritten"
    assert verify(rewritten := rechained(entries)).replayed == 2
    assert caught_at(rewritten, against=earlier) == 1
    assert caught_at(rewritten, receipts=[receipt]) == len(entries)


def test_a_sealed_part_cannot_be_swapped(cast):
    cast.roll(obstacle=cast.obstacle(hidden=True))
    assert verify(cast.history(), against=cast.history(visibility.PLAYERS)).replayed == 1
    entries = [json.loads(line) for line in cast.history()[1:]]
    entries[-1]["parts"]["gap"]["value"]["gap"] = "3"
    assert caught_at(lines(entries)) == len(entries)


@pytest.mark.parametrize("text", ["", "Name,STR", '{"name": "Ann"}', b"\xff\x00"])
def test_a_file_that_is_not_a_history(text):
    with pytest.raises(Refused, match="not a Farledge history"):
        verify([text])


@settings(max_examples=150)
@given(data=st.data())
def test_any_damage_gives_a_report_or_a_refusal(data):
    entries = parsed((ROOT / "tests/data/v1/history.jsonl").read_text().splitlines())
    strategies.damage(data, data.draw(st.sampled_from(entries))["body"])
    assume(not any(isinstance(holder[key], float) for holder, key in strategies.places_in(entries)))
    with suppress(Refused):
        assert verify(rechained(entries)).entries == len(entries)


def test_the_button_runs_the_same_check(cast, entries):
    player = client_for(cast.player)
    assert "2 rolls replayed" in text_of(player.post(cast.url("verify")))
    assert "Entry 3 does not hold" in text_of(
        player.post(cast.url("verify"), {"receipt": "3-0123456789abcdef"})
    )


@pytest.mark.process
def test_the_second_verifier_runs_on_the_standard_library_alone(entries, tmp_path):
    def run(history):
        (file := tmp_path / "history.jsonl").write_text("\n".join(history))
        command = [sys.executable, "-I", "-S", ROOT / "static/check_history.py", file]
        return subprocess.run(command, capture_output=True, text=True)

    honest = run(lines(entries))
    assert (honest.returncode, "Jumps replayed: 2" in honest.stdout) == (0, True)
    assert "leaves the rest to `farledge verify`" in honest.stdout
    forge_a_face((roll := first(entries, "jump.rolled"))["body"])
    forged = run(rechained(entries))
    assert (forged.returncode, forged.stderr.split()[:2]) == (1, ["Entry", str(roll["seq"])])


def test_ctrl_c_inside_pydantic_is_no_fault_in_the_history(cast, monkeypatch):
    def interrupt(value):
        raise KeyboardInterrupt

    interrupted, history = TypeAdapter(Annotated[int, PlainSerializer(interrupt)]), cast.history()
    monkeypatch.setattr("jumps.proof.verify._open", lambda *_: interrupted.dump_python(1))
    with pytest.raises(KeyboardInterrupt):
        verify(history)
