"""What a GM has typed in the workshop and not yet saved. It is kept in their session."""

from collections.abc import Collection
from typing import Any, TypedDict

from django.http import HttpRequest

from campaign.log.chain import digest
from campaign.models import Member
from campaign.models.fields import REF_LENGTH
from jumps.rules.forms import RuleForm
from jumps.rules.rulefile import LARGEST_RULE, write_rule
from jumps.rules.ruleset import RuleSet


class Draft(TypedDict):
    values: dict[str, Any]
    replacing: str  # the version that was in force when it was begun
    start: str  # the rule that it was begun from, if that was chosen


def _values(form: RuleForm) -> dict[str, Any]:
    return {name: value for name in form.fields if (value := form.data.get(name))}


def fingerprint(form: RuleForm) -> str:
    """A page sends this back, which shows whether anything has been typed into it since."""
    return digest(write_rule(form.rule) if form.is_valid() else str(_values(form)))


class Drafts:
    def __init__(self, request: HttpRequest, gm: Member, on_offer: Collection[RuleSet]) -> None:
        self.request, self.key = request, f"rule draft {gm.campaign_id}"
        self.on_offer = on_offer

    def _is_untouched(self, form: RuleForm) -> bool:
        return form.is_valid() and form.rule in self.on_offer

    def kept(self) -> Draft | None:
        draft: Draft | None = self.request.session.get(self.key)
        return None if draft and self._is_untouched(RuleForm(draft["values"])) else draft

    def keep(self, form: RuleForm, replacing: object) -> None:
        """Every open workshop is sent when the campaign changes, but only an edit counts."""
        request, values = self.request, _values(form)
        is_edited = fingerprint(form) != request.POST.get("fingerprint")
        if is_edited and len(str(values)) <= 4 * LARGEST_RULE:
            begun_on, start = str(replacing)[:REF_LENGTH], request.GET.get("start", "")
            request.session[self.key] = Draft(values=values, replacing=begun_on, start=start)

    def discard(self) -> None:
        self.request.session.pop(self.key, None)
