import errno
import socket
import sys
from contextlib import suppress

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse
from uvicorn.supervisors import Multiprocess

from campaign.accounts.services import needs_operator, setup_code
from campaign.core.errors import Refused
from farledge import __version__, database
from farledge.server import network


def _bind(address: str, port: int) -> socket.socket:
    """Binds a socket, but does not listen yet. asyncio turns Nagle off only if told it is TCP."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    bound = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":  # where it would let two servers share a port
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    bound.bind((address, port))
    return bound


def _sockets_for(host: str, port: int) -> list[socket.socket]:
    """Fail here, in one line, rather than after saying where to find the site."""
    is_lan, sockets = host == network.LAN, list[socket.socket]()
    for address in [network.LOOPBACK, *network.addresses_for(host)] if is_lan else [host]:
        try:
            sockets.append(_bind(address, port))
        except OSError as error:
            if not (sockets and error.errno == errno.EADDRNOTAVAIL):  # an adapter that is down
                cause = error.strerror
                raise Refused(
                    f"Cannot serve on {address}:{port}: {cause}. Try another --port."
                ) from None
        port = sockets[0].getsockname()[1]
    return sockets


def _greeting(host: str, port: int) -> list[str]:
    here = network.LOOPBACK if network.is_shared(host) else network.in_url(host)
    site = settings.SITE_URL or f"http://{here}:{port}"
    lines = [
        f"Farledge {__version__} is at {site}/ (Ctrl-C stops it)",
        f"Its data is in {database.whereabouts()}",
    ]
    if network.is_shared(host) and not settings.SITE_URL:
        addresses = [f"http://{address}:{port}" for address in network.addresses_for(host)]
        lines += [f"Phones on this network can use {address}/" for address in addresses]
        lines += [] if addresses else ["This machine does not seem to be on a private network."]
        # Invites carry the address that the GM's own browser uses, so start them on this one.
        site = next(iter(addresses), site)
    if needs_operator():
        link = site + reverse("setup", args=[setup_code()])
        lines += ["", "Create your account with this link. It works once:", f"  {link}"]
    return lines


def serve(host: str, port: int, workers: int) -> None:
    database.check_pages()
    sockets = _sockets_for(host, port)
    port = sockets[0].getsockname()[1]
    print(*_greeting(host, port), sep="\n", flush=True)
    connection.close()
    config = uvicorn.Config(
        "farledge.asgi:application",
        workers=workers,
        lifespan="on",
        ws="none",
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=1,
        timeout_worker_healthcheck=60,  # a slow computer takes more than the usual 5 s to start
    )
    with database.serving(port), suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, sockets).run()
        else:
            uvicorn.Server(config).run(sockets)
