"""The events of a call for a roll, of any dice, and of rolling up a character."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import starmap, zip_longest
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from campaign.core.amounts import signed
from campaign.core.dice.reading import parse_line
from campaign.core.errors import require
from campaign.core.text import because, bidi_isolate, capitalized, with_and
from campaign.core.value_types import Ref, RequiredText, Text
from campaign.log import chain
from campaign.log.changes import MOST_LISTED, listed
from campaign.log.events import Event, Mention, UnlessEmpty
from campaign.log.replay import Replay
from campaign.log.state import CampaignState, ScoreDice
from campaign.sheets.sheet import ABILITIES, sheet_data
from jumps.dice.attempts import LARGEST_MODIFIER, ONE_THING, Attempt, Check
from jumps.dice.chances import chances_of
from jumps.dice.odds import percents
from jumps.dice.throwing import GOLD_DICE, Face, Thrown, as_rolled, roll_up, throw_each
from jumps.proof.faces import DiceSource
from jumps.rolls.events import OUT_OF_PLAY, Chance, InstantEvent, InstantVoided, RolledAtOnce

IN_ORDER = (*ABILITIES, "gold")


class Attempted(Event):
    """An entry that says what is rolled. Its fields are those of an `Attempt`."""

    sheet_check: Annotated[Check | Literal[""], UnlessEmpty] = Field("", alias="check")
    named: Annotated[Text, UnlessEmpty] = ""
    notation: Annotated[Text, UnlessEmpty] = ""
    modifier: Annotated[int, Field(ge=-LARGEST_MODIFIER, le=LARGEST_MODIFIER), UnlessEmpty] = 0
    note: Text = ""

    @cached_property
    def terms(self) -> Attempt:
        return Attempt(self.sheet_check, self.named, self.notation, self.modifier)

    @property
    def attempt(self) -> str:
        return f"{self.terms} (“{bidi_isolate(self.note)}”)" if self.note else str(self.terms)


class CallAwaiting(NamedTuple):
    event: "CallMade"
    waiting: set[str]  # the characters' refs


@dataclass
class CallsSoFar:
    open: dict[str, CallAwaiting] = field(default_factory=dict)

    def stop_waiting(self, call: str, character: Mention | None) -> "CallMade":
        made = self.open.get(call)
        is_waiting = made and character and character.ref in made.waiting
        require(is_waiting, "No such call was waiting on that character.")
        assert made and character
        made.waiting.remove(character.ref)
        if not made.waiting:
            del self.open[call]
        return made.event


class CallEvent(Attempted):
    topic = "request"
    is_news = True

    call: Ref
    called: Annotated[tuple[Mention, ...], Field(min_length=1)]

    @property
    def purpose(self) -> str:
        """What it is for, as a heading."""
        return capitalized(bidi_isolate(self.note) or str(self.terms))

    @property
    def names(self) -> str:
        names = [str(character) for character in self.called]
        return with_and(names) if len(names) <= MOST_LISTED else listed(names)

    @property
    def other_characters(self) -> Sequence[Mention]:
        return self.called

    def filters(self) -> dict[str, str]:
        return super().filters() | {"roll_ref": self.call}

    def check(self, replay: Replay) -> None:
        require(replay.start, "It is in format 2, but no starting state came before it.")
        for character in self.called:
            replay.campaign.named_character(character)


class CallMade(CallEvent):
    kind = "call.made"

    blind: bool = False

    def sentence(self) -> str:
        blind = " blind" if self.blind else ""
        return f"{self.author} called on {self.names} to roll{blind}: {self.attempt}."

    def details(self) -> list[str]:
        return [f"{self.notation} for whoever lacks it"] if self.named and self.notation else []

    @property
    def asked(self) -> str:
        return chain.digest(chain.canonical([vars(self.terms), self.note, self.blind]))

    def check_state(self, replay: Replay) -> None:
        require(not replay.stored.get(f"call {self.call}"), "This call was made before.")
        replay.stored[f"call {self.call}"] = True
        if self.terms.dice:
            parse_line(self.terms.dice)
        refs = {character.ref for character in self.called}
        require(len(refs) == len(self.called), "It calls on a character twice.")
        for ref in refs:
            require(not replay.seals.is_hidden(f"character {ref}"), "It names a hidden creature.")
            self.wait_on(replay, ref)

    def wait_on(self, replay: Replay, ref: str) -> None:
        require(replay.campaign.character(ref).status == "active", OUT_OF_PLAY)
        calls = replay.state(CallsSoFar).open
        calls.setdefault(self.call, CallAwaiting(self, set())).waiting.add(ref)


class CallAnswered(CallEvent):
    """What a character's player may record of a call."""

    def check_author(self, campaign: CampaignState) -> None:
        is_allowed = all(campaign.may_act_for(self.by, each.ref) for each in self.called)
        require(is_allowed, "It was done by neither the character's player nor a GM.")


