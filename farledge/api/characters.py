from dataclasses import replace
from decimal import Decimal
from typing import Any

from ninja import Body, Query, Router, Status

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.locking import acting
from campaign.core.text import visible
from campaign.gear import catalog
from campaign.gear import services as gear_services
from campaign.gear.own_items import catalog_of
from campaign.gear.removing import delete_item
from campaign.gear.services import update_item
from campaign.importing.detect import read_character
from campaign.importing.services import CharacterImport, import_characters
from campaign.log import visibility
from campaign.log.chain import Json
from campaign.models import Member
from campaign.sheets import services as sheet_services
from campaign.sheets.access import character_or_404
from campaign.sheets.services import update_character
from campaign.sheets.sheet import SheetItem
from farledge.api import schemas
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from farledge.api.jumps import manner_of
from farledge.api.serializers import character, listing, odds, sheet
from farledge.managing.services import gather_party
from jumps.jump.assessment import assess, visible_gap
from jumps.obstacles.moving import check_in_reach
from jumps.rules.plan import Terms
from jumps.rules.services import version_in_force

router = Router(tags=["Characters"], exclude_unset=True)
ALL = "/{id:campaign_id}/characters"
ONE = ALL + "/{ref:character}"


@router.get(ALL, response=schemas.Page[schemas.Character])
def list_characters(request: ApiRequest, campaign_id: int) -> Json:
    rows = visibility.characters(request.auth).order_by("pk")
    return listing(request, [character(row) for row in rows])


@router.post(ALL, response={201: schemas.Sheet})
def add_character(
    request: ApiRequest, campaign_id: int, file: Body[dict[str, Any]]
) -> Status[Json]:
    """The body is a character file, to which a GM may add `hidden`. A player's new character is
    their own."""
    if not isinstance(hidden := file.get("hidden", False), bool):
        raise Refused("hidden: This should be true or false.")
    reading = read_character(
        {key: value for key, value in file.items() if key != "hidden"},
        catalog_of(request.auth.campaign),
    )
    if doubts := [*reading.unused, *(question.text for question in reading.open_questions)]:
        raise Refused(f"Not understood. {doubts[0]}")
    if len(reading.found) != 1:
        raise Refused("Not understood. The body should be one character.")
    (found,) = reading.found
    if found.player:
        raise Refused("Not understood. The character: the key “player”.")
    visible(found.sheet.name)
    new = CharacterImport(
        found.sheet, role=found.role, hidden=hidden, private_notes=found.private_notes
    )
    ref = idempotent(request, file, lambda: import_characters(request.auth, arrivals=[new])[0].ref)
    return Status(201, get_character(request, campaign_id, ref))


@router.get(ONE, response=schemas.Sheet)
def get_character(request: ApiRequest, campaign_id: int, character: str) -> Json:
    return sheet(request.auth, character_or_404(request.auth, character))


@router.patch(ONE, response=schemas.Sheet)
def change_character(
    request: ApiRequest, campaign_id: int, character: str, body: schemas.SheetChange
) -> Json:
    """Only the fields given change."""
    row, fields = character_or_404(request.auth, character, editable=True), body.given()
    with acting(request.auth) as actor:
        if "present" in fields:
            gather_party(actor, present={row.ref: fields.pop("present")})
        update_character(actor, character=row, **fields)
    return get_character(request, campaign_id, character)


@router.post(ONE + "/reveal", response=schemas.Sheet, auth=GM)
def reveal_character(request: ApiRequest, campaign_id: int, character: str) -> Json:
    """For GMs. A stash is recorded as it then stands."""
    row = character_or_404(request.auth, character)
    idempotent(request, {}, lambda: sheet_services.reveal_character(request.auth, character=row))
    return get_character(request, campaign_id, character)


def usual_item(member: Member, name: str, weight: Decimal | None) -> SheetItem:
    if weight is not None or catalog.look_up(name):
        return catalog.recognize(name, weight, member.campaign.carrying.encumbrance)
    choices = catalog_of(member.campaign).could_be(name)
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
    item = replace(usual_item(request.auth, name, fields.get("weight")), **fields)
    item = item if "kind" in fields else catalog.with_value(item, item.value)

    def add() -> str:
        with acting(request.auth) as actor:
            if inside:
                check_in_reach(actor, row, inside)
            return gear_services.add_item(actor, character=row, item=item, inside=inside).ref

    idempotent(request, body, add)
    return Status(201, get_character(request, campaign_id, character))


@router.patch(ONE + "/items/{ref:item}", response=schemas.Sheet)
def change_item(
    request: ApiRequest, campaign_id: int, character: str, item: str, body: schemas.ItemChange
) -> Json:
    """Only the fields given change."""
    row = character_or_404(request.auth, character, editable=True)
    fields = body.given()
    with acting(request.auth) as actor:
        if fields.keys() & {"dropped", "stored", "inside", "worn"}:
            check_in_reach(actor, row, item)
        if body.inside:
            check_in_reach(actor, row, body.inside)
        update_item(actor, character=row, ref=item, **fields)
    return get_character(request, campaign_id, character)


@router.post(ONE + "/items/{ref:item}/use", response=schemas.Sheet)
def use_item(request: ApiRequest, campaign_id: int, character: str, item: str) -> Json:
    """Takes one use. The count falls when the last use of one goes."""
    row = character_or_404(request.auth, character, editable=True)

    def use() -> None:
        with acting(request.auth) as actor:
            check_in_reach(actor, row, item)
            gear_services.use_one(actor, character=row, ref=item)

    idempotent(request, {}, use)
    return get_character(request, campaign_id, character)


@router.delete(ONE + "/items/{ref:item}", response=schemas.Sheet)
def remove_item(request: ApiRequest, campaign_id: int, character: str, item: str) -> Json:
    """A container's contents stay on the sheet."""
    row = character_or_404(request.auth, character, editable=True)
    delete_item(request.auth, character=row, ref=item)
    return get_character(request, campaign_id, character)


@router.get(ONE + "/odds", response=schemas.Preview)
def get_odds(
    request: ApiRequest, campaign_id: int, character: str, target: Query[schemas.Target]
) -> Json:
    """The odds of a jump, a climb or a swim, without asking for it."""
    member = request.auth
    row, manner = character_or_404(member, character), manner_of(member, target)
    manner.check(row)
    obstacle = manner.obstacle
    terms = obstacle.terms(target.kind) if obstacle else Terms(target.kind)
    gap = visible_gap(member, obstacle) if obstacle else target.gap
    jumper, rule = row.jumper(for_gm=member.is_gm), version_in_force(member.campaign).rule
    now = assess(jumper, rule, terms, gap, manner, member)
    data = odds(now)
    if obstacle:
        data["downed"] = None if now.risk is None else str(now.risk)
    if now.plan is None:
        return data
    modifiers = [{"reason": m.reason, "feet": plain(m.amount)} for m in now.plan.modifiers]
    return {**data, "formula": now.plan.full_formula, "modifiers": modifiers}
