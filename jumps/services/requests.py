"""Asking for a jump, and the three ways that a request ends."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.core.exceptions import PermissionDenied

from campaign import visibility
from campaign.models import Character, Member
from campaign.proof import chain
from campaign.rules.amounts import counted, plain
from campaign.rules.changes import changes_between
from campaign.rules.errors import Refused, Stale
from campaign.rules.sheet import at_hand, sheet_data
from campaign.services import equipment
from campaign.services.characters import kept_character
from campaign.services.log import acting, tell_open_pages
from jumps import lookups
from jumps.assessment import (
    Assessment,
    Ruling,
    assess,
    assess_request,
    event_for,
    leaving,
    lightened,
    objection,
    revision_of,
)
from jumps.models import Jump, Obstacle, RuleVersion
from jumps.proof.event import Event, Guarantee, recorded
from jumps.proof.faces import seeded_faces
from jumps.rules.advice import Drops
from jumps.rules.plan import CannotJump, Plan, Terms
from jumps.rules.roll import Roll, resolve, resolve_typed
from jumps.rules.ruleset import Kind
from jumps.services import record
from jumps.services.record import Settled
from jumps.staleness import changes_since_seen

MOST_PENDING = 200
NOT_YOURS_TO_WITHDRAW = "Only a character's player or a GM can withdraw a request."


@dataclass(frozen=True)
class Ask:
    character: Character
    kind: Kind
    gap: Decimal | None = None
    obstacle: Obstacle | None = None
    note: str = ""
    drops: Drops = field(default_factory=dict)
    faces: Sequence[int] = ()
    secret: bool = False
    client_seed: str = ""
    commitment: str = ""  # the one that the requester saw, if they say
    idempotency_key: str = ""
    replaces: Jump | None = None
    seen: int | None = None  # the campaign's revision on the page that showed the odds

    @property
    def digest(self) -> str:
        at = self.obstacle.ref if self.obstacle else plain(self.gap or 0)
        asked = [self.character.ref, self.kind, at, self.note, dict(self.drops), self.secret]
        return chain.digest(chain.canonical([*asked, list(self.faces)]))


class Changed(Settled):
    """The odds are no longer those that the GM was shown."""

    def __init__(self, jump: Jump) -> None:
        message = f"Something that affects {jump} has changed. Check the new odds, then confirm."
        super().__init__(jump, message)


def _plan(assessment: Assessment) -> Plan:
    if assessment.plan is None:
        raise CannotJump(assessment.reason)
    return assessment.plan


def _check_typing(actor: Member, obstacle: Obstacle | None) -> None:
    if not actor.campaign.typed_dice:
        raise Refused("This campaign does not allow physical dice.", field="faces")
    if obstacle and not visibility.sees_behind(actor, obstacle.gap_seal):
        # Whether a save is needed would tell the player how wide it is.
        raise Refused("At a hidden gap, only the GM can type dice.", field="faces")


def _terms(actor: Member, ask: Ask) -> tuple[Obstacle | None, Terms, Decimal]:
    if ask.obstacle is None:
        if ask.gap is None:
            raise Refused("Say how far the jump is.", field="gap")
        return None, Terms(ask.kind), ask.gap
    obstacle = lookups.obstacles(actor).get(pk=ask.obstacle.pk)
    if obstacle.closed:
        raise Stale(f"The GM has put {obstacle} away.")
    if ask.kind not in obstacle.kinds:
        raise Refused(f"{obstacle} calls for a {' or '.join(obstacle.kinds)} jump.", field="kind")
    return obstacle, obstacle.terms(ask.kind), obstacle.gap


def _check_as_seen(actor: Member, character: Character, ask: Ask) -> None:
    if changes := changes_since_seen(actor, ask.seen, character, ask.obstacle):
        raise Stale(
            f"Something that affects this jump has changed. {' '.join(changes)} "
            "Check the new odds, then try again."
        )
    drops = ask.drops
    items = {item.ref: item for item in at_hand(character.inventory() if drops else ())}
    if any(ref not in items or not 0 <= n <= items[ref].pieces for ref, n in drops.items()):
        raise Stale(f"{character}'s equipment has changed. Choose again what to leave behind.")


def _check_room(actor: Member, character: Character, ask: Ask, *, secret: bool) -> None:
    if not character.is_active:
        raise Refused(f"{character} is {character.status}, and cannot jump.")
    pending = actor.campaign.jumps.filter(status=Jump.Status.PENDING, seal__isnull=not secret)
    waiting = dict(pending.values_list("character", "pk"))
    if character.pk in waiting:
        earlier = lookups.jumps(actor).get(pk=waiting[character.pk])
        raise Settled(earlier, f"{character} already has a request pending.")
    if len(waiting) >= MOST_PENDING:
        raise Refused(f"A campaign can have at most {counted(MOST_PENDING, 'request')} pending.")
    if secret and ask.drops:
        raise Refused("A secret jump cannot leave gear behind: the sheet would give it away.")
    if not secret and ask.commitment not in ("", character.commitment):
        raise Stale(f"{character} has jumped since this page was opened. Check it and ask again.")


def _asked_before(actor: Member, ask: Ask) -> Jump | None:
    if not ask.idempotency_key:
        return None
    jump = lookups.jumps(actor).filter(requester=actor, idempotency_key=ask.idempotency_key).first()
    if jump and jump.request_digest != ask.digest:
        raise Refused("That idempotency key was used for a different request.")
    return jump


def _guarantee(actor: Member, ask: Ask) -> Guarantee:
    return "gm" if actor.is_gm else "player" if ask.client_seed else "unseeded"


def approver(obstacle: Obstacle, character: Character) -> Member | None:
    """The GM who has already said yes to this character's next try, if one has."""
    call = obstacle.calls.filter(character=character).select_related("by").first()
    if call and call.by.is_active_gm:
        return call.by
    tries = obstacle.jumps.filter(character=character, crossing=obstacle.crossing, seal=None)
    return None if tries.exclude(status=Jump.Status.WITHDRAWN).exists() else obstacle.approver


