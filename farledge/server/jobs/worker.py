"""The process that answers long requests, one at a time. It ends when its server does."""

import logging
import os
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from pickle import UnpicklingError
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.core.wsgi import get_wsgi_application
from django.db import Error as DatabaseError
from django.template.loader import get_template
from django.urls import reverse
from more_itertools import constrained_batches

from campaign.core.progress import Progress, reporting_to
from farledge.server.jobs import messages
from farledge.server.jobs.messages import CHUNK, End, Head

logger = logging.getLogger(__name__)

REPORT_SECONDS = 0.2


class Worker:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self.requests, self.answers, self.reported_at = requests, answers, 0.0
        self.site: Any = get_wsgi_application()
        # Django loads these when they are first used, and now nobody is waiting.
        reverse("home")
        get_template("farledge/page.html")

    def hear(self) -> Any:
        try:
            return messages.receive(self.requests)
        except (EOFError, UnpicklingError):
            sys.exit()

    def tell(self, message: object) -> None:
        try:
            messages.send(self.answers, message)
        except OSError:
            os._exit(1)  # an exception would be taken for a fault in the view

    def report(self, progress: Progress) -> None:
        if time.monotonic() - self.reported_at > REPORT_SECONDS:
            self.reported_at = time.monotonic()
            self.tell(progress)

    def begin(self, status: str, headers: list[tuple[str, str]]) -> None:
        self.tell(Head(int(status[:3]), headers))

    def pass_on(self, content: Iterable[bytes]) -> End:
        try:
            for pieces in constrained_batches(content, CHUNK, strict=False):
                self.tell(b"".join(pieces))
        except (PermissionDenied, DatabaseError) as error:
            logger.warning("A download was broken off: %s", error)
            return End(is_whole=False)
        return End(is_whole=True)

    def answer(self) -> None:
        variables = self.hear()
        with SpooledTemporaryFile(CHUNK) as body, reporting_to(self.report):
            while chunk := self.hear():
                body.write(chunk)
            body.seek(0)
            with closing(self.site(variables | {"wsgi.input": body}, self.begin)) as content:
                end = self.pass_on(() if variables["REQUEST_METHOD"] == "HEAD" else content)
        self.tell(end)


if __name__ == "__main__":
    # Only messages may go down the pipe, whatever a library prints.
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    worker = Worker(sys.stdin.buffer, pipe)
    while True:
        worker.answer()
