"""A campaign's front page."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.http import ACT, READ, page
from campaign.models import Character, Member
from campaign.models.history import Topic
from campaign.people import visits
from campaign.people.access import campaign_view
from campaign.sheets.load import Jumper
from campaign.sheets.party import roster_of
from campaign.sheets.tokens import token
from farledge.history import summary
from farledge.notifications import reminders
from farledge.notifications.webhooks import webhook_of
from farledge.pages.first_steps import first_steps
from jumps.dice.call_board import open_calls
from jumps.models import Call, Jump, Obstacle, RuleVersion
from jumps.obstacles.glance import in_progress
from jumps.obstacles.lookups import visible_obstacles
from jumps.rolls import queue, timeline
from jumps.rolls.lookups import visible_jumps
from jumps.rolls.waiting import OpenJumpCall, jump_calls, waits_to_jump, waits_to_roll
from jumps.rules.rulefile import read_rule
from jumps.rules.ruleset import RuleSet
from jumps.rules.services import version_in_force

LATEST_ROLLS = 4


@dataclass(frozen=True)
class PartyRow:
    """All that a character's row is drawn from, and so also its key in the fragment cache."""

    campaign_id: int
    ref: str
    name: str
    token: str
    summary: str
    role: str
    player: str
    jumper: Jumper
    rule_file: str
    is_hidden: bool
    is_down: bool
    can_jump: bool
    is_editable: bool
    has_asked: bool

    @property
    def rule(self) -> RuleSet:
        return read_rule(self.rule_file)


def _row(member: Member, character: Character, version: RuleVersion, has_asked: bool) -> PartyRow:
    return PartyRow(
        campaign_id=character.campaign_id,
        ref=character.ref,
        name=str(character),
        token=token(character),
        summary=character.summary,
        role=character.role,
        player=str(character.owner or ""),
        jumper=character.jumper(),
        rule_file=version.toml,
        is_hidden=character.is_hidden,
        is_down=character.is_down,
        can_jump=character.can_jump,
        is_editable=character.is_editable_by(member),
        has_asked=has_asked,
    )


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


@campaign_view(READ)
def table(request: HttpRequest, member: Member) -> HttpResponse:
    version, characters = version_in_force(member.campaign), roster_of(member)
    pending = visible_jumps(member).filter(status=Jump.Status.PENDING).order_by("pk")
    obstacles = list(visible_obstacles(member).filter(closed=False).order_by("draft", "-pk"))
    calls = _calls_to_jump(member, obstacles) if obstacles else []
    roll_calls = open_calls(member, characters)
    missed = None
    if "HX-Request" not in request.headers:  # an update can only take it away
        missed = summary.missed_by(member)
        visits.note_missed_shown(member)
    asking = {jump.character_id for jump in pending}
    active = [each for each in characters if each.is_active and not each.is_stash]
    jumps = timeline.latest_rolls(member, Topic.JUMP, LATEST_ROLLS)
    glance = in_progress(member, obstacles, characters)
    ready = glance.ready_to_jump(member, version.rule) if glance else []
    return page(
        request,
        member,
        "farledge/pages/table.html",
        party=[_row(member, each, version, each.pk in asking) for each in active],
        steps=first_steps(member, active, has_jumps=bool(jumps)),
        crossing=glance,
        ready=[character for character in ready if character.pk not in asking],
        stashes=[each for each in characters if each.is_stash and each.is_active],
        gone=[each for each in characters if not (each.is_active or each.is_stash)],
        queue=[queue.queued_jump(member, jump, version) for jump in pending],
        calls=[each for each in calls if each.call.character.owner_id == member.pk],
        waited_on=_waited_on(member, calls, bool(roll_calls)),
        missed=missed,
        is_caught_up=not member.missed_through,
        turned_down=queue.turned_down([member]),
        obstacles=[each for each in obstacles if not (glance and each is glance.obstacle)],
        calls_on_me=[each for each in roll_calls if each.own_lines],
        calls_on_others=[each for each in roll_calls if not each.own_lines],
        rolls=jumps,
        latest=timeline.latest_rolls(member, Topic.DICE, LATEST_ROLLS),
        webhook=webhook_of(member),
    )


@campaign_view(READ)
def news(request: HttpRequest, member: Member) -> HttpResponse:
    """What a page with nothing live on it fetches: new rolls, and the count of things waiting."""
    if request.headers.get("HX-Request"):
        return page(request, member, "base.html")
    return redirect(member.campaign)


@campaign_view(ACT)
def caught_up(request: HttpRequest, member: Member) -> HttpResponse:
    visits.catch_up(member)
    messages.success(request, "It is all in the history, if you want it again.")
    return redirect(member.campaign)
