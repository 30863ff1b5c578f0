"""A campaign's rows are made by the services, so that its history always verifies."""

from decimal import Decimal

import factory

from campaign.models import Campaign, Character, Invite, Member, User
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.services import create_character
from campaign.sheets.sheet import Sheet, SheetItem
from farledge.managing.services import start_campaign
from jumps.jump.kind import JumpAsk
from jumps.jump.services import request_jump
from jumps.models import Jump, Obstacle
from jumps.obstacles.services import create_obstacle


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"user{n}")
    password = factory.django.Password("correct horse")


class SheetFactory(factory.Factory):
    """Ann, unless told otherwise."""

    class Meta:
        model = Sheet

    name = "Ann"
    ancestry = "human"
    character_class = "fighter"
    strength = 12
    dexterity = 10


class ServiceFactory(factory.django.DjangoModelFactory):
    class Meta:
        abstract = True

    @classmethod
    def _create(cls, model_class, **fields):
        return cls._service(**fields)


class CampaignFactory(ServiceFactory):
    class Meta:
        model = Campaign

    name = "The Deep"
    user = factory.SubFactory(UserFactory)

    @staticmethod
    def _service(**fields):
        return Campaign.objects.get(pk=start_campaign(**fields).campaign_id)


class GMFactory(ServiceFactory):
    """The GM of a new campaign."""

    class Meta:
        model = Member

    campaign = factory.SubFactory(CampaignFactory)

    @staticmethod
    def _service(campaign):
        return campaign.members.get()


class InviteFactory(ServiceFactory):
    class Meta:
        model = Invite

    member = factory.SubFactory(GMFactory)
    days = 1
    _service = make_invite


class PlayerFactory(ServiceFactory):
    class Meta:
        model = Member

    user = factory.SubFactory(UserFactory)
    invite = factory.SubFactory(InviteFactory)
    _service = join_campaign


class CharacterFactory(ServiceFactory):
    class Meta:
        model = Character

    member = factory.SubFactory(PlayerFactory)
    sheet = factory.SubFactory(SheetFactory)
    _service = create_character


class ObstacleFactory(ServiceFactory):
    class Meta:
        model = Obstacle

    member = factory.SubFactory(GMFactory)
    name = "The chasm"
    gap = Decimal(10)
    _service = create_obstacle


class JumpFactory(ServiceFactory):
    """As its request leaves it. Further fields are those of `Ask`."""

    class Meta:
        model = Jump

    character = factory.SubFactory(CharacterFactory)
    member = factory.SelfAttribute("character.owner")
    kind = "running"
    gap = Decimal(10)

    @staticmethod
    def _service(member, **fields):
        return request_jump(member, JumpAsk(**fields))


def item(name, weight, *contents, **fields):
    return SheetItem(
        name, Decimal(str(weight)), contents=contents, container=bool(contents), **fields
    )


def plate():
    return item("Plate mail", 70, kind="armor", armor="plate", worn=True)
