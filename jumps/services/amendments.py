"""What a GM can do about a jump afterward. Each is a new entry; nothing is rewritten."""

from decimal import Decimal

from campaign import visibility
from campaign.models import Member
from campaign.proof import chain
from campaign.rules.amounts import plain
from campaign.rules.errors import Refused, Stale
from campaign.services.log import acting, lift
from jumps.assessment import Ruling, event_for
from jumps.models import Jump
from jumps.proof.faces import seeded_faces
from jumps.rules.roll import Die, all_rolled, keeping, resolve
from jumps.services import record
from jumps.services.requests import Ask, jump_now

_NOT_CARRIED_OVER = {"seals", "commits", "gap", "gap_was", "odds", "roll", "secret"}


def _require(reason: str) -> None:
    if not reason.strip():
        raise Refused("Give a reason. The players will see it.", field="reason")


def void(member: Member, *, jump: Jump, reason: str) -> Jump:
    with acting(member, as_gm=True) as gm:
        _require(reason)
        jump = record.current(gm, jump, Jump.Status.ROLLED)
        record.write(gm, jump, "jump.voided", {"reason": reason})
        jump.status = Jump.Status.VOID
        jump.save(update_fields=["status"])
        return jump


def roll_again(member: Member, *, jump: Jump) -> Jump:
    """A new jump with the voided one's gap and the GM's modifiers, from today's sheet."""
    with acting(member, as_gm=True) as gm:
        jump = record.current(gm, jump, Jump.Status.VOID)
        if Jump.objects.filter(replaces=jump).exists():
            raise record.Settled(jump, f"{jump} has already been rolled again.")
        rolled = event_for(gm, jump.entry)
        assert rolled.terms
        kind, obstacle = rolled.terms.kind, jump.obstacle
        request = event_for(gm, gm.campaign.entries.get(jump=jump.ref, kind="jump.requested"))
        assert request.terms
        ruled = rolled.terms.modifiers[len(request.terms.modifiers) :]
        ask = Ask(jump.character, kind, rolled.gap, obstacle, secret=jump.is_secret, replaces=jump)
        overruled = rolled.gap if rolled.gap != request.gap else None
        return jump_now(gm, ask, Ruling(gap=overruled, modifiers=ruled))


def correct_gap(member: Member, *, jump: Jump, gap: Decimal, reason: str) -> Jump:
    with acting(member, as_gm=True) as gm:
        _require(reason)
        jump = record.current(gm, jump, Jump.Status.ROLLED)
        rolled = event_for(gm, jump.entry)
        assert rolled.plan and rolled.gap is not None
        if gap == rolled.gap:
            raise Refused(f"The gap is already {plain(gap)} ft.", field="gap")
        kept: tuple[Die, ...] = ()
        for entry in gm.campaign.entries.filter(jump=jump.ref, topic="roll").order_by("seq"):
            earlier = event_for(visibility.GMS, entry).roll
            assert earlier
            kept = all_rolled(kept, earlier)

        # The old secret is public by now, so any new die needs one that nobody has seen.
        secret = chain.new_secret()
        record.write(gm, jump, "dice.committed", {"commits": {jump.ref: chain.commitment(secret)}})
        roll = resolve(rolled.plan, gap, keeping(kept, seeded_faces(secret, "")))
        data = {k: v for k, v in jump.entry.in_full().items() if k not in _NOT_CARRIED_OVER}
        data |= {"reason": reason, "outcome": roll.outcome}
        hidden = {**record.result(rolled.plan, gap, roll), "secret": secret}
        hidden["gap_was"] = plain(rolled.gap)
        jump.entry = record.write(gm, jump, "jump.corrected", data, hidden)
        jump.save(update_fields=["entry"])
        return jump


def reveal_jump(member: Member, *, jump: Jump) -> Jump:
    with acting(member, as_gm=True) as gm:
        jump = record.current(gm, jump, *set(Jump.Status) - {Jump.Status.PENDING})
        if jump.seal is None or jump.seal.lifted:
            raise Stale("The players can already see this jump.")
        if jump.character.is_hidden:
            raise Refused(f"Reveal {jump.character} first: this jump shows its whole sheet.")
        lift(gm, jump.seal, {"what": "jump", "jump": jump.ref, "character": jump.character.mention})
        return jump
