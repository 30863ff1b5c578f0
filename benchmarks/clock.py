"""Next turn against a plain page, and the table of a campaign whose clock is running."""

from benchmarks.support import Browser, medians, site
from benchmarks.table import a_night, one_turn, pages_of, roller
from campaign.gear.services import add_item
from campaign.models import Campaign
from jumps.clock import timers
from jumps.clock.lookups import clock_of
from jumps.clock.services import pass_turns, set_wandering
from tests.cast import what_a_page_sends
from tests.factories import item


def underground():
    """A torch and two timers are running, and the feed tells of a torch that went out."""
    members, hero = a_night(200, 0)
    gm, torches = (
        members[0],
        add_item(members[0], character=hero, item=item("Torch", 0, quantity=999)),
    )

    def keep_going():
        running = {
            timer.label for timer in clock_of(Campaign.objects.get(pk=gm.campaign_id)).timers
        }
        if "Torch" not in running:
            timers.light(gm, character=hero, ref=torches.ref)
        for label in {"Bless", "Guards"} - running:
            timers.start_timer(gm, label=label, turns=144, hidden=label == "Guards")

    keep_going()
    pass_turns(gm, turns=6, wandering=False)
    keep_going()
    return members, hero, keep_going


def next_turns(server):
    (gm, *_), _, keep_going = underground()
    browser, table = Browser(server, gm), gm.campaign.get_absolute_url()
    in_place = {"HX-Request": "true", "HX-Current-URL": f"http://127.0.0.1:{server.port}{table}"}

    def next_turn(every, **headers):
        set_wandering(gm, every=every)
        keep_going()
        form = what_a_page_sends(gm.campaign_id)
        return browser.seconds(f"{table}clock/next/", form, **headers)

    return {
        "Next turn": lambda: next_turn(0),
        "Next turn, with a wandering check": lambda: next_turn(1),
        "the same, answered with the table": lambda: next_turn(1, **in_place),
    }


def run():
    members, hero, _ = underground()
    with site().serving() as server:
        pages = pages_of(server, *a_night(200, 0))
        without = {f"{name}, with no clock": pages[name] for name in pages if name != "baseline"}
        times = medians(pages_of(server, members, hero) | without | next_turns(server), 120)
        roll, tables, _ = one_turn(server, members, roller(server, members[0], hero))
    for name, seconds in times.items():
        print(f"  {name}: {seconds * 1e3:.1f} ms, {seconds / times['baseline']:.2f}× the baseline")
    print(
        f"  eight open tables take {tables / roll:.1f} times the CPU of the roll that they follow"
    )
