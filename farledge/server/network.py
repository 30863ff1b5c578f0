"""The addresses and names by which this machine can be reached."""

import socket
from ipaddress import IPv4Address, ip_network

import ifaddr

from farledge.environment import HOST

LAN = "the local network"
EVERYWHERE = ("0.0.0.0", "::")
LOOPBACK = "127.0.0.1"
# Those of RFC 1918, and the shared range of RFC 6598, which Tailscale uses.
PRIVATE = [*map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10"))]


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def addresses_for(host: str) -> list[str]:
    """The addresses that other devices can use. 192.168 is likelier than 172.17, so it is first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    own = {IPv4Address(text) for text in found if isinstance(text, str)}
    if host == LAN:
        own = {address for address in own if any(address in network for network in PRIVATE)}
    usable = [str(a) for a in own if not (a.is_loopback or a.is_link_local)]
    return sorted(usable, key=lambda text: (not text.startswith("192.168."), text))


def is_shared(host: str) -> bool:
    return host in (LAN, *EVERYWHERE)


def names_for(host: str) -> list[str]:
    if not is_shared(host):
        return [in_url(host)]
    name = socket.gethostname().lower()
    return [*addresses_for(host), *filter(HOST.fullmatch, [name, f"{name}.local"])]
