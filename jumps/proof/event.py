"""What a history entry says, as a typed value. A sealed field is simply absent."""

from datetime import datetime
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, TypeAdapter, model_validator

from campaign.proof.chain import GAP, Json
from campaign.rules.errors import Refused, quoted
from campaign.rules.load import Carrying, Jumper
from campaign.rules.sheet import SHEET
from campaign.rules.text import isolated
from campaign.rules.values import NAME_LENGTH, Exact
from jumps.rules.plan import Plan, Terms
from jumps.rules.roll import Die, Outcome, Purpose, Roll

Guarantee = Literal["player", "gm", "unseeded", "typed"]
Source = Literal["server", "typed", "correction", "unknown"]
Ref = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]

DEPENDS_ON_THE_GAP = ("save", "landing", "damage")

_ON_A_JUMP = "jump character"
_ASSESSED = f"{_ON_A_JUMP} terms plan load rule guarantee asked_by"
_ROLLED = f"{_ASSESSED} sheet carrying outcome confirmed_by"
# For each kind: the fields always in the clear, and those that a hidden gap seals.
FIELDS = {
    "campaign.started": ("name", ""),
    "campaign.changed": ("", ""),
    "campaign.labeled": ("", ""),
    "campaign.imported": ("head", ""),
    "campaign.restored": ("head", ""),
    "rules.saved": ("rule toml", ""),
    "invite.made": ("", ""),
    "invite.revoked": ("", ""),
    "member.joined": ("", ""),
    "member.left": ("member", ""),
    "member.removed": ("member", ""),
    "member.role": ("member role", ""),
    "member.password_reset": ("member", ""),
    "sheet.created": ("character sheet", ""),
    "sheet.changed": ("character", ""),
    "obstacle.made": ("obstacle", "gap"),
    "obstacle.changed": ("obstacle", "gap"),
    "obstacle.turned": ("obstacle", ""),
    "obstacle.called": ("obstacle", ""),
    "dice.committed": (_ON_A_JUMP, ""),
    "seal.lifted": ("what", ""),
    "jump.requested": (f"{_ASSESSED} commitment", "gap odds"),
    "jump.ruled": (f"{_ON_A_JUMP} terms", "gap"),
    "jump.declined": (_ON_A_JUMP, ""),
    "jump.withdrawn": (_ON_A_JUMP, ""),
    "jump.rolled": (_ROLLED, "gap odds roll secret"),
    "jump.corrected": (f"{_ROLLED} reason", "gap odds roll secret"),
    "jump.voided": (f"{_ON_A_JUMP} reason", ""),
}


def _in_range(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9000:
        raise Refused("This time is out of range.")
    return moment


class Mention(BaseModel):
    ref: Annotated[str, Field(pattern="^([0-9a-f]{12})?$")]
    name: Text

    def __str__(self) -> str:
        return isolated(self.name)


class RuleMention(BaseModel):
    number: Annotated[int, Field(ge=1, le=10**6)]
    name: Text


class Change(BaseModel):
    field: Text
    before: Text = Field(alias="from")
    after: Text = Field(alias="to")


_Chance = Annotated[str, Field(pattern="^[0-9]{1,2000}(/[1-9][0-9]{0,2000})?$")]


class Chances(BaseModel):
    cleared: _Chance
    caught: _Chance
    fell: _Chance

    @property
    def safe(self) -> Fraction:
        return 1 - Fraction(self.fell)


class Pile(BaseModel):
    name: Text
    quantity: int


class Opening(BaseModel):
    seq: int
    part: str
    salt: str
    value: Json


class Event(BaseModel):
    kind: str
    at: Annotated[AwareDatetime, AfterValidator(_in_range)]
    by: Mention | None
    label: Annotated[Text, Field(max_length=NAME_LENGTH)]
    seals: dict[str, str] = Field(default_factory=dict)
    commits: dict[Ref, str] = Field(default_factory=dict)
    opens: tuple[Opening, ...] = ()

    character: Mention | None = None
    owner: Mention | None = None
    obstacle: Mention | None = None
    member: Mention | None = None
    other: Mention | None = None
    called: tuple[Mention, ...] = ()
    changes: tuple[Change, ...] = ()
    name: Text = ""
    note: Text = ""
    reason: Text = ""
    action: Text = ""
    item: Text = ""
    quantity: int = 1
    contents: tuple[Pile, ...] = ()
    role: Text = ""
    what: Text = ""
    head: Text = ""
    toml: Text = ""
    crossing: Annotated[int, Field(ge=0, le=10**6)] = 0

    jump: Ref | Literal[""] = ""
    replaces: Ref | Literal[""] = ""
    asked_by: Mention | None = None
    confirmed_by: Mention | None = None
    typed_by: Mention | None = None
    in_advance: bool = False
    leaving: tuple[Text, ...] = ()
    faces: tuple[int, ...] = ()
    faces_were: tuple[int, ...] = ()
    own_modifiers: Annotated[int, Field(ge=0)] | None = None  # the last so many are the GM's
    seed: Text = ""
    commitment: Text = ""
    guarantee: Guarantee | None = None
    rule: RuleMention | None = None
    sheet: Json | None = None
    carrying: Carrying | None = None
    load: Exact | None = None
    terms: Terms | None = None
    plan: Plan | None = None
    outcome: Outcome | None = None

    gap: Exact | None = None
    gap_was: Exact | None = None
    odds: Chances | None = None
    roll: Roll | None = None
    secret: Text = ""
    drawn: tuple[Purpose, ...] | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.kind not in FIELDS:
            raise Refused(f"{quoted(self.kind)} is not a kind of entry.")
        clear, sealable = FIELDS[self.kind]
        gap_is_sealed = GAP in self.seals and self.gap is None
        for name in (clear if gap_is_sealed else f"{clear} {sealable}").split():
            if getattr(self, name) is None or getattr(self, name) == "":
                raise Refused(f"It has no {name}.")
        return self

    def source_of(self, die: Die) -> Source:
        """Older corrections do not say which of their dice are new."""
        if self.kind == "jump.corrected" and die.purpose in DEPENDS_ON_THE_GAP:
            if self.drawn is None:
                return "unknown"
            if die.purpose in self.drawn:
                return "correction"
        return "typed" if self.typed_by else "server"

    def jumper(self) -> Jumper:
        return Jumper.of(SHEET.validate_python(self.sheet), self.carrying)


_RECORDABLE: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (Terms, Plan, Roll, Carrying)
}


def recorded(value: Terms | Plan | Roll | Carrying) -> Json:
    data: Json = _RECORDABLE[type(value)].dump_python(value, mode="json")
    return data
