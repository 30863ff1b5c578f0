"""The rule in force, and the workshop that changes it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.core.http import FORM, READ, attachment, number_seen, page
from campaign.models import Member
from campaign.people.access import campaign_view
from campaign.sheets.rule_tables import current_tables
from jumps.models import RuleVersion
from jumps.obstacles.kinds import KINDS
from jumps.obstacles.kinds.check import Check
from jumps.rules import services
from jumps.rules.comparing import (
    draft_against,
    on_offer,
)
from jumps.rules.drafts import Drafts, fingerprint
from jumps.rules.forms import (
    DraftComparisonForm,
    RuleForm,
    RuleUploadForm,
    form_values,
)
from jumps.rules.rulefile import has_changed_figures
from jumps.rules.services import save_rule


def _version(member: Member, number: int | None) -> RuleVersion:
    if number is None:
        return services.version_in_force(member.campaign)
    return get_object_or_404(member.campaign.rule_versions, number=number)


@campaign_view(READ)
def rules(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    version = _version(member, number)
    numbers = list(
        member.campaign.rule_versions.order_by("number").values_list("number", flat=True)
    )
    context = {"version": version, "rule": version.rule, "numbers": numbers}
    context["is_changed"] = has_changed_figures(version.rule)
    tables = current_tables()
    checks = {kind.words.noun: kind for kind in KINDS.values() if isinstance(kind, Check)}
    context["checks"] = [(kind, kind.table(tables)) for kind in checks.values()]
    loads = (kind.table(tables).load for kind in checks.values())
    context["bands"] = list(zip(("second", "third", "fourth"), *loads, strict=True))
    context["points_on_a_percentile"] = tables.points[100]
    return page(request, member, "jumps/rules/rules.html", **context)


@campaign_view(READ)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    """Links to this have been posted."""
    return redirect("workshop" if member.is_gm else "rules", member.campaign_id)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = _version(member, number)
    headers = attachment(version.rule.name, "toml")
    return HttpResponse(version.toml, content_type="application/toml", headers=headers)


@campaign_view(FORM, gm=True)
def workshop(request: HttpRequest, member: Member) -> HttpResponse:
    current, offered = _version(member, None), on_offer(member)
    drafts = Drafts(request, member, on_offer=[rule for _, rule in offered.values()])
    start = request.GET.get("start", f"v{current.number}")
    if start not in offered:
        raise Http404
    if "discard" in request.POST:
        drafts.discard()
        return redirect("workshop", member.campaign_id)
    form, upload = RuleForm(form_values(offered[start][1])), RuleUploadForm()
    replacing = request.POST.get("replacing", current.number)
    draft = drafts.kept() if request.method == "GET" else None
    is_resumed = draft is not None and request.GET.get("start") in (None, draft["start"])
    if request.method == "POST":
        form = RuleForm(request.POST)
        if "upload" in request.POST and (upload := RuleUploadForm.of(request)).is_valid():
            form = RuleForm(form_values(upload.rule))
        drafts.keep(form, replacing)
    elif draft and is_resumed:
        form, replacing = RuleForm(draft["values"]), draft["replacing"]
    if form.is_valid() and "save" in request.POST:
        with form.showing_refusals():
            version = save_rule(member, rule=form.rule, replacing=number_seen(request, "replacing"))
            drafts.discard()
            messages.success(request, f"{version} is now in force.")
            return redirect("rules", member.campaign_id)
        replacing = current.number
    chart, effect = DraftComparisonForm(request.POST, rules=offered), None
    if form.is_valid() and chart.is_valid():
        effect = draft_against(member, form.rule, **chart.cleaned_data)
    context = {"form": form, "upload": upload, "offered": offered, "start": start, "versus": chart}
    context |= {"effect": effect, "replacing": replacing, "fingerprint": fingerprint(form)}
    context |= {"draft": draft, "is_resumed": is_resumed}
    return page(request, member, "jumps/rules/workshop.html", **context)
