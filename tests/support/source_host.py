"""An HTTPS server on the loopback interface that stands in for a source host."""

import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        with suppress(OSError):  # A client that has had enough hangs up.
            self.server.routes.get(self.path, status(404))(self)

    def log_message(self, *_):
        pass


def status(code, body=b"", **headers):
    def respond(handler):
        handler.send_response(code)
        for name, value in headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)

    return respond


def drip(start):
    """Sends `start` and then one byte at a time, until the client leaves."""

    def respond(handler):
        handler.wfile.write(start)
        while not handler.server.stopping.wait(0.02):
            handler.wfile.write(b"x")

    return respond


@contextmanager
def source_host(folder):
    """Its `routes` map a path to a response, and `requests` lists the paths that were asked for."""
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.routes, server.requests, server.stopping = {}, [], threading.Event()
        server.url = f"https://127.0.0.1:{server.server_port}"
        server.environment = {"SSL_CERT_FILE": str(folder / "authority.pem"), "NO_PROXY": "*", "no_proxy": "*"}
        authority.cert_pem.write_to_path(server.environment["SSL_CERT_FILE"])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