class CallEnded(CallAnswered):
    kind = "call.ended"

    reason: Text = ""
    whole: Annotated[bool, UnlessEmpty] = False  # a GM ended it for all, however few were left

    @property
    def is_skip(self) -> bool:
        return len(self.called) == 1 and not (self.reason or self.whole)

    def sentence(self) -> str:
        if self.is_skip:
            return f"{self.author} skipped {self.names}'s {self.attempt}."
        return (
            f"{self.author} ended the call on {self.names}: {self.attempt}.{because(self.reason)}"
        )

    def check_author(self, campaign: CampaignState) -> None:
        super().check_author(campaign)
        if self.whole:
            campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        for character in self.called:
            made = replay.state(CallsSoFar).stop_waiting(self.call, character)
            is_same = (made.terms, made.note) == (self.terms, self.note)
            require(is_same, "It is not the roll that was called for.")
        is_open = self.call in replay.state(CallsSoFar).open
        require(not (self.whole and is_open), "It leaves someone on whom the call still waits.")
        if self.is_skip:
            skipper = self.by and self.by.ref
            replay.stored[f"skip {self.call} {self.called[0].ref}"] = [made.asked, skipper]
        elif self.whole:
            replay.stored[f"ended {self.call}"] = True


class SkipUndone(CallAnswered, CallMade):
    """It repeats the call, for the one character on whom that waits again."""

    kind = "call.reopened"

    called: Annotated[tuple[Mention, ...], Field(min_length=1, max_length=1)]

    def sentence(self) -> str:
        return f"{self.author} took back the skip of {self.names}'s {self.attempt}."

    def check_state(self, replay: Replay) -> None:
        skip = f"skip {self.call} {self.called[0].ref}"
        asked, skipper = replay.stored.get(skip) or ("", "")
        require(asked == self.asked, "No such roll had been skipped.")
        if not self.is_by(skipper):
            replay.campaign.require_gm(self.by)
        require(not replay.stored.get(f"ended {self.call}"), "A GM had ended its call.")
        replay.stored[skip] = ""
        self.wait_on(replay, self.called[0].ref)


def shown(dice: Sequence[Face]) -> str:
    return ", ".join(str(die.face) if die.kept else f"({die.face})" for die in dice)


class Try(NamedTuple):
    """One of the rolls on a line."""

    formula: str
    chance: str | None
    thrown: Thrown | None  # None if it is sealed from the reader


def _answer(thrown: Thrown) -> str:
    verdict = {"success": "succeeded with ", "failure": "failed with "}.get(thrown.outcome, "")
    return verdict + signed(thrown.total).removeprefix("+")


def recorded(chances: Sequence[Fraction | None], thrown: Sequence[Thrown]) -> dict[str, Any]:
    """How an entry holds them. A line has an outcome if just one of its rolls has a target."""
    texts = tuple(None if chance is None else str(chance) for chance in chances)
    outcomes = [each.outcome for each in thrown if each.outcome]
    fields: dict[str, Any] = {"chances": texts} if len(texts) > 1 else {"chance": texts[0]}
    if len(thrown) == 1:
        fields |= {"dice": thrown[0].dice, "total": thrown[0].total}
    elif thrown:
        fields |= {"results": tuple(thrown)}
    return fields | {"outcome": outcomes[0] if len(outcomes) == 1 else ""}


class DiceEvent(Attempted, InstantEvent):
    """A void and a second try each repeat what the first try was, and whose."""

    call: Ref | Literal[""] = ""
    # Who made the first try, if it was for no character.
    first_by: Annotated[Mention | None, UnlessEmpty] = None

    @property
    def whose(self) -> Mention | None:
        return self.character or self.own_roller

    @property
    def own_roller(self) -> Mention | None:
        """The member whose roll it is, if it is no character's."""
        return self.first_by or (None if self.character else self.by)

    @property
    def _digest(self) -> str:
        member = self.own_roller
        asked = [vars(self.terms), self.note, self.call, member and [member.ref, member.name]]
        return chain.digest(chain.canonical(asked))

    def check_repeats(self, replay: Replay, ref: str) -> None:
        """A roll that is still sealed from this reader is not there to compare."""
        is_same = replay.stored.get(f"terms {ref}") in (self._digest, None)
        require(is_same, "It does not repeat the terms of the roll that it refers to.")


