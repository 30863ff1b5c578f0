from django.db.models import QuerySet
from ninja import Router, Status

from campaign import visibility
from campaign.models import Character, Member
from campaign.proof.chain import Json
from campaign.rules.errors import Refused
from jumps import lookups
from jumps.api import schemas, shapes
from jumps.api.access import GM, Call
from jumps.services import obstacles
from jumps.views.access import obstacle_or_404

router = Router(tags=["Obstacles"], exclude_unset=True)
ALL = "/{id:campaign_id}/obstacles"
ONE = ALL + "/{ref:obstacle}"


def _chosen(gm: Member, body: schemas.Chosen) -> QuerySet[Character]:
    found = visibility.characters(gm).filter(ref__in=body.characters)
    if unknown := set(body.characters) - {character.ref for character in found}:
        raise Refused(f"This campaign has no character {min(unknown)}.")
    return found


@router.get(ALL, response=schemas.Page[schemas.Obstacle])
def list_obstacles(request: Call, campaign_id: int) -> Json:
    rows = lookups.obstacles(request.auth).order_by("-pk")
    return shapes.listing(request, [shapes.obstacle(request.auth, row) for row in rows])


@router.post(ALL, response={201: schemas.Board}, auth=GM)
def add_obstacle(request: Call, campaign_id: int, body: schemas.NewObstacle) -> Status[Json]:
    """For GMs."""
    return Status(
        201, shapes.board(request.auth, obstacles.create_obstacle(request.auth, **body.given()))
    )


@router.get(ONE, response=schemas.Board)
def get_obstacle(request: Call, campaign_id: int, obstacle: str) -> Json:
    """With everyone's odds, and who has crossed."""
    return shapes.board(request.auth, obstacle_or_404(request.auth, obstacle))


@router.post(ONE + "/call", response=schemas.Board, auth=GM)
def call_on_characters(
    request: Call, campaign_id: int, obstacle: str, body: schemas.Chosen
) -> Json:
    """For GMs. Each can then roll once without waiting."""
    gm, row = request.auth, obstacle_or_404(request.auth, obstacle)
    obstacles.call_on(gm, obstacle=row, characters=_chosen(gm, body))
    return shapes.board(gm, row)


@router.post(ONE + "/roll", response=schemas.Crossing, auth=GM)
def roll_for_characters(
    request: Call, campaign_id: int, obstacle: str, body: schemas.Chosen
) -> Json:
    """For GMs."""
    gm, row = request.auth, obstacle_or_404(request.auth, obstacle)
    crossing = obstacles.roll_for(gm, obstacle=row, characters=_chosen(gm, body))
    return {
        "rolled": [shapes.jump(request, gm, jump) for jump in crossing.rolled],
        "skipped": crossing.skipped,
    }
