"""What a heading or a remark says about where gear is: on the body, elsewhere, or gone."""

import re
from typing import Literal

Whereabouts = Literal["worn", "elsewhere", "gone"]

_BEASTS = r"(?:(?:light|medium|heavy|riding|draft|pack|war) ?)*(?:mule|horse|pony|donkey|camel)s?"
_HAULERS = rf"{_BEASTS}|mount|cart|wagon"
_PLACES = rf"{_HAULERS}|town|home|bank|vault|inn|storage"
_GEAR = r"(?:gear|items|stuff|equipment|treasure|inventory|load|packs?|saddlebags)"
_PUT_AWAY = (
    r"(?:(?:left|kept|carried) )?(?:on|at|in|with|by) (?:(?:the|my|his|her|our) )?"
    rf"(?:{_PLACES})|(?:stored|stashed|left (?:at|in|behind)|not carried)\b.*|storage"
)
_GONE = r"sold|lost|gone|used up|(?:want )?to buy|wish ?list|shopping list|(?:shop )?prices"
_REMARKS: dict[Whereabouts, str] = {
    "worn": r"worn|equipped|wearing",
    "elsewhere": rf"{_PUT_AWAY}|mule|cart|wagon",
    "gone": _GONE,
}


def _says_only(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text[:100].strip(" .:"), re.IGNORECASE))


def is_elsewhere(place: str) -> bool:
    """Whether text that is known to be a place is off the character's back."""
    is_named = re.search(rf"(?i)\b(?:{_PLACES})\b", place[:100])
    return bool(is_named) or _says_only(_PUT_AWAY, place)


def heads_stored_gear(heading: str) -> bool:
    """Whether a heading names a store. "On the mule" does, and "Ann of Lake Town" does not."""
    place = rf"(?:(?:the )?(?:{_HAULERS})|home|bank)(?:['’]s)?(?: {_GEAR})?"
    return _says_only(rf"(?:{_GEAR} )?\(?(?:{_PUT_AWAY})\)?|{place}", heading)


def is_gone(heading: str) -> bool:
    return _says_only(rf"(?:{_GEAR} )?(?:{_GONE})(?: {_GEAR})?", heading)


def is_a_beast(name: str) -> bool:
    return _says_only(_HAULERS, name)


def remarked(remark: str) -> Whereabouts | None:
    """Where a remark says that a thing is, if that is all it says. "Bought in town" is no place."""
    return next((where for where, said in _REMARKS.items() if _says_only(said, remark)), None)
