"""Checking a JSON Lines history: the chain, the seals, the commitments and every roll."""

import codecs
import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import IO, Any, NoReturn

from pydantic import BaseModel, ConfigDict, ValidationError

import jumps.all_events  # noqa: F401
from campaign.core.errors import Refused, explain, quoted, require
from campaign.core.json_size import MOST_VALUES, check_json_size
from campaign.log import chain
from campaign.log.events import Event
from campaign.log.replay import DiskDict, Replay
from jumps.proof.receipts import Claims
from jumps.proof.replay import RollsSoFar
from jumps.proof.report import Report
from jumps.rolls.events import Withdrawn

HISTORY_FORMAT = "farledge-history"
HISTORY_VERSION = 3
ARCHIVE_FORMAT = "farledge-campaign"
LEAST_BYTES_A_VALUE = 6  # on a long line. Nothing that Farledge writes is as dense as that.
UNREPORTED = ("pending", "interrupted")
NO_MATCH = (
    "It does not match the receipt. Either that was miscopied or is from another campaign, or the "
    "history was rewritten or restored at or before this entry."
)
NOT_A_HISTORY = "This is not a Farledge history. Download one as JSON Lines from a History page."
A_WHOLE_CAMPAIGN = "This is a whole campaign, not a history. Importing it verifies it."


class BadEntry(Refused):
    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(f"Entry {seq} does not hold. {cause}")
        self.seq = seq


class SealedPart(BaseModel):
    salt: str
    value: chain.Json


class HistoryLine(BaseModel):
    model_config = ConfigDict(strict=True)

    seq: int
    prev: str
    hash: str
    body: chain.Json
    parts: dict[str, SealedPart] = {}

    def visible_parts(self) -> chain.Json:
        return {name: dict(part) for name, part in self.parts.items()}


def read_lines(file: IO[bytes]) -> Iterator[bytes]:
    """A file's lines in UTF-8, whichever of JSON's encodings it has. PowerShell saves UTF-16."""
    start, line = file.read(4), bytearray()
    chunks = itertools.chain([start], iter(partial(file.read, 65536), b""))
    for text in codecs.iterdecode(chunks, json.detect_encoding(start), "replace"):
        for piece in text.encode().splitlines(keepends=True):
            line += piece
            if len(line) > chain.LONGEST_LINE:
                limit = chain.LONGEST_LINE >> 20
                raise Refused(f"A line of this file is over the limit of {limit} MB.")
            if line.endswith(b"\n"):
                yield bytes(line)
                line.clear()
    if line:
        yield bytes(line)


def _no_fractions(text: str) -> NoReturn:
    raise ValueError(text)


def _no_repeated_keys(pairs: list[tuple[str, Any]]) -> chain.Json:
    # Another program might read the first of two values where we hashed the second.
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key")
    return data


