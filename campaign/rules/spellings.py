"""Ancestries and classes are free text. These give each its one name."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

_ANCESTRIES = {
    "human": "humans man woman",
    "dwarf": "dwarven dwarves dwarfs dwarvish dwarfish",
    "elf": "elven elves elvish elfin",
    "gnome": "gnomes gnomish",
    "halfling": "halflings hobbit hobbits",
    "orc": "orcs orcish ork",
}
_CLASSES = {
    "fighter": "f ftr fighters fightingman",
    "magic-user": "mu magicuser magicusers mage wizard",
    "cleric": "c clr clerics",
    "thief": "t thf thieves rogue",
}
_ANCESTRY_OF = {word: name for name, words in _ANCESTRIES.items() for word in words.split()}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=1024)
def ancestry_name(text: str) -> str:
    words = words_in(re.sub(r"(?i)\bhalf(?=el|or)", "half ", text))
    return " ".join(_ANCESTRY_OF.get(word, word) for word in words).replace("half ", "half-")


def match_ancestry(text: str, known: Container[str]) -> str | None:
    """A "Hill dwarf" is a dwarf, unless hill dwarves are known by that name."""
    name = ancestry_name(text)
    return next((guess for guess in (name, *name.split()) if guess in known), None)


@lru_cache(maxsize=1024)
def class_names(text: str) -> tuple[str, ...]:
    joined = re.sub(r"\b(magic|m|fighting)[\s./-]*(users?|u|man)\b", r"\1\2", text.casefold())
    parts = (words_in(re.sub(r"\d", "", part)) for part in re.split(r"[/,&+;-]|\band\b", joined))
    names = (" ".join(words) for words in parts if words)
    return tuple(_CLASS_OF.get(name, name) for name in names)
