"""How long damaged assemblies take to be refused, by a server capped at 1 GiB."""

import tempfile
import time
from pathlib import Path

from tests.bench.rows import Row
from tests.robustness.crafting import Crafted
from tests.robustness.damage import CALLS, CRAFTS, capped_server, save
from tests.support.builds import built_dll


def _seconds(server, path, tool, arguments):
    started = time.perf_counter()
    reply = server.envelope(tool, assemblyPath=path, **arguments)
    assert reply.get("code") in (None, "InvalidAssembly"), reply
    return time.perf_counter() - started


def measure(_):
    for name, craft in CRAFTS.items():
        file = Crafted(built_dll("Shop"))
        craft(file)
        with tempfile.TemporaryDirectory() as folder, capped_server() as server:
            path = save(file, Path(folder))
            slowest = max(_seconds(server, path, tool, arguments) for tool, arguments in CALLS)
        yield Row(f"Slowest of {len(CALLS)} calls, with {name}", slowest, "s", 5)
