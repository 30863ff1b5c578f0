from fractions import Fraction
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.html import format_html

from campaign.models import Campaign, Member, User
from campaign.rules.amounts import plain, signed
from campaign.rules.load import RATES, Jumper, borne
from jumps import charts, lookups
from jumps.assessment import Assessment, assess
from jumps.history import timeline, wording
from jumps.models import Jump
from jumps.rules import odds
from jumps.rules.plan import Plan, Terms, load_limits
from jumps.rules.ruleset import RuleSet
from jumps.snapshot import snapshot_for

register = template.Library()
register.filter("headline", wording.headline)
register.filter("attempt", wording.attempt)
register.filter("arithmetic", wording.arithmetic)
register.filter("is_withdrawable_by", Jump.is_withdrawable_by)
register.simple_tag(wording.throws, name="throws")
register.simple_tag(lookups.webhook, name="webhook_of")
register.simple_tag(odds.odds_of, name="odds_of")
register.inclusion_tag("charts/distances.html", name="distance_chart")(charts.distances)
register.inclusion_tag("charts/faces.html", name="face_chart")(charts.faces)
register.inclusion_tag("charts/leap.html", name="leap")(charts.leap)


@register.filter
def percent(chance: Fraction | str) -> str:
    return odds.percent(Fraction(chance))


@register.filter
def exactly(chance: Fraction) -> str:
    return format_html('<small class="exact">{}</small>', chance) if 0 < chance < 1 else ""


@register.filter
def reach(plan: Plan) -> str:
    shortest, longest = plain(plan.shortest), plain(plan.longest)
    return f"{shortest} ft" if shortest == longest else f"{shortest}–{longest} ft"


@register.filter
def ranges(jumper: Jumper, rule: RuleSet) -> list[Assessment]:
    return [assess(jumper, rule, Terms(kind)) for kind in rule.kinds]


@register.simple_tag
def rule_in_force(campaign: Campaign) -> RuleSet:
    return lookups.version_in_force(campaign).rule


@register.inclusion_tag("charts/load.html")
def movement_bar(jumper: Jumper) -> dict[str, Any]:
    moves = [f"move {plain(move)}" for move in jumper.moves]
    return {**charts.load_bands(jumper.load, jumper.limits, moves), "title": "Movement"}


@register.filter
def slowing_armor(jumper: Jumper) -> str:
    """The name of the worn armor that caps the move, if any does."""
    if jumper.top_rate == RATES[0]:
        return ""
    worn = (item for item in borne(jumper.sheet.items) if item.worn)
    return next((item.name for item in worn if item.armor == jumper.burden.armor), "")


@register.inclusion_tag("charts/load.html")
def jumping_bar(jumper: Jumper, rule: RuleSet) -> dict[str, Any]:
    effects = [f"{signed(band.feet)} ft" if band.feet else "full" for band in rule.load]
    limits = load_limits(jumper.sheet, rule)
    return {**charts.load_bands(jumper.load, limits, [*effects, "no jump"]), "title": "Jumping"}


@register.simple_tag
def waiting_count(user: User) -> int:
    return lookups.count_waiting_on(user) if user.is_authenticated else 0


@register.simple_tag
def rolls_since_seen(request: HttpRequest, member: Member) -> tuple[timeline.Told, ...]:
    """An open page says how far along the history it is; these are the rolls that it missed."""
    seen = request.headers.get("Seen-Revision", "")[:15]
    if not seen.isdecimal() or int(seen) >= member.campaign.revision:
        return ()
    return tuple(roll for roll in reversed(snapshot_for(member).rolls) if roll.seq > int(seen))
