"""What takes the top of the table: whatever waits on someone, and a crossing that is on."""

from functools import cache, partial
from typing import Any

from campaign.models import Character, Member
from farledge.notifications import reminders
from farledge.notifications.webhooks import webhook_of
from jumps.dice.call_board import open_calls
from jumps.models import Call, Obstacle
from jumps.obstacles.glance import in_progress
from jumps.obstacles.lookups import visible_obstacles
from jumps.rolls import queue
from jumps.rolls.waiting import OpenJumpCall, jump_calls, waits_to_jump, waits_to_roll
from jumps.rules.services import version_in_force


def _calls_to_jump(member: Member, obstacles: list[Obstacle]) -> list[OpenJumpCall]:
    calls = Call.objects.filter(obstacle__in=obstacles)
    return jump_calls(calls if member.is_gm else calls.filter(character__owner=member))


def _waited_on(
    member: Member, calls: list[OpenJumpCall], has_roll_calls: bool
) -> list[reminders.Reachable]:
    """Everyone else, for a GM. What waits on the GMs is in the queue."""
    if not member.is_gm:
        return []
    waiting = waits_to_jump(calls) + (waits_to_roll(member.campaign) if has_roll_calls else [])
    return reminders.reachable(member.campaign, [wait for wait in waiting if wait.member != member])


def now_parts(member: Member, characters: list[Character]) -> dict[str, Any]:
    in_play = visible_obstacles(member).filter(closed=False)
    obstacles = sorted(in_play, key=lambda obstacle: (obstacle.draft, -obstacle.pk))
    pending = queue.pending_jumps(member, characters, obstacles)
    calls = _calls_to_jump(member, obstacles) if obstacles else []
    roll_calls = open_calls(member, characters)
    crossing = in_progress(member, obstacles, characters)
    version = cache(partial(version_in_force, member.campaign))  # only a jump needs it
    ready = crossing.ready_to_jump(member, version().rule) if crossing else []
    asking = {jump.character_id for jump in pending}
    return {
        "asking": asking,
        "crossing": crossing,
        "ready": [character for character in ready if character.pk not in asking],
        "queue": [queue.queued_jump(member, jump, version()) for jump in pending],
        "calls": [each for each in calls if each.call.character.owner_id == member.pk],
        "waited_on": _waited_on(member, calls, bool(roll_calls)),
        "turned_down": queue.turned_down([member]),
        "obstacles": [each for each in obstacles if not (crossing and each is crossing.obstacle)],
        "calls_on_me": [each for each in roll_calls if each.own_lines],
        "calls_on_others": [each for each in roll_calls if not each.own_lines],
        "webhook": webhook_of(member),
    }
