"""Plant markers in all that is hidden, then search all that a player can get."""

import json
import re
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from campaign import visibility
from campaign.models import Character
from campaign.services import accounts, characters, equipment
from farledge.history.fairness import fairness
from jumps.entries.rolls import Ended
from jumps.proof.verify import verify
from jumps.services import amendments, obstacles, requests
from tests.cast import client_for, fresh, text_of
from tests.factories import item
from tests.farledge.notifications.test_notifications import connect, drain

WIDTHS = ["11.4321", "11.8765", "17.1357"]
WORDS = ["Xlurker", "Xloot", "Xnote", "Xreason"]


@pytest.fixture
def planted(cast, discord):
    connect(cast, discord)
    chasm = cast.obstacle(WIDTHS[0], hidden=True, approved=True)
    lurker = cast.add("Xlurker", item("Xloot", 1), hidden=True)
    mule = cast.add("Mule", item("Pack", 5, item("Rocks", 100)))
    equipment.add_item(cast.gm, character=lurker, item=item("Xloot", 2))
    at_gap = cast.ask(obstacle=chasm)
    amendments.correct_gap(cast.gm, jump=at_gap, gap=Decimal(WIDTHS[1]), reason="Misread")
    obstacles.update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(WIDTHS[1]))
    obstacles.roll_for(cast.gm, obstacle=chasm, characters=[lurker])
    requests.decline(cast.gm, jump=cast.ask(obstacle=chasm))
    secret = cast.roll(gap=WIDTHS[2], by=cast.gm, secret=True, note="Xnote")
    amendments.void(cast.gm, jump=secret, reason="Xreason")
    waiting = cast.ask(mule, gap=WIDTHS[2], by=cast.gm, secret=True, note="Xnote")
    cast.ask(obstacle=chasm)
    secrets = [event.secret for event in cast.events() if isinstance(event, Ended) and event.secret]
    secrets += [waiting.dice_secret, *Character.objects.values_list("dice_secret", flat=True)]
    markers = [*WIDTHS, *WORDS, *secrets, lurker.ref, secret.ref, waiting.ref, "/token"]
    return {
        "chasm": chasm,
        "lurker": lurker,
        "secret": secret,
        "at_gap": at_gap,
        "mule": mule,
        "markers": markers,
    }


def crawl(cast, who):
    """Every page that links lead to, whole and as a live update, and every API reply."""
    client, root, seen = client_for(who), cast.url("table"), {}
    waiting = ["/", root, cast.url("campaign-news")]
    while waiting:
        if (path := waiting.pop()) not in seen:
            live = client.get(path, headers={"HX-Request": "true", "Seen-Revision": "0"})
            seen[path] = text_of(client.get(path)) + text_of(live)
            waiting += re.findall(rf'href="({root}[^"#]*)"', seen[path])
    bot = Client(
        headers={"Authorization": f"Bearer {accounts.make_token(user=who.user, name='bot')}"}
    )
    for kind in ("characters", "jumps", "obstacles", "history"):
        path = f"/api/v1/campaigns/{who.campaign_id}/{kind}"
        seen[path] = text_of(bot.get(path))
        for row in json.loads(seen[path])["items"]:
            if "id" in row:
                seen[f"{path}/{row['id']}"] = text_of(bot.get(f"{path}/{row['id']}"))
    return seen


def test_no_marker_reaches_a_player(cast, planted, discord):
    drain()
    seen = crawl(cast, cast.player) | {"discord": json.dumps(discord.received)}
    assert len(seen) > 40
    assert "The chasm" in seen["discord"]
    assert [
        (path, marker)
        for path, text in seen.items()
        for marker in planted["markers"]
        if marker in text
    ] == []


def test_the_same_search_finds_them_for_the_gm(cast, planted):
    everything = "".join(crawl(cast, cast.gm).values())
    assert [marker for marker in WIDTHS + WORDS if marker not in everything] == []


def test_a_hidden_gap_gives_no_odds_advice_faces_or_distance(cast, planted):
    player = client_for(cast.player)
    pages = [
        cast.url("table"),
        cast.url("history"),
        cast.url("ask-at", planted["mule"], planted["chasm"]),
    ]
    pages += [planted[name].get_absolute_url() for name in ("chasm", "at_gap")]
    for path in pages:
        assert not re.search(
            r"% safe|What to drop|class=\"die\"|jumped \d|rolled \d|ft short<|Cleared by",
            text_of(player.get(path)),
        )
    assert not re.search('"(odds|roll|secret)"', "".join(cast.history(visibility.PLAYERS)))
    assert fairness(cast.gm).dice == []


def test_filters_counts_and_guessed_addresses_give_nothing_away(cast, planted):
    player = client_for(cast.player)
    for marker in WIDTHS + WORDS:
        assert player.get(cast.url("history"), {"text": marker}).context["entries"] == []
    assert len(player.get(cast.url("history"), {"topic": "roll"}).context["entries"]) == 2
    sealed = cast.campaign.entries.exclude(seal=None).first()
    for path in (
        planted["secret"].get_absolute_url(),
        planted["lurker"].get_absolute_url(),
        cast.url("entry", sealed.seq),
    ):
        assert player.get(path).status_code == 404
    assert "waiting on you" not in text_of(player.get(reverse("home")))
    assert cast.ask(planted["mule"]).is_pending


def test_each_reveal_opens_only_its_own_part(cast, planted):
    def found():
        history = cast.history(visibility.PLAYERS)
        assert verify(history).entries
        return {marker for marker in WIDTHS + WORDS if marker in "".join(history)}

    earlier = cast.history(visibility.PLAYERS)
    assert verify(earlier).unreplayed == 2
    amendments.reveal_jump(cast.gm, jump=planted["secret"])
    assert found() == {WIDTHS[2], "Xnote", "Xreason"}
    obstacles.reveal_gap(cast.gm, obstacle=planted["chasm"])
    assert found() == {*WIDTHS, "Xnote", "Xreason"}
    characters.reveal_character(cast.gm, character=fresh(planted["lurker"]))
    assert found() == {*WIDTHS, *WORDS}
    report = verify(cast.history(visibility.PLAYERS), against=earlier)
    assert (report.unreplayed, report.replayed) == (0, 3)
