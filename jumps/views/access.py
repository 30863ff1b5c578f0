from collections.abc import Iterable

from django.http import Http404
from django.shortcuts import get_object_or_404

from campaign import visibility
from campaign.models import Member
from jumps import lookups
from jumps.lookups import Row
from jumps.models import Jump, Obstacle, RequestedRoll, Roll, requested_models, roll_models


def _roll_among(member: Member, ref: str, models: Iterable[type[Row]]) -> Row:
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


def obstacle_or_404(member: Member, ref: str) -> Obstacle:
    return get_object_or_404(lookups.obstacles(member), ref=ref)
