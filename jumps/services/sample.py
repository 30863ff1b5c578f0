"""Moved to `farledge.services.sample`. Released programs import it from here."""

from farledge.services.sample import add_sample_campaign

__all__ = ["add_sample_campaign"]
