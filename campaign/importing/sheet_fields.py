"""A character's facts as the fields of a sheet. What could change a roll is read or asked."""

import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from campaign.core.amounts import plain
from campaign.core.errors import Refused, quoted
from campaign.core.questions import BLANK, Asker, Question, slug
from campaign.core.text import capitalized
from campaign.core.value_types import validated
from campaign.gear.catalog import without_asides
from campaign.importing import figures
from campaign.importing.labels import Fact, callings_in
from campaign.importing.lines import NO, YES
from campaign.sheets.sheet import ABILITIES, SHEET_FIELDS, HitPoints, MaxHitPoints, Save, save_roll
from campaign.sheets.spellings import ancestry_name, class_names

SIZES = {"t": "tiny", "s": "small", "m": "medium", "l": "large", "h": "huge"}
_FIELDS = {field.key: field for field in SHEET_FIELDS.values() if field.spellings}
_OF_A_ROLL = {key for key, field in _FIELDS.items() if field.about.bears_on_jumps} | {"paralysis"}
_IF_BLANK = {"level": "1", "move": "12", "strength": "10", "dexterity": "10"}
_NEAR = r"[^\w\n]{0,8}(?:\w+[^\w\n]{1,8}){0,2}?\s*"
_SIX_SCORES = r"(?:\b[0-9]{1,2}[ ,/\t-]+){5}[0-9]{1,2}\b"
_ODD_SCORE = re.compile(r"\b[A-Z]{2,3}\W{1,9}(?:[3-9]|1[0-8])\b")  # such as "FOR 14"
_ITS_SCORE = r"[^\w\n]{1,9}[0-9]{1,2}\b"
_BELOW = r"\W*$(?:\n.{,40}){,2}?\n(?:score|value)\W+[0-9].*"
_NEW_LEVEL = re.compile(
    r"(?i)\b(?:level+ed (?:up )?to|now(?: at)? level) (?:level )?([0-9]{1,2})\b"
)
# If a figure is not stated, but the text has one of these, it may be there all the same.
_MENTIONS = {
    "level": r"\b(?:level|lvl?)\W{0,4}[0-9]{1,2}\b|\b[0-9]{1,2}(?:st|nd|rd|th)?[ -](?:level|lvl)\b"
    rf"|\b(?:{'|'.join(figures.ORDINALS)})[ -]level|\A[^\n,]+, [a-z -]+ [0-9]{{1,2}}$",
    "strength": rf"\bstr(?:ength)?{_NEAR}[0-9]+|[0-9]+ str(?:ength)?\b|{_SIX_SCORES}"
    rf"|\b(?:st|(?-i:FOR|FUE)|might|brawn|muscle){_ITS_SCORE}|^strength{_BELOW}",
    "dexterity": rf"\bdex(?:terity)?{_NEAR}[0-9]+|[0-9]+ dex(?:terity)?\b|{_SIX_SCORES}"
    rf"|\b(?:dx|des?|ges|agi|agility|reflexes){_ITS_SCORE}|^dexterity{_BELOW}",
    "move": rf"\b(?:move(?! sil| quiet)|movement|mv|speed)\b{_NEAR}[0-9]+(?!%|[0-9])\S*",
}


def tells_of_someone(text: str) -> bool:
    return bool(re.search(f"(?i){_MENTIONS['strength']}", text)) and figures.mentions_a_calling(
        text
    )


def yes_or_no(text: str) -> bool:
    if text.lower() not in YES | NO:
        raise Refused(f"{quoted(text)} is neither yes nor no.")
    return text.lower() in YES


def _hit_points(text: str) -> dict[str, int]:
    now, most = figures.hit_points(text)
    hp = validated(HitPoints, now)
    return {"hp": hp} | ({"max_hp": validated(MaxHitPoints, most or hp)} if most or hp > 0 else {})


_TIDIERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(ABILITIES, figures.score),
    "exceptional": lambda text: text.strip("%") if text != "00" else "100",
    "size": lambda text: SIZES.get(word := text.split()[0].lower(), word),
    "level": lambda text: max(figures.levels(text)),
    "move": figures.move,
    "ancestry": figures.with_halves,
    "proficient": yes_or_no,
}
_SAME: dict[str, Callable[[Any], Hashable]] = {
    "class": class_names,
    "ancestry": lambda text: ancestry_name(without_asides(text)),
}


