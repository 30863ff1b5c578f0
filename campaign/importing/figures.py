"""A character's figures as people write them: 16 (+2), Thief 7, 5/7, 120' (40') or D12 W13."""

import re
from decimal import Decimal

from campaign.core.amounts import parse_count, parse_number
from campaign.core.errors import Refused, quoted
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sheet import NamedRoll, parse_strength
from campaign.sheets.spellings import class_names

LONGEST_FIGURE = 200
FASTEST_ON_FOOT = 24
LEAST_FEET_A_TURN = 60  # nothing walks at move 60, and Basic gives move 6 as 60
SAVES = {
    "death": "death|poison|d|dp|dr|ppdm",
    "wands": "wands?|w|mw|rsw",
    "paralysis": "paraly[a-z]+|petri[a-z]+|stone|hold|p|pp",
    "breath": "breath|dragon|b|db|bw",
    "spells": "spells?|rods?|staves|s|sp|rss",
}
OTHER_CLASSES = {
    "acrobat", "barbarian", "bard", "illusionist", "knight", "necromancer", "priest", "sorcerer",
    "specialist", "warrior", "hunter", "friar", "magician", "enchanter", "witch", "warlock",
    "shaman", "scout", "cavalier", "mystic", "alchemist", "berserker", "burglar", "spellsword",
}  # fmt: skip

_SIGN = r"[-+−–±]"
# A bracket that holds a bare 16 or 76 is not a modifier: it could be the score, or a percentile.
_MODIFIER = re.compile(
    rf" ?(?:[(\[] ?(?:{_SIGN}|[0-9](?![0-9])|[)\]]|[^)\]]*[^\W\d]).*"
    rf"|[/,:]? ?{_SIGN} ?[0-9](?![0-9]).*|[/ ] ?0|\*+)$| [^\W\d].*"
)
_SECOND_FIGURE = re.compile(r"[(\[][^-+−–±)\]0-9]*\b[0-9]{1,2}(?![-–/%+0-9d]|,[0-9]| in )[^)\]]*")
_OF_OTHER_THINGS = re.compile(r"(?i)door|\b(?:xp|hd|hp|lbs?|next|ac|mod|bonus)\b")
_MODIFIER_FIRST = re.compile(rf"{_SIGN}[0-9] ?[(\[]([0-9]+)[)\]]")
_OF_A_SAVE = re.compile(
    "(?:(?:saves?|vs|or|and|death|ray|poison|magic|wands?|paraly[a-z]+|petri[a-z]+|polymorph|turn"
    "|to|stone|hold|dragon|breath|weapon|attacks?|spells?|rods?|staffs?|staves?|ppdm|rsw|bw) )+"
)
_ASIDE = re.compile(r" ?[(\[].*")
_LEVEL = re.compile(
    r"(?i)(?:\b(?:level|lvl|lv|l)[.:]? ?)?(?<![0-9])([0-9]{1,2})(?![0-9])"
    r"(?:st|nd|rd|th)?(?![^\W\d]\b)(?:[ -]?(?:level|lvl)\b)?"
)
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_ORDINAL = re.compile(rf"(?i)\b({'|'.join(ORDINALS)})(?=[ -]level)")
_MOVE = re.compile(
    r"""(?i)([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(?:(['’′](?!')|ft\b\.?|feet)|["”″]|'')?"""
    r"(?: ?[(\[/;] ?([0-9]+)?.*|,? [a-z].*)?"
)
_RACES = {*current_tables().ancestries, *current_tables().ancestries.values()} - {"man", "woman"}
_ANCESTRY = re.compile(
    rf"(?i)\b(?:(?:hill|mountain|high|wood|gr[ae]y|dark|deep) |half[ -]?)?(?:{'|'.join(_RACES)})\b"
)
_LOAD_AND_LIMIT = re.compile(
    r"(?i)(?P<load>[0-9.,]++) ?(?P<unit>[a-z#]*?)\.? ?(?:/|(?:out )?of|\((?:max|of|limit):?) ?"
    r"[0-9][0-9.,]++ ?(?P<shared>[a-z#]*+)\.?\)?"
)


