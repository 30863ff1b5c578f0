"""Reviewing what was read from a file, and what it would change, before anything is saved."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

from django import forms
from django.http import QueryDict

from campaign.core.amounts import counted, plain
from campaign.core.errors import Refused, quoted
from campaign.core.forms import checkbox
from campaign.core.question_forms import QuestionsForm, answers_in
from campaign.core.questions import Asker, Question
from campaign.core.value_types import NOTE_LENGTH
from campaign.gear.catalog import Catalog
from campaign.gear.own_items import catalog_of
from campaign.importing.item_forms import ItemCorrections, with_added
from campaign.importing.merging import SUMMARY, LastImported, keeps_its_list, merged
from campaign.importing.reading import FoundCharacter, Reading
from campaign.importing.services import CharacterImport, last_imported
from campaign.log import visibility
from campaign.log.changes import Change, changes_between
from campaign.models import Character, Member
from campaign.sheets.forms import SheetForm, sheet_fields
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import (
    ABILITIES,
    Role,
    Sheet,
    SheetItem,
    strength_text,
    walk,
)
from campaign.sheets.tracked_fields import tracked_fields
from campaign.sheets.usual_rolls import UsualOffer, usual_offer

CORRECTABLE = (
    "name",
    "ancestry",
    "character_class",
    "level",
    *ABILITIES,
    "size",
    "move",
    "save",
    "hp",
    "max_hp",
    "ac",
    "xp",
    "notes",
)
MOST_CORRECTABLE = 50
MOST_CORRECTABLE_ITEMS = 500
MOST_CONTAINERS = 30  # each is in the menu of every item
MOST_CHOICES = 3000  # of whom to update, on the whole page
NEW, SKIP = "new", "skip"


def _inventory(sheet: Sheet) -> Counter[str]:
    holders = {id(inner): item.name for item in walk(sheet.items) for inner in item.contents}

    def told(item: SheetItem) -> str:
        parts = [f"{item.quantity} × {item.name}", f"{plain(item.weight * item.quantity)} lb"]
        parts += [name for name in ("worn", "dropped", "stored") if getattr(item, name)]
        parts += [f"{counted(item.uses_left, 'use')} left"] if item.uses > 1 else []
        parts += [] if item.value is None else [f"{plain(item.value)} gp"]
        return ", ".join(parts + ([f"in {holders[id(item)]}"] if id(item) in holders else []))

    return Counter(map(told, walk(sheet.items)))


def _rolls_for_a_newcomer(sheet: Sheet, role: str, game: str) -> UsualOffer | None:
    """Old-School Essentials calls for five saves, which a roster seldom gives."""
    is_due = game == "ose" and role in ("adventurer", "hireling") and sheet.character_class
    return usual_offer(sheet, game, {}) if is_due and not sheet.rolls else None


@dataclass
class Update:
    target: Character
    found: FoundCharacter
    by: Member
    player: Member | None  # whom the file names
    overwrite: bool
    give_up_list: bool
    asker: Asker

    @cached_property
    def current(self) -> Sheet:
        return self.target.sheet(self.target.inventory(), for_gm=True)

    @cached_property
    def said(self) -> LastImported | None:
        return last_imported(self.target)

    @property
    def _baseline(self) -> LastImported | None:
        """What the file's changes are measured from."""
        return None if self.overwrite else self.said

    @cached_property
    def _merged(self) -> Sheet | Refused:
        try:
            return merged(
                self.current, self.found, self._baseline, self.asker, give_up_list=self.give_up_list
            )
        except Refused as refusal:  # the two lists together nest too deeply
            return refusal

    @property
    def sheet(self) -> Sheet:
        return self._merged if isinstance(self._merged, Sheet) else self.current

    @property
    def questions(self) -> list[Question]:
        """About each figure that both play and the file have changed."""
        return list(self.asker.questions.values()) if self.sheet else []

    @property
    def keeps_its_list(self) -> bool:
        return keeps_its_list(self.current, self.found, self._baseline)

    @property
    def replaces_its_list(self) -> bool:
        return "items" in self.found.given and not (self.said and "items" in self.said.given)

    @property
    def private_notes(self) -> str | None:
        notes, own = self.found.private_notes, self.target.private_notes
        if self._baseline and self._baseline.private_notes == notes:
            return None
        if notes and own and own not in notes and self.target.is_gms_creature:
            # These may be only the rest of a stat block, and the GM's own have no other copy.
            return None if notes in own else f"{own}\n{notes}"[:NOTE_LENGTH]
        return notes

    def _new_standing(self) -> dict[str, tuple[Any, str]]:
        """A role or an owner that the file has changed, each with any reason that it cannot be."""
        found, said, target, new = self.found, self._baseline, self.target, {}
        if "role" in found.given and found.role not in (target.role, said and said.role):
            why_not = "The role stays: no import makes or unmakes a stash."
            new["role"] = found.role, why_not if "stash" in (found.role, target.role) else ""
        known = (target.owner.name if target.owner else "", said.player if said else "", "")
        if found.player.casefold() in map(str.casefold, known):
            return {**new}
        return {**new, "owner": (self.player, self._why_the_player_stays())}

    def _why_the_player_stays(self) -> str:
        if not self.player:
            return f"The player stays: {quoted(self.found.player)} is not in this campaign."
        if not self.by.is_gm:
            return "The player stays: only a GM can give a character to someone else."
        return "What is hidden cannot belong to a player." if self.target.is_hidden else ""

    @property
    def standing(self) -> dict[str, Any]:
        return {name: new for name, (new, why_not) in self._new_standing().items() if not why_not}

    @property
    def not_applied(self) -> list[str]:
        reasons = [why_not for _, why_not in self._new_standing().values() if why_not]
        return [str(self._merged), *reasons] if isinstance(self._merged, Refused) else reasons

    def applied(self, found: FoundCharacter) -> FoundCharacter:
        """What could not be applied is still news to the next import."""
        if self.keeps_its_list and not self.give_up_list:
            found = replace(found, given=found.given - SUMMARY)
        is_refused = "owner" in self._new_standing().keys() - self.standing
        return replace(found, player="") if is_refused else found

    def differences(self, after: Jumper) -> tuple[Change, ...]:
        target, notes = self.target, self.private_notes
        before = Jumper.of(self.current, after.carrying, role=cast(Role, target.role))
        was = {"role": target.role, "player": target.owner, "private notes": target.private_notes}
        now = {
            "role": after.role,
            "player": self.standing.get("owner", target.owner),
            "private notes": target.private_notes if notes is None else notes,
        }
        old, new = _inventory(before.sheet), _inventory(after.sheet)
        return (
            *changes_between(tracked_fields(before) | was, tracked_fields(after) | now),
            *(Change(field="loses", before=item, after="") for item in old - new),
            *(Change(field="gains", before="", after=item) for item in new - old),
        )


