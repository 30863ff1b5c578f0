"""Binding the server to a secret before a roll, and giving it up afterward."""

from campaign.proof import chain
from campaign.proof.chain import Json
from campaign.rules.errors import Refused
from campaign.services.commitments import renew_secrets
from campaign.services.locking import Actor
from jumps.entries.rolls import DiceCommitted
from jumps.models import RequestedRoll, Roll
from jumps.services.rolls.recording import write

MOST_CORRECTIONS = 100  # stored secrets rely on this figure


def commit_afresh(actor: Actor, roll: Roll, kind: str, secret: str = "") -> str:
    """Publish a commitment for this roll alone, and return its secret."""
    secret = secret or chain.new_secret()
    write(actor, roll, DiceCommitted, what=kind, commits={roll.ref: chain.commitment(secret)})
    return secret


def take_secret(actor: Actor, roll: RequestedRoll, kind: str) -> None:
    """A secret roll cannot use its character's commitment: the players would see it change."""
    roll.dice_secret = commit_afresh(actor, roll, kind) if roll.seal else roll.character.dice_secret


def give_up_secret(roll: RequestedRoll, *, is_correctable: bool = False) -> Json:
    """The fields that reveal it, and that commit to the character's next."""
    secret, roll.dice_secret = roll.dice_secret, ""
    commits = {} if roll.seal else renew_secrets([roll.character])
    if is_correctable:
        # One commitment fixes them all, or a first correction could choose the dice of a second.
        roll.correction_secret = chain.new_secret()
        commits[roll.ref] = chain.hashed(roll.correction_secret, MOST_CORRECTIONS)
    return {"secret": secret, "commits": commits}


def secret_for_correction(gm: Actor, roll: RequestedRoll, kind: str, number: int) -> Json:
    """The fields for a roll's first correction, its second and so on."""
    if number > MOST_CORRECTIONS:
        raise Refused(f"A roll can be corrected {MOST_CORRECTIONS} times. Void it instead.")
    if not roll.correction_secret:
        return {"secret": commit_afresh(gm, roll, kind), "committed_earlier": False}
    secret = chain.hashed(roll.correction_secret, MOST_CORRECTIONS - number)
    return {"secret": secret, "committed_earlier": True}
