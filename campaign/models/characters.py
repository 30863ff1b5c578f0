from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from decimal import Decimal
from typing import Any, cast, get_args

from django.db import models
from django.db.models import Q
from django.urls import reverse
from pydantic import TypeAdapter

from campaign.core.amounts import as_stored
from campaign.core.text import bidi_isolate
from campaign.core.value_types import NAME_LENGTH
from campaign.log.chain import commitment, new_secret
from campaign.log.events import Mention
from campaign.log.state import CharacterState
from campaign.models.campaigns import Campaign, Member
from campaign.models.fields import REF_LENGTH, ExactField, choices, new_ref
from campaign.models.history import Seal
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.load import Burden, Jumper
from campaign.sheets.sheet import (
    FIGURES,
    SHEET_FIELDS,
    STORAGE_ROLES,
    Agility,
    Armor,
    ItemKind,
    NamedRoll,
    Role,
    Sheet,
    SheetItem,
    Size,
    Status,
    check_named_rolls,
    is_gms_creature,
    reaches_next_level,
)
from campaign.sheets.usual_rolls import UsualOffer, usual_offer
from campaign.treasure.coins import pile_in_words

BURDEN = TypeAdapter(Burden)
DICE_FIELDS = ("standing_dice", "running_dice", "high_dice")
ITEM_FIELDS = tuple(name for name in SheetItem.__slots__ if name not in ("contents", "ref"))
# A model cannot have a column called `save`, and a character's rolls are those that they made.
COLUMNS = {"save": "saving_throw", "rolls": "named_rolls"}
ITEM_COLUMNS = {name: name for name in ITEM_FIELDS} | {"value": "gp_each"}  # `value` is a method
# Blank in the database, None on a sheet.
OPTIONAL_TEXT = {"agility", "armor", "denomination", *DICE_FIELDS}


def column_value(name: str, value: Any) -> Any:
    if isinstance(value, Decimal):
        return as_stored(value)
    if name == "rolls":
        return [asdict(roll) for roll in check_named_rolls(value)]
    return ("" if value is None else str(value)) if name in OPTIONAL_TEXT else value


def _item_value(columns: dict[str, Any], contents: tuple[SheetItem, ...]) -> SheetItem:
    columns["armor"] = columns["armor"] or None
    columns["denomination"] = columns["denomination"] or None
    columns["value"] = columns.pop("gp_each")
    return SheetItem(**columns, contents=contents)


