"""Tells from its innermost method whether a thread waits."""

import re

_WAITS = re.compile(
    r"System\.Threading\.(?:"
    r"(?:Monitor|Lock|WaitHandle|LowLevel\w+|ManualResetEventSlim|SemaphoreSlim|WaitSubsystem[\w.+]*)\.<?\w*(?:Wait|Slow)"
    r"|Thread\.<?(?:Sleep|Join|UninterruptibleSleep)"
    r"|PortableThreadPool[.+](?:GateThread|IOCompletionPoller)"
    r")"
    r"|System\.GC\.<?(?:RunFinalizers$|_?WaitFor)"
    r"|System\.Net\.Sockets\.SocketAsyncEngine\.EventLoop"
    r"|Interop[.+]\w+\.<?(?:Wait|Poll|Sleep|ReadStdin|LowLevelMonitor_(?:Timed)?Wait|GetQueuedCompletionStatus)"
)


def is_waiting(method: str) -> bool:
    """False does not mean that it runs: it may be blocked in a native call."""
    return bool(_WAITS.match(method))
