from django.http import Http404
from django.shortcuts import get_object_or_404

from campaign.models import Member
from jumps import lookups
from jumps.models import Jump, Obstacle


def jump_or_404(member: Member, ref: str) -> Jump:
    for jump in lookups.in_campaign(member, lookups.jumps(member).filter(ref=ref)):
        return jump
    raise Http404


def obstacle_or_404(member: Member, ref: str) -> Obstacle:
    return get_object_or_404(lookups.obstacles(member), ref=ref)
