"""Checking a campaign file, before anything is written."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from typing import IO

from pydantic import ValidationError

from campaign.core.errors import Refused, explain
from campaign.core.progress import tracked
from campaign.core.value_types import AS_STORED
from campaign.log.replay import DiskDict, Replay
from campaign.models import Member, User
from farledge.archive.header_check import check_agreement
from farledge.archive.schema import ARCHIVE_VERSION, DAMAGED, Header, Lists
from farledge.archive.storing import store
from jumps.proof.verify import ARCHIVE_FORMAT, check_version, parse_line, read_lines, replay_all

Watched = Callable[[Iterable[bytes]], Iterable[bytes]]  # a progress bar, perhaps


@dataclass(frozen=True)
class _File:
    file: IO[bytes]

    def lines(self) -> Iterator[bytes]:
        """Whatever a transfer has done to their endings."""
        self.file.seek(0)
        return filter(None, (line.strip() for line in read_lines(self.file)))

    def entries(self, header: Header, doing: str) -> Iterator[bytes]:
        first = 1 + header.continued
        return tracked(islice(self.lines(), first, first + header.entries), doing, header.entries)

    def header(self) -> Header:
        lines = self.lines()
        data = parse_line(last := next(lines, b""))
        if not isinstance(data, dict) or data.get("format") != ARCHIVE_FORMAT:
            raise Refused("This is not a Farledge campaign file. A GM exports one from Settings.")
        check_version(data, ARCHIVE_VERSION)
        checksum, between = sha256(), -1
        for line in lines:
            checksum.update(last)
            last, between = line, between + 1
        if parse_line(last) != {"sha256": checksum.hexdigest()}:
            raise Refused(DAMAGED)
        try:
            header = Header.model_validate(data, context=AS_STORED)
            if between != header.continued + header.entries:
                raise Refused(DAMAGED)
            for line in islice(self.lines(), 1, 1 + header.continued):
                header.extend(Lists.model_validate(parse_line(line), context=AS_STORED))
        except ValidationError as error:
            raise Refused(f"{DAMAGED} {explain(error)}") from None
        header.check_room()
        return header


def import_campaign(file: IO[bytes], *, user: User | None, watched: Watched = iter) -> Member:
    """Returns the GM's seat, which waits behind an invite if there is no `user`."""
    header = (source := _File(file)).header()
    with closing(DiskDict()) as stored:
        replay = Replay(stored)
        report = replay_all(replay, watched(source.entries(header, "Step 1 of 3, verifying")))
        if report.sealed or report.unreplayed or report.entries != header.entries:
            raise Refused(f"{DAMAGED} Sealed parts of its history are missing.")
        if replay.start:
            check_agreement(header, replay)
    return store(
        header, replay, watched(source.entries(header, "Step 3 of 3, storing the history")), user
    )
