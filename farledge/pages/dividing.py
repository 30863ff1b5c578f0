"""Hauling and dividing a stash, with what each way does to the party's move, jumps and light."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from django.contrib import messages
from django.forms.boundfield import BoundWidget
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from campaign.core.amounts import ZERO, plain
from campaign.core.errors import Refused, Stale
from campaign.core.http import FORM, page, text_seen
from campaign.core.locking import acting
from campaign.log.chain import digest
from campaign.models import Character, Member
from campaign.models.characters import inventories
from campaign.party.roster import Pace, pace_of, pickable
from campaign.people.access import campaign_view
from campaign.sheets.access import source_or_404
from campaign.sheets.load import Burden, Jumper
from campaign.sheets.sheet import at_hand
from campaign.treasure import dividing
from campaign.treasure.coins import worth
from campaign.treasure.forms import WAYS, DivideForm
from campaign.treasure.services import hand_out
from jumps.clock.lookups import Party, clock_of
from jumps.clock.rules import FEET_A_TURN
from jumps.clock.supplies import turns_of_light
from jumps.jump.assessment import Assessment, assess, best_at, visible_gap
from jumps.models import Obstacle
from jumps.obstacles.kinds import USUAL_KIND
from jumps.obstacles.lookups import visible_obstacles
from jumps.rules.plan import Terms
from jumps.rules.ruleset import RuleSet
from jumps.rules.services import version_in_force

NOT_AS_SHOWN = "Nothing is divided yet, because this is not what you were shown. Check it again."


@dataclass(frozen=True)
class Share:
    character: Character
    gets: str
    packed: str
    tied_for: str
    worth: Decimal
    before: Assessment
    after: Assessment
    can_try: bool

    @property
    def jumps_worse(self) -> bool:
        if self.before.odds and self.after.odds:
            return self.after.odds.safe < self.before.odds.safe
        was, now = (each.plan and each.plan.full_formula for each in (self.before, self.after))
        return was != now


class PartyOdds(NamedTuple):
    all_safe: Fraction
    worst: Fraction
    jumpers: int


class Haul(NamedTuple):
    """What one way of dividing comes to."""

    how: str
    title: str
    gold: Decimal
    is_everything: bool
    pace: Pace | None
    odds: PartyOdds | None
    feet_of_light: Decimal | None

    @property
    def is_held_back(self) -> bool:
        """By someone who is already slower than this pace, and so takes nothing."""
        return bool(self.pace and self.how.isdecimal() and 0 < self.pace.move < int(self.how))

    @property
    def is_at_its_pace(self) -> bool:
        return not self.pace or self.how == plain(self.pace.move)


class Division:
    """What the form's answers come to, as the stash and the party now stand."""

    def __init__(
        self, member: Member, stash: Character, answers: QueryDict | None = None, how: str = ""
    ) -> None:
        self.member, self.stash = member, stash
        self.rule: RuleSet = version_in_force(member.campaign).rule
        self.items = stash.inventory()
        self.lots = dividing.lots_in(self.items)
        ahead = visible_obstacles(member).filter(closed=False).order_by("draft", "-pk")
        self.obstacles = {obstacle.ref: obstacle for obstacle in ahead}
        companions = [c for c in pickable(member) if c.is_a_companion and c != stash]
        carried = inventories(companions)
        self.party = {each: each.jumper(carried[each.pk]) for each in companions}
        self.form = DivideForm(
            answers,
            lots=self.lots,
            party=self.party,
            obstacles=[(ref, str(obstacle)) for ref, obstacle in self.obstacles.items()],
        )
        self.is_settled = not self.form.is_bound or self.form.is_valid()
        room = partial((self.obstacle.kind if self.obstacle else USUAL_KIND).room, rule=self.rule)
        self._divided = cache(partial(self.form.divided, room_to_jump=room))
        self._haul = cache(self._work_out_haul)
        if not self.form.is_bound:
            self.form.initial["how"] = how if how in WAYS else self._usual_pace()

    def _usual_pace(self) -> str:
        """The party's own, where all get a share, unless a faster one takes it all more safely."""
        pace = pace_of((each, jumper.move) for each, jumper in self.party.items())
        as_fast = [each for each in dividing.PACES if pace and each >= pace.move]
        own, *faster = map(str, sorted(as_fast or dividing.PACES[:1]))
        if not self.obstacle:
            return own
        hauls = [self._haul(own), *(each for each in map(self._haul, faster) if each.is_everything)]
        return max(hauls, key=lambda haul: haul.odds.all_safe if haul.odds else 0).how

    @property
    def takers(self) -> dict[Character, dividing.Taker]:
        return self._divided(self.form.answer("how")) if self.is_settled else {}

    @property
    def key(self) -> str:
        """Changes whenever anyone would get something else, or move otherwise with it."""
        shares = [(c.ref, t.goods, t.packed, t.laden.move) for c, t in self.takers.items()]
        return digest(repr(shares))[:16]

    @property
    def standing(self) -> str:
        """Changes when someone else changes the stash or the party."""
        return digest(repr([self.lots, *(jumper.load for jumper in self.party.values())]))[:16]

    @property
    def layout(self) -> str:
        asked = (name for name in self.form.fields if not name.startswith("part-"))
        return digest(repr([*asked, *self.form.bags, *self.obstacles]))[:16]

    @cached_property
    def obstacle(self) -> Obstacle | None:
        newest = next(iter(self.obstacles.values()), None)
        return self.obstacles.get(self.form.answer("at"), newest)

    @cached_property
    def _turns_of_light(self) -> int:
        party = Party.among(clock_of(self.member.campaign), self.party)
        return turns_of_light(party.lights, party.stacks)

    def _can_try(self, character: Character) -> bool:
        return self.obstacle.is_for(character) if self.obstacle else character.can_jump

    def _jump(self, jumper: Jumper) -> Assessment:
        if obstacle := self.obstacle:
            return best_at(obstacle, jumper, self.rule, visible_gap(self.member, obstacle))
        kinds = self.rule.kinds
        return assess(jumper, self.rule, Terms("running" if "running" in kinds else kinds[0]))

    def _odds(self, laden: dict[Character, Jumper]) -> PartyOdds | None:
        if not self.obstacle:
            return None
        jumps = [self._jump(laden[c]) for c in laden if c.is_on_the_march and self._can_try(c)]
        is_hidden = visible_gap(self.member, self.obstacle) is None
        if is_hidden and not any(jump.odds for jump in jumps):
            return None
        safe = [jump.odds.safe if jump.odds else Fraction(0) for jump in jumps]
        return PartyOdds(prod(safe, start=Fraction(1)), min(safe), len(safe)) if safe else None

    def _work_out_haul(self, how: str) -> Haul:
        takers = self._divided(how)
        laden = self.party | {character: taker.laden for character, taker in takers.items()}
        pace = pace_of((character, jumper.move) for character, jumper in laden.items())
        turns = self._turns_of_light
        return Haul(
            how,
            WAYS[how],
            gold=sum((taker.worth for taker in takers.values()), ZERO),
            is_everything=not dividing.left_over(self.form.wanted, takers.values()),
            pace=pace,
            odds=self._odds(laden),
            feet_of_light=turns * pace.move * FEET_A_TURN if turns and pace else None,
        )

    @cached_property
    def hauls(self) -> list[Haul]:
        """One for each pace, and then that of dividing by shares."""
        return list(map(self._haul, WAYS)) if self.is_settled else []

    def ways(self) -> list[tuple[BoundWidget, Haul | None]]:
        return list(zip_longest(self.form["how"], self.hauls))

    @property
    def hauls_to_offer(self) -> list[Haul]:
        """For the stash's own page, if there is treasure and someone to carry it."""
        is_due = self.form.wanted and any(each.is_on_the_march for each in self.party)
        return [self._haul(str(pace)) for pace in dividing.PACES] if is_due else []

    def _share(self, character: Character, taker: dividing.Taker) -> Share:
        def in_words(counts: Mapping[str, int]) -> str:
            lots = (
                replace(lot, quantity=counts[lot.ref]) for lot in self.lots if lot.ref in counts
            )
            return dividing.in_words(lots)

        packed = "all of it" if taker.packed == taker.goods else in_words(taker.packed)
        return Share(
            character,
            gets=in_words(taker.goods),
            packed=f"{taker.bag}: {packed}" if taker.packed else "",
            tied_for=in_words(dict.fromkeys(taker.lost_ties, 1)),
            worth=taker.worth,
            before=self._jump(taker.jumper),
            after=self._jump(taker.laden),
            can_try=self._can_try(character),
        )

    def preview(self) -> dict[str, object]:
        if not self.is_settled:
            return {}
        wanted, takers = self.form.wanted, self.takers
        left = dividing.left_over(wanted, takers.values())
        unwanted = dividing.less(self.lots, {lot.ref: lot.quantity for lot in wanted})
        return {
            "shares": [self._share(character, taker) for character, taker in takers.items()],
            "left_out": [c for c in self.party if c not in takers and c.present],
            "has_ties": any(taker.lost_ties for taker in takers.values()),
            "is_anything_given": any(taker.goods for taker in takers.values()),
            "pace": next(each.pace for each in self.hauls if each.how == self.form.answer("how")),
            "left": dividing.in_words(left),
            "left_worth": worth(left),
            "left_weight": Burden.of(left).weight,
            "unwanted": dividing.in_words([*unwanted, *(i for i in self.items if i.is_put_down)]),
            "containers": dividing.in_words(i for i in at_hand(self.items) if i.contents),
        }

    def carry_out(self, shown: str) -> None:
        if shown != self.key:
            raise Stale(NOT_AS_SHOWN)
        hand_out(self.member, source=self.stash, takers=self.takers)


@campaign_view(FORM)
def divide(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    answers = request.POST if request.method == "POST" else None
    division = Division(member, source_or_404(member, ref), answers, request.GET.get("how", ""))
    if division.form.is_valid() and "preview" not in request.POST:
        try:
            with acting(member) as actor:
                as_it_stands = Division(actor, source_or_404(actor, ref), answers)
                as_it_stands.carry_out(text_seen(request, "shown"))
        except Refused as refusal:
            messages.warning(request, str(refusal))
        else:
            return redirect("treasure", member.campaign_id)
    context = {"character": division.stash, "division": division, "form": division.form}
    context["has_changed"] = request.POST.get("standing") not in (None, division.standing)
    return page(request, member, "farledge/pages/divide.html", **context, **division.preview())