def score(text: str) -> str:
    """An ability score, without its modifier."""
    if re.fullmatch(rf"{_SIGN} ?[0-9]", text):
        raise Refused(f"{quoted(text)} is a modifier. Give the score itself.")
    text = re.split(r" ?(?:->|→|=) ?(?=[0-9]+(?:$| [(\[]))", text)[-1]  # as in "13 -> 15"
    first = _MODIFIER_FIRST.fullmatch(text)
    return first[1] if first else _MODIFIER.sub("", text) or text


def gives_two(meaning: str, text: str) -> bool:
    """Whether a remark gives another, as in "12 (18 with gauntlets)" or "4 (drained to 2)"."""
    if meaning == "move":
        return bool(re.search(r"(?i)[(\[,;/].*(?:unenc|unarm|unladen|base|without|no load)", text))
    remark = _SECOND_FIGURE.search(text)
    return bool(
        remark and re.search(r"[^\W\d]{3}", remark[0]) and not _OF_OTHER_THINGS.search(text)
    )


def with_halves(text: str) -> str:
    return re.sub(r"(?i)(?:\b1/2|½)[ -]?(?=elf|elven|orc)", "half-", text)


def strength(text: str) -> tuple[int, int | None]:
    text = re.sub(rf"^18 ?\({_SIGN}[0-9]\) ?\(?([0-9]{{2}})%?\)?$", r"18/\1", text)
    return parse_strength(re.sub(r"^18[-. ](?=[0-9]{2}%?$)", "18/", score(text)))


def leading(text: str) -> str:
    """The 4 of "4 [15]", the 1,250 of "1,250/2,000 xp", and the 14 of "14+, +2 vs magic"."""
    return re.split(r"(?<=[0-9])(?: ?[(\[/;+*]|, | ?(?:xp|of|vs|with)\b)", text, flags=re.I)[0]


def levels(text: str) -> list[int]:
    """The levels in a text, one for each class."""
    bare = _ASIDE.sub("", text)
    if _LEVEL.sub("", bare).strip(" /") or not (found := _LEVEL.findall(bare)):
        return [parse_count(text)]
    return [int(level) for level in found]


def class_and_levels(text: str) -> tuple[str, list[int]]:
    """Reads "Thief 7", "7th-level thief" or "Fighter 3/Thief 4"."""
    written = _ORDINAL.sub(lambda word: str(ORDINALS.index(word[1].lower()) + 1), text)
    found = [int(level) for level in _LEVEL.findall(written)]
    name = _closed_up(_LEVEL.sub(" ", written))
    # In a class that we do not know, a number amid the words may be part of its name.
    is_a_level = re.search(r"(?i)[ (-][0-9]+\)?$|level|lvl", written)
    is_read = found and (is_a_level or is_class(ancestry_and_class(name)[1]))
    return (name, found) if is_read else (text, [])


def _closed_up(text: str) -> str:
    text = re.sub(r"[(\[][ /,]*[)\]]", "", text)
    return re.sub(r" ?/ ?", "/", " ".join(text.split())).strip(" /,:;-–")


def ancestries_in(text: str) -> list[str]:
    return _ANCESTRY.findall(text)


def mentions_a_calling(text: str) -> bool:
    words = re.findall(r"(?i)magic.user|fighting.man|m-u|[^\W\d]+", text)
    return bool(ancestries_in(text)) or any(map(is_class, words))


def is_ancestry(text: str) -> bool:
    return bool(_ANCESTRY.fullmatch(text))


def is_class(text: str) -> bool:
    tables = current_tables()
    known = {*tables.saves, *tables.race_classes, *OTHER_CLASSES}
    return bool(names := class_names(text)) and known.issuperset(names)


def ancestry_and_class(text: str) -> tuple[str, str]:
    """Reads "Half-elf cleric" or "Cleric of the Sun (dwarf)". A plain "Elf" is a class."""
    found = _ANCESTRY.search(text)
    rest = _closed_up(_ANCESTRY.sub(" ", text, count=1))
    for class_ in (rest, re.split(r"(?i) ?[(\[,]| of ", rest)[0]):
        if is_class(class_):
            return found[0] if found else "", class_
    if found and not found.start():  # as in "Elf spellsinger", or "Dwarf (veteran)"
        return (found[0], rest) if rest[:1].isalpha() else ("", found[0])
    return "", text


