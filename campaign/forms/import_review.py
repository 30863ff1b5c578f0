"""Reviewing what was read from a file, before anything is saved."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from typing import Any, cast

from django import forms
from django.forms import BoundField
from django.http import QueryDict

from campaign import visibility
from campaign.files.merging import Said, keeps_its_list, merged
from campaign.files.reading import Found, Reading
from campaign.files.updating import SUMMARY
from campaign.forms.base import NUMERIC, ValueField, checkbox
from campaign.forms.characters import SheetFields, sheet_fields
from campaign.models import Character, Member
from campaign.rules import sheet as values
from campaign.rules.amounts import ZERO, plain
from campaign.rules.changes import Change, changes_between, facts
from campaign.rules.errors import Refused, quoted
from campaign.rules.load import Jumper
from campaign.services.imports import Arrival, last_said

CORRECTABLE = (
    "name",
    "ancestry",
    "character_class",
    "level",
    *values.ABILITIES,
    "size",
    "move",
    "save",
    "hp",
    "max_hp",
    "ac",
    "xp",
)
MOST_CORRECTABLE_ITEMS = 500
NEW, SKIP = "new", "skip"


def _inventory(sheet: values.Sheet) -> Counter[str]:
    def told(item: values.Item) -> str:
        flags = [name for name in ("worn", "dropped", "stored") if getattr(item, name)]
        flags += [] if item.value is None else [f"{plain(item.value)} gp"]
        return ", ".join(
            [f"{item.quantity} × {item.name}", f"{plain(item.weight * item.quantity)} lb", *flags]
        )

    holders = {id(inner): item.name for item in values.walk(sheet.items) for inner in item.contents}
    return Counter(
        told(item) + (f", in {holders[id(item)]}" if id(item) in holders else "")
        for item in values.walk(sheet.items)
    )


class ReviewForm(SheetFields):
    """One character from the file."""

    action = forms.ChoiceField(label="What to do")
    hidden = checkbox("Hidden from the players")
    give_up_list = checkbox("Replace their listed equipment with the file's armor and total")
    overwrite = checkbox("Make the sheet match the file, undoing what has changed in play")
    previewed = forms.CharField(required=False)

    def __init__(
        self,
        *args: Any,
        found: Found,
        member: Member,
        present: dict[str, Character],
        players: dict[str, Member],
        action: str,
        with_items: bool,
        **kwargs: Any,
    ) -> None:
        sheet = found.sheet
        kept = {ref: c for ref, c in present.items() if c.is_editable_by(member)}
        self.player, self.is_gm = players.get(found.player.casefold()), member.is_gm
        initial = {name: getattr(sheet, name) for name in CORRECTABLE} | {
            "strength": values.strength_text(sheet.strength, sheet.exceptional),
            "action": action,
            "role": found.role,
            "hidden": found.role == "stash",  # what is once in the history stays there
            "owner": self.player and self.player.ref,
        }
        super().__init__(*args, member=member, initial=initial, **kwargs)
        self.not_applied: list[str] = []
        self.found, self.present, self.carrying = found, present, member.campaign.carrying
        shown = {*CORRECTABLE, "action", "owner", "role", "give_up_list", "overwrite", "previewed"}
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
    def target(self) -> Character | None:
        return self.present.get(self.chosen)

    @cached_property
    def _current(self) -> values.Sheet | None:
        return self.target.sheet(self.target.inventory()) if self.target else None

    @cached_property
    def said(self) -> Said | None:
        return last_said(self.target) if self.target else None

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.cleaned_data if self.is_valid() else {}

    @cached_property
    def _baseline(self) -> Said | None:
        """What the file's changes are measured from."""
        return None if self._data.get("overwrite") else self.said

    def _sheet(self) -> values.Sheet:
        """The file's sheet, over any that it updates, and corrected."""
        data, sheet = self._data, self.found.sheet
        if data and self.items:
            sheet = replace(sheet, items=self._corrected(sheet.items, count()))
        if self._current:
            found, give_up = replace(self.found, sheet=sheet), data.get("give_up_list", False)
            try:
                sheet = merged(self._current, found, self._baseline, give_up_list=give_up)
            except Refused as refusal:  # the two lists together nest too deeply
                self.not_applied.append(str(refusal))
                sheet = self._current
        read = {name: getattr(self.found.sheet, name) for name in CORRECTABLE}
        read["strength"] = read["strength"] and (read["strength"], self.found.sheet.exceptional)
        edits = {name: data[name] for name in CORRECTABLE if data and data[name] != read[name]}
        return replace(sheet, **sheet_fields(edits))

    def _standing(self, target: Character) -> dict[str, Any]:
        """The role and the player, where the file has changed them and they can be changed."""
        found, said, standing = self.found, self._baseline, dict[str, Any]()
        if "role" in found.given and found.role not in (target.role, said and said.role):
            if "stash" in (found.role, target.role):
                self.not_applied.append("The role stays: no import makes or unmakes a stash.")
            else:
                standing["role"] = found.role
        known = (target.owner.name if target.owner else "", said.player if said else "", "")
        if found.player.casefold() not in map(str.casefold, known):
            if why_not := self._why_not_given_away(target):
                self.not_applied.append(f"The player stays: {why_not}.")
            else:
                standing["owner"] = self.player
        return standing

    def _why_not_given_away(self, target: Character) -> str:
        if not self.player:
            return f"{quoted(self.found.player)} is not in this campaign"
        if not self.is_gm:
            return "only a GM can give a character to someone else"
        return "what is hidden cannot belong to a player" if target.is_hidden else ""

    @cached_property
    def arrival(self) -> Arrival:
        """What would be saved."""
        data, found, target = self._data, self.found, self.target
        standing = self._standing(target) if target else {}
        is_old_note = self._baseline and self._baseline.private_notes == found.private_notes
        # A player who could not be given the character is still news to the next import.
        is_given = "owner" in standing or (
            self.player and self.player == (target.owner if target else data.get("owner"))
        )
        told = found if is_given else replace(found, player="")
        if self.would_lose_a_list and not data.get("give_up_list"):
            told = replace(told, given=told.given - SUMMARY)
        return Arrival(
            self._sheet(),
            updates=target,
            revision=target.revision if target else None,
            owner=data.get("owner"),
            role=standing.get("role", target.role) if target else data.get("role", found.role),
            hidden=data.get("hidden", False),
            private_notes=None if is_old_note else found.private_notes,
            standing=standing,
            said=(self.said or Said(values.Sheet(found.sheet.name))).and_then(told),
        )

    @property
    def would_lose_a_list(self) -> bool:
        return bool(self._current and keeps_its_list(self._current, self.found, self._baseline))

    @property
    def replaces_a_list(self) -> bool:
        return "items" in self.found.given and not (self.said and "items" in self.said.given)

    @property
    def is_a_namesake(self) -> bool:
        name = self.arrival.sheet.name.casefold()
        return self.chosen == NEW and any(c.name.casefold() == name for c in self.present.values())

    @property
    def update_key(self) -> str:
        """Changes whenever an update would replace something else."""
        target = self.arrival.updates
        ticked = [name for name in ("give_up_list", "overwrite") if self[name].value()]
        return " ".join([target.ref, str(target.revision), *ticked]) if target else ""

    @property
    def is_unseen_update(self) -> bool:
        return self.update_key not in ("", self.cleaned_data["previewed"])

    @property
    def jumper(self) -> Jumper:
        role = cast(values.Role, self.arrival.role)
        return Jumper.of(self.arrival.sheet, self.carrying, role=role)

    def _other_changes(self, target: Character) -> list[Change]:
        arrival, notes = self.arrival, self.arrival.private_notes
        before = {
            "role": target.role,
            "player": target.owner,
            "private notes": target.private_notes,
        }
        after = {
            "role": arrival.role,
            "player": arrival.standing.get("owner", target.owner),
            "private notes": target.private_notes if notes is None else notes,
        }
        return changes_between(before, after)

    @cached_property
    def differences(self) -> list[Change]:
        if self._current is None or self.target is None:
            return []
        now = Jumper.of(self._current, self.carrying, role=cast(values.Role, self.target.role))
        old, new = _inventory(now.sheet), _inventory(self.arrival.sheet)
        return [
            *changes_between(facts(now), facts(self.jumper)),
            *self._other_changes(self.target),
            *({"field": "loses", "from": item, "to": ""} for item in old - new),
            *({"field": "gains", "from": "", "to": item} for item in new - old),
        ]


