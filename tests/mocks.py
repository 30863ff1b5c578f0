"""Discord and a mail server, on loopback."""

import asyncio
import email
import email.policy
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from aiosmtpd.controller import Controller

from farledge.notifications.dispatcher import Dispatcher
from tests.site import free_port

CHANNEL, THREAD = "900000000000000001", "900000000000000002"


def pinged_by(message):
    """As "Allowed Mentions" has it: with none given, a webhook pings every user in its text."""
    allowed = message.get("allowed_mentions", {"parse": ["users"]})
    parsed, named = allowed.get("parse", []), re.findall(r"<@!?(\d+)>", message["content"])
    users = [user for user in named if "users" in parsed or user in allowed.get("users", [])]
    return users + re.findall("@everyone|@here", message["content"]) * ("everyone" in parsed)


class Webhook(BaseHTTPRequestHandler):
    """Discord's "Execute Webhook", with the codes from its list of JSON errors."""

    def refusal(self, message, thread):
        server, allowed = self.server, message.get("allowed_mentions", {})
        users = allowed.get("users", [])
        faults = {
            50006: not message.get("content"),
            50035: len(message["content"]) > 2000
            or len(users) > 100
            or (users and "users" in allowed.get("parse", []))
            or len(message.get("thread_name", "")) > 100,
            220001: server.is_forum and not (thread or "thread_name" in message),
            220002: thread and "thread_name" in message,
            220003: "thread_name" in message and not server.is_forum,
            10003: thread and thread not in server.threads,
            200000: any(word in message["content"] for word in server.blocked_words),
        }
        return next(((400, {"code": code}) for code in faults if faults[code]), None)

    def do_POST(self):
        server, query = self.server, parse_qs(urlsplit(self.path).query)
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (thread,) = query.get("thread_id", [None])
        server.tries += 1
        server.agent = self.headers["User-Agent"]
        answer = server.answers.pop(0) if server.answers else self.refusal(message, thread)
        if answer is None:
            if "thread_name" in message:
                thread = str(int(THREAD) + len(server.threads))
                server.threads[thread] = message["thread_name"]
            server.received.append(message | {"thread": thread})
            saved = {"channel_id": thread or CHANNEL, "content": message["content"]}
            answer = (200, saved) if query.get("wait") == ["true"] else (204, None)
        server.may_answer.wait()
        status, body = answer
        if status is None:
            return  # it hangs up
        self.send_response(status)
        for name, value in {"Location": f"{server.origin}/moved", **server.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if body is not None:
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_discord():
    """It gives its `answers` in turn, and then acts as Discord does."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.answers, server.received, server.tries, server.headers = [], [], 0, {}
        server.is_forum, server.threads, server.blocked_words = False, {THREAD: "Old"}, []
        server.may_answer = threading.Event()
        server.may_answer.set()
        server.handle_error = lambda *_: None  # a client that gave up waiting
        server.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


class Mailbox:
    """It refuses the addresses in `unknown`, and any message with one of its `blocked_words`."""

    def __init__(self):
        self.received, self.unknown, self.blocked_words, self.port = [], [], [], free_port()
        self.delay, self.refusals = 0, {}  # a reply for all, by the command that gets it

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.unknown:
            return "550 No such user here"
        if "RCPT" in self.refusals:
            return self.refusals["RCPT"]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if any(word in message.get_content() for word in self.blocked_words):
            return "554 That looks like spam"
        if "DATA" in self.refusals:
            return self.refusals["DATA"]
        self.received.append(message)
        await asyncio.sleep(self.delay)
        return "250 OK"

    def to(self, name):
        return [message for message in self.received if message["To"].startswith(f"{name}@")]

    def text_to(self, name):
        return "\n".join(message.get_content() for message in self.to(name))


@contextmanager
def mock_mail(**options):
    mailbox = Mailbox()
    server = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", **options)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()


def deliver_due():
    """One round of the dispatcher, to its end. Returns how many channels moved on."""
    dispatcher = Dispatcher()
    with dispatcher.pool:
        caught_up = dispatcher.dispatch()
    return caught_up + dispatcher.settle()