def request_jump(member: Member, ask: Ask) -> Jump:
    """Pending, unless the GM approved it in advance: then it is rolled at once."""
    return _request(member, ask, Ruling())


def _request(member: Member, ask: Ask, ruling: Ruling) -> Jump:
    """`ruling` is the one that is about to follow, which any typed faces must fit."""
    with acting(member, as_gm=ask.secret) as actor:
        if earlier := _asked_before(actor, ask):
            return earlier
        character = kept_character(actor, ask.character)
        secret = ask.secret or character.is_hidden
        _check_room(actor, character, ask, secret=secret)
        obstacle, terms, gap = _terms(actor, ask)
        _check_as_seen(actor, character, ask)
        version = lookups.version_in_force(actor.campaign)
        assessment = assess(lightened(character, ask.drops), version.rule, terms, gap)
        assessed = _assessed(assessment, version)
        if ask.faces:
            _check_typing(actor, obstacle)
            ruled = assess(assessment.jumper, version.rule, ruling.terms(ask.kind, obstacle))
            resolve_typed(_plan(ruled), ruling.gap or gap, ask.faces)
        unaided = obstacle and not actor.is_gm and not ask.faces
        approved_by = approver(obstacle, character) if obstacle and unaided else None

        jump = Jump(
            campaign=actor.campaign,
            character=character,
            obstacle=obstacle,
            crossing=(ask.replaces or obstacle).crossing if obstacle else 0,
            seal=actor.campaign.seals.create() if secret else None,
            requester=actor,
            replaces=ask.replaces,
            kind=ask.kind,
            drops=dict(ask.drops),
            revision=revision_of(character, version, obstacle),
            dice_secret=chain.new_secret() if secret else character.dice_secret,
            idempotency_key=ask.idempotency_key,
            request_digest=ask.digest,
        )
        commitment = chain.commitment(jump.dice_secret)
        if secret:
            record.write(actor, jump, "dice.committed", {"commits": {jump.ref: commitment}})
        elif obstacle and not ask.replaces:
            obstacle.calls.filter(character=character).delete()
        data = {
            **assessed,
            "asked_by": actor.mention,
            "note": ask.note,
            "leaving": leaving(character, ask.drops),
            "seed": ask.client_seed,
            "commitment": commitment,
            "guarantee": _guarantee(actor, ask),
            "crossing": jump.crossing,
            "replaces": ask.replaces.ref if ask.replaces else "",
        }
        assert assessment.odds
        # Typed faces show whether a save was needed, and so how wide the gap is.
        hidden = {"gap": plain(gap), "odds": assessment.odds.chances(), "faces": list(ask.faces)}
        jump.entry = record.write(actor, jump, "jump.requested", data, hidden)
        jump.save()
        character.jumps.filter(requester=actor, is_unread=True).update(is_unread=False)
        if approved_by:
            _roll(actor, jump, version, approved_by=approved_by)
        return jump


def _assessed(assessment: Assessment, version: RuleVersion) -> chain.Json:
    return {
        "rule": version.mention,
        "terms": recorded(assessment.terms),
        "plan": recorded(_plan(assessment)),
        "load": plain(assessment.jumper.load),
    }


def confirm(
    member: Member,
    *,
    jump: Jump,
    revision: str | None = None,
    ruling: Ruling | None = None,
    faces: Sequence[int] = (),
) -> Jump:
    """Roll it. `revision` is what the GM was looking at; without one, the request as made."""
    with acting(member, as_gm=True) as gm:
        jump = record.current(gm, jump, Jump.Status.PENDING)
        version = lookups.version_in_force(gm.campaign)
        if revision_of(jump.character, version, jump.obstacle) != (revision or jump.revision):
            raise Changed(jump)
        if jump.obstacle and ruling and ruling.kind and ruling.kind not in jump.obstacle.kinds:
            raise Refused(
                f"{jump.obstacle} cannot be taken with a {ruling.kind} jump.", field="kind"
            )
        _roll(gm, jump, version, ruling=ruling, faces=faces)
        return jump


