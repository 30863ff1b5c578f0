"""What import-linter cannot see: settings and templates."""

import re

import pytest
from django.conf import settings
from django.template.backends.django import get_installed_libraries

from tests.site import ROOT

ABOVE = {"campaign": ("jumps", "farledge"), "jumps": ("farledge",)}


def test_no_tag_is_built_in():
    assert "builtins" not in settings.TEMPLATES[0]["OPTIONS"]


@pytest.mark.parametrize("app", ABOVE)
def test_an_apps_templates_use_nothing_from_above_it(app):
    libraries, used = get_installed_libraries(), set()
    for template in (ROOT / "templates" / app).rglob("*.html"):
        text = template.read_text()
        loaded = " ".join(re.findall(r"{% load (.*?) %}", text)).split()
        used |= {libraries[name] for name in loaded}
        used |= set(re.findall(r'{% (?:include|extends) "(.*?)"', text))
    assert any(name.startswith(app) for name in used)
    assert [name for name in used if name.startswith(ABOVE[app])] == []


@pytest.mark.parametrize("app", ABOVE)
def test_an_apps_code_names_nothing_from_above_it(app):
    by_name = re.compile(rf"""import_string|import_module|["']({"|".join(ABOVE[app])})/""")
    assert [path for path in (ROOT / app).rglob("*.py") if by_name.search(path.read_text())] == []
