"""The site, with the baseline beside it."""

from django.http import HttpResponse
from django.template import engines
from django.urls import path

from campaign.models import Campaign, Character, Member
from farledge.urls import urlpatterns as site

PAGE = engines["django"].from_string(
    "<h1>{{ campaign.name }}</h1><p>{{ member.name }}</p>"
    "<ul>{% for each in characters %}<li>{{ each.name }}, {{ each.level }}</li>{% endfor %}</ul>"
)


def baseline(request, pk):
    context = {
        "campaign": Campaign.objects.get(pk=pk),
        "member": Member.objects.get(campaign=pk, user=request.user),
        "characters": Character.objects.filter(campaign=pk)[:12],
    }
    return HttpResponse(PAGE.render(context, request))


urlpatterns = [*site, path("baseline/<int:pk>/", baseline)]
