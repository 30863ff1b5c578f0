"""Adding characters and changing them. Every change goes through `recording_change`."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from django.core.exceptions import PermissionDenied

from campaign.core.errors import Refused, Stale, require
from campaign.core.locking import ONLY_A_GM, Actor, acting
from campaign.core.value_types import NAME_LENGTH
from campaign.gear import own_items
from campaign.log import visibility
from campaign.log.changes import Named, changes_between
from campaign.log.events import SealLifted
from campaign.log.services import lift_seal, record, tell_open_pages
from campaign.log.state import CharacterState
from campaign.models import Campaign, Character, Member
from campaign.models.characters import COLUMNS
from campaign.sheets import armor
from campaign.sheets.access import editable_character
from campaign.sheets.events import EditNotes, SheetChanged, SheetCreated, Standing
from campaign.sheets.item_rows import burden_data, store_items
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sentences import Pile
from campaign.sheets.sheet import (
    FIGURES,
    GM_FIELDS,
    SHEET_FIELDS,
    Sheet,
    SheetItem,
    check_inventory,
    walk,
)
from campaign.sheets.tracked_fields import is_tracked
from campaign.sheets.usual_rolls import UsualOffer

logger = logging.getLogger(__name__)

MOST_CHARACTERS = 1000  # in play
SHEET_COLUMNS = [COLUMNS.get(name, name) for name in SHEET_FIELDS]
UNRECORDED = ("private_notes", "present", "pinned", "armor_at_ac")
UNRECORDABLE = (
    "Farledge could not record that change exactly, so it was not made. The fault is Farledge's, "
    "and it is in the server's log."
)


def sheet_columns(sheet: Sheet) -> dict[str, Any]:
    fields = {name: getattr(sheet, name) for name in SHEET_FIELDS}
    return {**Character.columns(fields), "burden": burden_data(sheet.items)}


def _refuse_gm_fields(actor: Member, before: Sheet, after: Sheet) -> None:
    if not actor.is_gm and any(getattr(before, n) != getattr(after, n) for n in GM_FIELDS):
        raise Refused("Only a GM can give a creature its own dice or exempt it from load limits.")


def check_character_limit(campaign: Campaign, more: int = 1) -> None:
    in_play = campaign.characters.filter(status=Character.Status.ACTIVE)
    if more and in_play.count() + more > MOST_CHARACTERS:
        raise Refused(
            f"A campaign can have at most {MOST_CHARACTERS:,} characters in play. "
            "Retire some, or mark them as dead."
        )


def _player_of(role: str, owner: Member | None) -> Member | None:
    """A creature that is given to a GM by name is still the GMs', and so are its figures."""
    return None if role == Character.Role.CREATURE and owner and owner.is_gm else owner


def check_new(
    member: Member, sheet: Sheet, owner: Member | None, role: str, *, hidden: bool
) -> Member | None:
    """Returns who is to play them. A player's new character is always their own."""
    if hidden and not member.is_gm:
        raise PermissionDenied(ONLY_A_GM)
    if hidden and owner:
        raise Refused("What is hidden cannot belong to a player.", field="owner")
    _refuse_gm_fields(member, Sheet(sheet.name), sheet)
    check_inventory(sheet.items)
    return _player_of(role, owner) if member.is_gm else member


def stored_state(character: Character, items: tuple[SheetItem, ...]) -> CharacterState:
    """A character's state as the database gives it back, which is how later rolls record it."""
    character.refresh_from_db(fields=SHEET_COLUMNS)
    return character.state(items)


def _check_rebuilds(
    event: SheetCreated | SheetChanged, stored: CharacterState, before: CharacterState | None = None
) -> None:
    """An entry cannot be mended once it is in the chain, so it is read back as a verifier would."""
    try:
        read = type(event).model_validate(event.data(), by_name=False)
        if isinstance(read, SheetCreated):
            rebuilt = read.rebuilt()
        else:
            assert before
            rebuilt = read.applied_to(before)
        require(rebuilt.sheet_data == stored.sheet_data and rebuilt == stored, "It differs.")
    except ValueError:
        logger.exception("A %s entry does not rebuild the sheet that was stored.", event.kind)
        raise Refused(UNRECORDABLE) from None


def creation_of(
    character: Character, state: CharacterState, *, revealed: bool = False
) -> SheetCreated:
    event = SheetCreated(
        character=character.mention,
        owner=character.owner.mention if character.owner else None,
        sheet=state.sheet_data,
        refs=state.item_refs,
        standing=Standing.of(state),
        commits={} if character.is_hidden else {character.ref: character.commitment},
        revealed=revealed,
    )
    _check_rebuilds(event, state)
    return event


