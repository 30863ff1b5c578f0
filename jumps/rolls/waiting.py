"""Who the table is waiting on, for what, and since when."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from campaign.log.visibility import PLAYERS, event_for
from campaign.models import Campaign, Character, Entry, Member, User
from campaign.people.events import MemberReminded
from jumps.dice.events import CallMade
from jumps.jump.events import JumpDeclined, JumpWithdrawn
from jumps.models import Awaited, Call, Jump, Obstacle, Roll, requested_models
from jumps.obstacles.events import ObstacleCalled
from jumps.rolls.events import Requested


@dataclass(frozen=True)
class OpenJumpCall:
    call: Call
    entry: Entry
    event: ObstacleCalled
    latest: Entry  # the call, or the end of a request that was made in answer to it

    @property
    def path(self) -> str:
        character, obstacle = self.call.character, self.call.obstacle
        return reverse("ask-at", args=[obstacle.campaign_id, character.ref, obstacle.ref])


@dataclass(frozen=True)
class Wait:
    """Something that waits on a person. It holds nothing that a player may not see."""

    member: Member
    task: str
    entry: Entry  # that put it to them
    latest: Entry  # from which the wait is counted


@dataclass(frozen=True)
class WaitedOn:
    """All that waits on one person, oldest first."""

    member: Member
    waits: list[Wait]
    reminder: Entry | None  # their last, if it came after the oldest of those

    @property
    def since(self) -> datetime:
        return self.waits[0].latest.at

    @property
    def unreminded(self) -> list[Wait]:
        return [t for t in self.waits if not self.reminder or t.latest.seq > self.reminder.seq]


def _made_at(obstacle: Obstacle, calls: Iterable[Call]) -> Iterator[OpenJumpCall]:
    unmatched, latest = {call.character.ref: call for call in calls}, dict[str, Entry]()
    kinds = [ObstacleCalled.kind, JumpDeclined.kind, JumpWithdrawn.kind]
    there = Entry.objects.filter(campaign=obstacle.campaign_id, obstacle=obstacle.ref, seal=None)
    for entry in there.filter(kind__in=kinds).order_by("-seq"):
        if entry.kind != ObstacleCalled.kind:
            latest.setdefault(entry.character, entry)
            continue
        event = event_for(PLAYERS, entry, ObstacleCalled)
        for ref in (each.ref for each in event.called if each.ref in unmatched):
            yield OpenJumpCall(unmatched.pop(ref), entry, event, latest.get(ref, entry))
        if not unmatched:
            return


def jump_calls(calls: QuerySet[Call]) -> list[OpenJumpCall]:
    """The calls to jump that are still unanswered, each with the entry that made it."""
    rows = unanswered(calls).order_by("obstacle", "pk")
    by_obstacle = groupby(
        rows.prefetch_related("character__owner__user", "obstacle"), lambda call: call.obstacle
    )
    return [found for obstacle, there in by_obstacle for found in _made_at(obstacle, there)]


def _of_the_player(character: Character, task: str, entry: Entry, latest: Entry) -> list[Wait]:
    player = character.owner
    return [Wait(player, task, entry, latest)] if player and player.is_active else []


def waits_to_jump(calls: list[OpenJumpCall]) -> list[Wait]:
    waits = []
    for each in calls:
        obstacle = each.call.obstacle
        task = f"{each.call.character} is called on to {obstacle.words.noun} {obstacle}"
        waits += _of_the_player(each.call.character, task, each.entry, each.latest)
    return waits


def waits_to_roll(campaign: Campaign) -> list[Wait]:
    rows, waits = Awaited.objects.filter(call__campaign=campaign).order_by("pk"), []
    for row in rows.select_related("character__owner__user").prefetch_related("call__entry"):
        entry = row.call.entry
        attempt = event_for(PLAYERS, entry, CallMade).attempt
        task = f"{row.character} is called on to roll: {attempt}"
        waits += _of_the_player(row.character, task, entry, entry)
    return waits


def waits_for_gm(campaign: Campaign) -> list[Wait]:
    """A request waits on every GM, until one of them answers it."""
    gms, waits = campaign.members.active().filter(is_gm=True).select_related("user"), []
    for model in requested_models():
        pending = model._default_manager.filter(campaign=campaign, status=Roll.Status.PENDING)
        for roll in pending.filter(seal=None).select_related("entry__gap_seal"):
            event = event_for(PLAYERS, roll.entry, Requested)
            task = f"{event.character}'s {event.attempt} needs a GM's answer"
            waits += [Wait(gm, task, roll.entry, roll.entry) for gm in gms]
    return waits


def all_waits(campaign: Campaign) -> list[Wait]:
    calls = jump_calls(Call.objects.filter(obstacle__campaign=campaign))
    return [*waits_to_jump(calls), *waits_to_roll(campaign), *waits_for_gm(campaign)]


def waits_by_person(campaign: Campaign, waits: list[Wait]) -> list[WaitedOn]:
    """Whoever has been waited on longest comes first."""
    people: dict[Member, list[Wait]] = {}
    for wait in (waits := sorted(waits, key=lambda wait: wait.latest.seq)):
        people.setdefault(wait.member, []).append(wait)
    if not people:
        return []
    sent = campaign.entries.filter(
        topic=MemberReminded.topic, kind=MemberReminded.kind, seq__gt=waits[0].latest.seq
    )
    last = {event_for(PLAYERS, e, MemberReminded).member.ref: e for e in sent.order_by("seq")}

    def reminder_of(member: Member) -> Entry | None:
        entry = last.get(member.ref)
        return entry if entry and entry.seq > people[member][0].latest.seq else None

    return [WaitedOn(member, own, reminder_of(member)) for member, own in people.items()]


def requests_waiting_on(user: User) -> QuerySet[Jump]:
    return Jump.objects.filter(
        status=Jump.Status.PENDING,
        campaign__deleted_at=None,
        campaign__members__user=user,
        campaign__members__is_gm=True,
        campaign__members__left_at=None,
    )


def unanswered(calls: QuerySet[Call]) -> QuerySet[Call]:
    """A call lasts until the roll, but waits on nobody while their request waits on the GM."""
    asked = Jump.objects.filter(
        obstacle=OuterRef("obstacle"),
        character=OuterRef("character"),
        status=Jump.Status.PENDING,
        seal=None,
    )
    return calls.filter(~Exists(asked))


def calls_waiting_on(user: User) -> QuerySet[Call]:
    own = Call.objects.filter(character__owner__in=user.seats.active())
    return unanswered(own)


def rolls_waiting_on(user: User) -> QuerySet[Awaited]:
    return Awaited.objects.filter(character__owner__in=user.seats.active())


def count_waiting_on(user: User) -> int:
    """Every page asks, and seldom is anyone called on."""
    own = Character.objects.filter(owner__user=user)
    is_called = own.filter(Q(calls__isnull=False) | Q(awaited__isnull=False)).exists()
    called = calls_waiting_on(user).count() + rolls_waiting_on(user).count() if is_called else 0
    return requests_waiting_on(user).count() + called
