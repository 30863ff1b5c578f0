"""The party and the creatures, as the table lists them."""

from collections.abc import Container
from decimal import Decimal
from typing import Any, NamedTuple

from campaign.models import Character, Member
from campaign.party.roster import March
from campaign.sheets.tokens import token


class PartyRow(NamedTuple):
    """All that a character's row is drawn from, and so also its key in the fragment cache."""

    campaign_id: int
    ref: str
    name: str
    token: str
    tags: tuple[str, ...]
    is_down: bool
    hit_points: int | None
    max_hp: int | None
    ac: int | None
    is_ac_in_doubt: bool
    load: Decimal | None
    move: Decimal
    is_slowest: bool
    is_editable: bool
    has_asked: bool


def party_parts(member: Member, march: March, asking: Container[int]) -> dict[str, Any]:
    """`march` has everyone who is here."""
    jumpers, moves, pace = march
    slowest = set(pace.set_by if pace else ())

    def row(character: Character) -> PartyRow:
        has_figures, load = character.shows_figures_to(member), jumpers[character].load
        tags = {
            "hidden": character.is_hidden,
            "hireling": character.role == Character.Role.HIRELING,
            "next level": character.has_reached_next_level,
            "hurt": not has_figures and character.condition == "hurt",
        }
        return PartyRow(
            campaign_id=character.campaign_id,
            ref=character.ref,
            name=str(character),
            token=token(character),
            tags=tuple(tag for tag in tags if tags[tag]),
            is_down=character.is_down,
            hit_points=character.hit_points if has_figures and character.has_hit_points else None,
            max_hp=character.max_hp if has_figures else None,
            ac=character.ac if has_figures else None,
            is_ac_in_doubt=has_figures and character.armor_at_ac is not None,
            load=load if load or not character.is_gms_creature else None,
            move=moves[character],
            is_slowest=character in slowest,
            is_editable=character.is_editable_by(member),
            has_asked=character.pk in asking,
        )

    creatures = [character for character in jumpers if character.is_gms_creature]
    # An ambush that is lying ready is not cleared along with the fight.
    in_sight = [creature for creature in creatures if not creature.is_hidden]
    return {
        "pace": pace,
        "party": [row(character) for character in jumpers if not character.is_gms_creature],
        "creatures": [row(creature) for creature in creatures],
        "to_clear": " ".join(creature.ref for creature in in_sight or creatures),
        "are_all_hidden": not in_sight,
    }
