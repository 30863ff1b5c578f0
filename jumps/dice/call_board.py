"""Who a call for a roll is waiting on, and how the others did."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from campaign.core.dice.notation import Line
from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Character, Member
from jumps.dice.attempts import Attempt
from jumps.dice.events import CallEnded, CallEvent, CallMade, DiceRolled, SkipUndone
from jumps.dice.odds import Odds, odds_of
from jumps.models import Awaited, RollCall
from jumps.rolls import timeline
from jumps.rolls.lookups import visible_instant_rolls


@dataclass(frozen=True)
class Wanted:
    """A roll that is still to be made."""

    shown: str  # the dice before the modifier
    odds: Odds | None  # None if the named roll has since left their sheet
    is_blank: bool
    is_lacking: bool


@dataclass(frozen=True)
class CallLine:
    """One character's part in a call. It has one of `wanted`, `result` and `ending`."""

    character: Character
    is_editable: bool
    wanted: Wanted | None = None
    result: timeline.TimelineEntry | None = None
    ending: CallEnded | None = None
    is_blind: bool = False
    can_undo: bool = False

    @property
    def rolled(self) -> DiceRolled | None:
        return cast(DiceRolled, self.result.event) if self.result else None

    @property
    def chance(self) -> str | None:
        """That of the roll, or of the one that is wanted, if there is just one chance to give."""
        if self.rolled:
            chances = {each.chance for each in self.rolled.tries if each.chance}
        else:
            odds = self.wanted and self.wanted.odds
            chances = set(map(str, odds.chances if odds else ()))
        return chances.pop() if len(chances) == 1 else None


@dataclass(frozen=True)
class CallBoard:
    call: RollCall
    event: CallMade
    lines: list[CallLine]

    @property
    def awaited(self) -> list[CallLine]:
        return [line for line in self.lines if line.wanted]

    @property
    def tally(self) -> Counter[str]:
        """Counts the outcomes that stand, and that the reader can see."""
        standing = (line.result for line in self.lines if line.result and not line.result.is_void)
        return Counter(
            each.event.outcome for each in standing if isinstance(each.event, DiceRolled)
        )

    @property
    def has_blind_results(self) -> bool:
        return any(line.is_blind for line in self.lines)


@dataclass(frozen=True)
class OpenCall:
    call: RollCall
    event: CallMade
    awaited: list[Character]
    # Those that are answered stay, so that no button slides under a finger.
    own_lines: list[CallLine]

    @property
    def wants_own(self) -> bool:
        return any(line.wanted for line in self.own_lines)


@dataclass(frozen=True)
class Endings:
    latest: dict[tuple[str, str], CallEnded]  # by the refs of the call and the character
    calls: set[str]  # those that a GM ended for everyone

    def can_undo(self, member: Member, call: RollCall, character: Character) -> bool:
        """A player takes back only their own skip."""
        ending = self.latest.get((call.ref, character.ref))
        is_theirs = ending and ending.is_skip and (member.is_gm or ending.is_by(member.ref))
        return bool(is_theirs) and character.is_active and call.ref not in self.calls


def endings_of(member: Member, calls: Sequence[RollCall]) -> Endings:
    kinds, endings = [CallEnded.kind, SkipUndone.kind], Endings({}, set())
    entries = visibility.entries(member).filter(roll_ref__in=[c.ref for c in calls], kind__in=kinds)
    for event in (event_for(member, entry, CallEvent) for entry in entries.order_by("seq")):
        if isinstance(event, CallEnded):
            endings.latest.update({(event.call, each.ref): event for each in event.called})
            endings.calls.update([event.call] if event.whole else [])
        else:
            endings.latest.pop((event.call, event.called[0].ref), None)
    return endings


def _wanted(terms: Attempt, character: Character, odds: Callable[[Line], Odds]) -> Wanted:
    sheet = character.sheet()
    if not terms.is_possible_for(sheet):
        return Wanted("", None, is_blank=False, is_lacking=True)
    dice = terms.unmodified(sheet)
    helped = odds(dice.helped_by(terms.modifier))
    return Wanted(str(dice), helped, terms.is_blank_on(sheet), terms.is_lacked_by(sheet))


def _boards(
    member: Member, calls: Sequence[RollCall], characters: Sequence[Character]
) -> list[CallBoard]:
    """A board for each call, with a line for those of `characters` that it called on."""
    rolls = visible_instant_rolls(member).filter(call__in=calls, character__in=characters)
    latest = {(roll.call_id, roll.character_id): roll for roll in rolls.order_by("pk")}
    told = timeline.for_member(member, [roll.entry for roll in latest.values()])
    results = dict(zip(latest, told, strict=True))
    endings = endings_of(member, calls)
    odds = cache(odds_of)  # most of a party rolls the same dice

    def line(call: RollCall, made: CallMade, character: Character) -> CallLine:
        key, is_editable = (call.pk, character.pk), character.is_editable_by(member)
        if key in latest:
            return CallLine(
                character, is_editable, result=results[key], is_blind=latest[key].is_blind
            )
        if ending := endings.latest.get((call.ref, character.ref)):
            can_undo = is_editable and endings.can_undo(member, call, character)
            return CallLine(character, is_editable, ending=ending, can_undo=can_undo)
        return CallLine(character, is_editable, _wanted(made.terms, character, odds))

    def board(call: RollCall) -> CallBoard:
        made = event_for(member, call.entry, CallMade)
        refs = {named.ref for named in made.called}
        return CallBoard(call, made, [line(call, made, c) for c in characters if c.ref in refs])

    return [board(call) for call in calls]


def call_or_404(member: Member, ref: str) -> RollCall:
    return get_object_or_404(member.campaign.roll_calls.select_related("entry"), ref=ref)


def board_of(member: Member, call: RollCall) -> CallBoard:
    refs = [named.ref for named in event_for(member, call.entry, CallMade).called]
    called = visibility.characters(member).filter(ref__in=refs).order_by("pk")
    return _boards(member, [call], list(called))[0]


def _open_calls(member: Member, rows: QuerySet[Awaited], own: list[Character]) -> list[OpenCall]:
    awaited: dict[RollCall, list[Character]] = {}
    for row in rows.order_by("call", "character").prefetch_related("call__entry", "character"):
        awaited.setdefault(row.call, []).append(row.character)
    boards = _boards(member, list(awaited), own) if awaited else []
    return [OpenCall(each.call, each.event, awaited[each.call], each.lines) for each in boards]


def open_calls(member: Member, party: list[Character]) -> list[OpenCall]:
    own = [character for character in party if character.owner_id == member.pk]
    return _open_calls(member, Awaited.objects.filter(call__campaign=member.campaign_id), own)


def calls_on(member: Member, character: Character) -> list[OpenCall]:
    return _open_calls(member, character.awaited.all(), [character])
