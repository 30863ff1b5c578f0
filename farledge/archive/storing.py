"""Storing a campaign file that has been checked: in short steps, out of sight until the last."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.utils import timezone
from more_itertools import constrained_batches, flatten

from campaign.core.errors import Refused
from campaign.core.idempotency import writing
from campaign.core.large_writes import Stage, staging
from campaign.core.locking import acting, locked
from campaign.core.progress import tracked
from campaign.gear.own_items import remember
from campaign.log import chain
from campaign.log.events import Event
from campaign.log.indexing import filter_columns
from campaign.log.replay import Replay
from campaign.log.state import CampaignState
from campaign.models import Character, Entry, Invite, LastImport, Member, OwnPrice, Seal, User
from campaign.people.services import SEAT_INVITE_DAYS
from campaign.sheets.item_diffs import in_order_of
from campaign.sheets.item_rows import insert_items, unsaved_items
from campaign.sheets.services import UNRECORDED, sheet_columns
from campaign.sheets.sheet import check_inventory
from farledge.archive.rebuilding import Rebuilder
from farledge.archive.schema import DAMAGED, Header, SavedCharacter, SavedMember, SavedObstacle
from farledge.managing.services import mark_interruption
from jumps.models import Call, Move, Obstacle
from jumps.proof.events import CampaignImported

ENTRIES_A_STEP = 40
BYTES_A_STEP = 50_000


class _Importer:
    def __init__(self, stage: Stage, header: Header, rebuilt: CampaignState) -> None:
        self.stage, self.campaign, self.rebuilt = stage, stage.campaign, rebuilt
        self.seals = {s.ref: Seal(campaign=self.campaign, **dict(s)) for s in header.seals}
        stage.insert(self.seals.values())
        stage.insert(members := [self._seat(saved) for saved in header.members])
        self.members = {member.ref: member for member in members}
        doing = "Step 2 of 3, storing the sheets"
        saved = tracked(header.characters, doing, len(header.characters))
        self.characters = {each.ref: self._character(each) for each in saved}
        for obstacle in header.obstacles:
            self._add_obstacle(obstacle)
        with stage.step():
            remember(self.campaign, header.own_items)
        stage.insert(
            OwnPrice(campaign=self.campaign, key=key, **dict(price))
            for key, price in header.prices.items()
        )
        self.rebuilder = Rebuilder(self.campaign, self.members, self.characters)

    def _seat(self, saved: SavedMember) -> Member:
        return Member(
            campaign=self.campaign,
            ref=saved.ref,
            name=saved.name,
            is_gm=saved.is_gm and not saved.left,
            left_at=timezone.now() if saved.left else None,
            named_rolls=list(map(asdict, saved.rolls)),
        )

    def _seal(self, ref: str | None) -> Seal | None:
        return self.seals[ref] if ref else None

    def _member(self, ref: str | None) -> Member | None:
        return self.members[ref] if ref else None

    def _character(self, saved: SavedCharacter) -> Character:
        check_inventory(saved.sheet.items)
        character = Character(
            campaign=self.campaign,
            ref=saved.ref,
            owner=self._member(saved.owner),
            seal=self._seal(saved.seal),
            role=saved.role,
            status=saved.status,
            usual_rolls=saved.usual_rolls,
            **{name: getattr(saved, name) for name in UNRECORDED},
            **sheet_columns(saved.sheet),
        )
        self.stage.insert([character])
        if saved.last_import:
            self.stage.insert([LastImport(character=character, said=saved.last_import.data)])
        # Later entries name items by the refs that the history gave them.
        rebuilt = self.rebuilt.characters.get(saved.ref)
        items = (
            in_order_of(saved.sheet.items, rebuilt.sheet.items) if rebuilt else saved.sheet.items
        )
        rows = list(unsaved_items(character, items, keep_refs=rebuilt is not None))
        for place, obstacle in saved.left_at.items():
            rows[place].lie_at(obstacle, saved.left_place.get(place, "near"))
        insert_items(rows, self.stage.insert)
        return character

    def _add_obstacle(self, saved: SavedObstacle) -> None:
        fields = saved.as_columns(dict(saved))
        seal, approver, calls = (fields.pop(name) for name in ("seal", "approver", "calls"))
        moves = map(dict, fields.pop("moves"))
        fields |= {"gap_seal": self._seal(seal), "approved_by": self._member(approver)}
        self.stage.insert([obstacle := Obstacle(campaign=self.campaign, **fields)])
        self.stage.insert(
            Call(obstacle=obstacle, character=self.characters[character], by=self.members[by])
            for character, by in calls.items()
        )
        self.stage.insert(
            Move(obstacle=obstacle, character=self.characters[move.pop("character")], **move)
            for move in moves
        )

    def _entry(self, line: chain.Json) -> tuple[Entry, Event]:
        parts, held = line.get("parts", {}), line.get("held", {})
        entry = Entry(
            campaign=self.campaign,
            seq=line["seq"],
            prev=line["prev"],
            hash=line["hash"],
            body=chain.canonical(line["body"]),
            parts=chain.canonical(parts),
            seal=self.seals[held[chain.WHOLE]] if chain.WHOLE in parts else None,
            gap_seal=self.seals[held[chain.GAP]] if chain.GAP in parts else None,
            **filter_columns(line["body"], parts),
        )
        return entry, Event.read(chain.unseal(line["body"], parts))

    def add_history(self, lines: Iterable[bytes]) -> None:
        for batch in constrained_batches(lines, BYTES_A_STEP, ENTRIES_A_STEP, strict=False):
            read = [self._entry(json.loads(line)) for line in batch]
            with self.stage.step():
                Entry.objects.bulk_create(entry for entry, _ in read)
                self.rebuilder.follow(read)
        if not self.campaign.rule_versions.exists():
            raise Refused(f"{DAMAGED} It has no rule.")

    def _seat_the_gm(self, user: User | None) -> Member:
        """Puts the user in the seat that has their name, or else in the first GM's."""
        seats = [seat for seat in self.members.values() if not seat.left_at]
        seats.sort(key=lambda seat: not seat.is_gm)
        name = user.username if user else ""
        gm = next((seat for seat in seats if seat.name.casefold() == name.casefold()), seats[0])
        gm.user, gm.name, gm.is_gm = user, name or gm.name, True
        gm.save()
        return gm

    @writing()
    def bring_into_sight(self, user: User | None) -> Member:
        last = self.campaign.entries.latest("seq")
        self.stage.show(
            revision=last.seq, head=last.hash, changed_at=last.at, chain_at=last.chain_at
        )
        gm = self._seat_the_gm(user)
        with locked(self.campaign.pk) as campaign:
            gm.campaign, expires_at = campaign, timezone.now() + timedelta(days=SEAT_INVITE_DAYS)
            Invite.objects.bulk_create(
                Invite(campaign=campaign, seat=seat, expires_at=expires_at)
                for seat in campaign.members.filter(user=None, left_at=None)
            )
            with acting(gm) as actor:
                mark_interruption(campaign, CampaignImported.kind, actor if user else None)
        return gm


def store(header: Header, replay: Replay, lines: Iterable[bytes], user: User | None) -> Member:
    columns: chain.Json = {"imported_through": header.entries, "checked_from": replay.start.start}
    columns["clock"] = header.clock.data
    columns["has_current_sheets"] = is_current = header.version > 2
    on_sheets = (saved.sheet.rolls for saved in header.characters if is_current)
    for roll in flatten([*on_sheets, *(saved.rolls for saved in header.members)]):
        roll.line()  # which refuses what only the first notation could read
    try:
        with staging(**dict(header.campaign), **columns) as stage:
            importer = _Importer(stage, header, replay.campaign)
            importer.add_history(lines)
            return importer.bring_into_sight(user)
    except (LookupError, TypeError, IntegrityError, ObjectDoesNotExist):
        raise Refused(f"{DAMAGED} Its parts do not fit together.") from None
