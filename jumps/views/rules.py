"""The rule in force, the workshop that changes it, and rules side by side."""

from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.models import Character, Member
from campaign.rules.load import Jumper
from campaign.views.access import FORM, READ, attachment, campaign_view, page
from jumps import charts, lookups
from jumps.assessment import assess
from jumps.forms.comparison import ComparisonForm
from jumps.forms.workshop import RuleForm, RuleUploadForm, form_values
from jumps.models import RuleVersion
from jumps.rules.comparison import AVERAGE_FIGHTER, WORLD_RECORDS, sweep
from jumps.rules.plan import Terms
from jumps.rules.rulefile import PRESETS, preset
from jumps.rules.ruleset import KINDS, RuleSet
from jumps.services.rules import save_rule

MOST_SHOWN = 30
USUAL_PIT = Decimal(10)


def _version(member: Member, number: int | None) -> RuleVersion:
    if number is None:
        return lookups.version_in_force(member.campaign)
    return get_object_or_404(member.campaign.rule_versions, number=number)


def _party(member: Member) -> list[Character]:
    return [
        character
        for character in lookups.party(member)
        if character.is_active and character.can_jump
    ]


def _jumpers(member: Member, party: list[Character]) -> list[tuple[str, Jumper]]:
    average = Jumper.of(AVERAGE_FIGHTER, member.campaign.carrying)
    return [(c.name, c.jumper()) for c in party[:MOST_SHOWN]] or [(average.sheet.name, average)]


def _on_offer(member: Member) -> dict[str, tuple[str, RuleSet]]:
    versions = member.campaign.rule_versions.order_by("-number")[:5]
    own = {f"v{v.number}": (f"Ours: {v}", v.rule) for v in versions}
    return own | {name: (preset(name).name, preset(name)) for name in PRESETS}


@campaign_view(READ)
def rules(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    version = _version(member, number)
    numbers = list(
        member.campaign.rule_versions.order_by("number").values_list("number", flat=True)
    )
    context = {"version": version, "rule": version.rule, "numbers": numbers}
    return page(request, member, "jumps/rules.html", **context)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = _version(member, number)
    headers = attachment(version.rule.name, "toml")
    return HttpResponse(version.toml, content_type="application/toml", headers=headers)


def _effect(member: Member, now: RuleSet, draft: RuleSet) -> dict[str, Any]:
    kinds = [kind for kind in KINDS if kind in now.kinds + draft.kinds]
    rows = [
        (name, [[assess(jumper, rule, Terms(kind)) for rule in (now, draft)] for kind in kinds])
        for name, jumper in _jumpers(member, _party(member))
    ]
    return {"kinds": kinds, "rows": rows}


@campaign_view(FORM, gm=True)
def workshop(request: HttpRequest, member: Member) -> HttpResponse:
    current, offered = _version(member, None), _on_offer(member)
    start = request.GET.get("start", f"v{current.number}")
    if start not in offered:
        raise Http404
    form, upload = RuleForm(form_values(offered[start][1])), RuleUploadForm()
    if "upload" in request.POST:
        if (upload := RuleUploadForm.of(request)).is_valid():
            form = RuleForm(form_values(upload.rule))
    elif request.method == "POST":
        form = RuleForm(request.POST)
    seen = request.POST.get("replacing", "")[:9]
    replacing = int(seen) if seen.isdecimal() else current.number
    if form.is_valid() and "save" in request.POST:
        with form.showing_refusals():
            version = save_rule(member, rule=form.rule, replacing=replacing)
            messages.success(request, f"{version} is now in force.")
            return redirect("rules", member.campaign_id)
        replacing = current.number
    effect = _effect(member, current.rule, form.rule) if form.is_valid() else None
    context = {"form": form, "upload": upload, "offered": offered, "start": start}
    return page(
        request, member, "jumps/workshop.html", **context, effect=effect, replacing=replacing
    )


def _comparison(
    jumpers: list[tuple[str, Jumper]], rules: list[tuple[str, RuleSet]], terms: Terms, gap: Decimal
) -> dict[str, Any]:
    rows = [(name, [assess(j, rule, terms, gap) for _, rule in rules]) for name, j in jumpers]
    record = WORLD_RECORDS[terms.kind]
    reaches = [cell.plan.longest for _, cells in rows for cell in cells if cell.plan]
    longest = max(gap, record, *reaches) * Decimal("1.04")
    panels = [
        (
            title,
            [
                (name, cells[n], (plan := cells[n].plan) and charts.span(plan, longest))
                for name, cells in rows
            ],
        )
        for n, (title, _) in enumerate(rules)
    ]
    marks = {
        "scale": charts.scale(longest),
        "gap_x": charts.mark(gap, longest),
        "record_x": charts.mark(record, longest),
    }
    return {
        "rows": rows,
        "panels": panels,
        "gap": gap,
        "kind": terms.kind,
        "record": record,
        **marks,
    }


@campaign_view(READ)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    offered, party = _on_offer(member), _party(member)
    ours, (_, in_force) = next(iter(offered.items()))
    others = [name for name in PRESETS if preset(name) != in_force]
    usual = {"rules": [ours, *others], "kind": "running", "gap": USUAL_PIT, "across": "party"}
    titles = {key: title for key, (title, _) in offered.items()}
    form, context = ComparisonForm(request.GET or usual, rules=titles, party=party), {}
    if form.is_valid():
        data = form.cleaned_data
        chosen = [character for character in party if character.ref == data["who"]]
        if data["across"] == "party":
            jumpers = _jumpers(member, chosen or party)
        else:
            jumpers = sweep(_jumpers(member, chosen)[0][1], data["across"])
        compared = [offered[key] for key in data["rules"]]
        context = _comparison(jumpers, compared, Terms(data["kind"]), data["gap"])
    return page(request, member, "jumps/compare.html", form=form, in_force=ours, **context)
