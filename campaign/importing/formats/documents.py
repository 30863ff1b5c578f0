"""Characters in JSON, from Farledge or from elsewhere, as rows and lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from campaign.core.errors import Refused, quoted
from campaign.core.value_types import Note, validated
from campaign.gear import catalog
from campaign.gear.typed_list import heads_gear
from campaign.importing.figures import class_and_levels
from campaign.importing.lines import CharacterRow, ItemRow, ItemTable, Line
from campaign.importing.reading import check_counts, check_items_of, checked_sheet
from campaign.importing.vocabulary import OF_A_CHARACTER, OF_THE_LIVING, meaning_of
from campaign.sheets.sheet import (
    DEEPEST_NESTING,
    MOST_ITEMS,
    SHEET_FIELDS,
    TOO_DEEP,
    Quantity,
    SheetItem,
    Weight,
    walk,
)
from campaign.sheets.spellings import words_in
from campaign.treasure.coins import COIN_NAMES, coins

Document = dict[str, Any]

_FIELDS = {field.key: field for field in SHEET_FIELDS.values()}
_OUR_KEYS = {*_FIELDS, "items", "coins", "role", "player", "private_notes", "notation"}
_ITEM_KEYS = set(SheetItem.__slots__) - {"ref"}
_ONLY_OURS = {"jump_bonus", "leaping", "weightless_contents", "uses", "used"}
# Other programs keep a character's figures under one of these.
_GROUPS = re.compile(
    "character|stats|abilities|attr(?:ibutes)?|(?:ability_)?scores|details|info|combat"
)
_TELLING = ("value", "score", "current", "max", "name", "en")
_OTHER_NAMES = {
    "st": "strength",
    "dx": "dexterity",
    "cls": "class",
    "classes": "class",
    "armor": "worn_armor",
}
_OTHER_NAMES |= {"coins": "money", "purse": "money", "money": "money", "speed": ""}


def _spelled(written: str) -> str:
    return "_".join(words_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written[:100])))


def _text(value: Any, meaning: str = "") -> str:
    """Flattens {"value": 16}, {"current": 5, "max": 7}, {"name": "Elf"} or {"death": 12, …}."""
    if isinstance(value, dict):
        parts = {name.lower(): _text(inner) for name, inner in value.items()}
        found = [parts[n] for n in _TELLING if n in parts]
        everything = ", ".join(f"{name} {part}" for name, part in parts.items())
        level = parts.get("level") or parts.get("lvl") or ""
        return (
            f"{'/'.join(found[: 2 if meaning == 'hp' else 1])} {level}".strip()
            if found
            else everything
        )
    if isinstance(value, Decimal) and abs(value.adjusted()) < 20:
        return f"{value:f}"
    between = "/" if meaning == "class" else ", "
    text = between.join(map(_text, value)) if isinstance(value, list) else str(value)
    return "" if value is None else " ".join(text.split())


def _pairs(document: Any, where: str) -> Any:
    """Its keys in our spelling, with any that are grouped under one such as "stats"."""
    if not isinstance(document, dict):
        return document
    pairs, grouped = Document(), Document()
    for key, value in ((_spelled(written), value) for written, value in document.items()):
        if _GROUPS.fullmatch(key) and isinstance(value, list):
            with suppress(TypeError, KeyError):
                value = {str(each["name"]): each for each in value}
        if _GROUPS.fullmatch(key) and isinstance(value, dict):
            grouped |= _pairs(value, where)
        elif key in pairs:
            raise Refused(f"{where}: {quoted(key)} is given twice.")
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            pairs[key] = value
    return pairs | {key: value for key, value in grouped.items() if key not in pairs}


def _own_item(written: Any, where: str, depth: int = 1) -> Any:
    """Anything that is not shaped like an item is passed on, for the schema to name."""
    if depth > DEEPEST_NESTING:
        raise Refused(f"{where}: {TOO_DEEP}")
    if not isinstance(item := _pairs(written, where), dict):
        return item
    with suppress(Refused):
        if "kind" not in item:
            weight = validated(Weight, item.get("weight", 0))
            usual = catalog.recognize(_text(item.get("name"))[:200], weight)
            item.setdefault("weightless_contents", usual.weightless_contents)
            item.setdefault("armor", usual.armor)
            item["kind"] = "armor" if item["armor"] else usual.kind
    if isinstance(contents := item.get("contents"), list):
        item["contents"] = [_own_item(each, where, depth + 1) for each in contents]
    return item


def _own_items(items: Any, where: str, *, has_our_keys: bool) -> tuple[SheetItem, ...] | None:
    """Our own file gives each item a kind. One that is typed by hand at least has only our keys."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return None
    check_items_of(where, items)
    are_plain = all(_ITEM_KEYS.issuperset(map(_spelled, item)) for item in items)
    if not (are_plain and (has_our_keys or all("kind" in item for item in items))):
        return None
    return checked_sheet(
        {"name": "Any", "items": [_own_item(i, where) for i in items]}, where
    ).items


