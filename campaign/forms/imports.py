"""Uploading a file, and reviewing what was read from it before anything is saved."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, cast

from django import forms
from django.forms import BoundField

from campaign.files.detect import LARGEST_FILE, read_file
from campaign.files.reading import Found, Reading
from campaign.files.updating import updated, would_lose_a_list
from campaign.forms.base import NUMERIC, Form, ValueField, checkbox
from campaign.forms.characters import SheetFields, sheet_fields
from campaign.models import Character, Member
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO, plain
from campaign.rules.changes import Change, changes_between, facts
from campaign.rules.load import Jumper
from campaign.services.imports import Arrival

CORRECTABLE = (
    "name",
    "ancestry",
    "character_class",
    "level",
    *values.ABILITIES,
    "size",
    "move",
    "save",
)
MOST_CORRECTABLE_ITEMS = 500
NEW, SKIP = "new", "skip"


class UploadForm(Form):
    file = forms.FileField(
        required=False, help_text=f"CSV, TSV, xlsx or JSON, up to {LARGEST_FILE >> 20} MB."
    )
    pasted = forms.CharField(
        label="Or paste cells from a spreadsheet, with their header row",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false"}),
    )
    reading: Reading

    def clean(self) -> None:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        if self.errors:
            return
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError("Either choose a file or paste some cells.")
        with self.showing_refusals():
            self.reading = read_file(file.read(LARGEST_FILE + 1) if file else pasted.encode())


def _inventory(sheet: values.Sheet) -> Counter[str]:
    def told(item: values.Item) -> str:
        flags = [name for name in ("worn", "dropped", "stored") if getattr(item, name)]
        flags += [] if item.value is None else [f"{plain(item.value)} gp"]
        return ", ".join([f"{item.quantity} × {item.name}", f"{plain(item.weight)} lb", *flags])

    return Counter(map(told, values.walk(sheet.items)))


class ReviewForm(SheetFields):
    """One character from the file."""

    action = forms.ChoiceField(label="What to do")
    hidden = checkbox("Hidden from the players")
    give_up_list = checkbox("Replace their listed equipment with the file's armor and total")
    previewed = forms.CharField(required=False)

    def __init__(
        self,
        *args: Any,
        found: Found,
        member: Member,
        present: dict[str, Character],
        players: dict[str, str],
        with_items: bool,
        **kwargs: Any,
    ) -> None:
        sheet = found.sheet
        kept = {ref: c for ref, c in present.items() if c.is_editable_by(member)}
        namesakes = (ref for ref, c in kept.items() if c.name.casefold() == sheet.name.casefold())
        initial = {name: getattr(sheet, name) for name in CORRECTABLE} | {
            "strength": values.strength_text(sheet.strength, sheet.exceptional),
            "action": next(namesakes, NEW),
            "role": found.role,
            "hidden": found.role == "stash",  # what is once in the history stays there
            "owner": players.get(found.player.casefold()),
        }
        super().__init__(*args, member=member, initial=initial, **kwargs)
        self.found, self.present, self.carrying = found, present, member.campaign.carrying
        shown = {*CORRECTABLE, "action", "owner", "role", "give_up_list", "previewed"}
        shown |= {"hidden"} if member.is_gm else set()
        self.fields = {name: field for name, field in self.fields.items() if name in shown}
        self.fields["role"].choices = Character.Role.choices  # type: ignore[attr-defined]
        self.fields["action"].choices = [  # type: ignore[attr-defined]
            (NEW, "Add as new"),
            *((ref, f"Update {character}") for ref, character in kept.items()),
            (SKIP, "Leave out"),
        ]
        self.items = list(values.walk(sheet.items)) if with_items else []
        for n, item in enumerate(self.items):
            self.fields |= {
                f"quantity{n}": ValueField(
                    values.Quantity, "How many", blank=1, initial=item.quantity, attrs=NUMERIC
                ),
                f"weight{n}": ValueField(
                    values.Weight, "Each, lb", blank=ZERO, initial=item.weight
                ),
                f"worn{n}": checkbox("Worn", initial=item.worn),
            }
            for name in (f"quantity{n}", f"weight{n}", f"worn{n}"):
                field = self.fields[name]
                field.widget.attrs["aria-label"] = f"{item.name}: {field.label}"

    def item_rows(self) -> Iterator[tuple[values.Item, str, BoundField, BoundField, BoundField]]:
        holders = {id(inner): item.name for item in self.items for inner in item.contents}
        for n, item in enumerate(self.items):
            yield (
                item,
                holders.get(id(item), ""),
                self[f"quantity{n}"],
                self[f"weight{n}"],
                self[f"worn{n}"],
            )

    def _corrected(
        self, items: Iterable[values.Item], places: Iterator[int]
    ) -> tuple[values.Item, ...]:
        def corrected(item: values.Item, n: int) -> values.Item:
            typed = {
                name: self.cleaned_data[f"{name}{n}"] for name in ("quantity", "weight", "worn")
            }
            return replace(item, **typed, contents=self._corrected(item.contents, places))

        return tuple(corrected(item, next(places)) for item in items)

    @cached_property
    def chosen(self) -> str:
        return str(self.cleaned_data["action"] if self.is_valid() else self.initial["action"])

    @cached_property
    def _current(self) -> values.Sheet | None:
        target = self.present.get(self.chosen)
        return target.sheet(target.inventory()) if target else None

    @cached_property
    def arrival(self) -> Arrival:
        """What would be saved: the file's sheet, corrected, over any that it updates."""
        data = self.cleaned_data if self.is_valid() else {}
        edits = sheet_fields({n: data[n] for n in CORRECTABLE if data and n in self.changed_data})
        sheet = replace(self.found.sheet, **edits)
        if data and self.items:
            sheet = replace(sheet, items=self._corrected(sheet.items, count()))
        if self._current:
            found = Found(sheet, self.found.given | edits.keys())
            sheet = updated(self._current, found, give_up_list=data.get("give_up_list", False))
        target = self.present.get(self.chosen)
        return Arrival(
            sheet,
            updates=target,
            revision=target.revision if target else None,
            owner=data.get("owner"),
            role=data.get("role", self.found.role),
            hidden=data.get("hidden", False),
            private_notes=self.found.private_notes,
        )

    @property
    def would_lose_a_list(self) -> bool:
        return bool(self._current and would_lose_a_list(self._current, self.found))

    @property
    def is_a_namesake(self) -> bool:
        name = self.arrival.sheet.name.casefold()
        return self.chosen == NEW and any(c.name.casefold() == name for c in self.present.values())

    @property
    def update_key(self) -> str:
        """Changes whenever an update would replace something else."""
        target = self.arrival.updates
        return (
            f"{target.ref} {target.revision} {bool(self['give_up_list'].value())}" if target else ""
        )

    @property
    def is_unseen_update(self) -> bool:
        return self.update_key not in ("", self.cleaned_data["previewed"])

    @property
    def jumper(self) -> Jumper:
        role = cast(values.Role, (self.arrival.updates or self.arrival).role)
        return Jumper.of(self.arrival.sheet, self.carrying, role=role)

    def _private_notes_change(self) -> list[Change]:
        new, target = self.found.private_notes, self.arrival.updates
        if new is None or target is None:
            return []
        return changes_between({"private notes": target.private_notes}, {"private notes": new})

    @cached_property
    def differences(self) -> list[Change]:
        if self._current is None:
            return []
        now = Jumper.of(self._current, self.carrying, role=self.jumper.role)
        old, new = _inventory(now.sheet), _inventory(self.arrival.sheet)
        return [
            *changes_between(facts(now), facts(self.jumper)),
            *self._private_notes_change(),
            *({"field": "loses", "from": item, "to": ""} for item in old - new),
            *({"field": "gains", "from": "", "to": item} for item in new - old),
        ]
