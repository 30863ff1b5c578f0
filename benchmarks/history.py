"""The history's pages and searches, as it grows to a million entries."""

from datetime import timedelta
from decimal import Decimal
from itertools import count, islice
from urllib.parse import urlencode

from django.db import connection, transaction
from django.urls import reverse
from pydantic import TypeAdapter

from benchmarks.support import Browser, ask, campaign_of, medians, site
from campaign.log import chain, visibility
from campaign.log.indexing import filter_columns
from campaign.models import Campaign, Entry
from campaign.nights.services import start_night
from campaign.sheets.services import update_character
from jumps.jump.events import JumpRolled
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import create_obstacle
from jumps.proof.faces import seeded_faces
from jumps.rolls.services import confirm_roll
from jumps.rules.resolving import Resolution, resolve

EARLY = 25  # rolls by a character, at an obstacle and in a night that never come up again


def play_on(changes, request, roll, secret):
    """Entries modeled on these, with real dice, so that the whole history verifies."""
    plan, hero = JumpRolled.read(roll).plan, roll["character"]["ref"]
    for number in count():
        yield from changes
        following, ids = (
            chain.new_secret(),
            {"jump": f"{number:012x}", "commitment": chain.commitment(secret)},
        )
        rolled = resolve(plan, Decimal(12), seeded_faces(secret, ""))
        yield request | ids
        ids |= {
            "secret": secret,
            "outcome": rolled.outcome,
            "commits": {hero: chain.commitment(following), ids["jump"]: chain.new_secret()},
        }
        yield roll | ids | {"roll": TypeAdapter(Resolution).dump_python(rolled, mode="json")}
        secret = following


def long_campaign(size):
    """Returns the GM, a player, and the character and obstacle of the early rolls."""
    gm, (player,), (hero, early) = campaign_of(2, 8, players=1)
    start_night(gm, name="Early")
    pit = create_obstacle(gm, name="Early pit", gap=Decimal(12))
    for _ in range(EARLY):
        roll_for_group(gm, obstacle=pit, characters=[early])
    start_night(gm, name="Later")
    update_character(gm, character=hero, owner=player)
    for level in (hero.level + 1, hero.level + 2, hero.level):
        update_character(player, character=hero, level=level)
    confirm_roll(gm, roll=ask(gm, hero))
    hero.refresh_from_db()
    campaign = Campaign.objects.get(pk=gm.campaign_id)
    *changes, request, roll = [
        visibility.read(gm, e) for e in campaign.entries.order_by("-seq")[:5]
    ][::-1]
    bodies, step = (
        islice(
            play_on(changes, request, roll, hero.dice_secret), (size - campaign.revision) // 5 * 5
        ),
        timedelta(days=365) / size,
    )
    columns = {}
    with transaction.atomic():
        while batch := list(islice(bodies, 5000)):
            rows = []
            for body in batch:
                campaign.revision, campaign.changed_at = (
                    campaign.revision + 1,
                    campaign.changed_at + step,
                )
                text = chain.canonical(body | {"at": campaign.changed_at.isoformat()})
                prev, campaign.head = (
                    campaign.head,
                    chain.entry_hash(campaign.revision, campaign.head, text),
                )
                if (key := (body["kind"], body.get("outcome"))) not in columns:
                    columns[key] = filter_columns(body, {})
                own = {
                    "at": campaign.changed_at,
                    "roll_ref": body.get("jump", ""),
                    "seq": campaign.revision,
                }
                rows.append(
                    Entry(
                        campaign=campaign,
                        prev=prev,
                        hash=campaign.head,
                        body=text,
                        **columns[key] | own,
                    )
                )
            Entry.objects.bulk_create(rows)
        campaign.save()
    return gm, player, early, pit


def history_of(size):
    gm, player, early, pit = long_campaign(size)
    campaign = Campaign.objects.get(pk=gm.campaign_id)
    day = campaign.changed_at.date() - timedelta(days=180)
    queries = {
        "first page": {},
        "deep page": {"before": size // 2},
        "character": {"character": early.ref},
        "person": {"person": gm.ref},
        "obstacle": {"obstacle": pit.ref},
        "outcome": {"outcome": "fell"},
        "kind": {"topic": "rules"},
        "label": {"label": "Early"},
        "date": {"since": day - timedelta(days=30), "until": day},
        "a word that is nowhere": {"text": "zebra"},
        "one that is nowhere, but whose start is common": {"text": "runningly"},
        "a rare word, long ago": {"text": "early"},
        "inside a rare word": {"text": "arl"},
        "a rare word and a common one": {"text": "early jump"},
        "a common word": {"text": "jump"},
        "two letters that are nowhere": {"text": "zq"},
    }
    return player, {
        name: f"{reverse('history', args=[campaign.pk])}?{urlencode(q)}"
        for name, q in queries.items()
    }


def run():
    made = {size: history_of(size) for size in (1000, 1_000_000)}
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # as autovacuum would have, long since
            cursor.execute("VACUUM ANALYZE")
    with site().serving() as server:
        browsers = {size: Browser(server, player) for size, (player, _) in made.items()}
        for name in made[1000][1]:
            works = {s: lambda s=s, n=name: browsers[s].seconds(made[s][1][n]) for s in made}
            small, large = medians(works, 5 if "two letters" in name else 60).values()
            print(
                f"  {name}: {small * 1e3:.1f} ms at 1,000; "
                f"{large * 1e3:.1f} ms at 1,000,000; {large / small:.2f}×",
                flush=True,
            )
