from django.http import Http404
from django.shortcuts import get_object_or_404

from campaign import visibility
from campaign.models import Member
from jumps import lookups
from jumps.models import Jump, Obstacle, Roll, roll_models


def jump_or_404(member: Member, ref: str) -> Jump:
    return get_object_or_404(visibility.only_visible(member, member.campaign.jumps.all()), ref=ref)


def roll_or_404(member: Member, ref: str) -> Roll:
    for model in roll_models():
        found = model._default_manager.filter(campaign=member.campaign_id, ref=ref)
        if roll := visibility.only_visible(member, found).first():
            return roll
    raise Http404


def obstacle_or_404(member: Member, ref: str) -> Obstacle:
    return get_object_or_404(lookups.obstacles(member), ref=ref)
