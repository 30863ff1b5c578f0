"""The prices in a typed list's preview, and what paying them would leave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from more_itertools import map_reduce

from campaign.core.amounts import ZERO
from campaign.core.forms import Form, ValueField
from campaign.core.text import bidi_isolate, list_names
from campaign.gear.typed_item import Cost, Costs
from campaign.log.chain import digest
from campaign.models import Character
from campaign.sheets.sheet import SheetItem, walk
from campaign.treasure import paying, purses
from campaign.treasure.coins import money, spendable
from campaign.treasure.paying import Price, price_in_words
from campaign.treasure.prices import PriceList

BOX = {"placeholder": "price", "data-count": ""}  # so that typing replaces what it holds
NO_PRICE = "To pay, type a price, or 0."


class Offer(NamedTuple):
    name: str
    quantity: int
    price: str = ""  # what its box starts with
    question: str = NO_PRICE  # for when the box is blank


def _offer(item: SheetItem, usual: Decimal | None, cost: Cost | None) -> Offer:
    """A sum that was typed beside it outranks its usual price."""
    row = Offer(bidi_isolate(item.name), item.quantity)
    if cost is None or usual in (totals := cost.totals(item.quantity)):
        return row if usual is None else row._replace(price=price_in_words(usual))
    if len(totals) > 1:
        asked = f"Is {price_in_words(cost.gp)} for each, or for all? To pay, type the price of all."
        return row._replace(question=asked)
    return row._replace(price=price_in_words(totals.pop()))


class BillForm(Form):
    """A box for each row's price. What is paid is what the boxes held when Pay was pressed."""

    def __init__(
        self,
        data: Mapping[str, Any],
        *,
        buyer: Character,
        items: Sequence[SheetItem],
        costs: Costs,
    ) -> None:
        listed, seen, self.rows = PriceList.of(buyer.campaign), Counter[Offer](), {}
        written = {row: iter(sums) for row, sums in costs.items()}
        for item in walk(items):
            cost = next(written.get((item.name, item.quantity), iter(())), None)
            offer = _offer(item, listed.price_of(item), cost)
            # A box is named for its row, so that a typed price never slides to another.
            seen[offer] += 1
            self.rows[f"price-{digest(repr((offer, seen[offer])))[:12]}"] = offer
        super().__init__({name: data.get(name, row.price) for name, row in self.rows.items()})
        for name, row in self.rows.items():
            label = f"Price of {row.name}"
            self.fields[name] = ValueField(Price, attrs={**BOX, "aria-label": label})
        self.was_shown = all(name in data for name in self.rows)
        self.buyer, self.sheet = buyer, buyer.sheet(buyer.inventory())
        self.purse = money(spendable(self.sheet.items))

    @cached_property
    def prices(self) -> list[Decimal | None]:
        """None where a box is blank, or cannot be read."""
        return [None if box.errors else self.cleaned_data[box.name] for box in self]

    @property
    def faults(self) -> list[str]:
        """Why it cannot be paid yet. Those that are alike are told together."""
        unpriced = (box for box, price in zip(self, self.prices, strict=True) if price is None)
        alike = map_reduce(
            unpriced,
            lambda box: box.errors[0] if box.errors else self.rows[box.name].question,
            lambda box: self.rows[box.name].name,
        )
        return [f"{list_names(names)}: {fault}" for fault, names in alike.items()]

    @property
    def total(self) -> Decimal:
        return sum(filter(None, self.prices), ZERO)

    @property
    def has_coins(self) -> bool:
        return bool(paying.face_value(self.purse))

    @property
    def shortfall(self) -> str:
        return purses.shortfall(self.buyer, self.purse, self.total)

    @cached_property
    def _purse_after(self) -> paying.Purse:
        return paying.after_paying(self.purse, self.total)

    @property
    def left(self) -> str:
        return paying.purse_in_words(self._purse_after)

    @property
    def lightens_by(self) -> Decimal:
        return purses.load_shed(self.sheet, self._purse_after)
