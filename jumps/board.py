"""An obstacle's board: where each character stands, in a fixed number of queries."""

from dataclasses import dataclass

from django.db.models import Max

from campaign.models import Character, Member
from campaign.models.characters import inventories
from campaign.rules.leaving import described
from campaign.visibility import event_for
from jumps import lookups
from jumps.assessment import Assessment, assess_request, best_at, visible_gap
from jumps.entries.jump_requests import AssessedJump, JumpRequested
from jumps.entries.jump_results import JumpCorrected, JumpRolled
from jumps.models import Jump, Move, Obstacle, RuleVersion
from jumps.rules.places import Position, Side, opposite, start_of


@dataclass(frozen=True)
class Place:
    """One character's row on a board."""

    character: Character
    now: Assessment
    jump: Jump | None
    event: AssessedJump | None
    move: Move | None  # the latest
    carrier: Character | None  # if that move was as a passenger
    start: Side  # of this crossing
    is_called: bool
    is_editable: bool
    asks_elsewhere: bool
    leaving: list[str]

    @property
    def position(self) -> Position:
        return self.move.position if self.move else Position()

    @property
    def state(self) -> str:
        if self.jump and self.jump.is_pending:
            return "pending"
        if self.is_called:
            return "called"
        return self.event.outcome if isinstance(self.event, JumpRolled) else "ready"

    @property
    def result(self) -> JumpRolled | None:
        """Their latest, unless something else has moved them since."""
        if not (self.jump and isinstance(self.event, JumpRolled)):
            return None
        move = self.move
        is_past = move and move.roll != self.jump.ref and move.seq > self.jump.entry.seq
        return None if is_past else self.event

    @property
    def tags(self) -> list[str]:
        character, is_shown = self.character, self.result or self.state == "pending"
        holds = {
            "hidden": character.is_hidden,
            "down": character.is_down,
            character.status: not character.is_active,
            "called on": self.state == "called",
            "asked for another jump": self.asks_elsewhere,
            "secret": is_shown and self.jump and self.jump.is_secret and not character.is_hidden,
            "corrected": isinstance(self.result, JumpCorrected),
        }
        return [tag for tag in holds if holds[tag]]

    @property
    def tick(self) -> str:
        """Changes whenever the usual tick for them might."""
        rolled = self.jump.ref if self.jump and not self.jump.is_pending else ""
        return f"{rolled}-{self.move.seq if self.move else 0}-{self.is_to_go:d}"

    @property
    def can_be_asked_for(self) -> bool:
        is_free = self.position.is_on_a_side and self.state != "pending"
        return self.is_editable and self.character.can_jump and is_free

    @property
    def offer(self) -> str:
        return "Jump back" if self.is_across else "Jump"

    @property
    def is_across(self) -> bool:
        return self.position.place == opposite(self.start)

    @property
    def is_settled(self) -> bool:
        """Whether this crossing has no more jumping for them."""
        return self.position.place != self.start and self.state not in ("called", "pending")

    @property
    def is_to_go(self) -> bool:
        if self.now.plan is None or not self.character.is_active:
            return False
        if self.state in ("called", "pending"):
            return True
        return self.position.place == self.start and not (self.result or self.character.is_down)


def _start(obstacle: Obstacle, party: list[Character]) -> Side:
    """Crossings go from each side in turn, unless nobody was there to set out."""
    usual = start_of(obstacle.crossing)
    if obstacle.crossing == 1:
        return usual
    moves = lookups.latest_moves(obstacle, before=obstacle.crossing)
    places = {moves[each.pk].place if each.pk in moves else "near" for each in party}
    return opposite(usual) if usual not in places and opposite(usual) in places else usual


def places_at(member: Member, obstacle: Obstacle, version: RuleVersion) -> list[Place]:
    standing = (Jump.Status.PENDING, Jump.Status.ROLLED)
    tries = lookups.jumps(member).filter(
        obstacle=obstacle, crossing=obstacle.crossing, status__in=standing
    )
    last = tries.values("character").annotate(last=Max("pk")).values("last")
    found = lookups.jumps(member).filter(pk__in=last).prefetch_related("passenger__campaign")
    latest = {jump.character_id: jump for jump in found}
    gear = inventories([jump.character for jump in found if jump.is_pending and jump.drops])
    called = set(obstacle.calls.values_list("character", flat=True))
    pending = (
        lookups.jumps(member)
        .filter(status=Jump.Status.PENDING, seal=None)
        .exclude(obstacle=obstacle)
    )
    asking = set(pending.values_list("character", flat=True))
    moves, gap = lookups.latest_moves(obstacle), visible_gap(member, obstacle)
    been_here = latest.keys() | moves.keys()
    party = [each for each in lookups.party(member) if each.is_active or each.pk in been_here]
    carriers = {(jump.ref, jump.passenger_id): jump.character for jump in found}
    start, places = _start(obstacle, party), []
    for character in party:
        jump, items = latest.get(character.pk), gear.get(character.pk, ())
        move = moves.get(character.pk)
        event = event_for(member, jump.entry, AssessedJump) if jump else None
        if jump and isinstance(event, JumpRequested):
            now = assess_request(member, jump, event, version.rule, items=items)
        else:
            now = best_at(obstacle, character.jumper(), version.rule, gap)
        place = Place(
            character=character,
            now=now,
            jump=jump,
            event=event,
            move=move,
            carrier=carriers.get((move.roll, character.pk)) if move else None,
            start=start,
            is_called=character.pk in called,
            is_editable=character.is_active and character.is_editable_by(member),
            asks_elsewhere=character.pk in asking,
            leaving=described(items, jump.drops) if jump else [],
        )
        places.append(place)
    return places