class DiceRolled(DiceEvent, RolledAtOnce):
    kind = "dice.rolled"
    required_gap_fields = ("secret",)
    gap_fields = ("secret", "dice", "total", "results", "outcome")

    formula: RequiredText  # as rolled, with the sheet's number and the modifier in it
    tables: int = 1
    chance: Chance | None = None
    dice: tuple[Face, ...] | None = None
    total: int | None = None
    # Several rolls have these in place of the three above.
    chances: Annotated[tuple[Chance | None, ...], UnlessEmpty] = ()
    results: Annotated[tuple[Thrown, ...], UnlessEmpty] = ()
    outcome: Literal["success", "failure", ""] = ""

    @model_validator(mode="after")
    def _has_its_result(self) -> Self:
        require(bool(self.thrown) == bool(self.secret), "It has no result, or no secret.")
        return self

    @cached_property
    def thrown(self) -> tuple[Thrown, ...]:
        """Empty if they are sealed from the reader."""
        if self.dice is None or self.total is None:
            return self.results
        return (Thrown(self.dice, self.total, self.success),)

    @cached_property
    def tries(self) -> list[Try]:
        runs = (run.rpartition("x ") for run in self.formula.split(", "))
        formulas = (dice for times, _, dice in runs for _ in range(int(times or 1)))
        return list(starmap(Try, zip_longest(formulas, self.chances or [self.chance], self.thrown)))

    def sentence(self) -> str:
        blind = "blind " if self.is_blind else ""
        how = ", rolled again" if self.replaces else ", typed" if self.typed_by else ""
        naturals = f" ({with_and(self.naturals)})" if self.naturals else ""
        return f"{self.roller}'s {blind}{self.attempt}{how}: {self.headline}{naturals}."

    @property
    def title(self) -> str:
        """Dice that have a label go by that."""
        is_plain_dice = not (self.sheet_check or self.named)
        return bidi_isolate(self.note) if self.note and is_plain_dice else self.attempt

    @property
    def headline(self) -> str:
        if not self.thrown:
            return "Only a GM sees the result"
        targeted = [each for each in self.thrown if each.outcome]
        if len(targeted) > 1:
            others = ", ".join(_answer(each) for each in self.thrown if not each.outcome)
            return f"{self.successes} of {len(targeted)} succeeded{others and f', then {others}'}"
        answers = [_answer(each) for each in self.thrown]
        if len(answers) == 2 and self.thrown[0].outcome:  # such as an attack and its damage
            return capitalized(f"{answers[0]}, then {answers[1]} on {self.tries[1][0]}")
        return capitalized((", then " if targeted and len(answers) == 2 else ", ").join(answers))

    @property
    def success(self) -> bool | None:
        return self.outcome == "success" if self.outcome else None

    @property
    def successes(self) -> int:
        return sum(bool(each.success) for each in self.thrown)

    @property
    def naturals(self) -> list[str]:
        counts = Counter(each.natural for each in self.thrown if each.natural)
        return [
            f"{n} natural {face}s" if n > 1 else f"natural {face}" for face, n in counts.items()
        ]

    @property
    def arithmetic(self) -> str:
        """The working, such as "1d20-2>=14, a 25% chance; pat rolled 9"."""
        odds = percents([Fraction(each.chance) for each in self.tries if each.chance])
        faces = " | ".join(shown(each.dice) for each in self.thrown) or "blind"
        verb = "typed" if self.typed_by else "rolled"
        return f"{self.formula}{odds and f', {odds} to succeed'}; {self.author} {verb} {faces}"

    def details(self) -> list[str]:
        return [self.arithmetic]  # its note is in its sentence

    def rolled_dice(self) -> list[tuple[int, int]] | None:
        return [(die.sides, die.face) for each in self.thrown for die in each.dice] or None

    def all_luck(self) -> list[tuple[Fraction, bool]]:
        tried = ((each.chance, each.thrown) for each in self.tries)
        return [(Fraction(odds), bool(thrown.success)) for odds, thrown in tried if odds and thrown]

    def luck(self) -> tuple[Fraction, bool] | None:
        return next(iter(self.all_luck()), None) if self.outcome else None

    def cells(self) -> dict[str, object]:
        chances = (f"{float(Fraction(each.chance)):.4f}" for each in self.tries if each.chance)
        total = "; ".join(str(each.total) for each in self.results) or self.total
        own = {"formula": self.formula, "total": total, "chance": "; ".join(chances) or None}
        return super().cells() | own

    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        campaign = replay.campaign
        sheet = campaign.character(self.character.ref).sheet if self.character else None
        line = self.terms.line(sheet, campaign.advance_tables(self.tables))
        require(self.formula == str(line), "Its dice are not those that its sheet gives.")
        thrown = dice.throw(partial(throw_each, line)) if dice else ()
        faces = [each.dice for each in thrown] == [each.dice for each in self.thrown]
        require(faces, "Its faces are not those that its secret gives.")
        right = recorded(chances_of(line), thrown)
        for name in ("chance", "chances", "dice", "total", "results", "outcome"):
            is_right = getattr(self, name) == right.get(name, type(self).model_fields[name].default)
            cause = "Its result does not follow from its dice."
            require(is_right, "Its chance is wrong." if "chance" in name else cause)
        self._check_terms(replay)
        if self.character and self.total is not None:  # it may be for a drop from a ledge
            replay.stored[f"damage {self.roll_ref} {self.character.ref}"] = max(self.total, 0)

    def _check_terms(self, replay: Replay) -> None:
        replay.stored[f"terms {self.roll_ref}"] = self._digest
        require(self.replaces or not self.first_by, "It names a first try, but replaces none.")
        require(self.call or not (self.named and self.notation), ONE_THING)
        if self.replaces:
            self.check_repeats(replay, self.replaces)
        elif self.call:
            call = replay.state(CallsSoFar).stop_waiting(self.call, self.character)
            is_same = (self.terms, self.note, self.is_blind) == (call.terms, call.note, call.blind)
            require(is_same and not replay.is_secret, "It is not the roll that was called for.")


