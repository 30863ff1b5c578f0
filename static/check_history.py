"""Check a Farledge history. Written from the manual's "History format" page alone.

It stops before "The full checks". It does not check a jump's `odds` or another roll's `chance`.
"""

import argparse
import hashlib
import hmac
import io
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from fractions import Fraction
from typing import Any

Json = dict[str, Any]
BAD_DATA = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
# The keys that a roll repeats from its request, and that a correction repeats from its roll.
FROM_REQUEST = ["asked_by", "commitment", "seed", "note", "replaces"]
FROM_ROLL = [*FROM_REQUEST, "guarantee", "rule", "tables", "terms", "load", "plan", "leaving"]
FROM_ROLL += ["confirmed_by", "in_advance", "typed_by", "owner", "sheet", "carrying", "roped"]
FROM_ROLL += ["passenger", "origin"]
# What a gap seal must hold, by kind, and the fields that must stay outside it.
IN_GAP_SEAL = {f"obstacle.{step}": {"gap"} for step in ("made", "changed", "stated")}
IN_GAP_SEAL |= {"jump.requested": {"gap", "odds"}, "jump.ruled": {"gap"}}
IN_GAP_SEAL |= {f"jump.{s}": {"gap", "odds", "roll", "secret"} for s in ("rolled", "corrected")}
IN_GAP_SEAL |= {"jump.declined": {"secret"}, "jump.withdrawn": {"secret"}}
NOT_IN_GAP_SEAL = {*FROM_ROLL, "commits", "drops", "state", "changes", "crossing", "calls"}
NOT_IN_GAP_SEAL |= {"jump", "character", "reason", "outcome", "own_modifiers", "committed_earlier"}
NOT_IN_GAP_SEAL |= {"hurt", "place"}
# A blind roll uses the gap seal for its result, and keeps what was asked for in the open.
IN_GAP_SEAL |= {"dice.rolled": {"secret"}}
TERMS = ["check", "named", "notation", "modifier"]
NOT_IN_BLIND_SEAL = {*TERMS, "commitment", "seed", "guarantee", "typed_by", "note", "replaces"}
NOT_IN_BLIND_SEAL |= {"call", "tables", "formula", "chance", "jump", "character", "commits"}
NOT_IN_BLIND_SEAL |= {"at", "clock", "by", "label", "chances", "follows"}
RESULT = ["dice", "total", "results", "outcome"]
START_KEY = {"campaign.imported": "gm", "obstacle.made": "state", "sheet.changed": "update"}
START_KEY |= {"obstacle.changed": "state", "jump.requested": "drops", "sheet.created": "standing"}
START_KEY |= {"campaign.changed": "settings", "jump.corrected": "committed_earlier"}
# A roll's status before and after each step.
STEPS = {"requested": ("new", "pending"), "ruled": ("pending", "pending")}
STEPS |= {"declined": ("pending", "ended"), "withdrawn": ("pending", "ended")}
STEPS |= {"rolled": ("pending", "live"), "corrected": ("live", "live"), "voided": ("live", "void")}
# These have no request, so they go from new to live.
AT_ONCE = ("dice.rolled", "wandering.rolled", "scores.rolled")
JUMPS = ("standing", "running", "high")
FOOT = {"climb_up": "near", "climb_down": "far"}
ABILITIES = ["strength", "intelligence", "wisdom", "dexterity", "constitution", "charisma"]
POOL = r"\d+d\d+(?:k[hl]\d+)?(?:\*\d+)?(?:/\d+)?"
PARTS_OF_POOL = r"(-?)\(?(\d+)d(\d+)(?:k([hl])(\d+))?(?:\*(\d+))?(?:/(\d+))?"
SUM = rf"\(?((?:0|{POOL})(?:[+-]{POOL})*(?:[+-]\({POOL}\))?)([+-]\d+)?\)?"
FORMULA = rf"{SUM}(?:x(\d+))?(?:/(\d+))?(?:([<>]=?)(-?\d+))?"


class Fault(Exception):
    def __init__(self, seq: int, cause: object) -> None:
        if isinstance(cause, BAD_DATA):
            cause = f"It is malformed: {ascii(cause)[:80]}"
        super().__init__(f"Entry {seq} does not hold. {cause}" if seq else cause)
        self.seq = seq  # 0 if the file is not a history at all.


def need(is_true: object, cause: str) -> None:
    if not is_true:
        raise AssertionError(cause)  # Raised by hand, since `python -O` skips an assert.


def need_same(body: Json, source: Json, keys: Iterable[str], what: str) -> None:
    for key in keys:  # An absent key means null, false or empty.
        need((body.get(key) or None) == (source.get(key) or None), f"Its '{key}' is not {what}.")


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def ref(body: Json, key: str) -> str:
    return str(body[key]["ref"]) if body.get(key) else ""


def unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    need(len(dict(pairs)) == len(pairs), "It repeats a key.")
    return dict(pairs)


def lines_of(path: str) -> Iterator[str]:
    """In any of JSON's encodings, since Windows PowerShell saves UTF-16."""
    with open(path, "rb") as file:
        encoding = json.detect_encoding(file.peek(4))
        yield from io.TextIOWrapper(file, encoding, "replace")


def read_chain(lines: Iterable[str]) -> Iterator[Json]:
    """Yield each entry, once it is known to follow from the one before."""
    # `int` refuses a float or NaN, and the format allows neither.
    parser = json.JSONDecoder(object_pairs_hook=unique_keys, parse_float=int, parse_constant=int)
    seq, prev = 1, "0" * 64
    for index, line in enumerate(line for line in lines if line.strip()):
        if index == 0 and not re.search(r'"seq"|"farledge-history"', line):
            break
        try:
            entry = parser.decode(line)
            if index == 0 and entry.get("format") == "farledge-history":
                if entry["version"] > 3:
                    raise Fault(0, "This history is in a newer format than this script reads.")
                continue
            need(entry["seq"] == seq and entry["prev"] == prev, "The chain breaks here.")
            hashed = {"seq": seq, "prev": prev, "body": entry["body"]}
            need(entry["hash"] == digest(hashed), "Its hash does not match what it says.")
        except (AssertionError, *BAD_DATA) as error:
            raise Fault(seq, error) from error
        yield entry | hashed
        seq, prev = seq + 1, entry["hash"]
    if seq == 1:
        raise Fault(0, "This is not a Farledge history, or it has no entries.")


def fair_dice(secret: str, seed: str) -> Callable[[int], int]:
    """Give a function from a die's sides to its face. The count runs on from call to call."""
    messages = (f"{seed}:{n}".encode() for n in range(sys.maxsize))
    stream = (hmac.digest(secret.encode(), text, "sha256")[0] for text in messages)
    # Skipping the highest bytes keeps every face equally likely.
    return lambda sides: next(byte % sides + 1 for byte in stream if byte < 256 - 256 % sides)


def crossed_by(body: Json) -> str:
    return str((body.get("obstacle") or {}).get("crossed_by") or "jump")


def dice_for(feet: Fraction) -> str:
    return f"{min(feet // 10, 20)}d6" if feet >= 10 else ""


def fall_at(obstacle: Json) -> str:
    depth = Fraction(obstacle.get("depth") or 0) if crossed_by(obstacle) == "jump" else Fraction(0)
    return obstacle.get("fall_dice") or dice_for(depth)


def place_after(body: Json) -> str | None:
    """Where a result that has an `origin` leaves its character."""
    origin, outcome, is_roped = body["origin"], body["outcome"], body.get("roped")
    if outcome == "cleared":
        return {"near": "far", "far": "near"}[origin]
    if crossed_by(body) != "jump":
        return str(origin) if is_roped else FOOT.get(crossed_by(body), "bottom")
    if body["plan"]["kind"] == "high":
        return None
    return "ledge" if outcome == "caught" or is_roped else "bottom"


def replay_check(plan: Json, draw: Callable[[int, str], int]) -> Json:
    """One roll against a target, where a plus always helps."""
    thrown = replay_formula(plan["check"], lambda sides: draw(sides, "roll"))
    _, comparison, target = re.split("([<>]=?)", plan["check"])
    helped = sum(int(modifier["feet"]) for modifier in plan["modifiers"]) * plan["point"]
    spare = (int(target) - thrown["total"]) * (1 if "<" in comparison else -1) + helped
    outcome = "cleared" if spare > 0 or (spare == 0 and "=" in comparison) else "fell"
    dice = [(sides, "roll", face) for sides, face, _ in thrown["dice"]]
    return {"dice": dice, "distance": None, "outcome": outcome, "heap": False, "damage": None}


def replay(body: Json, draw: Callable[[int, str], int]) -> Json:
    """Give a result with its `hurt`, taking each face from `draw(sides, purpose)`."""
    plan, dice = body["plan"], body.get("fall") or ""
    result = replay_jump(body, draw) if plan["kind"] in JUMPS else replay_check(plan, draw)
    if crossed_by(body) in FOOT:
        dice = dice or dice_for(Fraction(body["gap"]) / 2)

    def fall(purpose: str) -> int:
        if dice.isdecimal():
            return int(dice)
        thrown = replay_formula(dice, lambda sides: draw(sides, purpose))
        result["dice"] += [(sides, purpose, face) for sides, face, _ in thrown["dice"]]
        return max(int(thrown["total"]), 0)

    if result["outcome"] == "fell" and dice and not body.get("roped"):
        result["hurt"] = [fall("fall"), *([fall("passenger")] if body.get("passenger") else [])]
    return {"hurt": []} | result


