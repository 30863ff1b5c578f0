"""The manual's links lead somewhere, and its examples of dice can be typed."""

import re

import pytest

from campaign.core.dice.reading import parse_roll
from campaign.sheets.named_rolls import parse_named_rolls
from farledge import __version__
from tests.site import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_dice_that_it_shows_can_be_rolled():
    text = (ROOT / "docs/playing/dice.md").read_text()
    shown = re.findall("`([^`]+)`", " ".join(re.findall(r"^\| (`.+?) \|", text, re.M)))
    assert len([parse_roll(dice) for dice in shown]) > 25
    assert len(parse_named_rolls(re.search(r"```text\n(.*?)```", text, re.S)[1])) == 4


def test_it_names_this_version():
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert f"farledge-{__version__}-" in (ROOT / "docs/hosting/installing.md").read_text()
