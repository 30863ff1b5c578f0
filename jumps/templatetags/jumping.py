from fractions import Fraction
from typing import Any

from django import template
from django.utils.html import format_html

from campaign.core.amounts import plain, signed
from campaign.sheets.load import Jumper, borne
from campaign.sheets.sheet import ABILITIES, strength_text
from jumps import charts
from jumps.jump.assessment import Assessment, assess
from jumps.jump.events import JumpRolled
from jumps.models import Jump, Obstacle, RequestedRoll
from jumps.obstacles import picture
from jumps.obstacles.lookups import awaits_reveal
from jumps.obstacles.places import Place
from jumps.rules import odds
from jumps.rules.plan import Terms, load_limits
from jumps.rules.ruleset import RuleSet

register = template.Library()
register.filter("is_withdrawable_by", Jump.is_withdrawable_by)
register.filter("is_asked_for_by", RequestedRoll.is_withdrawable_by)  # as against a passenger
register.filter(awaits_reveal)
register.inclusion_tag("jumps/charts/distances.html", name="distance_chart")(charts.distances)
register.inclusion_tag("jumps/charts/faces.html", name="face_chart")(charts.faces)
register.simple_tag(charts.leap)
register.simple_tag(charts.check_track)
register.inclusion_tag("jumps/obstacles/_picture.html")(picture.picture)


@register.filter
def percent(chance: Fraction | str) -> str:
    return odds.percent(Fraction(chance) if isinstance(chance, str) else chance)


@register.filter
def risk_bar(chances: odds.Odds) -> str:
    """Clear, then the ledge, then the fall. Its figures always stand beside it."""
    return format_html(
        '<svg class="risk" aria-hidden="true">'
        '<rect class="caught" width="{}%"/><rect class="cleared" width="{}%"/></svg>',
        round(chances.safe * 100),
        round(chances.cleared * 100),
    )


@register.filter
def where(place: Place, obstacle: Obstacle) -> str:
    return obstacle.kind.where(place)


@register.filter
def ranges(jumper: Jumper, rule: RuleSet) -> list[Assessment]:
    return [assess(jumper, rule, Terms(kind)) for kind in rule.kinds]


@register.inclusion_tag("jumps/charts/load.html")
def movement_bar(jumper: Jumper) -> dict[str, Any]:
    moves = [f"move {plain(move)}" for move in jumper.moves]
    return {**charts.load_bands(jumper.load, jumper.limits, moves), "title": "Movement"}


@register.filter
def slowing_armor(jumper: Jumper) -> str:
    """The name of the worn armor that caps the move, if any does."""
    if jumper.top_rate == jumper.tables.rates[0]:
        return ""
    worn = (item for item in borne(jumper.sheet.items) if item.worn)
    return next((item.name for item in worn if item.armor == jumper.burden.armor), "")


@register.inclusion_tag("jumps/charts/load.html")
def jumping_bar(jumper: Jumper, rule: RuleSet) -> dict[str, Any]:
    effects = [f"{signed(band.feet)} ft" if band.feet else "full" for band in rule.load]
    limits = load_limits(jumper.sheet, rule, jumper.tables)
    return {**charts.load_bands(jumper.load, limits, [*effects, "no jump"]), "title": "Jumping"}


@register.inclusion_tag("jumps/jump/_sheet_then.html")
def sheet_then(jump: JumpRolled) -> dict[str, Any]:
    sheet = jump.sheet_then
    scores = {name: getattr(sheet, name) for name in ABILITIES}
    scores["strength"] = strength_text(sheet.strength, sheet.exceptional)
    return {"sheet": sheet, "scores": scores, "load": jump.load, "passenger": jump.passenger}
