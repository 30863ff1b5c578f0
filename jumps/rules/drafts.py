"""What a GM has typed in the workshop and not yet saved. It is kept in their session."""

from collections.abc import Collection
from typing import Any, TypedDict

from django.http import HttpRequest

from campaign.models import Member
from campaign.models.fields import REF_LENGTH, new_ref
from jumps.rules.forms import RuleForm
from jumps.rules.rulefile import LARGEST_RULE
from jumps.rules.ruleset import RuleSet


class Draft(TypedDict):
    values: dict[str, Any]
    replacing: str  # the version that was in force when it was begun
    page_id: str


class Drafts:
    def __init__(self, request: HttpRequest, gm: Member, on_offer: Collection[RuleSet]) -> None:
        self.session, self.key = request.session, f"rule draft {gm.campaign_id}"
        self.on_offer = on_offer
        self.page_id = request.POST.get("page_id", "")[:REF_LENGTH] or new_ref()

    def _is_untouched(self, form: RuleForm) -> bool:
        return form.is_valid() and form.rule in self.on_offer

    def kept(self) -> Draft | None:
        draft: Draft | None = self.session.get(self.key)
        return None if draft and self._is_untouched(RuleForm(draft["values"])) else draft

    def keep(self, form: RuleForm, replacing: object) -> None:
        """Every open workshop is sent when the campaign changes, even an untouched one."""
        values = {name: value for name in form.fields if (value := form.data.get(name))}
        if self._is_untouched(form):
            if self.session.get(self.key, {}).get("page_id") == self.page_id:  # edits were undone
                self.discard()
        elif len(str(values)) <= 4 * LARGEST_RULE:
            begun_on = str(replacing)[:REF_LENGTH]
            self.session[self.key] = Draft(values=values, replacing=begun_on, page_id=self.page_id)

    def discard(self) -> None:
        self.session.pop(self.key, None)
