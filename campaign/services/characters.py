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
    ITEM_FIELDS,
    SHEET_FIELDS,
    column_value,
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
from campaign.services.commitments import renew_secrets
from campaign.services.locking import Actor, acting
from campaign.services.log import lift, record

MOST_CHARACTERS = 1000


def editable_character(actor: Actor, character: Character) -> Character:
    """The character as they stand under the lock, if the actor may act for them."""
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None or not current.is_editable_by(actor):
        raise PermissionDenied("Only a character's player or a GM can do that.")
    return current


kept_character = editable_character  # its released name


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
                ref=item.ref if keep_refs else new_ref(),
                **{name: column_value(name, getattr(item, name)) for name in ITEM_FIELDS},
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


def create_character(
    member: Member,
    *,
    sheet: values.Sheet,
    owner: Member | None = None,
    role: str = Character.Role.ADVENTURER,
    hidden: bool = False,
) -> Character:
    """A player's new character is always their own."""
    with acting(member, as_gm=hidden) as actor:
        campaign = actor.campaign
        owner = owner if actor.is_gm else actor
        if hidden and owner:
            raise Refused("A hidden creature cannot belong to a player.", field="owner")
        check_room(campaign)
        _refuse_gm_fields(actor, values.Sheet(sheet.name), sheet)
        values.check_inventory(sheet.items)
        seal = campaign.seals.create() if hidden else None
        character = campaign.characters.create(
            owner=owner, role=role, seal=seal, **sheet_columns(sheet)
        )
        store_items(character, sheet.items)
        created = SheetCreated(
            character=character.mention,
            owner=owner.mention if owner else None,
            **SheetCreated.fields_of(character.state()),
            commits={} if hidden else {character.ref: character.commitment},
        )
        record(actor, created, seal=seal)
        return character


def create_creatures(
    member: Member, *, sheet: values.Sheet, count: int, hidden: bool = False
) -> list[Character]:
    stem = sheet.name[: NAME_LENGTH - 4]
    names = [f"{stem} {n}" for n in range(1, count + 1)] if count > 1 else [sheet.name]
    with acting(member, as_gm=True) as gm:
        role = Character.Role.CREATURE
        return [
            create_character(gm, sheet=replace(sheet, name=name), role=role, hidden=hidden)
            for name in names
        ]


@dataclass
class Edit:
    """A change to a sheet in progress. `notes` are further fields for its `SheetChanged`."""

    actor: Actor
    character: Character
    notes: Json = field(default_factory=dict)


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
    if notes or after != before:
        character.burden = _burden_data(after.sheet.items)
        character.revision += 1
        character.save()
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


def update_character(member: Member, *, character: Character, **fields: Any) -> Character:
    """Change only the fields given, so that two people's edits to one sheet both hold."""
    with editing(member, character) as edit:
        character = edit.character
        if "owner" in fields:
            if not edit.actor.is_gm:
                raise PermissionDenied("Only a GM can give a character to someone else.")
            if character.is_hidden and fields["owner"]:
                raise Refused("Reveal this creature before giving it to a player.", field="owner")
        for name in {"owner", "role", "status"} & fields.keys():
            setattr(character, name, fields.pop(name))
        _set_fields(edit, fields)
    return character


def replace_sheet(member: Member, *, character: Character, sheet: values.Sheet) -> Character:
    with editing(member, character) as edit:
        _set_fields(edit, {name: getattr(sheet, name) for name in SHEET_FIELDS})
        if _contents(edit.character.sheet(edit.character.inventory())) != _contents(sheet):
            edit.character.items.all().delete()
            store_items(edit.character, sheet.items)
            edit.notes["action"] = "imported"
    return edit.character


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
        subject = {"what": "creature", "character": character.mention}
        lift(gm, character.seal, {**subject, "commits": {character.ref: character.commitment}})
