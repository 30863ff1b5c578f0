import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, cast

from django.db.models import F
from more_itertools import chunked, constrained_batches

from campaign.core.large_writes import snapshot
from campaign.core.locking import existing
from campaign.core.progress import tracked
from campaign.core.value_types import AS_STORED
from campaign.gear.own_items import remembered
from campaign.importing.services import last_imported
from campaign.log import chain, visibility
from campaign.models import Campaign, Character, Member, Seal
from campaign.sheets.services import UNRECORDED
from campaign.sheets.sheet import walk
from farledge.archive.schema import (
    ARCHIVE_VERSION,
    Header,
    Lists,
    SavedCharacter,
    SavedMember,
    SavedMove,
    SavedObstacle,
    SavedPrice,
    SavedSeal,
    SavedSettings,
)
from farledge.history.downloads import in_batches
from jumps.clock.lookups import clock_of
from jumps.models import Obstacle
from jumps.obstacles.places import Place
from jumps.proof.verify import ARCHIVE_FORMAT

LONGEST_HEADER_LINE = 4 * 1024 * 1024
MOVES_A_PIECE = 5000


def _ref(row: Member | Seal | None) -> str | None:
    return row.ref if row else None


def _saved_member(member: Member) -> SavedMember:
    return SavedMember.model_construct(
        ref=member.ref,
        name=member.name,
        left=bool(member.left_at),
        is_gm=member.is_gm,
        rolls=member.own_rolls,
    )


def _saved_character(character: Character) -> SavedCharacter:
    sheet = character.sheet(character.inventory(), for_gm=True)
    rows = {row.ref: row for row in character.items.exclude(left_at="")}
    lying = {n: rows[item.ref] for n, item in enumerate(walk(sheet.items)) if item.ref in rows}
    return SavedCharacter.model_construct(
        ref=character.ref,
        owner=_ref(character.owner),
        seal=_ref(character.seal),
        role=Character.Role(character.role),
        status=Character.Status(character.status),
        sheet=sheet,
        last_import=last_imported(character),
        usual_rolls=character.usual_rolls,
        left_at={n: row.left_at for n, row in lying.items()},
        left_place={n: cast(Place, row.left_place) for n, row in lying.items() if row.left_place},
        **{name: getattr(character, name) for name in UNRECORDED},
    )


def _saved_obstacle(obstacle: Obstacle) -> SavedObstacle:
    plain_fields = SavedObstacle.model_fields.keys() - {"seal", "approver", "calls", "moves"}
    moves = obstacle.moves.order_by("pk").annotate(who=F("character__ref"))
    columns = SavedMove.model_fields.keys() - {"character"}
    fields = {name: getattr(obstacle, name) for name in plain_fields} | {
        "seal": _ref(obstacle.gap_seal),
        "approver": _ref(obstacle.approved_by),
        "calls": {call.character.ref: call.by.ref for call in obstacle.calls.all()},
        "moves": [{"character": move.pop("who"), **move} for move in moves.values("who", *columns)],
    }
    return SavedObstacle.model_validate(fields, context=AS_STORED)


def _header(campaign: Campaign) -> Header:
    characters = campaign.characters.select_related("owner", "seal", "last_import")
    saved = tracked(characters.order_by("pk"), "Reading its characters", characters.count())
    obstacles = campaign.obstacles.select_related("gap_seal", "approved_by")
    obstacles = obstacles.prefetch_related("calls__character", "calls__by")
    return Header.model_construct(
        campaign=SavedSettings.model_validate(campaign, context=AS_STORED),
        seals=[SavedSeal.model_validate(seal) for seal in campaign.seals.order_by("pk")],
        members=[_saved_member(member) for member in campaign.members.order_by("pk")],
        characters=[_saved_character(character) for character in saved],
        obstacles=[_saved_obstacle(obstacle) for obstacle in obstacles.order_by("pk")],
        entries=campaign.revision,
        clock=clock_of(campaign),
        own_items=list(remembered(campaign).values()),
        prices={row.key: SavedPrice.model_validate(row) for row in campaign.prices.order_by("pk")},
    )


def _in_pieces(values: list[Any]) -> Iterator[str]:
    for value in values:
        if value.get("moves"):
            for moves in chunked(value["moves"], MOVES_A_PIECE):
                yield json.dumps(value | {"moves": moves})
        else:
            yield json.dumps(value)


def _header_lines(header: Header) -> list[str]:
    data = header.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    lists = {name: data.pop(name, []) for name in Lists.model_fields}
    data = {"format": ARCHIVE_FORMAT, "version": ARCHIVE_VERSION, **data}
    if len(whole := json.dumps(data | lists)) <= LONGEST_HEADER_LINE:
        return [whole]
    further = [
        f'{{"{name}": [{", ".join(pieces)}]}}'
        for name, values in lists.items()
        for pieces in constrained_batches(_in_pieces(values), LONGEST_HEADER_LINE, strict=False)
    ]
    return [json.dumps(data | {"continued": len(further)}), *further]


def _lines(campaign_id: int) -> Iterator[str]:
    with snapshot():
        header = _header(campaign := existing(campaign_id))
    yield from _header_lines(header)
    for entry in in_batches(campaign):
        line = visibility.line(visibility.GMS, entry)
        held = {chain.WHOLE: _ref(entry.seal), chain.GAP: _ref(entry.gap_seal)}
        yield f'{line[:-1]},"held":{json.dumps(held)}}}' if any(held.values()) else line


def export_campaign(campaign_id: int) -> Iterator[bytes]:
    checksum = sha256()
    for line in _lines(campaign_id):
        checksum.update(encoded := line.encode())
        yield encoded + b"\n"
    yield json.dumps({"sha256": checksum.hexdigest()}).encode() + b"\n"
