"""An obstacle's board: where each character stands, in a fixed number of queries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q

from campaign.gear.leaving_behind import described
from campaign.log.visibility import event_for, only_visible
from campaign.models import Character, Member
from campaign.models.characters import inventories
from campaign.party.roster import in_play
from jumps.jump.assessment import Assessment, assess_request, best_at, visible_gap
from jumps.jump.events import AssessedJump, JumpCorrected, JumpRequested, JumpRolled
from jumps.models import Jump, Move, Obstacle, RuleVersion
from jumps.obstacles.drops import Drop, drops_among
from jumps.obstacles.lookups import latest_moves
from jumps.obstacles.places import Position, Side, opposite, start_of

STANDING = (Jump.Status.PENDING, Jump.Status.ROLLED)


@dataclass(frozen=True)
class BoardRow:
    """One character's row on a board."""

    obstacle: Obstacle
    character: Character
    assess: Callable[[], Assessment]
    jump: Jump | None
    event: AssessedJump | None
    move: Move | None  # the latest
    drop: Drop | None  # if that move was a fall, and no jump
    carrier: Character | None  # if that move was as a passenger
    crossing: int
    start: Side  # of this crossing
    is_called: bool
    is_editable: bool
    asks_elsewhere: bool
    leaving: list[str]
    would_be_carriers: list["BoardRow"] = field(default_factory=list)

    @cached_property
    def now(self) -> Assessment:
        """The assessment of their request, or else of their best try.

        Few rows with a result need it.
        """
        return self.assess()

    @cached_property
    def position(self) -> Position:
        return self.move.position if self.move else Position()

    @cached_property
    def state(self) -> str:
        if self.jump and self.jump.is_pending:
            return "pending"
        if self.is_called:
            return "called"
        return self.event.outcome if isinstance(self.event, JumpRolled) else "ready"

    @cached_property
    def result(self) -> JumpRolled | None:
        return self.event if isinstance(self.event, JumpRolled) else None

    @cached_property
    def _is_where_they_landed(self) -> bool:
        """Whether nothing has moved them since their latest jump."""
        jump, move = self.jump, self.move
        if not (jump and self.result):
            return False
        if not move or move.roll == jump.ref:
            return True
        # A correction is a later entry than a rescue, but leaves them where that put them.
        is_corrected = isinstance(self.result, JumpCorrected)
        has_led_somewhere = self.result.place_from(self.position.origin) is not None
        return move.seq <= jump.entry.seq and not (is_corrected and has_led_somewhere)

    @property
    def _arithmetic(self) -> str:
        is_current = self._is_where_they_landed and self.state != "called"
        return self.result.arithmetic if self.result and is_current else ""

    @cached_property
    def story(self) -> str:
        """Where they are, if they have moved, and how their latest jump went."""
        has_moved = self.move or self.crossing > 1
        where = self.obstacle.kind.where(self.position.place).capitalize() if has_moved else ""
        where += f", carried by {self.carrier}" if self.carrier else ""
        return " · ".join(filter(None, [where, self._arithmetic]))

    @cached_property
    def prospect(self) -> Assessment | None:
        """The jump that is ahead of them, if one is."""
        is_done = self.is_across or not self.position.is_on_a_side or self._arithmetic
        is_wanted = self._is_asked or self.is_to_go
        return self.now if is_wanted or not is_done else None

    @cached_property
    def tags(self) -> list[str]:
        character = self.character
        holds = {
            "hidden": character.is_hidden,
            "away": character.is_away,
            "hurt": character.is_gms_creature and character.condition == "hurt",
            "down": character.is_down,
            character.status: not character.is_active,
            "called on": self.state == "called",
            "has asked elsewhere": self.asks_elsewhere,
            "secret": self.jump and self.jump.is_secret and not character.is_hidden,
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
        return self.is_editable and self.obstacle.is_for(self.character) and is_free

    @property
    def offer(self) -> str:
        return self.obstacle.kind.offer(self.position.side)

    @property
    def _is_asked(self) -> bool:
        return self.state in ("called", "pending")

    @property
    def is_unsettled(self) -> bool:
        return self._is_asked or bool(self.would_be_carriers) or not self.position.is_on_a_side

    @property
    def can_be_ticked(self) -> bool:
        return self.character.is_active and (self.position.is_on_a_side or self._is_asked)

    @property
    def has_begun(self) -> bool:
        """Whether this crossing has anything of theirs in it."""
        return bool(self.jump or (self.move and self.move.crossing == self.crossing))

    @cached_property
    def is_across(self) -> bool:
        is_there = self.position.place == opposite(self.start)
        return is_there and bool(self.move) and self.has_begun and not self._is_asked

    @property
    def has_failed(self) -> bool:
        """Whether their try left them where it began."""
        is_back = self.position.is_on_a_side and not (self.is_across or self.is_to_go)
        return self.state == "fell" and is_back

    @cached_property
    def is_to_go(self) -> bool:
        # A try on a rope is safe to repeat. Any other failure is left for the GM to pick.
        is_ready = self.position.keeps_the_rope or not self._is_where_they_landed
        is_at_the_start = self.position.place == self.start and is_ready
        is_usual = self.character.is_on_the_march and self.character.role != Character.Role.CREATURE
        is_wanted = self._is_asked or (is_at_the_start and is_usual)
        return is_wanted and self.character.is_active and self.now.plan is not None


def start_at(obstacle: Obstacle, crossing: int, party: list[Character]) -> Side:
    """Crossings go from each side in turn, unless nobody was there to set out."""
    usual = start_of(crossing)
    if crossing == 1:
        return usual
    moves = latest_moves(obstacle, before=crossing)
    places = {moves[each.pk].place if each.pk in moves else "near" for each in party}
    return opposite(usual) if usual not in places and opposite(usual) in places else usual


def _jumps(member: Member, obstacle: Obstacle) -> tuple[dict[int, Jump], set[int]]:
    """Each character's latest jump in this crossing, and who has a request open elsewhere."""
    here = Q(obstacle=obstacle, crossing=obstacle.crossing, status__in=STANDING)
    anywhere = Q(campaign=member.campaign_id, status=Jump.Status.PENDING, seal=None)
    rows = Jump.objects.filter(here | anywhere).order_by("pk")
    jumps = only_visible(member, rows).select_related("seal", "entry__seal", "entry__gap_seal")
    latest = {jump.character_id: jump for jump in jumps if jump.obstacle_id == obstacle.pk}
    return latest, {jump.character_id for jump in jumps if jump.obstacle_id != obstacle.pk}


def board_rows(member: Member, obstacle: Obstacle, version: RuleVersion) -> list[BoardRow]:
    jumps, asking = _jumps(member, obstacle)
    called = set(obstacle.calls.values_list("character", flat=True))
    moves, gap = latest_moves(obstacle), visible_gap(member, obstacle)
    party = in_play(member, also={*jumps, *called, *moves})
    everyone = {character.pk: character for character in party}
    latest = {pk: jump for pk, jump in jumps.items() if pk in everyone}
    for jump in latest.values():
        jump.obstacle, jump.character = obstacle, everyone[jump.character_id]
        if jump.passenger_id in everyone:
            jump.passenger = everyone[jump.passenger_id]
    leaving = [jump.character for jump in latest.values() if jump.is_pending and jump.drops]
    gear = inventories(leaving) if leaving else {}
    carriers = {(jump.ref, jump.passenger_id): jump.character for jump in latest.values()}
    drops = drops_among(member, moves.values())
    start = start_at(obstacle, obstacle.crossing, party)

    def row(character: Character) -> BoardRow:
        jump, move = latest.get(character.pk), moves.get(character.pk)
        event = event_for(member, jump.entry, AssessedJump) if jump else None
        items = gear.get(character.pk, ())

        def assess() -> Assessment:
            if jump and isinstance(event, JumpRequested):
                return assess_request(member, jump, event, version.rule, items=items)
            jumper = character.jumper(for_gm=member.is_gm)
            roped = move is not None and move.position.keeps_the_rope
            return best_at(obstacle, jumper, version.rule, gap, roped=roped)

        return BoardRow(
            obstacle=obstacle,
            character=character,
            assess=assess,
            jump=jump,
            event=event,
            move=move,
            drop=drops.get(move.pk) if move else None,
            carrier=carriers.get((move.roll, character.pk)) if move else None,
            crossing=obstacle.crossing,
            start=start,
            is_called=character.pk in called,
            is_editable=character.is_active and character.is_editable_by(member),
            asks_elsewhere=character.pk in asking,
            leaving=described(items, jump.drops) if jump else [],
        )

    rows = {character.pk: row(character) for character in party}
    for jump in latest.values():
        if jump.is_pending and jump.passenger_id in rows:
            rows[jump.passenger_id].would_be_carriers.append(rows[jump.character_id])
    return list(rows.values())
