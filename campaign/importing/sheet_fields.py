"""Everything about a character but their gear, from a row, a stat block or a Foundry actor."""

from collections.abc import Callable
from typing import Any

from campaign.core.amounts import plain
from campaign.core.errors import Refused, quoted
from campaign.importing import figures
from campaign.importing.cells import Cells, Value, validated
from campaign.importing.reading import Reading
from campaign.sheets.sheet import (
    ABILITIES,
    SHEET_FIELDS,
    HitPoints,
    Level,
    MaxHitPoints,
    MoveRate,
    Role,
    Save,
)

_SPELLED = [field for field in SHEET_FIELDS.values() if field.spellings]

# A fault in one of these could change a jump. In any other it is only noted.
OF_A_JUMP = {f.key for f in _SPELLED if f.about.bears_on_jumps} | {"paralysis"}
ROLES: dict[str, Role] = {
    **dict.fromkeys(["adventurer", "pc", "character", "player", "player character"], "adventurer"),
    **dict.fromkeys(["hireling", "henchman", "retainer", "follower"], "hireling"),
    **dict.fromkeys(["creature", "monster", "npc"], "creature"),
    **dict.fromkeys(["animal", "pack animal", "mount"], "animal"),
    "stash": "stash",
}
SIZES = {"t": "tiny", "s": "small", "m": "medium", "l": "large", "h": "huge"}
_READ_APART = {"name", "class", "level", "strength", "move", "save", "hp", "proficient"}
_TIDIERS: dict[str, Callable[[str], str]] = {
    "exceptional": lambda text: text.strip("%") if text != "00" else "100",
    **dict.fromkeys(ABILITIES, figures.score),
    "size": lambda text: SIZES.get(word := text.split()[0].lower(), word),
}
_PLAIN: dict[str, tuple[Any, Callable[[str], str]]] = {
    f.key: (f.type, _TIDIERS.get(f.key, figures.leading if f.plain_type is int else str))
    for f in _SPELLED
    if f.key not in _READ_APART
}
MEANINGS = {*_PLAIN, *OF_A_JUMP, *figures.SAVES, "hp", "hd"}


class _FieldReader:
    def __init__(self, cells: Cells, reading: Reading, *, strict: bool) -> None:
        self.cells, self.reading, self.strict = cells, reading, strict

    def read(self, meaning: str, parse: Callable[[str], Value]) -> Value | None:
        def parse_short(text: str) -> Value:
            if len(text) > figures.LONGEST_FIGURE:
                raise Refused(f"{quoted(text)} is too long.")
            return parse(text)

        if self.strict and meaning in OF_A_JUMP:
            return self.cells.parsed(meaning, parse_short)
        return self.cells.tolerated(
            meaning, parse_short, self.reading, important=meaning in OF_A_JUMP
        )

    def value(self, meaning: str, schema: Any, tidy: Callable[[str], object] = str) -> Any:
        return self.read(meaning, lambda text: validated(schema, tidy(text)))

    def assume(self, note: str) -> None:
        self.reading.assume(f"{self.cells.where}: {note}")

    def calling(self) -> dict[str, Any]:
        name, in_class = self.read("class", figures.class_and_levels) or ("", [])
        ancestry, name = figures.ancestry_and_class(name)

        def highest(text: str) -> int:
            levels = figures.levels(text)
            if in_class and max(levels) != max(in_class):
                raise Refused(f"{quoted(text)} is not the level that the class gives.")
            if len(levels) > 1:
                self.assume(f"level {max(levels)}, the highest of {quoted(text)}.")
            return max(levels)

        level = self.value("level", Level, highest)
        if level is None and in_class:
            level = self.value("class", Level, lambda _: max(in_class))
            if len(in_class) > 1:
                self.assume(f"level {level}, the highest of {quoted(self.cells.text('class'))}.")
        if level is None:
            level = self.value("hd", Level, figures.hit_dice)
            if level is not None and not (self.cells.text("save") or self.cells.text("paralysis")):
                self.assume(f"it saves as level {level}, going by its hit dice.")
        return {"ancestry": ancestry or None, "class": name or None, "level": level}

    def move(self, text: str) -> str:
        if (move := plain(figures.move(text))) != text:
            note = f"{self.cells.where}: {quoted(text)} is move {move}, where a human has 12."
            self.reading.assume(note, important=move not in ("12", text.rstrip('"”″')))
        return move

    def saves(self) -> dict[str, Any]:
        five, save = self.read("save", figures.saves), None
        if not five:
            each = {name: self.value(name, Save, figures.leading) for name in figures.SAVES}
            five = {name: target for name, target in each.items() if target}
            if figures.names_a_class(text := self.cells.text("save")):
                self.reading.ignore(f"{self.cells.place('save')}: {quoted(text)}.", important=True)
            else:
                save = self.value("save", Save, figures.leading)
        if save is None and (save := five.get("paralysis")):
            self.assume(f"the saving throw is the one against paralysis, {save}.")
        rolls = [figures.save_roll(name, target) for name, target in five.items()]
        return {"save": save, "rolls": rolls or None}

    def hit_points(self, text: str) -> dict[str, int]:
        now, most = figures.hit_points(text)
        hp = validated(HitPoints, now)
        if not most and hp <= 0:
            return {"hp": hp}
        return {"hp": hp, "max_hp": validated(MaxHitPoints, most or hp)}


def read_sheet_fields(cells: Cells, reading: Reading, *, strict: bool = True) -> dict[str, Any]:
    """Reads cells as a sheet's fields. Unless `strict`, it notes faults and refuses none."""
    facts = _FieldReader(cells, reading, strict=strict)
    strength, percentile = facts.read("strength", figures.strength) or (None, None)
    parts = (
        facts.calling(),
        facts.read("hp", facts.hit_points) or {},
        {"strength": strength, "exceptional": percentile},
        {meaning: facts.value(meaning, *how) for meaning, how in _PLAIN.items()},
        {"move": facts.value("move", MoveRate, facts.move)},
        facts.saves(),
    )
    return {name: value for part in parts for name, value in part.items() if value is not None}


def read_role(cells: Cells, reading: Reading) -> Role | None:
    text = cells.text("role")
    if text and text.lower() not in ROLES:
        reading.ignore(f"{cells.where}: the role {quoted(text)}.")
    return ROLES.get(text.lower())


def is_a_group(name: str) -> bool:
    """Whether a name on a row of its own heads a group, such as "Hirelings"."""
    word = name.lower().rstrip(":").replace("men", "man").removesuffix("s")
    is_status = word in ("deceased", "dead", "fallen", "retired", "inactive", "active", "party")
    return name.endswith(":") or is_status or (word in ROLES and word != name.lower())
