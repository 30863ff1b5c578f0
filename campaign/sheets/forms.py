"""The forms for characters, creatures, stashes, animals and the counts on a sheet."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args, get_origin

from django import forms
from django.db.models import Q
from django.forms import BoundField
from pydantic import PlainValidator

from campaign.core.amounts import GOLD_IN, parse_count, parse_number, parse_weight, plain
from campaign.core.dice.reading import parse_notation
from campaign.core.edit_forms import Adjustment, CountField, EditForm, SignedField
from campaign.core.errors import OutOfDate, Refused
from campaign.core.forms import DECIMAL, NUMERIC, Form, ValueField, checkbox
from campaign.core.text import capitalized
from campaign.core.value_types import Count, LongNote, Name, Note, Word, between, validated
from campaign.gear import catalog
from campaign.gear.catalog_data import ANIMALS, CATALOG
from campaign.models import Character, Member
from campaign.models.fields import choices
from campaign.sheets.fields import SheetField
from campaign.sheets.named_rolls import NamedRollsField, RollsEditForm
from campaign.sheets.plurals import singular
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sheet import (
    ABILITIES,
    GM_FIELDS,
    MOST_HIT_POINTS,
    SHEET_FIELDS,
    HitPoints,
    Sheet,
    Weight,
    healed,
    parse_strength,
    strength_text,
)

MOST_CREATURES = 50
SHARED = SHEET_FIELDS["shared"].label
PRIVATE = "Only its player and the GMs see these. They are not in the history."
CONTRARY = "Its sign says one thing and the button another. Drop the sign."
Strength = Annotated[Any, PlainValidator(parse_strength)]
NewHitPoints = Annotated[Count, between(1, MOST_HIT_POINTS)]


def sheet_fields(cleaned: dict[str, Any]) -> dict[str, Any]:
    fields = dict(cleaned)
    if "strength" in fields:
        fields["strength"], fields["exceptional"] = fields["strength"] or (None, None)
    return fields


class SeatField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, seat: Member) -> str:
        """Two seats can have one name."""
        if seat.left_at:
            return f"{seat} (no longer here)"
        return str(seat) if seat.is_active else f"{seat} (not joined yet)"


def _text_field(declared: SheetField, *, takes_changes: bool) -> ValueField:
    about, plain_type = declared.about, declared.plain_type
    # Strength is typed with its percentile.
    schema = Strength if declared.name == "strength" else declared.type
    attrs = {"placeholder": about.placeholder, "list": about.suggestions}
    if not (about.placeholder or about.is_signed):
        attrs |= {int: NUMERIC, Decimal: DECIMAL}.get(plain_type, {})
    options: dict[str, Any] = {
        "label": declared.label,
        "help_text": about.help,
        "blank": declared.default,
        "initial": declared.default,
        "required": declared.name == "name",
        "attrs": {name: value for name, value in attrs.items() if value},
        "rows": 3 if declared.type == LongNote else 0,
    }
    # A bonus of +10 is written with its sign, and is no change.
    if takes_changes and plain_type in (int, Decimal) and about.unit != "%":
        parse = parse_count if plain_type is int else parse_weight if about.unit else parse_number
        return CountField(schema, parse=parse, may_be_negative=about.is_signed, **options)
    return (SignedField if about.is_signed else ValueField)(schema, **options)


def form_field(declared: SheetField, *, takes_changes: bool) -> forms.Field:
    """The form field for a sheet's field. With `takes_changes`, a number also takes +2 or -2."""
    about = declared.about
    if declared.plain_type is bool:
        return checkbox(declared.label, help_text=about.help)
    if get_origin(declared.plain_type) is Literal:
        blank = [("", about.placeholder)] if declared.default is None else []
        return forms.TypedChoiceField(
            label=declared.label,
            help_text=about.help,
            choices=[*blank, *choices(*get_args(declared.plain_type))],
            initial=declared.default,
            empty_value=declared.default,
            required=False,
        )
    return _text_field(declared, takes_changes=takes_changes)


