"""The audit as the history grows. A player changes their sheet three times before every jump."""

from django.urls import reverse

from benchmarks.history import long_campaign
from benchmarks.support import Browser, medians, site
from campaign.nights.services import start_night

SIZES = (1000, 100_000)


def run():
    gms = {size: long_campaign(size)[0] for size in SIZES}
    with site().serving() as server:
        browsers = {size: Browser(server, gm) for size, gm in gms.items()}

        def look(size):
            """After a new entry, so that the page is never just as it was."""
            gm = gms[size]
            start_night(gm, name=f"Night {gm.campaign.entries.latest('seq').seq}")
            return browsers[size].seconds(reverse("audit", args=[gm.campaign_id]))

        browsers[SIZES[0]].seconds("/")
        first = [look(size) for size in SIZES]
        later = medians({size: lambda size=size: look(size) for size in SIZES}, 30).values()
    for name, (small, large) in (("the first look", first), ("each later look", later)):
        print(
            f"  {name}: {small * 1e3:.0f} ms at 1,000; "
            f"{large * 1e3:.0f} ms at 100,000; {large / small:.2f}×"
        )
