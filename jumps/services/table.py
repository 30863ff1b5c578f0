"""Moved to `farledge.services.managing`. Released programs import it from here."""

from farledge.services.managing import (
    delete_account,
    mark_interruption,
    remove_member,
    set_status,
    start_campaign,
)

__all__ = ["delete_account", "mark_interruption", "remove_member", "set_status", "start_campaign"]
