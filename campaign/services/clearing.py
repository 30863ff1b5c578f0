"""Clearing away a campaign that is out of sight: one that was purged, or never finished."""

from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Model
from django.utils import timezone
from more_itertools import chunked

from campaign.models import Campaign, Entry, Item, Work
from campaign.services.steps import Steps

ROWS_A_STEP = 50
ROWS_READ_AT_ONCE = 5000
FEW_ROWS = 300


def _holders(model: type[Model]) -> dict[Any, str]:
    """The other models that it points to, with the first field that does."""
    keys = (field for field in reversed(model._meta.fields) if field.is_relation)
    return {key.related_model: key.name for key in keys if key.related_model is not model}


def _parts() -> list[tuple[type[Model], str]]:
    """Each model that a campaign holds, and the way from it to the campaign. Dependents first."""
    ways: dict[Any, str] = {Campaign: "pk"}
    for model in TopologicalSorter({m: _holders(m) for m in apps.get_models()}).static_order():
        found = (f"{key}__{ways[to]}" for to, key in _holders(model).items() if to in ways)
        if way := min(found, key=lambda way: way.count("__"), default=""):
            ways[model] = way
    return list(reversed(ways.items()))


def _clear(campaign_id: int) -> None:
    steps = Steps()
    for model, way in _parts():
        rows = model._base_manager.order_by()
        theirs = rows.filter(**{way: campaign_id}).values_list("pk", flat=True)
        while keys := list(theirs[:ROWS_READ_AT_ONCE]):
            for some in chunked(keys, ROWS_A_STEP):
                with steps.step():
                    rows.filter(pk__in=some).delete()


def discard(campaign_id: int) -> None:
    """It goes out of sight. `clear_discarded` sees to one that is large, or still being read."""
    Campaign.everything.filter(pk=campaign_id).update(clear_after=timezone.now())
    entries = Entry.objects.filter(campaign=campaign_id)
    items = Item.objects.filter(character__campaign=campaign_id)
    readers = Work.objects.under_way().filter(campaign=campaign_id)
    if not (entries[FEW_ROWS:].exists() or items[FEW_ROWS:].exists() or readers.exists()):
        _clear(campaign_id)


def clear_discarded() -> None:
    """A download that has begun may finish, since it may be a GM's last copy."""
    due = Campaign.everything.filter(clear_after__lte=timezone.now())
    due = due.exclude(work__in=Work.objects.under_way())
    # In no order, so that one which cannot be cleared does not hold up the rest for good.
    for campaign_id in due.order_by("?").values_list("pk", flat=True):
        _clear(campaign_id)
