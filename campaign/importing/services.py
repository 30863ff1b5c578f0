"""Importing characters. Their rows are staged, and then attached and recorded in one short step."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Case, When
from more_itertools import map_reduce

from campaign.core.errors import Stale
from campaign.core.large_writes import Stage, staging
from campaign.core.locking import Actor, acting, current_member
from campaign.gear import own_items
from campaign.importing.merging import LastImported
from campaign.log.events import Event
from campaign.log.services import record, tell_open_pages
from campaign.models import Character, Item, LastImport, Member, Seal
from campaign.sheets.access import editable_character
from campaign.sheets.armor import note_armor
from campaign.sheets.events import EditNotes
from campaign.sheets.item_rows import burden_data, insert_items, replacements, unsaved_items
from campaign.sheets.services import (
    change_of,
    check_character_limit,
    check_new,
    creation_of,
    has_unrecorded_change,
    is_news_to_players,
    set_fields,
    sheet_columns,
    stored_state,
    tracked_fields_of,
)
from campaign.sheets.sheet import SHEET_FIELDS, Sheet, SheetItem, check_inventory, without_figures


@dataclass(frozen=True)
class CharacterImport:
    sheet: Sheet
    updates: Character | None = None
    owner: Member | None = None
    role: str = Character.Role.ADVENTURER
    hidden: bool = False
    revision: int | None = None  # of `updates`, when the sheet was merged with it
    private_notes: str | None = None  # None if the file does not speak of them
    standing: Mapping[str, Any] = field(default_factory=dict)  # a new role or owner, for `updates`
    said: LastImported | None = None  # for the next import to compare with
    usual_rolls: Mapping[str, str] = field(default_factory=dict)  # that a newcomer was given


@dataclass
class _Staged:
    """`row` is on the stage. It is the new character, or holds what another will be given."""

    row: Character
    items: list[Item]
    said: LastImported | None
    character: Character  # as they will be
    was: Character | None = None
    owner: Member | None = None  # a newcomer's, who must not find it on the stage
    has_new_items: bool = True
    event: Event | None = None
    learned: list[SheetItem] = field(default_factory=list)


def last_imported(character: Character) -> LastImported | None:
    return (
        LastImported.read(character.last_import.said) if hasattr(character, "last_import") else None
    )


def _has_changed(character: Character) -> Stale:
    return Stale(f"{character} has just changed. Look at what would change now, then import.")


def _newcomer(stage: Stage, member: Member, arrival: CharacterImport) -> _Staged:
    owner = check_new(member, arrival.sheet, arrival.owner, arrival.role, hidden=arrival.hidden)
    row = Character(
        campaign=stage.campaign,
        role=arrival.role,
        seal=Seal(campaign=stage.campaign) if arrival.hidden else None,
        private_notes=arrival.private_notes or "",
        usual_rolls=dict(arrival.usual_rolls),
        **sheet_columns(arrival.sheet),
    )
    items = list(unsaved_items(row, arrival.sheet.items))
    return _Staged(row, items, arrival.said, character=row, owner=owner)


def _update(stage: Stage, member: Member, arrival: CharacterImport, target: Character) -> _Staged:
    was, sheet = editable_character(member, target), arrival.sheet
    if arrival.revision not in (None, was.revision):
        raise _has_changed(was)
    check_inventory(sheet.items)
    character = copy(was)
    fields = {name: getattr(sheet, name) for name in SHEET_FIELDS} | dict(arrival.standing)
    set_fields(member, character, fields)
    if arrival.private_notes is not None:
        character.private_notes = arrival.private_notes
    row = Character(campaign=stage.campaign, **sheet_columns(sheet))
    items = replacements(was, sheet.items, holder=row)
    return _Staged(row, items or [], arrival.said, character, was, has_new_items=items is not None)


def _put_on_stage(stage: Stage, staged: list[_Staged]) -> None:
    stage.insert(each.row.seal for each in staged if each.row.seal)
    stage.insert(each.row for each in staged)
    insert_items([item for each in staged for item in each.items], stage.insert)
    stage.insert(LastImport(character=e.row, said=e.said.data) for e in staged if e.said)


def _draft_entry(member: Member, staged: _Staged) -> None:
    character, was = staged.character, staged.was
    if was is None:
        character.campaign, character.owner = member.campaign, staged.owner
        state = stored_state(character, character.inventory())
        staged.event = creation_of(character, state)
        staged.learned = own_items.newly_described(character, state.sheet.items)
        return
    before = was.state()
    items = staged.row.inventory() if staged.has_new_items else before.sheet.items
    stored = stored_state(staged.row, items).sheet
    recorded = without_figures(stored) if character.is_gms_creature else stored
    after = replace(character.state(items), sheet=recorded)
    if after != before:
        note_armor(was, character, before.sheet.items, items)
        character.revision += 1
        notes: EditNotes = {"action": "imported"} if staged.has_new_items else {}
        character.burden = burden_data(after.sheet.items)
        facts = tracked_fields_of(was, before)
        staged.event = change_of(character, before, facts, after, notes)
        staged.learned = own_items.newly_described(
            character, after.sheet.items, had=before.sheet.items
        )


def _attach_newcomers(actor: Actor, staged: list[_Staged]) -> None:
    check_character_limit(actor.campaign, len(staged))
    seals = [each.row.seal.pk for each in staged if each.row.seal]
    Seal.objects.filter(pk__in=seals).update(campaign=actor.campaign)
    for owner, keys in map_reduce(staged, lambda e: e.owner, lambda e: e.row.pk).items():
        Character.objects.filter(pk__in=keys).update(campaign=actor.campaign, owner=owner)


def _attach_updates(actor: Actor, staged: list[_Staged]) -> None:
    def standing(character: Character) -> object:
        return character.revision, character.owner_id, character.is_hidden

    stored = actor.campaign.characters.select_related("seal")
    now = stored.in_bulk([each.character.pk for each in staged])
    LastImport.objects.filter(character__in=[e.character for e in staged if e.said]).delete()
    for each in staged:
        row, character, was = each.row, each.character, each.was
        assert was
        if was.pk not in now or standing(now[was.pk]) != standing(was):
            raise _has_changed(was)
        columns = (column.attname for column in Character._meta.fields)
        character.save(update_fields=[c for c in columns if vars(character)[c] != vars(was)[c]])
        if each.has_new_items:  # the old ones are left on the stage, to be cleared with it
            swapped = Case(When(character=row, then=was.pk), default=row.pk)
            Item.objects.filter(character__in=[row, was]).update(character=swapped)
        if each.said:
            LastImport.objects.filter(character=row).update(character=was)


def _record(actor: Actor, staged: list[_Staged]) -> None:
    unrecorded = []  # of each such change, whether players can see it
    for each in staged:
        character, was = each.character, each.was
        if each.event and not character.is_draft:
            record(actor, each.event, seal=character.seal)
        elif each.event:
            unrecorded.append(False)
        elif was and has_unrecorded_change(was, character):
            unrecorded.append(is_news_to_players(was, character))
    if unrecorded:
        tell_open_pages(actor.campaign_id, gms_only=not any(unrecorded))
    learned = [item for each in staged for item in each.learned]
    own_items.remember(actor.campaign, learned[-own_items.MOST_REMEMBERED :])


def import_characters(member: Member, *, arrivals: Iterable[CharacterImport]) -> list[Character]:
    """Imports all of them, or none. Of two updates to one character, the later stands."""
    member, arrivals = current_member(member), list(arrivals)
    check_character_limit(member.campaign, sum(not each.updates for each in arrivals))
    with staging() as stage:
        planned = [
            _update(stage, member, each, each.updates)
            if each.updates
            else _newcomer(stage, member, each)
            for each in arrivals
        ]
        latest = {each.character.ref: each for each in planned}
        staged = list(latest.values())
        _put_on_stage(stage, staged)
        for each in staged:
            _draft_entry(member, each)
        with acting(member, as_gm=member.is_gm) as actor:
            stage.renew()
            _attach_newcomers(actor, [each for each in staged if not each.was])
            _attach_updates(actor, [each for each in staged if each.was])
            _record(actor, staged)
    return [latest[each.character.ref].character for each in planned]