def _record_creation(actor: Actor, character: Character, *, revealed: bool = False) -> None:
    state = stored_state(character, character.inventory())
    record(actor, creation_of(character, state, revealed=revealed), seal=character.seal)
    own_items.learn(character, state.sheet.items)


def create_character(
    member: Member,
    *,
    sheet: Sheet,
    owner: Member | None = None,
    role: str = Character.Role.ADVENTURER,
    hidden: bool = False,
    private_notes: str = "",
) -> Character:
    with acting(member) as actor:
        campaign, owner = actor.campaign, check_new(actor, sheet, owner, role, hidden=hidden)
        check_character_limit(campaign)
        seal = campaign.seals.create() if hidden else None
        character = campaign.characters.create(
            owner=owner, role=role, seal=seal, private_notes=private_notes, **sheet_columns(sheet)
        )
        store_items(character, sheet.items)
        if character.is_draft:
            tell_open_pages(campaign.pk, gms_only=True)
        else:
            _record_creation(actor, character)
        return character


def numbered_names(viewer: Member, name: str, count: int, *, hidden: bool) -> list[str]:
    """Numbered names, following on from visible namesakes. A gap would give hidden ones away."""
    stem, rows = name[: NAME_LENGTH - 7], viewer.campaign.characters.all()
    rows = rows if hidden else visibility.only_visible(visibility.PLAYERS, rows)
    namesake = re.compile(rf"{re.escape(stem)}(?: ([0-9]{{1,6}}))?", re.IGNORECASE)
    taken = map(namesake.fullmatch, rows.values_list("name", flat=True))
    last = max((int(match[1] or 1) for match in taken if match), default=0)
    numbers = range(last + 1, last + count + 1)
    return [f"{stem} {n}" for n in numbers] if count > 1 or last else [name]


def create_creatures(
    member: Member, *, sheet: Sheet, count: int, hidden: bool = False
) -> list[Character]:
    with acting(member, as_gm=True) as gm:
        names, role = numbered_names(gm, sheet.name, count, hidden=hidden), Character.Role.CREATURE
        added = [
            create_character(gm, sheet=replace(sheet, name=name), role=role, hidden=hidden)
            for name in names
        ]
        taken = {name.casefold() for name in names}
        unseen = gm.campaign.characters.filter(role=role, seal__lifted=False).order_by("pk")
        # Those in sight cannot skip a hidden one's number, so it takes another.
        namesakes = [each for each in unseen if each.name.casefold() in taken and each not in added]
        free = numbered_names(gm, sheet.name, len(namesakes), hidden=True) if namesakes else []
        for creature, name in zip(namesakes, free, strict=True):
            update_character(gm, character=creature, name=name)
        return added


def create_animal(member: Member, *, sheet: Sheet) -> Character:
    with acting(member) as actor:
        (name,) = numbered_names(actor, sheet.name, 1, hidden=False)
        return create_character(actor, sheet=replace(sheet, name=name), role=Character.Role.ANIMAL)


@dataclass
class Edit:
    """A change to a sheet in progress. Its `notes` go into the event that records it."""

    actor: Actor
    character: Character
    notes: EditNotes = field(default_factory=lambda: EditNotes())
    is_always_recorded: bool = False

    def note(self, action: str, *piles: tuple[str, int]) -> None:
        """Say what was done, and to how many of which things."""
        if len(piles) == 1:
            self.notes |= {"action": action, "item": piles[0][0], "quantity": piles[0][1]}
        else:
            listed = tuple(Pile(name=name, quantity=quantity) for name, quantity in piles)
            self.notes |= {"action": action, "piles": listed}


def tracked_fields_of(character: Character, state: CharacterState) -> dict[str, Any]:
    owner = Named(character.owner.ref, character.owner.name) if character.owner else None
    return state.tracked_fields(owner, character.campaign.carrying, current_tables())


def change_of(
    character: Character,
    before: CharacterState,
    fields_before: dict[str, Any],
    after: CharacterState,
    notes: EditNotes,
) -> SheetChanged:
    # A pile can have any name, but the names of a character's own fields are taken.
    on_items = tuple(
        note.model_copy(update={"field": f"item {note.field}"}) if is_tracked(note.field) else note
        for note in notes.get("changes", ())
    )
    changes = on_items + changes_between(fields_before, tracked_fields_of(character, after))
    notes = notes | {"changes": changes}
    event = SheetChanged.between(character.mention, before, after, notes)
    _check_rebuilds(event, after, before)
    return event


def has_unrecorded_change(was: Character, now: Character) -> bool:
    return any(getattr(was, name) != getattr(now, name) for name in (*FIGURES, *UNRECORDED))


def is_news_to_players(was: Character, now: Character) -> bool:
    """Of a change that the history does not record."""
    is_in_sight = (was.condition, was.present) != (now.condition, now.present)
    return not now.is_hidden and (is_in_sight or now.owner_id is not None)


