"""Checking a JSON Lines history: the chain, the seals, the commitments and every roll."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import IO, Any, NoReturn

from pydantic import BaseModel, ConfigDict, ValidationError

from campaign.proof import chain
from campaign.proof.replay import DiskDict, Replay, require
from campaign.rules.amounts import counted
from campaign.rules.errors import Refused, explain, quoted
from jumps.entries import Event
from jumps.proof.replay import RollsSoFar

HISTORY_FORMAT = "farledge-history"
HISTORY_VERSION = 1
ARCHIVE_FORMAT = "farledge-campaign"
LONGEST_LINE = 64 * 1024 * 1024
NOT_A_HISTORY = "This is not a Farledge history. Download one as JSON Lines from a History page."
A_WHOLE_CAMPAIGN = "This is a whole campaign, not a history. Importing it verifies it."


class BadEntry(Refused):
    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(f"Entry {seq} does not hold. {cause}")
        self.seq = seq


class Part(BaseModel):
    salt: str
    value: chain.Json


class Line(BaseModel):
    model_config = ConfigDict(strict=True)

    seq: int
    prev: str
    hash: str
    body: chain.Json
    parts: dict[str, Part] = {}

    def visible_parts(self) -> chain.Json:
        return {name: dict(part) for name, part in self.parts.items()}


@dataclass
class Report:
    entries: int = 0
    head: str = chain.GENESIS
    sealed: int = 0
    replayed: int = 0
    typed: int = 0
    unreplayed: int = 0
    pending: int = 0
    interruptions: list[tuple[int, str]] = field(default_factory=list)
    # `replayed` and `unreplayed` count results, of which so many are corrections and not rolls.
    corrections: int = 0
    unreplayed_corrections: int = 0
    voided: int = 0

    def lines(self) -> Iterator[str]:
        yield f"The history holds: {counted(self.entries, 'entry', 'entries')}, unbroken."
        typed = (
            f" ({self.typed:,} with typed dice, whose faces rest on trust)" if self.typed else ""
        )
        rolls = counted(self.replayed - self.corrections, "roll")
        yield f"{rolls} replayed to the same result{typed}."
        if self.corrections:
            yield f"{counted(self.corrections, 'correction')} of a gap replayed too."
        if self.voided:
            yield f"The GM voided {counted(self.voided, 'roll')}."
        if self.unreplayed:
            corrections = self.unreplayed_corrections
            also = f" and {counted(corrections, 'correction')}" if corrections else ""
            rolls = counted(self.unreplayed - corrections, "roll")
            yield f"{rolls}{also} at a hidden gap could not be replayed."
        elif not self.sealed:
            yield "Nothing is sealed in this copy, so no roll went unchecked."
        if self.sealed:
            sealed = counted(self.sealed, "sealed entry", "sealed entries")
            yield f"{sealed} could not be read; any rolls among them were not replayed."
        if self.pending:
            yield f"{counted(self.pending, 'request')} still pending."
        for seq, kind in self.interruptions:
            yield f"At entry {seq} the campaign was {kind.partition('.')[2]}."
        yield f"Its receipt is {chain.receipt(self.entries, self.head)}."


def read_lines(file: IO[bytes]) -> Iterator[bytes]:
    while line := file.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise Refused(f"A line of this file is over the limit of {LONGEST_LINE >> 20} MB.")
        yield line


def _no_fractions(text: str) -> NoReturn:
    raise ValueError(text)


def _no_repeated_keys(pairs: list[tuple[str, Any]]) -> chain.Json:
    # Another program might read the first of two values where we hashed the second.
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key")
    return data


def parse_line(raw: bytes | str) -> Any:
    """None if the line is not JSON of the kind that a history holds."""
    try:
        return json.loads(
            raw,
            parse_float=_no_fractions,
            parse_constant=_no_fractions,
            object_pairs_hook=_no_repeated_keys,
        )
    except (ValueError, RecursionError):
        return None


def check_version(header: chain.Json, newest: int) -> None:
    version = header.get("version")
    if not isinstance(version, int) or version > newest:
        raise Refused("This file is from a newer version of Farledge. Upgrade to open it.")


def chained(raw_lines: Iterable[bytes | str]) -> Iterator[Line]:
    """The entries, each checked against its own hash and the one before."""
    seq, head, first = 0, chain.GENESIS, True
    for raw in filter(lambda raw: raw.strip(), raw_lines):
        data = parse_line(raw)
        if first:
            first = False
            if isinstance(data, dict) and data.get("format") == HISTORY_FORMAT:
                check_version(data, HISTORY_VERSION)
                continue
            require(isinstance(data, dict), NOT_A_HISTORY)
            require(data.get("format") != ARCHIVE_FORMAT, A_WHOLE_CAMPAIGN)
            require("seq" in data, NOT_A_HISTORY)
        seq += 1
        try:
            line = Line.model_validate(data)
            actual = chain.entry_hash(line.seq, line.prev, chain.canonical(line.body))
        except (ValueError, RecursionError):
            raise BadEntry(seq, "Its line is damaged or cut short.") from None
        if line.seq != seq:
            raise BadEntry(seq, f"It is missing or out of order: entry {line.seq} is in its place.")
        if line.hash != actual:
            raise BadEntry(seq, "It was changed: it does not match its hash.")
        if line.prev != head:
            raise BadEntry(seq, "It does not follow the entry before, so one of them was replaced.")
        head = line.hash
        yield line
    require(seq, NOT_A_HISTORY if first else "This history has no entries.")


def _open(line: Line, replay: Replay) -> Event | None:
    """Check the parts at hand against their seals. None if the whole entry is still sealed."""
    body, parts = line.body, line.visible_parts()

    def check(name: str) -> None:
        seals = body.get("seals")
        digest = seals.get(name) if isinstance(seals, dict) else None
        require(digest == chain.part_digest(parts[name]), f"Its {quoted(name)} part fits no seal.")
        replay.stored[f"part {line.seq} {name}"] = digest

    if body.get("kind") == "sealed":
        require(body.keys() == {"kind", "seals"}, "It is sealed, yet has other fields.")
        if not parts:
            return None
        require(chain.WHOLE in parts, "It has a part that fits no seal.")
        check(chain.WHOLE)
        body = parts.pop(chain.WHOLE)["value"]
    for name in parts:
        require(name == chain.GAP, f"Its {quoted(name)} part fits no seal.")
        check(name)
        require(not body.keys() & parts[name]["value"].keys(), "Its sealed part repeats a field.")
    return Event.read(chain.unseal(body, parts))


def parse_receipt(text: str) -> tuple[int, str]:
    match = re.search(r"([0-9]{1,12})-([0-9a-f]{8,64})", text.lower())
    if not match:
        raise Refused(f"{quoted(text)} is not a receipt. One looks like 42-9f86d081884c7d65.")
    return int(match[1]), match[2]


def _earlier_hashes(raw_lines: Iterable[bytes | str]) -> Iterator[str]:
    try:
        yield from (line.hash for line in chained(raw_lines))
    except Refused as refusal:
        raise Refused(f"The earlier file cannot be used: {refusal}") from None


def verify(
    raw_lines: Iterable[bytes | str],
    *,
    against: Iterable[bytes | str] | None = None,
    receipts: Iterable[str] = (),
) -> Report:
    """Raises `BadEntry` at the first entry that does not hold."""
    report, claims = Report(), [parse_receipt(text) for text in receipts]
    earlier = iter(()) if against is None else _earlier_hashes(against)
    with closing(DiskDict()) as stored:
        replay = Replay(stored)
        for line in chained(raw_lines):
            if next(earlier, line.hash) != line.hash:
                raise BadEntry(line.seq, "It is not the entry that the earlier file has.")
            if any(seq == line.seq and not line.hash.startswith(start) for seq, start in claims):
                raise BadEntry(line.seq, "It does not match the receipt.")
            try:
                _follow(line, replay, report)
            except ValidationError as error:
                raise BadEntry(line.seq, f"It is malformed: {explain(error)}") from None
            except (ValueError, ArithmeticError, RecursionError) as error:
                cause = str(error) if isinstance(error, Refused) else "It is malformed."
                raise BadEntry(line.seq, cause) from None
    if next(earlier, None):
        raise BadEntry(report.entries + 1, "It is missing: this history has been cut short.")
    for seq in (seq for seq, _ in claims if not 0 < seq <= report.entries):
        raise Refused(
            f"The receipt names entry {seq}, but this history ends at {report.entries}. "
            "It is older than the receipt, or has been cut short."
        )
    rolls = replay.state(RollsSoFar)
    report.replayed, report.typed, report.voided = rolls.replayed, rolls.typed, rolls.voided
    report.unreplayed, report.pending = rolls.unreplayed, len(rolls.pending)
    report.corrections, report.interruptions = rolls.corrections, rolls.interruptions
    report.unreplayed_corrections = rolls.unreplayed_corrections
    return report


def _follow(line: Line, replay: Replay, report: Report) -> None:
    report.entries, report.head = line.seq, line.hash
    replay.seq, replay.prev, replay.is_secret = line.seq, line.prev, chain.WHOLE in line.parts
    event = _open(line, replay)
    if event is None:
        report.sealed += 1
        return
    require(event.can_be_secret or not replay.is_secret, "An entry of its kind cannot be sealed.")
    event.check(replay)
    replay.commit(event.commits)
