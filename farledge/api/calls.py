from ninja import Router, Status

from campaign.core.dice.reading import parse_roll
from campaign.log.chain import Json
from campaign.sheets.access import character_or_404
from farledge.api import schemas, serializers
from farledge.api.access import GM, ApiRequest
from farledge.api.idempotency import idempotent
from jumps.dice import calls
from jumps.dice.attempts import Attempt
from jumps.dice.call_board import board_of, call_or_404

router = Router(tags=["Calls"], exclude_unset=True)
ALL = "/{id:campaign_id}/calls"
ONE = ALL + "/{ref:call}"
EVERYONE = schemas.CallAnswer()


@router.post(ALL, response={201: schemas.RollCall}, auth=GM)
def make_call(request: ApiRequest, campaign_id: int, body: schemas.NewCall) -> Status[Json]:
    """For GMs. It waits on each character until they roll or skip it."""
    gm = request.auth
    characters = [character_or_404(gm, ref) for ref in body.characters]
    dice, label, is_unseen = ("", "", False) if body.dice is None else parse_roll(body.dice)
    attempt = Attempt(body.check or "", body.named, str(dice), body.modifier or 0)

    def make() -> str:
        note, blind = body.label or label, body.blind or is_unseen
        return calls.call_for_roll(
            gm, attempt=attempt, characters=characters, note=note, blind=blind
        ).ref

    return Status(201, get_call(request, campaign_id, idempotent(request, body, make)))


@router.get(ONE, response=schemas.RollCall)
def get_call(request: ApiRequest, campaign_id: int, call: str) -> Json:
    return serializers.roll_call(request, board_of(request.auth, call_or_404(request.auth, call)))


@router.post(ONE + "/roll", response=schemas.RollCall)
def answer_call(
    request: ApiRequest, campaign_id: int, call: str, body: schemas.CallAnswer = EVERYONE
) -> Json:
    """Rolls for all of them, or for none."""
    member, row = request.auth, call_or_404(request.auth, call)
    chosen = [character_or_404(member, ref, editable=True) for ref in body.characters or ()]

    def roll() -> None:
        seed = body.client_seed or ""
        calls.roll_for_the_rest(member, call=row, characters=chosen, client_seed=seed)

    idempotent(request, body.characters, roll)
    return get_call(request, campaign_id, call)
