"""The costliest exact chances within the limit, against a plain page. Nothing caches them."""

from functools import partial
from urllib.parse import urlencode
from uuid import uuid4

from django.urls import reverse

from benchmarks.support import LIVE, Browser, campaign_of, medians, site

DICE = (
    "4d6kh3>=15",
    "100d6>350",
    "6d100kh5>300",
    "100d6kh60>270",
    "30d20kh25>270",
    "3d100kh2+3d100kl2>200",
    "50d6kh49-50d6kl49>3",
    "15d20kh14-15d20kl14>3",
    "+".join(["10d6kh9"] * 10) + ">330",
    "+".join(["5d6kh4"] * 20) + ">320",
    "+".join(["2d50kh1"] * 6) + ">200",
    "1d50*50+1d50>1200",
    "4d13kh3*10+3d23kh3>300",
    "+".join(["1d2*3"] * 11) + ">50",
    ", ".join(f"d100>{target}" for target in range(30)),
    ", ".join(f"3d6kh2>{target}" for target in range(30)),
    "30x 3d6kh2>7",
)


def run():
    gm, _, _ = campaign_of(1, 1)
    with site().serving() as server:
        browser, hint = Browser(server, gm), reverse("dice-hint", args=[gm.campaign_id])

        def ask(dice):
            # A new label each time, since the server remembers what it has read.
            typed = urlencode({"dice": f"{dice} # {uuid4().hex}"})
            return browser.seconds(f"{hint}?{typed}", **LIVE)

        works = {"baseline": lambda: browser.seconds(f"/baseline/{gm.campaign_id}/")}
        works |= {dice: partial(ask, dice) for dice in DICE}
        times = medians(works, 60)
    for name, seconds in times.items():
        ratio = seconds / times["baseline"]
        print(f"  {name[:30]}: {seconds * 1e3:.1f} ms, {ratio:.2f}× the baseline")
