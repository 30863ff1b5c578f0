"""What a label must not swallow: dice, a modifier, a target or a dice bot's code.

Each rule suggests what may have been meant. The reader offers only those that it can read.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple
from unicodedata import normalize

from campaign.core.dice.notation import Line, Notation
from campaign.core.errors import Refused, quoted

DICE = r"(?<![\w'’])(?:[0-9]*d(?:[0-9]+|%)|[0-9]+[ -]?in[ -]?[0-9]+)"
UNSEEN = "(?:gr|gmroll|br|blindroll)"  # the commands that put a roll out of sight
_NUMBER = r"(?P<n>[0-9]+)(?![0-9]|(?:st|nd|rd|th)\b)"
# What makes a number a count of things: "10 ft", "3 goblins".
UNIT = r"(?:ft|foot|feet|lb|[cseghx]p|hd|men|(?!wis\b|vs\b)[^\W\d]+s)\b|['’]"
_NO_UNIT = rf"(?![0-9-]|(?:st|nd|rd|th)\b| ?(?:{UNIT}))"
_SPELLED = r"(?:one|two|three|four|five|six|seven|eight|nine|ten)\b"
Fix = Callable[[Notation, re.Match[str]], Iterable[str]]


class Misspelled(Refused):
    """Dice that cannot be rolled as they were typed, and spellings that could."""

    def __init__(self, cause: str, spellings: Iterable[str] = ()) -> None:
        self.cause, self.spellings = cause, tuple(spellings)
        offers = " or ".join(f"“{spelling}”" for spelling in self.spellings)
        super().__init__(f"{self.problem} Did you mean {offers}?" if offers else cause)

    @property
    def problem(self) -> str:
        """What is wrong. An example is needed only where nothing is offered."""
        return self.cause.partition(" For example: ")[0] if self.spellings else self.cause


class Rule(NamedTuple):
    pattern: str
    cause: str
    fix: Fix = lambda dice, found: ()  # other spellings of the last roll
    command: str = ""  # that they need in front


def _code(letters: str, alone: str = "(?!)") -> str:
    """A bot's code. Past the start of a label, one in capitals is a name, such as room B2."""
    numbered = rf"(?:^|(?<![\w'’])(?-i:(?=[a-z])))(?P<code>{letters})[<>=]*(?P<n>[0-9]+)\b"
    return rf"{numbered}|^(?:{alone})(?= |$)"


def _after(*templates: str) -> Fix:
    return lambda dice, found: [f"{dice}{found.expand(each)}" for each in templates]


def _on_the_pool(*templates: str) -> Fix:
    return lambda dice, found: [
        re.sub("d[0-9]+", rf"\g<0>{found.expand(each)}", str(dice), count=1) for each in templates
    ]


def _modified(dice: Notation, found: re.Match[str]) -> list[str]:
    number = int(found["n"]) * (-1 if found["sign"].lower() in ("-", "minus") else 1)
    if (dice.multiplier, dice.divisor) == (1, 1):
        return [str(dice.helped_by(number))]
    return [f"({dice}){number:+}"]


def _ranged(dice: Notation, found: re.Match[str]) -> list[str]:
    if found["from"] == "1":
        return [f"{dice}<={found['n']}"]
    return [f"{dice}>={found['from']}"] * (found["n"] == str(dice.sides_in_all))


def _counted(dice: Notation, found: re.Match[str]) -> list[str]:
    comparison = ">=" if found["code"].lower() == "t" else "<="
    return [f"{pool.count}x 1d{pool.sides}{comparison}{found['n']}" for pool in dice.pools[:1]]


def _repeated(dice: Notation, found: re.Match[str]) -> list[str]:
    number, untargeted = found["n"] or found["m"], replace(dice, comparison="")
    return [f"{number}x {dice}", *[f"{dice}x{number}"] * (dice == untargeted)]


