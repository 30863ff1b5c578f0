import re
from dataclasses import replace
from typing import Any

from django import forms

from campaign.core.amounts import plain
from campaign.core.forms import DECIMAL, Form, ValueField, checkbox
from campaign.core.value_types import Note, Word
from campaign.gear.leaving_behind import Drops
from campaign.models import Member
from campaign.sheets.sheet import Bonus
from jumps.jump.approach import Approach
from jumps.jump.assessment import Manner, Ruling
from jumps.jump.kind import JumpAsk
from jumps.models import Obstacle
from jumps.obstacles.kinds import USUAL_KIND
from jumps.rolls.forms import SEED_PATTERN, SEND_AGAIN, TypedFaces
from jumps.rules.limits import Gap, Points
from jumps.rules.plan import Modifier

SIGNED = {"placeholder": "-2 or +1"}


def drops_code(drops: Drops) -> str:
    return ",".join(f"{ref}:{count}" for ref, count in drops.items())


def drops_in(code: str) -> Drops:
    return {ref: int(count) for ref, count in re.findall(r"([0-9a-f]{12}):([0-9]{1,7})", code)}


class GapField(ValueField):
    def to_python(self, value: Any) -> Any:
        """Refuses a signed gap. Elsewhere +2 is a change, and here it would quietly mean 2 ft."""
        if str(value).lstrip().startswith("+"):
            raise forms.ValidationError("Type the whole gap, with no sign.")
        return super().to_python(value)


