"""Foundry VTT actors and items, from the Swords & Wizardry and Old-School Essentials systems."""

from typing import Any, Protocol

from pydantic import ValidationError

from campaign.core.amounts import counted, plain
from campaign.core.errors import Refused, explain, quoted
from campaign.gear import catalog
from campaign.importing.cells import Labeled
from campaign.importing.figures import is_ancestry
from campaign.importing.formats.foundry import ose, swords_wizardry
from campaign.importing.formats.foundry.documents import (
    Document,
    at,
    fields_of,
    is_foundry,
    type_of,
)
from campaign.importing.formats.foundry.systems import OSE, system_of
from campaign.importing.formats.nesting import nested
from campaign.importing.formats.stowage import is_elsewhere
from campaign.importing.reading import Reading, listed
from campaign.importing.sheet_fields import read_role, read_sheet_fields
from campaign.sheets.sheet import ITEM, MOST_ITEMS, SheetItem

ACTOR_TYPES = ("character", "npc", "monster")
NOT_EQUIPMENT = ("spell", "ability", "feature")


class System(Protocol):
    NAME: str
    KEYS: set[str]  # those of an actor that are read

    def facts(self, actor: Document, reading: Reading, whose: str) -> dict[str, str]: ...

    def item(self, document: Document, name: str, reading: Reading) -> dict[str, Any]: ...

    def extras(
        self, actor: Document, items: list[SheetItem], reading: Reading, whose: str
    ) -> list[SheetItem]: ...


def _system(documents: list[Document]) -> System:
    if system_of(documents) == OSE:
        return ose
    return swords_wizardry


def _item(document: Document, system: System, reading: Reading, whose: str) -> SheetItem:
    name, kind = " ".join(str(document.get("name") or "")[:200].split()), type_of(document)
    common = {
        "name": name,
        "kind": kind if kind in ("weapon", "armor") else "gear",
        "container": kind == "container",
        "stored": kind == "container" and is_elsewhere(name),
        "weightless_contents": catalog.is_magic_bag(name),
        "worn": kind == "armor" and at(document, "equipped") is True,
    }
    if common["weightless_contents"]:
        reading.assume(f"{whose}: what is inside {quoted(name)} weighs nothing.")
    try:
        item = ITEM.validate_python(common | system.item(document, name, reading))
    except ValidationError as error:
        raise Refused(f"{whose}, {quoted(name)}, {explain(error)}") from None
    if item.stored:
        reading.assume(f"{whose}: what is in {quoted(name)} is stored, and not carried.")
    if item.armor and item.weight < 5:
        reading.assume(f"{whose}: {quoted(name)} weighs just {plain(item.weight)} lb, as given.")
    return item


def _items(every: Any, system: System, reading: Reading, whose: str) -> list[SheetItem]:
    if not isinstance(every, list) or not all(isinstance(d, dict) and is_foundry(d) for d in every):
        raise Refused(f"{whose}: its items are not a list of Foundry items.")
    if len(every) > MOST_ITEMS:
        raise Refused(f"{whose}: a character can have at most {MOST_ITEMS:,} items.")
    if skipped := [d.get("name") for d in every if type_of(d) in NOT_EQUIPMENT]:
        reading.ignore(f"{whose}: spells and abilities ({listed(skipped)}).")
    documents = [d for d in every if type_of(d) not in NOT_EQUIPMENT]
    items = [_item(document, system, reading, whose) for document in documents]
    places = {str(d["_id"]): index for index, d in enumerate(documents) if d.get("_id")}
    holders = [places.get(str(at(document, "containerId") or "")) for document in documents]
    if items:
        reading.understand(f"{whose}: {counted(len(items), 'item')}.")
    return reading.wear_best_armor(nested(items, holders), whose)


def _actor(actor: Document, reading: Reading) -> None:
    system, whose = _system([actor]), quoted(actor.get("name"))
    cells = Labeled(whose, system.facts(actor, reading, whose))
    data, is_creature = read_sheet_fields(cells, reading), type_of(actor) != "character"
    keys = list(fields_of(actor))
    reading.understand(
        f"{whose}, from {system.NAME}: {listed(k for k in keys if k in system.KEYS)}."
    )
    if others := [key for key in keys if key not in system.KEYS]:
        reading.ignore(f"{whose}: the keys {listed(others)}.")
    items = _items(actor.get("items") or [], system, reading, whose)
    items += system.extras(actor, items, reading, whose)
    if is_creature:
        reading.assume(f"{whose}: the file gives no size. A new creature is medium.")
        if "ancestry" not in data and is_ancestry(str(actor.get("name"))[:100]):
            data["ancestry"] = actor["name"]
            reading.assume(f"{whose}: its ancestry is its name.")
    role = "creature" if is_creature else read_role(cells, reading)
    reading.add({**data, "name": actor.get("name"), "items": items}, where=whose, role=role)


def read_foundry(documents: list[Document], name: str) -> Reading:
    reading = Reading("a Foundry VTT file")
    for actor in (document for document in documents if type_of(document) in ACTOR_TYPES):
        _actor(actor, reading)
    if loose := [document for document in documents if type_of(document) not in ACTOR_TYPES]:
        system = _system(loose)
        for other in (document for document in loose if "items" in document):
            raise Refused(f"{quoted(other.get('name'))} is not a character, an NPC or a monster.")
        items = _items(loose, system, reading, "The item list")
        reading.add({"name": name, "items": items}, where="The item list", given=["items"])
    return reading
