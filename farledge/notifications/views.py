from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from campaign.accounts.services import set_preferences
from campaign.core.errors import Stale
from campaign.core.http import ACT, FORM, Gone, address_warning, go_back, page, site_address
from campaign.models import Member
from campaign.people.access import campaign_view, report_success, seat_or_404
from farledge.notifications import reminders, unsubscribing, webhooks
from farledge.notifications.forms import WebhookForm
from farledge.notifications.sending_a_test import try_webhook
from jumps.models import Channel

TEST_ARRIVED = "Discord took the test message."


@campaign_view(FORM, gm=True)
def webhook(request: HttpRequest, member: Member) -> HttpResponse:
    form, site = WebhookForm.of(request, webhook=webhooks.webhook_of(member)), site_address(request)
    if form.is_valid():
        with form.showing_refusals():
            address, thread = form.cleaned_data["address"], form.cleaned_data["thread"]
            if "test" in request.POST:
                columns = {"thread_id": thread.id, "thread_name": thread.name}
                thread = try_webhook(member, Channel(address=address, site=site, **columns))
            skip = form.cleaned_data.get("backlog") == "skip"
            webhooks.set_webhook(
                member, address=address, site=site, thread=thread, skip_waiting=skip
            )
            if "test" in request.POST:
                messages.success(request, f"{TEST_ARRIVED} Requests and results will follow.")
            else:
                report_success(request, member, "Requests and results will now go to Discord.")
            return redirect("settings", member.campaign_id)
    context = {"form": form, "webhook": form.webhook, "address_warning": address_warning(site)}
    return page(request, member, "farledge/notifications/webhook.html", **context)


@campaign_view(ACT, gm=True)
def test_webhook(request: HttpRequest, member: Member) -> HttpResponse:
    if (channel := webhooks.webhook_of(member)) is None:
        raise Stale("The webhook has been removed.")
    webhooks.mark_working(member, tested=channel, thread=try_webhook(member, channel))
    messages.success(request, TEST_ARRIVED)
    return redirect("settings", member.campaign_id)


@campaign_view(ACT, gm=True)
def remove_webhook(request: HttpRequest, member: Member) -> HttpResponse:
    webhooks.set_webhook(member, address="", site="")
    return redirect("settings", member.campaign_id)


@campaign_view(ACT, gm=True)
def forget_skipped(request: HttpRequest, member: Member) -> HttpResponse:
    webhooks.forget_skipped(member)
    return go_back(request, member.campaign)


@campaign_view(ACT, gm=True)
def remind(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    target = seat_or_404(member, ref)
    ways = " and ".join(reminders.remind(member, target=target).ways)
    messages.success(request, f"{target} will be reminded by {ways}.")
    return go_back(request, member.campaign)


@login_not_required
@csrf_exempt  # a mail provider posts with no cookie; the address itself is the proof
@never_cache
@require_http_methods(FORM)
def unsubscribe(request: HttpRequest, user_id: int, code: str) -> HttpResponse:
    """Stops a user's mail. Only a POST acts, since scanners open links. It must not redirect."""
    if (user := unsubscribing.user_for(user_id, code)) is None:
        detail = "It is cut short, or that address is no longer on the account."
        raise Gone("This link does not work", f"{detail} Sign in to choose what mail you get.")
    if request.method == "POST":
        set_preferences(user=user, wants_mail=False)
    is_stopped = request.method == "POST" or not user.wants_mail
    context = {"address": user.email, "is_stopped": is_stopped}
    return render(request, "farledge/notifications/unsubscribe.html", context)
