"""The party's move, its treasure and its experience."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal, Self

from ninja import Router
from pydantic import BaseModel, Field, model_validator

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.value_types import AnyCase, Count, Name, Number, Ref, between
from campaign.gear import catalog
from campaign.gear.typed_list import MOST_ENTRIES
from campaign.log.chain import Json
from campaign.log.events import UnlessNone
from campaign.models import Member
from campaign.party import experience
from campaign.party.roster import March, in_play
from campaign.sheets.access import character_or_404, source_or_404
from campaign.sheets.services import MOST_CHARACTERS
from campaign.sheets.sheet import (
    FASTEST,
    LARGEST_QUANTITY,
    MOST_EXPERIENCE,
    MOST_ITEMS,
    Denomination,
    Quantity,
    SheetItem,
    Weight,
)
from campaign.treasure import services as treasure_services
from campaign.treasure import trading
from campaign.treasure.dividing import Shares
from campaign.treasure.paying import Price
from farledge.api import schemas
from farledge.api.access import GM, ApiRequest
from farledge.api.characters import usual_item
from farledge.api.idempotency import idempotent
from farledge.api.serializers import listing, sheet

router = Router(tags=["The party"], exclude_unset=True)
CAMPAIGN = "/{id:campaign_id}"
Points = Annotated[Count, between(-MOST_EXPERIENCE, MOST_EXPERIENCE)]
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
    how: Literal["shares", "without_slowing", "at_pace"] = "shares"
    pace: Annotated[Annotated[Number, between(1, FASTEST)] | None, UnlessNone] = Field(
        None, description="With `at_pace`: the move that nobody is to fall below"
    )

    @model_validator(mode="after")
    def _has_its_pace(self) -> Self:
        if (self.how == "at_pace") != (self.pace is not None):
            raise Refused("Give a pace if how is at_pace, and only then.")
        return self


class Award(schemas.Input):
    characters: list[Ref] = Field(min_length=1, max_length=MOST_CHARACTERS)
    each: Points | None = None
    total: Annotated[Points | None, UnlessNone] = Field(
        None, description="In place of `each`. It is split by shares, and bonuses apply"
    )

    @model_validator(mode="after")
    def _has_one_amount(self) -> Self:
        if (self.each is None) == (self.total is None):
            raise Refused("Give either each or total.")
        return self


class Ware(schemas.Input):
    name: Name
    quantity: Annotated[Count, between(1, LARGEST_QUANTITY)] | None = None
    price: Price | None = Field(None, description="In gp, for the whole row")
    weight: Weight | None = Field(None, description="Of each, if the catalog lacks it")


class Purchase(schemas.Input):
    items: list[Ware] = Field(min_length=1, max_length=MOST_ENTRIES)


class Sale(schemas.Input):
    items: dict[Ref, Quantity] = Field(
        max_length=MOST_ITEMS, description="How many, by each item's id"
    )
    price: Price | None = Field(None, description="In gp, for all. Without it, their value")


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
    """Divides a stash's coins, or `at_pace` hauls all its treasure. Gives the stash."""
    member, source = request.auth, source_or_404(request.auth, character)
    shares = {character_or_404(member, ref): share for ref, share in body.shares.items()}
    how = partial(treasure_services.divide, without_slowing=body.how == "without_slowing")
    idempotent(request, body, lambda: how(member, source=source, shares=shares, pace=body.pace))
    return sheet(member, character_or_404(member, character))


def _item(member: Member, ware: Ware) -> SheetItem:
    """It takes the catalog's name, so that "torches" join any other torches."""
    item = usual_item(member, ware.name, ware.weight)
    name = catalog.usual_name(item.name) if catalog.is_plain_name(item.name) else item.name
    weight = item.weight if ware.weight is None else ware.weight
    return replace(item, name=name, weight=weight, quantity=ware.quantity or item.quantity)


@router.post(CAMPAIGN + "/characters/{ref:character}/buy", response=schemas.Sheet)
def buy(request: ApiRequest, campaign_id: int, character: str, body: Purchase) -> Json:
    """All or nothing, with change. Too little money gets 409, and says how much is missing."""
    member, buyer = request.auth, character_or_404(request.auth, character, editable=True)
    items, prices = [_item(member, ware) for ware in body.items], [w.price for w in body.items]
    idempotent(
        request, body, lambda: trading.buy(member, character=buyer, items=items, prices=prices)
    )
    return sheet(member, character_or_404(member, character))


@router.post(CAMPAIGN + "/characters/{ref:character}/sell", response=schemas.Sheet)
def sell(request: ApiRequest, campaign_id: int, character: str, body: Sale) -> Json:
    """All or nothing. A container's contents stay, unless they are named too."""
    member, seller = request.auth, source_or_404(request.auth, character)
    sale = partial(trading.sell, member, character=seller, goods=body.items, price=body.price)
    idempotent(request, body, lambda: plain(sale()))
    return sheet(member, character_or_404(member, character))


@router.post(CAMPAIGN + "/experience", response=schemas.Page[schemas.Sheet], auth=GM)
def award_experience(request: ApiRequest, campaign_id: int, body: Award) -> Json:
    """For GMs. Adds the same experience to each character, or splits a total among them."""
    gm, refs = request.auth, dict.fromkeys(body.characters)
    rows = [character_or_404(gm, ref) for ref in refs]
    amount = {"each": body.each or 0, "total": body.total or 0}
    idempotent(
        request, body, lambda: len(experience.award_experience(gm, characters=rows, **amount))
    )
    return listing(request, [sheet(gm, character_or_404(gm, ref)) for ref in refs])