def _parsed(meaning: str, text: str) -> Any:
    if len(text) > figures.LONGEST_FIGURE:
        raise Refused(f"{quoted(text)} is too long.")
    if meaning in ("strength", "dexterity", "level", "move") and figures.gives_two(meaning, text):
        raise Refused(f"{quoted(text)} gives two figures.")
    if meaning == "strength":
        return figures.strength(text)
    if meaning == "hp":
        return _hit_points(text)
    if meaning == "hd":
        return validated(_FIELDS["level"].type, figures.hit_dice(text))
    field = _FIELDS["save" if meaning in figures.SAVES else meaning]
    tidy = _TIDIERS.get(meaning, figures.leading if field.plain_type is int else str)
    return validated(field.type, tidy(text))


def _candidates(meaning: str, text: str) -> Iterable[str]:
    if meaning == "move":
        return map(plain, figures.moves_in(text))
    if meaning == "level":
        return map(str, figures.class_and_levels(text)[1] or re.findall(r"\b[0-9]+", text))
    return re.findall(r"(?:^|[^-+−0-9]|(?<=[0-9])-)([0-9]+)", text)


def _split_classes(facts: Iterable[Fact]) -> Iterable[Fact]:
    """ "Dwarf fighter 3" states three things. Beside another class, "Dwarf" is an ancestry."""
    facts = list(facts)
    classes = [fact for fact in facts if fact.meaning == "class"]
    for fact in facts:
        if fact.meaning != "class" or len(fact.text) > figures.LONGEST_FIGURE:
            yield fact
            continue
        name, levels = figures.class_and_levels(fact.text)
        ancestry, name = figures.ancestry_and_class(name)
        others = any(not figures.ancestries_in(each.text[:100]) for each in classes)
        if figures.is_ancestry(name) and (others or not figures.is_class(name)):
            ancestry, name = name, ""
        parts = {"ancestry": ancestry, "class": name, "level": str(max(levels, default=""))}
        yield from (Fact(meaning, text, fact.where) for meaning, text in parts.items() if text)


