"""A person's own preferences, and how word reaches them."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaign.accounts.forms import PreferencesForm
from campaign.accounts.services import set_preferences
from campaign.core.errors import Refused
from campaign.core.http import FORM, NOTHING_CHANGED
from campaign.core.idempotency import writing
from campaign.people.access import signed_in
from farledge.notifications import mail
from farledge.notifications.sending_a_test import try_mail
from farledge.pages.operator import site_report


@require_http_methods(FORM)
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PreferencesForm.of(request, instance=user)
    if form.is_valid():
        with form.showing_refusals():
            address = form.cleaned_data.get("email", "")
            if is_tested := settings.SENDS_MAIL and "test" in request.POST:
                if not address:
                    raise Refused("Give an address to send the test to.", field="email")
                try_mail(user, address)
            with writing():
                if edits := form.edits():
                    set_preferences(user=user, **edits)
                if is_tested or edits.keys() & {"email", "wants_mail"}:
                    mail.start_afresh(user)
            if is_tested:
                is_on = form.cleaned_data.get("wants_mail", True)
                rest = "" if is_on else " You get no other mail until you turn on “Send me mail”."
                messages.success(
                    request, f"Saved. The mail server accepted a test for {address}.{rest}"
                )
            elif edits:
                messages.success(request, "Saved.")
            else:
                messages.info(request, NOTHING_CHANGED)
            return redirect("account")
    problem = mail.problem_of(user) if settings.SENDS_MAIL and user.wants_mail else ""
    context = {"form": form, "mail_problem": problem, "site": site_report(user)}
    return render(request, "farledge/pages/account.html", context)
