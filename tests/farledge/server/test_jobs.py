"""Long requests, on a real server. A worker that is suspended stands for one with much to do."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import httpx
import psutil
import pytest
from django.urls import reverse
from django.utils import timezone

from campaign.accounts.services import make_token
from campaign.core.progress import Progress
from campaign.models import Campaign, Work
from farledge import archive
from farledge.managing.services import remove_member
from farledge.server.asgi import THREADS
from farledge.server.jobs import routes
from farledge.server.jobs.job_store import MOST_EACH, begin, carry_on
from tests import heavy
from tests.cast import client_for
from tests.clock import later
from tests.factories import UserFactory
from tests.site import LOOPBACK, wait_for

CSRF = "c" * 32
KEY = {"form_key": "a key"}
A_PAGE = {"Accept": "text/html"}


def cookie_for(who):
    return f"sessionid={client_for(who).cookies['sessionid'].value}; csrftoken={CSRF}"


def signed_in(site, who):
    headers = {"Cookie": cookie_for(who), "X-CSRFToken": CSRF}
    return httpx.Client(base_url=site.url, headers=headers, timeout=60, **LOOPBACK)


@contextmanager
def raw_request(site, who, method, path, length=0):
    """It sends no body, and reads nothing."""
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.connect(("127.0.0.1", site.port))
        headers = f"Host: localhost\r\nCookie: {cookie_for(who)}\r\nX-CSRFToken: {CSRF}\r\n"
        headers += f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {length}\r\n"
        client.sendall(f"{method} {path} HTTP/1.1\r\n{headers}\r\n".encode())
        yield client


def test_downloads_and_imports_answer_as_they_always_have(committed, server):
    committed.roll()
    with signed_in(server, committed.gm) as gm:
        assert gm.get(committed.url("history-jsonl")).text == "".join(committed.history())
        assert gm.head(committed.url("history-csv")).headers["Content-Type"].startswith("text/csv")
        assert "1 roll replayed" in gm.post(committed.url("verify")).text
        file = gm.get(committed.url("export")).content
        assert file == b"".join(archive.export_campaign(committed.gm.campaign_id))
        moved = gm.post(reverse("import-campaign"), data=KEY, files={"file": file})
        assert moved.headers["Location"] == reverse("people", args=[Campaign.objects.last().pk])
    wait_for(lambda: not Work.objects.exists())


def test_large_calls_to_the_api_are_long_work_and_small_ones_are_not(committed, server):
    token, obstacle = make_token(user=committed.gm.user, name="bot"), committed.obstacle()
    for _ in range(MOST_EACH):
        begin(committed.gm.user, "Work", "/")
    home, refs = f"/campaigns/{committed.gm.campaign_id}", [committed.ann.ref] * 31
    roll, gear = f"{home}/obstacles/{obstacle.ref}/roll", [{"name": "Torch"}] * 2000
    with server.api(token) as api:
        replies = [
            api.post(f"{home}/characters", json={"name": "Bo", "items": gear}),
            api.post(f"{home}/characters", json={"name": "Bo"}),
            api.post(roll, json={"characters": refs}),
            api.post(roll, json={"characters": refs[:12]}),
        ]
    assert [reply.status_code for reply in replies] == [429, 201, 429, 200]


def test_every_long_page_has_a_way_back(cast):
    arguments = {"import-campaign": [], "roll-for": [cast.gm.campaign_id, cast.obstacle().ref]}
    arguments["download-backup"] = []
    for name in (name for name in routes.LONG if ":" not in name):
        _, back = routes.at(reverse(name, args=arguments.get(name, [cast.gm.campaign_id])))
        assert client_for(cast.gm).get(back).status_code == 200


def test_a_worker_makes_the_same_checks_as_a_page(committed, server):
    with signed_in(server, committed.player) as player:
        assert player.get(committed.url("export")).status_code == 403
        assert player.post(committed.url("verify"), headers={"X-CSRFToken": ""}).status_code == 403
    with signed_in(server, committed.stranger) as stranger:
        assert stranger.get(committed.url("history-csv")).status_code == 404


def test_slow_uploads_hold_no_thread_and_are_limited_across_processes(committed, shared_site):
    people, upload = UserFactory.create_batch(THREADS), reverse("import-campaign")
    with shared_site().serving() as one, shared_site().serving() as another:
        with ExitStack() as uploads, signed_in(another, people[0]) as first:
            for person in people * MOST_EACH:
                uploads.enter_context(raw_request(one, person, "POST", upload, 100 << 20))
            wait_for(lambda: Work.objects.count() == THREADS * MOST_EACH)
            assert one.is_ready()
            refusal = first.post(upload)
            assert (refusal.status_code, "You can have 2" in refusal.text) == (429, True)
        wait_for(lambda: not Work.objects.exists())


def test_a_slow_download_holds_no_worker(committed, own_server):
    heavy.add_sheets(committed.gm, 4, items=2000, item_name="\N{DRAGON}" * 95)
    history = committed.url("history-jsonl")
    with raw_request(own_server, committed.player, "GET", history) as slow:
        assert slow.recv(12) == b"HTTP/1.1 200"
        with signed_in(own_server, committed.other) as other:
            assert other.get(history).text.count("\n") == committed.campaign.revision + 1
        wait_for(lambda: len(own_server.workers()) == 1)
        assert Work.objects.filter(user=committed.player.user).exists()
    wait_for(lambda: not Work.objects.exists())


@pytest.mark.parametrize(("method", "name"), [("GET", "history-jsonl"), ("POST", "verify")])
def test_work_stops_when_its_reader_hangs_up(committed, own_server, method, name):
    (worker := own_server.worker()).suspend()
    with raw_request(own_server, committed.player, method, committed.url(name)):
        wait_for(Work.objects.filter(doing="Working").exists)
        assert own_server.is_ready()
    wait_for(lambda: not worker.is_running() and not Work.objects.exists())
    with signed_in(own_server, committed.player) as player:
        assert player.request(method, committed.url(name)).status_code == 200


def test_a_browser_is_shown_progress_and_then_its_answer(committed, shared_site):
    with (
        shared_site().serving() as one,
        shared_site().serving() as another,
        signed_in(one, committed.player) as player,
        signed_in(another, committed.player) as player_elsewhere,
        signed_in(one, committed.other) as other,
    ):
        (worker := one.worker()).suspend()
        progress = player.post(committed.url("verify"), headers=A_PAGE).headers["Location"]
        assert "Verifying the history" in player_elsewhere.get(progress).text
        worker.resume()
        wait_for(lambda: "The history holds" in player_elsewhere.get(progress).text)
        assert not player_elsewhere.get(progress).cookies
        assert other.get(progress).headers["Location"] == committed.url("verify")
        remove_member(committed.gm, target=committed.player)
        assert player.get(progress).status_code == 404


def test_the_stop_button_ends_only_ones_own_work(committed, own_server):
    (worker := own_server.worker()).suspend()
    with signed_in(own_server, committed.player) as player:
        progress = player.post(committed.url("verify"), headers=A_PAGE).headers["Location"]
        stop = {"work": Work.objects.get().ref}
        client_for(committed.gm).post(reverse("stop-work"), stop)
        assert Work.objects.exists()
        back = player.post(reverse("stop-work"), data=stop | KEY).headers["Location"]
        wait_for(lambda: not worker.is_running())
        assert back == player.get(progress).headers["Location"] == committed.url("verify")


def test_a_worker_that_dies_is_reported_and_replaced(committed, own_server):
    (worker := own_server.worker()).suspend()
    with signed_in(own_server, committed.player) as player, ThreadPoolExecutor(1) as thread:
        reply = thread.submit(player.post, committed.url("verify"))
        wait_for(Work.objects.filter(doing="Working").exists)
        worker.kill()
        assert (reply.result().status_code, "did not finish" in reply.result().text) == (503, True)
        assert player.post(committed.url("verify")).status_code == 200


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_server(committed, shared_site, number):
    with shared_site().serving() as site:
        worker = site.worker()
        site.stop(number)
        wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_work_ends_when_its_page_is_left_or_its_server_dies(cast):
    watched, unwatched = (begin(who.user, "Work", "/") for who in (cast.gm, cast.player))
    Work.objects.update(expires_at=timezone.now() + timedelta(minutes=5))
    with later(seconds=25):
        client_for(cast.gm).get(reverse("work"))
    with later(seconds=130):
        assert carry_on(watched, Progress("Working"), has_reader=False)
        assert not carry_on(unwatched, Progress("Working"), has_reader=False)
    assert [bool(begin(cast.gm.user, "More", "/")) for _ in range(2)] == [True, False]
    with later(hours=1):
        assert not carry_on(watched, Progress("Working"), has_reader=True)
        assert begin(cast.gm.user, "More", "/")


def test_a_server_clears_away_a_large_campaign_that_was_deleted(committed, server):
    heavy.add_sheets(committed.gm, 1, items=400)
    committed.purge()
    wait_for(lambda: not Campaign.everything.exists())