def parse_line(raw: bytes | str) -> Any:
    """Parses a line. None if it is not JSON of the kind that a history holds."""
    if len(raw) > MOST_VALUES:
        text = raw if isinstance(raw, str) else raw.decode(errors="replace")
        check_json_size(text, max(MOST_VALUES, len(raw) // LEAST_BYTES_A_VALUE))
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


def chained(raw_lines: Iterable[bytes | str]) -> Iterator[HistoryLine]:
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
            line = HistoryLine.model_validate(data)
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


def _open(line: HistoryLine, replay: Replay) -> Event | None:
    """Check the parts at hand against their seals. None if the whole entry is still sealed."""
    body, parts = line.body, line.visible_parts()

    def check(name: str) -> None:
        seals = body.get("seals")
        digest = seals.get(name) if isinstance(seals, dict) else None
        require(digest == chain.part_digest(parts[name]), f"Its {quoted(name)} part fits no seal.")
        replay.stored[f"part {line.seq} {name}"] = digest

    if body.get("kind") == "sealed":
        require(body.keys() == {"kind", "seals"}, "It is sealed, yet has other fields.")
        is_plain = isinstance(body["seals"], dict) and body["seals"].keys() == {chain.WHOLE}
        require(is_plain, "It is sealed, yet has other fields.")
        if not parts:
            return None
        require(chain.WHOLE in parts, "It has a part that fits no seal.")
        check(chain.WHOLE)
        body = parts.pop(chain.WHOLE)["value"]
    for name in parts:
        require(name == chain.GAP, f"Its {quoted(name)} part fits no seal.")
        check(name)
    event = Event.read(chain.unseal(body, parts))
    if event.has_hidden_gap:
        _check_gap(replay, event, body, parts.get(chain.GAP))
    replay.can_read_all = bool(parts) or not event.has_hidden_gap
    return event


def _check_gap(replay: Replay, event: Event, body: chain.Json, part: chain.Json | None) -> None:
    """A player and a GM must read the same entry, but for the fields that give a width away."""
    # The earliest requests have their typed faces in the open.
    sealed = event.gap_fields if replay.start else event.required_gap_fields
    require(not body.keys() & set(sealed), "It has in the open a field that it seals.")
    if part is not None:
        keys = part["value"].keys()
        require(not body.keys() & keys, "Its sealed part repeats a field.")
        known = {field.alias or name for name, field in type(event).model_fields.items()}
        require(keys & known <= set(event.gap_fields), "It seals a field that cannot be secret.")
        is_whole = all(getattr(event, name) not in (None, "") for name in event.required_gap_fields)
        require(is_whole, "Its sealed part lacks what it should hold.")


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
    """Raises `BadEntry` at the first entry that does not hold. A receipt may be a pasted result."""
    with closing(DiskDict()) as stored:
        return replay_all(Replay(stored), raw_lines, against=against, receipts=receipts)


def replay_all(
    replay: Replay,
    raw_lines: Iterable[bytes | str],
    *,
    against: Iterable[bytes | str] | None = None,
    receipts: Iterable[str] = (),
) -> Report:
    """Verifies a history, and leaves the campaign in `replay` as the history ends."""
    report, claims = Report(), Claims(receipts)
    earlier = iter(()) if against is None else _earlier_hashes(against)
    for line in chained(raw_lines):
        if kept := next(earlier, None):
            if kept != line.hash:
                raise BadEntry(line.seq, "It is not the entry that the earlier file has.")
            report.earlier_entries += 1
        if not claims.fit(line.seq, line.hash):
            raise BadEntry(line.seq, NO_MATCH)
        claims.follow(line.seq, line.hash, _follow(line, replay))
        report.entries, report.head = line.seq, line.hash
    if next(earlier, None):
        raise BadEntry(report.entries + 1, "It is missing: this history has been cut short.")
    for seq in claims.unmet:
        raise Refused(
            f"The receipt names entry {seq}, but this history ends at {report.entries}. "
            "It is older than the receipt, or has been cut short."
        )
    rolls = replay.state(RollsSoFar)
    return replace(
        report,
        sealed=replay.unread,
        matched=claims.matched,
        checked_from=replay.start.start,
        pending=len(rolls.pending),
        **{name: value for name, value in vars(rolls).items() if name not in UNREPORTED},
    )


def _follow(line: HistoryLine, replay: Replay) -> Event | None:
    replay.seq, replay.prev, replay.is_secret = line.seq, line.prev, chain.WHOLE in line.parts
    try:
        event = _open(line, replay)
        if event is None:
            replay.unread += 1
        else:
            is_due = not replay.state(RollsSoFar).interrupted or isinstance(event, Withdrawn)
            require(is_due, "A request that an import or restore cut off was never withdrawn.")
            event.follow(replay)
    except ValidationError as error:
        raise BadEntry(line.seq, f"It is malformed: {explain(error)}") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # pydantic wraps it
            raise error.__cause__ from None
        cause = str(error) if isinstance(error, Refused) else "It is malformed."
        raise BadEntry(line.seq, cause) from None
    return event
