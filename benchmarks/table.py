"""What a roll costs the server with eight tables open, in a new campaign and in an old one."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil

from benchmarks.history import long_campaign
from benchmarks.support import LIVE, Browser, headers_for, medians, site, someone
from campaign.accounts.services import make_token
from campaign.models import Campaign
from campaign.party.services import set_presence
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.services import create_character, update_character
from campaign.sheets.sheet import NamedRoll
from farledge.managing.services import set_status
from jumps.dice.attempts import Attempt
from jumps.dice.services import DiceAsk, roll_dice
from jumps.obstacles.services import update_obstacle
from tests.factories import SheetFactory, item

PAGES, PARTY, ROLLS, TURNS = 8, 12, 40, 5
PAUSE = 0.1  # about what a page waits to hear of a roll


def a_night(entries, out_of_play):
    """Returns the members, the GM first, and a character. The feed has 18 dice and two jumps."""
    gm, player, _, pit = long_campaign(entries)
    update_obstacle(gm, obstacle=pit, closed=True)
    invite = make_invite(gm, days=1)
    players = [player, *(join_campaign(user=someone(), invite=invite) for _ in range(PAGES - 2))]
    gear = (item("Torch", 1, quantity=6), *(item(f"Thing {n}", 5) for n in range(7)))
    fields = {"hp": 7, "max_hp": 12, "ac": 5, "rolls": (NamedRoll("Attack", "d20+1, d8"),)}

    def add(number):
        sheet = SheetFactory(name=f"Hero {number}", items=gear, **fields)
        return create_character(gm, sheet=sheet, owner=players[number % len(players)])

    others = [add(number) for number in range(out_of_play)]
    for character in others[::2]:
        set_status(gm, character=character, status="dead")
    set_presence(gm, present={character.ref: False for character in others[1::2]})
    party = [add(number) for number in range(PARTY - 2)]
    for number in range(18):
        roll_dice(gm, DiceAsk(attempt=Attempt(named="Attack"), character=party[number % 10]))
    return [gm, *players], party[0]


class OpenTable:
    """Does what `static/js/live.js` does."""

    def __init__(self, port, member, stack):
        self.path, self.headers = member.campaign.get_absolute_url(), headers_for(member)
        self.fetching, listening = (HTTPConnection("127.0.0.1", port) for _ in range(2))
        stack.callback(self.fetching.close)
        stack.callback(listening.close)
        listening.request("GET", "/live/", headers=self.headers)
        self.stream = stack.enter_context(closing(listening.getresponse()))
        self.version = self.hear()
        self.revision = Campaign.objects.get(pk=member.campaign_id).revision

    def hear(self):
        while not (line := self.stream.readline()).startswith(b"data"):
            pass
        (version,) = json.loads(line.removeprefix(b"data:")).values()
        return version

    def catch_up(self):
        while self.hear() == self.version:
            pass
        seen = {"Seen-Revision": self.revision, "Seen-Version": self.version}
        self.fetching.request("GET", self.path, headers=self.headers | LIVE | seen)
        update = self.fetching.getresponse().read().decode()
        assert update.count("data-seq=") == 1
        assert f'data-held="{self.revision}-' in update  # or its witness would ask too
        self.revision, self.version = (
            int(re.search(rf'data-{name}="(\d+)"', update)[1]) for name in ("revision", "version")
        )


def cpu_of(server, work):
    """Seconds of it for each call of `work`."""
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(ROLLS):
        work()
    return (sum(process.cpu_times()[:2]) - before) / ROLLS


def roller(server, gm, character):
    headers = {"Authorization": f"Bearer {make_token(user=gm.user, name='bot')}"}
    body = json.dumps({"character": character.ref, "dice": "d20+1>=15"})

    def roll():
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("POST", f"/api/v1/campaigns/{gm.campaign_id}/rolls", body, headers)
            assert connection.getresponse().status == 201

    return roll


def one_turn(server, members, roll):
    idle = cpu_of(server, lambda: time.sleep(PAUSE))
    alone = cpu_of(server, lambda: (roll(), time.sleep(PAUSE)))
    with ExitStack() as stack, ThreadPoolExecutor(PAGES) as pool:
        tables = [OpenTable(server.port, member, stack) for member in members]
        watched = cpu_of(server, lambda: (roll(), list(pool.map(OpenTable.catch_up, tables))))
    browsers = [Browser(server, member) for member in members]

    def baselines():
        roll()
        for browser in browsers:
            browser.seconds(f"/baseline/{members[0].campaign_id}/")
        time.sleep(PAUSE)

    return alone - idle, watched - alone, cpu_of(server, baselines) - alone


def pages_of(server, members, character):
    gm, table = members[0], members[0].campaign.get_absolute_url()
    gms, players = Browser(server, gm), Browser(server, character.owner)

    def after_a_change():
        update_character(gm, character=character, xp=time.time_ns() % 10**6)
        return gms.seconds(table)

    return {
        "baseline": lambda: gms.seconds(f"/baseline/{gm.campaign_id}/"),
        "the GM's table, after a change": after_a_change,
        "a player's table": lambda: players.seconds(table),
    }


def run():
    nights = {"new": a_night(200, 0), "old": a_night(100_000, 300)}
    with site().serving() as server:
        works = {
            (age, name): work
            for age, night in nights.items()
            for name, work in pages_of(server, *night).items()
        }
        times = medians(works, 120)
        rolls = {age: roller(server, members[0], hero) for age, (members, hero) in nights.items()}
        turns = [
            {age: one_turn(server, nights[age][0], roll) for age, roll in rolls.items()}
            for _ in range(TURNS)
        ]
    for name in (name for age, name in times if age == "new"):
        new = times["new", name]
        print(
            f"  {name}: {new * 1e3:.1f} ms, {new / times['new', 'baseline']:.2f}× the baseline; "
            f"{times['old', name] / new:.2f}× that in the old campaign"
        )
    for age in nights:
        roll, tables, plain = (sum(turn[age][n] for turn in turns) / TURNS for n in range(3))
        print(
            f"  {age} campaign: a roll takes {roll * 1e3:.1f} ms of CPU, and {PAGES} open tables "
            f"{tables * 1e3:.1f} ms, or {tables / roll:.1f} times that; "
            f"as many baseline pages take {plain / roll:.1f} times"
        )