BOT = "in a dice bot, that"
TARGET = "the label holds a target, which would not be used."
MODIFIER = "the label holds a modifier, which would not be added."
KEEPING = "say which dice to keep right after the dice, as in 4d6kh3 or 4d6dl1."
RULES = (
    Rule(rf"(?<!\w)[/!]{UNSEEN}\b", "that goes in front.", _after(""), "/gr "),
    Rule(
        r"^\(?(?:gr|gm|secret|blind|hidden|private)(?:ly)?\)?$",
        "a label hides nothing. For a roll that only GMs see, put /gr in front.",
        _after(""),
        "/gr ",
    ),
    Rule(r"^! ", f"{BOT} starts a comment. Here a label needs no mark.", _after("")),
    Rule(
        _code("i?e|xo", "i?e|xo") + r"|^!+|\bexplod(?:es?|ing)$",
        f"{BOT} makes dice explode, which Farledge does not do. Roll the extra dice yourself.",
    ),
    Rule(
        _code("i?rg?|r[or]") + r"|\bre-?roll(?:ing)? (?:[0-9]|ones)",
        f"{BOT} rerolls some faces, which Farledge does not do. Roll those dice again yourself.",
    ),
    Rule(_code("tl?"), f"{BOT} counts the dice that succeed. Here that is a repeat.", _counted),
    Rule(_code("f|b|c[sf]"), f"{BOT} counts successes or failures. For example: 6x d10>=7"),
    Rule(_code("mi|ma|min|max"), f"{BOT} sets a least or greatest face, which Farledge cannot."),
    Rule(r"^p(?= |$)", f"{BOT} makes a roll private. Here, put /gr in front.", _after(""), "/gr "),
    Rule(
        r"^(?:s|nr|ul)(?= |$)", f"{BOT} changes how the dice are shown. Leave it out.", _after("")
    ),
    Rule(
        r"^d(?P<n>[1-3])\b",
        f"{BOT} drops the lowest dice. Here, write dl.",
        lambda dice, found: [*_on_the_pool(r"dl\g<n>")(dice, found), f"{dice}+{found[0]}"],
    ),
    Rule(_code("k[hl]?|d[hl]", "k"), KEEPING, _on_the_pool(r"\g<code>\g<n>")),
    Rule(
        r"\b(?:keep|drop) (?:the )?(?:highest|lowest)\b(?: [0-9]+)?",
        KEEPING,
        _on_the_pool(r" \g<0>"),
    ),
    Rule(
        rf"\b(?:keep|best|top|highest) (?P<n>[0-9]+){_NO_UNIT}", KEEPING, _on_the_pool(r"kh\g<n>")
    ),
    Rule(rf"\bdrop (?P<n>[0-9]+){_NO_UNIT}", KEEPING, _on_the_pool(r"dl\g<n>")),
    Rule(r"(?:^|\b(?:keep|take) )(?:high(?:est)?|best(?: of)?)$", KEEPING, _on_the_pool("kh1")),
    Rule(r"(?:^|\b(?:keep|take) )(?:low(?:est)?|worst(?: of)?)$", KEEPING, _on_the_pool("kl1")),
    Rule(r"\bdrop (?P<end>[hl])(?:igh|ow)$", KEEPING, _on_the_pool(r"d\g<end>1")),
    Rule(
        r"\b(?:keep|drop|take) (?:the )?(?:[0-9]+ |two |three )?"
        r"(?:high|low|best|worst)(?:est|er)?\b(?! \w)"
        rf"|\b(?:keep|drop|best) (?:one|two|three){_NO_UNIT}|\blowest [0-9]+{_NO_UNIT}",
        KEEPING,
    ),
    Rule(
        r"(?<!take )\b(?:with |at )?"
        r"(?P<edge>adv|dis)(?:adv)?(?:antage)?(?![\w'’]|[-.][^\W\d]| of\b)\.?",
        "advantage and disadvantage come right after the dice.",
        _after(r" \g<edge>"),
    ),
    Rule(r"=(?P<sign>[<>]) ?(?P<n>[0-9]+)", "write that as >= or <=.", _after(r"\g<sign>=\g<n>")),
    Rule(
        r"(?:\b(?:vs\.?|dc) ?)?(?P<sign>[<>]=?|[≥≤]) ?(?P<n>-?[0-9]+)",
        TARGET,
        _after(r"\g<sign>\g<n>"),
    ),
    Rule(
        r"=[=<>]? ?(?P<n>[0-9]+)", "a target takes >=, <=, > or <.", _after(r">=\g<n>", r"<=\g<n>")
    ),
    Rule(
        r"\b(?:vs\.? ?)?(?:vs\.?|versus|dc|tn|ac|at least)(?: of)? ?:? ?(?P<n>[0-9]+)",
        TARGET,
        _after(r">=\g<n>"),
    ),
    Rule(rf"\b(?:under|below) (?P<n>[0-9]+){_NO_UNIT}", TARGET, _after(r"<=\g<n>", r"<\g<n>")),
    Rule(
        rf"\b(?:over|above|beats?|needs?(?: an?)?|target|against) (?P<n>[0-9]+)\+?{_NO_UNIT}",
        TARGET,
        _after(r">=\g<n>", r">\g<n>"),
    ),
    Rule(
        r"\b(?P<n>[0-9]+)(?:\+(?! ?[0-9])| or (?:more|higher|better))", TARGET, _after(r">=\g<n>")
    ),
    Rule(r"\b(?:on )?(?P<from>[0-9]+)-(?P<n>[0-9]+)\b", TARGET, _ranged),
    Rule(r"(?<![\w+-])(?P<n>[0-9]+)(?: ?%| or (?:less|lower|under))", TARGET, _after(r"<=\g<n>")),
    Rule(rf"\+?(?P<sign>[+-]|\bplus|\bminus) ?{_NUMBER}", MODIFIER, _modified),
    Rule(rf"\b(?:plus|minus) {_SPELLED}", MODIFIER),
    Rule(r"^(?:half|halved)(?=$| damage)", MODIFIER, lambda dice, _: [f"({dice})/2"]),
    Rule(r"^doubled?(?=$| damage)", MODIFIER, lambda dice, _: [f"({dice})*2"]),
    Rule(rf"\b{_SPELLED} times\b|^twice$", "write a repeat in front. For example: 6x 3d6"),
    Rule(
        r"(?:(?:\*|\bx|\btimes) ?(?P<n>[0-9]+)|\b(?P<m>[0-9]+) ?(?:x|times))(?!\w)",
        "the label holds a multiplier or a repeat, which would not be used.",
        _repeated,
    ),
    Rule(r"(?<![0-9])[/÷] ?(?P<n>[0-9]+)\b", MODIFIER, lambda dice, n: [f"({dice})/{n['n']}"]),
    Rule(
        rf"^\(?(?P<n>[0-9]+)(?:\)?$|(?= ){_NO_UNIT})",
        "say what that number is for.",
        _after(r"+\g<n>", r">=\g<n>", r"<=\g<n>"),
    ),
    Rule(r"^[x*]$", "the multiplier is missing. For example: 3d6x10"),
    Rule(r"^[<>≥≤=]+", "the target is missing. For example: d20>=12"),
    Rule(r"^[-+*/^,;]|\+ ?[^\W\d]", "dice or a number should come here. For example: 2d6+1"),
)