def _coins(written: Any, where: str) -> list[SheetItem]:
    counts = written if isinstance(written, dict) else {"gp": written}
    counts = {meaning_of(name)[0] or name.lower(): count for name, count in counts.items()}
    if not counts.keys() <= COIN_NAMES.keys():
        raise Refused(f"{where}, coins: the denominations are {', '.join(COIN_NAMES)}.")
    try:
        piles = [coins(name, validated(Quantity, counts.get(name) or 0)) for name in COIN_NAMES]
    except Refused as refusal:
        raise Refused(f"{where}, coins: {refusal}") from None
    return [pile for pile in piles if pile.quantity]


def _meanings(document: Any) -> set[str | None]:
    return {meaning_of(key)[0] for key in document} if isinstance(document, dict) else set()


def _is_an_item(document: Any) -> bool:
    return (
        bool(_meanings(document) & {"weight", "quantity"})
        and not _meanings(document) & OF_THE_LIVING
    )


def _item(document: Any, where: str, table: ItemTable, holder: ItemRow | None) -> Iterator[Line]:
    pairs = _pairs(document, where) if isinstance(document, dict) else {"name": document}
    table.rows.append(row := ItemRow(where, [], table=table, holder=holder))
    check_counts(items=len(table.rows))
    contents = pairs.pop("contents") if isinstance(pairs.get("contents"), list) else []
    for key, value in pairs.items():
        meaning, unit = meaning_of("item" if re.fullmatch(r"name|\w+_(?:name|type)", key) else key)
        table.says_each |= meaning == "weight" and "each" in key
        if key in _ONLY_OURS and isinstance(value, int | Decimal):
            row.stated[key] = value
        elif meaning in (None, "unread", "owner"):
            row.remarks.append(_text(value))
        else:
            row.values.setdefault(meaning, f"{_text(value)} {unit}".strip())
    row.values["item"] = row["item"] or _text(pairs.get("en") or pairs.get("id"))
    row.cells = [row["item"] or "Unnamed"]
    yield row
    for number, inner in enumerate(contents, 1):
        yield from _item(inner, f"{where}, contents {number}", table, row)


def _outline(key: str, value: Any, where: str, table: ItemTable, level: int = 1) -> Iterator[Line]:
    """Whatever is not a figure, as the headings, lines and rows that a post would have."""
    title = key.replace("_", " ")
    heading = Line(where, [f"{title}:"], level=level)
    if _is_an_item(value) or (heads_gear(title) and "name" in _meanings(value)):
        yield from [heading] if heads_gear(title) else []
        is_named = catalog.choices_for(_text(value.get("id"))[:100])
        yield from _item(value if is_named else {**value, "id": title}, where, table, None)
    elif isinstance(value, dict):
        yield heading
        for name, inner in value.items():
            yield from _outline(name, inner, f"{where}, {name[:50]}", table, level + 1)
    elif isinstance(value, list) and not all(isinstance(each, int) for each in value):
        yield heading
        for number, each in enumerate(value[: MOST_ITEMS + 1], 1):
            if _is_an_item(each) or (isinstance(each, dict) and heads_gear(title)):
                yield from _item(each, f"{where} {number}", table, None)
            else:
                yield Line(f"{where} {number}", [_text(each)[:1000]], is_bullet=True)
    else:
        yield Line(where, [f"{title}: {_text(value)[:5000]}"], is_bullet=True, after_gap=True)


