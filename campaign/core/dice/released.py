"""Named rolls that were written when `d66` was one die, and `*` multiplied the whole sum."""

import re
from collections.abc import Callable
from contextlib import suppress

from campaign.core.dice.labels import Misspelled
from campaign.core.dice.notation import Line
from campaign.core.dice.reading import parse_line, parse_roll
from campaign.core.errors import Refused, quoted, require

_AS_IT_WAS = r"[-−–+0-9d%khlin]+([x×*][0-9]+)?([<>≥≤]=?[-−–]?[0-9]+)?"


def as_released(text: str) -> Line:
    """What the text meant then."""
    bare = re.sub(r"^\s*[/!.]r(oll)?\s|\s", "", text.lower())
    require(re.fullmatch(_AS_IT_WAS, bare), f"{quoted(text)} could not be rolled then.")
    return parse_line(with_d66_as_one_die(bare).replace("*", "x"))


def with_d66_as_one_die(text: str) -> str:
    return re.sub(r"(?i)(?<!\w)(?<![0-9] )d66(?![0-9])", "1d66", text)


def _is_rollable(read: Callable[[str], object], text: str) -> bool:
    with suppress(Refused):
        return bool(read(text))
    return False


def was_rollable(text: str) -> bool:
    return _is_rollable(as_released, text)


def respelled(text: str) -> str:
    """A spelling that means now what the text meant then. Most texts are their own."""
    if not was_rollable(text):
        return text
    meant = as_released(text)
    return text if _is_rollable(parse_roll, text) and parse_roll(text).line == meant else str(meant)


def readings(text: str) -> list[str]:
    """Each thing that it could mean, if nothing says when it was written."""
    if (then := respelled(text)) == text:
        return [text]
    try:
        parse_roll(text)
    except Misspelled as fault:
        others = (each for each in fault.spellings if parse_roll(each).line != as_released(text))
        return [then, *others]
    return [then, text]
