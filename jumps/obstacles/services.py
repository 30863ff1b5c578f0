"""Describing an obstacle, calling on people to cross it, and clearing its board."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple, cast

from django.db.models import QuerySet

from campaign.core.amounts import as_stored
from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.log import visibility
from campaign.log.changes import Named, changes_between
from campaign.log.events import SealLifted
from campaign.log.services import lift_seal, record, tell_open_pages
from campaign.models import Character, Entry, Member
from campaign.party.roster import here_or_away
from campaign.sheets.access import editable_character
from jumps.jump.events import JumpRolled
from jumps.jump.falling import as_recorded
from jumps.jump.staleness import check_unmoved
from jumps.models import Jump, Obstacle
from jumps.obstacles.events import (
    Lying,
    ObstacleCalled,
    ObstacleChanged,
    ObstacleMade,
    ObstacleTurned,
    ObstacleUncalled,
)
from jumps.obstacles.lookups import gear_at, party_positions, visible_obstacles
from jumps.obstacles.places import Place
from jumps.rolls.waiting import jump_calls
from jumps.rules.plan import Terms
from jumps.rules.services import version_in_force

MOST_OPEN_OBSTACLES = 100


def current_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    """The obstacle as it stands under the lock."""
    current = visible_obstacles(actor).filter(pk=obstacle.pk).first()
    if current is None:
        raise Stale(f"{obstacle} has been discarded.")
    return current


def shown_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    if (current := current_obstacle(actor, obstacle)).draft:
        raise Refused(f"{current} is a draft. Show it to the players first.")
    return current


def open_obstacle(actor: Actor, obstacle: Obstacle) -> Obstacle:
    if (current := shown_obstacle(actor, obstacle)).closed:
        raise Stale(f"{current} has been put away.")
    return current


def entries_since(gm: Actor, obstacle: Obstacle, seen: int | None) -> QuerySet[Entry]:
    entries = gm.campaign.entries
    return entries.none() if seen is None else entries.filter(obstacle=obstacle.ref, seq__gt=seen)


def _ending(gm: Actor, obstacle: Obstacle) -> dict[str, Any]:
    """What the players can see there, so that a finished crossing stays as it ended."""
    onlooker = visibility.onlooker(gm.campaign)
    lying = [
        Lying(
            character=item.character.mention,
            name=item.name,
            quantity=item.quantity,
            place=cast(Place, item.left_place),
        )
        for item in gear_at(onlooker, obstacle)
    ]
    down = [who.ref for who in party_positions(onlooker, obstacle) if who.is_down]
    away = [who.ref for who in here_or_away(onlooker) if who.is_away]
    return {"lying": lying, "down": down, "away": away}


def cross_again(member: Member, *, obstacle: Obstacle, seen: int | None = None) -> None:
    """Clear the board for the way back. Everyone has their first try again."""
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        if obstacle.jumps.filter(status=Jump.Status.PENDING).exists():
            raise Refused("Answer the requests that are waiting here first.")
        unseen = entries_since(gm, obstacle, seen)
        if unseen.filter(kind__in=[ObstacleTurned.kind, JumpRolled.kind]).exists():
            raise Stale("The board changed after you opened the page. Check it and try again.")
        obstacle.crossing, obstacle.closed = obstacle.crossing + 1, False
        obstacle.save(update_fields=["crossing", "closed"])
        obstacle.calls.all().delete()
        ending = _ending(gm, obstacle)
        record(gm, ObstacleTurned(obstacle=obstacle.mention, crossing=obstacle.crossing, **ending))


def able_to_jump(gm: Member) -> QuerySet[Character]:
    """Whoever a GM could pick."""
    active = visibility.characters(gm).filter(status=Character.Status.ACTIVE)
    return active.exclude(role=Character.Role.STASH).order_by("pk")


def chosen_from(gm: Member, characters: Iterable[Character]) -> list[Character]:
    chosen = list(able_to_jump(gm).filter(pk__in=[character.pk for character in characters]))
    if not chosen:
        raise Refused("Choose at least one character.")
    return chosen


def call_on(
    member: Member,
    *,
    obstacle: Obstacle,
    characters: Iterable[Character],
    seen: int | None = None,
    note: str = "",
) -> list[str]:
    """Ask players to roll for themselves. Returns the names of those called."""
    with acting(member, as_gm=True) as gm:
        obstacle = open_obstacle(gm, obstacle)
        waiting = obstacle.jumps.filter(status=Jump.Status.PENDING, seal=None)
        asked = set(waiting.values_list("character", flat=True))
        called = [
            character
            for character in chosen_from(gm, characters)
            if character.owner and character.owner.is_active and character.pk not in asked
        ]
        if not called:
            raise Refused("None of those has a player to call on. Roll for them instead.")
        if seen is not None:  # on a page, they stay ticked
            told = {
                each.call.character_id
                for each in jump_calls(obstacle.calls.all())
                if note in ("", each.event.note) and each.call.by.is_active_gm
            }
            if not (called := [character for character in called if character.pk not in told]):
                raise Stale("They are called on already. The table page can remind them.")
        for character in called:
            check_unmoved(obstacle, character, seen)
            obstacle.calls.update_or_create(character=character, defaults={"by": gm})
        mentions = tuple(character.mention for character in called)
        record(gm, ObstacleCalled(obstacle=obstacle.mention, called=mentions, note=note))
        return [character.name for character in called]


def end_jump_call(member: Member, *, obstacle: Obstacle, character: Character) -> None:
    """Stops waiting for a character to try. A GM may, and so may their player."""
    with acting(member) as actor:
        obstacle, character = shown_obstacle(actor, obstacle), editable_character(actor, character)
        if not obstacle.calls.filter(character=character).delete()[0]:
            task = f"{obstacle.words.noun} {obstacle}"
            raise Stale(f"{character} is no longer called on to {task}.")
        record(actor, ObstacleUncalled(obstacle=obstacle.mention, character=character.mention))


def _tracked_fields(obstacle: Obstacle) -> dict[str, Any]:
    approver = (
        Named(obstacle.approved_by.ref, obstacle.approved_by.name) if obstacle.approved_by else None
    )
    return obstacle.state.tracked_fields(obstacle.name, approver)


class _Sizes(NamedTuple):
    """What a hidden gap seals."""

    gap: Decimal
    depth: Decimal | None
    fall_dice: str


def _sizes(obstacle: Obstacle) -> _Sizes:
    return _Sizes(obstacle.gap, obstacle.depth, obstacle.fall_dice)


def _terms(obstacle: Obstacle) -> list[Terms]:
    return [obstacle.terms(style) for style in obstacle.kind.styles]


def _as_stored(fields: dict[str, Any]) -> dict[str, Any]:
    if "fall_dice" in fields:
        fields = fields | {"fall_dice": as_recorded(fields["fall_dice"] or "")}
    return {name: as_stored(v) if isinstance(v, Decimal) else v for name, v in fields.items()}


def _check(gm: Actor, obstacle: Obstacle) -> None:
    rule = version_in_force(gm.campaign).rule
    kind, what = obstacle.kind, obstacle.calls_for
    if not obstacle.closed and not kind.styles_under(rule):
        raise Refused(f"The {rule.name} rule has no {what}.", field="kind_name")
    if obstacle.depth and "depth" not in kind.features:
        advice = "Give its whole height as the size, and leave the depth blank."
        raise Refused(f"A {what} has no depth of its own. {advice}", field="depth")
    if obstacle.fall_dice and "fall_dice" not in kind.features:
        raise Refused(f"A {what} has no fall, so leave this blank.", field="fall_dice")
    kind.check_modifier(Decimal(obstacle.footing), field="footing")


def _record_making(gm: Actor, obstacle: Obstacle) -> None:
    changes = changes_between(
        _tracked_fields(Obstacle(name=obstacle.name)), _tracked_fields(obstacle)
    )
    made = ObstacleMade(
        obstacle=obstacle.mention,
        changes=changes,
        state=obstacle.state,
        gap=obstacle.gap,
        depth=obstacle.depth,
        fall_dice=obstacle.fall_dice,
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
            tell_open_pages(gm.campaign_id, gms_only=True)
        else:
            _record_making(gm, obstacle)
        return obstacle


def _hide(gm: Actor, draft: Obstacle, hidden: bool) -> None:
    if hidden == draft.is_hidden:
        return
    if not draft.draft:
        raise Stale(
            f"{draft} has been shown, so its {draft.words.size} cannot be hidden or unhidden here."
        )
    seal, draft.gap_seal = draft.gap_seal, gm.campaign.seals.create() if hidden else None
    draft.save(update_fields=["gap_seal"])
    if seal:
        seal.delete()


def update_obstacle(member: Member, *, obstacle: Obstacle, **fields: Any) -> Obstacle:
    with acting(member, as_gm=True) as gm:
        obstacle = current_obstacle(gm, obstacle)
        if obstacle.draft and fields.get("closed"):
            raise Refused(f"{obstacle} is a draft. Discard it, or leave it as it is.")
        before, sizes, terms = _tracked_fields(obstacle), _sizes(obstacle), _terms(obstacle)
        kind, notes, was_closed = obstacle.kind, obstacle.gm_notes, obstacle.closed
        if "approved" in fields:
            fields["approved_by"] = gm if fields.pop("approved") else None
        _hide(gm, obstacle, fields.pop("hidden", obstacle.is_hidden))
        for name, value in _as_stored(fields).items():
            setattr(obstacle, name, value)
        changes = changes_between(before, _tracked_fields(obstacle))
        is_changed = changes or _sizes(obstacle) != sizes
        if is_changed:
            _check(gm, obstacle)
        if obstacle.draft or not is_changed:
            if obstacle.draft or obstacle.gm_notes != notes:
                obstacle.save()
                tell_open_pages(gm.campaign_id, gms_only=True)
            return obstacle
        uses = (obstacle.jumps, obstacle.moves, gear_at(gm, obstacle))
        if obstacle.kind is not kind and any(rows.exists() for rows in uses):
            problem = "It has been tried or crossed, so make a new obstacle instead."
            raise Refused(problem, field="kind_name")
        obstacle.revision += (_sizes(obstacle), _terms(obstacle)) != (sizes, terms)
        obstacle.save()
        if obstacle.closed:
            obstacle.calls.all().delete()
        changed = ObstacleChanged(
            obstacle=obstacle.mention,
            changes=changes,
            state=obstacle.state,
            gap=obstacle.gap,
            depth=obstacle.depth,
            fall_dice=obstacle.fall_dice,
            gap_was=sizes.gap,
            depth_was=sizes.depth,
            fall_dice_was=sizes.fall_dice,
            **(_ending(gm, obstacle) if obstacle.closed and not was_closed else {}),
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
        tell_open_pages(gm.campaign_id, gms_only=True)


def reveal_gap(member: Member, *, obstacle: Obstacle) -> None:
    with acting(member, as_gm=True) as gm:
        obstacle = shown_obstacle(gm, obstacle)
        if obstacle.gap_seal is None or obstacle.gap_seal.lifted:
            raise Stale(f"The players can already see this {obstacle.words.size}.")
        lift_seal(gm, obstacle.gap_seal, SealLifted(what="gap", obstacle=obstacle.mention))
