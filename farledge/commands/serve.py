import socket
from contextlib import suppress

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse

from campaign.rules.errors import Refused
from campaign.services import accounts
from farledge import __version__, database
from farledge.server import network


def _claim(host: str, port: int) -> int:
    """Fail here, in one line, rather than after saying where to find the site."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise Refused(f"Cannot serve on {host}:{port}: {cause}. Try another --port.") from None


def serve(host: str, port: int, workers: int) -> None:
    port = _claim(host, port)
    here = "127.0.0.1" if host in network.EVERYWHERE else network.in_url(host)
    site = settings.SITE_URL or f"http://{here}:{port}"
    lines = [
        f"Farledge {__version__} is at {site}/ (Ctrl-C stops it)",
        f"Its data is in {database.whereabouts()}",
    ]
    if host in network.EVERYWHERE and not settings.SITE_URL:
        addresses = [f"http://{address}:{port}" for address in network.lan_addresses()]
        lines += [f"Phones on this network can use {address}/" for address in addresses]
        lines += [] if addresses else ["This machine does not seem to be on a local network."]
        # Invites carry the address that the GM's own browser uses, so start them on this one.
        site = next(iter(addresses), site)
    if accounts.needs_operator():
        link = site + reverse("setup", args=[accounts.setup_code()])
        lines += ["", "Create your account with this link. It works once:", f"  {link}"]
    print(*lines, sep="\n", flush=True)
    connection.close()
    with database.serving(port), suppress(KeyboardInterrupt):
        uvicorn.run(
            "farledge.asgi:application",
            host=host,
            port=port,
            workers=workers,
            lifespan="on",
            ws="none",
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=1,
            timeout_worker_healthcheck=60,  # a slow computer takes more than the usual 5 s to start
        )
