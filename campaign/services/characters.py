import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import PermissionDenied

from campaign import visibility
from campaign.entries.sheets import SheetChanged, SheetCreated, update_between
from campaign.models import Campaign, Character, Item, Member
from campaign.models.characters import (
    BURDEN,
    SHEET_FIELDS,
)
from campaign.models.fields import new_ref
from campaign.proof.chain import Json
from campaign.proof.state import CharacterState, is_fact
from campaign.rules import sheet as values
from campaign.rules.changes import Named, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.rules.load import Burden
from campaign.rules.tables import current_tables
from campaign.rules.values import NAME_LENGTH
from campaign.services import own_items
from campaign.services.commitments import renew_secrets
from campaign.services.locking import Actor, acting
from campaign.services.log import lift, record, tell_open_pages

MOST_CHARACTERS = 1000
NOT_SHARED = "That is not shared, so only its player or a GM can take from it."


def editable_character(actor: Actor, character: Character) -> Character:
    """The character as they stand under the lock, if the actor may act for them."""
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None or not current.is_editable_by(actor):
        raise PermissionDenied("Only a character's player or a GM can do that.")
    return current


kept_character = editable_character  # its released name


def open_character(actor: Actor, character: Character) -> Character:
    """Likewise, if the actor may take things from them."""
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None or not current.is_open_to(actor):
        raise PermissionDenied(NOT_SHARED)
    return current


def _burden_data(items: Iterable[values.Item]) -> Any:
    return BURDEN.dump_python(Burden.of(items), mode="json")


def sheet_columns(sheet: values.Sheet) -> dict[str, Any]:
    fields = {name: getattr(sheet, name) for name in SHEET_FIELDS}
    return {**Character.columns(fields), "burden": _burden_data(sheet.items)}


def store_items(
    character: Character,
    items: Iterable[values.Item],
    parent: Item | None = None,
    *,
    keep_refs: bool = False,
) -> list[Item]:
    """Insert a tree of items, one query for each level. Returns the top level."""
    level, top = [(item, parent) for item in items], None
    while level:
        rows = Item.objects.bulk_create(
            Item(
                character=character,
                parent=holder,
                ref=(keep_refs and item.ref) or new_ref(),
                **Item.columns_of(item),
            )
            for item, holder in level
        )
        top = top or rows
        level = [
            (i, row) for (item, _), row in zip(level, rows, strict=True) for i in item.contents
        ]
    return top or []


def _refuse_gm_fields(actor: Actor, before: values.Sheet, after: values.Sheet) -> None:
    if not actor.is_gm and any(getattr(before, n) != getattr(after, n) for n in values.GM_FIELDS):
        raise Refused("Only a GM can give a creature its own dice or exempt it from load limits.")


def check_room(campaign: Campaign) -> None:
    if campaign.characters.count() >= MOST_CHARACTERS:
        raise Refused(f"A campaign can have at most {MOST_CHARACTERS:,} characters.")


def _record_creation(actor: Actor, character: Character, **notes: Any) -> None:
    state, owner = character.state(), character.owner
    created = SheetCreated(
        character=character.mention,
        owner=owner.mention if owner else None,
        **SheetCreated.fields_of(state),
        commits={} if character.is_hidden else {character.ref: character.commitment},
        **notes,
    )
    record(actor, created, seal=character.seal)
    own_items.learn(character, state.sheet.items)


def create_character(
    member: Member,
    *,
    sheet: values.Sheet,
    owner: Member | None = None,
    role: str = Character.Role.ADVENTURER,
    hidden: bool = False,
    private_notes: str = "",
) -> Character:
    """A player's new character is always their own."""
    with acting(member, as_gm=hidden) as actor:
        campaign = actor.campaign
        owner = owner if actor.is_gm else actor
        if hidden and owner:
            raise Refused("What is hidden cannot belong to a player.", field="owner")
        check_room(campaign)
        _refuse_gm_fields(actor, values.Sheet(sheet.name), sheet)
        values.check_inventory(sheet.items)
        seal = campaign.seals.create() if hidden else None
        character = campaign.characters.create(
            owner=owner, role=role, seal=seal, private_notes=private_notes, **sheet_columns(sheet)
        )
        store_items(character, sheet.items)
        if character.is_draft:
            tell_open_pages(campaign.pk)
        else:
            _record_creation(actor, character)
        return character


def numbered_names(viewer: Member, name: str, count: int, *, hidden: bool) -> list[str]:
    """On from any of that name, but never from hidden ones, which would give those away."""
    stem, rows = name[: NAME_LENGTH - 5], viewer.campaign.characters.all()
    rows = rows if hidden else visibility.only_visible(visibility.PLAYERS, rows)
    namesake = re.compile(rf"{re.escape(stem)}(?: ([0-9]{{1,3}}))?", re.IGNORECASE)
    taken = map(namesake.fullmatch, rows.values_list("name", flat=True))
    last = max((int(match[1] or 1) for match in taken if match), default=0)
    numbers = range(last + 1, last + count + 1)
    return [f"{stem} {n}" for n in numbers] if count > 1 or last else [name]


def create_creatures(
    member: Member, *, sheet: values.Sheet, count: int, hidden: bool = False
) -> list[Character]:
    with acting(member, as_gm=True) as gm:
        role = Character.Role.CREATURE
        return [
            create_character(gm, sheet=replace(sheet, name=name), role=role, hidden=hidden)
            for name in numbered_names(gm, sheet.name, count, hidden=hidden)
        ]