def _as_typed_earlier(request: Event, plan: Plan, gap: Decimal) -> Roll:
    try:
        return resolve_typed(plan, gap, request.faces)
    except Refused as refusal:
        typed = f"The faces that {request.asked_by} typed ({', '.join(map(str, request.faces))})"
        message = f"{typed} no longer fit. {refusal} Type them as they should be, or decline."
        raise Refused(message, field="faces") from None


def _record_ruling(
    gm: Member, jump: Jump, request: Event, now: Assessment, ruling: Ruling, faces: Sequence[int]
) -> None:
    """Whatever is not as requested, be it the GM's doing or a change to the obstacle."""
    assert request.terms and request.gap is not None and now.gap is not None
    hidden: chain.Json = {"gap": plain(now.gap), "gap_was": plain(request.gap)}
    is_retyped = bool(faces and request.faces and tuple(faces) != request.faces)
    if is_retyped:
        hidden |= {"faces": list(faces), "faces_were": list(request.faces)}
    if (now.terms, now.gap) != (request.terms, request.gap) or ruling.reason or is_retyped:
        data = {
            "terms": recorded(now.terms),
            "own_modifiers": len(ruling.modifiers),
            "changes": changes_between({"kind": request.terms.kind}, {"kind": now.terms.kind}),
            "reason": ruling.reason,
        }
        record.write(gm, jump, "jump.ruled", data, hidden)


def _roll(
    actor: Member,
    jump: Jump,
    version: RuleVersion,
    *,
    ruling: Ruling | None = None,
    faces: Sequence[int] = (),
    approved_by: Member | None = None,
) -> None:
    request: Event = event_for(visibility.GMS, jump.entry)
    assert request.asked_by and request.gap is not None
    if problem := objection(actor.campaign, jump, request):
        raise Refused(f"{problem} This request can only be declined.")
    left = leaving(jump.character, jump.drops)
    if jump.drops:
        where = jump.obstacle.mention if jump.obstacle else None
        jump.character = equipment.leave_behind(actor, jump.character, jump.drops, at=where)
        jump.drops = {}
    character = jump.character
    assessment = assess_request(visibility.GMS, jump, request, version.rule, ruling)
    plan, gap = _plan(assessment), assessment.gap
    assert gap is not None

    typed_by = actor.mention if faces else request.asked_by.model_dump() if request.faces else None
    if faces:
        _check_typing(actor, jump.obstacle)
        roll = resolve_typed(plan, gap, faces)
    elif request.faces:
        roll = _as_typed_earlier(request, plan, gap)
    else:
        roll = resolve(plan, gap, seeded_faces(jump.dice_secret, request.seed))

    _record_ruling(actor, jump, request, assessment, ruling or Ruling(), faces)
    data = {
        **_assessed(assessment, version),
        "sheet": sheet_data(character.sheet(character.inventory())),
        "carrying": recorded(actor.campaign.carrying),
        "owner": character.owner.mention if character.owner else None,
        "asked_by": request.asked_by.model_dump(),
        "confirmed_by": (approved_by or actor).mention,
        "in_advance": approved_by is not None,
        "typed_by": typed_by,
        "guarantee": "typed" if typed_by else request.guarantee,
        "seed": request.seed,
        "commitment": request.commitment,
        "note": request.note,
        "leaving": left,
        "replaces": request.replaces,
        "outcome": roll.outcome,
    }
    jump.kind = plan.kind
    record.end(actor, jump, Jump.Status.ROLLED, data, record.result(plan, gap, roll))


def jump_now(member: Member, ask: Ask, ruling: Ruling | None = None) -> Jump:
    """A GM's own request, confirmed in the same step."""
    with acting(member, as_gm=True) as gm:
        jump = _request(gm, ask, ruling or Ruling())
        return confirm(gm, jump=jump, ruling=ruling) if jump.is_pending else jump


def decline(member: Member, *, jump: Jump, reason: str = "") -> Jump:
    with acting(member, as_gm=True) as gm:
        jump = record.current(gm, jump, Jump.Status.PENDING)
        record.end(gm, jump, Jump.Status.DECLINED, {"reason": reason})
        return jump


def withdraw(member: Member, *, jump: Jump, reason: str = "") -> Jump:
    with acting(member) as actor:
        if not jump.is_withdrawable_by(actor):
            raise PermissionDenied(NOT_YOURS_TO_WITHDRAW)
        jump = record.current(actor, jump, Jump.Status.PENDING)
        record.end(actor, jump, Jump.Status.WITHDRAWN, {"reason": reason})
        return jump


def dismiss(member: Member, *, jump: Jump) -> None:
    """The requester has read how it ended."""
    with acting(member) as actor:
        if jump.requester_id != actor.pk:
            raise PermissionDenied("Only whoever asked can dismiss the answer.")
        if Jump.objects.filter(pk=jump.pk, is_unread=True).update(is_unread=False):
            tell_open_pages(actor.campaign_id)
