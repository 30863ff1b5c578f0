"""The names by which this machine can be reached."""

import socket
from ipaddress import ip_address

import ifaddr

from farledge.environment import HOST

EVERYWHERE = ("0.0.0.0", "::")


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def lan_addresses() -> list[str]:
    """Home networks first: 192.168 is likelier than a container's 172.17."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = (ip_address(text) for text in found if isinstance(text, str))
    usable = [str(a) for a in addresses if not (a.is_loopback or a.is_link_local)]
    return sorted(usable, key=lambda text: (not text.startswith("192.168."), text))


def names_for(host: str) -> list[str]:
    if host not in EVERYWHERE:
        return [in_url(host)]
    name = socket.gethostname().lower()
    return [*lan_addresses(), *filter(HOST.fullmatch, [name, f"{name}.local"])]
