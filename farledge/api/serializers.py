"""Models as the API shows them to one member."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest

from campaign.core.amounts import plain
from campaign.core.http import site_address
from campaign.importing.formats.character_file import character_data
from campaign.log.chain import Json
from campaign.log.visibility import event_for, private_notes
from campaign.models import Character, Member
from campaign.treasure.coins import worth
from jumps.dice.call_board import CallBoard
from jumps.dice.events import DiceRolled
from jumps.jump.assessment import Assessment, revision_of, visible_gap
from jumps.jump.events import AssessedJump, JumpRolled
from jumps.models import InstantRoll, Jump, Obstacle, RuleVersion
from jumps.obstacles.board import board_rows
from jumps.obstacles.lookups import gear_at
from jumps.rolls import queue
from jumps.rules.odds import odds_data
from jumps.rules.services import version_in_force


def listing(request: HttpRequest, items: Sequence[Json], **onward: Any) -> Json:
    """`onward` is what changes in the query to reach the next page."""
    query = request.GET.copy()
    for name, value in onward.items():
        query[name] = value
    following = f"{site_address(request)}{request.path}?{query.urlencode()}" if onward else None
    return {"items": items, "next": following}


def character(row: Character) -> Json:
    jumper = row.jumper()
    return {
        "id": row.ref,
        "name": row.name,
        "owner": row.owner.name if row.owner and row.owner.is_active else None,
        "load": plain(jumper.load),
        "move": plain(jumper.move),
        "status": row.status,
        "commitment": None if row.is_hidden else row.commitment,
        "role": row.role,
        "hidden": row.is_hidden,
        "down": row.is_down,
        "hurt": row.condition == "hurt",
        "present": row.present,
    }


def sheet(member: Member, row: Character) -> Json:
    rows = list(row.items.all())
    refs = {item.pk: item.ref for item in rows}
    items = [
        {
            **vars(item),
            "id": item.ref,
            "inside": refs.get(item.parent_id or 0),
            "weight": plain(item.weight),
            "value": None if item.gp_each is None else plain(item.gp_each),
            "capacity": None if item.capacity is None else plain(item.capacity),
        }
        for item in rows
    ]
    inventory = row.inventory()
    shown = row.sheet(inventory, for_gm=member.is_gm)
    file = character_data(shown, row.role, private_notes(member, row))
    return {**character(row), "sheet": file, "items": items, "worth": plain(worth(inventory))}


def odds(now: Assessment) -> Json:
    name, load = now.jumper.sheet.name, now.jumper.load
    if now.plan and not now.odds:
        return {"name": name, "load": plain(load), "can_jump": True}
    return odds_data(name, load, now.odds or now.reason)


def jump(
    request: HttpRequest, member: Member, row: Jump, version: RuleVersion | None = None
) -> Json:
    event = event_for(member, row.entry, AssessedJump)
    gap, damage = event.gap, event.damage if isinstance(event, JumpRolled) else {}
    data: Json = {
        "id": row.ref,
        "character": row.character.ref,
        "obstacle": row.obstacle.ref if row.obstacle else None,
        "status": row.status,
        "kind": row.kind,
        "note": event.note,
        "secret": row.is_secret,
        "url": site_address(request) + row.get_absolute_url(),
        "odds": {"name": event.character.name, "load": plain(event.load), "can_jump": True},
        "roped": event.roped,
        "carrying": event.passenger and event.passenger.ref,
        "fall_damage": damage.get(event.character.ref),
        "passenger_damage": event.passenger and damage.get(event.passenger.ref),
    }
    if row.is_pending:
        version = version or version_in_force(member.campaign)
        waiting = queue.queued_jump(member, row, version)
        revision, gap = revision_of(row, version), waiting.now.gap
        data |= {"odds": odds(waiting.now), "changes": waiting.changes}
        # It counts the obstacle's changes too, which a player is not told of at a hidden gap.
        data |= {"revision": revision} if member.is_gm else {}
    elif chances := event.exact_odds:
        data["odds"] = odds_data(event.character.name, event.load, chances)
    if isinstance(event, JumpRolled):
        data |= {
            "outcome": event.outcome,
            "text": event.sentence(),
            "receipt": row.entry.receipt,
        }
    if isinstance(event, JumpRolled) and event.roll:
        data |= {"dice": [asdict(die) for die in event.roll.dice], "dice_from": event.sources}
        if event.roll.distance is not None:
            data["distance"] = plain(event.roll.distance)
    return {**data, "gap": None if gap is None else plain(gap)}


def roll(request: HttpRequest, member: Member, row: InstantRoll) -> Json:
    event = event_for(member, row.entry, DiceRolled)
    return {
        "id": row.ref,
        "character": event.character and event.character.ref,
        "by": event.by and event.by.name,
        "status": row.status,
        "label": event.note or event.named,
        "formula": event.formula,
        "total": event.total,
        "dice": [asdict(die) for each in event.thrown for die in each.dice],
        "success": None if event.results else event.success,
        "chance": event.chance,
        "results": [
            asdict(thrown) | {"formula": formula, "chance": chance, "natural": thrown.natural}
            for formula, chance, thrown in event.tries
            if thrown
        ],
        "successes": event.successes if event.thrown else None,
        "secret": row.is_secret or row.is_blind,
        "text": event.sentence(),
        "url": site_address(request) + row.get_absolute_url(),
        "receipt": row.entry.receipt,
    }


def roll_call(request: HttpRequest, board: CallBoard) -> Json:
    return {
        "id": board.call.ref,
        "label": board.event.note or board.event.named,
        "blind": board.event.blind,
        "rows": [
            {
                "character": line.character.ref,
                "waiting": line.wanted is not None,
                "chance": line.chance,
                "roll": line.rolled and line.rolled.roll_ref,
            }
            for line in board.lines
        ],
        "url": site_address(request) + board.call.get_absolute_url(),
    }


def obstacle(member: Member, row: Obstacle) -> Json:
    gap = visible_gap(member, row)
    return {
        "id": row.ref,
        "name": row.name,
        "description": row.description,
        "gap": None if gap is None else plain(gap),
        "crossed_by": row.crossed_by,
        "kinds": row.kind.styles,
        "approved": row.approver is not None,
        "closed": row.closed,
        "depth": None if gap is None or row.depth is None else plain(row.depth),
        "fall_dice": None if gap is None else row.fall_dice or None,
        "fall": None if gap is None else row.fall or None,
        "draft": row.draft,
        **({"gm_notes": row.gm_notes} if member.is_gm else {}),
    }


def board(member: Member, row: Obstacle) -> Json:
    places = [
        {
            "character": place.character.ref,
            "state": place.state,
            "jump": place.jump.ref if place.jump else None,
            "odds": odds(place.now),
            "place": place.position.place,
        }
        for place in board_rows(member, row, version_in_force(member.campaign))
    ]
    gear = [
        {**vars(item), "id": item.ref, "character": item.character.ref, "place": item.left_place}
        for item in gear_at(member, row)
    ]
    return {**obstacle(member, row), "board": places, "gear": gear}
