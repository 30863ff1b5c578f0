from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from ninja import Body, Query, Router, Status

from campaign import visibility
from campaign.files.character_file import read_characters
from campaign.models import Member
from campaign.proof.chain import Json
from campaign.rules import catalog
from campaign.rules.amounts import plain
from campaign.rules.errors import Refused
from campaign.rules.gear_entry import could_be
from campaign.rules.sheet import Item
from campaign.rules.text import visible
from campaign.services import characters, equipment
from campaign.services.imports import Arrival, import_characters
from campaign.services.own_items import remembered
from campaign.views.access import character_or_404
from farledge.api import schemas, shapes
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import once
from farledge.api.jumps import manner_of
from jumps import lookups
from jumps.assessment import assess, visible_gap
from jumps.rules.plan import Terms

router = Router(tags=["Characters"], exclude_unset=True)
ALL = "/{id:campaign_id}/characters"
ONE = ALL + "/{ref:character}"


@router.get(ALL, response=schemas.Page[schemas.Character])
def list_characters(request: ApiRequest, campaign_id: int) -> Json:
    rows = visibility.characters(request.auth).order_by("pk")
    return shapes.listing(request, [shapes.character(row) for row in rows])


@router.post(ALL, response={201: schemas.Sheet})
def add_character(
    request: ApiRequest, campaign_id: int, file: Body[dict[str, Any]]
) -> Status[Json]:
    """The body is a character file, to which a GM may add `hidden`. A player's new character is
    their own."""
    if not isinstance(hidden := file.get("hidden", False), bool):
        raise Refused("hidden: This should be true or false.")
    reading = read_characters([{key: value for key, value in file.items() if key != "hidden"}])
    if reading.ignored:
        raise Refused(f"Not understood. {reading.ignored[0]}")
    (found,) = reading.found
    if found.player:
        raise Refused("Not understood. The character: the key “player”.")
    visible(found.sheet.name)
    new = Arrival(found.sheet, role=found.role, hidden=hidden, private_notes=found.private_notes)
    ref = once(request, file, lambda: import_characters(request.auth, arrivals=[new])[0].ref)
    return Status(201, get_character(request, campaign_id, ref))


@router.get(ONE, response=schemas.Sheet)
def get_character(request: ApiRequest, campaign_id: int, character: str) -> Json:
    return shapes.sheet(request.auth, character_or_404(request.auth, character))


@router.patch(ONE, response=schemas.Sheet)
def change_character(
    request: ApiRequest, campaign_id: int, character: str, body: schemas.SheetChange
) -> Json:
    """Only the fields given change."""
    row, fields = character_or_404(request.auth, character, editable=True), body.given()
    characters.update_character(request.auth, character=row, **fields)
    return get_character(request, campaign_id, character)


@router.post(ONE + "/reveal", response=schemas.Sheet, auth=GM)
def reveal_character(request: ApiRequest, campaign_id: int, character: str) -> Json:
    """For GMs. A stash is recorded as it then stands."""
    row = character_or_404(request.auth, character)
    once(request, {}, lambda: characters.reveal_character(request.auth, character=row))
    return get_character(request, campaign_id, character)


def _usual(member: Member, name: str, weight: Decimal | None) -> Item:
    if weight is not None or catalog.look_up(name):
        return catalog.recognize(name, weight)
    choices = could_be(name, remembered(member.campaign))
    if len(choices) > 1:
        raise Refused(f"{name} could be {' or '.join(c.name for c in choices)}. Say which.")
    if not choices:
        raise Refused(f"{name} is not in the catalog, so give its weight.")
    return choices[0]


@router.post(ONE + "/items", response={201: schemas.Sheet})
def add_item(
    request: ApiRequest, campaign_id: int, character: str, body: schemas.NewItem
) -> Status[Json]:
    row, fields = character_or_404(request.auth, character, editable=True), body.given()
    inside = fields.pop("inside", None) or ""
    name = fields.pop("name")
    item = replace(_usual(request.auth, name, fields.get("weight")), **fields)
    add = partial(equipment.add_item, request.auth, character=row, item=item, inside=inside)
    once(request, body, lambda: add().ref)
    return Status(201, get_character(request, campaign_id, character))


@router.patch(ONE + "/items/{ref:item}", response=schemas.Sheet)
def change_item(
    request: ApiRequest, campaign_id: int, character: str, item: str, body: schemas.ItemChange
) -> Json:
    """Only the fields given change."""
    row = character_or_404(request.auth, character, editable=True)
    equipment.update_item(request.auth, character=row, ref=item, **body.given())
    return get_character(request, campaign_id, character)


@router.delete(ONE + "/items/{ref:item}", response=schemas.Sheet)
def remove_item(request: ApiRequest, campaign_id: int, character: str, item: str) -> Json:
    """A container's contents stay on the sheet."""
    row = character_or_404(request.auth, character, editable=True)
    equipment.delete_item(request.auth, character=row, ref=item)
    return get_character(request, campaign_id, character)


@router.get(ONE + "/odds", response=schemas.Preview)
def get_odds(
    request: ApiRequest, campaign_id: int, character: str, target: Query[schemas.Target]
) -> Json:
    """The odds of a jump, without asking for it."""
    member = request.auth
    row, manner = character_or_404(member, character), manner_of(member, target)
    manner.check(row)
    obstacle = manner.obstacle
    terms = obstacle.terms(target.kind) if obstacle else Terms(target.kind)
    gap = visible_gap(member, obstacle) if obstacle else target.gap
    now = assess(row.jumper(), lookups.version_in_force(member.campaign).rule, terms, gap, manner)
    data = shapes.odds(now)
    if obstacle:
        data["downed"] = None if now.risk is None else str(now.risk)
    if now.plan is None:
        return data
    modifiers = [{"reason": m.reason, "feet": plain(m.feet)} for m in now.plan.modifiers]
    return {**data, "formula": now.plan.full_formula, "modifiers": modifiers}