def _is_exact(key: str, value: Any, pairs: Document) -> bool:
    """Even in our own file, "18/76", "5/7" and "Thief 7" are read as a stat block's would be."""
    if key == "class":
        return "level" in pairs or not class_and_levels(_text(value)[:100])[1]
    is_worded = isinstance(value, str) and not re.fullmatch(r"-?[0-9.]+", value)
    return _FIELDS[key].plain_type not in (int, Decimal) or not is_worded


def _character(document: Document, where: str, *, is_exact: bool) -> list[Line]:
    pairs, is_ours = _pairs(document, where), _OUR_KEYS.issuperset(map(_spelled, document))
    row = CharacterRow(where, [], gives_slowed_move=False if is_ours else None)
    row.is_notation_known = _text(pairs.pop("notation", "")) == "2"
    table = ItemTable(where, _text(pairs.pop("weight_unit", "")).lower())
    if not table.unit:
        row.items = _own_items(pairs.get("items"), where, has_our_keys=is_ours or is_exact)
    rest = {}
    for key, value in pairs.items():
        meaning, unit = meaning_of(key)
        meaning = _OTHER_NAMES.get(key) or _OTHER_NAMES.get(
            meaning or "", meaning if key != "speed" else ""
        )
        text, is_nested = _text(value, meaning or ""), isinstance(value, dict | list)
        unit = unit or table.unit * (meaning == "load" and text[-1:].isdigit())
        if key in _FIELDS and (
            key not in OF_A_CHARACTER
            or (is_ours and not is_nested and _is_exact(key, value, pairs))
        ):
            row.stated[key] = (
                [_pairs(r, where) for r in value] if isinstance(value, list) else value
            )
        elif key == "private_notes":
            row.stated[key] = validated(Note, value)
        elif meaning in COIN_NAMES and "coins" in pairs:
            continue  # it is the same money again
        elif meaning == "money" and isinstance(value, dict) and not (is_ours or is_exact):
            row.values["money"] = ", ".join(f"{_text(n)} {coin}" for coin, n in value.items() if n)
        elif meaning == "money" and not isinstance(value, list) and text[-1:].isdigit():
            piles = _coins(value, where)
            row.items = (row.items and (*row.items, *piles)) or (
                None if row.items is None else tuple(piles)
            )
            words = (f"{pile.quantity} {pile.denomination}" for pile in piles)
            row.values["money"] = ", ".join(words) if row.items is None else ""
        elif meaning in (*OF_A_CHARACTER, "money", "worn_armor") and not (
            is_nested and (heads_gear(key) or meaning == "spells")
        ):
            row.values.setdefault(meaning.replace("monster", "name"), f"{text} {unit}".strip())
        elif key != "items" or row.items is None:
            rest[key] = value
    row.values.setdefault("name", _text(row.stated.get("name")))
    if not row["name"] and is_exact:
        raise Refused(f"{where}, name: This is required.")
    matters = {*row.values, *row.stated} & {*OF_THE_LIVING, "money", "worn_armor", "load", "size"}
    if rest and not (matters or row.items is not None or any(map(heads_gear, rest))):
        raise Refused(
            f"{where}: none of the keys {', '.join(map(quoted, list(document)[:10]))} gives a "
            "score, a class or gear. A character file has keys such as “strength” and “items”."
        )
    flat_first = sorted(rest, key=lambda key: isinstance(rest[key], dict | list))
    return [row, *(n for k in flat_first for n in _outline(k, rest[k], f"{where}, {k}", table))]


def document_lines(documents: list[Document], *, is_exact: bool = False) -> list[Line]:
    """With `is_exact`, items are taken at their word whatever the other keys are."""
    if all(map(_is_an_item, documents)) and not is_exact:
        return list(_outline("items", documents, "Item", ItemTable("The list")))
    lines: list[Line] = []
    check_counts(characters=len(documents))
    for number, document in enumerate(documents, 1):
        where = f"Character {number}" if len(documents) > 1 else "The character"
        lines += _character(document, where, is_exact=is_exact)
        own = (line.items or () for line in lines if isinstance(line, CharacterRow))
        check_counts(items=len(lines) - number + sum(1 for items in own for _ in walk(items)))
    return lines
