"""The rolls that a member may see."""

from collections.abc import Iterable
from typing import TypeVar

from django.db.models import QuerySet
from django.http import Http404

from campaign.log import visibility
from campaign.models import Member
from jumps.models import InstantRoll, Jump, RequestedRoll, Roll, requested_models, roll_models

AnyRoll = TypeVar("AnyRoll", bound=Roll)
AnyRequest = TypeVar("AnyRequest", bound=RequestedRoll)


def visible_rolls(member: Member, model: type[AnyRoll]) -> QuerySet[AnyRoll]:
    found = model._default_manager.filter(campaign=member.campaign_id)
    return visibility.only_visible(member, found.select_related(*model.RELATED))


def visible_jumps(member: Member) -> QuerySet[Jump]:
    return visible_rolls(member, Jump)


def visible_instant_rolls(member: Member) -> QuerySet[InstantRoll]:
    return visible_rolls(member, InstantRoll)


def _roll_among(member: Member, ref: str, models: Iterable[type[AnyRoll]]) -> AnyRoll:
    for model in models:
        found = model._default_manager.filter(campaign=member.campaign_id, ref=ref)
        if roll := visibility.only_visible(member, found).first():
            return roll
    raise Http404


def roll_or_404(member: Member, ref: str) -> Roll:
    return _roll_among(member, ref, roll_models())


def request_or_404(member: Member, ref: str) -> RequestedRoll:
    return _roll_among(member, ref, requested_models())


def jump_or_404(member: Member, ref: str) -> Jump:
    return _roll_among(member, ref, [Jump])
