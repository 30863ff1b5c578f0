"""Voiding, correcting and revealing a jump."""

from decimal import Decimal

from campaign.models import Member
from campaign.rules.amounts import plain
from campaign.rules.errors import Refused
from campaign.services.locking import acting
from campaign.visibility import event_for
from jumps.entries.jump_results import JumpCorrected, JumpRolled
from jumps.models import Jump
from jumps.proof.faces import seeded_faces
from jumps.rules.falling import resolve_with_damage
from jumps.rules.odds import odds_of
from jumps.rules.roll import Die, all_rolled, drawn_since, keeping
from jumps.services.consequences import follow_correction
from jumps.services.rolls import amending
from jumps.services.rolls.committing import secret_for_correction
from jumps.services.rolls.recording import write
from jumps.services.rolls.amending import void, roll_again, reveal as reveal_jump

# A correction repeats the rest of the result that it corrects.
_NOT_CARRIED_OVER = {"chain_at", "clock", "by", "label", "seals", "commits"}








def correct_gap(
    member: Member, *, jump: Jump, gap: Decimal, reason: str, seen: int | None = None
) -> Jump:
    with acting(member, as_gm=True) as gm:
        jump = amending.to_amend(gm, jump, reason, seen)
        rolled = event_for(gm, jump.entry, JumpRolled)
        if gap == rolled.gap:
            raise Refused(f"The gap is already {plain(gap)} ft.", field="gap")
        entries = gm.campaign.entries.filter(jump=jump.ref, topic="roll").order_by("seq")
        rolls = [roll for entry in entries if (roll := event_for(gm, entry, JumpRolled).roll)]
        kept: tuple[Die, ...] = ()
        for earlier in rolls:
            kept = all_rolled(kept, earlier)

        # The roll's own secret is public by now, so any new die needs one that nobody has seen.
        proof = secret_for_correction(gm, jump, rolled.noun, number=len(rolls))
        faces = keeping(kept, seeded_faces(proof["secret"], ""))
        roll, hurt = resolve_with_damage(rolled.plan, gap, rolled.stakes, faces)
        fields = {name: value for name, value in rolled if name not in _NOT_CARRIED_OVER} | {
            "reason": reason,
            "gap": gap,
            "gap_was": rolled.gap,
            "odds": odds_of(rolled.plan, gap).chances(),
            "roll": roll,
            "outcome": roll.outcome,
            "hurt": hurt,
            "margin": roll.distance - gap,
            **proof,
            "drawn": drawn_since(rolls[0].dice, roll),
        }
        jump.entry = write(gm, jump, JumpCorrected, **fields)
        jump.save(update_fields=["entry"])
        follow_correction(gm, jump, is_damage_new=hurt != tuple(rolled.damage.values()))
        return jump
