"""What can be done about a roll of any kind."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect

from campaign.models import Member
from campaign.views.access import (
    ACT,
    FORM,
    campaign_view,
    go_back,
    own_address,
    page,
    revision_seen,
)
from jumps.forms.jumps import DeclineForm, VoidForm
from jumps.services.rolls import amending, ending, resolving
from jumps.views.access import request_or_404, roll_or_404


@campaign_view(ACT, gm=True)
def confirm(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return go_back(request, resolving.confirm(member, request_or_404(member, ref)))


@campaign_view(ACT)
def withdraw(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll = request_or_404(member, ref)
    return go_back(request, ending.withdraw(member, roll, roll.reason_to_withdraw(member)))


@campaign_view(FORM, gm=True)
def decline(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll, form = request_or_404(member, ref), DeclineForm.of(request)
    if not form.is_bound and not roll.is_pending:
        return redirect(roll)
    back = own_address(request.GET.get("back", ""))
    if form.is_valid():
        ending.decline(member, roll, form.cleaned_data["reason"])
        messages.success(request, f"You declined {roll.character}'s request.")
        return HttpResponseRedirect(back or member.campaign.get_absolute_url())
    return page(request, member, "jumps/decline.html", roll=roll, form=form, back=back)


@campaign_view(ACT)
def dismiss(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    ending.dismiss(member, request_or_404(member, ref))
    return go_back(request, member.campaign)


@campaign_view(FORM, gm=True)
def void(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll, form = roll_or_404(member, ref), VoidForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            reason = form.cleaned_data["reason"]
            return redirect(amending.void(member, roll, reason, revision_seen(request)))
    return page(request, member, "jumps/void.html", roll=roll, form=form)


@campaign_view(ACT, gm=True)
def roll_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return redirect(amending.roll_again(member, roll_or_404(member, ref), revision_seen(request)))


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return redirect(amending.reveal(member, roll_or_404(member, ref)))
