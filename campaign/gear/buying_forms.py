"""The prices in a typed list's preview, and what paying them would leave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from more_itertools import map_reduce

from campaign.core.amounts import ZERO
from campaign.core.forms import Form, ValueField
from campaign.core.text import bidi_isolate, list_names
from campaign.gear.typed_item import Cost
from campaign.log.chain import digest
from campaign.models import Character
from campaign.sheets.sheet import SheetItem, walk
from campaign.treasure import paying, purses
from campaign.treasure.paying import Price, price_in_words
from campaign.treasure.prices import PriceList

BOX = {"placeholder": "price", "data-count": ""}  # so that typing replaces what it holds
NO_PRICE = "To pay, type a price, or 0."


def _offer(item: SheetItem, usual: Decimal | None, cost: Cost | None) -> tuple[str, str]:
    """What its box starts with, and any question that leaves it blank."""
    if cost is None:
        return "" if usual is None else price_in_words(usual), ""
    totals = cost.totals(item.quantity)
    totals = {usual} if usual is not None and usual in totals else totals
    if len(totals) > 1:
        return "", f"Is {price_in_words(cost.gp)} for each, or for all? Give the price of all."
    return price_in_words(totals.pop()), ""


class BillForm(Form):
    """A box for each row's price. What is paid is what the boxes held when Pay was pressed."""

    use_required_attribute = False

    def __init__(
        self,
        data: Mapping[str, Any],
        *,
        buyer: Character,
        items: Sequence[SheetItem],
        costs: Mapping[tuple[str, int], Cost],
    ) -> None:
        listed, boxes, offered, seen = PriceList.of(buyer.campaign), {}, {}, Counter[object]()
        self.names: dict[str, str] = {}
        for item in walk(items):
            offer, doubt = _offer(
                item, listed.price_of(item), costs.get((item.name, item.quantity))
            )
            # A box is named for its row, so that a typed price never slides to another.
            seen[row := (item.name, item.quantity, offer)] += 1
            name = f"price-{digest(repr((row, seen[row])))[:12]}"
            self.names[name] = bidi_isolate(item.name)
            boxes[name] = ValueField(
                Price,
                attrs={**BOX, "aria-label": f"Price of {self.names[name]}"},
                required=True,
                error_messages={"required": doubt or NO_PRICE},
            )
            offered[name] = offer
        super().__init__({name: data.get(name, offer) for name, offer in offered.items()})
        self.fields |= boxes
        self.was_shown = all(name in data for name in boxes)
        self.buyer, self.purse = buyer, purses.purse_of(buyer)

    @property
    def prices(self) -> list[Decimal]:
        """Those that are given."""
        return [self.cleaned_data[box.name] for box in self if not box.errors]

    def faults(self) -> list[str]:
        """Those that are alike are told together."""
        alike = map_reduce((box for box in self if box.errors), lambda box: box.errors[0])
        return [
            f"{list_names(self.names[box.name] for box in boxes)}: {fault}"
            for fault, boxes in alike.items()
        ]

    @property
    def total(self) -> Decimal:
        return sum(self.prices, ZERO)

    @property
    def shortfall(self) -> str:
        return purses.shortfall(self.buyer, self.purse, self.total)

    @property
    def left(self) -> str:
        return paying.purse_in_words(paying.after_paying(self.purse, self.total))

    @property
    def lightens_by(self) -> Decimal:
        after = paying.after_paying(self.purse, self.total)
        return purses.load_shed(self.buyer.sheet(self.buyer.inventory()), after)
