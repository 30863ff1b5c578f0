"""What each roll in a stretch of the history gained from its player's own changes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import filterfalse
from typing import NamedTuple

from django.utils.text import capfirst

from campaign.core.amounts import plain
from campaign.core.text import bidi_isolate, list_names, with_and
from campaign.log.changes import Change
from campaign.log.events import Event
from campaign.log.visibility import GMS, event_for
from campaign.models import Campaign, Entry
from campaign.models.history import RESULT_TOPICS, Topic
from campaign.people.events import MemberRole
from campaign.sheets.events import SheetChanged, SheetCreated
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.tracked_fields import HISTORY_NAMES
from farledge.history.audit import odds
from farledge.history.audit.changes import SheetHistory
from farledge.history.audit.loans import things_in
from farledge.history.audit.suspects import LEVEL, LOAD, SAVE, Edit, Suspect
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.rolls.events import Result
from jumps.rules.odds import percent
from jumps.rules.ruleset import RuleSet

BODY_WEIGHT = HISTORY_NAMES["body_weight"]
A_LEVELS_WORTH = Fraction(1, 4)  # the most that one level adds to a chance


@dataclass(frozen=True)
class Gain:
    """A roll whose odds were better for some changes, and how much."""

    roll_ref: str
    seq: int
    changes: str  # as in "Strength 9 → 18 before this jump, and back after"
    before: Fraction | None  # None if there would have been no try
    after: Fraction
    measure: str  # what those are the chances of
    by: str
    edits: frozenset[tuple[int, str]]  # each entry that made a change, and to what
    undoings: frozenset[int]  # the entries that took any back

    @property
    def size(self) -> Fraction:
        return self.after - (self.before or 0)

    @property
    def odds(self) -> str:
        was = "no chance" if self.before is None else percent(self.before)
        return f"{was} became {percent(self.after)}"


class Made(NamedTuple):
    seq: int
    at: datetime
    result: Result  # as it now stands


class _Roles:
    """Who was a player at each entry. Only those who are still here are known to be GMs now."""

    def __init__(self, campaign: Campaign, since: int) -> None:
        self._gms = set(campaign.members.filter(is_gm=True).values_list("ref", flat=True))
        later = campaign.entries.filter(
            topic=MemberRole.topic, kind=MemberRole.kind, seq__gte=since
        )
        self._changes = [(e.seq, event_for(GMS, e, MemberRole)) for e in later.order_by("seq")]

    def is_a_players(self, seq: int, edit: SheetChanged) -> bool:
        ref = edit.by.ref if edit.by else ""
        changes = (role for at, role in self._changes if at > seq and role.member.ref == ref)
        was_gm = change.role == "player" if (change := next(changes, None)) else ref in self._gms
        is_for_a_player = edit.update is None or edit.update.owner == ref or edit.other
        return bool(is_for_a_player) and not was_gm


def _in_words(suspect: Suspect, result: Result) -> str:
    if suspect.fact == LOAD:
        assert isinstance(result, JumpRolled)
        things = dict.fromkeys(bidi_isolate(name) for e in suspect.edits for name in things_in(e))
        load = f"Load {plain(result.load + suspect.weight)} → {plain(result.load)} lb"
        return f"{load} ({list_names(things, most=3)})" if things else load
    if suspect.thing:
        change = Change(field=suspect.fact, before=suspect.was, after=suspect.now)
        return f"{bidi_isolate(suspect.thing)} ({change})"
    was, now = (bidi_isolate(text) or "blank" for text in (suspect.was, suspect.now))
    words = f"{capfirst(bidi_isolate(suspect.fact))} {was} → {now}"
    if suspect.fact == SAVE and (level := suspect.edits[-1].event.change_to(LEVEL)):
        return f"{words} ({level})"
    return f"{suspect.edits[0].event.character}'s {words.lower()} lb" if suspect.weight else words


def _that_helped(suspects: list[Suspect], chance: Callable[..., Fraction]) -> list[Suspect]:
    """They are judged together as well as alone, since one can mask another."""
    for suspect in list(suspects):
        others = [each for each in suspects if each is not suspect]
        if chance([suspect]) >= chance([]) and chance(others) <= chance(suspects):
            suspects = others
    return suspects


def _undoing(suspect: Suspect, chance: Callable[..., Fraction]) -> Edit | None:
    """The change that took it back, or gave up some of what it gained."""
    step = suspect.following
    if suspect.taken_back_by or not (step and step.change.after):
        return suspect.taken_back_by
    return step.edit if chance([replace(suspect, was=step.change.after)]) < chance([]) else None


def _gain(
    made: Made, suspects: list[Suspect], odds_without: odds.Odds, measure: str
) -> Gain | None:
    result, after = made.result, odds_without([]) or Fraction(0)

    def chance(undone: Sequence[Suspect]) -> Fraction:
        return (odds_without(undone) or Fraction(0)) if undone else after

    def came_with_a_level(suspect: Suspect) -> bool:
        return suspect.is_levelling and after - chance([suspect]) <= A_LEVELS_WORTH

    suspects = _that_helped(list(filterfalse(came_with_a_level, suspects)), chance)
    before = odds_without(suspects)
    if before is None:
        is_gain = isinstance(result, JumpRolled) and after > 0
    else:
        is_gain = before < after and percent(before) != percent(after)
    if not is_gain:
        return None
    undoings = [edit for each in suspects if (edit := _undoing(each, chance))]
    partly = "" if all(each.taken_back_by for each in suspects) else "partly "
    sequel = f", and {partly}back after" if undoings else ""
    changes = with_and([_in_words(each, result) for each in suspects])
    edits = [edit for each in suspects for edit in each.edits]
    return Gain(
        roll_ref=result.roll_ref,
        seq=made.seq,
        changes=f"{changes} before this {result.noun}{sequel}",
        before=before,
        after=after,
        measure=measure,
        by=with_and(list(dict.fromkeys(edit.event.author for edit in edits))),
        edits=frozenset((edit.seq, each.fact) for each in suspects for edit in each.edits),
        undoings=frozenset(edit.seq for edit in undoings),
    )


class Stretch:
    """Reads these entries once, and can then judge any roll among them."""

    def __init__(self, campaign: Campaign, span: range) -> None:
        self.campaign, self.rolls = campaign, dict[str, Made]()
        self._sheets = defaultdict[str, SheetHistory](SheetHistory)
        self._rule = cache(self._read_rule)
        roles = _Roles(campaign, span.start)
        entries = campaign.entries.filter(seq__gte=span.start, seq__lt=span.stop).order_by("seq")
        # Asked in this way, the database walks the entries by their numbers.
        unread = set(Topic) - {Topic.SHEET, Topic.REQUEST, *RESULT_TOPICS}
        for entry in entries.exclude(topic__in=unread).defer("words").iterator():
            if entry.topic != Topic.REQUEST:
                self._read(entry, event_for(GMS, entry), roles)
            else:
                for ref in (entry.character, *entry.others.split()):
                    self._sheets[ref].note_roll()

    def _read(self, entry: Entry, event: Event, roles: _Roles) -> None:
        sheet = self._sheets[entry.character]
        match event:
            case SheetCreated():
                sheet.is_being_made = True
            case SheetChanged():
                sheet.add(Edit(entry.seq, event, roles.is_a_players(entry.seq, event)))
            case Result() if event.roll_ref in self.rolls:
                self.rolls[event.roll_ref] = self.rolls[event.roll_ref]._replace(result=event)
            case Result() if entry.kind.endswith(".rolled"):
                self.rolls[event.roll_ref] = Made(entry.seq, entry.at, event)
                if _reads_the_sheet(event):
                    sheet.note_roll()

    def _read_rule(self, number: int) -> RuleSet:
        return self.campaign.rule_versions.get(number=number).rule

    def _of_passenger(self, made: Made, ref: str) -> Iterator[Suspect]:
        """Only their weight counts."""
        for suspect in self._sheets[ref].suspects_at(made.seq, made.at):
            if suspect.fact == LOAD:
                yield suspect
            elif suspect.thing and (back := suspect.taken_back_by) and back.shed < 0:
                yield Suspect(LOAD, suspect.edits, weight=-back.shed, taken_back_by=back)
            elif suspect.fact == BODY_WEIGHT:
                unweighed = replace(self.campaign.characters.get(ref=ref).sheet(), body_weight=None)
                usual = unweighed.body_weight_under(current_tables())
                was, now = (Decimal(text or usual) for text in (suspect.was, suspect.now))
                yield replace(
                    suspect, was=plain(was), now=plain(now), weight=was - now, following=None
                )

    def gain_of(self, made: Made) -> Gain | None:
        result = made.result
        if not (result.character and _reads_the_sheet(result)):
            return None
        sheet = self._sheets[result.character.ref]
        if isinstance(result, DiceRolled):
            own = sheet.rewritten_at(made.seq, odds.fact_read_by(result))
            if not own or (result.named and not (own.was or result.notation)):
                return None
            return next(filter(None, _gains_on_the_line(made, result, own)), None)
        assert isinstance(result, JumpRolled)
        suspects = sheet.suspects_at(made.seq, made.at)
        suspects += sheet.rolls_at(made.seq, result.obstacle_kind.reads_roll)
        suspects += self._of_passenger(made, result.passenger.ref) if result.passenger else ()
        if not suspects:
            return None
        return _gain(made, suspects, odds.of_jump(result, self._rule(result.rule.number)), "safe")


def _gains_on_the_line(made: Made, roll: DiceRolled, own: Suspect) -> Iterator[Gain | None]:
    for place, (_, _, thrown) in enumerate(roll.tries):
        measure = (
            f"to roll {thrown.total} or more" if thrown and not thrown.outcome else "to succeed"
        )
        yield _gain(made, [own], partial(odds.of_dice, roll, place), measure)


def _reads_the_sheet(result: Result) -> bool:
    if isinstance(result, DiceRolled):
        return bool(result.sheet_check or result.named)
    return isinstance(result, JumpRolled)