def _as_on_paper(typed: Any) -> Any:
    """Reads hit points of 7/9, a score of 16 (+2) and an armor class of 5 [14]."""
    data = typed.copy()
    both = re.fullmatch(r" *([-−]?)([0-9]+) */ *([0-9]+) *", data.get("hp", ""))
    if both and data.get("max_hp", "").strip() in ("", both[3]):
        data["hp"], data["max_hp"] = f"{'=-' if both[1] else ''}{both[2]}", both[3]
    for name in data.keys() & {*ABILITIES, "ac"}:
        # A score's has a sign, unlike the percentile in 18(76).
        aside = "-?[0-9]{1,2}" if name == "ac" else "[-+−][0-9]|0"
        data[name] = re.sub(rf"(?<=[0-9]) ?[(\[](?:{aside})[)\]] *$", "", str(data[name]))
    return data


def _hit_points_or_dice(text: str) -> int | str:
    if "d" not in text.lower():
        return int(validated(NewHitPoints, text))
    if (dice := parse_notation(text)).comparison:
        raise Refused("Dice for hit points have no target. For example: d8+1")
    return str(dice)


HitPointsOrDice = Annotated[Any, PlainValidator(_hit_points_or_dice)]


class SheetForm(Form):
    """A form with a field for each one that `Sheet` declares, unless a subclass overrides it."""

    takes_changes = False
    field_order = [
        *("xp", "next_level_xp", "xp_bonus"),
        *("alignment", "body_weight", "size", "move", "save", "agility"),
    ]

    private_notes = ValueField(Note, blank="", rows=3, help_text=PRIVATE)
    role = forms.TypedChoiceField(
        choices=[(role, role.label) for role in Character.Role if role != Character.Role.STASH],
        required=False,
        empty_value=Character.Role.ADVENTURER,
    )
    owner = SeatField(
        Member.objects.none(),
        label="Played by",
        to_field_name="ref",
        empty_label="The GM",
        error_messages={"invalid_choice": "They are no longer in this campaign."},
        required=False,
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.data = _as_on_paper(self.data)
        for name, declared in SHEET_FIELDS.items():
            if name not in (*self.fields, "exceptional", "rolls"):
                self.fields[name] = form_field(declared, takes_changes=self.takes_changes)
        self.order_fields(self.field_order)
        owner = self.fields["owner"]
        assert isinstance(owner, SeatField)
        # Whoever has the character now is on the list, or taking it from them would be no change.
        offered = Q(left_at=None) | Q(ref=self.initial.get("owner") or "")
        owner.queryset = member.campaign.members.filter(offered).order_by("name")
        if not member.is_gm:
            for name in ("owner", *GM_FIELDS):
                del self.fields[name]

    def folded_fields(self) -> list[BoundField]:
        declared = (SHEET_FIELDS[name] for name in self.fields if name in SHEET_FIELDS)
        return [self[field.name] for field in declared if field.about.is_folded]


class NewCharacterForm(SheetForm):
    rolls = NamedRollsField()
    hp = SignedField(HitPoints, "Hit points", attrs=NUMERIC)  # a new one's are seldom below 0
    armor = forms.ChoiceField(label="Armor worn", required=False)
    total = ValueField(
        Weight,
        "Total load, lb",
        attrs=DECIMAL,
        help_text="Armor included. Leave it blank to list gear next.",
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, member=member, **kwargs)
        known = CATALOG[member.campaign.carrying.encumbrance]
        self.suits = {name: known[name] for name in catalog.USUAL_ARMOR}
        weighed = {name: f"{name} ({plain(suit.weight)} lb)" for name, suit in self.suits.items()}
        self.fields["armor"].choices = {"": "None", **weighed}  # type: ignore[attr-defined]

    def sheet(self) -> Sheet:
        fields = sheet_fields(self.cleaned_data)
        # A new character is unhurt, so one of the two is enough.
        if fields["hp"] is None:
            fields["hp"] = fields["max_hp"]
        elif fields["max_hp"] is None and fields["hp"] > 0:
            fields["max_hp"] = fields["hp"]
        items = catalog.armor_and_total(self.suits.get(fields["armor"]), fields["total"])
        return Sheet(**{n: fields[n] for n in SHEET_FIELDS if n in fields}, items=items)

    def remark(self) -> str:
        """A warning if the armor alone usually weighs more than the total given."""
        armor, total = self.suits.get(self.cleaned_data["armor"]), self.cleaned_data["total"]
        if armor is None or total is None or total >= armor.weight:
            return ""
        return (
            f"{armor.name} usually weighs {plain(armor.weight)} lb. It is listed at "
            f"{plain(total)} lb, to keep the total that you gave."
        )


class CreatureForm(NewCharacterForm):
    hp = ValueField(HitPointsOrDice, "Hit points", attrs={"placeholder": "4, or d8-1 to roll"})  # type: ignore[assignment]
    hit_dice = ""
    count = ValueField(Annotated[Count, between(1, MOST_CREATURES)], "How many", attrs=NUMERIC)
    hidden = checkbox(
        "Hidden from the players", help_text="Its rolls are secret until you reveal it."
    )

    def clean(self) -> None:
        """Read "4 goblins" or "goblin x4" as four of "Goblin"."""
        data, typed = self.cleaned_data, self.cleaned_data.get("name") or ""
        if isinstance(data.get("hp"), str):
            self.hit_dice, data["hp"] = data["hp"], None
        if re.match(r"(?i)[0-9]*d[0-9]+\b.* ", typed):
            raise forms.ValidationError("Roll for how many first, and then type the number.")
        match = re.fullmatch(r"(?P<count>[0-9]{1,4}) ?[x×]? (?P<name>.+)", typed)
        match = match or re.fullmatch(r"(?P<name>.+) [x×] ?(?P<count>[0-9]{1,4})", typed)
        if match and not data.get("count"):
            if not 1 <= (count := int(match["count"])) <= MOST_CREATURES:
                raise forms.ValidationError(f"Add from 1 to {MOST_CREATURES} creatures at a time.")
            data["count"], data["name"] = count, capitalized(singular(match["name"]))


class CharacterForm(EditForm[Character], SheetForm):
    takes_changes = True

    def __init__(self, *args: Any, character: Character, **kwargs: Any) -> None:
        super().__init__(*args, instance=character, **kwargs)
        if character.role != Character.Role.ANIMAL:
            del self.fields["carries"], self.fields["shared"]
        usual = replace(character.sheet(), body_weight=None).body_weight_under(current_tables())
        self.fields["body_weight"].widget.attrs["placeholder"] = plain(usual)

    def values_of(self, instance: Character) -> dict[str, Any]:
        sheet = instance.sheet(for_gm=True)  # nobody else can edit a GM's creature
        return {name: getattr(sheet, name) for name in SHEET_FIELDS} | {
            "strength": strength_text(sheet.strength, sheet.exceptional),
            "role": instance.role,
            "private_notes": instance.private_notes,
            "owner": instance.owner.ref if instance.owner else None,
        }

    def edits(self) -> dict[str, Any]:
        edits, now, typed = (
            sheet_fields(super().edits()),
            self.reread(),
            self.cleaned_data.get("hp"),
        )
        if "hp" in edits and isinstance(typed, Adjustment) and now.hp is not None:
            edits["hp"] = healed(now.hp, int(typed.by), edits.get("max_hp", now.max_hp))
        elif "hp" not in edits and now.hp is None and edits.get("max_hp"):
            edits["hp"] = edits["max_hp"]
        if now.has_reached_next_level and (edits.get("level") or 0) > (now.level or 0):
            edits.setdefault("next_level_xp", None)  # that was the figure for this one
        return edits


class NamedRollsForm(RollsEditForm[Character]):
    rolls = NamedRollsField(rows=8)
    rolls.widget.attrs["autofocus"] = True

    def values_of(self, instance: Character) -> dict[str, Any]:
        return {"rolls": instance.sheet().rolls}


class StashFields(Form):
    name = ValueField(
        Name, required=True, attrs={"placeholder": "Party treasure, the cart, the dragon's hoard"}
    )
    shared = checkbox(SHARED, initial=True, help_text="Anyone can always put things in.")
    notes = ValueField(Note, blank="", rows=2, help_text="Everyone who can see it sees these.")
    private_notes = ValueField(
        Note,
        blank="",
        rows=2,
        help_text="Only its owner and the GMs see these. They are not in the history.",
    )


class NewStashForm(StashFields):
    field_order = ["name", "shared", "hidden"]

    hidden = checkbox(
        "Prepare it out of sight",
        help_text="Neither the players nor the history know of it until you reveal it.",
    )

    def __init__(self, *args: Any, member: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not member.is_gm:
            self.withhold("hidden", "Only a GM can prepare a stash out of sight.")

    def stash(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "sheet": Sheet(data["name"], notes=data["notes"], shared=data["shared"]),
            "role": Character.Role.STASH,
            "hidden": data.get("hidden", False),
            "private_notes": data["private_notes"],
        }


class EditStashForm(EditForm[Character], StashFields):
    pass


class AnimalForm(Form):
    kind = forms.ChoiceField(
        choices={
            name: f"{name}: move {sheet.move}, {sheet.carries} lb"
            for name, sheet in ANIMALS.items()
        },
        help_text="It carries that much at its full rate, and twice as much at half rate. "
        "You can change both afterward.",
    )
    name = ValueField(Word, blank="", attrs={"placeholder": "Optional"})
    shared = checkbox(SHARED, initial=True, help_text="Anyone can always load it.")

    def sheet(self) -> Sheet:
        data = self.cleaned_data
        return replace(
            ANIMALS[data["kind"]], name=data["name"] or data["kind"], shared=data["shared"]
        )


class CountForm(Form):
    """A number and a button. With no number, the button takes or adds one.

    Enter is no button, so the number must then say by its sign what it means.
    """

    amount = CountField(Count, attrs={**NUMERIC, "autofocus": ""})
    step = forms.ChoiceField(choices={"-1": "Less", "1": "More", "set": "Set"}, required=False)
    was = forms.IntegerField(required=False)

    def __init__(self, data: Any = None, *args: Any, what: str, **kwargs: Any) -> None:
        self.shown = self.what = what
        if data and what in (*GOLD_IN, "hp", "xp", "ac"):  # people name the unit too: +50 gp
            data, typed = data.copy(), data.get("amount", "").strip().lower()
            if what in GOLD_IN and typed[-2:] in GOLD_IN:
                self.what = typed[-2:]
            data["amount"] = typed.removesuffix(self.what)
        super().__init__(data, *args, **kwargs)

    def clean(self) -> None:
        try:
            self.change = {} if self.errors else self._change()
        except Refused as refusal:
            self.add_error("amount", str(refusal))
        if self.what != self.shown:  # if the form is shown again, it must still name that coin
            self.data["amount"] += self.what  # type: ignore[index]

    def _change(self) -> dict[str, Any]:
        amount, step = self.cleaned_data["amount"], self.cleaned_data["step"]
        says_set = self.data.get("amount", "").strip().startswith("=")
        if isinstance(amount, Adjustment):
            if step == "set":
                raise Refused("A number with a sign is a change. To set one below zero, type =-2.")
            if amount.by * int(step or 0) < 0:
                raise Refused(CONTRARY)
            return {"by": amount.by}
        if step in ("-1", "1"):
            if says_set:
                raise Refused(CONTRARY)
            return {"by": int(step) * (1 if amount is None else amount)}
        if amount is None:
            raise Refused("Type a number.")
        if not (step or says_set):
            raise Refused(f"Choose what to do with {amount:,}, or type -{amount} or +{amount}.")
        if self.what != self.shown:
            raise Refused(f"This is the count of {self.shown}. To set {self.what}, tap that coin.")
        if self.cleaned_data["was"] is None:
            raise OutOfDate
        return {"to": amount, "was": self.cleaned_data["was"]}
