"""Holds a real build just before the compiler, for as long as a test likes."""

import socket
import sys
from contextlib import contextmanager, suppress
from xml.sax.saxutils import quoteattr

_WAITER = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1]))).recv(1)"


@contextmanager
def gate(project_folder):
    """Yields a function that waits for a build to arrive. That build goes on once its result is closed."""
    targets = project_folder / "Directory.Build.targets"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(300)
        command = quoteattr(f'"{sys.executable}" -c "{_WAITER}" {listener.getsockname()[1]}')
        step = f'<Target Name="Gate" BeforeTargets="CoreCompile"><Exec Command={command} /></Target>'
        targets.write_text(f"<Project>{step}</Project>", encoding="utf-8")
        yield lambda: listener.accept()[0]


def has_ended(waiter):
    """Waits for the end of the process that holds a build, which nothing but a kill ends."""
    waiter.settimeout(60)
    with suppress(ConnectionResetError):
        return waiter.recv(1) == b""
    return True
