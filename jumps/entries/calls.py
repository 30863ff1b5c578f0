"""A GM's call for a roll, and its end."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from campaign.entries.base import Event, Mention, Ref, Text
from campaign.entries.changes import MOST_LISTED, listed
from campaign.proof.replay import Replay, require
from campaign.proof.state import CampaignState
from campaign.rules.notation import parse_notation
from campaign.rules.text import because, isolated, with_and
from jumps.entries.rolls import OUT_OF_PLAY
from jumps.rules.checks import LARGEST_MODIFIER, Attempt, Check


class Attempted(Event):
    """An entry that says what is rolled. Its fields are those of an `Attempt`."""

    sheet_check: Check | Literal[""] = Field("", alias="check")
    named: Text = ""
    notation: Text = ""
    modifier: Annotated[int, Field(ge=-LARGEST_MODIFIER, le=LARGEST_MODIFIER)] = 0
    note: Text = ""

    @staticmethod
    def fields_of(attempt: Attempt) -> dict[str, object]:
        """Only those that it uses."""
        given = (attempt.check, attempt.named, attempt.dice, attempt.modifier)
        names = ("check", "named", "notation", "modifier")
        return {name: value for name, value in zip(names, given, strict=True) if value}

    @cached_property
    def terms(self) -> Attempt:
        return Attempt(self.sheet_check, self.named, self.notation, self.modifier)

    def repeated(self) -> dict[str, object]:
        """The fields for a later entry about the same thing."""
        return self.fields_of(self.terms) | {"note": self.note}

    @property
    def attempt(self) -> str:
        return f"{self.terms} (“{isolated(self.note)}”)" if self.note else str(self.terms)


class OpenCall(NamedTuple):
    event: "CallMade"
    waiting: set[str]  # the characters' refs


@dataclass
class CallsSoFar:
    open: dict[str, OpenCall] = field(default_factory=dict)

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
    def names(self) -> str:
        names = [str(character) for character in self.called]
        return with_and(names) if len(names) <= MOST_LISTED else listed(names)

    def filters(self) -> dict[str, str]:
        """The column for a character holds only one."""
        only = {"character": self.called[0].ref} if len(self.called) == 1 else {}
        return super().filters() | only | {"jump": self.call}

    def check(self, replay: Replay) -> None:
        require(replay.start, "It is in format 2, but no starting state came before it.")
        for character in self.called:
            replay.campaign.named_character(character)


class CallMade(CallEvent):
    kind = "call.made"

    named: Literal[""] = ""
    blind: bool = False

    def sentence(self) -> str:
        blind = " blind" if self.blind else ""
        return f"{self.author} called on {self.names} to roll{blind}: {self.attempt}."

    def check_state(self, replay: Replay) -> None:
        require(not replay.stored.get(f"call {self.call}"), "This call was made before.")
        replay.stored[f"call {self.call}"] = True
        if self.terms.dice:
            parse_notation(self.terms.dice)
        refs = {character.ref for character in self.called}
        require(len(refs) == len(self.called), "It calls on a character twice.")
        for ref in refs:
            require(replay.campaign.character(ref).status == "active", OUT_OF_PLAY)
            require(not replay.seals.is_hidden(f"character {ref}"), "It names a hidden creature.")
        replay.state(CallsSoFar).open[self.call] = OpenCall(self, refs)


class CallEnded(CallEvent):
    kind = "call.ended"

    reason: Text = ""

    @property
    def is_skip(self) -> bool:
        return len(self.called) == 1 and not self.reason

    def sentence(self) -> str:
        if self.is_skip:
            return f"{self.author} skipped {self.names}'s {self.attempt}."
        return (
            f"{self.author} ended the call on {self.names}: {self.attempt}.{because(self.reason)}"
        )

    def check_author(self, campaign: CampaignState) -> None:
        is_allowed = all(campaign.may_act_for(self.by, each.ref) for each in self.called)
        require(is_allowed, "It was done by neither the character's player nor a GM.")

    def check_state(self, replay: Replay) -> None:
        for character in self.called:
            made = replay.state(CallsSoFar).stop_waiting(self.call, character)
            require(made.repeated() == self.repeated(), "It is not the roll that was called for.")
