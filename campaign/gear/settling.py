"""From gear as it was written to items, by asking whatever the writing leaves open."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import filterfalse
from operator import itemgetter
from typing import Any

from more_itertools import map_reduce

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused, quoted, some_quoted
from campaign.core.questions import BLANK, WEIGHT, Asker, Question, slug
from campaign.core.text import capitalized
from campaign.core.value_types import validated
from campaign.gear import catalog
from campaign.gear.catalog import Catalog
from campaign.gear.nesting import nested
from campaign.gear.typed_item import Choice, GearEntry, labeled, read_entry
from campaign.gear.whereabouts import hauls, whereabouts
from campaign.sheets.sheet import DEEPEST_NESTING, TOO_DEEP, SheetItem, Weight
from campaign.sheets.spellings import words_in

MIXED = {"mixed": "They differ, so ask about each"}
NUMBERS = {
    "cn": "Weights in coins",
    "lb": "Weights in pounds",
    "count": "How many there are",
    "other": "Prices, or something else",
    **MIXED,
}
PLACES = {"elsewhere": "Kept somewhere else", "carried": "Carried", "gone": "Leave it out"}
SUMS = {"prices": "What it cost, or is worth", "coins": "Coins that are carried"}
REMARKS = {"gear": "More gear", "remark": "It only describes it"}
GROUPS = {"light": "Light, like leather", "mail": "Mail", "plate": "Plate", BLANK: "Not armor"}
MOST_OFFERED = 30  # containers of one name
_GARMENTS = {"armor", "armour", "suit", "harness", "jerkin", "jack", "corselet", "coat", "hide"}
_TACK = {"saddle", "saddlebag", "saddlebags", "bridle", "barding", "panniers"}
_NOT_A_SUIT = {"shield", "buckler", "helm", "helmet", "barding", "horse", "gauntlets", "greaves"}


def _key(name: str) -> str:
    return catalog.key_of(catalog.without_asides(name))


def _at(entry: GearEntry, question: str) -> str:
    return f"{entry.where}: {question}".lstrip(": ")  # a typed list has no line numbers


class _Settler:
    def __init__(self, entries: Sequence[GearEntry], known: Catalog, asker: Asker) -> None:
        self.entries, self.known, self.asker = entries, known, asker
        self.items: dict[GearEntry, SheetItem] = {}  # those that are kept
        self.suits = [entry for entry in entries if entry.likeliest.armor]
        self.times_seen = Counter[str]()
        self.named = dict(map_reduce(entries, lambda entry: _key(entry.text)))

    def choose(self, entry: GearEntry, key: str, text: str, options: dict[str, str]) -> str:
        return self.asker.choose(key, _at(entry, text), options)

    def read_numbers(self) -> None:
        """One question does for a list in which several names have a number after them."""
        if (numbered := [entry for entry in self.entries if entry.has_bare_number])[1:]:
            first = numbered[0]
            text = f"What are the numbers after names, as in {quoted(first.text)}?"
            numbers = self.choose(first, slug(first.where, "numbers"), text, NUMBERS)
            for entry in numbered:
                entry.choices = read_entry(entry.text, self.known, numbers=numbers).choices

    def prices(self, sums: dict[GearEntry, GearEntry]) -> list[GearEntry]:
        """Those of the sums that are the price of the thing before. One question may do for all."""
        if not sums:
            return []
        largest = sorted(sums, key=lambda each: each.likeliest.quantity, reverse=True)
        first, lines = largest[0], [f"{sums[each].text}, {each.text}" for each in largest]
        text = f"What is a sum that follows a thing, as in {some_quoted(lines)}?"
        key = slug(first.where, "prices", "" if lines[1:] else lines[0][:100])
        answer = self.choose(first, key, text, SUMS | MIXED if lines[1:] else SUMS)
        if answer == "mixed":
            return [price for each in sums for price in self.prices({each: sums[each]})]
        return list(sums) if answer == "prices" else []

    def read_prices(self) -> None:
        sums = {each: each.may_price for each in self.entries if each.may_price}
        prices = set(self.prices(sums))
        for price in prices:
            thing = sums[price]
            priced = f"{catalog.without_asides(price.text)} {thing.text}"
            again = read_entry(priced, self.known)
            thing.choices, thing.cost = again.choices, again.cost
            thing.places += price.places
        self.entries = [entry for entry in self.entries if entry not in prices]

    def is_a_remark(self, entry: GearEntry) -> bool:
        if not (thing := entry.may_describe):
            return False
        text = f"What is {quoted(entry.text)} in {quoted(thing.text)}?"
        key = slug(entry.where, "with", entry.text[:100], thing.text[:100])
        options = dict(reversed(REMARKS.items())) if entry.likeliest.armor else REMARKS
        return self.choose(entry, key, text, options) == "remark"

    def which(self, entry: GearEntry) -> Choice:
        first, *others = entry.choices
        # Beside a shield, and with no other suit, "chain" is nothing but armor.
        if others and first.item.armor and not any(each.item.armor for each in others):
            others = (
                [] if entry.worn or ("shield" in self.named and self.suits == [entry]) else others
            )
        text = _at(entry, f"Which is {quoted(entry.text)}?")
        self.times_seen[key := slug(entry.where, entry.text)] += 1
        key += f"-{self.times_seen[key]}" * (self.times_seen[key] > 1)
        return self.asker.pick(key, text, labeled(entry)) if others else first

    def weighed(self, item: SheetItem) -> SheetItem:
        game = self.known.game
        like = (
            catalog.usual_armor(item.armor, game) if item.armor else catalog.like(item.name, game)
        )
        text = item.name + ", each" * (item.quantity != 1)
        text += f" (perhaps like {like.name.lower()})" if like else ""
        suggestion = plain(like.weight) if like else ""
        question = Question(slug(WEIGHT, item.name), text, takes=WEIGHT, suggestion=suggestion)
        return replace(item, weight=self.asker.read(question, partial(validated, Weight)) or ZERO)

    def as_armor(self, entry: GearEntry, item: SheetItem) -> SheetItem:
        """Something heavy that sounds like armor, though its name does not plainly say so."""
        words = set(words_in(catalog.without_asides(item.name)))
        group = catalog.armor_group(" ".join(words))
        sounds_so = group or (
            (item.kind == "armor" or words & _GARMENTS) and not words & _NOT_A_SUIT
        )
        is_known = self.known.could_be(item.name) and item.name.lower() != "ring"
        if item.armor or is_known or item.weight < catalog.LIGHTEST_ARMOR or not sounds_so:
            return item
        is_likely = words & _GARMENTS or item.weight >= catalog.LIGHTEST_METAL_ARMOR
        options = {
            name: GROUPS[name] for name in ((group or "light") if is_likely else BLANK, *GROUPS)
        }
        text = f"What sort of armor is {quoted(item.name)}?"
        answer: Any = self.choose(entry, slug("armor", item.name), text, options)
        return item if answer == BLANK else replace(item, kind="armor", armor=answer)

    @cached_property
    def placed(self) -> dict[str, list[GearEntry]]:
        pairs = ((said, entry) for entry in self.entries for said in entry.places)
        return map_reduce(pairs, itemgetter(0), itemgetter(1))

    @cached_property
    def containers(self) -> dict[str, list[GearEntry]]:
        return map_reduce(
            (entry for entry, item in self.items.items() if item.is_container),
            lambda entry: catalog.usual_name(entry.likeliest.name),
            reducefunc=lambda alike: alike[:MOST_OFFERED],
        )

    def ask_place(self, alike: list[GearEntry], said: str) -> str:
        first, names = alike[0], some_quoted([each.text for each in alike])
        says = quoted(said.removeprefix("perhaps "))
        text = (
            f"Are {names} carried? Each says {says}."
            if alike[1:]
            else f"Is {names} carried? It says {says}."
        )
        return self.choose(
            first, slug(first.where, "place", first.text[:100], said[:100]), text, PLACES
        )

    def place(self, entry: GearEntry, said: str) -> None:
        """A container that is named, but is not listed, is added."""
        where: str = whereabouts(said)
        name = re.sub(r"(?i)^(?:in|inside|on) (?:the |my |his |her |a )?", "", said)[:100]
        holders = [
            each for each in self.named.get(_key(name), [])[:MOST_OFFERED] if each is not entry
        ]
        usual = catalog.recognize(capitalized(name), game=self.known.game)
        if not holders and usual.is_container:
            alike = self.containers.get(catalog.usual_name(name), [])
            holders = [each for each in alike if each is not entry]
        kept = [each for each in holders if "gone" not in map(whereabouts, each.places)]
        holders = kept or holders
        if not holders and not where and usual.is_container:
            holders = self.named[_key(name)] = [GearEntry(name, (Choice(usual),))]
            added = usual if usual.weight or entry.is_weighed else self.weighed(usual)
            self.items[holders[0]] = replace(added, weight=added.weight * (not entry.is_weighed))
        if holders:
            holders.sort(key=lambda each: bool(each.places))
            options = {_at(each, each.text): each for each in holders}
            text = _at(entry, f"Which {quoted(name)} holds {quoted(entry.text)}?")
            key = slug(entry.where, "in", entry.text[:100])
            pick = partial(self.asker.pick, key, text, options)
            entry.holder, entry.worn = pick() if len(options) > 1 else holders[0], False
        elif where in ("", "doubtful"):
            where = self.ask_place([entry] if where else self.placed[said], said)
        if where in ("worn", "spare"):
            entry.worn = where == "worn"
        elif where == "elsewhere" and not holders:
            self.items[entry] = replace(self.items[entry], stored=True)
        elif where == "gone":
            del self.items[entry]

    def place_tack(self) -> None:
        """A saddle that is listed beside a horse, or beside what one carries, is likely on it."""
        beast = next((entry for entry in self.items if hauls(entry.likeliest.name)), None)
        tack = [
            entry
            for entry, item in self.items.items()
            if _TACK.intersection(words_in(item.name)) and not (entry.holder or entry.places)
        ]
        if not (tack and any(item.stored for item in self.items.values())):
            return
        text = f"Where is {some_quoted([each.text for each in tack])}?"
        away = f"On {quoted(beast.text)}" if beast else PLACES["elsewhere"]
        options = {"away": away, "carried": "Carried"}
        if self.choose(tack[0], slug(tack[0].where, "tack"), text, options) == "away":
            for entry in tack:
                entry.holder = beast
                self.items[entry] = replace(self.items[entry], stored=not beast)

    def outward(self, entry: GearEntry) -> list[GearEntry]:
        chain = [entry]
        while (holder := chain[-1].holder) and holder not in chain:
            if len(chain) > DEEPEST_NESTING:
                raise Refused(TOO_DEEP)
            chain.append(holder)
        return chain

    def carried(self) -> dict[GearEntry, SheetItem]:
        down = {entry for entry, item in self.items.items() if item.is_put_down}
        return {e: item for e, item in self.items.items() if down.isdisjoint(self.outward(e))}

    def take_one(self, listed: GearEntry, named: GearEntry) -> None:
        """The pack that is opened, or the suit that is worn, is one of those that are listed."""
        stack = self.items[listed]
        if listed.is_weighed:
            self.items[named] = replace(stack, quantity=1)
        self.items[listed] = replace(stack, quantity=max(stack.quantity - 1, 0))
        if stack.quantity <= 1:
            del self.items[listed]

    def drop_repeats(self) -> None:
        """A weapon is often among the attacks and the gear, and a pack over its contents too."""
        carried, holders = self.carried(), {entry.holder for entry in self.items}
        arms = (e for e, item in carried.items() if item.kind != "gear" or item.is_container)
        repeats = []
        for alike in map_reduce(arms, lambda entry: _key(carried[entry].name)).values():
            *others, kept = sorted(alike, key=lambda e: (e.is_open, e.is_weighed, bool(e.worn)))
            if carried[kept].is_container or (kept.worn and not kept.is_weighed):
                spare = [each for each in others if each not in holders and not each.is_open]
                if spare and (kept.is_open or kept.worn) and spare[0].worn is not False:
                    self.take_one(spare[0], kept)
            else:
                others = [e for e in others if e.where != kept.where and not e.is_weighed]
                is_money = carried[kept].denomination
                repeats += [e for e in others if not is_money or carried[e] == carried[kept]]
        if repeats:
            names = ", ".join(dict.fromkeys(quoted(carried[each].name) for each in repeats[:10]))
            options = {"once": "The same again, so count it once", "all": "Count them all"}
            text = f"What is listed more than once? {names}."
            if self.choose(repeats[0], slug(repeats[0].where, "twice"), text, options) == "once":
                for entry in repeats:
                    del self.items[entry]

    def suit(self) -> GearEntry | None:
        """The only suit is worn, unless something says or suggests otherwise."""
        carried = self.carried()
        suits = [e for e, i in carried.items() if i.armor and i.quantity and e.worn is not False]
        suits = [e for e in suits if e.worn] or [e for e in suits if not e.holder] or suits
        if not suits:
            return None
        first = suits[0]
        if len(suits) == 1 and (first.worn or not (first.holder or first.may_not_be_worn)):
            return first
        options: dict[str, GearEntry | None] = {carried[each].name: each for each in suits}
        text = _at(first, "Which armor is worn?")
        return self.asker.pick(slug(first.where, "worn"), text, options | {"No armor": None})


def settled(
    entries: Sequence[GearEntry], known: Catalog, asker: Asker, *, wears_armor: bool = True
) -> list[SheetItem]:
    gear = _Settler(entries, known, asker)
    gear.read_prices()
    gear.read_numbers()
    for entry in filterfalse(gear.is_a_remark, gear.entries):
        item, needs_weight = gear.which(entry)
        gear.items[entry] = gear.as_armor(entry, gear.weighed(item) if needs_weight else item)
    for entry in entries:
        for said in entry.places:
            if entry in gear.items:
                gear.place(entry, said)
    gear.items = {e: i for e, i in gear.items.items() if gear.items.keys() >= {*gear.outward(e)}}
    gear.place_tack()
    gear.drop_repeats()
    if suit := gear.suit() if wears_armor else None:
        suit.holder = None
    items, indexes = [], {entry: index for index, entry in enumerate(gear.items)}
    for entry, item in gear.items.items():
        is_on = (
            item.worn and not (entry.holder or item.stored) if entry.worn is None else entry.worn
        )
        entry.settled_as = replace(item, worn=entry is suit if item.armor else is_on)
        items.append(entry.settled_as)
    return nested(items, [indexes[each.holder] if each.holder else None for each in gear.items])
