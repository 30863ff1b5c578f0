"""The workshop's form for a rule, and the forms that compare rules.

Each of a rule's fields is named for its place, as in `rows.2.running`. The rule's schema checks
them, and its faults are put back on the fields that they name.
"""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from django import forms
from django.forms import BoundField
from django.http import QueryDict

from campaign.core.errors import ErrorPath, Refused, path_name
from campaign.core.forms import DECIMAL, Form, ValueField
from campaign.core.text import INVISIBLE, is_invisible
from campaign.importing.detect import decode
from campaign.sheets.sheet import Agility, Armor, Size
from jumps.rules.limits import Gap
from jumps.rules.rulefile import LARGEST_RULE, BadRule, build_rule, read_rule
from jumps.rules.ruleset import JUMP_STYLES, MOST_ROWS, RuleSet

SPARE_ROWS = 1
SCORES = {"strength": "Strength", "dexterity": "Dexterity", "level": "Level"}
NAMED_ROWS = {"jumps": JUMP_STYLES, "sizes": get_args(Size)}
TITLES = {"rows": "Dice", "jumps": "Kinds of jump"}
LISTS = ("rows", "modifiers", "ancestries", "load")
USUAL_PIT = Decimal(10)
KIND_CHOICES = {kind: kind.capitalize() for kind in JUMP_STYLES}


def _text(label: str, help_text: str = "") -> forms.Field:
    widget = forms.TextInput({"autocomplete": "off"})
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


def _lines(label: str, help_text: str = "", rows: int = 2) -> forms.Field:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


def _tick(label: str) -> forms.Field:
    return forms.BooleanField(label=label, required=False)


def _score(label: str, *, optional: bool = False) -> forms.Field:
    return forms.ChoiceField(
        label=label, required=False, choices={"": "", **SCORES} if optional else SCORES
    )


def _single_fields() -> dict[str, dict[str, forms.Field]]:
    return {
        "about": {
            "name": _text("Name"),
            "summary": _lines("Summary"),
            "credit": _text("Credit"),
            "source": _text("Source address"),
            "rulings": _lines("Rulings", "One a line. Players see them on the rules page.", rows=5),
        },
        "options": {
            "options.ledge_margin": _text(
                "Ledge margin, ft", "How short still allows a save. 0 is off."
            ),
            "run_up": _text("Run-up needed, ft"),
            "options.advance_every": _text("Levels per +1 ft", "0 is off; try 2 or 3."),
            "options.advance_by_class": _text("Except by class", "For example thief:2, fighter:3"),
            "options.advance_needs_proficiency": _tick("Only the proficient improve with level"),
            "options.strength_carry": _tick("The carry modifier shifts the load limits"),
        },
        "table": {"rows_by": _score("The row depends on")},
        "load": {"weight_allowance": _tick("The AD&D weight allowance shifts these limits")},
        "checks": {
            "options.exploding": _tick("A running stumble's top face explodes"),
            "check_from_level": _text("A Dexterity check avoids a stumble from level"),
            "landing_damage": _text(
                "High jump: damage on a bad landing", "Blank: no landing check."
            ),
            "landing_hurts_from": _text("It hurts from this height, ft"),
        },
        "others": {
            **{
                f"armor.{name}": _text(f"{name.capitalize()} armor, ft") for name in get_args(Armor)
            },
            **{f"agility.{name}": _text(f"{name.capitalize()}, ft") for name in get_args(Agility)},
        },
    }


def _columns(table: str) -> dict[str, forms.Field]:
    span = {"from": _text("From"), "to": _text("To")}
    return {
        "jumps": {
            "allowed": _tick("Allowed"),
            "move_times": _text("× move"),
            "stumble": _text("Stumble"),
            "minimum": _text("Minimum"),
            "leaping": _text("In boots"),
            "advances": _tick("Improves"),
        },
        "rows": {**span, **{str(kind): _text(kind.capitalize()) for kind in JUMP_STYLES}},
        "modifiers": {"score": _score("Score", optional=True), **span, "feet": _text("Feet")},
        "ancestries": {
            "name": _text("Ancestry"),
            "feet": _text("Feet"),
            "high": _text("High jump"),
        },
        "load": {
            "up_to": _text("Up to, lb"),
            "feet": _text("Feet"),
            **{f"no_{kind}": _tick(f"No {kind}") for kind in JUMP_STYLES},
        },
        "sizes": {"feet": _text("Feet"), "die": _text("Die size")},
    }[table]


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(inner, f"{path}{key}.")
    elif value is not None and value is not False:
        yield path[:-1], value


def form_values(rule: RuleSet) -> dict[str, Any]:
    data = rule.model_dump(mode="json", by_alias=True)
    data["rulings"] = "\n".join(rule.rulings)
    by_class = rule.options.advance_by_class.items()
    data["options"]["advance_by_class"] = ", ".join(f"{name}:{step}" for name, step in by_class)
    for jump in data["jumps"].values():
        jump["allowed"] = True
    for band in data["load"]:
        band |= {f"no_{kind}": True for kind in band.pop("forbids")}
    return dict(_flat(data))


@dataclass(frozen=True)
class Grid:
    headings: list[str]
    rows: list[tuple[str, list[BoundField]]]
    named: bool