class FieldReader:
    """`text` is all that was written about them, and `unused` gathers what was not read."""

    def __init__(self, facts: list[Fact], text: str, whose: str, asker: Asker) -> None:
        self.facts = list(_split_classes(facts))
        if any(fact.meaning == "level" for fact in self.facts):
            self.facts += (Fact("level", level, "The text") for level in _NEW_LEVEL.findall(text))
        self.text, self.whose, self.asker = re.sub(r"(?im)^languages?\b.*", "", text), whose, asker
        self.unused: list[Fact] = []

    def ask(
        self, meaning: str, why: str, answers: Iterable[str], *, blank_first: bool = False
    ) -> Any:
        options = {}
        for answer in answers:
            with suppress(Refused):
                _parsed(meaning, answer)
                options[answer] = answer
        options = dict(list(options.items())[:6])
        usual = _IF_BLANK.get(meaning, "")
        blank = {} if usual in options else {BLANK: f"Not given, so {usual}" if usual else "None"}
        label = (
            meaning.capitalize() if meaning in ABILITIES else meaning.replace("paralysis", "save")
        )
        question = Question(
            slug(self.whose, meaning),
            f"{why} What is {self.whose}'s {label}?",
            blank | options if blank_first else options | blank,
            takes=label.lower(),
        )
        return self.asker.read(question, partial(_parsed, meaning))

    def mentioned(self, meaning: str) -> Any:
        if meaning == "ancestry":
            found = [
                w for w in figures.ancestries_in(self.text) if not re.search("(?i)s$|ish$|human", w)
            ]
            answers = [word.capitalize() for word in found]
        elif meaning == "class":
            found = [word for word in re.findall(r"[\w-]{3,}", self.text) if figures.is_class(word)]
            found = [w for w in found if not re.search("[0-9]", w) and not w.lower().endswith("s")]
            found = found or callings_in(self.text)
            answers = [figures.class_and_levels(each)[0].capitalize() for each in found]
        else:
            found = (
                re.findall(f"(?im){_MENTIONS[meaning]}", self.text) if meaning in _MENTIONS else []
            )
            found += callings_in(self.text) if meaning == "level" else []
            has_odd_labels = not (found or any(fact.meaning == "strength" for fact in self.facts))
            if meaning in ABILITIES and has_odd_labels:
                odd = _ODD_SCORE.findall(self.text)
                found = odd if len(odd) > 2 else []
            answers = [each for text in found[:6] for each in _candidates(meaning, text)]
        if not found or set(answers) == {_IF_BLANK.get(meaning)}:
            return None
        is_beside_a_figure = any(found[0] in fact.text for fact in self.facts)
        is_unlikely = meaning in ("level", "ancestry") and not is_beside_a_figure
        return self.ask(
            meaning, f"The text mentions {quoted(found[0])}.", answers, blank_first=is_unlikely
        )

    def read(self, meaning: str) -> Any:
        values: dict[Hashable, tuple[Fact, Any]] = {}
        faults = []
        for fact in (fact for fact in self.facts if fact.meaning == meaning):
            try:
                value = _parsed(meaning, fact.text)
                values.setdefault(_SAME.get(meaning, repr)(value), (fact, value))
            except Refused as refusal:
                faults.append((fact, refusal))
        said = [fact for fact, _ in values.values()]
        if meaning in _OF_A_ROLL and len(said) > 1:
            why = " and ".join(f"{f.where.lower()} says {quoted(f.text)}" for f in said[:2])
            answers = [re.sub(r" ?[(\[].*", "", fact.text) for fact in said]
            return self.ask(meaning, f"{capitalized(why)}.", answers)
        if meaning in _OF_A_ROLL and faults and not said:
            fact, why_not = faults[0]
            answers = list(_candidates(meaning, fact.text[: figures.LONGEST_FIGURE]))
            return self.ask(meaning, f"{fact.where}: {why_not}", answers)
        self.unused += [*said[1:], *(fact for fact, _ in faults)]
        return next((value for _, value in values.values()), None)

    def saves(self) -> dict[str, Any]:
        """Several saves are named rolls, and the one against paralysis is for jumps."""
        five: dict[str, int] = {}
        for fact in [fact for fact in self.facts if fact.meaning == "save"]:
            several = figures.saves(fact.text[: figures.LONGEST_FIGURE])
            if (
                several
                or figures.names_a_class(fact.text)
                or not re.match(r"[^-+−]*[0-9]", fact.text)
            ):
                self.facts.remove(fact)
                self.unused += [] if several else [fact]
                five = several | five
        five = {name: target for name in figures.SAVES if (target := self.read(name))} | five
        save = self.read("save") or five.get("paralysis")
        if len(five) < 3:  # "Spells: 2" is no saving throw
            self.unused += [fact for fact in self.facts if fact.meaning in five]
            five = {}
        if save is None and len(five) > 2:
            options = {f"{name.capitalize()}, {target}": target for name, target in five.items()}
            text = f"Which of {self.whose}'s saves is the one for catching a ledge?"
            save = self.asker.pick(slug(self.whose, "save"), text, options)
        with suppress(Refused):
            save = save and validated(Save, save)
        return {"save": save, "rolls": [save_roll(*each) for each in five.items()] or None}

    def beside_the_hit_dice(self) -> dict[str, int]:
        """The hit points in "2+1 (10hp)". Several, as in "2 (hp 9, 7)", are kept as a note."""
        for fact in (fact for fact in self.facts if fact.meaning == "hd" and "(" in fact.text):
            if one := re.search(r"(?i)\((?=[^)]*hp)[hp ]*([1-9][0-9]{0,2})[hp ]*\)", fact.text):
                return _hit_points(one[1])
            self.unused.append(fact)
        return {}

    def fields(self) -> dict[str, Any]:
        data = {key: self.read(key) for key in _FIELDS if key not in ("name", "save")}
        if data["level"] is None and not data["class"]:
            data["level"] = self.read("hd")
        stated = {fact.meaning for fact in self.facts}
        stated |= {"level", "class", "ancestry"} if "hd" in stated and not data["class"] else set()
        stated |= {"ancestry"} if figures.is_ancestry(data["class"] or "") else set()
        for meaning in ("ancestry", "class", *_MENTIONS):
            if meaning not in stated:
                data[meaning] = self.mentioned(meaning)
        data["strength"], percentile = data["strength"] or (None, None)
        data["exceptional"] = (
            (data["exceptional"] or percentile) if data["strength"] == 18 else None
        )
        hit_points = data.pop("hp") or self.beside_the_hit_dice()
        given = {key: value for key, value in (data | self.saves()).items() if value is not None}
        return hit_points | given
