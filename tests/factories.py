"""A campaign's rows are made by the services, so that its history always verifies."""

from decimal import Decimal

import factory

from campaign.models import Campaign, Character, Invite, Member, User
from campaign.rules.sheet import Item, Sheet
from campaign.services import characters, members
from farledge.services.managing import start_campaign
from jumps.models import Jump, Obstacle
from jumps.services import obstacles, requests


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
    _service = members.make_invite


class PlayerFactory(ServiceFactory):
    class Meta:
        model = Member

    user = factory.SubFactory(UserFactory)
    invite = factory.SubFactory(InviteFactory)
    _service = members.join


class CharacterFactory(ServiceFactory):
    class Meta:
        model = Character

    member = factory.SubFactory(PlayerFactory)
    sheet = factory.SubFactory(SheetFactory)
    _service = characters.create_character


class ObstacleFactory(ServiceFactory):
    class Meta:
        model = Obstacle

    member = factory.SubFactory(GMFactory)
    name = "The chasm"
    gap = Decimal(10)
    _service = obstacles.create_obstacle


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
        return requests.request_jump(member, requests.Ask(**fields))


def item(name, weight, *contents, **fields):
    return Item(name, Decimal(str(weight)), contents=contents, container=bool(contents), **fields)


def plate():
    return item("Plate mail", 70, kind="armor", armor="plate", worn=True)
