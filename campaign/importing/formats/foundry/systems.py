"""Which game system a Foundry document belongs to."""

from campaign.core.errors import Refused, quoted
from campaign.importing.formats.foundry.documents import Document, dig, fields_of

OSE, SWORDS_AND_WIZARDRY = "ose", "swords-wizardry"
READ = "Farledge reads Swords & Wizardry and Old-School Essentials"
OTHERS = {
    "dnd5e": "Dungeons & Dragons, fifth edition",
    "basicfantasyrpg": "Basic Fantasy",
    "pf1": "Pathfinder",
    "pf2e": "Pathfinder, second edition",
    "dcc": "Dungeon Crawl Classics",
    "shadowdark": "Shadowdark",
    "wwn": "Worlds Without Number",
    "acks": "Adventurer Conqueror King",
}
_NAMED_AT = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
# For a file that does not name its system. The first that fits is taken.
_TELLING_FIELDS = {
    "dnd5e": ("attributes.hp", "abilities.str.proficient", "currency.gp", "rarity", "attunement"),
    "basicfantasyrpg": ("hitPoints", "armorClass", "saves.wands", "price", "weight.label"),
    OSE: ("scores", "saves.wand", "saves.paralysis", "movement.base", "cost", "containerId"),
    SWORDS_AND_WIZARDRY: (
        *("moveRate", "save.value", "effectOnAC", "gp", "tHAC0", "tHAACB", "treasure.gp"),
        *("ancestry", "carryWeight", "spellSlots", "damageFormula"),
    ),
}


def _named(document: Document) -> str | None:
    names = (dig(document, path) for path in _NAMED_AT)
    return next((name.strip().lower() for name in names if name and isinstance(name, str)), None)


def _by_shape(document: Document) -> str | None:
    fields = fields_of(document)
    for system, paths in _TELLING_FIELDS.items():
        if any(dig(fields, path) is not None for path in paths):
            return system
    return OSE if isinstance(fields.get("quantity"), dict) else None


def system_of(documents: list[Document]) -> str:
    """The one system that they all belong to, if it is one that we read."""
    systems = {_named(document) or _by_shape(document) or "" for document in documents} - {""}
    for other in sorted(systems - {OSE, SWORDS_AND_WIZARDRY}):
        name = f"{OTHERS[other]} ({other})" if other in OTHERS else f"the system {quoted(other)}"
        raise Refused(f"This Foundry file is from {name}. {READ}.")
    if len(systems) != 1:
        raise Refused(f"This looks like a Foundry file, but not of one known system. {READ}.")
    return systems.pop()