def _usual_actions(found: list[Found], editable: list[Character]) -> Iterator[str]:
    """Namesakes pair off in order. Someone renamed in play is known by their imported name."""
    by_name: defaultdict[str, deque[str]] = defaultdict(deque)
    wanted = {each.sheet.name.casefold() for each in found}
    for character in sorted(editable, key=lambda c: (not c.is_active, c.pk)):
        name = character.name.casefold()
        said = None if name in wanted else last_said(character)
        by_name[said.sheet.name.casefold() if said and "name" in said.given else name].append(
            character.ref
        )
    for each in found:
        refs = by_name[each.sheet.name.casefold()]
        yield refs.popleft() if refs else NEW


def review_forms(member: Member, reading: Reading, posted: QueryDict | None) -> list[ReviewForm]:
    items = sum(1 for found in reading.found for _ in values.walk(found.sheet.items))
    present = visibility.characters(member).select_related("last_import", "owner").order_by("name")
    form = partial(
        ReviewForm,
        posted,
        member=member,
        present={character.ref: character for character in present},
        players={m.name.casefold(): m for m in member.campaign.members.filter(left_at=None)},
        with_items=items <= MOST_CORRECTABLE_ITEMS,
    )
    actions = _usual_actions(reading.found, [c for c in present if c.is_editable_by(member)])
    return [
        form(found=found, action=action, prefix=f"c{n}")
        for n, (found, action) in enumerate(zip(reading.found, actions, strict=True))
    ]