def _save_unrecorded(was: Character, character: Character) -> None:
    """The history does not even say that these changed."""
    if has_unrecorded_change(was, character):
        character.save(update_fields=[*FIGURES, *UNRECORDED])
        tell_open_pages(character.campaign_id, gms_only=not is_news_to_players(was, character))


@contextmanager
def recording_change(actor: Actor, character: Character) -> Iterator[Edit]:
    """Wrap any change to a sheet: afterward it is checked, summed again and recorded."""
    edit, was, before = Edit(actor, character), copy(character), character.state()
    fields_before = tracked_fields_of(character, before)
    yield edit
    after = character.state()
    if any(item.used and not item.quantity for item in walk(after.sheet.items)):
        # An empty stack has no open one, or the next to be added would arrive half used.
        character.items.filter(quantity=0).update(used=0)
        after = character.state()
    if spares := armor.spare_suits(before.sheet.items, after.sheet.items):
        character.items.filter(ref__in=spares).update(worn=False)
        after = character.state()
    check_inventory(after.sheet.items)
    if not (edit.notes.get("changes") or after != before or edit.is_always_recorded):
        _save_unrecorded(was, character)
        return
    armor.note_armor(was, character, before.sheet.items, after.sheet.items)
    character.burden = burden_data(after.sheet.items)
    character.revision += 1
    character.save()
    if character.is_draft:
        tell_open_pages(character.campaign_id, gms_only=True)
        return
    after = stored_state(character, after.sheet.items)
    own_items.learn(character, after.sheet.items, had=before.sheet.items)
    changed = change_of(character, before, fields_before, after, edit.notes)
    record(actor, changed, seal=character.seal)


@contextmanager
def editing(member: Member, character: Character) -> Iterator[Edit]:
    """Takes the lock, checks that the member may edit the sheet, and records the change."""
    with (
        acting(member) as actor,
        recording_change(actor, editable_character(actor, character)) as edit,
    ):
        yield edit


def set_fields(member: Member, character: Character, fields: dict[str, Any]) -> None:
    """Sets a sheet's fields, or the owner, role or status, without saving."""
    if "owner" in fields:
        if not member.is_gm:
            raise PermissionDenied("Only a GM can give a character to someone else.")
        if character.is_hidden and fields["owner"]:
            raise Refused(f"Reveal {character} before giving it to a player.", field="owner")
    becomes_a_stash = fields.get("role", character.role) == Character.Role.STASH
    if character.is_hidden and becomes_a_stash != character.is_stash:
        raise Refused(f"Reveal {character} before changing its role.", field="role")
    if fields.get("status") == Character.Status.ACTIVE and not character.is_active:
        check_character_limit(character.campaign)
    if fields.get("status", character.status) != character.status:
        character.shared &= character.is_storage  # leave to loot them is given after each death
    if fields.get("ac", character.ac) != character.ac:
        character.armor_at_ac = None
    standing = {name: fields[name] for name in {"owner", "role", "status"} & fields.keys()}
    of_the_sheet = {name: value for name, value in fields.items() if name not in standing}
    before = character.sheet()
    _refuse_gm_fields(member, before, replace(before, **of_the_sheet))
    for column, value in (standing | Character.columns(of_the_sheet)).items():
        setattr(character, column, value)
    if member.is_gm and fields.keys() & {"owner", "role"}:
        character.owner = _player_of(character.role, character.owner)


def update_character(member: Member, *, character: Character, **fields: Any) -> Character:
    """Change only the fields given, so that two people's edits to one sheet both hold."""
    with editing(member, character) as edit:
        character, most = edit.character, fields.get("max_hp")
        for name in fields.keys() & UNRECORDED:
            setattr(character, name, fields.pop(name))
        if most is not None and character.hp is not None and most < (character.max_hp or inf):
            fields.setdefault("hp", min(character.hp, most))
        set_fields(edit.actor, character, fields)
    return character


def give_usual_rolls(member: Member, *, character: Character) -> UsualOffer | None:
    """Adds them or brings them up to date, and returns what that did."""
    with editing(member, character) as edit:
        if offer := edit.character.usual_offer:
            set_fields(edit.actor, edit.character, offer.fields)
            edit.character.usual_rolls = offer.given
    return offer


def reveal_character(member: Member, *, character: Character) -> None:
    with acting(member, as_gm=True) as gm:
        character = editable_character(gm, character)
        if character.seal is None or character.seal.lifted:
            raise Stale(f"The players can already see {character}.")
        if character.is_draft:
            character.seal.lifted = True
            character.seal.save(update_fields=["lifted"])
            _record_creation(gm, character, revealed=True)
            return
        commits = {character.ref: character.commitment}
        reveal = SealLifted(what="creature", character=character.mention, commits=commits)
        lift_seal(gm, character.seal, reveal)
