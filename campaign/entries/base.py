"""What every kind of entry has. The history keeps data, so the wording can always improve."""

from abc import abstractmethod
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from campaign.proof.chain import GAP, Json
from campaign.proof.replay import Replay, require
from campaign.rules.errors import Refused, quoted
from campaign.rules.text import isolated
from campaign.rules.values import NAME_LENGTH

Topic = Literal[
    "roll", "request", "ruling", "void", "sheet", "obstacle", "rules", "people", "proof"
]
Ref = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
RequiredText = Annotated[Text, Field(min_length=1)]

ENTRY_KINDS: dict[str, type["Event"]] = {}


def _in_range(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9000:
        raise Refused("This time is out of range.")
    return moment


class Mention(BaseModel):
    ref: Annotated[str, Field(pattern="^([0-9a-f]{12})?$")]
    name: Text

    def __str__(self) -> str:
        return isolated(self.name)


class Event(BaseModel):
    """What an entry says. A subclass that sets `kind` is a kind of entry; nothing else lists it."""

    # Schemas are built on first use, so that a short command pays only for the kinds it meets.
    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True, defer_build=True)

    kind: ClassVar[str]
    topic: ClassVar[Topic]
    is_news: ClassVar[bool] = False  # whether it is sent by mail and to Discord
    can_be_secret: ClassVar[bool] = True
    # The fields that a hidden gap seals, and those of them that it must have when they are open.
    gap_fields: ClassVar[tuple[str, ...]] = ()
    required_gap_fields: ClassVar[tuple[str, ...]] = ()

    # `services.log.append` sets these four.
    at: Annotated[AwareDatetime, AfterValidator(_in_range)] = Field(
        default_factory=lambda: datetime.now(UTC)
    )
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

    @property
    def has_hidden_gap(self) -> bool:
        return GAP in self.seals

    @property
    def author(self) -> str:
        return str(self.by or "Farledge")

    @abstractmethod
    def sentence(self) -> str:
        """What happened, in words."""

    def details(self) -> list[str]:
        """The lines that follow the sentence in a post or a notification."""
        return []

    def check(self, replay: Replay) -> None:
        """Raise `Refused` unless it follows from the entries before it."""

    def filters(self) -> dict[str, str]:
        """What the history can be filtered by, named as the columns of `Entry` are."""
        found = {name: mention.ref for name, mention in self._subjects().items()}
        return {**found, "person": self.by.ref if self.by else ""}

    def cells(self) -> dict[str, object]:
        """Its own cells in the history's spreadsheet, by their headings."""
        return {name: mention.name for name, mention in self._subjects().items()}

    def _subjects(self) -> dict[str, Mention]:
        return {name: m for name in ("character", "obstacle") if (m := vars(self).get(name))}
