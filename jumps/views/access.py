from django.shortcuts import get_object_or_404

from campaign import visibility
from campaign.models import Member
from jumps import lookups
from jumps.models import Jump, Obstacle


def jump_or_404(member: Member, ref: str) -> Jump:
    return get_object_or_404(visibility.only_visible(member, member.campaign.jumps.all()), ref=ref)


def obstacle_or_404(member: Member, ref: str) -> Obstacle:
    return get_object_or_404(lookups.obstacles(member), ref=ref)
