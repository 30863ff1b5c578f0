"""Plant markers in all that is hidden, then search all that a player can get."""

import json
import re
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.urls import reverse

from campaign.accounts.services import make_token
from campaign.campaigns.services import change_settings
from campaign.gear.services import add_item
from campaign.log import visibility
from campaign.models import Character
from campaign.sheets.counts import change_count
from campaign.sheets.services import (
    create_character,
    create_creatures,
    reveal_character,
    update_character,
)
from campaign.sheets.sheet import Sheet
from campaign.treasure.coins import coins
from campaign.treasure.services import transfer
from farledge.history.fairness import fairness
from farledge.server.live import LISTENER
from jumps.clock.lookups import clock_of
from jumps.clock.services import pass_turns
from jumps.clock.timers import start_timer
from jumps.dice import calls
from jumps.jump.services import correct_gap
from jumps.obstacles import moving
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.services import reveal_gap, update_obstacle
from jumps.proof.verify import verify
from jumps.rolls.services import decline_roll, reveal_roll, void_roll
from jumps.sharing.services import share_crossing, share_roll
from tests.cast import bot_for, client_for, fresh, text_of
from tests.factories import item
from tests.farledge.notifications.test_notifications import connect, drain
from tests.farledge.pages.test_table import OpenTable

WIDTHS = ["11.4321", "11.8765", "17.1357", "43.2198", "3d7+1"]
RANDOM_OR_TIME = r"[\w-]{12,}|\d\d:\d\d[\d:.+]*"
WORDS = ["Xlurker", "Xloot", "Xnote", "Xreason"]
UNRECORDED = ["Xprivate", "Xhoard", "Xcrown", "Xdraft", "Xspikes", "Xguards", "Xflood"]


@pytest.fixture
def planted(cast, discord):
    connect(cast, discord)
    chasm = cast.obstacle(WIDTHS[0], hidden=True, approved=True, depth=Decimal(WIDTHS[3]))
    update_obstacle(cast.gm, obstacle=chasm, fall_dice=WIDTHS[4], gm_notes="Xspikes")
    draft = cast.obstacle(name="Xdraft", draft=True, description="Xdraft", gm_notes="Xspikes")
    update_obstacle(cast.gm, obstacle=draft, name="Xdraft 2", approved=True)
    update_character(cast.gm, character=cast.ann, hp=90)
    lurker = cast.add("Xlurker", item("Xloot", 1), hidden=True)
    mule = cast.add("Mule", item("Pack", 5, item("Rocks", 100)))
    add_item(cast.gm, character=lurker, item=item("Xloot", 2))
    others = create_character(cast.other, sheet=Sheet("Oz"), private_notes="Xprivate")
    update_character(cast.other, character=others, private_notes="Xprivate 2", hp=3)
    hoard = cast.stash("Xhoard", coins("gp", 90), hidden=True, shared=True)
    add_item(cast.gm, character=hoard, item=item("Xcrown", 2))
    transfer(cast.gm, source=hoard, to=cast.ann, goods={"gp": 5})
    cast.stash("Cart", coins("gp", 90), shared=True)
    at_gap = cast.ask(obstacle=chasm)
    correct_gap(cast.gm, jump=at_gap, gap=Decimal(WIDTHS[1]), reason="Misread")
    update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(WIDTHS[1]))
    roll_for_group(cast.gm, obstacle=chasm, characters=[lurker])
    moving.move_people(cast.gm, obstacle=chasm, characters=[lurker], place="ledge", how="Xnote")
    moving.move_people(cast.gm, obstacle=chasm, characters=[others], place="bottom", fall=True)
    decline_roll(cast.gm, roll=cast.ask(obstacle=chasm))
    secret = cast.roll(gap=WIDTHS[2], by=cast.gm, secret=True, note="Xnote")
    void_roll(cast.gm, roll=secret, reason="Xreason")
    waiting = cast.ask(mule, gap=WIDTHS[2], by=cast.gm, secret=True, note="Xnote")
    cast.ask(obstacle=chasm)
    cast.throw(dice="1d6", by=cast.gm, secret=True, note="Xnote")
    cast.throw(lurker, check="save", by=cast.gm)
    start_timer(cast.gm, label="Xguards", turns=9, hidden=True)
    start_timer(cast.gm, label="Xflood", turns=2, hidden=True)
    pass_turns(cast.gm, turns=2)
    clock, check = clock_of(cast.campaign), cast.campaign.instantrolls.latest("pk")
    change_settings(cast.gm, allows_links=True)
    public = [share_crossing(cast.gm, obstacle=chasm, crossing=1)]
    public += [share_roll(cast.gm, roll=at_gap)]
    cast.campaign.members.update(missed_through=cast.campaign.revision)
    secrets = [event.secret for event in cast.events() if getattr(event, "secret", "")]
    secrets += [waiting.dice_secret, *Character.objects.values_list("dice_secret", flat=True)]
    secrets += cast.campaign.members.values_list("dice_secret", flat=True)
    markers = [*WIDTHS, *WORDS, *secrets, lurker.ref, secret.ref, waiting.ref, "/token"]
    markers += [*UNRECORDED, hoard.ref, draft.ref]
    markers += [check.ref, *(timer.ref for timer in clock.step.ran), "wandering"]
    return {
        "chasm": chasm,
        "lurker": lurker,
        "draft": draft,
        "secret": secret,
        "at_gap": at_gap,
        "mule": mule,
        "markers": markers,
        "public": [link.get_absolute_url() for link in public],
    }