class ReviewForm(SheetForm):
    """The preview of one character from a file, and what to do with them."""

    action = forms.ChoiceField(label="What to do")
    hidden = checkbox("Hidden from the players")
    give_up_list = checkbox("Replace their listed gear with the file's armor and total")
    overwrite = checkbox("Make the sheet match the file, undoing what has changed in play")
    previewed = forms.CharField(required=False)

    def __init__(
        self,
        *args: Any,
        found: FoundCharacter,
        member: Member,
        present: dict[str, Character],
        players: dict[str, Member],
        offered: dict[str, Character],
        action: str,
        known: Catalog,
        with_items: bool,
        is_correctable: bool,
        **kwargs: Any,
    ) -> None:
        sheet = found.sheet
        self.member, self.player = member, players.get(found.player.casefold())
        initial = {name: getattr(sheet, name) for name in CORRECTABLE} | {
            "strength": strength_text(sheet.strength, sheet.exceptional),
            "action": action,
            "role": found.role,
            "hidden": found.role == "stash",  # what is once in the history stays there
            "owner": self.player and self.player.ref,
        }
        super().__init__(*args, member=member, initial=initial, **kwargs)
        self.found, self.present, self.carrying = found, present, member.campaign.carrying
        self.is_correctable = is_correctable
        shown = {"action", "owner", "role", "give_up_list", "overwrite", "previewed"}
        shown |= {*CORRECTABLE} if is_correctable else set()
        shown |= {"hidden"} if member.is_gm else set()
        self.fields = {name: field for name, field in self.fields.items() if name in shown}
        self.fields["role"].choices = Character.Role.choices  # type: ignore[attr-defined]
        self.fields["action"].choices = [  # type: ignore[attr-defined]
            (NEW, "Add as new"),
            *((ref, f"Update {character}") for ref, character in offered.items()),
            (SKIP, "Leave out"),
        ]
        self.items = ItemCorrections(self, sheet.items, known) if with_items else None

    def clean(self) -> None:
        self._items = self.items.corrected() if self.items and not self.errors else None

    @cached_property
    def chosen(self) -> str:
        return str(self.cleaned_data["action"] if self.is_valid() else self.initial["action"])

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.cleaned_data if self.is_valid() else {}

    @cached_property
    def _with_items_corrected(self) -> FoundCharacter:
        found, items = self.found, self._items if self._data else None
        sheet = found.sheet if items is None else replace(found.sheet, items=items)
        notes = self._data.get("notes", sheet.notes)
        given = found.given | {"asides"} if notes and "notes" not in found.given else found.given
        return replace(found, sheet=replace(sheet, notes=notes), given=given)

    @cached_property
    def _added(self) -> tuple[SheetItem, ...]:
        """Beside a file that lists no gear, what is typed joins the gear that they have."""
        is_apart = self.items and self._data and "items" not in self.found.given
        return self.items.added if self.items and is_apart else ()

    def _edits(self) -> dict[str, Any]:
        sheet = self.found.sheet
        read = {name: getattr(sheet, name) for name in CORRECTABLE}
        read["strength"] = sheet.strength and (sheet.strength, sheet.exceptional)
        sent = (
            n
            for n in CORRECTABLE
            if n in self._data and self.add_prefix(n) in self.data and n != "notes"
        )
        return sheet_fields({n: self._data[n] for n in sent if self._data[n] != read[n]})

    @cached_property
    def update(self) -> Update | None:
        if not (target := self.present.get(self.chosen)):
            return None
        ticked = (self._data.get(name, False) for name in ("overwrite", "give_up_list"))
        overwrite, give_up_list = ticked
        found, asker = self._with_items_corrected, Asker(self._answers)
        items = found.sheet.items[: len(found.sheet.items) - len(self._added)]
        found = replace(found, sheet=replace(found.sheet, items=items))
        return Update(target, found, self.member, self.player, overwrite, give_up_list, asker)

    @cached_property
    def _answers(self) -> dict[str, str]:
        prefix = self.add_prefix("")
        return answers_in(
            {n[len(prefix) :]: self.data[n] for n in self.data if n.startswith(prefix)}
        )

    @cached_property
    def questions(self) -> QuestionsForm | None:
        asked = self.update.questions if self.update else []
        return QuestionsForm(asked, self._answers, prefix=self.prefix) if asked else None

    @property
    def has_open_questions(self) -> bool:
        return bool(self.update and any(not each.answer for each in self.update.questions))

    @cached_property
    def arrival(self) -> CharacterImport:
        """What would be saved."""
        found, update, nothing = self.found, self.update, LastImported(Sheet(self.found.sheet.name))
        if update:
            return CharacterImport(
                replace(
                    update.sheet, items=with_added(update.sheet.items, self._added), **self._edits()
                ),
                updates=update.target,
                revision=update.target.revision,
                role=update.standing.get("role", update.target.role),
                private_notes=update.private_notes,
                standing=update.standing,
                said=(update.said or nothing).and_then(update.applied(found)),
            )
        sheet = replace(self._with_items_corrected.sheet, **self._edits())
        role = self._data.get("role", found.role)
        offer = _rolls_for_a_newcomer(sheet, role, self.carrying.encumbrance)
        return CharacterImport(
            replace(sheet, **offer.fields) if offer else sheet,  # type: ignore[arg-type]
            usual_rolls=offer.given if offer else {},
            owner=self._data.get("owner"),
            role=role,
            hidden=self._data.get("hidden", False),
            private_notes=found.private_notes,
            said=nothing.and_then(found if self.player else replace(found, player="")),
        )

    @property
    def namesakes(self) -> list[Character]:
        name, present = self.arrival.sheet.name.casefold(), self.present.values()
        return [each for each in present if self.chosen == NEW and each.name.casefold() == name]

    @property
    def update_key(self) -> str:
        """Changes whenever an update would replace something else, or a namesake arrives."""
        if not (target := self.arrival.updates):
            return " ".join(each.ref for each in self.namesakes)
        ticked = [name for name in ("give_up_list", "overwrite") if self[name].value()]
        return " ".join([target.ref, str(target.revision), *ticked])

    @property
    def is_unseen_update(self) -> bool:
        return self.update_key not in ("", self.cleaned_data["previewed"])

    @property
    def strength_to_save(self) -> str:
        return strength_text(self.arrival.sheet.strength, self.arrival.sheet.exceptional)

    @property
    def jumper(self) -> Jumper:
        role = cast(Role, self.arrival.role)
        return Jumper.of(self.arrival.sheet, self.carrying, role=role)

    @property
    def differences(self) -> tuple[Change, ...]:
        return self.update.differences(self.jumper) if self.update else ()


