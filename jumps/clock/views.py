"""The clock's buttons on the table, and the forms behind them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.http import ACT, FORM, go_back, page, revision_seen, text_seen
from campaign.core.locking import acting
from campaign.models import Member
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from jumps.clock import services, timers
from jumps.clock.forms import DaysForm, TimerForm, TurnsForm, WanderingForm
from jumps.clock.lookups import Party, clock_of


@campaign_view(ACT, gm=True)
def show(request: HttpRequest, member: Member, shown: bool) -> HttpResponse:
    services.show_clock(member, shown=shown)
    return redirect(member.campaign)


@campaign_view(ACT, gm=True)
def next_turn(request: HttpRequest, member: Member) -> HttpResponse:
    services.pass_turns(member, rest="rest" in request.POST, seen=revision_seen(request))
    return go_back(request, member.campaign)


@campaign_view(FORM, gm=True)
def turns(request: HttpRequest, member: Member) -> HttpResponse:
    form = TurnsForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            passed = services.pass_turns(member, seen=revision_seen(request), **form.cleaned_data)
            if passed < (asked := form.cleaned_data["turns"]):
                messages.info(request, f"The clock stopped after {passed} of the {asked} turns.")
            return redirect(member.campaign)
    clock = clock_of(member.campaign)
    return page(request, member, "jumps/clock/turns.html", form=form, clock=clock)


@campaign_view(FORM, gm=True)
def days(request: HttpRequest, member: Member) -> HttpResponse:
    """With JavaScript, the plan follows the form as it is filled in."""
    form = DaysForm(request.GET) if "days" in request.GET else DaysForm.of(request)
    if form.is_valid() and request.method == "POST":
        with form.showing_refusals():
            seen, shown = revision_seen(request), text_seen(request, "shown")
            passed = services.pass_days(member, seen=seen, shown=shown, **form.cleaned_data)
            messages.success(request, passed.sentence())
            return redirect(member.campaign)
    data = getattr(form, "cleaned_data", {"eat": True})
    days, rest, eat = data.get("days", 1), data.get("rest", False), data["eat"]
    plan = services.DayPlan.of(Party.of(member), days=days, rest=rest, eat=eat)
    return page(request, member, "jumps/clock/days.html", form=form, plan=plan, rest=rest)


@campaign_view(ACT, gm=True)
def take_back(request: HttpRequest, member: Member) -> HttpResponse:
    services.take_back(member, seen=revision_seen(request))
    return go_back(request, member.campaign)


@campaign_view(ACT, gm=True)
def dismiss_alerts(request: HttpRequest, member: Member) -> HttpResponse:
    services.dismiss_alerts(member, seen=revision_seen(request))
    return go_back(request, member.campaign)


@campaign_view(FORM, gm=True)
def wandering(request: HttpRequest, member: Member) -> HttpResponse:
    form = WanderingForm.of(request, instance=member.campaign)
    if form.is_valid():
        with form.showing_refusals(), acting(member, as_gm=True) as gm:
            if edits := form.edits():
                services.set_wandering(gm, **edits)
                messages.success(request, "The wandering checks are changed.")
            return redirect(member.campaign)
    return page(request, member, "jumps/clock/wandering.html", form=form)


@campaign_view(FORM)
def new_timer(request: HttpRequest, member: Member) -> HttpResponse:
    form = TimerForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            timers.start_timer(member, **form.cleaned_data)
            return redirect(member.campaign)
    return page(request, member, "jumps/clock/timer.html", form=form)


@campaign_view(ACT)
def light(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    said = timers.light(member, character=character, ref=item_ref, seen=revision_seen(request))
    if request.POST.get("back") != member.campaign.get_absolute_url():  # the table shows it
        messages.success(request, said)
    return go_back(request, character)


@campaign_view(ACT)
def end_timer(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    timers.end_timer(member, ref=ref)
    return go_back(request, member.campaign)


@campaign_view(ACT)
def set_burning(request: HttpRequest, member: Member, ref: str, burning: bool) -> HttpResponse:
    timers.set_burning(member, ref=ref, burning=burning)
    return go_back(request, member.campaign)
