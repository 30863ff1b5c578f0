"""Reading settings from the environment. `farledge.checks` reports the faults that this collects.

A fault never quotes a value, since any of them may hold a password.
"""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import idna
from environ import Env

ESCAPING = "In a user name or password, write / as %2F, # as %23, ? as %3F, [ as %5B and ] as %5D."
NO_DATABASE = {"ENGINE": "django.db.backends.dummy"}
STARTTLS_PORTS, SUBMISSION_PORT, TLS_PORT = (25, 587, 2525, 2587), 587, 465
SMTP = "farledge.notifications.tls.MailBackend"
YES, NO = ("true", "on", "ok", "y", "yes", "1"), ("false", "off", "n", "no", "0", "")
HOST = re.compile(r"\*|[\w.-]+|\[[0-9a-f:.]+\]", re.ASCII)
_NAME_IN_QUERY = re.compile(r"(^|&)(user|password)=[^&]*")


class Fault(NamedTuple):
    variable: str
    cause: str
    hint: str
    is_fatal: bool


def _address(text: str) -> SplitResult | None:
    """Splits an address. None if it cannot, as when a sign in a password ends it early."""
    try:
        url = urlsplit(text)
        rest = url.path + _NAME_IN_QUERY.sub("", url.query) + url.fragment
        return url if url.port != 0 and "@" not in rest else None
    except ValueError:
        return None


def _as_sent(text: str) -> str:
    """A host's name, or an address, as a browser sends it: würfel is xn--wrfel-kva."""

    def encoded(name: re.Match[str]) -> str:
        with suppress(idna.IDNAError):
            return name[0] if name[0].isascii() else idna.encode(name[0], uts46=True).decode()
        return name[0]

    return re.sub(r"[^/:@.]+", encoded, text)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _is_an_origin(text: str) -> bool:
    url = _address(text)
    if url is None or url.username is not None or url.path or url.query or url.fragment:
        return False
    return url.scheme in ("http", "https") and bool(url.hostname) and text.isascii()


class Environment:
    def __init__(self) -> None:
        self.faults: list[Fault] = []

    def fault(self, variable: str, cause: str, hint: str, *, is_fatal: bool = True) -> None:
        self.faults.append(Fault(variable, cause, hint, is_fatal))

    def exactly(self, name: str) -> str:
        """$OTHER stands for that variable only if there is one."""
        value = os.environ.get(name, "")
        return os.environ.get(value[1:], value) if value.startswith("$") else value

    def text(self, name: str) -> str:
        return self.exactly(name).strip()

    def words(self, name: str) -> list[str]:
        return self.text(name).lower().replace(",", " ").split()

    def flag(self, name: str) -> bool:
        if (word := self.text(name).lower()) not in (*YES, *NO):
            self.fault(name, "is neither true nor false", "Write true or false.")
        return word in YES

    def number(self, name: str, usual: int) -> int:
        if re.fullmatch("0*[1-9][0-9]{0,17}", text := self.text(name) or str(usual)):
            return int(text)
        self.fault(name, "is not a whole number above 0", f"Write digits alone, such as {usual}.")
        return usual

    def switched_folder(self, name: str, usual: Path) -> tuple[bool, Path]:
        """Whether it is on, and which folder it is. It holds a path, or any word for off or on."""
        if (word := (text := self.text(name)).lower()) in (*YES, *NO):
            return word in (*YES, ""), usual
        if "://" in text or (path := os.path.expanduser(text)).startswith("~"):
            self.fault(name, "is not a folder on this machine", "Write a folder's path, or off.")
            return False, usual
        return True, Path(path).resolve()

    def hosts(self, name: str) -> list[str]:
        if not all(map(HOST.fullmatch, hosts := [*map(_as_sent, self.words(name))])):
            hint = "Write names with no http:// and no port, such as jump.example.org,192.168.1.20."
            self.fault(name, "holds something that is no host name", hint, is_fatal=False)
        return hosts

    def origins(self, name: str) -> list[str]:
        origins = [_as_sent(word.rstrip("/")) for word in self.words(name)]
        if not all(map(_is_an_origin, origins)):
            hint = "Write each like https://chat.example.org, with no path, and commas between."
            self.fault(name, "holds something that is no address", hint, is_fatal=False)
        return origins

    def site(self, name: str) -> str:
        if not (text := _as_sent(self.text(name).rstrip("/").lower())) or _is_an_origin(text):
            return text
        hint = "It should look like https://jump.example.org, with no path."
        self.fault(name, "is not a site's address", hint)
        return ""

    def _server(
        self, name: str, text: str, schemes: Collection[str], example: str
    ) -> SplitResult | None:
        if (url := _address(text)) is None:
            self.fault(name, "has a port or a password that cannot be read", ESCAPING)
        elif url.scheme not in schemes:
            self.fault(name, "does not begin as it should", f"It should look like {example}.")
        else:
            return url
        return None

    def database(self, name: str) -> dict[str, Any]:
        """A fault gives no database at all, so that nothing is written to the wrong one."""
        if (text := self.text(name)).startswith("sqlite://"):
            config = dict(Env.db_url_config(text))
            if config["NAME"] != ":memory:" and Path(config["NAME"]).parent.is_dir():
                return config
            self.fault(name, "names no file in a folder that exists", "Leave it unset for SQLite.")
            return dict(NO_DATABASE)
        text = text.replace("#", "%23")  # as django-environ does, for a database alone
        # Several hosts, each with a port, are libpq's to read.
        has_several_hosts = re.fullmatch(r"postgres(ql)?://[^/?#]*(:\d+,)[^/?#@]+/[^@]*", text)
        example = "postgres://user:password@host/name"
        if has_several_hosts or self._server(name, text, ("postgres", "postgresql"), example):
            if (config := Env.db_url_config(text))["NAME"] or config.get("OPTIONS"):
                return dict(config)
            self.fault(name, "names no database", f"It should look like {example}.")
        return dict(NO_DATABASE)

    def mail(self, name: str) -> dict[str, Any]:
        text, example = self.text(name), "smtp+tls://user:password@host:587"
        if (url := self._server(name, text, Env.EMAIL_SCHEMES, example)) is None:
            return {}
        config = dict(Env.email_url_config(text))
        if not url.scheme.startswith("smtp"):
            return config
        if not url.hostname:
            self.fault(name, "names no host", f"It should look like {example}.")
        # django-environ takes smtps for STARTTLS, which it can mean only on that protocol's ports.
        if url.scheme == "smtp+ssl" or (url.scheme == "smtps" and url.port not in STARTTLS_PORTS):
            port = url.port or TLS_PORT
            config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True, "EMAIL_PORT": port}
        elif url.port == TLS_PORT and not config.get("EMAIL_USE_SSL"):
            self.fault(name, "has port 465, which needs TLS at once", "Begin it with smtps://.")
        elif not config.get("EMAIL_USE_SSL"):
            needs_tls = url.password and not _is_loopback(url.hostname or "")
            if needs_tls or config.get("EMAIL_USE_TLS"):
                config |= {"EMAIL_USE_TLS": True, "EMAIL_PORT": url.port or SUBMISSION_PORT}
        return config | {"EMAIL_BACKEND": SMTP}

    def sender(self, name: str, usual: str) -> str:
        if (text := self.text(name)) and ("@" not in parseaddr(text)[1] or not text.isprintable()):
            self.fault(name, "is not a mail address", "Write one like Farledge <gm@example.org>.")
        return text or usual