def crawl(cast, who):
    """Every page that links lead to, whole and as a live update, and every API reply."""
    client, root, seen = client_for(who), cast.url("table"), {}
    waiting = ["/", root, cast.url("campaign-news"), cast.url("item-names")]
    while waiting:
        if (path := waiting.pop()) not in seen:
            live = client.get(path, headers={"HX-Request": "true", "Seen-Revision": "0"})
            seen[path] = text_of(client.get(path)) + text_of(live)
            waiting += re.findall(rf'href="({root}[^"#]*)"', seen[path])
    bot = Client(headers={"Authorization": f"Bearer {make_token(user=who.user, name='bot')}"})
    seen["clock"] = text_of(bot.get(f"/api/v1/campaigns/{who.campaign_id}/clock"))
    for kind in ("characters", "jumps", "rolls", "obstacles", "history"):
        path = f"/api/v1/campaigns/{who.campaign_id}/{kind}"
        seen[path] = text_of(bot.get(path))
        for row in json.loads(seen[path])["items"]:
            if "id" in row:
                seen[f"{path}/{row['id']}"] = text_of(bot.get(f"{path}/{row['id']}"))
    return seen


def summary_in(response):
    """Around it, a GM's page has the GM's own dice."""
    return str(BeautifulSoup(response.content, "html.parser").find(id="night"))


def test_no_marker_reaches_a_player(cast, planted, discord):
    drain()
    seen = crawl(cast, cast.player) | {"discord": json.dumps(discord.received)}
    for visitor in (Client(), client_for(cast.gm)):
        seen |= {(visitor, path): text_of(visitor.get(path)) for path in planted["public"]}
    nights = [path for path in seen if "/night/" in path]
    seen |= {(cast.gm, path): summary_in(client_for(cast.gm).get(path)) for path in nights}
    seen["away"] = text_of(client_for(cast.other).get(cast.url("table")))
    assert len(seen) > 40
    assert {"The chasm" in seen[cast.gm, path] for path in nights} == {True}
    assert all("The chasm" in seen[visitor, path] for path in planted["public"])
    assert "Since you were last here" in seen["away"]
    assert "The chasm" in seen["discord"]
    assert [
        (path, marker)
        for path, text in seen.items()
        for marker in planted["markers"]
        if marker in text
    ] == []


def test_the_same_search_finds_them_for_the_gm(cast, planted):
    everything = "".join(crawl(cast, cast.gm).values())
    assert [marker for marker in WIDTHS + WORDS + UNRECORDED if marker not in everything] == []
    assert [marker for marker in UNRECORDED if marker in "".join(cast.history())] == []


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
            r"% safe|What to drop|class=\"die\"|jumped \d|rolled \d|ft short<|Cleared by"
            "| 0 hp",
            text_of(player.get(path)),
        )
    assert not re.search('"(odds|roll|secret)"', "".join(cast.history(visibility.PLAYERS)))
    assert fairness(cast.gm).dice == []


