"""Dividing a stash, with what each share does to its bearer's move and jump."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.dividing import DivideForm
from campaign.models import Character, Member
from campaign.party import pace_of
from campaign.proof.chain import digest
from campaign.rules import dividing, treasure
from campaign.rules.amounts import GOLD_IN
from campaign.rules.errors import Stale
from campaign.rules.load import Burden, Jumper
from campaign.rules.sheet import Item
from campaign.services import transfers
from campaign.services.locking import acting
from campaign.views.access import FORM, campaign_view, page, report_success, source_or_404
from jumps import lookups
from jumps.assessment import Assessment, assess, best_at, visible_gap
from jumps.models import Obstacle
from jumps.rules.plan import Terms, room_to_jump
from jumps.rules.ruleset import RuleSet

NOT_AS_SHOWN = "Nothing is divided yet, because this is not what you were shown. Check it again."


def _in_words(lots: list[Item]) -> str:
    return ", ".join(
        f"{lot.quantity:,} {lot.ref}" if lot.ref in GOLD_IN else lot.portion(lot.pieces)
        for lot in lots
    )


@dataclass(frozen=True)
class Share:
    character: Character
    gets: str
    worth: Decimal
    before: Assessment
    after: Assessment

    @property
    def jumps_worse(self) -> bool:
        if self.before.odds and self.after.odds:
            return self.after.odds.safe < self.before.odds.safe
        was, now = (each.plan and each.plan.full_formula for each in (self.before, self.after))
        return was != now


class Division:
    """What the form's answers come to, as the stash and the party now stand."""

    def __init__(self, request: HttpRequest, member: Member, ref: str) -> None:
        self.member, self.stash = member, source_or_404(member, ref)
        self.rule: RuleSet = lookups.version_in_force(member.campaign).rule
        self.lots = dividing.lots_in(self.stash.inventory())
        party = [c for c in lookups.party(member) if c.is_in_the_party and c != self.stash]
        self.form = DivideForm.of(request, lots=self.lots, party=party)
        self.takers: Mapping[Character, dividing.Taker] = {}
        if not self.form.is_bound or self.form.is_valid():
            self.takers = self.form.divided(partial(room_to_jump, rule=self.rule))

    @property
    def key(self) -> str:
        """Changes whenever anyone would get something else, or move otherwise with it."""
        return digest(repr([(c.ref, t.goods, t.laden.move) for c, t in self.takers.items()]))[:16]

    @property
    def layout(self) -> str:
        return digest(repr(list(self.form.fields)))[:16]

    def _jump(self, jumper: Jumper, obstacle: Obstacle | None) -> Assessment:
        if obstacle:
            return best_at(obstacle, jumper, self.rule, visible_gap(self.member, obstacle))
        kinds = self.rule.kinds
        return assess(jumper, self.rule, Terms("running" if "running" in kinds else kinds[0]))

    def preview(self) -> dict[str, object]:
        """Jumps are at the newest obstacle that is open, if one is."""
        obstacle = lookups.obstacles(self.member).filter(closed=False).order_by("pk").last()
        shares = [
            Share(
                character,
                _in_words(
                    [replace(lot, quantity=n) for lot in self.lots if (n := t.goods[lot.ref])]
                ),
                t.worth,
                self._jump(t.jumper, obstacle),
                self._jump(t.laden, obstacle),
            )
            for character, t in self.takers.items()
        ]
        left = dividing.left_over(self.lots, self.takers.values())
        moves = {
            c: (self.takers[c].laden if c in self.takers else c.jumper()).move
            for c in self.form.party
        }
        return {
            "obstacle": obstacle,
            "shares": shares,
            "is_anything_given": any(share.gets for share in shares),
            "pace": pace_of(moves.items()),
            "left": _in_words(left),
            "left_worth": treasure.worth(left),
            "left_weight": Burden.of(left).weight,
        }

    def carry_out(self, shown: str | None) -> None:
        if shown not in (None, self.key):
            raise Stale(NOT_AS_SHOWN)
        portions = {character: taker.goods for character, taker in self.takers.items()}
        transfers.hand_out(self.member, source=self.stash, portions=portions)


@campaign_view(FORM)
def divide(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    division = Division(request, member, ref)
    if division.form.is_valid() and "preview" not in request.POST:
        with division.form.showing_refusals():
            with acting(member) as actor:
                Division(request, actor, ref).carry_out(request.POST.get("shown"))
            report_success(request, member, f"{division.stash} is divided.")
            return redirect("party", member.campaign_id)
    context = {"character": division.stash, "division": division, "form": division.form}
    return page(request, member, "farledge/pages/divide.html", **context, **division.preview())
