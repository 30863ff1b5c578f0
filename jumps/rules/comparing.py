"""A draft beside another rule: which are on offer, whom they are tried on, and the chart."""

from decimal import Decimal
from typing import Any

from campaign.models import Member
from campaign.party.roster import in_play
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Sheet
from campaign.sheets.tokens import with_token
from jumps import charts
from jumps.jump.assessment import Assessment, assess
from jumps.rules.plan import Plan, Terms
from jumps.rules.rulefile import PRESETS, preset
from jumps.rules.ruleset import JUMP_STYLES, JumpStyle, RuleSet

AVERAGE_FIGHTER = Sheet(
    "A fighter", ancestry="human", character_class="fighter", strength=10, dexterity=10
)
MOST_SHOWN = 30


def _jumpers(member: Member) -> list[tuple[str, Jumper]]:
    party = [character for character in in_play(member) if character.can_jump][:MOST_SHOWN]
    if not party:
        return [(AVERAGE_FIGHTER.name, Jumper.of(AVERAGE_FIGHTER, member.campaign.carrying))]
    return [(with_token(character), character.jumper()) for character in party]


def on_offer(member: Member) -> dict[str, tuple[str, RuleSet]]:
    """The one in force is first."""
    versions = member.campaign.rule_versions.order_by("-number")[:5]
    own = {f"v{v.number}": (f"Ours: {v}", v.rule) for v in versions}
    return own | {name: (preset(name).name, preset(name)) for name in PRESETS}


def _span(cell: Assessment, longest: Decimal) -> dict[str, str] | None:
    return charts.span(cell.plan, longest) if isinstance(cell.plan, Plan) else None


def _chart(
    jumpers: list[tuple[str, Jumper]], rules: list[RuleSet], terms: Terms, gap: Decimal
) -> dict[str, Any]:
    rows = [(name, [assess(j, rule, terms, gap) for rule in rules]) for name, j in jumpers]
    reaches = [c.plan.longest for _, cells in rows for c in cells if isinstance(c.plan, Plan)]
    longest = max([gap, *reaches]) * Decimal("1.04")
    return {
        "pairs": [(name, [(c, _span(c, longest)) for c in cells]) for name, cells in rows],
        "gap": gap,
        "gap_x": charts.mark(gap, longest),
        "scale": charts.scale(longest),
    }


def draft_against(
    member: Member, draft: RuleSet, other: tuple[str, RuleSet], kind: JumpStyle, gap: Decimal
) -> dict[str, Any]:
    """The chart of one kind of jump, and the range of every kind under both rules."""
    jumpers, (title, rule) = _jumpers(member), other
    chart = _chart(jumpers, [draft, rule], Terms(kind), gap)
    kinds = [kind for kind in JUMP_STYLES if kind in rule.kinds + draft.kinds]
    rows = [
        (name, [[assess(jumper, each, Terms(kind)) for each in (rule, draft)] for kind in kinds])
        for name, jumper in jumpers
    ]
    return {"other": title, "chart": chart, "kinds": kinds, "rows": rows}
