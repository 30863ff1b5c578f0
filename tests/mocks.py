import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.answers.pop(0) if self.server.answers else (200, {})
        self.server.tries += 1
        if status == 200:
            self.server.received.append(message)
        self.send_response(status)
        self.send_header("Location", f"{self.server.origin}/moved")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_discord():
    """On loopback. It gives its `answers` in turn, and then accepts everything."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.answers, server.received, server.tries = [], [], 0
        server.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
