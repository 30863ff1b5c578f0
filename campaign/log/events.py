"""The base of every event, and the event that lifts a seal.

The history keeps data and not sentences, so the wording can always improve.
"""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from datetime import UTC, datetime, timedelta
from operator import not_
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from campaign.core.errors import Refused, quoted, require
from campaign.core.text import bidi_isolate, list_names
from campaign.core.value_types import NAME_LENGTH, Ref, RequiredText, Text
from campaign.log import chain
from campaign.log.chain import GAP, WHOLE, Json
from campaign.log.replay import Replay
from campaign.log.state import CampaignState

NOTABLE = "notable"  # the `outcome` column of an entry that is no roll, but is told with the rolls
AT_ONCE = timedelta(seconds=10)  # between two entries of one action
ENTRY_KINDS: dict[str, type["Event"]] = {}

Topic = Literal[
    "roll",
    "dice",
    "request",
    "ruling",
    "void",
    "sheet",
    "obstacle",
    "rules",
    "people",
    "proof",
    "clock",
]


def _in_range(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 9000:
        raise Refused("This time is out of range.")
    return moment


# For a field that an entry holds only when it says something.
UnlessEmpty = Field(exclude_if=not_)
UnlessNone = Field(exclude_if=lambda value: value is None)

Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]


class Mention(BaseModel):
    ref: Annotated[str, Field(pattern="^([0-9a-f]{12})?$")]
    name: Text

    def __str__(self) -> str:
        return bidi_isolate(self.name)


class Event(BaseModel):
    """What an entry says. A subclass that sets `kind` is a kind of entry; nothing else lists it."""

    # Schemas are built on first use, so that a short command pays only for the kinds it meets.
    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True, defer_build=True)

    kind: ClassVar[str]
    topic: ClassVar[Topic]
    is_news: ClassVar[bool] = False  # whether it is announced, and sent by mail and to Discord
    # The fields that a hidden gap or a blind roll seals, and those of them that it cannot lack.
    gap_fields: ClassVar[tuple[str, ...]] = ()
    required_gap_fields: ClassVar[tuple[str, ...]] = ()
    # The field that it has once the full checks have begun, and did not have in format 1.
    state_field: ClassVar[str] = ""
    is_starting_state: ClassVar[bool] = False
    # Whether a restore may write it with no author, to take away access that the backup had.
    may_be_by_a_restore: ClassVar[bool] = False

    # `record` sets these five.
    chain_at: Moment = Field(alias="at", default_factory=lambda: datetime.now(UTC))  # never falls
    clock: Moment | None = None  # what the server's clock said, if that was earlier
    by: Mention | None = None
    label: Annotated[Text, Field(max_length=NAME_LENGTH)] = ""
    seals: dict[str, str] = Field(default_factory=dict)

    commits: dict[Ref, str] = Field(default_factory=dict)

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls) and ENTRY_KINDS.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"Two kinds of entry are called {cls.kind}.")

    @classmethod
    def read(cls, body: Json) -> Self:
        """A stored body, as the class of its kind. A sealed field is simply absent."""
        for key in ("kind", "at", "by", "label"):
            require(key in body, f"It has no {key}.")
        found = ENTRY_KINDS.get(str(body["kind"]))
        if found is None or not issubclass(found, cls):
            raise Refused(f"{quoted(body['kind'])} is not a kind of entry that this version knows.")
        return found.model_validate(body, extra="ignore", by_name=False)

    @model_validator(mode="after")
    def _has_its_gap(self) -> Self:
        missing = [name for name in self.required_gap_fields if getattr(self, name) in (None, "")]
        is_sealed = self.has_hidden_gap and len(missing) == len(self.required_gap_fields)
        if missing and not is_sealed:
            raise Refused(f"It has no {missing[0]}.")
        return self

    def data(self) -> Json:
        """The fields that it was given, as an entry holds them."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    def committing_to(self, commits: dict[str, str]) -> Self:
        """A copy that publishes these commitments, by the ref of each holder."""
        return self.model_copy(update={"commits": commits})

    @property
    def at(self) -> datetime:
        """When it happened."""
        return self.clock or self.chain_at

    @property
    def has_hidden_gap(self) -> bool:
        return GAP in self.seals

    @property
    def author(self) -> str:
        return str(self.by or "Farledge")

    def is_by(self, ref: str | None) -> bool:
        return self.by is not None and self.by.ref == ref

    @abstractmethod
    def sentence(self) -> str:
        """What happened, in words."""

    @property
    def action_key(self) -> Hashable:
        """Equal among the entries that one action makes for several characters. Otherwise None."""
        return None

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        """What that whole action did, in words. `events` begins with this one."""
        return self.sentence()

    def details(self) -> list[str]:
        """The lines that follow the sentence in a post or a notification."""
        return []

    @property
    def secret_subject(self) -> str:
        """What it is about, if that is a thing which may be secret. See `replay.Seals`."""
        return ""

    @property
    def gap_subject(self) -> str:
        """The ref of the thing whose seal covers this event's `gap_fields`."""
        obstacle = self._subjects().get("obstacle")
        is_about_it = obstacle and (self.has_hidden_gap or self.required_gap_fields)
        return f"gap {obstacle.ref}" if obstacle and is_about_it else ""

    def follow(self, replay: Replay) -> None:
        """Raise `Refused` unless it follows from the entries before it, and then apply it."""
        require(self.chain_at >= replay.at, "It is dated before the entry that it follows.")
        require(not self.clock or self.clock < self.chain_at, "Its clock was not behind.")
        replay.at = self.chain_at
        replay.is_restoring &= self.by is None
        self._check_seals(replay)
        self.begin(replay)
        self._check_shape(replay)
        if replay.start:
            require(self.label == replay.campaign.label, "Its label is not the one then set.")
            if not (replay.is_restoring and self.may_be_by_a_restore):
                self.check_author(replay.campaign)
            self.check_state(replay)
            holders = self.commitment_holders(replay)
            require(self.commits.keys() == holders, "It does not make the commitments it should.")
        self.check(replay)
        replay.commitments.add(self.commits, replay.seq)

    def begin(self, replay: Replay) -> None:
        """Set whatever its own checks are measured against."""

    def check_author(self, campaign: CampaignState) -> None:
        campaign.require_gm(self.by)

    def check_state(self, replay: Replay) -> None:
        """The full checks, against the campaign as rebuilt, which it then updates."""

    def commitment_holders(self, replay: Replay) -> set[str]:
        """The refs that its `commits` must have."""
        return set()

    def check(self, replay: Replay) -> None:
        """The checks that an entry of any format allows."""

    def _check_seals(self, replay: Replay) -> None:
        subjects = {WHOLE: self.secret_subject} if self.secret_subject else {}
        if self.gap_subject:
            subjects[GAP] = self.gap_subject
        require(WHOLE in subjects or not replay.is_secret, "An entry of its kind cannot be sealed.")
        require(self.seals.keys() <= subjects.keys() - {WHOLE}, "It seals what cannot be hidden.")
        replay.seals.note(replay.seq, subjects, {WHOLE: replay.is_secret, GAP: self.has_hidden_gap})

    def _check_shape(self, replay: Replay) -> None:
        if replay.seq in replay.start:
            require(self.is_starting_state, "It comes in the middle of the starting state.")
        elif self.state_field and getattr(self, self.state_field) is not None:
            require(replay.start, "It is in format 2, but no starting state came before it.")
            require(not self.is_starting_state, "It is a second starting state.")
        elif self.state_field:
            require(not replay.start, "It is in the old shape, after the full checks began.")

    def filters(self) -> dict[str, str]:
        """What the history can be filtered by, named as the columns of `Entry` are."""
        found = {name: mention.ref for name, mention in self._subjects().items()}
        others = " ".join(mention.ref for mention in self.other_characters)
        return {**found, "others": others, "person": self.by.ref if self.by else ""}

    @property
    def other_characters(self) -> Sequence[Mention]:
        """Those whom it is about, besides any `character`."""
        return ()

    def cells(self) -> dict[str, object]:
        """Its own cells in the history's spreadsheet, by their headings."""
        return {name: mention.name for name, mention in self._subjects().items()}

    def _subjects(self) -> dict[str, Mention]:
        return {name: m for name in ("character", "obstacle") if (m := vars(self).get(name))}


