import shutil
import sys
from contextlib import suppress

import httpx
import pytest

from tests.site import LOOPBACK, ROOT, Site, wait_for

BROKEN_ROUTE = """
from django.contrib.auth.decorators import login_not_required
urlpatterns += [path("broken/", login_not_required(lambda request: 1 / 0))]
"""


@pytest.mark.process
def test_runserver_reloads_and_has_debug_pages(tmp_path):
    for folder in ("campaign", "farledge", "jumps", "static", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    site = Site(tmp_path / "data")
    site.launch([sys.executable, shutil.copy(ROOT / "manage.py", tmp_path), "runserver", site.port])

    def get(path):
        with suppress(httpx.TransportError):
            return httpx.get(site.url + path, **LOOPBACK)

    def has_restarted():
        # The reloader misses a change that is made before its first look.
        urls.touch()
        return site.output.count("Its data is in") > 1

    try:
        missing = get("/nowhere/")
        assert "Using the URLconf" in missing.text
        assert "Content-Security-Policy" not in missing.headers
        assert "Content-Security-Policy" in get("/sign-in/").headers
        (tmp_path / "static/css/base.css").write_text("/* edited */")
        assert get("/static/css/base.css").text == "/* edited */"
        urls = tmp_path / "farledge/urls.py"
        urls.write_text(urls.read_text() + BROKEN_ROUTE)
        wait_for(has_restarted)
        assert "ZeroDivisionError" in wait_for(lambda: get("/broken/")).text
    finally:
        site.stop()
