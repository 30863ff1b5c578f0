"""Clearing away, a little at a time, what was deleted or left unfinished."""

import logging
import time

from django.db import connection

from campaign.services.clearing import clear_discarded
from farledge.server.work.books import forget_expired

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5


def run_for_ever() -> None:
    while True:
        try:
            forget_expired()
            clear_discarded()
        except Exception as error:  # nothing may stop it for good
            logger.warning("Clearing away is held up: %r", error)
            connection.close()
        time.sleep(ROUND_SECONDS)