def replay_jump(body: Json, draw: Callable[[int, str], int]) -> Json:
    """Follow the manual's steps, as far as the fall."""
    plan, gap, hurt = body["plan"], Fraction(body["gap"]), []
    dice: list[tuple[int, str, int]] = []

    def roll(text: str, purpose: str) -> Fraction:
        match = re.fullmatch(r"(\d{1,3})d(\d+)([+-][\d.]+)?!?", text)
        if not match:
            return Fraction(text)
        sides = int(match[2])
        need(1 <= sides <= 256, "Its plan has a die that cannot be rolled.")
        faces = [draw(sides, purpose) for _ in range(int(match[1]))]
        need(all(1 <= face <= sides for face in faces), "A face is missing or does not fit.")
        dice.extend((sides, purpose, face) for face in faces)
        return sum(faces) + Fraction(match[3] or 0)

    minimum, stumble, landing = Fraction(plan["minimum"]), plan.get("stumble"), plan.get("landing")
    feet = roll(plan["dice"], "distance")
    feet += sum(Fraction(modifier["feet"]) for modifier in plan.get("modifiers") or [])
    if stumble and (stumble["avoided_on"] == 0 or roll("1d20", "check") > stumble["avoided_on"]):
        feet -= roll(stumble["dice"], "stumble")
        while "!" in stumble["dice"] and dice[-1][2] == dice[-1][0] and feet > minimum:
            feet -= roll(stumble["dice"], "stumble")
    feet, outcome, heap, damage = max(feet, minimum), "cleared", False, None
    need(minimum >= 0 and feet <= 1000, "Its plan goes below 0 or above 1,000 ft.")
    if feet < gap:
        is_near = gap - feet <= Fraction(plan["ledge_margin"])
        outcome = "caught" if is_near and roll("1d20", "save") >= plan["save"] else "fell"
    elif landing:
        heap = roll("1d20", "landing") > landing["safe_on"]
        if heap and gap >= Fraction(landing["hurts_from"]):
            damage = max(roll(landing["damage"], "damage"), Fraction(0))
            hurt = [int(damage)]
            if body.get("passenger"):
                hurt.append(int(max(roll(landing["damage"], "passenger"), Fraction(0))))
    result = {"dice": dice, "distance": feet, "outcome": outcome, "heap": heap, "damage": damage}
    return result | {"hurt": hurt}


def replay_formula(formula: str, draw: Callable[[int], int]) -> Json:
    """Roll a formula, taking each face from `draw(sides)`."""
    match = re.fullmatch(FORMULA, formula, re.ASCII)
    if not match:
        raise AssertionError("Its formula cannot be read.")
    need("d" in formula, "Its formula has no dice.")
    pools, number, multiplier, divisor, comparison, target = match.groups()
    dice: list[tuple[int, int, bool]] = []  # Sides, face and whether it is kept.
    total, outcome = int(number or 0), ""
    for sign, *size, end, keep, times, share in re.findall(PARTS_OF_POOL, pools):
        count, sides = map(int, size)
        need(len(dice) + count <= 100 and 1 <= sides <= 100, "Its dice cannot be rolled.")
        faces = [draw(sides) for _ in range(count)]
        need(all(1 <= face <= sides for face in faces), "A face is missing or does not fit.")
        # The sort is stable even when reversed, so the earlier of equal faces is kept.
        kept = sorted(range(count), key=faces.__getitem__, reverse=end == "h")[: int(keep or count)]
        dice += [(sides, face, index in kept) for index, face in enumerate(faces)]
        worth = sum(faces[index] for index in kept) * int(times or 1) // int(share or 1)
        total += -worth if sign else worth
    total = total * int(multiplier or 1) // int(divisor or 1)
    if comparison:
        found = "<" if total < int(target) else ">" if total > int(target) else "="
        outcome = "success" if found in comparison else "failure"
    return {"dice": dice, "total": total, "outcome": outcome}


def rolls_on(line: str) -> list[str]:
    """The formula of each roll, in order."""
    rolls: list[str] = []
    for run in line.split(", "):
        times, _, formula = run.rpartition("x ")
        need(1 <= int(times or 1) <= 30 - len(rolls), "It has too many rolls.")
        rolls += [formula] * int(times or 1)
    return rolls


