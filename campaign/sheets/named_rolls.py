"""A sheet's named rolls, typed one to a line."""

import re
from contextlib import suppress
from typing import Annotated, Any

from django import forms
from pydantic import BeforeValidator, TypeAdapter, ValidationError

from campaign.core.dice.labels import DICE, UNSEEN
from campaign.core.dice.reading import LONGEST_TEXT, parse_roll
from campaign.core.edit_forms import AnyModel, EditForm
from campaign.core.errors import Refused, cause, quoted
from campaign.core.forms import ValueField
from campaign.core.text import with_and
from campaign.sheets.sheet import MOST_NAMED_ROLLS, NamedRoll, NamedRolls, check_named_rolls

EXAMPLE = "Open locks: d%<=25"
EXAMPLES = f"Sword: d20+1>=13, 1d8+1\n{EXAMPLE}"
_DICE_NEXT = rf"(?i: ?(/\w+ )?([0-9]+ ?[x#] ?|\()?{DICE})"
_PERCENT = re.compile(r"(?P<name>.*[^ :=])[ :=]+(?P<chance>[0-9]{1,3}) ?%")
_RANGE = re.compile(r"(?P<name>.*[^ :=])[ :=]+1[-–](?P<chance>[1-5])")
_FIVE_SAVES = re.compile(r"(?i)\bD ?[0-9]+\W+W ?[0-9]+\W+P ?[0-9]+")
_NAMED_ROLL = TypeAdapter(NamedRoll)


def _name_and_dice(line: str) -> tuple[str, str]:
    """Splits a line at its colon. Without one, the name and the dice come in either order."""
    if colons := [found.start() for found in re.finditer(":", line)]:
        # The last, unless the dice have one in their label.
        at = next((at for at in colons[::-1] if re.match(_DICE_NEXT, line[at + 1 :])), colons[-1])
        return line[:at], line[at + 1 :]
    with suppress(Refused):
        label = parse_roll(line).label
        return label, line.removesuffix(label).rstrip(" #")
    if dice_at := re.search(rf" (?=\S){_DICE_NEXT}", line):
        return line[: dice_at.start()], line[dice_at.start() :]
    return line, ""


def _as_on_paper(line: str) -> str:
    """Spells out "Climb 87%", and refuses the shorthand that would be misread as dice."""
    if _FIVE_SAVES.search(line.rpartition(":")[2]):
        example = "Save vs death: d20>=13"
        raise Refused(f"{quoted(line)} is five saves. Give each a line, such as: {example}")
    if re.search(DICE, line, re.IGNORECASE):
        return line
    if chance := _RANGE.fullmatch(line):
        example = f"{chance['name']}: {chance['chance']} in 6"
        raise Refused(f"{quoted(line)} does not say which die. For a d6, write: {example}")
    chance = _PERCENT.fullmatch(line)
    return f"{chance['name']}: d%<={chance['chance']}" if chance else line


def _named_roll(line: str) -> NamedRoll:
    name, dice = _name_and_dice(_as_on_paper(" ".join(line.split())[: 2 * LONGEST_TEXT]))
    if ":" not in line and name.endswith(","):
        example = "Sword: d20+1>=13, 1d8"
        raise Refused(f"In {quoted(line)}, no dice come before the comma. For example: {example}")
    if command := re.match(f"(?i)/{UNSEEN} ", name):
        name, dice = name[command.end() :], command[0] + dice
    if not (name.strip() and dice.strip()):
        raise Refused(f"{quoted(line)} needs a name and dice. For example: {EXAMPLE}")
    try:
        return _NAMED_ROLL.validate_python({"name": name.rstrip(" -–—="), "dice": dice})
    except ValidationError as error:
        raise Refused(f"In {quoted(name)}. {cause(error.errors()[0])}") from None


def parse_named_rolls(text: str) -> tuple[NamedRoll, ...]:
    lines = [line for line in text.splitlines() if line.strip()]
    rolls, faults = [], []
    for line in lines[: MOST_NAMED_ROLLS + 1]:
        try:
            rolls.append(_named_roll(line))
        except Refused as refusal:
            faults.append(str(refusal))
    if faults:
        raise Refused(" · ".join(faults))
    return check_named_rolls(tuple(rolls))


class NamedRollsField(ValueField):
    def __init__(self, schema: Any = NamedRolls, *, rows: int = 3, example: str = EXAMPLES) -> None:
        super().__init__(
            Annotated[schema, BeforeValidator(parse_named_rolls)],
            "Named rolls",
            blank=(),
            rows=rows,
            attrs={"placeholder": example, "spellcheck": "false"},
            help_text="One to a line, such as “Hear noise: 2 in 6” or “Sword: d20>=13, d8”.",
        )

    def to_python(self, value: Any) -> Any:
        return super().to_python(self.prepare_value(value))

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return "\n".join(f"{roll.name}: {roll.dice}" for roll in value)
        return value


class RollsEditForm(EditForm[AnyModel]):
    """Its one field is `rolls`. Two people's changes to different lines both hold."""

    def reconciled(self, name: str, value: Any, stored: str, shown: str) -> Any:
        was, now, typed = (
            {roll.name.casefold(): roll for roll in rolls}
            for rolls in (parse_named_rolls(shown), parse_named_rolls(stored), value)
        )
        theirs = {key: now.get(key) for key in was | now if was.get(key) != now.get(key)}
        clashes = {k: r for k, r in theirs.items() if typed.get(k) not in (was.get(k), r)}
        if not clashes:
            return check_named_rolls(tuple(filter(None, (typed | theirs).values())))
        now_known = tuple(filter(None, (was | clashes).values()))
        self.show(name, self.fields[name].prepare_value(now_known))
        changes = [
            f"{quoted(roll.name)} is now {roll.dice}"
            if roll
            else f"{quoted(was[key].name)} is gone"
            for key, roll in clashes.items()
        ]
        raise forms.ValidationError(f"{with_and(changes)}.", code="changed")
