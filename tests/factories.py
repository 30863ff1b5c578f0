from decimal import Decimal

import factory

from campaign.models import User
from campaign.rules.sheet import Item, Sheet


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


def item(name, weight, *contents, **fields):
    return Item(name, Decimal(str(weight)), contents=contents, container=bool(contents), **fields)


def plate():
    return item("Plate mail", 70, kind="armor", armor="plate", worn=True)
