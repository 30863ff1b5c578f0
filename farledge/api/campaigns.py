import json
from typing import Annotated

from ninja import Router
from pydantic import Field

from campaign.log import visibility
from campaign.log.chain import Json
from campaign.log.visibility import event_for
from campaign.models import Entry, Member
from farledge.api import schemas
from farledge.api.access import ApiRequest
from farledge.api.serializers import listing

PAGE = 200
router = Router(tags=["Campaigns"], exclude_unset=True)


@router.get("", response=schemas.Page[schemas.Campaign])
def list_campaigns(request: ApiRequest) -> Json:
    seats = Member.objects.active().filter(user=request.auth.pk).select_related("campaign")
    items = [
        {
            "id": seat.campaign_id,
            "name": seat.campaign.name,
            "role": "gm" if seat.is_gm else "player",
            "commitment": seat.commitment,
        }
        for seat in seats.order_by("campaign")
    ]
    return listing(request, items)


def _entry(member: Member, entry: Entry) -> Json:
    is_open = visibility.sees_behind(member, entry.seal)
    text = event_for(member, entry).sentence() if is_open else None
    return {**json.loads(visibility.line(member, entry)), "text": text}


@router.get("/{id:campaign_id}/history", response=schemas.Page[schemas.Entry])
def read_history(
    request: ApiRequest, campaign_id: int, after: Annotated[int, Field(ge=0, le=10**15)] = 0
) -> Json:
    """Oldest first, after the entry given. Each item is a line of a history file."""
    campaign, end = request.auth.campaign, after + PAGE
    entries = campaign.entries.filter(seq__gt=after, seq__lte=end).select_related(
        "seal", "gap_seal"
    )
    onward = {"after": end} if end < campaign.revision else {}
    return listing(
        request, [_entry(request.auth, entry) for entry in entries.order_by("seq")], **onward
    )