class TermsForm(Form):
    """What a player asks for and a GM may correct."""

    use_required_attribute = False  # "Show the odds" must work on a form that is not filled in yet

    kind = forms.ChoiceField(
        label="Kind of jump",
        widget=forms.RadioSelect,
        error_messages={
            "invalid_choice": "That is not on offer here. The obstacle or rule may have changed."
        },
    )
    gap = GapField(
        Gap,
        "Gap, ft",
        required=True,
        attrs=DECIMAL,
        error_messages={"required": "Type the gap, or choose an obstacle."},
    )
    modifier = ValueField(Bonus, "Modifier, ft", attrs=SIGNED)
    reason = ValueField(Word, "Reason", blank="", attrs={"placeholder": "Wet stone"})
    faces = ValueField(
        TypedFaces,
        "Physical dice",
        blank=(),
        attrs={"placeholder": "3 4"},
        help_text="The faces in the order rolled. Leave this blank and the server rolls.",
    )

    def __init__(
        self,
        *args: Any,
        member: Member,
        kinds: tuple[str, ...],
        obstacle: Obstacle | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.kinds, words = kinds, (obstacle.kind if obstacle else USUAL_KIND).words
        self.fields["kind"].choices = [(k, k.capitalize()) for k in kinds]  # type: ignore[attr-defined]
        self.fields["gap"].label = (
            "Gap or height, ft" if "high" in kinds else f"{words.size.capitalize()}, ft"
        )
        if not words.unit:
            self.fields["modifier"] = ValueField(
                Points, "Modifier, points", attrs=SIGNED, help_text="Each is 5%, and a plus helps."
            )
            self.fields["faces"].widget.attrs["placeholder"] = "12"
        if not member.campaign.typed_dice:
            self.withhold("faces", "This campaign does not allow physical dice. " + SEND_AGAIN)
        if not member.is_gm:
            for name in ("modifier", "reason"):
                self.withhold(name, "Only a GM can add a modifier. " + SEND_AGAIN)

    @property
    def has_choice_of_kind(self) -> bool:
        return len(self.kinds) != 1 or bool(self["kind"].errors)

    @property
    def layout(self) -> str:
        """Changes with the rule or the settings, if an open page would need other fields."""
        return " ".join([*self.fields, *self.kinds])

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        amount, reason = self.cleaned_data.get("modifier"), self.cleaned_data.get("reason")
        return (Modifier(reason or "GM's modifier", amount),) if amount else ()

    def ruling(self) -> Ruling:
        reason = "" if self.modifiers else self.cleaned_data.get("reason", "")
        return Ruling(modifiers=self.modifiers, reason=reason)

    def is_ready_to_roll(self) -> bool:
        """A preview can do without the modifier's reason; a roll cannot."""
        if self.is_valid() and self.modifiers and not self.cleaned_data["reason"]:
            self.add_error("reason", "Say what the modifier is for.")
        return self.is_valid()


class AskForm(TermsForm):
    note = ValueField(Note, "Note", blank="", rows=2)
    secret = checkbox("Secret: only GMs see this roll, until one reveals it")
    roped = checkbox("Tie a rope on")
    carrying = forms.ChoiceField(
        label="Carry someone",
        required=False,
        error_messages={"invalid_choice": "They are no longer beside you. Choose again."},
    )
    leave = forms.CharField(required=False)
    client_seed = forms.RegexField(SEED_PATTERN, required=False)
    commitment = forms.CharField(required=False)

    def __init__(self, *args: Any, approach: Approach) -> None:
        member, obstacle, companions = approach.member, approach.obstacle, approach.companions
        initial = {"kind": approach.usual_style, "roped": approach.position.keeps_the_rope}
        super().__init__(
            *args, member=member, kinds=approach.styles, obstacle=obstacle, initial=initial
        )
        self.approach, self.companions = approach, {each.ref: each for each in companions}
        if "leave_instead" in self.data:  # a button beside a suggestion
            self.data = {**dict(self.data.items()), "leave": self.data["leave_instead"]}
        who = [
            (each.ref, f"{each}, {plain(each.jumper().weight_as_passenger)} lb")
            for each in companions
        ]
        self.fields["carrying"].choices = [("", "Nobody"), *who]  # type: ignore[attr-defined]
        if not obstacle:
            self.withhold("carrying", "Only a jump at an obstacle can carry someone. " + SEND_AGAIN)
        if not (obstacle and obstacle.words.rope):
            self.withhold("roped", "A rope is no help here. " + SEND_AGAIN)
        self.fields["gap"].required = not self.is_preview
        self.fields["gap"].widget.attrs["autofocus"] = not (self.is_bound or approach.offered)
        if obstacle:
            del self.fields["gap"]
        if not member.is_gm:
            self.withhold("secret", "Only a GM can make it secret. " + SEND_AGAIN)
            if obstacle and obstacle.is_hidden:
                self.withhold(
                    "faces", "While its size is hidden, only a GM can type dice. " + SEND_AGAIN
                )

    def clean_leave(self) -> Drops:
        return drops_in(self.cleaned_data["leave"])

    def manner(self) -> Manner:
        data = self.cleaned_data if self.is_bound else self.initial
        passenger = self.companions.get(data.get("carrying", ""))
        return Manner(self.approach.obstacle, data.get("roped", False), passenger)

    @property
    def is_preview(self) -> bool:
        return "preview" in self.data or "leave_instead" in self.data

    @property
    def needs_the_gm(self) -> bool:
        """Whether it asks for more than an approval in advance covers."""
        manner = self.manner()
        return bool(manner.roped or manner.passenger or self.data.get("faces"))

    @property
    def rolls_at_once(self) -> bool:
        return self.approach.member.is_gm or (self.approach.is_approved and not self.needs_the_gm)

    @property
    def would_roll_unannounced(self) -> bool:
        """Whether this would roll though the button says Ask, as it may without JavaScript."""
        return "waits" in self.data and self.rolls_at_once and not self.approach.member.is_gm

    def ask(self, seen: int) -> JumpAsk:
        data, manner = self.cleaned_data, self.manner()
        return JumpAsk(
            self.approach.character,
            data["kind"],
            data.get("gap"),
            manner.obstacle,
            note=data["note"],
            drops=data["leave"],
            faces=data.get("faces", ()),
            secret=data.get("secret", False),
            client_seed=data["client_seed"],
            commitment=data["commitment"],
            seen=seen,
            roped=manner.roped,
            passenger=manner.passenger,
        )


class RulingForm(TermsForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["gap"].required = False
        self.fields["gap"].widget.attrs["placeholder"] = "same"

    def ruling(self) -> Ruling:
        data = self.cleaned_data
        return replace(super().ruling(), kind=data.get("kind"), gap=data.get("gap"))


class CorrectionForm(Form):
    gap = GapField(Gap, required=True, attrs=DECIMAL)
    reason = ValueField(Note, "Why", required=True)

    def __init__(self, *args: Any, size: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["gap"].label = f"The right {size}, ft"