class Character(models.Model):
    class Role(models.TextChoices):
        ADVENTURER = "adventurer", "Adventurer"
        HIRELING = "hireling", "Hireling"
        CREATURE = "creature", "Creature"
        ANIMAL = "animal", "Pack animal"
        STASH = "stash", "Stash"

    class Status(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        DEAD = "dead"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)
    owner = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="characters")
    seal = models.ForeignKey(Seal, models.RESTRICT, null=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role, default=Role.ADVENTURER)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    present = models.BooleanField(default=True)

    name = models.CharField(max_length=NAME_LENGTH)
    ancestry = models.CharField(max_length=NAME_LENGTH, blank=True)
    character_class = models.CharField("class", max_length=NAME_LENGTH, blank=True)
    level = models.PositiveSmallIntegerField(default=1)
    strength = models.PositiveSmallIntegerField(null=True)
    exceptional = models.PositiveSmallIntegerField(null=True)
    dexterity = models.PositiveSmallIntegerField(null=True)
    constitution = models.PositiveSmallIntegerField(null=True)
    intelligence = models.PositiveSmallIntegerField(null=True)
    wisdom = models.PositiveSmallIntegerField(null=True)
    charisma = models.PositiveSmallIntegerField(null=True)
    agility = models.CharField(max_length=6, blank=True, choices=choices(*get_args(Agility)))
    size = models.CharField(max_length=6, default="medium", choices=choices(*get_args(Size)))
    move = ExactField(default=12)
    saving_throw = models.PositiveSmallIntegerField(null=True)
    proficient = models.BooleanField(default=False)
    standing_dice = models.CharField(max_length=20, blank=True)
    running_dice = models.CharField(max_length=20, blank=True)
    high_dice = models.CharField(max_length=20, blank=True)
    ignores_load = models.BooleanField(default=False)
    notes = models.TextField(blank=True)
    named_rolls = models.JSONField(default=list)
    hp = models.SmallIntegerField("hit points", null=True)
    max_hp = models.PositiveSmallIntegerField("maximum hit points", null=True)
    ac = models.SmallIntegerField("armor class", null=True)
    xp = models.PositiveIntegerField("experience", null=True)
    alignment = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    body_weight = ExactField(null=True)
    carries = ExactField(null=True)
    shared = models.BooleanField(default=False)
    xp_bonus = models.SmallIntegerField("experience bonus", null=True)
    next_level_xp = models.PositiveIntegerField("next level at", null=True)
    # Not part of a `Sheet`, so nothing that records or shows one can give these away.
    private_notes = models.TextField(blank=True, default="")
    usual_rolls = models.JSONField(default=dict)  # the dice of each, when they were last taken
    pinned = models.JSONField(null=True)  # to their player's table; None for the usual choice
    # The names of the armor that was worn when `ac` was set, if they now wear something else.
    armor_at_ac = models.JSONField(null=True)

    # Summed from the items by every change, so that a page of characters reads no items.
    burden = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=1)
    dice_secret = models.CharField(max_length=64, default=new_secret)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "ref"], name="character_ref"),
            models.CheckConstraint(
                condition=Q(exceptional=None) | Q(strength=18, strength__isnull=False),
                name="percentile_needs_18",
            ),
        ]

    def __str__(self) -> str:
        return bidi_isolate(self.name)

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.campaign_id, self.ref])

    @staticmethod
    def columns(fields: dict[str, Any]) -> dict[str, Any]:
        """Sheet fields as columns."""
        return {COLUMNS.get(name, name): column_value(name, v) for name, v in fields.items()}

    @property
    def mention(self) -> Mention:
        return Mention(ref=self.ref, name=self.name)

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def is_away(self) -> bool:
        return self.is_active and not (self.present or self.is_stash)

    @property
    def is_gms_creature(self) -> bool:
        return is_gms_creature(self.role, self.owner_id)

    @property
    def is_hidden(self) -> bool:
        return self.seal is not None and not self.seal.lifted

    @property
    def is_stash(self) -> bool:
        return self.role == self.Role.STASH

    @property
    def is_storage(self) -> bool:
        return self.role in STORAGE_ROLES

    @property
    def is_draft(self) -> bool:
        """A stash that has not been revealed. The history knows nothing of it."""
        return self.is_stash and self.is_hidden

    @property
    def has_hit_points(self) -> bool:
        return self.hp is not None or self.max_hp is not None

    @property
    def is_unfinished(self) -> bool:
        return not (self.character_class or self.has_hit_points)

    @property
    def usual_offer(self) -> UsualOffer | None:
        if self.is_storage or self.role == self.Role.CREATURE:
            return None
        return usual_offer(self.sheet(), self.campaign.carrying.encumbrance, self.usual_rolls)

    @property
    def hit_points(self) -> int:
        """Current hit points. A character with only a maximum is unhurt."""
        return (self.max_hp or 0) if self.hp is None else self.hp

    @property
    def can_jump(self) -> bool:
        """Whether this is someone who could jump at all, whatever their load."""
        has_dice = any(getattr(self, name) for name in DICE_FIELDS)
        return not self.is_stash and (has_dice or not self.is_storage)

    @property
    def is_down(self) -> bool:
        return self.hp is not None and self.hp <= 0

    @property
    def has_reached_next_level(self) -> bool:
        return reaches_next_level(self.xp, self.next_level_xp)

    @property
    def condition(self) -> str:
        """All that players know of a creature's hit points."""
        if self.is_down:
            return "down"
        return "hurt" if self.max_hp is not None and self.hit_points < self.max_hp else ""

    @property
    def is_a_companion(self) -> bool:
        """Whether they belong with the party, be they here or away."""
        return self.is_active and not (self.is_stash or self.is_hidden or self.is_gms_creature)

    @property
    def is_in_the_party(self) -> bool:
        return self.is_a_companion and self.present

    @property
    def is_on_the_march(self) -> bool:
        """Whether they set the pace, and can be given things to carry."""
        return self.is_in_the_party and not self.is_down

    @property
    def commitment(self) -> str:
        return commitment(self.dice_secret)

    @property
    def summary(self) -> str:
        is_race_a_class = self.ancestry.casefold() == self.character_class.casefold()
        parts = ["" if is_race_a_class else self.ancestry, self.character_class]
        words = " ".join(map(bidi_isolate, filter(None, parts)))
        if self.is_storage:
            return words if words and words != self.name else self.get_role_display()
        if self.role == self.Role.CREATURE:
            return words or f"{self.size.capitalize()} creature"
        return (
            f"{words} {self.level}"
            if self.character_class
            else f"{words} level {self.level}".strip()
        )

    def inventory(self) -> tuple[SheetItem, ...]:
        return inventories([self])[self.pk]

    def sheet(self, items: tuple[SheetItem, ...] = (), *, for_gm: bool = False) -> Sheet:
        """As players and the history have it, unless it is `for_gm`."""
        fields: dict[str, Any] = {
            name: getattr(self, COLUMNS.get(name, name)) for name in SHEET_FIELDS
        }
        rolls = tuple(NamedRoll(**roll) for roll in self.named_rolls)
        fields |= {"agility": self.agility or None, "rolls": rolls}
        fields |= {name: parse_dice(fields[name]) if fields[name] else None for name in DICE_FIELDS}
        if self.is_gms_creature and not for_gm:
            fields |= dict.fromkeys(FIGURES)
        return Sheet(**fields, items=items)

    def jumper(self, items: tuple[SheetItem, ...] = (), *, for_gm: bool = False) -> Jumper:
        """Odds need no items; a record or advice does."""
        burden, role = BURDEN.validate_python(self.burden), cast(Role, str(self.role))
        return Jumper(self.sheet(items, for_gm=for_gm), burden, self.campaign.carrying, role=role)

    def state(self, items: tuple[SheetItem, ...] | None = None) -> CharacterState:
        return CharacterState(
            self.sheet(self.inventory() if items is None else items),
            self.owner.ref if self.owner else None,
            cast(Role, str(self.role)),
            cast(Status, str(self.status)),
        )

    def is_editable_by(self, member: Member) -> bool:
        return member.is_gm or self.owner_id == member.pk

    def shows_figures_to(self, member: Member) -> bool:
        return member.is_gm or not self.is_gms_creature

    @property
    def is_loot(self) -> bool:
        """Whether things are taken from it, as from a stash, and not given."""
        return self.is_storage or (self.shared and self.status == self.Status.DEAD)

    def is_open_to(self, member: Member) -> bool:
        """Whether they may take things from it."""
        is_put_away = self.is_stash and not self.is_active  # a dead mule can still be unloaded
        return self.is_editable_by(member) or (self.is_loot and self.shared and not is_put_away)


