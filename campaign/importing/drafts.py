"""One character while they are being read, and the sheet that they come to."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any, get_args

from campaign.core.amounts import GOLD_IN, ZERO, parse_weight, plain
from campaign.core.dice.reading import parse_roll
from campaign.core.dice.released import readings
from campaign.core.dice.words import in_words
from campaign.core.errors import Refused, quoted
from campaign.core.questions import BLANK, Asker, Question, slug
from campaign.core.value_types import LONG_NOTE_LENGTH, NAME_LENGTH, NOTE_LENGTH, validated
from campaign.gear import catalog
from campaign.gear.catalog import Catalog
from campaign.gear.settling import GROUPS, settled
from campaign.gear.typed_item import Choice, GearEntry
from campaign.gear.whereabouts import hauls
from campaign.importing.figures import without_limit
from campaign.importing.item_rows import TOLERANCE, UNITS
from campaign.importing.labels import Fact
from campaign.importing.lines import CharacterRow, Line
from campaign.importing.reading import FoundCharacter, Reading, check_counts, checked_sheet
from campaign.importing.sheet_fields import FieldReader, tells_of_someone
from campaign.sheets.load import Burden, Carrying, Jumper, Scheme
from campaign.sheets.sheet import (
    ABILITIES,
    STORAGE_ROLES,
    Armor,
    MoveRate,
    Role,
    Sheet,
    SheetItem,
    Weight,
)

MOST_POUNDS = 300  # more than this may well be coins
NOBODY = "Party gear"
ROLES: dict[str, Role] = {
    **dict.fromkeys(["adventurer", "pc", "character", "player", "player character"], "adventurer"),
    **dict.fromkeys(["hireling", "henchman", "retainer", "follower"], "hireling"),
    **dict.fromkeys(["creature", "monster", "npc"], "creature"),
    **dict.fromkeys(["animal", "pack animal", "mount"], "animal"),
    "stash": "stash",
}
_AFTER_A_LOAD = re.compile(r"(?<=[0-9a-z.]) ?\((?!max|of).*|[ -](?:carried|weight)$")
_NOT_A_WEIGHT = re.compile(r"(?i)\D*|[0-9./ ]+(?:\w+ )?(?:slots?|items?)\b.*")
_STASHES = {NOBODY.lower(), "party", "group", "shared", "common", "stash", "unclaimed", "nobody"}


@dataclass(eq=False)
class Draft:
    title: str = ""  # a heading above them, which may be their name
    level: int = 0  # of that heading
    outer: "Draft | None" = None  # under whose heading that is
    facts: list[Fact] = field(default_factory=list)
    entries: list[GearEntry] = field(default_factory=list)
    asides: list[Line] = field(default_factory=list)  # what was not understood
    secrets: list[Line] = field(default_factory=list)
    left_out: list[Line] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # wherever a figure may be mentioned
    row: CharacterRow | None = None
    has_rows: bool = False  # of gear
    is_posted: bool = False  # rather than tabled, so that asides are notes
    is_in_prose: bool = False  # with no label for any figure
    says_unarmored: bool = False

    def said(self, meaning: str) -> str:
        return next((fact.text for fact in self.facts if fact.meaning == meaning), "")

    @property
    def name(self) -> str:
        return (self.said("name") or self.title)[:NAME_LENGTH]

    @property
    def names(self) -> set[str]:
        return {self.name.casefold(), self.said("player").casefold()} - {""}

    @property
    def is_blank(self) -> bool:
        return not (self.facts or self.entries)

    @property
    def is_someone(self) -> bool:
        """Prose can hold any one figure by chance."""
        meanings = {fact.meaning for fact in self.facts} - {"load", "role"}
        is_telling = meanings & {"class", "strength", "dexterity", "hd"} or len(meanings) > 1
        return bool(
            self.row or self.is_in_prose or is_telling or ("name" in meanings and self.entries)
        )

    @property
    def role(self) -> Role | None:
        if stated := ROLES.get(self.said("role").lower()) or (self.row and self.row.role):
            return stated
        if self.said("hd") and not any(map(self.said, ("class", *ABILITIES))):
            return "creature"
        is_a_stash = self.name.lower() in _STASHES
        return (
            None if self.row else "animal" if hauls(self.name) else "stash" if is_a_stash else None
        )


class _Finisher:
    def __init__(self, draft: Draft, whose: str, known: Catalog, asker: Asker) -> None:
        self.draft, self.whose, self.known, self.asker = draft, whose, known, asker

    def listed_armor(self) -> set[Armor]:
        suits = (e for e in self.draft.entries if e.likeliest.armor or e.choices[0].needs_weight)
        return set(filter(None, (e.likeliest.armor or catalog.armor_group(e.text) for e in suits)))

    def named_armor(self) -> SheetItem | None:
        """The armor in a table's column, or in "AC 4 (chain + shield)", as one item."""
        row, game = self.draft.row, self.known.game
        name = row["worn_armor"][:NAME_LENGTH] if row else ""
        if not name and (aside := re.search(r"\(([^()]{3,80})\)", self.draft.said("ac"))):
            name = re.sub(r"(?i)[ ,+&]+(?:dex|ring of|with).*", "", aside[1])
            name = "" if catalog.armor_group(name) in {None, *self.listed_armor()} else name
        try:
            return catalog.worn_armor(name, game)
        except Refused as refusal:
            text = f"{refusal} What does {self.whose} wear?"
            group: Any = self.asker.choose(slug(self.whose, "armor"), text, GROUPS)
            return None if group == BLANK else replace(catalog.usual_armor(group, game), name=name)

    def load_in(self, fact: Fact, listed: Decimal) -> Decimal | None:
        text = without_limit(_AFTER_A_LOAD.sub("", fact.text))
        text = re.sub(
            r"(?i)^(?:~ ?|about |approx\.? )|(?<=[0-9]),(?=[0-9]{3} ?(?:cn|coins|$))", "", text
        )
        try:
            pounds: Decimal = validated(Weight, text)
        except Refused as refusal:
            if listed and _NOT_A_WEIGHT.fullmatch(text):
                self.draft.asides.append(Line(fact.where, [f"Load: {fact.text}"]))
                return None
            asked = f"{fact.where}: {refusal} What is {self.whose}'s load, in lb?"
            question = Question(slug(self.whose, "load"), asked, {BLANK: "Not given"}, "number")
            return self.asker.read(question, partial(validated, Weight))
        if not text[-1].isdigit() or pounds <= MOST_POUNDS or self.draft.role == "animal":
            return pounds
        if abs(pounds - listed * 10) <= TOLERANCE:
            return listed
        asked = f"{fact.where}: What is the load of {quoted(text)} in?"
        return parse_weight(text, self.asker.choose(slug(fact.where, "unit"), asked, UNITS))

    def gear(self) -> tuple[list[SheetItem], set[str]]:
        """The items, and what of them the file speaks of."""
        draft, row, armor = self.draft, self.draft.row, self.named_armor()
        own, unanswered = row and row.items, self.asker.times_unanswered
        is_listed = own is not None or draft.has_rows
        is_listed |= any(e.likeliest.denomination not in GOLD_IN or e.places for e in draft.entries)
        entries = [*(_pieces_of(armor, self.known) if armor and is_listed else ()), *draft.entries]
        if armor and self.listed_armor() and not (row and row["worn_armor"]):
            entries[0].where = "The armor class"
            entries[0].places.append(f"perhaps AC {draft.said('ac')}")
        if draft.says_unarmored or (row and row.values.get("worn_armor", "").lower() == "none"):
            for entry in entries:
                entry.may_not_be_worn = True
        wears_armor = draft.role not in STORAGE_ROLES
        items = [*(own or ()), *settled(entries, self.known, self.asker, wears_armor=wears_armor)]
        listed, loads = Burden.of(items).weight, []
        # Until the list is settled, there is no knowing whether a total disagrees with it.
        for fact in draft.facts if self.asker.times_unanswered == unanswered else ():
            load = self.load_in(fact, listed * is_listed) if fact.meaning == "load" else None
            loads += [] if load is None else [load]
        load, given = max(loads, default=None), {"items"}
        if not is_listed:
            spoken = {"armor": armor or (row and "worn_armor" in row.values), "coins": items}
            given = {name for name, is_said in (spoken | {"load": loads}).items() if is_said}
            items = [pile for pile in items if pile.quantity]
            if load is None or load >= listed:
                rest = None if load is None else load - listed
                return [*catalog.armor_and_total(armor, rest), *items], given
        if load is None or any(abs(each - listed) <= TOLERANCE for each in (*loads, sum(loads))):
            return items, given
        return self.reconciled(items, listed, load), given

    def reconciled(self, items: list[SheetItem], listed: Decimal, load: Decimal) -> list[SheetItem]:
        then = "with the rest as one line" if load > listed else "with the list in the notes"
        options = {"list": f"The list's {plain(listed)} lb", "total": f"{plain(load)} lb, {then}"}
        text = f"The load that is stated for {self.whose} is not what the list weighs. Which is it?"
        if self.asker.choose(slug(self.whose, "load"), text, options) == "list":
            return items
        if load > listed:
            return [*items, *catalog.armor_and_total(None, load - listed)]
        self.draft.is_posted = True
        self.draft.asides += (Line(each.where, [each.text]) for each in self.draft.entries)
        suit = next((item for item in items if item.is_worn_suit), None)
        return [*catalog.armor_and_total(suit, load), *(item for item in items if item.is_put_down)]

    def base_move(self, sheet: Sheet) -> Decimal:
        """People write down the move that their load leaves them, and it must not count twice."""
        if sheet.move >= 12:
            return sheet.move
        human, row = replace(sheet, move=Decimal(12)), self.draft.row
        in_game = {game: Jumper.of(human, Carrying(game)) for game in get_args(Scheme)}
        usual = in_game[self.known.game]
        is_slowed = usual.move < 12 or usual.burden.armor in ("mail", "plate")
        is_slowed |= any(each.move <= sheet.move for each in in_game.values())
        if row and not row.gives_slowed_move:
            is_slowed = row.gives_slowed_move is None and usual.move == sheet.move
        if not is_slowed:
            return sheet.move
        move = plain(sheet.move)
        text = f"What is {self.whose}'s move with no load? The file gives {move}."
        options = {"12": "12, and the load slows them", move: f"{move}, even with no load"}
        question = Question(slug(self.whose, "base move"), text, options, "number")
        return self.asker.read(question, partial(validated, MoveRate)) or ZERO

    def as_meant(self, roll: Any) -> Any:
        """A named roll, asked about if earlier versions read its dice otherwise."""
        match roll:
            case {"name": str(name), "dice": str(dice)} if len(meant := readings(dice)) > 1:
                text = f"What does {self.whose}'s roll {quoted(name)} mean by {quoted(dice)}?"
                options = {in_words(parse_roll(each).line).rstrip("."): each for each in meant}
                return {
                    **roll,
                    "dice": self.asker.pick(slug(self.whose, name, "dice"), text, options),
                }
        return roll

    def found(self, reading: Reading) -> FoundCharacter:
        draft, role = self.draft, self.draft.role
        text = "\n".join(draft.texts) if draft.is_someone or not draft.has_rows else ""
        reader = FieldReader(draft.facts, text, self.whose, self.asker)
        # A monster's experience is the award for it.
        data = {k: v for k, v in reader.fields().items() if (k, role) != ("xp", "creature")}
        data |= draft.row.stated if draft.row else {}
        if draft.row and not draft.row.is_notation_known and isinstance(data.get("rolls"), list):
            data["rolls"] = [self.as_meant(roll) for roll in data["rolls"]]
        private = data.pop("private_notes", "")
        items, given = self.gear()
        given |= {"character_class" if name == "class" else name for name in data}
        given |= {"exceptional"} if "strength" in given else set()
        given |= {name for name in ("name", "role") if getattr(draft, name)}
        unused = reader.unused + [
            f for f in draft.facts if f.meaning == "role" and f.text.lower() not in ROLES
        ]
        draft.asides += (Line(f.where, [f"{f.meaning.capitalize()}: {f.text}"]) for f in unused)
        if draft.is_posted and role == "creature":  # its attacks and morale are the GM's business
            draft.secrets, draft.asides = [*draft.asides, *draft.secrets], []
        secrets = private or _fitted(draft.secrets, NOTE_LENGTH, reading)
        if draft.is_posted and (notes := _fitted(draft.asides, LONG_NOTE_LENGTH, reading)):
            data["notes"], draft.asides = notes, []
            given.add("asides")
        name = draft.name or ("Unnamed" if draft.is_someone else "Inventory")
        sheet = checked_sheet({"name": name, **data, "items": items}, self.whose)
        if role in (None, "adventurer", "hireling"):
            sheet = replace(sheet, move=self.base_move(sheet))
        player, draft.secrets = draft.said("player")[:NAME_LENGTH], []
        return FoundCharacter(
            sheet, frozenset(given), role or "adventurer", player, secrets or None
        )


