"""The costliest exact chances within the limit, against a plain page. Nothing caches them."""

from urllib.parse import urlencode

from django.urls import reverse

from benchmarks.support import LIVE, Browser, campaign_of, medians, site

DICE = (
    "4d6kh3>=15",
    "100d10>550",
    "10d100kh9>500",
    "100d10kh60>450",
    "50d20kh40>450",
    "5d100kh4+5d100kl4>400",
    "50d10kh49-50d10kl49>3",
    "+".join(["5d10kh4"] * 20) + ">500",
    "+".join(["2d50kh1"] * 10) + ">350",
)


def run():
    gm, _, _ = campaign_of(1, 1)
    with site().serving() as server:
        browser, hint = Browser(server, gm), reverse("dice-hint", args=[gm.campaign_id])
        works = {"baseline": lambda: browser.seconds(f"/baseline/{gm.campaign_id}/")} | {
            dice: lambda dice=dice: browser.seconds(f"{hint}?{urlencode({'dice': dice})}", **LIVE)
            for dice in DICE
        }
        times = medians(works, 60)
    for name, seconds in times.items():
        ratio = seconds / times["baseline"]
        print(f"  {name[:30]}: {seconds * 1e3:.1f} ms, {ratio:.2f}× the baseline")
