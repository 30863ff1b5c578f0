from typing import Any

from django.core.management.commands import runserver
from django.utils import autoreload

from farledge.commands.installation import prepare
from farledge.commands.serve import serve


class Command(runserver.Command):
    """Django's reloader around the real server, since Django's own cannot keep pages live."""

    help = "Serve the site for development, with reloading and debug pages."
    addr: str
    port: str

    def inner_run(self, *args: Any, **options: Any) -> None:
        autoreload.raise_last_exception()
        self.check()
        prepare()
        serve(self.addr, int(self.port), workers=1)