def check_formula(formula: str, written: Json, draw: Callable[[int], int] | None) -> None:
    """Compare a written result with its replay. With no `draw`, its faces were typed."""
    dice = [(die["sides"], die["face"], die.get("kept") or False) for die in written["dice"]]
    typed = (face for _, face, _ in dice)
    replayed = replay_formula(formula, draw or (lambda _: next(typed, 0)))
    need_same(written | {"dice": dice}, replayed, replayed, "what a replay gives")


def check_line(body: Json, draw: Callable[[int], int] | None) -> None:
    rolls = rolls_on(body["formula"])
    if len(rolls) == 1:
        need(not body.get("results"), "It has more results than rolls.")
        check_formula(rolls[0], body, draw)
        return
    need(len(body["results"]) == len(rolls), "It does not have one result for each roll.")
    words = {True: "success", False: "failure", None: ""}
    results = [each | {"outcome": words[each.get("success")]} for each in body["results"]]
    for place, formula in enumerate(rolls):
        check_formula(formula, results[place], draw)
    outcomes = [result["outcome"] for result in results if result["outcome"]]
    whole = {"outcome": outcomes[0]} if len(outcomes) == 1 else {}
    need_same(body, whole, ["outcome", "dice", "total"], "what its results give")


def check_result(body: Json) -> None:
    draw = None if body.get("typed_by") else fair_dice(body["secret"], body.get("seed") or "")
    if body["kind"] != "scores.rolled":
        check_line(body, draw)
        return
    need(body["score_dice"] in ("3d6", "4d6kh3"), "Scores are not rolled with those dice.")
    formulas = dict.fromkeys(ABILITIES, str(body["score_dice"])) | {"gold": "3d6x10"}
    need(body["scores"].keys() == formulas.keys(), "It does not have exactly the seven scores.")
    for name, formula in formulas.items():
        need(body["scores"][name].get("success") is None, "A score has no target to meet.")
        check_formula(formula, body["scores"][name], draw)


def check_terms(body: Json) -> None:
    given = [key for key in ("check", "named", "notation") if body.get(key)]
    is_for_the_lacking = given == ["named", "notation"] and body.get("call")
    need(len(given) == 1 or is_for_the_lacking, "It must have just one thing to roll.")
    need((body.get("check") or "save") in ("save", *ABILITIES), "Its 'check' is unknown.")
    need(type(body.get("modifier") or 0) is int, "Its 'modifier' is not an integer.")


class Roll:
    def __init__(self, character: str) -> None:
        self.character, self.status, self.holder = character, "new", ""
        self.family = ""  # The first word of its entries' kinds: "jump", "dice"...
        self.entries: dict[str, Json] = {}  # The latest of each step: "requested", "ruled"...
        self.dice: list[tuple[int, str, int]] = []  # Sides, purpose and face of all it has rolled.

    def check_dice(self, body: Json, seed: str, typed: list[int], has_started: bool) -> None:
        fair_face = fair_dice(body["secret"], seed)
        unused, is_typed = list(self.dice), body.get("typed_by") and body["kind"] == "jump.rolled"
        untyped = set(body.get("untyped") or [])
        need(untyped <= {"fall", "passenger"}, "Only damage can be left untyped.")

        def draw(sides: int, purpose: str) -> int:
            for die in unused:  # A correction must reuse what was already rolled.
                if die[:2] == (sides, purpose):
                    unused.remove(die)
                    return die[2]
            is_drawn = not is_typed or purpose in untyped
            face = fair_face(sides) if is_drawn else typed.pop(0) if typed else 0
            self.dice.append((sides, purpose, face))
            return face

        replayed, written = replay(body, draw), body["roll"]
        hurt = {"hurt": replayed.pop("hurt")}
        need_same(body, hurt if has_started else {}, ["hurt"], "what a replay gives")
        need(not typed, "Some of its typed faces were not used.")
        dice = [(die["sides"], die["purpose"], die["face"]) for die in written.get("dice") or []]
        feet = {key: Fraction(written.get(key) or 0) for key in ("distance", "damage")}
        need_same(written | feet | {"dice": dice}, replayed, replayed, "what a replay gives")
        need_same(body, replayed, ["outcome"], "what a replay gives")

    def check_rolled(self, body: Json, has_started: bool) -> None:
        request, typist = self.entries["requested"], ref(body, "typed_by")
        need_same(body, request, [*FROM_REQUEST, "roped"], "the request's")
        need(ref(body, "passenger") == ref(request, "passenger"), "Its passenger has changed.")
        need_same(body, self.entries.get("ruled", request), ["terms", "gap"], "the one agreed")
        need((body["guarantee"] == "typed") == bool(typist), "It misstates whether it was typed.")
        need(typist or body["guarantee"] == request["guarantee"], "Its guarantee has changed.")
        if "roll" in body:  # Otherwise it is under a hidden gap's seal.
            faces = body.get("faces") or [die["face"] for die in body["roll"].get("dice") or []]
            if typist and typist != ref(body, "confirmed_by"):
                need(typist == ref(body, "asked_by"), "A bystander typed its faces.")
                need(faces == (request.get("faces") or []), "Its faces are not the request's.")
            self.check_dice(
                body, body.get("seed") or "", list(faces) if typist else [], has_started
            )

    def check_corrected(self, body: Json, has_started: bool) -> None:
        first, implied = self.entries["rolled"], {"tables": 1}  # Format 1 names no tables.
        kept = [*FROM_ROLL, "faces", "fall", "untyped"]
        need_same(implied | body, implied | first, kept, "the roll's")
        if "roll" in body:
            need(body["gap_was"] == self.entries.get("corrected", first)["gap"], "Wrong 'gap_was'.")
            self.check_dice(body, "", [], has_started)
            had, has = ([d["purpose"] for d in b["roll"].get("dice") or []] for b in (first, body))
            drawn = [
                purpose for purpose in dict.fromkeys(has) if has.count(purpose) > had.count(purpose)
            ]
            reused = {purpose: had.count(purpose) for purpose in drawn if purpose in had}
            need_same(body, {"reused": reused}, ["reused"], "what it kept")
            if "drawn" in body or "committed_earlier" in body:  # Format 1 may leave it out.
                need_same(body, {"drawn": drawn}, ["drawn"], "what it drew")


