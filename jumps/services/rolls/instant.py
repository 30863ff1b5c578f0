"""Rolling at once, with the member's own commitment."""

from campaign.models import Member, Seal
from campaign.proof import chain
from campaign.rules.errors import Refused, Stale
from campaign.services.characters import editable_character
from campaign.services.commitments import renew_secrets
from campaign.services.locking import Actor, acting
from jumps.entries.rolls import guarantee_of
from jumps.models import InstantRoll, Roll
from jumps.proof.faces import DiceSource
from jumps.services.rolls.committing import commit_afresh
from jumps.services.rolls.kind import AskedAtOnce, InstantAsk, InstantKind
from jumps.services.rolls.recording import write
from jumps.services.rolls.resolving import check_typing

ROLLED_ELSEWHERE = "You have rolled elsewhere since this page last heard. Roll again to go ahead."


def _unsaved(actor: Actor, ask: InstantAsk) -> InstantRoll:
    character = editable_character(actor, ask.character) if ask.character else None
    if character and character.is_stash:
        raise Refused(f"{character} is a stash, and cannot roll.")
    if character and not character.is_active:
        raise Refused(f"{character} is {character.status}, and cannot roll.")
    is_secret = ask.secret or bool(character and character.is_hidden)
    return InstantRoll(
        campaign=actor.campaign,
        character=character,
        requester=actor,
        replaces=ask.replaces,
        status=Roll.Status.ROLLED,
        seal=Seal(campaign=actor.campaign) if is_secret else None,
        result_seal=Seal(campaign=actor.campaign) if ask.blind and not is_secret else None,
    )


def roll_at_once(member: Member, kind: InstantKind[AskedAtOnce], ask: AskedAtOnce) -> InstantRoll:
    with acting(member, as_gm=ask.secret) as actor:
        roll = _unsaved(actor, ask)
        if ask.faces:
            check_typing(actor, roll)
        if not roll.seal and ask.commitment not in ("", actor.commitment):
            raise Stale(ROLLED_ELSEWHERE)
        throwing = kind.prepare(actor, roll, ask)
        # Players would see a GM's own commitment change, so a secret roll has one to itself.
        secret = chain.new_secret() if roll.seal else actor.dice_secret
        result = throwing(DiceSource(kind.noun, secret, ask.client_seed, tuple(ask.faces) or None))
        if seal := roll.seal or roll.result_seal:
            seal.save()
        if roll.seal:
            commit_afresh(actor, roll, kind.noun, secret)
        roll.entry = write(
            actor,
            roll,
            kind.rolled,
            **result,
            note=ask.note,
            replaces=ask.replaces.ref if ask.replaces else "",
            typed_by=actor.mention if ask.faces else None,
            guarantee="typed" if ask.faces else guarantee_of(actor.is_gm, ask.client_seed),
            seed=ask.client_seed,
            commitment=chain.commitment(secret),
            secret=secret,
            commits={} if roll.seal else renew_secrets([actor]),
        )
        roll.save()
        kind.follow_through(actor, roll)
        return roll