def is_one_action(earlier: Event, later: Event) -> bool:
    is_alike = later.action_key is not None and later.action_key == earlier.action_key
    return is_alike and later.by == earlier.by and abs(later.at - earlier.at) <= AT_ONCE


class Opening(BaseModel):
    seq: int
    part: str
    salt: str
    value: Json


class SealLifted(Event):
    kind = "seal.lifted"
    topic = "proof"
    is_news = True

    what: RequiredText  # "gap", "creature", "result", or a kind of roll
    opens: tuple[Opening, ...] = ()
    character: Mention | None = None
    obstacle: Mention | None = None
    roll_ref: Ref | Literal[""] = Field("", alias="jump")

    def sentence(self) -> str:
        if self.what == "gap":
            return f"{self.author} revealed the gap at {self.obstacle}."
        if not self.roll_ref:
            return f"{self.author} revealed {self.character}."
        whose = f"{self.character}'s" if self.character else "a"
        roll = "blind roll" if self.what == "result" else f"secret {bidi_isolate(self.what)}"
        return f"{self.author} revealed {whose} {roll}."

    @property
    def action_key(self) -> Hashable:
        return "blind rolls" if self.what == "result" else None

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        rollers = list_names(dict.fromkeys(str(e.character) for e in events if e.character))
        return f"{self.author} revealed {len(events)} blind rolls{rollers and f', for {rollers}'}."

    @property
    def subject(self) -> str:
        """See `replay.Seals`."""
        if self.what == "gap":
            return f"gap {self.obstacle and self.obstacle.ref}"
        if self.roll_ref:
            return f"{'result' if self.what == 'result' else 'roll'} {self.roll_ref}"
        return f"character {self.character and self.character.ref}"

    def commitment_holders(self, replay: Replay) -> set[str]:
        kind, _, ref = self.subject.partition(" ")
        return {ref} if kind == "character" else set()

    def check(self, replay: Replay) -> None:
        for opening in self.opens:
            sealed = replay.stored.get(f"part {opening.seq} {opening.part}")
            require(sealed, f"It reveals a part of entry {opening.seq} that this file withholds.")
            fits = sealed == chain.part_digest(dict(opening))
            require(fits, "What it reveals is not what was sealed.")
        opened = {(opening.seq, opening.part) for opening in self.opens}
        is_whole = opened == set(replay.seals.lift(self.subject))
        require(is_whole, "It does not open exactly what was sealed of the thing that it reveals.")

    def filters(self) -> dict[str, str]:
        return super().filters() | {"roll_ref": self.roll_ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump id": self.roll_ref}
