"""Ancestries and classes are free text. These give each its one name.

The first tables are the default because rule files are read with them, and must always read alike.
"""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from campaign.sheets.rule_tables import VERSION_1, Tables


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=1024)
def ancestry_name(text: str, tables: Tables = VERSION_1) -> str:
    words = words_in(re.sub(r"(?i)\bhalf(?=el|or)", "half ", text))
    return " ".join(tables.ancestries.get(word, word) for word in words).replace("half ", "half-")


def match_ancestry(text: str, known: Container[str], tables: Tables = VERSION_1) -> str | None:
    """A "Hill dwarf" is a dwarf, unless hill dwarves are known by that name."""
    name = ancestry_name(text, tables)
    return next((guess for guess in (name, *name.split()) if guess in known), None)


@lru_cache(maxsize=1024)
def class_names(text: str, tables: Tables = VERSION_1) -> tuple[str, ...]:
    joined = re.sub(r"\b(magic|m|fighting)[\s./-]*(users?|u|man)\b", r"\1\2", text.casefold())
    parts = (words_in(re.sub(r"\d", "", part)) for part in re.split(r"[/,&+;-]|\band\b", joined))
    names = (" ".join(words) for words in parts if words)
    return tuple(tables.classes.get(name, name) for name in names)
