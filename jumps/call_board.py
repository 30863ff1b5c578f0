"""Who a call for a roll is waiting on, and how the others did."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby

from campaign import visibility
from campaign.models import Character, Member
from campaign.visibility import event_for
from jumps import lookups, timeline
from jumps.entries.calls import CallMade
from jumps.models import Awaited, RollCall
from jumps.rules.chances import chance_of


@dataclass(frozen=True)
class Line:
    character: Character
    is_editable: bool
    # While it waits. `shown` is the dice before the modifier.
    shown: str = ""
    formula: str = ""
    chance: Fraction | None = None
    result: timeline.TimelineEntry | None = None


@dataclass(frozen=True)
class OpenCall:
    member: Member
    call: RollCall
    awaited: list[Character]

    @cached_property
    def event(self) -> CallMade:
        return event_for(self.member, self.call.entry, CallMade)

    def lines(self, characters: list[Character]) -> list[Line]:
        terms, chance = self.event.terms, cache(chance_of)  # most of a party rolls the same dice
        lines = []
        for character in characters:
            dice = terms.unmodified(character.sheet())
            helped, is_editable = (
                dice.helped_by(terms.modifier),
                character.is_editable_by(self.member),
            )
            lines.append(Line(character, is_editable, str(dice), str(helped), chance(helped)))
        return lines

    @cached_property
    def own_lines(self) -> list[Line]:
        return self.lines([each for each in self.awaited if each.owner_id == self.member.pk])


def open_calls(member: Member) -> list[OpenCall]:
    awaited = Awaited.objects.filter(call__campaign=member.campaign_id).order_by(
        "call", "character"
    )
    rows = awaited.prefetch_related("call__entry", "character")
    return [
        OpenCall(member, call, [row.character for row in same])
        for call, same in groupby(rows, lambda row: row.call)
    ]


def board_of(member: Member, call: RollCall) -> list[Line]:
    """A line with neither dice nor a result is one for whom the call was ended."""
    refs = [each.ref for each in event_for(member, call.entry, CallMade).called]
    called = list(visibility.characters(member).filter(ref__in=refs).order_by("pk"))
    awaited = set(call.awaited.values_list("character", flat=True))
    waiting = OpenCall(member, call, [each for each in called if each.pk in awaited])
    lines = {line.character: line for line in waiting.lines(waiting.awaited)}
    latest = {
        r.character_id: r.entry
        for r in lookups.instant_rolls(member).filter(call=call).order_by("pk")
    }
    results = dict(zip(latest, timeline.for_member(member, list(latest.values())), strict=True))
    return [lines.get(each) or Line(each, False, result=results.get(each.pk)) for each in called]
