"""Rolling up a character, as a kind of roll."""

from dataclasses import dataclass
from functools import partial

from campaign.models import Member
from campaign.proof.chain import Json
from campaign.rules.errors import Refused
from campaign.rules.sheet import Sheet
from campaign.services.characters import check_room, create_character
from campaign.services.locking import Actor
from jumps.entries.rolling_up import RolledUp, RolledUpVoided
from jumps.models import InstantRoll
from jumps.proof.faces import DiceSource
from jumps.rules.rolling_up import as_rolled, roll_up
from jumps.services.rolls.instant import roll_at_once
from jumps.services.rolls.kind import InstantAsk, InstantKind, Throwing, register


@dataclass(frozen=True, kw_only=True)
class RollUpAsk(InstantAsk):
    name: str


class RollUpKind(InstantKind[RollUpAsk]):
    name, rolled, voided = "scores", RolledUp, RolledUpVoided

    def prepare(self, actor: Actor, roll: InstantRoll, ask: RollUpAsk) -> Throwing:
        if roll.seal or roll.result_seal:
            raise Refused("A character is rolled up in the open.")
        check_room(actor.campaign)
        score_dice = actor.campaign.settings.score_dice

        def throwing(dice: DiceSource) -> Json:
            rolled = dice.throw(partial(roll_up, score_dice))
            roll.character = create_character(actor, sheet=as_rolled(Sheet(ask.name), rolled))
            return {"score_dice": score_dice, "scores": rolled}

        return throwing

    def second_try(self, gm: Member, roll: InstantRoll, seen: int | None = None) -> RollUpAsk:
        raise Refused("Scores are rolled only into a new sheet. Roll up another character.")


ROLL_UP = RollUpKind()
register(ROLL_UP)


def roll_up_character(member: Member, ask: RollUpAsk) -> InstantRoll:
    return roll_at_once(member, ROLL_UP, ask)
