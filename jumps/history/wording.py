"""Entries in words. The history keeps codes and data, so the wording can always improve."""

from itertools import groupby
from typing import NamedTuple

from campaign.proof.chain import Json
from campaign.rules.amounts import plain, signed
from campaign.rules.text import isolated
from jumps.proof.event import Change, Event, Source
from jumps.rules.roll import PURPOSE_NAMES

MOST_CHANGES = 12
MOST_RULE_CHANGES = 6
PROSE = ("notes", "description", "summary", "credit", "source", "rulings")

GUARANTEES = {
    "player": (
        "Player's own request",
        "The server was bound to its secret before the player's browser added a random value, "
        "so neither could choose these dice.",
    ),
    "gm": (
        "GM's request",
        "The server was bound to its secret beforehand. A GM who can read the database could "
        "have chosen these dice; one who cannot, could not.",
    ),
    "unseeded": (
        "No random value",
        "The request brought no random value of its own, as happens without JavaScript. The "
        "server was bound to its secret beforehand, but could have known the dice.",
    ),
    "typed": ("Typed dice", "These faces were rolled at a table and typed in. They rest on trust."),
}
SENTENCES = {
    "campaign.started": "{by} started {name}.",
    "campaign.changed": "{by} changed the settings: {changes}.",
    "campaign.imported": "The campaign was imported here. Earlier entries were made elsewhere.",
    "campaign.restored": "The site was restored from a backup. Anything after that backup is gone.",
    "invite.made": "{by} made an invite.",
    "invite.revoked": "{by} revoked an invite.",
    "member.left": "{e.member} left.",
    "member.removed": "{by} removed {e.member}.",
    "member.role": "{by} made {e.member} a {e.role}.",
    "member.password_reset": "{e.member}'s password was reset with a link from the operator.",
    "sheet.created": "{by} added {e.character}.",
    "obstacle.turned": "{by} cleared the board at {e.obstacle} for another crossing.",
    "dice.committed": "The server committed to a secret for {e.character}'s jump.",
    "jump.declined": "{by} declined {e.character}'s jump.{reason}",
    "jump.withdrawn": "{by} withdrew {e.character}'s request.{reason}",
    "jump.voided": "{by} voided {e.character}'s roll.{reason}",
}
ITEM_SENTENCES = {
    "gave": "{by} had {character} give {item} to {other}",
    "received": "{character} got {item} from {other}, handed over by {by}",
    "found": "{by} had {character} pick up {item}, which {other} left at {obstacle}",
    "lost": "{character} lost {item}, left at {obstacle}, when {by} had {other} take it",
    "left": "{character} left behind {item} for a jump that {by} rolled",
    "took off": "{character} took off {item} for a jump that {by} rolled",
    "added": "{by} added {item} to {character}",
    "removed": "{by} removed {item} from {character}",
    "used": "{by} had {character} use {item}",
    "changed": "{by} changed {character}'s {name}",
    "imported": "{by} updated {character} from a file",
}
FLAGS = {
    "item dropped": ("picked up", "dropped"),
    "item stored": ("taken from store", "stored"),
    "item worn": ("taken off", "put on"),
    "own save": ("save now from class and level", "save now set by hand"),
    "put away": ("brought back", "put away"),
}


def _short(text: str) -> str:
    return isolated(text[:60] + "…" if len(text) > 60 else text) or "blank"


def change_text(change: Change) -> str:
    if change.field in FLAGS:
        return FLAGS[change.field][change.after == "yes"]
    if change.field.startswith(PROSE):
        return f"{change.field} reworded"
    if change.field == "item whereabouts":
        return f"at {_short(change.after)}" if change.after else f"from {_short(change.before)}"
    unit = " lb" if change.field in ("load", "item weight") else ""
    name = isolated(change.field.removeprefix("item "))
    namesake = "another " if change.before == change.after else ""
    return f"{name} {_short(change.before)} → {namesake}{_short(change.after)}{unit}"


def _pile(name: str, quantity: int) -> str:
    return f"{quantity:,} × {isolated(name)}" if quantity != 1 else isolated(name)


def _item(event: Event) -> str:
    held = [_pile(pile.name, pile.quantity) for pile in event.contents[:MOST_CHANGES]]
    if (more := len(event.contents) - MOST_CHANGES) > 0:
        held.append(f"and {more} more")
    return _pile(event.item, event.quantity) + (f" (holding {'; '.join(held)})" if held else "")


def _changes(event: Event) -> str:
    texts = [change_text(change) for change in event.changes[:MOST_CHANGES]]
    if event.gap is not None and event.gap_was not in (None, event.gap):
        texts.insert(0, f"gap {plain(event.gap_was or 0)} → {plain(event.gap)} ft")
    more = len(event.changes) - MOST_CHANGES
    return ", ".join(texts) + (f", and {more} more" if more > 0 else "")


def headline(event: Event) -> str:
    """The answer, first."""
    assert event.plan
    roll, high = event.roll, event.plan.kind == "high"
    word = {"cleared": "Cleared", "caught": "Caught the ledge"}.get(
        event.outcome or "", "Did not clear it" if high else "Fell"
    )
    if roll is None or event.gap is None:
        return word
    margin = roll.distance - event.gap
    if margin < 0:
        return f"{word}, {plain(-margin)} ft short"
    hurt = f" for {plain(roll.damage)} damage" if roll.damage else ""
    heap = f", landing in a heap{hurt}" if roll.heap else ""
    return (f"Cleared by {plain(margin)} ft" if margin else "Cleared exactly") + heap