class RuleForm(Form):
    rule: RuleSet

    def __init__(self, data: QueryDict | Mapping[str, Any]) -> None:
        super().__init__(data)
        self.groups: dict[str, list[BoundField]] = {}
        for group, fields in _single_fields().items():
            self.fields |= fields
            self.groups[group] = [self[name] for name in fields]
        self.keys: dict[str, tuple[str, ...]] = {
            **NAMED_ROWS,
            **{t: self._numbers(t) for t in LISTS},
        }
        self.grids = {table: self._grid(table) for table in self.keys}
        self.places: dict[str, list[str]] = {}

    def _numbers(self, table: str) -> tuple[str, ...]:
        """Every row that has been filled in, and a spare."""
        names = list(_columns(table))
        filled = [
            n for n in range(MOST_ROWS) if any(self.data.get(f"{table}.{n}.{c}") for c in names)
        ]
        return tuple(map(str, range(min(max(filled, default=-1) + 1 + SPARE_ROWS, MOST_ROWS))))

    def _grid(self, table: str) -> Grid:
        rows, named = [], table in NAMED_ROWS
        for key in self.keys[table]:
            title = key.capitalize() if named else f"Row {int(key) + 1}"
            cells = {f"{table}.{key}.{column}": field for column, field in _columns(table).items()}
            for field in cells.values():
                field.widget.attrs["aria-label"] = (
                    f"{TITLES.get(table, table.capitalize())}, {title}: {field.label}"
                )
            self.fields |= cells
            rows.append((title, [self[name] for name in cells]))
        return Grid([str(field.label) for field in _columns(table).values()], rows, named)

    def _rule_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {table: {} for table in self.keys}
        for name, value in self.cleaned_data.items():
            *parents, leaf = name.split(".")
            if value:
                holder = data
                for parent in parents:
                    holder = holder.setdefault(parent, {})
                holder[leaf] = value
        data["rulings"] = [line for line in data.get("rulings", "").splitlines() if line.strip()]
        data["jumps"] = {
            kind: jump for kind, jump in data["jumps"].items() if jump.pop("allowed", 0)
        }
        for band in data["load"].values():
            band["forbids"] = [kind for kind in JUMP_STYLES if band.pop(f"no_{kind}", False)]
        for table in LISTS:
            # A row typed into the spare line at the bottom goes where its numbers put it.
            rows = list(data[table].items())
            if column := {"rows": "from", "load": "up_to"}.get(table):
                rows = _with_last_in_place(rows, column)
            self.places[table], data[table] = [key for key, _ in rows], [row for _, row in rows]
        return data

    def _field_at(self, place: ErrorPath) -> str | None:
        steps = list(place)
        if len(steps) > 1 and steps[0] in LISTS and isinstance(steps[1], int):
            steps[1] = self.places[str(steps[0])][steps[1]]
        names = (".".join(map(str, steps[:length])) for length in range(len(steps), 0, -1))
        return next((name for name in names if name in self.fields), None)

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.rule = build_rule(self._rule_data())
            if is_invisible(self.rule.name):
                self.add_error("name", INVISIBLE)
        except BadRule as bad:
            for place, message in bad.faults:
                field = self._field_at(place)
                self.add_error(field, message if field else f"{path_name(place)}: {message}")

    def open_sections(self) -> set[str]:
        """The sections to unfold: those with a fault, and any whose button was pressed."""
        wrong = {name.split(".")[0] for name in self.errors}
        wrong |= {group for group, fields in self.groups.items() if any(f.errors for f in fields)}
        return wrong | {str(self.data.get("section"))}

    def faults(self) -> list[tuple[str, str, str]]:
        """Each fault's field id, that field's name in words, and its message."""
        return [
            (field.auto_id, field.field.widget.attrs.get("aria-label", field.label), str(message))
            for field in self
            for message in field.errors
        ]


def _with_last_in_place(rows: list[tuple[str, Any]], column: str) -> list[tuple[str, Any]]:
    """Any other row that is out of order is a slip, which the rule's schema will name."""
    try:
        figures = [float(row.get(column, "")) for _, row in rows]
    except ValueError:
        return rows
    at = bisect(figures[:-1], figures[-1]) if rows else 0
    return rows[:-1][:at] + rows[-1:] + rows[:-1][at:]


class RuleUploadForm(Form):
    use_required_attribute = False  # it is sent with the rule, which can be saved without it

    file = forms.FileField(label="Rule file (TOML)", widget=forms.FileInput({"form": "terms"}))
    rule: RuleSet

    def clean_file(self) -> None:
        try:
            data = self.cleaned_data["file"].read(4 * LARGEST_RULE + 1)
            self.rule = read_rule(decode(data))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class DraftComparisonForm(Form):
    """What the workshop draws a draft against. A fault here never stops the draft being saved."""

    prefix = "chart"
    other = forms.ChoiceField(label="Compare with")
    kind = forms.ChoiceField(label="Jump", choices=KIND_CHOICES)
    gap = ValueField(Gap, "Gap, ft", blank=USUAL_PIT, attrs=DECIMAL)

    def __init__(self, sent: QueryDict, *, rules: dict[str, tuple[str, RuleSet]]) -> None:
        usual = {"other": next(iter(rules)), "kind": "running", "gap": USUAL_PIT}
        super().__init__({self.add_prefix(name): usual[name] for name in usual} | sent.dict())
        self.rules = rules
        titles = {key: title for key, (title, _) in rules.items()}
        self.fields["other"].choices = titles  # type: ignore[attr-defined]

    def clean_other(self) -> tuple[str, RuleSet]:
        return self.rules[self.cleaned_data["other"]]
