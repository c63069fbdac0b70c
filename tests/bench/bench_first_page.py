"""The first page on System.Private.CoreLib against a full dnfile load, and start-up against an empty server."""

import subprocess
import sys
from statistics import median

from tests.bench.rows import Row
from tests.support.dotnet import runtime_folder
from tests.support.raw_server import CLRSCOPE, RawServer

_FULL_LOAD = (
    "import dnfile, sys, time; t = time.perf_counter(); dnfile.dnPE(sys.argv[1]); print(time.perf_counter() - t)"
)
_EMPTY_SERVER = """
import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def main():
    server = Server("empty")
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())

anyio.run(main)
"""
_CALLS = {
    "get_types_from_assembly": {},
    "get_type_members": {"typeName": "System.String"},
    "search_members": {"nameContains": "Parse"},
}


def _startup(command):
    with RawServer(command) as server:
        return server.startup_seconds


def measure(options):
    path = runtime_folder() / "System.Private.CoreLib.dll"
    full_load = float(subprocess.run([sys.executable, "-c", _FULL_LOAD, path], capture_output=True, check=True).stdout)
    yield Row("A full dnfile.dnPE load", full_load, "s")
    for tool, arguments in _CALLS.items():
        samples = []
        for _ in range(options.runs):
            with RawServer() as server:
                samples.append((server.timed(tool, assemblyPath=path, **arguments)[0], server.peak_mib()))
        seconds, peak = map(median, zip(*samples, strict=True))
        yield Row(f"First page of {tool}", seconds * 1000, "ms", full_load * 1000 / 50)
        yield Row(f"Peak memory for {tool}", peak, "MiB", 200)
    pairs = [(_startup(CLRSCOPE), _startup([sys.executable, "-c", _EMPTY_SERVER])) for _ in range(options.runs * 2)]
    ours, empty = map(median, zip(*pairs, strict=True))
    yield Row(
        f"Start to first reply: {ours:.2f} s against {empty:.2f} s for an empty server", ours / empty, "times", 1.15
    )
