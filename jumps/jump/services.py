"""Asking for a jump, and correcting its gap. The rest is in `jumps.rolls.services`."""

from decimal import Decimal

from campaign.core.amounts import plain
from campaign.core.errors import Refused
from campaign.core.locking import acting
from campaign.log.visibility import event_for
from campaign.models import Member
from jumps.jump.assessment import Ruling
from jumps.jump.consequences import follow_correction
from jumps.jump.events import UNCORRECTED, Chances, JumpCorrected, JumpRolled
from jumps.jump.kind import JUMP, JumpAsk
from jumps.models import Jump
from jumps.proof.faces import seeded_faces
from jumps.rolls.services import (
    amendable_roll,
    record_for_roll,
    request_and_confirm,
    request_roll,
    secret_for_correction,
)
from jumps.rules.resolving import Die, all_rolled, drawn_since, keeping, reused_from

# A correction repeats the rest of the result that it corrects.
_CARRIED_OVER = {*UNCORRECTED, "faces"}


def request_jump(member: Member, ask: JumpAsk) -> Jump:
    """Pending, unless the GM approved it in advance: then it is rolled at once."""
    return request_roll(member, JUMP, ask)


def jump_now(member: Member, ask: JumpAsk, ruling: Ruling | None = None) -> Jump:
    return request_and_confirm(member, JUMP, ask, ruling)


def correct_gap(
    member: Member, *, jump: Jump, gap: Decimal, reason: str, seen: int | None = None
) -> Jump:
    with acting(member, as_gm=True) as gm:
        jump = amendable_roll(gm, jump, reason, seen)
        rolled = event_for(gm, jump.entry, JumpRolled)
        if gap == rolled.gap:
            raise Refused(f"The {rolled.words.size} is already {plain(gap)} ft.", field="gap")
        entries = gm.campaign.entries.filter(roll_ref=jump.ref, topic="roll").order_by("seq")
        rolls = [roll for entry in entries if (roll := event_for(gm, entry, JumpRolled).roll)]
        kept: tuple[Die, ...] = ()
        for earlier in rolls:
            kept = all_rolled(kept, earlier)

        # The roll's own secret is public by now, so any new die needs one that nobody has seen.
        secret = secret_for_correction(gm, jump, rolled.noun, number=len(rolls))
        faces = keeping(kept, seeded_faces(secret, ""))
        roll, hurt = rolled.resolve(gap, faces)
        origin = rolled.origin
        corrected = JumpCorrected(
            **{name: value for name, value in rolled if name in _CARRIED_OVER},
            roll_ref=jump.ref,
            character=jump.character.mention,
            obstacle=jump.obstacle_mention,
            reason=reason,
            gap=gap,
            gap_was=rolled.gap,
            odds=Chances.of(rolled.obstacle_kind.odds(rolled.plan, gap)),
            roll=roll,
            outcome=roll.outcome,
            hurt=hurt,
            place=origin and rolled.obstacle_kind.landing(origin, roll.outcome, rolled.roped),
            margin=roll.margin(gap),
            secret=secret,
            committed_earlier=bool(jump.correction_secret),
            drawn=tuple(drawn_since(rolls[0].dice, roll)),
            reused=reused_from(rolls[0].dice, roll),
        )
        jump.entry = record_for_roll(gm, jump, corrected)
        jump.save(update_fields=["entry"])
        follow_correction(gm, jump, is_damage_new=hurt != tuple(rolled.damage.values()))
        return jump
