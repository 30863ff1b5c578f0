"""What gear costs in a campaign: the catalog's price, unless a GM has paid another."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from django.utils import timezone

from campaign.core.value_types import NAME_LENGTH
from campaign.gear import catalog
from campaign.gear.catalog_data import PRICES, Rate
from campaign.models import Campaign
from campaign.sheets.sheet import SheetItem
from campaign.treasure.coins import sale_value
from campaign.treasure.paying import share_of

MOST_PRICES = 500
_CHEAP = re.compile(r"(?i)^(?:hemp|hempen|iron|steel|wood|wooden|leather|ordinary|plain) ")


def _key(name: str) -> str:
    """The same for any spelling, but a "Sword +1" is no ordinary sword."""
    bonuses = "".join(re.findall(r"[-+−][0-9]", name))
    return ((catalog.key_of(name) or name) + bonuses)[:NAME_LENGTH]


_LISTED = {_key(name): rate for name, rate in PRICES.items()}


def _as_sold(name: str) -> tuple[str, int]:
    """The key of its price, and how many of what that is counted in make one."""
    for plain in filter(catalog.is_plain_name, (name, _CHEAP.sub("", name))):
        usual = catalog.usual_name(plain)
        thing, feet = catalog.by_the_foot(usual) or (usual, 1)
        return _key(thing), feet or 1
    return _key(name), 1


@dataclass(frozen=True)
class PriceList:
    own: Mapping[str, Rate]

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        return cls({row.key: Rate(row.gp, row.per) for row in campaign.prices.order_by("pk")})

    def _rate(self, key: str) -> Rate | None:
        return self.own.get(key) or _LISTED.get(key)

    def price_of(self, item: SheetItem) -> Decimal | None:
        """For the whole stack, without its contents. None if nobody has said."""
        if item.value:
            return sale_value(item)
        key, pieces = _as_sold(item.name)
        rate = self._rate(key)
        if rate is None and catalog.is_plain_name(item.name):
            # A "Mace" may be heavy or light, and costs the same either way.
            rates = {self._rate(_key(each.name)) for each in catalog.choices_for(item.name)}
            rate = rates.pop() if len(rates) == 1 else None
        return rate and share_of(rate.gp, pieces * item.quantity, rate.per)


def rate_paid(item: SheetItem, price: Decimal) -> tuple[str, Rate]:
    key, pieces = _as_sold(item.name)
    return key, Rate(price, pieces * item.quantity)


def remember_prices(campaign: Campaign, rates: Mapping[str, Rate]) -> None:
    """If there are too many, the oldest are forgotten."""
    for key, rate in rates.items():
        campaign.prices.update_or_create(
            key=key, defaults={**rate._asdict(), "set_at": timezone.now()}
        )
    kept = campaign.prices.order_by("-set_at", "-pk").values("pk")[:MOST_PRICES]
    campaign.prices.exclude(pk__in=kept).delete()
