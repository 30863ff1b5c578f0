"""The labeled figures in one line of a stat block: "STR 13 (+1), DEX 15; AC: 4"."""

import re
from dataclasses import dataclass

from campaign.core.amounts import GOLD_IN
from campaign.gear.typed_item import is_balanced
from campaign.importing import figures
from campaign.importing.headings import HEADINGS, INITIALS, OF_A_CHARACTER, meaning_of
from campaign.importing.sheet_fields import SIZES
from campaign.importing.typed_gear import as_armor

GEAR = {"item", "weapons", "armor"}
WORDED = {
    "name",
    "follower",
    "monster",
    "player",
    "role",
    "ancestry",
    "class",
    "alignment",
    "size",
    *GEAR,
}
_MORE = {
    **dict.fromkeys([*HEADINGS["item"].split(", "), *HEADINGS["other_gear"].split(", ")], "item"),
    **dict.fromkeys(["treasure", "coins", "money", "wealth", "loot", "property"], "item"),
    **dict.fromkeys(["carried", "carries", "worn", "wears", "wearing"], "item"),
    **dict.fromkeys(["total", "total weight"], "load"),
    **dict.fromkeys(["henchman", "hireling", "retainer"], "follower"),
    "weight": "weight",
}
_NAMES = {t: m for m, texts in OF_A_CHARACTER.items() for t in texts.split(", ")} | _MORE
# Labels that can be followed by a word for a class, as in "Title: Warrior".
_NOT_NAMES = {
    "class",
    "title",
    "level title",
    "rank",
    "occupation",
    "profession",
    "patron",
    "master",
}
_ANY = "|".join(
    t.replace(" ", r"[ _/&,]{1,3}(?:or |and )?") for t in sorted(_NAMES, key=len, reverse=True)
)
_LABEL = re.compile(
    rf"(?i)(?<![\w'’/-])(?<!max )(?<!next )(?P<label>{_ANY})(?![^\W\d_])"
    r"(?: ?\((?P<unit>[a-z.]+)\))?"
    r"(?:(?P<mark> ?[:=][ \t]*|\t| [-–—] )|\.*[ ]*(?=[-+−]?[0-9½]|(?-i:[A-Z]{1,2}[0-9]))"
    r"| (?P<word>(?=\w)))"
)
_INITIAL = re.compile(r"\b(S|I|W|D|C[OoHh]?)(?=:? ?[0-9]++(?![-d][0-9]))")  # "D 1-8" is damage
_SCORE_FIRST = re.compile(r"(?i)([0-9]{1,2}(?:/[0-9]{2})?) (str|int|wis|dex|con|cha)[a-z]*\b")
# Where a figure ends, and something that we have no label for begins.
_END = re.compile(
    r"[;\t]|[,.](?: |$)| {2,}| [-–—] (?![0-9])| (?=[^\W\d][\w#]*:)"
    r"| (?=#?[A-Z][A-Za-z0]+ [-+]?[0-9])|(?<=[0-9)\]]) (?=[A-Z][a-z]{2}[^:]{0,40}:)"
)
_END_OF_WORDS = re.compile(r"[;\t]| {2,}|[,.]? (?=[^\W\d]+:)")


@dataclass(frozen=True)
class Fact:
    meaning: str
    text: str
    rest: str = ""  # what followed it, and was not understood


def heading_of(text: str) -> str | None:
    """The meaning of a line that is only a label."""
    bare = " ".join(re.findall(r"[^\W\d_]+", text[:100].lower()))
    return (
        None
        if re.search("[0-9]", text)
        else _NAMES.get(bare) or _NAMES.get(re.sub(" or | and ", " ", bare))
    )


def _spelled_out(line: str) -> str:
    """ "S 13 I 9 W 12 D 15" and "13 STR, 15 DEX", with their labels written as usual."""
    are_saves = re.search(r"\bP:? ?[0-9]", line)
    if {"S", "D"} <= set(_INITIAL.findall(line)) and not are_saves:
        return _INITIAL.sub(lambda found: INITIALS[found[1].upper()], line)
    if _SCORE_FIRST.match(line.rpartition(":")[2].strip()):
        return _SCORE_FIRST.sub(r"\2 \1", line)
    return line


def _meaning(label: re.Match[str]) -> str:
    return heading_of(label["label"]) or meaning_of(label["label"])[0] or ""


def _needs_no_colon(meaning: str, before: str, after: str) -> bool:
    """A label in bold often has none, so what follows it must be of its sort."""
    if meaning not in WORDED:
        return False
    word = re.split(r"[ ,;\t]", after[:40])[0]
    fits = {
        "name": not before.strip() and word.istitle() and word != "Sheet" and ":" not in word,
        "class": figures.is_class(word) or len(introduction(after[:40].partition("\t")[0])) == 1,
        "ancestry": figures.is_ancestry(word),
        "alignment": bool(re.fullmatch(r"[LNC][GNE]?|Law(?:ful)?|Neutral|Chao(?:s|tic)", word)),
        "size": word.lower() in (*SIZES, *SIZES.values()),
        "item": not before.strip() and "," in after,
    }
    return fits.get(meaning, False)


