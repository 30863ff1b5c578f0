from collections import Counter

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign import visibility
from campaign.models import Character, Item, Member
from campaign.rules.text import isolated
from campaign.services import equipment, piles
from campaign.services.locking import acting
from campaign.views.access import ACT, FORM, READ, campaign_view, page, revision_seen
from jumps import lookups, queue
from jumps.assessment import visible_gap
from jumps.board import places_at
from jumps.forms.obstacles import BoardForm, NewObstacleForm, ObstacleForm, PickUpForm
from jumps.models import Obstacle
from jumps.services import obstacles
from jumps.views.access import obstacle_or_404


def _left_at(member: Member, obstacle: Obstacle) -> QuerySet[Item]:
    items = Item.objects.filter(left_at=obstacle.ref, character__in=visibility.characters(member))
    return items.select_related("character")


@campaign_view(READ)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = lookups.obstacles(member).order_by("closed", "-pk")
    return page(request, member, "jumps/obstacles.html", obstacles=found)


@campaign_view(FORM, gm=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewObstacleForm.of(request, rule=lookups.version_in_force(member.campaign).rule)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(obstacles.create_obstacle(member, **form.cleaned_data))
    return page(request, member, "jumps/obstacle_form.html", form=form)


@campaign_view(FORM, gm=True)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, rule = obstacle_or_404(member, ref), lookups.version_in_force(member.campaign).rule
    form = ObstacleForm.of(request, instance=obstacle, rule=rule)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as gm:
            return redirect(obstacles.update_obstacle(gm, obstacle=obstacle, **form.edits()))
    return page(request, member, "jumps/obstacle_form.html", form=form, obstacle=obstacle)


@campaign_view(READ)
def board(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    places = places_at(member, obstacle, lookups.version_in_force(member.campaign))
    return page(
        request,
        member,
        "jumps/obstacle.html",
        obstacle=obstacle,
        gap=visible_gap(member, obstacle),
        places=places,
        tally=Counter(place.state for place in places),
        to_go=sum(place.is_to_go for place in places),
        left=_left_at(member, obstacle),
        turned_down=queue.turned_down([member], at=obstacle),
    )


def _ticked(request: HttpRequest, member: Member) -> QuerySet[Character]:
    form = BoardForm(request.POST)
    data = form.cleaned_data if form.is_valid() else {}
    return visibility.characters(member).filter(ref__in=data.get("who", ()))


@campaign_view(ACT, gm=True)
def roll(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    seen = revision_seen(request)
    crossing = obstacles.roll_for(member, obstacle=obstacle, characters=ticked, seen=seen)
    if crossing.skipped:
        messages.warning(request, " ".join(crossing.skipped))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def call(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    called = obstacles.call_on(member, obstacle=obstacle, characters=ticked)
    names = ", ".join(map(isolated, called))
    messages.success(request, f"Called on {names}. Each can roll once without waiting.")
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def cross_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    obstacles.cross_again(member, obstacle=obstacle, seen=revision_seen(request))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacles.reveal_gap(member, obstacle=(obstacle := obstacle_or_404(member, ref)))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def set_closed(request: HttpRequest, member: Member, ref: str, closed: bool) -> HttpResponse:
    return redirect(
        obstacles.update_obstacle(member, obstacle=obstacle_or_404(member, ref), closed=closed)
    )


@campaign_view(FORM)
def pick_up(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    item = _left_at(member, obstacle).filter(ref=item_ref).first()
    if item is None:
        if not (fate := piles.what_became_of(member, item_ref)):
            raise Http404
        messages.warning(request, f"That is no longer lying here. {fate}")
        return redirect(obstacle)
    form = PickUpForm.of(request, member=member, initial={"by": item.character.ref})
    if form.is_valid():
        with form.showing_refusals():
            equipment.pick_up(member, item=item, by=form.cleaned_data["by"])
            return redirect(obstacle)
    return page(request, member, "jumps/pick_up.html", obstacle=obstacle, item=item, form=form)
