import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import timedelta
from hashlib import sha256
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.utils import timezone
from pydantic import ValidationError

from campaign.entries import Event
from campaign.models import Campaign, Character, Member, Seal, User
from campaign.proof import chain
from campaign.proof.replay import DiskDict, Replay
from campaign.proof.state import CampaignState
from campaign.rules.errors import Refused, explain
from campaign.rules.sheet import check_inventory, walk
from campaign.rules.values import AS_STORED
from campaign.services.characters import sheet_columns, store_items
from campaign.services.imports import keep_said
from campaign.services.locking import acting, locked
from campaign.services.log import filter_columns
from campaign.services.members import SEAT_INVITE_DAYS
from campaign.services.once import writing
from campaign.services.own_items import remember
from farledge.archive.agreement import check_agreement
from farledge.archive.rebuilding import Rebuilder
from farledge.archive.schema import (
    ARCHIVE_VERSION,
    Header,
    SavedCharacter,
    SavedMember,
    SavedObstacle,
)
from farledge.services.managing import mark_interruption
from jumps.entries.interruptions import CampaignImported
from jumps.models import Move
from jumps.proof.verify import ARCHIVE_FORMAT, check_version, parse_line, read_lines, replay_all

DAMAGED = "This campaign file is damaged or cut short."
Watched = Callable[[Iterable[bytes]], Iterable[bytes]]  # a progress bar, perhaps


def _content(file: IO[bytes]) -> Iterator[bytes]:
    """The lines, whatever a transfer has done to their endings."""
    file.seek(0)
    return filter(None, (line.strip().removeprefix(b"\xef\xbb\xbf") for line in read_lines(file)))


def _checked_header(file: IO[bytes], watched: Watched, replay: Replay) -> Header:
    lines = _content(file)
    last = next(lines, b"")
    data = parse_line(last)
    if not isinstance(data, dict) or data.get("format") != ARCHIVE_FORMAT:
        raise Refused("This is not a Farledge campaign file. A GM exports one from Settings.")
    check_version(data, ARCHIVE_VERSION)
    checksum, entries = sha256(), -1
    for line in lines:
        checksum.update(last)
        last, entries = line, entries + 1
    if parse_line(last) != {"sha256": checksum.hexdigest()} or entries != data.get("entries"):
        raise Refused(DAMAGED)
    try:
        header = Header.model_validate(data, context=AS_STORED)
    except ValidationError as error:
        raise Refused(f"{DAMAGED} {explain(error)}") from None
    report = replay_all(replay, watched(islice(_content(file), 1, entries + 1)))
    if report.sealed or report.unreplayed or report.entries != entries:
        raise Refused(f"{DAMAGED} Sealed parts of its history are missing.")
    if replay.start:
        check_agreement(header, replay)
    return header


