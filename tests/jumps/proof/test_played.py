"""Campaigns played at random. They verify, and stop verifying when any one value is changed."""

import io
import json
import random
import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.core.errors import Refused
from campaign.log import chain, visibility
from campaign.sheets.services import create_character
from campaign.sheets.sheet import Sheet
from farledge import archive
from farledge.history.downloads import json_lines
from jumps.jump.kind import JumpAsk
from jumps.jump.services import jump_now
from jumps.proof.verify import BadEntry, verify
from tests import strategies
from tests.forging import body_of, forged, parsed, rechained, second_opinion
from tests.playing import Game

pytestmark = pytest.mark.usefixtures("seeded")
ROLLS = ("jump.requested", "jump.ruled", "jump.rolled", "jump.corrected")
WORDS = ("at", "basis", "label", "leaving", "name", "note", "reason", "seed", "commits", "seals")
TERRAIN = ("is_height", "run_up", "footing", "ledge", "thin")


@pytest.fixture
def play(db, monkeypatch):
    def played(seed, steps):
        source = random.Random(seed)
        monkeypatch.setattr("secrets.token_hex", lambda size: source.randbytes(size).hex())
        return Game.start(seed).play(steps)

    return played


def history_of(game, viewer=visibility.GMS):
    return list(json_lines(game.campaign, viewer))


@pytest.mark.parametrize("seed", range(1, 4))
def test_both_copies_pass_both_verifiers_before_and_after_a_move(play, seed):
    game = play(seed, 150)
    file = io.BytesIO(b"".join(archive.export_campaign(game.campaign_id)))
    moved = Game(archive.import_campaign(file, user=game.gm.user).campaign_id, seed).play(50)
    for viewer in (visibility.GMS, visibility.PLAYERS):
        history = history_of(moved, viewer)
        report = verify(history, against=history_of(game, viewer))
        assert (report.checked_from, report.replayed > 10) == (1, True)
        assert second_opinion(history) is None


def other_values(value, refs):
    """Those near a number, face, flag or reference. Anything else has none."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if not isinstance(value, str):
        return []
    if re.fullmatch("[0-9a-f]{12}", value):
        return [ref for ref in refs if ref != value]
    if re.fullmatch("[0-9a-f]{64}", value):
        return [chain.digest(value)]
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return [str(Decimal(value) + step) for step in (1, Decimal("-0.5"))]
    if re.fullmatch(r"\d+/\d+", value):
        return [str(Fraction(value) / 2)]
    return [f"{int(value[0]) + 1}{value[1:]}"] if re.match(r"\dd\d", value) else []


def paths_in(value, path):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in WORDS:
                yield from paths_in(inner, (*path, key))
    else:
        yield path, value


def fields_of(entry):
    """Each with its path from the entry, whether it is sealed or not."""
    parts = entry.get("parts", {})
    holders = [("parts", name, "value") for name in parts]
    for path in holders if chain.WHOLE in parts else [("body",), *holders]:
        holder = parts[path[1]]["value"] if path[0] == "parts" else entry["body"]
        yield from ((key, (*path, key), v) for key, v in holder.items() if key not in WORDS)


def protected(entries):
    """The index, path and value of all that a roll says, and all that one was rebuilt from."""
    bodies = [body_of(entry) for entry in entries]
    rolled = {body["jump"] for body in bodies if body["kind"] == "jump.rolled"}
    latest, keys = {}, {}
    for index, body in enumerate(bodies):
        kind, character, obstacle = body["kind"], body.get("character"), body.get("obstacle")
        if kind in ("sheet.created", "sheet.changed"):
            latest[character["ref"]] = (index, {"sheet", "fields", "item"})
        elif kind in ("obstacle.made", "obstacle.changed"):
            latest[obstacle["ref"]] = (index, {"gap", *TERRAIN})
        elif "settings" in body:
            latest["settings"] = (index, {"flat_gear"})
        elif kind == "jump.requested" and obstacle:
            keys.update([latest[obstacle["ref"]]])
        elif kind == "jump.rolled":
            keys.update([latest[character["ref"]], latest["settings"]])
    for index, (entry, body) in enumerate(zip(entries, bodies, strict=True)):
        # Nothing later bears on the choices in a request that was never rolled.
        is_chosen = body["kind"] == "jump.requested" and body["jump"] not in rolled
        for key, start, field in fields_of(entry):
            if is_chosen and (key in ("jump", "faces") or (key == "gap" and not body["obstacle"])):
                continue
            for path, value in paths_in(field, start):
                if body["kind"] in ROLLS or keys.get(index, set()) & set(path[len(start) - 1 :]):
                    yield index, path, value


def changed(history, index, path, value):
    entries = parsed(history)
    holder = entries[index]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return forged(entries)


def test_changing_any_one_value_fails_to_verify(play):
    game = play(1, 130)
    newcomer = create_character(game.gm, sheet=Sheet("Newcomer", strength=12))
    jump_now(game.gm, JumpAsk(newcomer, "running", Decimal(9)))
    history = history_of(game)
    refs = sorted(set(re.findall('"([0-9a-f]{12})"', "".join(history))))
    entries, by_kind = parsed(history), {}
    assert forged(parsed(history)) == list(map(json.dumps, entries))
    for index, path, value in protected(entries):
        if others := other_values(value, refs):
            by_kind.setdefault(body_of(entries[index])["kind"], []).append((index, path, others))
    assert by_kind.keys() >= {*ROLLS, "sheet.created", "sheet.changed", "obstacle.changed"}

    @settings(max_examples=300)
    @given(data=st.data())
    def any_change_is_caught(data):
        kind = data.draw(st.sampled_from(sorted(by_kind)))
        index, path, others = data.draw(st.sampled_from(by_kind[kind]))
        with pytest.raises(BadEntry) as caught:
            verify(changed(history, index, path, data.draw(st.sampled_from(others))))
        assert caught.value.seq > index

    any_change_is_caught()


def test_any_damage_gives_a_report_or_a_refusal(play):
    history = history_of(play(2, 100))

    @settings(max_examples=150)
    @given(data=st.data())
    def never_a_crash(data):
        entries = parsed(history)
        strategies.damage(data, body_of(data.draw(st.sampled_from(entries))))
        assume(not any(isinstance(held[key], float) for held, key in strategies.places_in(entries)))
        assert second_opinion(damaged := rechained(entries)) in (None, *range(1, len(entries) + 1))
        with suppress(Refused):
            assert verify(damaged).entries == len(entries)

    never_a_crash()