def _tidied(words: str) -> str:
    return " ".join(re.sub(r"\( *\)|\[ *\]", "", words).split()).strip(" ,;:")


def _fault(line: Line, words: str) -> tuple[re.Match[str], str, list[str]] | None:
    """The first fault in the words, its cause, and how the whole line may have been meant."""
    (last, times), dice = line.runs[-1], re.search(DICE, words, re.IGNORECASE)
    earlier = f"{Line(line.rolls[:-times])}, " if len(line.rolls) > times else ""
    before = earlier + (f"{times}x " if times > 1 else "")
    for rule in RULES:
        found = re.search(rule.pattern, words, re.IGNORECASE)
        # What is part of later dice, or follows them, belongs to those dice.
        if found and not (dice and dice.start() < found.end() and dice.span() != found.span()):
            rest = _tidied(f"{words[: found.start()]} {words[found.end() :]}")
            return (
                found,
                rule.cause,
                [f"{rule.command}{before}{fix} {rest}" for fix in rule.fix(last, found)],
            )
    if not dice:
        return None
    note = _tidied(re.sub(r"(?:\band|\bthen|\bplus|[-+(]) ?$", "", words[: dice.start()]))
    start, more = f"{line} [{note}]" if note else str(line), words[dice.start() :]
    cause = "the label holds dice, which would not be rolled."
    is_apart = words[: dice.start()].rstrip().endswith((",", ";"))
    return dice, cause, [f"{start}, {more}", *([] if is_apart else [f"{start}+{more}"])]


def check_label(line: Line, words: str, *, is_spaced: bool) -> None:
    """Raises `Misspelled` unless the words that follow these dice are only words."""
    as_a_label = [f"{line} # {words}"] if is_spaced else []
    words = re.sub("[‐‒—](?= ?[0-9])", "-", normalize("NFKC", words))  # lookalike signs and digits
    if fault := _fault(line, words):
        found, cause, meant = fault
        raise Misspelled(f"At {quoted(words[found.start() :])}: {cause}", [*meant, *as_a_label])
    if words and not is_spaced:
        cause = "that is not dice. Any words come after a space. For example: 1d6<=2 listen"
        meant = [f"{line} {words}"] if words[:3].isalpha() else []
        raise Misspelled(f"At {quoted(words)}: {cause}", meant)
