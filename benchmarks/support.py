import os
import secrets
import time
from decimal import Decimal
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlencode

from django.conf import settings

from campaign.models import User
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.services import create_character
from farledge.managing.services import start_campaign
from jumps.jump.kind import JumpAsk
from jumps.jump.services import request_jump
from tests.cast import client_for
from tests.factories import SheetFactory, item
from tests.site import Site

LIVE = {"HX-Request": "true", "HX-Trigger": "refresh"}
CSRF = "c" * 32
FORM = "application/x-www-form-urlencoded"


def site(**variables):
    variables |= {name: os.environ[name] for name in ["DATABASE_URL"] if name in os.environ}
    return Site(settings.DATA, DJANGO_SETTINGS_MODULE="benchmarks.settings", **variables)


def someone():
    return User.objects.create(username=secrets.token_hex(6))


def headers_for(member):
    session = client_for(member).cookies["sessionid"].value
    return {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}


def campaign_of(size, items, players=0):
    """Returns the GM, the players and the party. The first character has the items."""
    gm = start_campaign(user=someone(), name="Benchmark")
    invite = make_invite(gm, days=1)
    seats = [join_campaign(user=someone(), invite=invite) for _ in range(players)]
    gear = tuple(item(f"Thing {number}", Decimal(90) / items) for number in range(items))
    sheets = [SheetFactory(name=f"Hero {n}", items=gear[:8] if n else gear) for n in range(size)]
    return gm, seats, [create_character(gm, sheet=sheet) for sheet in sheets]


def ask(gm, character):
    return request_jump(gm, JumpAsk(character, "running", Decimal(12)))


class Browser:
    def __init__(self, server, member):
        self.port, self.headers = server.port, headers_for(member)

    def seconds(self, path, form=None, **extra):
        """How long a request takes, on a connection that is already open."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.connect()
        headers = {**self.headers, **extra, "Content-Type": FORM}
        start = time.perf_counter()
        connection.request("GET" if form is None else "POST", path, urlencode(form or {}), headers)
        response = connection.getresponse()
        response.read()
        elapsed = time.perf_counter() - start
        connection.close()
        assert response.status < 400, (path, response.status)
        return elapsed


def medians(works, rounds):
    """Each work returns its own time. They take turns, so that noise falls on all alike."""
    times = [{name: work() for name, work in works.items()} for _ in range(rounds + 3)][3:]
    return {name: median(each[name] for each in times) for name in works}
