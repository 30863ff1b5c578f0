"""Dividing a stash, with what each share does to its bearer's move and jump."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.errors import Refused, Stale
from campaign.core.http import FORM, page, text_seen
from campaign.core.locking import acting
from campaign.log.chain import digest
from campaign.models import Character, Member
from campaign.party.roster import pace_of, pickable
from campaign.people.access import campaign_view, report_success
from campaign.sheets.access import source_or_404
from campaign.sheets.load import Burden, Jumper
from campaign.sheets.sheet import at_hand
from campaign.treasure import dividing
from campaign.treasure.coins import worth
from campaign.treasure.forms import LEAVE, DivideForm
from campaign.treasure.services import hand_out
from jumps.jump.assessment import Assessment, assess, best_at, visible_gap
from jumps.models import Obstacle
from jumps.obstacles.lookups import visible_obstacles
from jumps.rules.plan import Terms, room_to_jump
from jumps.rules.ruleset import RuleSet
from jumps.rules.services import version_in_force

NOT_AS_SHOWN = "Nothing is divided yet, because this is not what you were shown. Check it again."


@dataclass(frozen=True)
class Share:
    character: Character
    gets: str
    tied_for: str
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
        self.rule: RuleSet = version_in_force(member.campaign).rule
        self.items = self.stash.inventory()
        self.lots = dividing.lots_in(self.items)
        ahead = visible_obstacles(member).filter(closed=False).order_by("draft", "-pk")
        self.obstacles = {obstacle.ref: obstacle for obstacle in ahead}
        self.form = DivideForm.of(
            request,
            lots=self.lots,
            party=[c for c in pickable(member) if c.is_a_companion and c != self.stash],
            obstacles=[(ref, str(obstacle)) for ref, obstacle in self.obstacles.items()],
        )
        self.is_settled = not self.form.is_bound or self.form.is_valid()
        room = partial(room_to_jump, rule=self.rule)
        self.takers = self.form.divided(room) if self.is_settled else {}

    @property
    def key(self) -> str:
        """Changes whenever anyone would get something else, or move otherwise with it."""
        return digest(repr([(c.ref, t.goods, t.laden.move) for c, t in self.takers.items()]))[:16]

    @property
    def standing(self) -> str:
        """Changes when someone else changes the stash or the party."""
        return digest(repr([self.lots, *(c.jumper().load for c in self.form.party)]))[:16]

    @property
    def layout(self) -> str:
        return digest(repr([*self.form.fields, *self.obstacles]))[:16]

    def _jump(self, jumper: Jumper, obstacle: Obstacle | None) -> Assessment:
        if obstacle:
            return best_at(obstacle, jumper, self.rule, visible_gap(self.member, obstacle))
        kinds = self.rule.kinds
        return assess(jumper, self.rule, Terms("running" if "running" in kinds else kinds[0]))

    def _share(self, character: Character, obstacle: Obstacle | None) -> Share:
        taker = self.takers[character]
        gets = (replace(lot, quantity=n) for lot in self.lots if (n := taker.goods[lot.ref]))
        jumps = (self._jump(jumper, obstacle) for jumper in (taker.jumper, taker.laden))
        ties = (replace(lot, quantity=1) for lot in self.lots if lot.ref in taker.lost_ties)
        told = dividing.in_words(gets), dividing.in_words(ties)
        return Share(character, *told, taker.worth, *jumps)

    def preview(self) -> dict[str, object]:
        if not self.is_settled:
            return {}
        newest = next(iter(self.obstacles.values()), None)
        obstacle = self.obstacles.get(self.form.obstacle, newest)
        unwanted = [lot for lot in self.lots if self.form.fate_of(lot) == LEAVE]
        wanted = [lot for lot in self.lots if self.form.fate_of(lot) != LEAVE]
        left = dividing.left_over(wanted, self.takers.values())
        laden = {
            c: self.takers[c].laden if c in self.takers else c.jumper() for c in self.form.party
        }
        return {
            "obstacle": obstacle,
            "shares": [self._share(character, obstacle) for character in self.takers],
            "left_out": [c for c in self.form.party if c not in self.takers and c.present],
            "has_ties": any(taker.lost_ties for taker in self.takers.values()),
            "is_anything_given": any(taker.goods for taker in self.takers.values()),
            "pace": pace_of((character, jumper.move) for character, jumper in laden.items()),
            "left": dividing.in_words(left),
            "left_worth": worth(left),
            "left_weight": Burden.of(left).weight,
            "unwanted": dividing.in_words([*unwanted, *(i for i in self.items if i.is_put_down)]),
            "containers": dividing.in_words(i for i in at_hand(self.items) if i.contents),
        }

    def carry_out(self, shown: str) -> None:
        if shown != self.key:
            raise Stale(NOT_AS_SHOWN)
        portions = {character: taker.goods for character, taker in self.takers.items()}
        hand_out(self.member, source=self.stash, portions=portions)


@campaign_view(FORM)
def divide(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    division = Division(request, member, ref)
    if division.form.is_valid() and "preview" not in request.POST:
        try:
            with acting(member) as actor:
                Division(request, actor, ref).carry_out(text_seen(request, "shown"))
        except Refused as refusal:
            messages.warning(request, str(refusal))
        else:
            report_success(request, member, f"{division.stash} is divided.")
            return redirect("treasure", member.campaign_id)
    context = {"character": division.stash, "division": division, "form": division.form}
    context["has_changed"] = request.POST.get("standing") not in (None, division.standing)
    return page(request, member, "farledge/pages/divide.html", **context, **division.preview())