class Item(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="items")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="contents")
    ref = models.CharField(max_length=REF_LENGTH, default=new_ref)

    name = models.CharField(max_length=NAME_LENGTH)
    weight = ExactField(default=0)
    quantity = models.PositiveIntegerField(default=1)
    kind = models.CharField(max_length=8, default="gear", choices=choices(*get_args(ItemKind)))
    armor = models.CharField(max_length=5, blank=True, choices=choices(*get_args(Armor)))
    denomination = models.CharField(max_length=4, blank=True)
    worn = models.BooleanField(default=False)
    dropped = models.BooleanField(default=False)
    stored = models.BooleanField(default=False)
    container = models.BooleanField(default=False)
    weightless_contents = models.BooleanField(default=False)
    jump_bonus = ExactField(default=0)
    leaping = models.BooleanField(default=False)
    whereabouts = models.CharField(max_length=NAME_LENGTH, blank=True)
    left_at = models.CharField(max_length=REF_LENGTH, blank=True)  # an obstacle's ref
    left_place = models.CharField(max_length=6, blank=True, default="")  # and where there it lies
    gp_each = ExactField(null=True)
    capacity = ExactField(null=True)
    uses = models.PositiveSmallIntegerField(default=1)
    used = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["left_at"], name="item_by_obstacle")]
        constraints = [
            models.CheckConstraint(condition=Q(weight__gte=0), name="weight_is_not_negative"),
            models.CheckConstraint(condition=~Q(parent=models.F("id")), name="not_inside_itself"),
        ]

    def __str__(self) -> str:
        return bidi_isolate(self.name)

    @property
    def in_words(self) -> str:
        return pile_in_words(self.name, self.quantity)

    @staticmethod
    def columns(fields: dict[str, Any]) -> dict[str, Any]:
        """Item fields as columns."""
        return {ITEM_COLUMNS.get(name, name): column_value(name, v) for name, v in fields.items()}

    @classmethod
    def columns_of(cls, item: SheetItem) -> dict[str, Any]:
        return cls.columns({name: getattr(item, name) for name in ITEM_FIELDS})

    def lie_at(self, obstacle: str = "", place: str = "") -> None:
        """Sets where at an obstacle the item lies. With no arguments, it lies at none."""
        self.left_at, self.left_place = obstacle, place

    def value(self) -> SheetItem:
        """This row as a `SheetItem`, without its contents."""
        return _item_value({n: getattr(self, n) for n in ("ref", *ITEM_COLUMNS.values())}, ())


def inventories(characters: Collection[Character]) -> dict[int, tuple[SheetItem, ...]]:
    """The items of many characters, by their primary keys, in one query."""
    inside: defaultdict[tuple[int, int | None], list[dict[str, Any]]] = defaultdict(list)
    rows = Item.objects.filter(character__in=characters)
    for row in rows.values("id", "character", "parent", "ref", *ITEM_COLUMNS.values()):
        inside[row.pop("character"), row.pop("parent")].append(row)

    def contents(owner: int, parent: int | None) -> tuple[SheetItem, ...]:
        held = inside.get((owner, parent), ())
        return tuple(_item_value(row, contents(owner, row.pop("id"))) for row in held)

    return {character.pk: contents(character.pk, None) for character in characters}
