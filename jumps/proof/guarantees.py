"""What a roll's page may claim of its dice, and no more."""

from jumps.jump.events import JumpCorrected
from jumps.rolls.events import Guarantee, Result

GUARANTEES: dict[Guarantee, tuple[str, str]] = {
    "player": (
        "Player's own request",
        "The server was bound to its secret before the player's browser added a random value, "
        "so neither could choose {dice}. Only that browser can confirm that the value is its own.",
    ),
    "gm": (
        "GM's request",
        "The server recorded its secret's hash before the request. A GM who can read the "
        "database could have chosen {dice}; one who cannot, could not.",
    ),
    "unseeded": (
        "No random value",
        "The request brought no random value of its own, as happens without JavaScript. The "
        "server was bound to its secret beforehand, but could have known or chosen {dice}.",
    ),
    "typed": ("Typed dice", "Someone typed the faces of {dice}. They rest on trust."),
}
# By whether the correction's secret was committed before anyone asked for it.
FOR_A_CORRECTION = {
    True: (
        "Rolled for a correction",
        "Any new die came from a secret that was fixed when it was first rolled, so the correction "
        "could not change it. No player's random value went into that secret, so it rests on the "
        "server's honesty at that moment.",
    ),
    False: (
        "Rolled for a correction, unproved",
        "Any new die came from a secret that the server made during the correction, so whoever "
        "runs the server could have chosen it.",
    ),
}


def guarantees(result: Result) -> list[tuple[str, str]]:
    """A heading and an explanation for each source of its dice."""
    heading, text = GUARANTEES[result.guarantee]
    if result.guarantee == "gm" and not result.seed:
        text += " It brought no random value, so the server could have known or chosen them."
    if not isinstance(result, JumpCorrected):
        return [(heading, text.format(dice="these dice"))]
    first = (heading, text.format(dice="the first roll's dice"))
    if result.drawn == ():
        return [first]
    return [first, FOR_A_CORRECTION[bool(result.committed_earlier)]]
