from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.core.http import FORM, page, revision_seen
from campaign.models import Member
from campaign.nights import services
from campaign.nights.forms import RenameNightForm, StartNightForm
from campaign.nights.lookups import Nights
from campaign.party.roster import here_or_away
from campaign.people.access import campaign_view


@campaign_view(FORM, gm=True)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    form = StartNightForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            services.start_night(member, seen=revision_seen(request), **form.cleaned_data)
            # An open table has someone away, and other people tonight.
            is_open = any(each.is_away for each in here_or_away(member) if each.is_a_companion)
            return redirect("party" if is_open else "table", member.campaign_id)
    return page(request, member, "campaign/nights/start.html", form=form)


@campaign_view(FORM, gm=True)
def rename(request: HttpRequest, member: Member, seq: int) -> HttpResponse:
    entry = get_object_or_404(member.campaign.entries, seq=seq)
    night = Nights(member.campaign).night_of(member, entry)
    form = RenameNightForm.of(request, initial={"name": night.name})
    if form.is_valid():
        with form.showing_refusals():
            seen = revision_seen(request)
            services.rename_night(member, entry=entry, seen=seen, **form.cleaned_data)
            return redirect("nights", member.campaign_id)
    return page(request, member, "campaign/nights/rename.html", form=form, night=night)