def attempt(event: Event) -> str:
    """For example "running jump at The chasm (10 ft)"."""
    assert event.terms
    feet = "" if event.gap is None else f"{plain(event.gap)} ft"
    target = f"{event.obstacle} ({feet})" if event.obstacle and feet else event.obstacle or feet
    return f"{event.terms.kind} jump at {target}"


class Throw(NamedTuple):
    name: str
    faces: list[int]
    meaning: str
    source: Source


def throws(event: Event) -> list[Throw]:
    assert event.plan and event.roll
    plan, found = event.plan, []
    for purpose, group in groupby(event.roll.dice, key=lambda die: die.purpose):
        dice = list(group)
        faces = [die.face for die in dice]
        if purpose == "save":
            meaning = f"needed {plan.save} or more"
        elif purpose == "check" and plan.stumble:
            meaning = f"needed {plan.stumble.avoided_on} or less"
        elif purpose == "landing" and plan.landing:
            meaning = f"needed {plan.landing.safe_on} or less"
        else:
            meaning = f"{signed(-sum(faces))} ft" if purpose == "stumble" else ""
        found.append(Throw(PURPOSE_NAMES[purpose], faces, meaning, event.source_of(dice[0])))
    return found


def arithmetic(event: Event) -> str:
    """For example "2d4+1 rolled 3, 4 = 8 ft". Blank if the dice are sealed."""
    if event.plan is None or event.roll is None:
        return ""
    pieces = [event.plan.full_formula]
    for source, thrown in groupby(throws(event), key=lambda throw: throw.source):
        for name, faces, meaning, _ in thrown:
            shown = ", ".join(map(str, faces))
            pieces.append(f"rolled {shown}" if name == "distance" else f"{name} {shown}")
            pieces[-1] += f" ({meaning})" if meaning else ""
        if source == "typed":
            pieces[-1] += f", typed by {event.typed_by}"
        elif source == "correction":
            pieces[-1] += ", rolled by the server for a correction"
    return f"{plain(event.roll.distance)} ft: {'; '.join(pieces)}"


def _faces(faces: tuple[int, ...]) -> str:
    return ", ".join(map(str, faces))


def _ruling(event: Event) -> str:
    assert event.terms
    modifiers, changes = event.terms.modifiers, _changes(event)
    of_the_obstacle = 0 if event.own_modifiers is None else len(modifiers) - event.own_modifiers
    pieces = [f"{attempt(event)}; {changes}" if changes else attempt(event)]
    for place, modifier in enumerate(modifiers):
        whose = "the obstacle's " if place < of_the_obstacle else ""
        pieces.append(f"{whose}{isolated(modifier.reason)} {signed(modifier.feet)} ft")
    if event.faces_were:
        pieces.append(f"typed faces {_faces(event.faces_were)} replaced by {_faces(event.faces)}")
    return "; ".join(pieces)


def sentence(event: Event) -> str:
    by, changes = event.by or "Farledge", _changes(event)
    listed = f": {changes}." if changes else "."
    reason = f" “{isolated(event.reason)}”" if event.reason else ""
    match event.kind:
        case "jump.requested":
            leaving = "".join(f", leaving {isolated(pile)}" for pile in event.leaving[:1])
            leaving += "".join(f" and {isolated(pile)}" for pile in event.leaving[1:])
            typed = f", typing the faces {_faces(event.faces)}" if event.faces else ""
            again = ", in place of a voided roll" if event.replaces else ""
            return f"{by} asked for {event.character}'s {attempt(event)}{again}{leaving}{typed}."
        case "jump.ruled":
            return f"{by} ruled on {event.character}'s jump: {_ruling(event)}.{reason}"
        case "jump.rolled":
            return f"{event.character}'s {attempt(event)}: {headline(event)}."
        case "jump.corrected":
            was = f" ({changes})" if changes else ""
            return f"{by} corrected {event.character}'s gap{was}: {headline(event)}.{reason}"
        case "sheet.changed":
            opening = ITEM_SENTENCES.get(event.action, "{by} changed {character}")
            names = {"by": by, "character": event.character, "other": event.other}
            return (
                opening.format(
                    item=_item(event), name=isolated(event.item), obstacle=event.obstacle, **names
                )
                + listed
            )
        case "rules.saved":
            assert event.rule
            if len(event.changes) > MOST_RULE_CHANGES:
                was = "".join(
                    f", in place of {isolated(c.before)}"
                    for c in event.changes
                    if c.field == "name"
                )
                listed = f"{was}, with {len(event.changes)} changes."
            name = isolated(event.rule.name)
            return f"{by} saved the rule {name}, version {event.rule.number}{listed}"
        case "obstacle.made":
            width = "" if event.gap is None else f" ({plain(event.gap)} ft)"
            return f"{by} described {event.obstacle}{width}."
        case "obstacle.changed":
            return f"{by} changed {event.obstacle}{listed}"
        case "obstacle.called":
            return f"{by} called on {', '.join(map(str, event.called))} to jump {event.obstacle}."
        case "campaign.labeled":
            return (
                f"{by} set the label to “{isolated(event.label)}”."
                if event.label
                else f"{by} cleared the label."
            )
        case "member.joined":
            return f"{by} joined, in {event.member}'s seat." if event.member else f"{by} joined."
        case "seal.lifted":
            subjects = {
                "gap": f"the gap at {event.obstacle}",
                "jump": f"{event.character}'s secret jump",
            }
            return f"{by} revealed {subjects.get(event.what, event.character)}."
    return SENTENCES[event.kind].format(
        e=event, name=isolated(event.name), by=by, changes=changes, reason=reason
    )


def sentence_for(body: Json) -> str:
    return sentence(Event.model_validate(body))
