"""A character at one moment: what rolls record, files hold and the engine reads."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from math import ceil
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, ConfigDict, FailFast, Field, TypeAdapter, ValidationInfo

from campaign.core.amounts import ZERO, counted, parse_count
from campaign.core.dice.notation import Line
from campaign.core.dice.reading import LONGEST_TEXT, parse_roll
from campaign.core.dice.released import as_released, was_rollable
from campaign.core.errors import Refused, quoted
from campaign.core.text import bidi_isolate, visible
from campaign.core.value_types import (
    AS_RECORDED,
    AS_STORED,
    AnyCase,
    Count,
    Feet,
    Gold,
    LongNote,
    Name,
    Number,
    Percent,
    Pounds,
    Word,
    between,
    text_of,
)
from campaign.sheets.fields import About, declared_on
from campaign.sheets.jump_dice import AddedDice
from campaign.sheets.rule_tables import Tables, current_tables
from campaign.sheets.spellings import class_names, match_ancestry

MOST_ITEMS = 2000
DEEPEST_NESTING = 10
HEAVIEST = 100_000
LARGEST_QUANTITY = 1_000_000
LARGEST_JUMP_BONUS = 100
FASTEST = 100
MOST_HIT_POINTS = 10_000
MOST_EXPERIENCE = 100_000_000
HIGHEST_VALUE = 10_000_000
MOST_PINS = 8
MOST_NAMED_ROLLS = 50
MOST_USES = 1000
TOO_DEEP = f"Containers can nest at most {DEEPEST_NESTING} deep."

Ability = Literal["strength", "intelligence", "wisdom", "dexterity", "constitution", "charisma"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
Armor = Literal["light", "mail", "plate"]
Role = Literal["adventurer", "hireling", "creature", "animal", "stash"]
STORAGE_ROLES = ("animal", "stash")  # those that hold things for other people
Status = Literal["active", "retired", "dead"]
Size = Literal["tiny", "small", "medium", "large", "huge"]
Agility = Literal["nimble", "clumsy"]
ItemKind = Literal["gear", "weapon", "armor", "treasure", "bundle"]
Denomination = Literal["pp", "gp", "ep", "sp", "cp", "gems"]
DENOMINATIONS: tuple[Denomination, ...] = get_args(Denomination)

Score = Annotated[Count, between(1, 25)]
Percentile = Annotated[Count, between(1, 100)]
Level = Annotated[Count, between(0, 40)]
Save = Annotated[Count, between(1, 20)]
MoveRate = Annotated[Number, between(0, FASTEST)]
Weight = Annotated[Pounds, between(0, HEAVIEST)]
Quantity = Annotated[Count, between(0, LARGEST_QUANTITY)]
Uses = Annotated[Count, between(1, MOST_USES)]
Used = Annotated[Count, between(0, MOST_USES)]
Bonus = Annotated[Feet, between(-LARGEST_JUMP_BONUS, LARGEST_JUMP_BONUS)]
Value = Annotated[Gold, between(0, HIGHEST_VALUE)]
HitPoints = Annotated[Count, between(-MOST_HIT_POINTS, MOST_HIT_POINTS)]
MaxHitPoints = Annotated[Count, between(0, MOST_HIT_POINTS)]
ArmorClass = Annotated[Count, between(-100, 100)]
Experience = Annotated[Count, between(0, MOST_EXPERIENCE)]
ExperienceBonus = Annotated[Percent, between(-100, 100)]


@dataclass(frozen=True, slots=True)
class SheetItem:
    __pydantic_config__ = ConfigDict(extra="forbid")

    name: Name
    weight: Weight = ZERO
    quantity: Quantity = 1
    kind: Annotated[ItemKind, AnyCase] = "gear"
    armor: Annotated[Armor | None, AnyCase] = None
    denomination: Annotated[Denomination | None, AnyCase] = None
    worn: bool = False
    dropped: bool = False
    stored: bool = False
    container: bool = False
    weightless_contents: bool = False
    jump_bonus: Bonus = ZERO
    leaping: bool = False
    whereabouts: Word = ""
    contents: Annotated[tuple["SheetItem", ...], FailFast()] = ()
    # Ties advice back to a stored item. It is never written to a file or a record.
    ref: Annotated[str, Field(exclude=True)] = ""
    value: Value | None = None  # in gp, each
    capacity: Weight | None = None
    uses: Uses = 1  # of each one
    used: Used = 0  # of the one that is open

    def __post_init__(self) -> None:
        if self.used >= self.uses:
            raise Refused(
                f"It has {counted(self.uses, 'use')}, so fewer must be used.", field="used"
            )

    @property
    def is_worn_suit(self) -> bool:
        return self.worn and bool(self.armor)

    @property
    def uses_left(self) -> int:
        return max(self.quantity * self.uses - self.used, 0)

    @property
    def is_container(self) -> bool:
        return bool(self.container or self.contents or self.weightless_contents or self.capacity)

    @property
    def is_put_down(self) -> bool:
        return self.dropped or self.stored

    @property
    def is_bulk(self) -> bool:
        """Unlisted weight, which comes apart by the pound."""
        return (
            self.kind == "bundle" and self.quantity == 1 and self.weight > 1 and not self.contents
        )

    @property
    def pieces(self) -> int:
        return ceil(self.weight) if self.is_bulk else self.quantity

    def portion(self, pieces: int) -> str:
        """Describes that many pieces of this item."""
        if self.is_bulk and pieces < self.pieces:
            return f"{pieces:,} lb of {bidi_isolate(self.name)}"
        return (
            f"{pieces:,} × {bidi_isolate(self.name)}"
            if self.quantity > 1
            else bidi_isolate(self.name)
        )

    def split(self, pieces: int) -> tuple["SheetItem", "SheetItem | None"]:
        """Splits this into that many pieces, and the rest if there is any, with the open one."""
        if pieces >= self.pieces:
            return self, None
        if self.is_bulk:
            return replace(self, weight=Decimal(pieces)), replace(self, weight=self.weight - pieces)
        return replace(self, quantity=pieces, contents=(), used=0), replace(
            self, quantity=self.quantity - pieces
        )


def _rollable(text: str, info: ValidationInfo) -> str:
    if not (info.context in (AS_RECORDED, AS_STORED) and was_rollable(text)):
        parse_roll(text)
    return text


@dataclass(frozen=True, slots=True)
class NamedRoll:
    __pydantic_config__ = ConfigDict(extra="forbid")

    name: Annotated[Name, AfterValidator(visible)]
    dice: Annotated[str, text_of(LONGEST_TEXT, required=True), AfterValidator(_rollable)]

    def line(self, tables: Tables | None = None) -> Line:
        is_released = (tables or current_tables()).notation == 1
        return as_released(self.dice) if is_released else parse_roll(self.dice).line

    @property
    def is_unseen(self) -> bool:
        return parse_roll(self.dice).is_unseen

    @property
    def is_a_save(self) -> bool:
        return bool(re.search(r"(?i)\bsav(e|ing)\b|^vs\b", self.name))


def save_roll(against: str, target: object) -> NamedRoll:
    return NamedRoll(f"Save vs {against}", f"d20>={target}")


def check_named_rolls(rolls: tuple[NamedRoll, ...]) -> tuple[NamedRoll, ...]:
    if len(rolls) > MOST_NAMED_ROLLS:
        raise Refused(f"There can be at most {MOST_NAMED_ROLLS} named rolls.")
    names = [roll.name.casefold() for roll in rolls]
    for place, roll in enumerate(rolls):
        if names[place] in names[:place]:
            raise Refused(f"Two rolls are called {quoted(roll.name)}. Rename one.")
    return rolls


def _in_the_open(rolls: tuple[NamedRoll, ...], info: ValidationInfo) -> tuple[NamedRoll, ...]:
    if info.context is None and (unseen := [roll.name for roll in rolls if roll.is_unseen]):
        advice = "Take the command off the front, and tick Secret or Blind when you roll it."
        raise Refused(f"A sheet's roll, such as {quoted(unseen[0])}, cannot hide itself. {advice}")
    return rolls


OwnRolls = Annotated[tuple[NamedRoll, ...], AfterValidator(check_named_rolls)]
NamedRolls = Annotated[OwnRolls, AfterValidator(_in_the_open)]


@dataclass(frozen=True, slots=True)
class Sheet:
    __pydantic_config__ = ConfigDict(extra="forbid")

    # The history lists changes in this order, so a new field goes last, before `items`.
    name: Annotated[
        Name,
        About(
            spellings="name, character, character name, char, char name, pc, pc name, "
            "adventurer, hero, hireling, henchman, retainer"
        ),
    ]
    _: KW_ONLY
    ancestry: Annotated[
        Word,
        About(
            spellings="ancestry, race, species, kin, kindred",
            bears_on_jumps=True,
            suggestions="ancestries",
        ),
    ] = ""
    character_class: Annotated[
        Word,
        Field(alias="class"),
        About(
            "Class",
            spellings="class, classes, character class, class level, class and level, class lvl, "
            "class levels, level class, race class, race and class, race class level",
            bears_on_jumps=True,
            suggestions="classes",
        ),
    ] = ""
    level: Annotated[
        Level,
        About(
            spellings="level, levels, lvl, lv, lev, exp level, experience level, character level",
            bears_on_jumps=True,
        ),
    ] = 1
    strength: Annotated[
        Score | None,
        About(spellings="strength, str", bears_on_jumps=True, placeholder="or 18/76"),
    ] = None
    exceptional: Annotated[
        Percentile | None,
        About(
            spellings="strength percentile, exceptional, exceptional strength, percentile",
            bears_on_jumps=True,
        ),
    ] = None
    dexterity: Annotated[Score | None, About(spellings="dexterity, dex", bears_on_jumps=True)] = (
        None
    )
    constitution: Annotated[Score | None, About(spellings="constitution, con")] = None
    intelligence: Annotated[Score | None, About(spellings="intelligence, int")] = None
    wisdom: Annotated[Score | None, About(spellings="wisdom, wis")] = None
    charisma: Annotated[Score | None, About(spellings="charisma, cha, chr, ch")] = None
    rolls: Annotated[NamedRolls, About(api_help="They replace all of the named rolls")] = ()
    agility: Annotated[
        Agility | None,
        AnyCase,
        About(
            bears_on_jumps=True,
            is_in_api=False,
            is_folded=True,
            help="Only used with no Dexterity.",
            placeholder="Ordinary",
        ),
    ] = None
    size: Annotated[Size, AnyCase, About(spellings="size", bears_on_jumps=True, is_folded=True)] = (
        "medium"
    )
    move: Annotated[
        MoveRate,
        About(
            "Base move",
            "base move",
            spellings="move, base move, movement, mv, move rate, movement rate, base movement, "
            "speed",
            bears_on_jumps=True,
            is_folded=True,
        ),
    ] = Decimal(12)
    save: Annotated[
        Save | None,
        About(
            "Saving throw",
            spellings="saving throw, save, saves, saving throws, sv, save as",
            bears_on_jumps=True,
            is_folded=True,
            help="Blank: from class and level.",
        ),
    ] = None
    proficient: Annotated[
        bool,
        About(
            "Has the jumping proficiency",
            "jumping proficiency",
            spellings="jumping proficiency, proficient, jumping",
            bears_on_jumps=True,
        ),
    ] = False
    standing_dice: Annotated[
        AddedDice | None, About(bears_on_jumps=True, is_for_gms=True, placeholder="1d6+4")
    ] = None
    running_dice: Annotated[
        AddedDice | None, About(bears_on_jumps=True, is_for_gms=True, placeholder="3d6+10")
    ] = None
    high_dice: Annotated[
        AddedDice | None, About(bears_on_jumps=True, is_for_gms=True, placeholder="1d4+2")
    ] = None
    ignores_load: Annotated[
        bool, About("Exempt from load limits", bears_on_jumps=True, is_for_gms=True)
    ] = False
    notes: Annotated[LongNote, About(help="Everyone who can see the sheet sees these.")] = ""
    hp: Annotated[
        HitPoints | None,
        About(
            "Hit points",
            "hit points",
            spellings="hit points, hp, hits, current hp, hp current, current hit points, cur hp, "
            "hp now",
            is_signed=True,
        ),
    ] = None
    max_hp: Annotated[
        MaxHitPoints | None,
        About(
            "Maximum",
            "maximum hit points",
            spellings="maximum hit points, max hp, hp max, maximum hp, max hit points",
        ),
    ] = None
    ac: Annotated[
        ArmorClass | None,
        About(
            "Armor class", "armor class", spellings="armor class, ac, armour class", is_signed=True
        ),
    ] = None
    xp: Annotated[
        Experience | None,
        About(
            "Experience",
            "experience",
            spellings="experience, xp, exp, experience points, current xp",
            is_folded=True,
        ),
    ] = None
    alignment: Annotated[
        Word, About(spellings="alignment, align, al", is_folded=True, suggestions="alignments")
    ] = ""
    body_weight: Annotated[
        Weight | None, About(spellings="body weight", unit="lb", is_folded=True)
    ] = None
    carries: Annotated[
        Weight | None,
        About(
            "Carries at full rate",
            bears_on_jumps=True,
            unit="lb",
            help="It carries twice that at half rate.",
            api_help="An animal's limit at its full rate",
        ),
    ] = None
    shared: Annotated[
        bool,
        About(
            "Players may help themselves",
            api_help="Whether any player may take from a stash or animal",
        ),
    ] = False
    xp_bonus: Annotated[
        ExperienceBonus | None,
        About(
            "Experience bonus",
            "experience bonus",
            unit="%",
            is_signed=True,
            is_folded=True,
            api_help="In percent. It applies to their share of a total",
        ),
    ] = None
    next_level_xp: Annotated[
        Experience | None,
        About(
            "Next level at",
            "next level",
            is_folded=True,
            api_help="The experience at which their next level comes",
        ),
    ] = None
    items: Annotated[tuple[SheetItem, ...], FailFast()] = ()

    def __post_init__(self) -> None:
        check_percentile(self.strength, self.exceptional)

    def score(self, name: str, tables: Tables | None = None) -> int:
        """An ability or the level, with a blank counting as average."""
        value: int | None = getattr(self, name)
        return (tables or current_tables()).blank_score if value is None else value

    def roll_named(self, name: str) -> NamedRoll | None:
        return next((roll for roll in self.rolls if roll.name.casefold() == name.casefold()), None)

    def ancestry_under(self, tables: Tables) -> str:
        """The ancestry that the tables use. A race that is a class stands in for a blank one."""
        race = match_ancestry(self.character_class, tables.race_classes, tables)
        return self.ancestry or race or ""

    def body_weight_under(self, tables: Tables) -> Decimal:
        if self.body_weight is not None:
            return self.body_weight
        usual = tables.body_weights
        return Decimal(
            usual[match_ancestry(self.ancestry_under(tables), usual, tables) or self.size]
        )

    @property
    def saving_throw(self) -> int:
        return self.saving_throw_under(current_tables())

    def saving_throw_under(self, tables: Tables) -> int:
        if self.save is not None:
            return self.save
        if self.level == 0:
            return tables.level_zero_save
        names = class_names(self.character_class, tables) or ("",)
        rows = (tables.saves.get(name, tables.unknown_class_saves) for name in names)
        return min(max(best, first - self.level + 1) for first, best in rows)


SHEET_FIELDS = declared_on(Sheet)
GM_FIELDS = tuple(name for name, field in SHEET_FIELDS.items() if field.about.is_for_gms)

# Those of a creature that the GM runs are kept from the players, and out of the history.
FIGURES = ("hp", "max_hp", "ac")

SHEET = TypeAdapter(Sheet)
ITEM = TypeAdapter(SheetItem)


def sheet_data(sheet: Sheet) -> dict[str, Any]:
    data: dict[str, Any] = SHEET.dump_python(
        sheet, mode="json", by_alias=True, exclude_defaults=True
    )
    return data


def is_gms_creature(role: str, owner: object) -> bool:
    return role == "creature" and owner is None


def without_figures(sheet: Sheet) -> Sheet:
    return replace(sheet, hp=None, max_hp=None, ac=None)


def item_data(item: SheetItem) -> dict[str, Any]:
    data: dict[str, Any] = ITEM.dump_python(item, mode="json", exclude_defaults=True)
    return data


def walk(items: Iterable[SheetItem]) -> Iterator[SheetItem]:
    for item in items:
        yield item
        yield from walk(item.contents)


def at_hand(items: Iterable[SheetItem]) -> Iterator[SheetItem]:
    """All that is with the character, whether it weighs on them or not."""
    for item in items:
        if not item.is_put_down:
            yield item
            yield from at_hand(item.contents)


def nesting(items: Iterable[SheetItem]) -> int:
    return max((1 + nesting(item.contents) for item in items), default=0)


def check_inventory(items: tuple[SheetItem, ...]) -> None:
    if sum(1 for _ in walk(items)) > MOST_ITEMS:
        raise Refused(f"A character can have at most {MOST_ITEMS:,} items.")
    if nesting(items) > DEEPEST_NESTING:
        raise Refused(TOO_DEEP)


def healed(hp: int, by: int, max_hp: int | None) -> int:
    """Hit points after a signed change. Healing stops at the maximum, and never takes any away."""
    return hp + by if max_hp is None else min(hp + by, max(hp, max_hp))


def after_damage(sheet: Sheet, damage: int) -> int:
    """Hit points after this damage. Negative damage heals, up to the maximum."""
    now = (sheet.max_hp or 0) if sheet.hp is None else sheet.hp
    return max(-MOST_HIT_POINTS, min(healed(now, -damage, sheet.max_hp), MOST_HIT_POINTS))


def reaches_next_level(xp: int | None, next_level_xp: int | None) -> bool:
    return bool(next_level_xp and (xp or 0) >= next_level_xp)


def check_percentile(strength: int | None, exceptional: int | None) -> None:
    if exceptional is not None and strength != 18:
        raise Refused("Only Strength 18 takes a percentile.", field="strength")


def parse_strength(text: str) -> tuple[int, int | None]:
    """17, 18/76, 18(76) or 18/00."""
    if match := re.fullmatch(r"\s*(\d{1,2})\s*[/(\\]\s*(\d{1,3})\s*%?\)?\s*", text, re.ASCII):
        score, percentile = int(match[1]), int(match[2]) or 100
    else:
        score, percentile = parse_count(text), None
    if not 1 <= score <= 25 or (percentile or 1) > 100:
        raise Refused(f"Strength runs from 1 to 25, or 18/01 to 18/00, not {quoted(text)}.")
    check_percentile(score, percentile)
    return score, percentile


def strength_text(strength: int | None, exceptional: int | None) -> str:
    if strength is None:
        return ""
    return f"{strength}/{exceptional % 100:02}" if exceptional else str(strength)
