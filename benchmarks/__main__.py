import os
import sys
import tempfile
from importlib import import_module

import django
from django.core.management import call_command

NAMES = ("odds", "chances", "pages", "live", "history", "processes", "visit")

with tempfile.TemporaryDirectory() as data:
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(FARLEDGE_DATA=data, DJANGO_SETTINGS_MODULE="benchmarks.settings")
    django.setup()
    call_command("migrate", verbosity=0)
    for name in sys.argv[1:] or NAMES:
        print(f"\n{name}", flush=True)
        import_module(f"benchmarks.{name}").run()
