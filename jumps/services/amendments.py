"""What a GM can do about a jump afterward. Each is a new entry; nothing is rewritten."""

from dataclasses import replace
from decimal import Decimal

from campaign import visibility
from campaign.models import Member
from campaign.proof import chain
from campaign.rules.amounts import plain
from campaign.rules.errors import Refused, Stale
from campaign.services.log import acting, lift
from jumps.assessment import Ruling, event_for
from jumps.history import wording
from jumps.models import Jump, Obstacle
from jumps.proof.faces import seeded_faces
from jumps.rules.roll import Die, all_rolled, drawn_since, keeping, resolve
from jumps.services import record
from jumps.services.requests import Ask, jump_now

_NOT_CARRIED_OVER = {"seals", "commits", "gap", "gap_was", "odds", "roll", "secret", "drawn"}


def _require(reason: str) -> None:
    if not reason.strip():
        raise Refused("Give a reason. The players will see it.", field="reason")


def _as_seen(gm: Member, jump: Jump, seen: int | None) -> Jump:
    """The standing roll, unless it has been corrected since the GM's page was drawn."""
    jump = record.current(gm, jump, Jump.Status.ROLLED)
    if seen is not None and jump.entry.seq > seen:
        change = wording.sentence(event_for(gm, jump.entry))
        raise Stale(f"This changed after you opened the page. {change} Send it again to go ahead.")
    return jump


def void(member: Member, *, jump: Jump, reason: str, seen: int | None = None) -> Jump:
    with acting(member, as_gm=True) as gm:
        _require(reason)
        jump = _as_seen(gm, jump, seen)
        record.write(gm, jump, "jump.voided", {"reason": reason})
        jump.status = Jump.Status.VOID
        jump.save(update_fields=["status"])
        return jump


def _as_it_stood(gm: Member, obstacle: Obstacle, seq: int) -> tuple[Decimal | None, bool]:
    """Its gap at that entry, and whether it had any footing."""
    gap, has_footing = None, False
    entries = gm.campaign.entries.filter(obstacle=obstacle.ref, topic="obstacle", seq__lt=seq)
    for event in (event_for(visibility.GMS, entry) for entry in entries.order_by("seq")):
        gap = event.gap or gap
        for change in event.changes:
            has_footing = change.after != "0" if change.field == "footing" else has_footing
    return gap, has_footing


def second_try(gm: Member, jump: Jump) -> tuple[Ask, Ruling]:
    """What the GM ruled carries over. What came from the obstacle is taken from it afresh."""
    rolled, obstacle = event_for(gm, jump.entry), jump.obstacle
    assert rolled.terms
    ask = Ask(
        jump.character,
        rolled.terms.kind,
        rolled.gap,
        obstacle,
        secret=jump.is_secret,
        replaces=jump,
    )
    if obstacle is None:
        return ask, Ruling(modifiers=rolled.terms.modifiers)
    first_roll = gm.campaign.entries.get(jump=jump.ref, kind="jump.rolled")
    gap, had_footing = _as_it_stood(gm, obstacle, first_roll.seq)
    own_modifiers = rolled.terms.modifiers[1:] if had_footing else rolled.terms.modifiers
    return ask, Ruling(gap=None if rolled.gap == gap else rolled.gap, modifiers=own_modifiers)


def roll_again(member: Member, *, jump: Jump, seen: int | None = None) -> Jump:
    """A new jump in place of a voided one, from today's sheet, rule and obstacle."""
    with acting(member, as_gm=True) as gm:
        jump = record.current(gm, jump, Jump.Status.VOID)
        if Jump.objects.filter(replaces=jump).exists():
            raise record.Settled(jump, f"{jump} has already been rolled again.")
        ask, ruling = second_try(gm, jump)
        return jump_now(gm, replace(ask, seen=seen), ruling)


def correct_gap(
    member: Member, *, jump: Jump, gap: Decimal, reason: str, seen: int | None = None
) -> Jump:
    with acting(member, as_gm=True) as gm:
        _require(reason)
        jump = _as_seen(gm, jump, seen)
        rolled = event_for(gm, jump.entry)
        assert rolled.plan and rolled.gap is not None
        if gap == rolled.gap:
            raise Refused(f"The gap is already {plain(gap)} ft.", field="gap")
        entries = gm.campaign.entries.filter(jump=jump.ref, topic="roll").order_by("seq")
        rolls = [roll for entry in entries if (roll := event_for(visibility.GMS, entry).roll)]
        kept: tuple[Die, ...] = ()
        for earlier in rolls:
            kept = all_rolled(kept, earlier)

        # The old secret is public by now, so any new die needs one that nobody has seen.
        secret = chain.new_secret()
        record.write(gm, jump, "dice.committed", {"commits": {jump.ref: chain.commitment(secret)}})
        roll = resolve(rolled.plan, gap, keeping(kept, seeded_faces(secret, "")))
        data = {k: v for k, v in jump.entry.in_full().items() if k not in _NOT_CARRIED_OVER}
        data |= {"reason": reason, "outcome": roll.outcome}
        hidden = {**record.result(rolled.plan, gap, roll), "secret": secret}
        hidden["gap_was"] = plain(rolled.gap)
        hidden["drawn"] = drawn_since(rolls[0].dice, roll)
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