def hit_dice(text: str) -> int:
    """The whole dice of "4+1*", "2d8" or "½"."""
    if re.match(r"(?i)½|¼|1/[2-8]|0?\.[0-9]|1d[2-4]\b|[0-9-]+ ?(?:hp|hit point)", text):
        return 0
    if not (dice := re.match(r"[0-9]{1,2}(?![0-9])", text)):
        raise Refused(f"{quoted(text)} is not a number of hit dice.")
    return int(dice[0])


def move(text: str) -> Decimal:
    """The walking pace, where a human has 12. That is 120 feet a turn, or 40 a round."""
    if not (match := _MOVE.fullmatch(text)):
        return parse_number(text)
    rate, in_feet, second = parse_number(match[1]), match[2], int(match[3] or 0)
    if rate >= LEAST_FEET_A_TURN or rate == 3 * second > FASTEST_ON_FOOT:
        return rate / 10
    if second == 3 * rate >= LEAST_FEET_A_TURN:
        return Decimal(second) / 10
    if in_feet or rate > FASTEST_ON_FOOT:
        raise Refused(f"{quoted(text)} could be feet in a turn or in a round.")
    return rate


def moves_in(text: str) -> list[Decimal]:
    """What the numbers in a move that cannot be read might mean."""
    feet = [Decimal(number) for number in re.findall(r"[0-9]{1,3}", text)]
    each = ([n] if n <= FASTEST_ON_FOOT else [n * 3 / 10, n / 10] for n in feet)
    return [rate for rates in each for rate in rates if rate <= FASTEST_ON_FOOT]


def without_limit(load: str) -> str:
    """The 85 lb of "85/150 lb" or "85 lb (max 150)". In "12 1/2", the fraction stays."""
    parts = _LOAD_AND_LIMIT.fullmatch(load[:LONGEST_FIGURE])
    return f"{parts['load']} {parts['unit'] or parts['shared']}".strip() if parts else load


def hit_points(text: str) -> tuple[str, str]:
    """Now, and the maximum if it is given."""
    pair = re.fullmatch(r"(?i)(\S+?) ?(?:/|of|\((?:max:? ?)?) ?([0-9]+)(?: ?max)?\)?", text)
    return (pair[1], pair[2]) if pair else (leading(re.sub(r"(?i) ?hp$", "", text)), "")


def save_named(words: str) -> str | None:
    """Which of the five a label such as "Turn to stone or paralysis" is. "Staff" is none."""
    bare = " ".join(re.findall(r"[^\W_]+", words[:100].lower()))
    if not _OF_A_SAVE.fullmatch(f"{bare} ") or bare in ("staff", "rod", "stone", "dragon"):
        return None
    in_order = ("death", "paralysis", "breath", "spells", "wands")
    named = re.sub(r"\b(?:rods?|staves)\b", "wand", bare)
    return next((name for name in in_order if re.search(rf"\b(?:{SAVES[name]})\b", named)), None)


def saves(text: str) -> dict[str, int]:
    """Reads "D12 W13 P14 B15 S16", the same in words, or five numbers in that order."""
    text = _ASIDE.sub("", text) if text.count("(") == 1 else text
    if re.fullmatch(r"[0-9]{1,2}(?:[ /,]+[0-9]{1,2}){4}", text):
        return dict(zip(SAVES, map(int, re.findall("[0-9]+", text)), strict=True))
    found: dict[str, int] = {}
    for words, number in re.findall(r"([^\W\d][^\d]*)([0-9]{1,2})", text.lower()):
        fits = (name for name in SAVES if re.search(rf"\b(?:{SAVES[name]})\b", words))
        found.setdefault(
            next((n for n in fits if n not in found), words.strip(" :=")[:50]), int(number)
        )
    return found if len(found) > 4 or len(found.keys() & SAVES) > 2 else {}


def names_a_class(save: str) -> bool:
    """Whether a save is a class and level, such as "F2" or "Fighter: 2", and not a number."""
    return bool(re.fullmatch(r"(?i)nm|normal (?:man|human)|[a-z][a-z -]{0,20}:? ?[0-9]{1,2}", save))


def is_save_roll(roll: NamedRoll) -> bool:
    return roll.name.startswith("Save vs ")