def _usual_actions(found: list[FoundCharacter], editable: list[Character]) -> Iterator[str]:
    """Namesakes pair off in order. Someone renamed in play is known by their imported name."""
    by_name: defaultdict[str, deque[str]] = defaultdict(deque)
    wanted = {each.sheet.name.casefold() for each in found}
    for character in sorted(editable, key=lambda c: (not c.is_active, c.pk)):
        name = character.name.casefold()
        said = None if name in wanted else last_imported(character)
        by_name[said.sheet.name.casefold() if said and "name" in said.given else name].append(
            character.ref
        )
    for each in found:
        refs = by_name[each.sheet.name.casefold()]
        yield refs.popleft() if refs else NEW


def review_forms(member: Member, reading: Reading, posted: QueryDict | None) -> list[ReviewForm]:
    items = [item for found in reading.found for item in walk(found.sheet.items)]
    containers = max(sum(item.is_container for item in walk(f.sheet.items)) for f in reading.found)
    present = visibility.characters(member).select_related("last_import", "owner").order_by("name")
    editable = {c.ref: c for c in present if c.is_editable_by(member)}
    is_small, sent = len(reading.found) <= MOST_CORRECTABLE, posted or QueryDict()
    offers_everyone = len(reading.found) * len(editable) <= MOST_CHOICES

    def offered(usual: str, prefix: str) -> dict[str, Character]:
        refs = editable if offers_everyone else (usual, sent.get(f"{prefix}-action", ""))
        return {ref: editable[ref] for ref in refs if ref in editable}

    form = partial(
        ReviewForm,
        posted,
        member=member,
        known=catalog_of(member.campaign),
        present={character.ref: character for character in present},
        players={m.name.casefold(): m for m in member.campaign.members.filter(left_at=None)},
    )

    def form_for(prefix: str, found: FoundCharacter, usual: str) -> ReviewForm:
        return form(
            found=found,
            action=usual,
            offered=offered(usual, prefix),
            prefix=prefix,
            is_correctable=is_small,
            with_items=is_small
            and len(items) <= MOST_CORRECTABLE_ITEMS
            and containers <= MOST_CONTAINERS,
        )

    actions = _usual_actions(reading.found, list(editable.values()))
    return [
        form_for(f"c{n}", found, usual)
        for n, (found, usual) in enumerate(zip(reading.found, actions, strict=True))
    ]
