"""A web site on the loopback address. No test here connects to anything else."""

import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Site(ThreadingHTTPServer):
    """`pages` maps a path to its HTML, to (status, headers, body), or to a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.asked, self.times, self.looked_up = {}, [], [], []
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def secure(self, certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self.get_request = lambda: _wrapped(context, *self.socket.accept())

    async def resolve(self, host, port):
        """Stands in for DNS: every name is this server."""
        self.looked_up.append(host)
        return [("127.0.0.1", self.port)]

    def handle_error(self, *_):
        pass  # The client hangs up on purpose.


def _wrapped(context, connection, address):
    return context.wrap_socket(connection, server_side=True), address


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.headers["Host"] + self.path)
        self.server.times.append(time.monotonic())
        page = self.server.pages.get(self.path, (404, {}, "Nothing"))
        if callable(page):
            return page(self)
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
