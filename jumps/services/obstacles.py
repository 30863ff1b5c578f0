"""Describing an obstacle, in private or to the players."""

from decimal import Decimal
from typing import Any

from campaign.models import Member
from campaign.proof.chain import Json
from campaign.rules.amounts import as_stored
from campaign.rules.changes import Named, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import Actor, acting
from campaign.services.log import lift, record, tell_open_pages
from jumps import lookups, positions
from jumps.entries.obstacles import ObstacleChanged, ObstacleMade
from jumps.models import Obstacle
from jumps.rules.falling import as_recorded
from jumps.services.board import current_obstacle, shown_obstacle

from jumps.services.board import call_on as call_on
from jumps.services.board import cross_again as cross_again
from jumps.services.group_rolls import Crossing as Crossing
from jumps.services.group_rolls import roll_for as roll_for

MOST_OPEN_OBSTACLES = 100


def _facts(obstacle: Obstacle) -> dict[str, Any]:
    approver = Named(**obstacle.approved_by.mention) if obstacle.approved_by else None
    return obstacle.state.facts(obstacle.name, approver)


def _sizes(obstacle: Obstacle) -> Json:
    """What a hidden gap seals, less whatever was not given."""
    sizes = {"gap": obstacle.gap, "depth": obstacle.depth, "fall_dice": obstacle.fall_dice}
    return {name: value for name, value in sizes.items() if value not in (None, "")}


def _as_stored(fields: dict[str, Any]) -> dict[str, Any]:
    if "fall_dice" in fields:
        fields = fields | {"fall_dice": as_recorded(fields["fall_dice"] or "")}
    return {name: as_stored(v) if isinstance(v, Decimal) else v for name, v in fields.items()}


def _check(gm: Actor, obstacle: Obstacle) -> None:
    rule = lookups.version_in_force(gm.campaign).rule
    if not obstacle.closed and not set(obstacle.kinds) & set(rule.kinds):
        kind = "high" if obstacle.is_height else "long"
        raise Refused(f"The {rule.name} rule has no {kind} jump.", field="is_height")
    if obstacle.is_height and (obstacle.depth or obstacle.fall_dice):
        field = "depth" if obstacle.depth else "fall_dice"
        raise Refused("A height has no fall, so leave this blank.", field=field)


def _record_making(gm: Actor, obstacle: Obstacle) -> None:
    changes = changes_between(_facts(Obstacle(name=obstacle.name)), _facts(obstacle))
    made = ObstacleMade(
        obstacle=obstacle.mention, changes=changes, state=obstacle.state, **_sizes(obstacle)
    )
    record(gm, made, gap_seal=obstacle.gap_seal)


def create_obstacle(
    member: Member, *, hidden: bool = False, approved: bool = False, **fields: Any
) -> Obstacle:
    with acting(member, as_gm=True) as gm:
        if gm.campaign.obstacles.filter(closed=False).count() >= MOST_OPEN_OBSTACLES:
            raise Refused(f"At most {MOST_OPEN_OBSTACLES} obstacles can be open. Put one away.")
        seal = gm.campaign.seals.create() if hidden else None
        obstacle = gm.campaign.obstacles.create(
            gap_seal=seal, approved_by=gm if approved else None, **_as_stored(fields)
        )
        _check(gm, obstacle)
        if obstacle.draft:
            tell_open_pages(gm.campaign_id)
        else:
            _record_making(gm, obstacle)
        return obstacle


def _hide(gm: Actor, draft: Obstacle, hidden: bool) -> None:
    if hidden == draft.is_hidden:
        return
    if not draft.draft:
        raise Stale(f"{draft} has been shown, so its gap cannot be hidden or unhidden here.")
    seal, draft.gap_seal = draft.gap_seal, gm.campaign.seals.create() if hidden else None
    draft.save(update_fields=["gap_seal"])
    if seal:
        seal.delete()


def update_obstacle(member: Member, *, obstacle: Obstacle, **fields: Any) -> Obstacle:
    with acting(member, as_gm=True) as gm:
        obstacle = current_obstacle(gm, obstacle)
        if obstacle.draft and fields.get("closed"):
            raise Refused(f"{obstacle} is a draft. Discard it, or leave it as it is.")
        before, sizes, terms = _facts(obstacle), _sizes(obstacle), obstacle.terms("running")
        notes = obstacle.gm_notes
        if "approved" in fields:
            fields["approved_by"] = gm if fields.pop("approved") else None
        _hide(gm, obstacle, fields.pop("hidden", obstacle.is_hidden))
        for name, value in _as_stored(fields).items():
            setattr(obstacle, name, value)
        changes = changes_between(before, _facts(obstacle))
        is_changed = changes or _sizes(obstacle) != sizes
        if is_changed:
            _check(gm, obstacle)
        if obstacle.draft or not is_changed:
            if obstacle.draft or obstacle.gm_notes != notes:
                obstacle.save()
                tell_open_pages(gm.campaign_id)
            return obstacle
        uses = (obstacle.jumps, obstacle.moves, positions.gear_at(gm, obstacle))
        if before["a height"] != obstacle.is_height and any(rows.exists() for rows in uses):
            raise Refused(
                "It has been jumped at or crossed, so make a new obstacle instead.",
                field="is_height",
            )
        obstacle.revision += (_sizes(obstacle), obstacle.terms("running")) != (sizes, terms)
        obstacle.save()
        if obstacle.closed:
            obstacle.calls.all().delete()
        changed = ObstacleChanged(
            obstacle=obstacle.mention,
            changes=changes,
            state=obstacle.state,
            **_sizes(obstacle),
            **{f"{name}_was": value for name, value in sizes.items()},
        )
        record(gm, changed, gap_seal=obstacle.gap_seal)
        return obstacle


def _draft(gm: Actor, obstacle: Obstacle) -> Obstacle:
    if not (obstacle := current_obstacle(gm, obstacle)).draft:
        raise Stale(f"The players can already see {obstacle}.")
    return obstacle


def show_obstacle(member: Member, *, obstacle: Obstacle) -> Obstacle:
    """The history learns of it only now, and as it now stands."""
    with acting(member, as_gm=True) as gm:
        obstacle = _draft(gm, obstacle)
        _check(gm, obstacle)
        obstacle.draft, obstacle.approved_by = False, obstacle.approver
        obstacle.save(update_fields=["draft", "approved_by"])
        _record_making(gm, obstacle)
        return obstacle


def discard_obstacle(member: Member, *, obstacle: Obstacle) -> None:
    with acting(member, as_gm=True) as gm:
        obstacle = _draft(gm, obstacle)
        _hide(gm, obstacle, hidden=False)
        obstacle.delete()
        tell_open_pages(gm.campaign_id)


def reveal_gap(member: Member, *, obstacle: Obstacle) -> None:
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        if obstacle.gap_seal is None or obstacle.gap_seal.lifted:
            raise Stale("The players can already see this gap.")
        lift(gm, obstacle.gap_seal, {"what": "gap", "obstacle": obstacle.mention})
