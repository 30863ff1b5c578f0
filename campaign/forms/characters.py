import re
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, get_args

from django import forms
from django.db.models import Q
from pydantic import PlainValidator

from campaign.forms.base import DECIMAL, NUMERIC, Form, ValueField, checkbox
from campaign.forms.editing import Adjustment, CountField, EditForm, SignedField
from campaign.forms.named_rolls import NamedRollsField
from campaign.models import Character, Member
from campaign.models.characters import SHEET_FIELDS
from campaign.models.fields import choices
from campaign.rules import catalog
from campaign.rules import sheet as values
from campaign.rules.amounts import parse_number, parse_weight, plain
from campaign.rules.dice import AddedDice
from campaign.rules.plurals import singular
from campaign.rules.sheet import GM_FIELDS
from campaign.rules.tables import current_tables
from campaign.rules.values import Count, Name, Note, Word, between

MOST_CREATURES = 50
Strength = Annotated[Any, PlainValidator(values.parse_strength)]
SHARED = "Players may help themselves"
PRIVATE = "Only its player and the GMs see these. They are not in the history."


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


class SheetFields(Form):
    name = ValueField(Name, required=True)
    ancestry = ValueField(Word, blank="", attrs={"list": "ancestries"})
    character_class = ValueField(Word, "Class", blank="", attrs={"list": "classes"})
    level = ValueField(values.Level, blank=1, initial=1, attrs=NUMERIC)
    strength = ValueField(Strength, attrs={"placeholder": "or 18/76"})
    dexterity = ValueField(values.Score, attrs=NUMERIC)
    constitution = ValueField(values.Score, attrs=NUMERIC)
    intelligence = ValueField(values.Score, attrs=NUMERIC)
    wisdom = ValueField(values.Score, attrs=NUMERIC)
    charisma = ValueField(values.Score, attrs=NUMERIC)
    rolls = NamedRollsField()
    size = forms.TypedChoiceField(
        choices=choices(*get_args(values.Size)),
        initial="medium",
        required=False,
        empty_value="medium",
    )
    move = ValueField(values.Move, "Base move", blank=Decimal(12), initial=12, attrs=DECIMAL)
    save = ValueField(
        values.Save, "Saving throw", attrs=NUMERIC, help_text="Blank: from class and level."
    )
    agility = forms.TypedChoiceField(
        choices=[("", "Ordinary"), *choices(*get_args(values.Agility))],
        required=False,
        empty_value=None,
        help_text="Only used with no Dexterity.",
    )
    proficient = checkbox("Has the jumping proficiency")
    notes = ValueField(
        Note, blank="", rows=3, help_text="Everyone who can see the sheet sees these."
    )
    private_notes = ValueField(Note, blank="", rows=3, help_text=PRIVATE)
    hp: ValueField = SignedField(values.HitPoints, "Hit points", attrs=NUMERIC)
    max_hp = ValueField(values.MaxHitPoints, "Maximum", attrs=NUMERIC)
    ac: ValueField = SignedField(values.ArmorClass, "Armor class")
    xp = ValueField(values.Experience, "Experience", attrs=NUMERIC)
    alignment = ValueField(Word, blank="", attrs={"list": "alignments"})
    body_weight = ValueField(values.Weight, "Body weight, lb", attrs=DECIMAL)
    carries = ValueField(values.Weight, "Carries at full rate, lb", attrs=DECIMAL)
    shared = checkbox(SHARED)
    standing_dice = ValueField(AddedDice, attrs={"placeholder": "1d6+4"})
    running_dice = ValueField(AddedDice, attrs={"placeholder": "3d6+10"})
    high_dice = ValueField(AddedDice, attrs={"placeholder": "1d4+2"})
    ignores_load = checkbox("Exempt from load limits")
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
        owner = self.fields["owner"]
        assert isinstance(owner, SeatField)
        # Whoever has the character now is on the list, or taking it from them would be no change.
        offered = Q(left_at=None) | Q(ref=self.initial.get("owner") or "")
        owner.queryset = member.campaign.members.filter(offered).order_by("name")
        if not member.is_gm:
            for name in ("owner", *GM_FIELDS):
                del self.fields[name]


