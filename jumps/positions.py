"""Where characters and gear are at an obstacle."""

from django.db.models import Max, QuerySet

from campaign import visibility
from campaign.entries.seals import SealLifted
from campaign.models import Character, Item, Member
from jumps import lookups
from jumps.entries.jump_results import JumpRolled
from jumps.entries.obstacles import ObstacleMade
from jumps.models import Jump, Move, Obstacle
from jumps.rules.places import Position


def of(obstacle: Obstacle, character: Character) -> Position:
    latest = obstacle.moves.filter(character=character).exclude(place="").order_by("pk").last()
    return latest.position if latest else Position()


def latest_moves(obstacle: Obstacle, before: int | None = None) -> dict[int, Move]:
    """The latest move of each character that has made one, perhaps `before` a crossing."""
    moves = obstacle.moves.exclude(place="")
    moves = moves if before is None else moves.filter(crossing__lt=before)
    latest = moves.values("character").annotate(latest=Max("pk")).values("latest")
    return {move.character_id: move for move in Move.objects.filter(pk__in=latest)}


def of_everyone(member: Member, obstacle: Obstacle) -> dict[Character, Position]:
    """Of everyone in play, and anyone else who has been here."""
    moves = latest_moves(obstacle)
    return {
        character: moves[character.pk].position if character.pk in moves else Position()
        for character in lookups.party(member)
        if character.is_active or character.pk in moves
    }


def present_at(character: Character) -> tuple[Obstacle, Position] | None:
    """The obstacle in play that they are stuck in, or else that they last moved at or came to."""
    campaign = character.campaign
    in_play = {each.pk: each for each in campaign.obstacles.filter(closed=False, draft=False)}
    if not in_play:
        return None
    moves = character.moves.filter(obstacle__in=in_play).exclude(place="")
    last = moves.values("obstacle").annotate(last=Max("pk")).values("last")
    latest = {move.obstacle_id: move for move in Move.objects.filter(pk__in=last)}
    made = campaign.entries.filter(
        obstacle__in=[each.ref for each in in_play.values()], kind=ObstacleMade.kind
    )
    shown_at = dict(made.values_list("obstacle", "seq"))

    def claim(obstacle: Obstacle) -> tuple[bool, int]:
        if move := latest.get(obstacle.pk):
            return not move.position.is_on_a_side, move.seq
        return False, shown_at.get(obstacle.ref, 0)

    obstacle = max(in_play.values(), key=claim)
    return obstacle, latest[obstacle.pk].position if obstacle.pk in latest else Position()


def has_moved(obstacle: Obstacle, character: Character, seen: int | None) -> bool:
    """Since a page was drawn at that revision of the campaign. A program need not give one."""
    return seen is not None and obstacle.moves.filter(character=character, seq__gt=seen).exists()


def is_put_off(jump: Jump, character: Character) -> bool:
    """A secret jump does nothing until it is revealed, to anyone whom players could then see."""
    if jump.seal_id is None or character.is_hidden:
        return False
    if character.seal_id is None:
        return True
    entries = jump.campaign.entries
    rolled_at = entries.filter(jump=jump.ref, kind=JumpRolled.kind).values("seq")
    reveals = entries.filter(character=character.ref, kind=SealLifted.kind, jump="")
    return not reveals.filter(seq__gt=rolled_at).exists()


def awaits_reveal(jump: Jump, character: Character) -> bool:
    return jump.is_secret and is_put_off(jump, character)


def gear_at(member: Member, obstacle: Obstacle) -> QuerySet[Item]:
    items = Item.objects.filter(left_at=obstacle.ref, character__campaign=member.campaign_id)
    return visibility.only_visible(member, items, "character__seal").prefetch_related("character")