class DiceVoided(DiceEvent, InstantVoided):
    kind = "dice.voided"

    def check(self, replay: Replay) -> None:
        super().check(replay)
        self.check_repeats(replay, self.roll_ref)


class RolledUp(RolledAtOnce):
    """A new character's seven rolls. They share one commitment, made before the browser's value."""

    kind = "scores.rolled"

    character: Mention
    score_dice: ScoreDice
    scores: dict[str, Thrown]

    @property
    def attempt(self) -> str:
        return "scores and gold"

    @property
    def in_order(self) -> list[tuple[str, Thrown]]:
        """Stored keys are sorted."""
        return [(name, self.scores[name]) for name in IN_ORDER if name in self.scores]

    def sentence(self) -> str:
        return f"{self.author} rolled up {self.character}: {self.headline}."

    @property
    def headline(self) -> str:
        return ", ".join(
            f"{thrown.total} gp" if name == "gold" else f"{name[:3].capitalize()} {thrown.total}"
            for name, thrown in self.in_order
        )

    @property
    def arithmetic(self) -> str:
        faces = "; ".join(shown(thrown.dice) for _, thrown in self.in_order)
        verb = "typed" if self.typed_by else "rolled"
        return f"{self.score_dice} in order, then {GOLD_DICE}; {verb} {faces}"

    def rolled_dice(self) -> list[tuple[int, int]]:
        return [(die.sides, die.face) for _, thrown in self.in_order for die in thrown.dice]

    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        assert dice
        campaign, ref = replay.campaign, self.character.ref
        is_new = campaign.last_added == (replay.seq - 1, ref) and not replay.is_secret
        require(is_new, "Its character was not added just before it.")
        require(self.score_dice == campaign.settings.score_dice, "Its dice are not the campaign's.")
        rolled = dice.throw(partial(roll_up, self.score_dice))
        require(rolled == self.scores, "Its scores are not those that its secret gives.")
        character = campaign.character(ref)
        is_as_rolled = character.sheet_data == sheet_data(as_rolled(character.sheet, rolled))
        require(is_as_rolled, "Its character's sheet does not have what was rolled.")


class RolledUpVoided(InstantVoided):
    kind = "scores.voided"

    @property
    def attempt(self) -> str:
        return "scores and gold"
