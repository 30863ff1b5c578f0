"""How a form that rolls at once is answered: in the dice box, or else with a page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.base import Form
from campaign.models import Member
from campaign.rules.notation import Notation
from campaign.views.access import page
from campaign.visibility import event_for
from jumps.models import InstantRoll
from jumps.rules.chances import TOO_MANY, chance_of

BOX = "dice-result"


def is_for_the_box(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == BOX


def odds_context(notation: Notation, label: str = "") -> dict[str, Any]:
    chance = chance_of(notation)
    too_many = TOO_MANY if notation.comparison and chance is None else ""
    return {"notation": notation, "label": label, "chance": chance, "too_many": too_many}


def in_the_box(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    return page(request, member, "jumps/dice/answer.html", **context)


def result_in_the_box(request: HttpRequest, member: Member, roll: InstantRoll) -> HttpResponse:
    return in_the_box(request, member, roll=roll, event=event_for(member, roll.entry))


def show_result(request: HttpRequest, roll: InstantRoll) -> HttpResponse:
    if not is_for_the_box(request):
        return redirect(roll)
    # The roll's own member has their next commitment. A repeat is sent to the Location.
    assert roll.requester
    response = result_in_the_box(request, roll.requester, roll)
    response.status_code, response["Location"] = 201, roll.get_absolute_url()
    return response


def show_form(
    request: HttpRequest, member: Member, form: Form, template: str, **context: Any
) -> HttpResponse:
    if is_for_the_box(request):
        return in_the_box(request, member, faults=form.errors)
    return page(request, member, template, form=form, **context)
