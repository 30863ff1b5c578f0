import segno
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaign.accounts.forms import SignUpForm
from campaign.accounts.views import sign_up_with
from campaign.core.http import ACT, FORM, READ, Gone, is_only_this_machine, page, site_address
from campaign.models import Invite, Member, User
from campaign.people import services
from campaign.people.access import campaign_view, seat_or_404
from campaign.people.forms import InviteForm


@campaign_view(READ)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    seats = member.campaign.members.filter(left_at=None).order_by("-is_gm", "name")
    invites = []
    if member.is_gm:
        for invite in member.campaign.invites.usable().select_related("seat").order_by("-made_at"):
            link = site_address(request) + invite.get_absolute_url()
            code = segno.make_qr(link).svg_data_uri(scale=4, light="#fff")
            invites.append({"invite": invite, "link": link, "qr": code})
    return page(
        request,
        member,
        "campaign/people/people.html",
        seats=seats.prefetch_related("characters"),
        invites=invites,
        form=InviteForm(),
        only_this_machine=is_only_this_machine(site_address(request)),
    )


@campaign_view(ACT, gm=True)
def invite(request: HttpRequest, member: Member, ref: str = "") -> HttpResponse:
    form = InviteForm(request.POST)
    if ref:
        services.make_invite(member, days=services.SEAT_INVITE_DAYS, seat=seat_or_404(member, ref))
    elif form.is_valid():
        services.make_invite(member, days=form.cleaned_data["days"])
    else:
        messages.error(request, "Choose how long the invite should last.")
    return redirect("people", member.campaign_id)


@campaign_view(ACT, gm=True)
def revoke_invite(request: HttpRequest, member: Member, invite_id: int) -> HttpResponse:
    invite = member.campaign.invites.filter(pk=invite_id).first()
    if invite is None:
        raise Gone("That invite is gone", "It has been used or revoked already.")
    services.revoke_invite(member, invite=invite)
    messages.success(request, "That link no longer works.")
    return redirect("people", member.campaign_id)


@campaign_view(ACT, gm=True)
def set_role(request: HttpRequest, member: Member, ref: str, is_gm: bool) -> HttpResponse:
    services.set_role(member, target=seat_or_404(member, ref), is_gm=is_gm)
    return redirect("people", member.campaign_id)


@login_not_required
@require_http_methods(FORM)
def join(request: HttpRequest, code: str) -> HttpResponse:
    invite = Invite.objects.usable().select_related("campaign", "seat").filter(code=code).first()
    if invite is None:
        return render(request, "campaign/people/invite_gone.html", status=404)
    form = SignUpForm.of(request)
    user = request.user if isinstance(request.user, User) else None
    if user and not invite.seat and invite.campaign.members.active().filter(user=user).exists():
        return redirect(invite.campaign)
    if request.method == "POST" and user:
        services.join_campaign(user=user, invite=invite)
        return redirect(invite.campaign)
    if sign_up_with(request, form, invite=invite):
        return redirect(invite.campaign)
    return render(request, "campaign/people/join.html", {"invite": invite, "form": form})
