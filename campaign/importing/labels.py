"""The facts that one line plainly states: "Ysolde, elf cleric 2: STR 13 (+1), DEX 15; AC: 4"."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from campaign.core.amounts import GOLD_IN
from campaign.gear import catalog
from campaign.gear.typed_item import is_balanced
from campaign.gear.typed_list import heads_gear
from campaign.importing import figures
from campaign.importing.lines import NOTHING, CharacterRow, Line, Row
from campaign.importing.vocabulary import INITIALS, OF_A_CHARACTER

GEAR = {"item", "weapons", "armor", "other_gear", "money", *GOLD_IN}
WORDED = {"name", "follower", "monster", "player", "role", "ancestry", "class", "alignment", "size"}
LABELS = {text: meaning for meaning, texts in OF_A_CHARACTER.items() for text in texts.split(", ")}
LABELS |= {
    **dict.fromkeys(["gear", "equipment", "inventory", "items", "possessions", "property"], "item"),
    **dict.fromkeys(["carried", "carries", "carrying", "worn", "wears", "wearing"], "item"),
    **dict.fromkeys(["coins", "coin", "money", "cash", "wealth", "funds", "treasure"], "money"),
    **dict.fromkeys(["total", "total weight"], "load"),
    **dict.fromkeys(["henchman", "hireling", "retainer"], "follower"),
}
_ANY = "|".join(
    text.replace(" ", r"[ _/&,.]{1,3}(?:or |and )?")
    for text in sorted(LABELS, key=len, reverse=True)
)
_LABEL = re.compile(
    r"(?i)(?<![\w'’/-])(?<!max )(?<!next )(?<!spell )(?<!caster )(?:saves? (?:vs\.?|versus) )?"
    rf"(?P<label>{_ANY})(?![^\W\d_])(?: ?\((?P<unit>[a-z. ]+)\))?"
    r"(?P<mark> *+[:=]|\t| [-–—](?= )|(?<!ac)(?<!hp)-(?=[0-9]{2}\b|[3-9]\b))?[. \t]*"
)
_FIGURE = re.compile(r"[-+−]?[0-9½]|[A-Z]{1,2}[0-9]")
_FIGURE_FIRST = re.compile(
    rf"(?i)(?<![0-9.,/])([0-9][0-9.,/]*+(?: ?(?:lbs?|pounds|cn|coins|kg)\b\.?)?)"
    rf" ((?:{_ANY})(?![^\W\d_]))"
)
_ONE_SAVE = re.compile(r"(?P<before>[0-9]{1,2})?(?P<words>\D{3,60})(?P<after>[0-9]{1,2})?\W*")
_INITIAL = re.compile(r"\b(S|I|W|D|C[OoHh]?)(?=:? ?[0-9]++(?![-d][0-9]))")  # "D 1-8" is damage
# Beside one of these, "PP 40" is picking pockets and not platinum.
THIEF_SKILL = re.compile(r"\b(?:OL|MS|HS|CW|F?RT|FT)[: ]{1,3}[0-9]|\bPP[: ]{1,3}[0-9]+ ?%")
# Where a figure ends, and something that we have no label for begins.
_END = re.compile(
    r"[;\t·•]|[,.](?: |$)| {2,}| [-–—] (?![0-9])| (?=[^\W\d][\w#]*:)"
    r"| (?=#?[A-Z][A-Za-z0]+ [-+]?[0-9])|(?<=[0-9)\]]) (?=[A-Z][a-z]{2}[^:]{0,40}:)"
)
_END_OF_WORDS = re.compile(r"[;\t·•]| {2,}|[,.]? (?=[^\W\d]+:)")
_DELIMITER = re.compile(r"[()\[\],;\t·•]|\s(?:--?|[–—])\s|[:.](?!\S)")
_SAYS_NOTHING = re.compile(
    r"(?i)\b(?:an?|the|(?:fe)?male|lawful|chaotic|neutral|good|evil|(?-i:[LNC][GNE]|N))\b"
)


class Fact(NamedTuple):
    meaning: str
    text: str
    where: str = ""


class Stated(NamedTuple):
    facts: list[Fact]
    rest: list[str]  # what was beside them, and was not understood


def label_of(text: str) -> str | None:
    """The meaning of text that is only a label."""
    bare = " ".join(re.findall(r"[^\W_]+", text[:100].lower()))
    return LABELS.get(bare) or LABELS.get(re.sub(" or | and ", " ", bare))


def could_be_a_name(text: str) -> bool:
    words = text.split()
    is_plain = 0 < len(words) <= 6 and not re.search(r"[\t:,(]|[.!?]$|[0-9].*[^0-9]", text)
    is_a_thing = label_of(text) or heads_gear(text) or catalog.is_plain_name(text[:100])
    return is_plain and text[0].isalpha() and not is_a_thing


def _calling(words: str) -> Fact | None:
    """Words that are nothing but a class, and perhaps a level and an ancestry."""
    text = " ".join(_SAYS_NOTHING.sub(" ", _DELIMITER.sub(" ", words)).split())
    bare, _ = figures.class_and_levels(text)
    ancestry, class_ = figures.ancestry_and_class(bare)
    is_whole = len(f"{ancestry} {class_}".split()) == len(bare.split())
    is_known = figures.is_class(class_) and (
        len(class_) > 2 or re.search(r"(?i)[a-z][0-9]|u [0-9]", text)
    )
    is_a_race = figures.is_ancestry(bare) and re.search(r"(?i)level|lvl", text)
    return Fact("class", text) if is_whole and (is_known or is_a_race) else None


def callings_in(text: str) -> list[str]:
    """Each class with a level, such as "F3" or "thief 4", among other words."""
    return list(filter(_calling, re.findall(r"\b[A-Za-z-]{1,20} ?[0-9]{1,2}\b(?![-%/])", text)))


def _remark(text: str) -> str:
    """What follows a class, without the marks that set it off."""
    text = text.lstrip(" )],;:.-–—")
    text = text if is_balanced(text) else text.rstrip(" )].")
    return re.sub(r"^\(([^()]*)\)\.?$", r"\1", text)


def _introduction(text: str) -> Stated | None:
    """The facts in a line such as "Ysolde, level 2 half-elf cleric of the Sun"."""
    text = re.sub(r"(?i)^title: (?=.+[ ,]+.+[0-9])", "", text)
    if len(text) > figures.LONGEST_FIGURE or not figures.mentions_a_calling(text):
        return None
    ends = [end.start() for end in re.finditer(rf"(?i){_DELIMITER.pattern}| of |$", text)][:12]
    for word in islice(re.finditer(r"\w[\w'’/.-]*", text), 10):
        before = text[: word.start()]
        name = re.sub(r"(?i)(?:\W+(?:is|the|an?))*[^\w\"”'’)]*$", "", before)
        is_a_name = could_be_a_name(re.sub(r",| \(\w+\)$", "", name))  # as "Alric (Bob)" is
        is_set_off = _DELIMITER.search(before[len(name) :]) or not name.split(" ")[-1].islower()
        for end in reversed(ends) if not name or (is_set_off and is_a_name) else ():
            if not (calling := _calling(text[word.start() : end])):
                continue
            rest = _remark(text[end:])
            if re.search("[0-9]", calling.text) or not (rest or ":" in before):
                return Stated([*([Fact("name", name)] if name else []), calling], [rest])
    return None


def _spelled_out(line: str) -> str:
    """ "S 13 I 9 W 12 D 15" and "13 STR, 15 DEX", with their labels written as usual."""
    if {"S", "D"} <= set(_INITIAL.findall(line)) and not re.search(r"\bP:? ?[0-9]", line):
        # What comes before them, as in "Aldo (C3)", is a class.
        start = next(found.start() for found in _INITIAL.finditer(line) if found[1] != "C")
        return line[:start] + _INITIAL.sub(lambda found: INITIALS[found[1].upper()], line[start:])
    head, colon, rest = line.rpartition(":")
    names, numbers = head.split("/"), rest.split("/")  # as in "Str/Int/Dex: 15/10/12"
    if len(names) == len(numbers) > 2 and all(map(label_of, names)):
        return "; ".join(f"{name}: {n.strip()}" for name, n in zip(names, numbers, strict=True))
    labels = {label_of(label) for _, label in _FIGURE_FIRST.findall(rest)}
    is_all_that = not re.search(r"\w{2}", catalog.without_asides(_FIGURE_FIRST.sub("", rest)))
    if labels and is_all_that and not labels & (GEAR | WORDED):
        return head + colon + _FIGURE_FIRST.sub(r"\2: \1;", rest)
    return line


def _counts(label: re.Match[str], previous: str | None) -> bool:
    """Without a colon, a label must be followed by a value of its sort."""
    meaning, line = label_of(label["label"]), label.string
    before, after = line[: label.start()], line[label.end() :][:40]
    starts_afresh = ":" in (label["mark"] or "") or re.search(r"[;.\t] *$", before[-5:])
    is_a_coin = (
        meaning in GOLD_IN
        and re.search(r"[0-9] ?$", before[-2:])
        and ":" not in (label["mark"] or "")
    )
    is_a_skill = meaning == "pp" and THIEF_SKILL.search(line)
    if (
        not is_balanced(before)
        or is_a_coin
        or is_a_skill
        or (previous in GEAR and not starts_afresh)
    ):
        return False
    if label["mark"] or meaning not in WORDED | GEAR - {*GOLD_IN}:
        return bool(_FIGURE.match(after) or (label["mark"] and meaning not in figures.SAVES))
    is_a_class = meaning == "class" and _calling(after.partition("\t")[0])
    return bool(is_a_class or (meaning == "ancestry" and figures.ancestries_in(after[:12])))


def _stated(label: re.Match[str], text: str) -> Stated:
    meaning, text = label_of(label["label"]) or "", re.sub(r" [-–—/]$", "", text.strip(" \t,;·•"))
    if meaning == "armor" and re.fullmatch(r"-?[0-9]+(?: ?[(\[].*)?", text):
        meaning = "ac"
    if meaning in GEAR:
        return Stated([Fact(meaning, text)], [])
    if meaning == "save" and figures.saves(text[: figures.LONGEST_FIGURE]):
        return _saves_in(text)
    if meaning == "level" and re.match(r"(?i)[0-9](?::| spells)", text):  # of a spell
        return Stated([], [label[0] + text])
    ends = (_END_OF_WORDS if meaning in WORDED else _END).finditer(text[: figures.LONGEST_FIGURE])
    end = next((e.start() for e in ends if is_balanced(text[: e.start()])), len(text))
    value = re.sub(r"""^(["'])(.*)\1$""", r"\2", text[:end].strip(" ,."))
    facts, rest = [Fact(meaning, value)], [text[end:].strip(" \t,;.·•-–—")]
    if meaning == "level" and "(" not in value and (calling := _calling(f"Level {value[:60]}")):
        facts = [calling]
    elif meaning == "load":
        facts = [Fact(meaning, f"{value} {label['unit'] or ''}".strip())]
    elif meaning in ("name", "monster", "follower"):
        whole = _introduction(value) if re.search("[0-9]", value) else None
        role = Fact("role", {"monster": "creature", "follower": "hireling"}.get(meaning, ""))
        facts = [*(whole.facts if whole and whole.facts[1:] else [Fact("name", value)]), role]
    return Stated(facts, rest)


def _opening(before: str, count: int) -> Stated | None:
    """What may come before that many labeled figures."""
    name = re.sub(r"[(\[].*", "", before).strip(" :.-–—")
    if not before or re.match(r"(?i)(?:stat|abilit|attribute|score|sav|combat)\w*\W*$", before):
        return Stated([], [])
    if catalog.choices_for(name[:100]):
        return None
    if introduced := _introduction(before):
        return introduced
    if re.fullmatch(r"(?:\S+ ){,2}\S+(?::.{1,40}| (?!\()\S*[0-9]\S*)|[0-9]+ ?\w+", before):
        return Stated([], [before])  # a figure that we have no label for, such as "THAC0 19"
    is_a_name = could_be_a_name(name) and name[0].isupper() and count > 1 + (name == before)
    return (
        Stated([Fact("name", name)], [before[len(name) :].strip(" :.-–—")]) if is_a_name else None
    )


def _saves_in(text: str) -> Stated:
    """Whatever follows the fifth save is something else."""
    for end in re.finditer(r"[0-9]+[+*]?", text[: figures.LONGEST_FIGURE]):
        saves, rest = text[: end.end()], text[end.end() :].strip(" \t,;.|/·•")
        if figures.saves(saves).keys() >= figures.SAVES.keys():
            more = _facts_in(rest)
            return Stated([Fact("save", saves), *more.facts], more.rest if more.facts else [rest])
    return Stated([Fact("save", text)], [])


@lru_cache(maxsize=4096)
def _facts_in(line: str) -> Stated:
    """Labels count only if the line begins with one, or with whom they are about."""
    saves = re.fullmatch(r"(?i)sav(?:es|ing throws?):? (.{,200})", line)
    if saves and figures.saves(saves[1]):
        return _saves_in(saves[1])
    named = {figures.save_named(words) for words in re.findall(r"(\D+)[0-9]+", line[:200])}
    if named == figures.SAVES.keys() and len(line) <= figures.LONGEST_FIGURE:
        return _saves_in(line)
    one = _ONE_SAVE.fullmatch(line)
    if (
        one
        and bool(one["before"]) != bool(one["after"])
        and (name := figures.save_named(one["words"]))
    ):
        return Stated([Fact(name, one["before"] or one["after"])], [])
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(line := _spelled_out(figures.with_halves(line))):
        labels += (
            [label] if _counts(label, label_of(labels[-1]["label"]) if labels else None) else []
        )
    ends = [*(label.start() for label in labels), len(line)]
    parts = [_stated(label, line[label.end() : ends[at]]) for at, label in enumerate(labels, 1)]
    facts, before = [fact for part in parts for fact in part.facts], line[: ends[0]].strip(" \t,;")
    is_only_a_calling = before and {fact.meaning for fact in facts} <= {"level", "class"}
    if is_only_a_calling and (whole := _introduction(line)):
        return whole
    if not (facts and (opening := _opening(before, len(facts)))):
        return Stated([], [])
    return Stated(opening.facts + facts, [r for part in (opening, *parts) for r in part.rest])


def stated_in(line: Line) -> Stated:
    if isinstance(line, CharacterRow):
        return Stated([Fact(meaning, line[meaning]) for meaning in line.values], [])
    return Stated([], []) if isinstance(line, Row) else _facts_in(line.text)


def meanings_in(line: Line) -> set[str]:
    return {
        fact.meaning for fact in stated_in(line).facts if fact.text.lower() not in {*NOTHING, "any"}
    }
