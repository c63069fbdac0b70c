"""A loopback server that stands in for netcoredbg's release page."""

import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from clrscope.handlers.toolchain import netcoredbg

RELEASE_FILES = {f"netcoredbg/{netcoredbg.EXECUTABLE}": b"adapter", "netcoredbg/ManagedPart.dll": b"managed"}


def tar_of(files):
    """A value that is text makes a link to that path."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()
        self.wfile.write(self.server.content[: self.server.cut_at])

    def log_message(self, *_):
        pass


class Mirror(ThreadingHTTPServer):
    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.status, self.cut_at = [], 200, None
        self._monkeypatch = monkeypatch
        self.publish(tar_of(RELEASE_FILES))
        monkeypatch.setenv("CLRSCOPE_NETCOREDBG_MIRROR", f"http://127.0.0.1:{self.server_port}/release/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, content):
        """Serves these bytes, and pins their digest in this process."""
        self.content = content
        archive = netcoredbg.Archive("adapter.archive", hashlib.sha256(content).hexdigest())
        self._monkeypatch.setitem(netcoredbg.ARCHIVES, netcoredbg.this_platform(), archive)
