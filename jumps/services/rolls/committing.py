"""Binding the server to a secret before a roll, and giving it up afterward."""

from campaign.proof import chain
from campaign.proof.chain import Json
from campaign.services.characters import renew_commitments
from campaign.services.locking import Actor
from jumps.entries.rolls import DiceCommitted
from jumps.models import Roll
from jumps.services.rolls.recording import write


def commit_afresh(actor: Actor, roll: Roll, kind: str) -> str:
    """Publish a commitment for this roll alone, and return its secret."""
    secret = chain.new_secret()
    write(actor, roll, DiceCommitted, what=kind, commits={roll.ref: chain.commitment(secret)})
    return secret


def take_secret(actor: Actor, roll: Roll, kind: str) -> None:
    """A secret roll cannot use its character's commitment: the players would see it change."""
    roll.dice_secret = commit_afresh(actor, roll, kind) if roll.seal else roll.character.dice_secret


def give_up_secret(roll: Roll) -> Json:
    """The fields that reveal it, and that commit to the character's next."""
    secret, roll.dice_secret = roll.dice_secret, ""
    return {"secret": secret, "commits": {} if roll.seal else renew_commitments([roll.character])}
