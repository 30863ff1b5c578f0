"""Moved to `farledge.notifications.webhooks`. Released programs import it from here."""

from farledge.notifications.webhooks import set_webhook

__all__ = ["set_webhook"]
