"""Moved to `farledge.services.management`. Released programs import it from here."""

from farledge.services.management import (
    delete_account,
    mark_interruption,
    remove_member,
    set_status,
    start_campaign,
)

__all__ = ["delete_account", "mark_interruption", "remove_member", "set_status", "start_campaign"]
