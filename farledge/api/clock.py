"""Turns, days, lights and timers."""

from typing import Self

from ninja import Router, Status
from pydantic import BaseModel, Field, model_validator

from campaign.core.amounts import plain
from campaign.core.errors import require
from campaign.core.locking import current_member
from campaign.core.value_types import Name
from campaign.log.chain import Json
from campaign.party.roster import March
from campaign.sheets.access import character_or_404
from farledge.api import schemas
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from jumps.clock import services, timers
from jumps.clock.lookups import Party
from jumps.clock.panel import Panel
from jumps.clock.rules import Days, Turns

router = Router(tags=["The clock"], exclude_unset=True)
CLOCK = "/{id:campaign_id}/clock"
TIMER = CLOCK + "/timers/{ref:timer}"


class Timer(BaseModel):
    id: str
    label: str
    character: str | None = Field(description="The id of its bearer, if it is a light")
    turns_left: int
    running: bool = Field(description="False for a light that has been put out")
    hidden: bool


class Clock(BaseModel):
    day: int
    turn: int
    turns_of_light: int
    rest_due: bool
    dark: bool
    feet_a_turn: str | None = Field(description="Null if nobody is here to set a pace")
    miles_a_day: str | None
    timers: list[Timer]
    came_up: bool = Field(False, description="For GMs: whether the latest step's check did")


class Advance(schemas.Input):
    turns: Turns | None = None
    days: Days | None = None
    rest: bool = False
    wandering: bool = Field(True, description="With turns. False skips the checks")
    eat: bool = Field(True, description="With days")

    @model_validator(mode="after")
    def _is_one_step(self) -> Self:
        require(bool(self.turns) != bool(self.days), "Give either turns or days.")
        return self


class NewTimer(schemas.Input):
    label: Name
    turns: Turns
    hidden: bool = Field(False, description="For GMs")


class Burning(schemas.Input):
    running: bool


@router.get(CLOCK, response=Clock)
def get_clock(request: ApiRequest, campaign_id: int) -> Json:
    member = current_member(request.auth)
    party = Party.of(member)
    panel = Panel(member, party, March.of(party.members.values()))
    clock, feet, miles = party.clock, panel.feet_a_turn, panel.miles_a_day
    came_up = any(alert.check and alert.seq == clock.moved_at for alert in clock.alerts)
    return {
        "day": clock.time.day,
        "turn": clock.time.turn,
        "turns_of_light": panel.turns_of_light,
        "rest_due": clock.time.is_rest_due,
        "dark": panel.is_dark,
        "feet_a_turn": None if feet is None else plain(feet),
        "miles_a_day": None if miles is None else plain(miles),
        "timers": [
            {
                "id": timer.ref,
                "label": timer.label,
                "character": timer.bearer,
                "turns_left": timer.turns_left,
                "running": not timer.is_put_out,
                "hidden": timer.is_hidden,
            }
            for timer in party.timers_for(member)
        ],
        **({"came_up": came_up} if member.is_gm else {}),
    }


@router.post(CLOCK + "/advance", response=Clock, auth=GM)
def advance_clock(request: ApiRequest, campaign_id: int, body: Advance) -> Json:
    """For GMs. Several turns stop at one whose wandering check comes up."""

    def advance() -> None:
        gm, rest = request.auth, body.rest
        if body.turns:
            services.pass_turns(gm, turns=body.turns, rest=rest, wandering=body.wandering)
        elif body.days:
            services.pass_days(gm, days=body.days, rest=rest, eat=body.eat)

    idempotent(request, body, advance)
    return get_clock(request, campaign_id)


@router.post(CLOCK + "/undo", response=Clock, auth=GM)
def undo_step(request: ApiRequest, campaign_id: int) -> Json:
    """For GMs. It gets 409 if anything that the latest step touched has changed since."""
    idempotent(request, {}, lambda: services.take_back(request.auth))
    return get_clock(request, campaign_id)


@router.post("/{id:campaign_id}/characters/{ref:character}/items/{ref:item}/light", response=Clock)
def light_item(request: ApiRequest, campaign_id: int, character: str, item: str) -> Json:
    """Takes a torch or candle off its stack, or a flask of oil for a lantern."""
    row = character_or_404(request.auth, character, editable=True)
    idempotent(request, {}, lambda: timers.light(request.auth, character=row, ref=item))
    return get_clock(request, campaign_id)


@router.post(CLOCK + "/timers", response={201: Clock})
def start_timer(request: ApiRequest, campaign_id: int, body: NewTimer) -> Status[Json]:
    idempotent(request, body, lambda: timers.start_timer(request.auth, **dict(body)))
    return Status(201, get_clock(request, campaign_id))


@router.patch(TIMER, response=Clock)
def change_light(request: ApiRequest, campaign_id: int, timer: str, body: Burning) -> Json:
    """Puts a light out, or lights it again."""
    timers.set_burning(request.auth, ref=timer, burning=body.running)
    return get_clock(request, campaign_id)


@router.delete(TIMER, response=Clock)
def end_timer(request: ApiRequest, campaign_id: int, timer: str) -> Json:
    """For whoever set it, or a GM."""
    timers.end_timer(request.auth, ref=timer)
    return get_clock(request, campaign_id)