def test_filters_counts_and_guessed_addresses_give_nothing_away(cast, planted):
    player = client_for(cast.player)
    for marker in WIDTHS + WORDS + UNRECORDED:
        for text in (marker, marker[:-1], f"{marker} a"):
            found = player.get(cast.url("history"), {"text": text}).context["entries"]
            assert found == [], text
    found = [client_for(cast.gm).get(cast.url("history"), {"text": word}) for word in WORDS]
    assert all(page.context["entries"] for page in found)
    assert len(player.get(cast.url("history"), {"topic": "roll"}).context["entries"]) == 2
    sealed = cast.campaign.entries.exclude(seal=None).first()
    for path in (
        planted["secret"].get_absolute_url(),
        planted["lurker"].get_absolute_url(),
        planted["draft"].get_absolute_url(),
        cast.url("ask-at", cast.ann, planted["draft"]),
        cast.url("entry", sealed.seq),
        cast.url("night", sealed.seq),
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
    reveal_roll(cast.gm, roll=planted["secret"])
    assert found() == {WIDTHS[2], "Xnote", "Xreason"}
    reveal_gap(cast.gm, obstacle=planted["chasm"])
    assert found() == {*WIDTHS, "Xnote", "Xreason"}
    reveal_character(cast.gm, character=fresh(planted["lurker"]))
    assert found() == {*WIDTHS, *WORDS}
    report = verify(cast.history(visibility.PLAYERS), against=earlier)
    assert (report.unreplayed, report.replayed) == (0, 3)


def test_all_that_a_player_gets_is_the_same_whatever_a_blind_roll_came_to(
    cast, discord, monkeypatch
):
    """Stronger than a marker, since one face cannot be searched for."""
    change_settings(cast.gm, rolls_sent="all", allows_links=True)
    connect(cast, discord)

    def seen_after(face, who):
        monkeypatch.setattr("jumps.proof.faces.seeded_faces", lambda *_: lambda *_: face)
        with transaction.atomic():
            calls.roll_for_the_rest(cast.gm, call=cast.call(cast.ann, blind=True))
            link = share_roll(cast.gm, roll=cast.throw(cast.ann, "1d20>=11", blind=True))
            cast.campaign.members.update(missed_through=cast.campaign.revision)
            discord.received.clear()
            drain()
            seen = [*crawl(cast, who).values(), json.dumps(discord.received)]
            seen.append(text_of(Client().get(link.get_absolute_url())))
            for query in ({"outcome": "success"}, {"text": "succeeded"}, {"text": "failed"}):
                seen.append(text_of(client_for(who).get(cast.url("history"), query)))
            transaction.set_rollback(True)
        return [re.sub(RANDOM_OR_TIME, "", text) for text in seen]

    assert seen_after(1, cast.player) == seen_after(20, cast.player)
    assert seen_after(1, cast.gm) != seen_after(20, cast.gm)


def test_all_that_a_player_gets_is_the_same_whatever_a_creatures_figures(cast, discord):
    """That includes the stream, which has only the versions that it is admitted with."""
    change_settings(cast.gm, rolls_sent="all", allows_links=True)
    connect(cast, discord)
    pit = cast.obstacle(40, fall_dice="2")

    def seen_with(hp, ac, blows, who):
        with transaction.atomic():
            sheet = Sheet("Goblin", hp=hp, max_hp=hp, ac=ac, body_weight=Decimal(5))
            fallen, carried, waiting = create_creatures(cast.gm, sheet=sheet, count=3)
            cast.roll(fallen, by=cast.gm, obstacle=pit, faces=(1, 1))
            for _ in range(blows):
                change_count(cast.gm, character=carried, what="hp", by=-1)
            cast.ask(obstacle=pit, passenger=carried)
            cast.ask(waiting, by=cast.gm, obstacle=pit)
            link = share_crossing(cast.gm, obstacle=pit, crossing=1)
            cast.campaign.members.update(missed_through=cast.campaign.revision)
            discord.received.clear()
            drain()
            seen = [*crawl(cast, who).values(), json.dumps(discord.received)]
            odds = f"characters/{waiting.ref}/odds?kind=running&obstacle={pit.ref}"
            seen += [text_of(bot_for(who)(odds)), text_of(Client().get(link.get_absolute_url()))]
            client_for(who).get(reverse("live"), **{"asgi.scope": (scope := {"type": "http"})})
            seen.append(repr(scope[LISTENER].versions))
            transaction.set_rollback(True)
        cache.clear()
        return [re.sub(rf"{RANDOM_OR_TIME}|tint-\d", "", text) for text in seen]

    change_settings(cast.gm, typed_dice=True)
    assert seen_with(3, 7, 1, cast.player) == seen_with(60, 2, 9, cast.player)
    assert seen_with(3, 7, 1, cast.gm) != seen_with(60, 2, 9, cast.gm)


def test_all_that_a_player_gets_is_the_same_whether_or_not_a_turns_check_came_up(
    cast, discord, monkeypatch
):
    """And whether or not a hidden timer was set, or ran out."""
    change_settings(cast.gm, rolls_sent="all")
    connect(cast, discord)
    start_timer(cast.player, label="Bless", turns=2)
    pass_turns(cast.gm)

    def seen_after(face, who):
        monkeypatch.setattr("jumps.proof.faces.seeded_faces", lambda *_: lambda *_: face)
        with transaction.atomic():
            for turns in range(1, face):
                start_timer(cast.gm, label="Guards", turns=turns, hidden=True)
            watching = OpenTable(who)
            pass_turns(cast.gm)
            cast.campaign.members.update(missed_through=cast.campaign.revision)
            discord.received.clear()
            drain()
            seen = [str(watching.refresh()), *crawl(cast, who).values()]
            seen.append(json.dumps(discord.received))
            for query in ({"outcome": "success"}, {"text": "succeeded"}, {"topic": "dice"}):
                seen.append(text_of(client_for(who).get(cast.url("history"), query)))
            client_for(who).get(reverse("live"), **{"asgi.scope": (scope := {"type": "http"})})
            seen.append(repr(scope[LISTENER].versions))
            transaction.set_rollback(True)
        cache.clear()
        return [re.sub(RANDOM_OR_TIME, "", text) for text in seen]

    assert seen_after(1, cast.player) == seen_after(3, cast.player)
    assert seen_after(1, cast.gm) != seen_after(3, cast.gm)
