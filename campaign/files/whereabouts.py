"""What a heading or a remark says about where gear is: on the body, elsewhere, or gone."""

import re
from typing import Literal

Whereabouts = Literal["worn", "elsewhere", "gone"]

_BEASTS = r"(?:war|pack)?(?:mule|horse|pony|donkey|camel)s?|mount|cart|wagon"
_PLACES = rf"{_BEASTS}|town|home|bank|vault|inn|storage"
_ELSEWHERE = re.compile(rf"(?i)\b(?:{_PLACES}|stored|stashed|not carried|left behind)\b")
_BEAST = re.compile(rf"(?i)(?:(?:light|medium|heavy|riding|draft|pack|war) )*(?:{_BEASTS})")
_GONE = r"sold|lost|gone|used up|to buy|wish ?list|shopping list|wanted"
_REMARKS: dict[Whereabouts, re.Pattern[str]] = {
    "worn": re.compile(r"(?i)worn|equipped|wearing"),
    "elsewhere": re.compile(
        r"(?i)(?:(?:left|kept|stored|stashed) )?(?:(?:on|at|in|with) )?(?:(?:the|my|his|her) )?"
        rf"(?:{_PLACES})|stored|stashed|not carried|left behind"
    ),
    "gone": re.compile(rf"(?i){_GONE}"),
}


def is_elsewhere(place: str) -> bool:
    """Whether what is kept there is off the character's back."""
    return len(place.split()) < 6 and bool(_ELSEWHERE.search(place))


def is_gone(heading: str) -> bool:
    return len(heading.split()) < 5 and bool(re.search(rf"(?i)\b(?:{_GONE})\b", heading))


def is_a_beast(name: str) -> bool:
    return bool(_BEAST.fullmatch(name[:100]))


def remarked(remark: str) -> Whereabouts | None:
    """Only if that is all it says: "bought in town" says nothing of where a thing is."""
    bare = remark[:100].strip(" .")
    return next((where for where, said in _REMARKS.items() if said.fullmatch(bare)), None)