def _pieces_of(armor: SheetItem, known: Catalog) -> list[GearEntry]:
    """Beside a list, a suit and a shield are two things, and either may be in the list too."""
    shield = known.could_be("shield")[0]
    has_shield = armor.armor and "shield" in armor.name.lower()
    suit = replace(armor, weight=armor.weight - shield.weight) if has_shield else armor
    suit = (
        catalog.suit_named(re.split(r"(?i)[,+&] ?shield| and ", suit.name)[0], known.game) or suit
    )
    return [
        GearEntry(i.name, (Choice(i),), worn=True) for i in (suit, shield)[: 1 + bool(has_shield)]
    ]


def _fitted(lines: list[Line], longest: int, reading: Reading) -> str:
    kept: list[str] = []
    for line in (line for line in lines if line.text):
        kept.append("".join(letter if letter.isprintable() else " " for letter in line.text))
        if (longest := longest - len(kept[-1]) - 1) < 0:
            reading.leave_out(f"{line.where} and those after it, since the notes are full.")
            return "\n".join(kept[:-1])
    return "\n".join(kept)


def finish(drafts: list[Draft], known: Catalog, asker: Asker, reading: Reading) -> None:
    """Adds the characters to the reading. Gear that nobody was named for is asked about."""
    if not any(draft.is_someone or draft.has_rows for draft in drafts):
        drafts[0].is_in_prose = tells_of_someone("\n".join(drafts[0].texts))
        drafts[0].is_posted |= drafts[0].is_in_prose
    people = [draft for draft in drafts if draft.is_someone or (draft.entries and draft.name)]
    for draft in [draft for draft in drafts if draft.entries and draft not in people]:
        owners = {NOBODY: draft, **{each.name: each for each in people}, "Leave it out": Draft()}
        first = draft.entries[0]
        text = f"{first.where}: Whose is {quoted(first.text)}, and what is listed with it?"
        if (
            owner := asker.pick(slug(first.where, "whose"), text, owners) if people else draft
        ) is draft:
            draft.title = NOBODY if people else ""
            people.append(draft)
        else:
            owner.entries += draft.entries
    if len(people) == 1 and not people[0].is_someone:
        people[0].title = ""  # it is the list's title, and nobody's name
    check_counts(characters=len(people))
    seen = Counter[str]()
    for draft in people:
        seen[name := draft.name or "the character"] += 1
        whose = name if seen[name] == 1 else f"{name} ({seen[name]})"
        reading.found.append(_Finisher(draft, whose, known, asker).found(reading))
    for line in (
        line for d in drafts for line in (*d.asides, *d.secrets, *d.left_out) if line.text
    ):
        reading.leave_out(line)
