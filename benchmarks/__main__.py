import argparse
import os
import tempfile
from contextlib import ExitStack
from importlib import import_module

import django
from django.core.management import call_command

from tests.postgres import own_postgres

NAMES = (
    "odds",
    "chances",
    "pages",
    "table",
    "clock",
    "live",
    "history",
    "audit",
    "verifying",
    "processes",
    "visit",
    "bystander",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", default=NAMES)
parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
options = parser.parse_args()

with ExitStack() as stack:
    os.environ.pop("DATABASE_URL", None)
    if options.postgres:
        os.environ["DATABASE_URL"] = stack.enter_context(own_postgres()).url
    data = stack.enter_context(tempfile.TemporaryDirectory())
    os.environ.update(FARLEDGE_DATA=data, DJANGO_SETTINGS_MODULE="benchmarks.settings")
    django.setup()
    call_command("migrate", verbosity=0)
    for name in options.names:
        print(f"\n{name}", flush=True)
        import_module(f"benchmarks.{name}").run()