class Verifier:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.time, self.rule_number, self.states_due = float("-inf"), 0, 0
        self.has_started = self.is_interrupted = False
        self.is_hidden: dict[str, bool] = {}  # By ref, or by "result of REF" for a blind roll.
        self.unrevealed: dict[tuple[int, str], tuple[str, set[str]]] = {}  # Digest, and whose.
        self.obstacles: dict[str, Json] = {}  # The latest entry that describes each.
        self.commitments: dict[str, str] = {}  # The open ones, by holder.
        self.made_by: dict[str, str] = {}  # Every commitment, and the kind of entry that made it.
        self.rolls: dict[str, Roll] = {}
        self.calls: set[str] = set()
        self.day_and_turn: tuple[int, ...] = (1, 0)
        self.step: tuple[int, ...] = ()  # The entry of the clock's latest, and the time before it.
        self.pending: set[str] = set()  # The holders whose commitments are in use.

    def check_entry(self, entry: Json) -> None:
        seq, outer, parts = entry["seq"], entry["body"], dict(entry.get("parts") or {})
        is_due, self.states_due = self.states_due > 0, max(self.states_due - 1, 0)
        is_whole = outer["kind"] == "sealed"
        need(not is_whole or set(outer) == {"kind", "seals"}, "It has more than a seal.")
        body = self.unseal(outer, "entry", parts) if is_whole else outer
        gap_part = self.unseal(body, "gap", parts) if body.get("seals") else {}
        need(not parts, "It carries a part that has no seal.")
        if not body:
            return
        self.check_hiding(seq, outer, body, gap_part)
        body, kind = body | gap_part, body["kind"]
        time = datetime.fromisoformat(body["at"].replace("Z", "+00:00"))
        need(time.tzinfo and time.timestamp() >= self.time, "Its time goes back, or has no zone.")
        self.time = time.timestamp()
        if body.get("clock"):
            clock = datetime.fromisoformat(body["clock"].replace("Z", "+00:00"))
            need(clock.tzinfo and clock < time, "Its clock was not behind, or has no zone.")
        self.is_interrupted &= bool(self.pending)  # An import leaves requests to withdraw.
        need(not self.is_interrupted or kind.endswith(".withdrawn"), "A withdrawal is due here.")
        self.check_start(seq, body, is_due)
        if kind == "seal.lifted":
            self.check_reveal(body)
        elif kind in ("campaign.imported", "campaign.restored"):
            need(body["head"] == entry["prev"], "Its head is not the entry before it.")
            self.commitments, self.is_interrupted = {}, True
        elif kind == "rules.saved":
            self.rule_number += 1
            need(body["rule"]["number"] == self.rule_number, "Its rule is misnumbered.")
        elif kind in ("obstacle.made", "obstacle.changed", "obstacle.stated"):
            self.obstacles[ref(body, "obstacle")] = body
        elif kind == "call.made":
            need(body["call"] not in self.calls, "Its call's ref is not new.")
            self.calls.add(body["call"])
            check_terms(body)
        elif kind == "call.reopened":
            need(body["call"] in self.calls, "Its call was never made.")
        elif kind.startswith("clock."):
            self.check_clock(seq, body)
        elif body.get("jump") or kind.startswith(("jump.", "dice.", "wandering.", "scores.")):
            self.check_any_roll(body, is_sealed=bool(body.get("seals") and not gap_part))
        for holder, commitment in (body.get("commits") or {}).items():
            need(holder not in self.commitments, "It replaces a commitment that is still open.")
            need(commitment not in self.made_by, "It makes a commitment a second time.")
            self.commitments[holder], self.made_by[commitment] = commitment, kind

    def check_clock(self, seq: int, body: Json) -> None:
        (day, turn), step = self.day_and_turn, self.step
        if body["kind"] == "clock.taken_back":
            need(step and body["step"] == step[0], "It does not take back the latest step.")
            self.day_and_turn, self.step = step[1:], ()
        else:
            turns, days = body.get("turns") or 0, body.get("days") or 0
            self.day_and_turn = (day + days, 0) if days else (day, turn + turns)
            self.step = (seq, day, turn)
        need((body["day"], body["turn"]) == self.day_and_turn, "Its day or turn is wrong.")

    def unseal(self, body: Json, name: str, parts: Json) -> Json:
        """Take a part out of `parts` and give its value, or nothing if this reader lacks it."""
        need(list(body["seals"]) == [name], "It has a seal that cannot be there.")
        part = parts.pop(name, None)
        self.counts[f"sealed {name}"] += part is None or not part["value"]
        need(not part or digest(part) == body["seals"][name], "A part does not match its seal.")
        return {} if part is None else dict(part["value"])

    def check_hiding(self, seq: int, outer: Json, body: Json, gap_part: Json) -> None:
        kind, obstacle, has_gap_seal = body["kind"], ref(body, "obstacle"), bool(body.get("seals"))
        subject = "" if kind == "seal.lifted" else body.get("jump") or ""
        is_about_someone = kind.startswith("sheet.") or kind == "obstacle.moved"
        subject = ref(body, "character") if is_about_someone else subject
        is_whole, held = outer is not body, IN_GAP_SEAL.get(kind, set())
        is_hidden = bool(subject) and self.is_hidden.setdefault(subject, is_whole)
        need(is_whole == is_hidden, "It must be sealed exactly if what it is about is hidden.")
        if is_whole:
            self.unrevealed[seq, "entry"] = outer["seals"]["entry"], {subject}
        owners, public = {subject, obstacle}, NOT_IN_GAP_SEAL
        if kind in AT_ONCE and has_gap_seal:
            need(kind == "dice.rolled" and not is_whole, "This roll cannot be blind.")
            need(not body.keys() & RESULT, "A blind roll's result is in the open.")
            owners, public = {f"result of {subject}"}, NOT_IN_BLIND_SEAL
            self.is_hidden[f"result of {subject}"] = True
        elif has_gap_seal or "gap" in held:
            is_hidden = bool(obstacle) and self.is_hidden.setdefault(obstacle, has_gap_seal)
            need(has_gap_seal == is_hidden, "Its gap must be sealed exactly while it is hidden.")
        if has_gap_seal:
            need(not body.keys() & (held | set(gap_part)), "A sealed field is also in the open.")
            seal = body["seals"]["gap"] if gap_part else ""  # A reveal needs the part in this file.
            self.unrevealed[seq, "gap"] = seal, owners
        fields = set(gap_part if has_gap_seal else body)
        if held and fields and not self.is_interrupted:
            need(held <= fields, f"It lacks its {' or '.join(sorted(held - fields))}.")
            need(not gap_part.keys() & public, "Its seal hides a public field.")

    def check_reveal(self, body: Json) -> None:
        thing = body.get("jump") or ref(body, "character")
        thing = ref(body, "obstacle") if body["what"] == "gap" else thing
        thing = f"result of {body['jump']}" if body["what"] == "result" else thing
        need(self.is_hidden.get(thing), "It reveals something that is not hidden.")
        self.is_hidden[thing] = False
        for item in body.get("opens") or []:
            seal, whose = self.unrevealed.pop((item["seq"], item["part"]), ("", set[str]()))
            is_same = digest({"salt": item["salt"], "value": item["value"]}) == seal
            need(is_same and not any(map(self.is_hidden.get, whose)), "It opens a wrong part.")
        for _, whose in self.unrevealed.values():
            need(any(map(self.is_hidden.get, whose)), "It leaves out a part that it must open.")

    def check_start(self, seq: int, body: Json, is_due: bool) -> None:
        kind, key = body["kind"], START_KEY.get(body["kind"])
        is_state = kind.endswith(".stated") and kind != "campaign.stated"
        need(is_state == is_due, "The starting state has too many or too few entries.")
        need(not key or (key in body) == self.has_started, f"'{key}' is missing or too early.")
        need(kind != "campaign.started" or seq == 1, "Only entry 1 can start the campaign.")
        if kind == "campaign.stated" or (kind == "campaign.started" and body.get("settings")):
            need(not self.has_started, "It is a second start.")
            self.has_started, self.states_due = True, int(body.get("follows") or 0)

    def check_any_roll(self, body: Json, is_sealed: bool) -> None:
        jump, (family, _, step) = body["jump"], body["kind"].partition(".")
        roll = self.rolls.setdefault(jump, Roll(ref(body, "character")))
        need(roll.character == ref(body, "character"), "Its character has changed.")
        before, after = STEPS.get(step, (roll.status, roll.status))
        is_at_once = body["kind"] in AT_ONCE
        before = "new" if is_at_once else before
        need(roll.status == before, f"Its roll is {roll.status}, and ought to be {before}.")
        if step in STEPS:  # Not `dice.committed`, which serves every kind of roll.
            roll.family = roll.family or family
            need(roll.family == family, "It is about another kind of roll.")
        secret = body.get("secret") or ""
        if is_at_once:
            self.check_at_once(body, roll, is_sealed)
        elif step == "requested":
            roll.holder = jump if self.is_hidden[jump] else roll.character
            need(roll.holder not in self.pending, "Another request is using its commitment.")
            need(self.commitments.get(roll.holder, 0) == body["commitment"], "Wrong commitment.")
            self.pending.add(roll.holder)
        elif self.is_interrupted:
            need(not secret, "An interrupted request has no secret to show.")
        elif step in ("rolled", "declined", "withdrawn", "corrected"):
            commitment = self.commitments.pop(jump if step == "corrected" else roll.holder, "")
            is_kept = is_sealed or commitment == hashlib.sha256(secret.encode()).hexdigest()
            need(commitment and is_kept, "Its secret is not the one that was committed.")
            promised = roll.entries["requested"]["commitment"]
            need(step == "corrected" or commitment == promised, "Its commitment was replaced.")
        if step == "corrected":
            is_early = self.made_by[commitment].endswith(".rolled")
            need(bool(body.get("committed_earlier")) == is_early, "Wrong 'committed_earlier'.")
            if is_early:  # Each secret is the next commitment. A sealed one gets a stand-in.
                self.commitments[jump], self.made_by[secret or jump] = secret or jump, "jump.rolled"
        elif step == "voided":
            self.commitments.pop(jump, None)
        elif before == "pending" and after != "pending":
            self.pending.remove(roll.holder)
        if family == "jump":
            self.check_jump(body, step, roll)
        if is_at_once:
            self.counts["blind" if is_sealed else "at once"] += 1
        elif step in ("rolled", "corrected"):
            self.counts["unknown" if family != "jump" else "hidden" if is_sealed else step] += 1
        roll.status, roll.entries[step] = after, body

    def check_at_once(self, body: Json, roll: Roll, is_sealed: bool) -> None:
        jump, by, typist = body["jump"], ref(body, "by"), ref(body, "typed_by")
        is_whole, secret = self.is_hidden[jump], body.get("secret") or ""
        need(self.has_started, "It comes before the starting state.")
        # Each roll spends the commitment that its member's last one made, so none can be cut out.
        commitment = self.commitments.pop(jump if is_whole else by, "")
        need(commitment and commitment == body["commitment"], "Wrong commitment.")
        is_kept = is_sealed or commitment == hashlib.sha256(secret.encode()).hexdigest()
        need(is_kept, "Its secret is not the one that was committed.")
        need(set(body.get("commits") or {}) == (set() if is_whole else {by}), "Wrong 'commits'.")
        # Otherwise voiding this roll would close someone else's commitment.
        need(jump != by and jump not in self.commitments, "Its ref is not new.")
        need((body["guarantee"] == "typed") == bool(typist), "It misstates whether it was typed.")
        need(typist in ("", by), "A bystander typed its faces.")
        need(body["guarantee"] != "player" or body.get("seed"), "It lacks the player's seed.")
        self.check_replaces(body, roll)
        if body.get("follows"):
            last = self.rolls[body["follows"]].entries["rolled"]
            after = hmac.digest(last["secret"].encode(), b"next", "sha256").hex()
            is_next = (after, last.get("seed"), ref(last, "by")) == (secret, body.get("seed"), by)
            need(is_next, "It does not follow from the roll before it.")
        if roll.family != "scores":
            check_terms(body)
        if is_sealed:  # The faces are hidden, but the formula must still be one that can be rolled.
            for formula in rolls_on(body["formula"]):
                replay_formula(formula, lambda _: 1)
        else:
            check_result(body)

    def check_replaces(self, body: Json, roll: Roll) -> None:
        old = self.rolls.get(body.get("replaces") or "")
        if not old:  # Then it names none, or one that is sealed from this reader.
            need(not body.get("replaces") or self.counts["sealed entry"], "It replaces no roll.")
            return
        is_alike = (old.family, old.character) == (roll.family, roll.character)
        need(is_alike and old.status == "void", "It cannot replace that roll.")
        first = old.entries["rolled"]
        need(ref(first, "obstacle") == ref(body, "obstacle"), "It cannot replace that roll.")
        if body["kind"] in AT_ONCE:
            need_same(body, first, [*TERMS, "note", "call"], "that of the roll it replaces")
        if body["kind"].endswith(".rolled"):
            old.status = "replaced"

    def check_jump(self, body: Json, step: str, roll: Roll) -> None:
        obstacle = ref(body, "obstacle")
        described = self.obstacles[obstacle] if obstacle else {}
        need(obstacle == ref(roll.entries.get("requested", body), "obstacle"), "Wrong obstacle.")
        need(crossed_by(body) == crossed_by(described), "Its obstacle is crossed in another way.")
        if step in ("requested", "rolled"):
            self.check_replaces(body, roll)
        if step in ("rolled", "corrected") and body.get("origin"):
            need(body.get("place") == place_after(body), "Its place does not follow from it.")
        if step == "requested":
            need(ref(body, "asked_by") == ref(body, "by"), "It was asked for by someone else.")
            need(not obstacle or body.get("gap") == described.get("gap"), "Wrong gap.")
            need(body["guarantee"] != "player" or body.get("seed"), "It lacks the player's seed.")
        elif step == "rolled":
            need(body["rule"]["number"] == self.rule_number, "Its rule is not the latest.")
            need_same(body, {"fall": fall_at(described)}, ["fall"], "its obstacle's")
            roll.check_rolled(body, self.has_started)
        elif step == "corrected":
            roll.check_corrected(body, self.has_started)


