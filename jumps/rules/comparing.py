"""Rules side by side: which are on offer, whom they are tried on, and the chart."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from campaign.models import Character, Member
from campaign.party.roster import in_play
from campaign.sheets.load import Jumper
from campaign.sheets.sheet import Sheet
from campaign.sheets.tokens import with_token
from jumps import charts
from jumps.jump.assessment import Assessment, assess
from jumps.rules.plan import Plan, Terms
from jumps.rules.rulefile import PRESETS, preset
from jumps.rules.ruleset import JUMP_STYLES, JumpStyle, RuleSet

SWEEPS = {"strength": "Strength", "level": "Level", "load": "Load"}
AVERAGE_FIGHTER = Sheet(
    "A fighter", ancestry="human", character_class="fighter", strength=10, dexterity=10
)
WORLD_RECORDS = {"standing": Decimal("12.2"), "running": Decimal("29.4"), "high": Decimal("8.0")}
MOST_SHOWN = 30


def sweep(jumper: Jumper, across: str) -> list[tuple[str, Jumper]]:
    sheet = jumper.sheet
    if across == "strength":
        sheets = {
            f"Strength {n}": replace(sheet, strength=n, exceptional=None)
            for n in (3, 5, 7, 10, 13, 16, 17, 18)
        }
    elif across == "level":
        sheets = {f"Level {n}": replace(sheet, level=n) for n in (0, 1, 4, 7, 10, 13, 16, 19, 23)}
    else:
        loads = (0, 35, 50, 75, 100, 125, 150, 200, 300)
        burdens = {n: replace(jumper.burden, gear=None, other=Decimal(n)) for n in loads}
        return [(f"{n} lb", replace(jumper, burden=burden)) for n, burden in burdens.items()]
    return [(name, replace(jumper, sheet=varied)) for name, varied in sheets.items()]


def able_jumpers(member: Member) -> list[Character]:
    return [character for character in in_play(member) if character.can_jump]


def jumpers_in(member: Member, party: list[Character]) -> list[tuple[str, Jumper]]:
    average = Jumper.of(AVERAGE_FIGHTER, member.campaign.carrying)
    return [(with_token(c), c.jumper()) for c in party[:MOST_SHOWN]] or [
        (average.sheet.name, average)
    ]


def on_offer(member: Member) -> dict[str, tuple[str, RuleSet]]:
    """The one in force is first."""
    versions = member.campaign.rule_versions.order_by("-number")[:5]
    own = {f"v{v.number}": (f"Ours: {v}", v.rule) for v in versions}
    return own | {name: (preset(name).name, preset(name)) for name in PRESETS}


def _span(cell: Assessment, longest: Decimal) -> dict[str, str] | None:
    return charts.span(cell.plan, longest) if isinstance(cell.plan, Plan) else None


def comparison(
    jumpers: list[tuple[str, Jumper]], rules: list[tuple[str, RuleSet]], terms: Terms, gap: Decimal
) -> dict[str, Any]:
    rows = [(name, [assess(j, rule, terms, gap) for _, rule in rules]) for name, j in jumpers]
    record = WORLD_RECORDS[terms.kind]
    reaches = [c.plan.longest for _, cells in rows for c in cells if isinstance(c.plan, Plan)]
    longest = max(gap, record, *reaches) * Decimal("1.04")
    panels = [
        (
            title,
            [(name, cells[n], _span(cells[n], longest)) for name, cells in rows],
        )
        for n, (title, _) in enumerate(rules)
    ]
    marks = {
        "scale": charts.scale(longest),
        "gap_x": charts.mark(gap, longest),
        "record_x": charts.mark(record, longest),
    }
    return {
        "rows": rows,
        "panels": panels,
        "gap": gap,
        "kind": terms.kind,
        "record": record,
        **marks,
    }


def draft_against(
    member: Member, draft: RuleSet, other: tuple[str, RuleSet], kind: JumpStyle, gap: Decimal
) -> dict[str, Any]:
    """The chart of one kind of jump, and the range of every kind under both rules."""
    jumpers, (title, rule) = jumpers_in(member, able_jumpers(member)), other
    chart = comparison(jumpers, [("", draft), other], Terms(kind), gap)
    (_, drafted), (_, compared) = chart["panels"]
    chart["pairs"] = [
        (name, [ours, theirs])
        for (name, *ours), (_, *theirs) in zip(drafted, compared, strict=True)
    ]
    kinds = [kind for kind in JUMP_STYLES if kind in rule.kinds + draft.kinds]
    rows = [
        (name, [[assess(jumper, each, Terms(kind)) for each in (rule, draft)] for kind in kinds])
        for name, jumper in jumpers
    ]
    return {"other": title, "chart": chart, "kinds": kinds, "rows": rows}