class NewCharacterForm(SheetFields):
    armor = forms.ChoiceField(
        label="Armor worn",
        required=False,
        choices=[
            ("", "None"),
            *(
                (i.name, f"{i.name} ({plain(i.weight)} lb)")
                for i in catalog.CATALOG
                if i.name in catalog.USUAL_ARMOR
            ),
        ],
    )
    total = ValueField(
        values.Weight,
        "Total load, lb",
        attrs=DECIMAL,
        help_text="Armor included. Leave it blank to list gear next.",
    )

    def sheet(self) -> values.Sheet:
        fields = sheet_fields(self.cleaned_data)
        # A new character is unhurt, so one of the two is enough.
        if fields["hp"] is None:
            fields["hp"] = fields["max_hp"]
        elif fields["max_hp"] is None and fields["hp"] > 0:
            fields["max_hp"] = fields["hp"]
        items = catalog.armor_and_total(catalog.worn_armor(fields["armor"]), fields["total"])
        return values.Sheet(**{n: fields[n] for n in SHEET_FIELDS if n in fields}, items=items)

    def remark(self) -> str:
        """If the armor alone usually weighs more than the total."""
        armor, total = catalog.worn_armor(self.cleaned_data["armor"]), self.cleaned_data["total"]
        if armor is None or total is None or total >= armor.weight:
            return ""
        return (
            f"{armor.name} usually weighs {plain(armor.weight)} lb. It is listed at "
            f"{plain(total)} lb, to keep the total that you gave."
        )


class CreatureForm(NewCharacterForm):
    count = ValueField(Annotated[Count, between(1, MOST_CREATURES)], "How many", attrs=NUMERIC)
    hidden = checkbox(
        "Hidden from the players", help_text="Its jumps are secret until you reveal it."
    )

    def clean(self) -> None:
        """Read "4 goblins" as four of "Goblin"."""
        data = self.cleaned_data
        match = re.fullmatch(r"([0-9]{1,4}) ?[x×]? (.+)", data.get("name") or "")
        if match and not data.get("count"):
            if not 1 <= int(match[1]) <= MOST_CREATURES:
                raise forms.ValidationError(f"Add from 1 to {MOST_CREATURES} creatures at a time.")
            name = singular(match[2])
            data["count"], data["name"] = int(match[1]), name[:1].upper() + name[1:]


class CharacterForm(EditForm[Character], SheetFields):
    level = CountField(values.Level, blank=1, attrs=NUMERIC)
    strength = CountField(Strength, attrs={"placeholder": "or 18/76"})
    dexterity = CountField(values.Score, attrs=NUMERIC)
    constitution = CountField(values.Score, attrs=NUMERIC)
    intelligence = CountField(values.Score, attrs=NUMERIC)
    wisdom = CountField(values.Score, attrs=NUMERIC)
    charisma = CountField(values.Score, attrs=NUMERIC)
    move = CountField(
        values.Move, "Base move", blank=Decimal(12), attrs=DECIMAL, parse=parse_number
    )
    save = CountField(
        values.Save, "Saving throw", attrs=NUMERIC, help_text="Blank: from class and level."
    )
    hp = CountField(values.HitPoints, "Hit points", may_be_negative=True)
    max_hp = CountField(values.MaxHitPoints, "Maximum", attrs=NUMERIC)
    ac = CountField(values.ArmorClass, "Armor class", may_be_negative=True)
    xp = CountField(values.Experience, "Experience", attrs=NUMERIC)
    body_weight = CountField(values.Weight, "Body weight, lb", parse=parse_weight, attrs=DECIMAL)
    carries = CountField(
        values.Weight,
        "Carries at full rate, lb",
        parse=parse_weight,
        attrs=DECIMAL,
        help_text="It carries twice that at half rate.",
    )

    def __init__(self, *args: Any, character: Character, **kwargs: Any) -> None:
        super().__init__(*args, instance=character, **kwargs)
        if character.role != Character.Role.ANIMAL:
            del self.fields["carries"], self.fields["shared"]
        usual = replace(character.sheet(), body_weight=None).body_weight_under(current_tables())
        self.fields["body_weight"].widget.attrs["placeholder"] = plain(usual)

    def values_of(self, instance: Character) -> dict[str, Any]:
        sheet = instance.sheet()
        return {name: getattr(sheet, name) for name in SHEET_FIELDS} | {
            "strength": values.strength_text(sheet.strength, sheet.exceptional),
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
            edits["hp"] = values.healed(now.hp, int(typed.by), edits.get("max_hp", now.max_hp))
        elif "hp" not in edits and now.hp is None and edits.get("max_hp"):
            edits["hp"] = edits["max_hp"]
        return edits