def check(lines: Iterable[str], earlier: Iterable[str] = (), receipt: str = "") -> list[str]:
    """Give the report's lines, or raise `Fault`. `earlier` is the hashes of an earlier copy."""
    verifier, hashes, receipt_seq = Verifier(), iter(earlier), int(receipt.split("-")[0] or 0)
    for entry in read_chain(lines):
        seq, latest = entry["seq"], f"{entry['seq']}-{entry['hash'][:16]}"
        try:
            need(next(hashes, entry["hash"]) == entry["hash"], "It differs from the earlier copy.")
            need(seq != receipt_seq or latest == receipt, "It does not match the receipt.")
            verifier.check_entry(entry)
        except (AssertionError, *BAD_DATA) as error:
            raise Fault(seq, error) from error
    if next(hashes, None) or receipt_seq > seq:
        raise Fault(seq + 1, "It is missing: the earlier copy or the receipt goes further.")
    count = verifier.counts
    gaps = count["sealed gap"] - count["blind"]  # A blind result is under a gap seal too.
    return [
        f"The history holds, through entry {seq}. Its latest receipt is {latest}.",
        f"Jumps replayed: {count['rolled']}. Corrections replayed: {count['corrected']}.",
        f"Other rolls replayed: {count['at once']}. Blind, so not replayed: {count['blind']}.",
        f"Sealed, so not checked: {count['sealed entry']} entries, {gaps} gaps.",
        f"Not replayed: {count['hidden']} at hidden gaps, {count['unknown']} of unknown kinds.",
        "This script leaves the rest to `farledge verify`: sheets, load, modifiers, odds,",
        "chances, whether a formula follows from its terms, whom a call waits on, hit points,",
        "obstacles' terms, where a try began, timers, who was allowed to do what,",
        "and which entries make commitments.",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--against", metavar="EARLIER_FILE", help="a copy that you saved before")
    parser.add_argument("--receipt", help="such as 42-9f86d081884c7d65")
    args = parser.parse_args()
    receipts = re.findall(r"[1-9][0-9]*-[0-9a-f]{16}", args.receipt or "")  # A post ends with one.
    if args.receipt is not None and not receipts:
        sys.exit("That is not a receipt. One looks like 42-9f86d081884c7d65.")
    earlier, blame = [], "The earlier copy cannot be used. "
    try:
        if args.against is not None:
            earlier = [entry["hash"] for entry in read_chain(lines_of(args.against))]
        blame = ""
        print("\n".join(check(lines_of(args.file), earlier, "".join(receipts[-1:]))))
    except (Fault, OSError) as error:
        sys.exit(f"{blame}{'Cannot read the file: ' if isinstance(error, OSError) else ''}{error}")


if __name__ == "__main__":
    main()
