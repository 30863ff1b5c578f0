from collections.abc import Mapping

from django.core.exceptions import PermissionDenied

from campaign.core.locking import acting
from campaign.log import visibility
from campaign.log.services import tell_open_pages
from campaign.models import Character, Member
from campaign.sheets.access import NOT_YOURS


def set_presence(member: Member, *, present: Mapping[str, bool]) -> list[Character]:
    """Says whether each is here, by their refs, and returns those whom that switched.

    No roll depends on it, so it is not recorded.
    """
    with acting(member) as actor:
        rows = visibility.characters(actor).filter(ref__in=present)
        switched = [each for each in rows if each.present != present[each.ref]]
        for character in switched:
            if not character.is_editable_by(actor):
                raise PermissionDenied(NOT_YOURS)
            character.present = not character.present
        if switched:
            Character.objects.bulk_update(switched, ["present"])
            tell_open_pages(actor.campaign_id, gms_only=all(each.is_hidden for each in switched))
        return switched