def _labels(line: str) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    for label in _LABEL.finditer(line):
        before, meaning = line[: label.start()], _meaning(label)
        is_in_gear = found and _meaning(found[-1]) in GEAR
        starts_afresh = re.search(r"[;.\t] *$", before[-5:]) or ":" in (label["mark"] or "")
        is_a_price = meaning in GOLD_IN and re.search(r"[0-9] ?$", before[-2:]) and is_in_gear
        is_marked = label["mark"] or (meaning not in WORDED and label["word"] is None)
        is_marked = is_marked or _needs_no_colon(meaning, before, line[label.end() :])
        if (
            is_balanced(before)
            and is_marked
            and (starts_afresh or not is_in_gear)
            and not is_a_price
        ):
            found.append(label)
    return found


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _fact(label: re.Match[str], text: str) -> Fact:
    meaning, text = _meaning(label), re.sub(r" [-–—]$", "", text.strip(" \t,;"))
    is_saves = meaning == "save" and len(text) < figures.LONGEST_FIGURE and figures.saves(text)
    if meaning == "armor" and re.match(r"-?[0-9](?![0-9a-z])", text):
        meaning = "ac"
    if meaning in GEAR or is_saves:
        return Fact(meaning, as_armor(text) if meaning == "armor" else text)
    if meaning == "level" and re.match("[0-9]:", text):  # of a spell
        return Fact(meaning, "", f"{label[0]}{text}")
    if meaning == "level" and len(calling := introduction(f"Level {text}")) == 1:
        return calling[0]
    ends = (_END_OF_WORDS if meaning in WORDED else _END).finditer(text[: figures.LONGEST_FIGURE])
    end = next((e.start() for e in ends if is_balanced(text[: e.start()])), len(text))
    unit = f" {label['unit']}" if label["unit"] and meaning == "load" else ""
    return Fact(meaning, _unquoted(text[:end].strip(" ,.")) + unit, text[end:].strip(" \t,;.-–—"))


def _named(fact: Fact) -> list[Fact]:
    """A name may come with a calling, and its label may tell a role."""
    if fact.meaning not in ("name", "monster", "follower"):
        return [fact]
    role = {"monster": "creature", "follower": "hireling"}.get(fact.meaning)
    whole = introduction(fact.text) if re.search("[0-9]", fact.text) else []
    named = whole if len(whole) == 2 else [Fact("name", fact.text)]
    return [*named, Fact("role", role or "", fact.rest)]


def facts_in(line: str) -> tuple[str, list[Fact]]:
    """What comes before the first label, and what each label says."""
    if (saves := re.fullmatch(r"(?i)sav(?:es|ing throws): (.{,200})", line)) and figures.saves(
        saves[1]
    ):
        return "", [Fact("save", saves[1])]
    labels = _labels(line := _spelled_out(line))
    ends = [*(label.start() for label in labels), len(line)]
    facts = [_fact(label, line[label.end() : ends[at]]) for at, label in enumerate(labels, 1)]
    return line[: ends[0]].strip(" \t,;"), [each for fact in facts for each in _named(fact)]


def introduction(text: str) -> list[Fact]:
    """The facts in a line such as "Ysolde, level 2 half-elf cleric". Any other line has none."""
    last_words = re.findall(r"[^\W\d_]+", text[: figures.LONGEST_FIGURE].lower())[-5:]
    if figures.class_words().isdisjoint(last_words):
        return []
    words = re.sub(r"[()\[\]]|\s[-–—]\s|[,:;\t]", " , ", text[: figures.LONGEST_FIGURE]).split()
    for start in range(min(len(words), 12)):
        calling = re.sub(
            r"(?i)\b(?:an?|the|(?:fe)?male|lawful|chaotic|neutral|good|evil|(?-i:[LNC][GNE]))\b|[,.]",
            " ",
            " ".join(words[start:]),
        )
        calling = " ".join(calling.split())
        bare, levels = figures.class_and_levels(calling)
        class_ = figures.ancestry_and_class(bare)[1]
        if figures.is_class(class_) and (levels or len(class_) > 2):
            name = " ".join(words[:start]).replace(" ,", ",").strip(", ")
            is_name = name[:1].isupper() and name.split()[-1].strip('"“')[:1].isupper()
            is_a_label = heading_of(name) or name.lower().partition(",")[0] in _NOT_NAMES
            if name and (not is_name or is_a_label):
                return []
            return [*([Fact("name", name)] if name else []), Fact("class", calling)]
    return []
