"""The party's move, its treasure and its experience."""

from typing import Annotated, Literal

from ninja import Router
from pydantic import BaseModel, Field

from campaign.core.amounts import plain
from campaign.core.value_types import AnyCase, Count, Ref, between
from campaign.log.chain import Json
from campaign.party.roster import March, in_play
from campaign.sheets import counts
from campaign.sheets.access import character_or_404, source_or_404
from campaign.sheets.services import MOST_CHARACTERS
from campaign.sheets.sheet import (
    LARGEST_QUANTITY,
    MOST_EXPERIENCE,
    MOST_ITEMS,
    Denomination,
    Quantity,
)
from campaign.treasure import services as treasure_services
from campaign.treasure.dividing import Shares
from campaign.treasure.services import divide_coins
from farledge.api import schemas
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from farledge.api.serializers import listing, sheet

router = Router(tags=["The party"], exclude_unset=True)
CAMPAIGN = "/{id:campaign_id}"
MOST_COINS = LARGEST_QUANTITY * MOST_ITEMS


class Party(BaseModel):
    move: str | None = Field(description="That of its slowest member who is here and not down")
    set_by: list[str] = Field(description="Their ids. Empty if everyone moves alike")


class Transfer(schemas.Input):
    source: Ref = Field(alias="from")
    to: Ref
    coins: dict[Annotated[Denomination, AnyCase], Annotated[Count, between(0, MOST_COINS)]] = {}
    items: dict[Ref, Quantity] = Field(
        {}, max_length=MOST_ITEMS, description="How many, by each item's id"
    )


class Transferred(BaseModel):
    source: schemas.Sheet = Field(serialization_alias="from")
    to: schemas.Sheet


class Division(schemas.Input):
    shares: dict[Ref, Shares] = Field(
        max_length=MOST_CHARACTERS, description="By each character's id: 1, or 1/2"
    )
    how: Literal["shares", "without_slowing"] = "shares"


class Award(schemas.Input):
    characters: list[Ref] = Field(min_length=1, max_length=MOST_CHARACTERS)
    each: Annotated[Count, between(-MOST_EXPERIENCE, MOST_EXPERIENCE)]


@router.get(CAMPAIGN + "/party", response=Party)
def get_party(request: ApiRequest, campaign_id: int) -> Json:
    rows = sorted(in_play(request.auth), key=lambda row: row.pk)
    if pace := March.of(rows).pace:
        return {"move": plain(pace.move), "set_by": [row.ref for row in pace.set_by]}
    return {"move": None, "set_by": []}


@router.post(CAMPAIGN + "/transfers", response=Transferred, by_alias=True)
def transfer(request: ApiRequest, campaign_id: int, body: Transfer) -> Json:
    """All or nothing. Taking more than is there gets 409, and says what is left."""
    member = request.auth
    goods = {str(name): count for name, count in body.coins.items()} | body.items
    source, to = source_or_404(member, body.source), character_or_404(member, body.to)
    idempotent(
        request, body, lambda: treasure_services.transfer(member, source=source, to=to, goods=goods)
    )
    after = (sheet(member, character_or_404(member, row.ref)) for row in (source, to))
    return dict(zip(("source", "to"), after, strict=True))


@router.post(CAMPAIGN + "/characters/{ref:character}/divide", response=schemas.Sheet)
def divide(request: ApiRequest, campaign_id: int, character: str, body: Division) -> Json:
    """Divides a stash's coins, and gives the stash with what is left."""
    member, source = request.auth, source_or_404(request.auth, character)
    shares = {character_or_404(member, ref): share for ref, share in body.shares.items()}
    carefully = body.how == "without_slowing"
    idempotent(
        request,
        body,
        lambda: divide_coins(member, source=source, shares=shares, without_slowing=carefully),
    )
    return sheet(member, character_or_404(member, character))


@router.post(CAMPAIGN + "/experience", response=schemas.Page[schemas.Sheet], auth=GM)
def award_experience(request: ApiRequest, campaign_id: int, body: Award) -> Json:
    """For GMs. Adds the same experience to each character."""
    gm, refs = request.auth, dict.fromkeys(body.characters)
    rows = [character_or_404(gm, ref) for ref in refs]
    idempotent(request, body, lambda: counts.award_experience(gm, characters=rows, each=body.each))
    return listing(request, [sheet(gm, character_or_404(gm, ref)) for ref in refs])
