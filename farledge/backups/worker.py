"""The process that makes one automatic backup, or prints why it could not."""

import os
import sqlite3
import sys
import threading
from pkgutil import resolve_name

import django
from django.db import Error as DatabaseError

from campaign.core.errors import Refused
from farledge.corruption import Damaged


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # the server never writes, so this returns when it has gone
    os._exit(1)


def main() -> str:
    django.setup()
    make = resolve_name("farledge.backups.automatic:make")
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    try:
        make()
    except OSError as error:
        return f"{error.filename or 'A file'}: {error.strerror}."
    except (DatabaseError, sqlite3.Error) as error:
        return f"The database could not be copied: {error}."
    except (Damaged, Refused) as refusal:
        return str(refusal)
    return ""


if __name__ == "__main__":
    sys.stdout.buffer.write((problem := main()).encode(errors="replace"))
    sys.exit(bool(problem))
