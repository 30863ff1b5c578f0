"""The real settings, with their state in a folder of its own and a fast password hash."""

import atexit
import os
import shutil
import tempfile

os.environ["FARLEDGE_DATA"] = _data = tempfile.mkdtemp(prefix="farledge-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)

from farledge.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
REQUESTS_A_MINUTE = 1_000_000

# On disk, so that a real server can share it.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/tests.sqlite3"}  # noqa: F405
