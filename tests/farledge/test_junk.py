"""Junk in every field of every form is never a server error."""

import re

import pytest
from django.db import transaction

from tests.cast import client_for, text_of
from tests.scene import EXPECTED

JUNK = ["", "\0", "-1", "9" * 30, "é" * 3000, "1e999", "²"]
ALSO_READ = ("who", "do", "days", "reading", "start", "before")
# Junk in any of these keeps a form from acting on the rest.
STOP_SHORT = ("preview", "leave_instead", "upload", "form_key", "seen")


@pytest.fixture(scope="module")
def forms(staged):
    """Each page's path, with the names of its fields."""
    cast, scene = staged
    gm, found = client_for(cast.gm), []
    for route in EXPECTED:
        if not route.name.startswith(("api:", "sign-out")):
            with transaction.atomic():
                page = text_of(gm.get(path := route.path(scene)))
                found.append((path, [*re.findall(r'name="([\w.-]+)"', page), *ALSO_READ]))
                transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("junk", JUNK, ids=lambda junk: repr(junk[:5]))
def test_junk_is_never_a_server_error(db, staged, forms, junk):
    gm = client_for(staged[0].gm)
    for path, names in forms:
        posted = dict.fromkeys(names, junk)
        acted_on = {name: junk for name in names if name not in STOP_SHORT}
        with transaction.atomic():
            for response in (gm.get(path, posted), gm.post(path, posted), gm.post(path, acted_on)):
                assert response.status_code < 500, path
            transaction.set_rollback(True)
