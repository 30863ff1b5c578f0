"""The entries of rolling up a character."""

from functools import partial

from campaign.entries.base import Mention
from campaign.proof.replay import Replay, require
from campaign.proof.state import ScoreDice
from campaign.rules.sheet import ABILITIES, sheet_data
from campaign.rules.text import because
from jumps.entries.dice_rolls import shown
from jumps.entries.instant import InstantVoided, RolledAtOnce
from jumps.proof.faces import DiceSource
from jumps.rules.rolling_up import GOLD_DICE, as_rolled, roll_up
from jumps.rules.throwing import Thrown

IN_ORDER = (*ABILITIES, "gold")


class RolledUp(RolledAtOnce):
    """All seven use one commitment. One made after the browser's value would prove nothing."""

    kind = "scores.rolled"

    character: Mention
    score_dice: ScoreDice
    scores: dict[str, Thrown]

    @property
    def attempt(self) -> str:
        return "scores and gold"

    @property
    def in_order(self) -> list[tuple[str, Thrown]]:
        """Stored keys are sorted."""
        return [(name, self.scores[name]) for name in IN_ORDER if name in self.scores]

    def sentence(self) -> str:
        return f"{self.author} rolled up {self.character}: {self.headline}."

    @property
    def headline(self) -> str:
        return ", ".join(
            f"{thrown.total} gp" if name == "gold" else f"{name[:3].capitalize()} {thrown.total}"
            for name, thrown in self.in_order
        )

    @property
    def arithmetic(self) -> str:
        faces = "; ".join(shown(thrown.dice) for _, thrown in self.in_order)
        verb = "typed" if self.typed_by else "rolled"
        return f"{self.score_dice} in order, then {GOLD_DICE}; {verb} {faces}"

    def rolled_dice(self) -> list[tuple[int, int]]:
        return [(die.sides, die.face) for _, thrown in self.in_order for die in thrown.dice]

    def check_result(self, replay: Replay, dice: DiceSource | None) -> None:
        assert dice
        campaign, ref = replay.campaign, self.character.ref
        is_new = campaign.last_added == (replay.seq - 1, ref) and not replay.is_secret
        require(is_new, "Its character was not added just before it.")
        require(self.score_dice == campaign.settings.score_dice, "Its dice are not the campaign's.")
        rolled = dice.throw(partial(roll_up, self.score_dice))
        require(rolled == self.scores, "Its scores are not those that its secret gives.")
        character = campaign.character(ref)
        is_as_rolled = character.sheet_data == sheet_data(as_rolled(character.sheet, rolled))
        require(is_as_rolled, "Its character's sheet does not have what was rolled.")


class RolledUpVoided(InstantVoided):
    kind = "scores.voided"

    def sentence(self) -> str:
        return f"{self.author} voided {self.roller}'s scores and gold.{because(self.reason)}"