def create_animal(member: Member, *, sheet: values.Sheet) -> Character:
    with acting(member) as actor:
        (name,) = numbered_names(actor, sheet.name, 1, hidden=False)
        return create_character(actor, sheet=replace(sheet, name=name), role=Character.Role.ANIMAL)


@dataclass
class Edit:
    """A change to a sheet in progress. `notes` are further fields for its `SheetChanged`."""

    actor: Actor
    character: Character
    notes: Json = field(default_factory=dict)
    is_always_recorded: bool = False

    def note(self, action: str, *piles: tuple[str, int]) -> None:
        """Say what was done, and to how many of which things."""
        if len(piles) == 1:
            self.notes |= {"action": action, "item": piles[0][0], "quantity": piles[0][1]}
        else:
            listed = [{"name": name, "quantity": quantity} for name, quantity in piles]
            self.notes |= {"action": action, "piles": listed}


def _facts(character: Character, state: CharacterState) -> dict[str, Any]:
    owner = Named(**character.owner.mention) if character.owner else None
    return state.facts(owner, character.campaign.carrying, current_tables())


@contextmanager
def changing(actor: Actor, character: Character) -> Iterator[Edit]:
    """Wrap any change to a sheet: afterward it is checked, summed again and recorded."""
    edit, before = Edit(actor, character), character.state()
    facts_before = _facts(character, before)
    yield edit
    after = character.state()
    values.check_inventory(after.sheet.items)
    # A pile can have any name, but the names of a character's facts are taken.
    notes = [
        note | {"field": f"item {note['field']}"} if is_fact(note["field"]) else note
        for note in edit.notes.pop("changes", [])
    ]
    if notes or after != before or edit.is_always_recorded:
        character.burden = _burden_data(after.sheet.items)
        character.revision += 1
        character.save()
        if character.is_draft:
            tell_open_pages(character.campaign_id)
            return
        own_items.learn(character, after.sheet.items, had=before.sheet.items)
        changed = SheetChanged(
            **edit.notes,
            **update_between(before, after),
            character=character.mention,
            changes=notes + changes_between(facts_before, _facts(character, after)),
            tables=current_tables().version,
        )
        record(actor, changed, seal=character.seal)


@contextmanager
def editing(member: Member, character: Character) -> Iterator[Edit]:
    with acting(member) as actor, changing(actor, editable_character(actor, character)) as edit:
        yield edit


def _set_fields(edit: Edit, fields: dict[str, Any]) -> None:
    before = edit.character.sheet()
    _refuse_gm_fields(edit.actor, before, replace(before, **fields))
    for column, value in Character.columns(fields).items():
        setattr(edit.character, column, value)


def _keep_private_notes(character: Character, text: str) -> None:
    """The history does not even say that they changed."""
    if text != character.private_notes:
        character.private_notes = text
        character.save(update_fields=["private_notes"])
        tell_open_pages(character.campaign_id)


def update_character(member: Member, *, character: Character, **fields: Any) -> Character:
    """Change only the fields given, so that two people's edits to one sheet both hold."""
    with editing(member, character) as edit:
        character = edit.character
        if "owner" in fields:
            if not edit.actor.is_gm:
                raise PermissionDenied("Only a GM can give a character to someone else.")
            if character.is_hidden and fields["owner"]:
                raise Refused(f"Reveal {character} before giving it to a player.", field="owner")
        becomes_a_stash = fields.get("role", character.role) == Character.Role.STASH
        if character.is_hidden and becomes_a_stash != character.is_stash:
            raise Refused(f"Reveal {character} before changing its role.", field="role")
        _keep_private_notes(character, fields.pop("private_notes", character.private_notes))
        for name in {"owner", "role", "status"} & fields.keys():
            setattr(character, name, fields.pop(name))
        _set_fields(edit, fields)
    return character


def replace_sheet(member: Member, *, character: Character, sheet: values.Sheet) -> Character:
    with editing(member, character) as edit:
        _set_fields(edit, {name: getattr(sheet, name) for name in SHEET_FIELDS})
        if _contents(edit.character.sheet(edit.character.inventory())) != _contents(sheet):
            _replace_items(edit.character, sheet.items)
            edit.notes["action"] = "imported"
    return edit.character


def _replace_items(character: Character, items: tuple[values.Item, ...]) -> None:
    """An item that the character already has keeps its ref, and stays where it was left."""
    rows = {row.ref: row for row in character.items.all()}
    refs = [item.ref for item in values.walk(items) if item.ref]
    are_theirs = len(set(refs)) == len(refs) and rows.keys() >= set(refs)
    character.items.all().delete()
    store_items(character, items, keep_refs=are_theirs)
    for row in (rows[ref] for ref in refs if are_theirs and rows[ref].left_at):
        lying = character.items.filter(ref=row.ref, dropped=True)
        lying.update(left_at=row.left_at, left_place=row.left_place)


def _contents(sheet: values.Sheet) -> Any:
    return values.sheet_data(sheet).get("items")


def renew_commitments(characters: Iterable[Character]) -> Json:
    """`renew_secrets`, by its released name and argument."""
    return renew_secrets(characters)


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
        subject = {"what": "creature", "character": character.mention}
        lift(gm, character.seal, {**subject, "commits": {character.ref: character.commitment}})
