"""A slow line to a site on this machine."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(BaseRequestHandler):
    def carry(self, source, target, is_answer):
        with suppress(OSError):
            while data := source.recv(65536):
                if data.startswith(b"POST") and self.server.loses_answers:
                    self.is_lost = True
                time.sleep(self.server.round_trip / 2)
                if is_answer and self.is_lost:
                    break
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def handle(self):
        self.is_lost = False
        with (
            suppress(OSError),
            socket.create_connection(("127.0.0.1", self.server.site_port)) as site,
        ):
            threading.Thread(
                target=self.carry, args=[self.request, site, False], daemon=True
            ).start()
            self.carry(site, self.request, True)


@contextmanager
def slow_line(site, round_trip=0.2):
    """While its `loses_answers` is set, a POST arrives but its answer does not."""
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as line:
        line.daemon_threads, line.block_on_close = True, False
        line.site_port, line.round_trip, line.loses_answers = site.port, round_trip, False
        line.url = f"http://127.0.0.1:{line.server_address[1]}"
        threading.Thread(target=line.serve_forever, args=[0.01], daemon=True).start()
        yield line
        line.shutdown()
