"""One of a kind of creature, from its plural. General libraries get too many monsters wrong."""

import re

# The first ending that fits is replaced.
_ENDINGS = (
    (r"(?<!\bo)men", "man"),
    (r"(pix|nix|zomb|brown|faer|gen|valkyr|kelp|selk)ies", r"\1ie"),
    (r"ies", "y"),
    (r"(l|r|ie)ves", r"\1f"),
    (r"cyclopes", "cyclops"),
    (r"(ch|sh|ss|x|pus|sus)es", r"\1"),
    (r"(ss|us|ops)", r"\1"),
    (r"s", ""),
)


def singular(name: str) -> str:
    """The singular of a name. In "men-at-arms" and "knights of Ni", the first word changes."""
    head, *rest = re.split(r"((?:-at-| of | at ).*)", name, maxsplit=1)
    for ending, replacement in _ENDINGS:
        changed, fits = re.subn(f"{ending}$", replacement, head, flags=re.IGNORECASE)
        if fits:
            return changed + "".join(rest)
    return name