class _Importer:
    def __init__(self, campaign: Campaign, header: Header, rebuilt: CampaignState) -> None:
        self.campaign, self.rebuilt = campaign, rebuilt
        self.seals = {s.ref: campaign.seals.create(**dict(s)) for s in header.seals}
        self.members = {saved.ref: self._seat(saved) for saved in header.members}
        self.characters = {saved.ref: self._character(saved) for saved in header.characters}
        self.obstacles = {saved.ref: self._obstacle(saved) for saved in header.obstacles}
        remember(campaign, header.own_items)
        self.rebuilder = Rebuilder(campaign, self.members, self.characters)

    def _seat(self, saved: SavedMember) -> Member:
        return self.campaign.members.create(
            ref=saved.ref,
            name=saved.name,
            is_gm=saved.is_gm and not saved.left,
            left_at=timezone.now() if saved.left else None,
        )

    def seat_the_gm(self, user: User | None) -> Member:
        """In the seat that has their name, or else in the first GM's."""
        seats = [seat for seat in self.members.values() if not seat.left_at]
        seats.sort(key=lambda seat: not seat.is_gm)
        name = user.username if user else ""
        gm = next((seat for seat in seats if seat.name.casefold() == name.casefold()), seats[0])
        gm.user, gm.name, gm.is_gm = user, name or gm.name, True
        gm.save()
        return gm

    def _seal(self, ref: str | None) -> Seal | None:
        return self.seals[ref] if ref else None

    def _member(self, ref: str | None) -> Member | None:
        return self.members[ref] if ref else None

    def _character(self, saved: SavedCharacter) -> Character:
        check_inventory(saved.sheet.items)
        character = self.campaign.characters.create(
            ref=saved.ref,
            owner=self._member(saved.owner),
            seal=self._seal(saved.seal),
            role=saved.role,
            status=saved.status,
            private_notes=saved.private_notes,
            **sheet_columns(saved.sheet),
        )
        keep_said(character, saved.last_import)
        # Later entries name items by the refs that the history gave them.
        rebuilt = self.rebuilt.characters.get(saved.ref)
        store_items(character, (rebuilt or saved).sheet.items, keep_refs=rebuilt is not None)
        stored = list(walk(character.sheet(character.inventory()).items)) if saved.left_at else []
        for place, obstacle in saved.left_at.items():
            lying = {"left_at": obstacle, "left_place": saved.left_place.get(place, "near")}
            character.items.filter(ref=stored[place].ref).update(**lying)
        return character

    def _obstacle(self, saved: SavedObstacle) -> Any:
        fields = dict(saved)
        seal, approver, calls = (fields.pop(name) for name in ("seal", "approver", "calls"))
        moves = [dict(move) for move in fields.pop("moves")]
        obstacle = self.campaign.obstacles.create(
            gap_seal=self._seal(seal), approved_by=self._member(approver), **fields
        )
        for character, by in calls.items():
            obstacle.calls.create(character=self.characters[character], by=self.members[by])
        Move.objects.bulk_create(
            Move(obstacle=obstacle, character=self.characters[move.pop("character")], **move)
            for move in moves
        )
        return obstacle

    def add_entry(self, line: chain.Json) -> None:
        parts, held = line.get("parts", {}), line.get("held", {})
        body = chain.unseal(line["body"], parts)
        clear = parts[chain.WHOLE]["value"] if chain.WHOLE in parts else line["body"]
        entry = self.campaign.entries.create(
            seq=line["seq"],
            prev=line["prev"],
            hash=line["hash"],
            body=chain.canonical(line["body"]),
            parts=chain.canonical(parts),
            seal=self.seals[held[chain.WHOLE]] if chain.WHOLE in parts else None,
            gap_seal=self.seals[held[chain.GAP]] if chain.GAP in parts else None,
            **filter_columns(clear),
        )
        campaign = self.campaign
        campaign.revision, campaign.head, campaign.changed_at = entry.seq, entry.hash, entry.at
        self.rebuilder.follow(entry, Event.read(body))


def import_campaign(file: IO[bytes], *, user: User | None, watched: Watched = iter) -> Member:
    """Returns the GM's seat, which waits behind an invite if there is no `user`."""
    with closing(DiskDict()) as stored:
        header = _checked_header(file, watched, replay := Replay(stored))
    try:
        with writing():
            created = Campaign.objects.create(
                **dict(header.campaign),
                imported_through=header.entries,
                checked_from=replay.start.start,
            )
            with locked(created.pk) as campaign:
                importer = _Importer(campaign, header, replay.campaign)
                for line in watched(islice(_content(file), 1, header.entries + 1)):
                    importer.add_entry(json.loads(line))
                if not campaign.rule_versions.exists():
                    raise Refused(f"{DAMAGED} It has no rule.")
                gm = importer.seat_the_gm(user)
                expires_at = timezone.now() + timedelta(days=SEAT_INVITE_DAYS)
                for seat in campaign.members.filter(user=None, left_at=None):
                    campaign.invites.create(seat=seat, expires_at=expires_at)
                with acting(gm) as actor:
                    mark_interruption(campaign, CampaignImported.kind, actor if user else None)
                return gm
    except (LookupError, TypeError, IntegrityError, ObjectDoesNotExist):
        raise Refused(f"{DAMAGED} Its parts do not fit together.") from None
