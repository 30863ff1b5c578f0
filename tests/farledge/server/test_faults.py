"""None of these may lose or repeat an acknowledged roll."""

import resource
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest

from campaign.accounts.services import make_token
from farledge.managing.services import remove_member
from farledge.server.live import MOST_STREAMS_EACH
from tests.cast import client_for
from tests.demo import Demo
from tests.farledge.notifications.test_notifications import connect
from tests.site import Site, wait_for

STALLED_UPLOAD = (
    b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken=" + b"c" * 32 + b"\r\n"
    b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nu"
)


def test_sixteen_confirms_at_once_across_processes(committed, shared_site, discord):
    connect(committed, discord)
    token, sites = make_token(user=committed.gm.user, name="bot"), []
    together = threading.Barrier(16)

    def confirm(number, jump):
        with sites[number % 2].api(token) as api:
            together.wait()
            return api.post(f"/campaigns/{jump.campaign_id}/jumps/{jump.ref}/confirm")

    with ExitStack() as stack, ThreadPoolExecutor(16) as pool:
        for _ in range(2):
            sites.append(
                stack.enter_context(shared_site(FARLEDGE_WEBHOOK_ORIGINS=discord.origin).serving())
            )
        heard = stack.enter_context(stream(sites[1], committed.player))
        of_one = list(pool.map(confirm, range(16), [committed.ask()] * 16))
        many = [committed.ask(committed.add(f"Hero {number}")) for number in range(16)]
        of_many = list(pool.map(confirm, range(16), many))
        last = f": {committed.campaign.revision}}}"
        assert any(line.endswith(last) for line in heard)
        wait_for(
            lambda: committed.campaign.channels.get().sent_through == committed.campaign.revision
        )

    assert sorted(reply.status_code for reply in of_one) == [200] + [409] * 15
    assert len({str(reply.json()["dice"]) for reply in of_one}) == 1
    assert [reply.status_code for reply in of_many] == [200] * 16
    assert committed.verified().replayed == 17
    assert "".join(message["content"] for message in discord.received).count("2d4+7; rolled") == 17


@contextmanager
def under_load(demo):
    statuses, done = [], threading.Event()

    def keep_jumping(character):
        with demo.gm as api:
            while not done.wait(0.01):
                statuses.append(demo.jump(api, character))

    def more_rolls():
        so_far = len(demo.acknowledged)
        wait_for(lambda: len(demo.acknowledged) >= so_far + 10)

    with ThreadPoolExecutor(5) as pool:
        jumpers = [pool.submit(keep_jumping, character) for character in demo.characters()]
        try:
            yield statuses, more_rolls
        finally:
            done.set()
    for jumper in jumpers:
        jumper.result()
    assert 500 not in statuses
    demo.check_nothing_lost()


def test_kill_9_in_mid_write(empty_site):
    demo = Demo(empty_site)
    with empty_site.serving(), under_load(demo) as (statuses, more_rolls):
        for _ in range(3):
            more_rolls()
            empty_site.stop(signal.SIGKILL)
            empty_site.start()
        more_rolls()
    assert None in statuses


def test_postgresql_restarted_under_load(postgres, tmp_path):
    demo = Demo(Site(tmp_path / "site", DATABASE_URL=postgres.url))
    with demo.site.serving("--workers", "2"), under_load(demo) as (statuses, more_rolls):
        more_rolls()
        postgres.crash()
        wait_for(lambda: 503 in statuses)
        postgres.start()
        more_rolls()


@pytest.mark.process
@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It needs Linux's prlimit.")
def test_a_write_that_fails_for_lack_of_space(tmp_path):
    demo = Demo(Site(tmp_path / "site"))
    with demo.site.serving(), under_load(demo) as (statuses, more_rolls):
        server, unlimited = psutil.Process(demo.site.process.pid), resource.RLIM_INFINITY
        more_rolls()
        server.rlimit(resource.RLIMIT_FSIZE, (100_000, unlimited))
        wait_for(lambda: statuses.count(503) > 5)
        assert demo.gm.get("/campaigns/1/jumps").status_code == 200
        server.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
        more_rolls()


@pytest.mark.skipif(not shutil.which("prlimit"), reason="It needs Linux's prlimit.")
def test_postgresql_running_out_of_space(postgres, tmp_path):
    demo = Demo(Site(tmp_path / "site", DATABASE_URL=postgres.url))
    with demo.site.serving(), under_load(demo) as (statuses, more_rolls):
        more_rolls()
        postgres.limit_files(100_000)
        # It cannot go on without its journal, so it stops until someone makes room.
        wait_for(lambda: statuses.count(503) > 5 and not postgres.is_running)
        assert "File too large" in postgres.log.read_text()
        postgres.start()
        more_rolls()


@contextmanager
def stream(site, who, status=200):
    cookies = {"sessionid": client_for(who).cookies["sessionid"].value}
    with httpx.stream(
        "GET", f"{site.url}/live/", cookies=cookies, timeout=60, trust_env=False, verify=False
    ) as response:
        assert response.status_code == status
        yield response.iter_lines()


def test_a_removed_players_stream_ends(committed, server):
    with stream(server, committed.other) as lines:
        assert (
            next(lines) == f'data: {{"{committed.gm.campaign_id}": {committed.campaign.revision}}}'
        )
        remove_member(committed.gm, target=committed.other)
        assert list(lines) == [""]


def test_streams_are_limited_and_ctrl_c_ends_them(committed, shared_site):
    (server := shared_site()).start()
    with ExitStack() as stack:
        stack.callback(server.stop, signal.SIGKILL)
        streams = [
            stack.enter_context(stream(server, committed.player)) for _ in range(MOST_STREAMS_EACH)
        ]
        with stream(server, committed.player, status=429) as refusal:
            assert "the limit is 50" in next(refusal)
        stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        stalled.sendall(STALLED_UPLOAD)
        assert server.is_ready()
        assert server.stop(signal.SIGINT) == 0
        # Each was ended properly, rather than cut off when the server lost patience.
        assert all(list(lines) for lines in streams)
