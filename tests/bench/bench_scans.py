"""Searches over one large assembly and over a folder of a hundred, and whether they hold up other calls."""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench.folders import scope_of
from tests.bench.rows import Row
from tests.support.dotnet import runtime_folder
from tests.support.raw_server import RawServer

_FOLDER_SIZE = 100


def _references(server, path, type_name):
    return server.timed("find_references_to", assemblyPath=path, typeName=type_name, analysisDepth="il")[0]


def _two_searches():
    with RawServer() as server:
        core = runtime_folder() / "System.Private.CoreLib.dll"
        first = _references(server, core, "System.Threading.CancellationToken")
        return first, _references(server, core, "System.Text.StringBuilder"), server.peak_mib()


def _folder_scan(files, folder):
    """Seconds for a search that reads every body of every file, and the peak once each kind of search has run."""
    scope = {**scope_of(files, folder), "includeNonPublic": True}
    with RawServer() as server:
        seconds, _ = server.timed("find_references_to", **scope, typeName="System.Exception", analysisDepth="il")
        server.timed("find_implementations_of", **scope, typeName="System.IDisposable")
        server.timed("find_extension_methods_for", **scope, typeName="List<>")
        server.timed("find_callers", **scope, typeName="System.IDisposable", memberName="Dispose")
        server.timed("search_strings", **scope, textContains="invalid")
        return seconds, server.peak_mib()


def _during_a_scan():
    scan = {"assemblyPath": "System.Linq", "additionalAssemblies": [runtime_folder()], "analysisDepth": "il"}
    with RawServer() as server:
        server.envelope("status")
        number = server.start("tools/call", {"name": "find_references_to", "arguments": {**scan, "typeName": "string"}})
        waits, is_scanning = [], True
        while is_scanning:
            time.sleep(0.05)
            started, asked = time.perf_counter(), server.start("tools/call", {"name": "status", "arguments": {}})
            while (answered := server.receive().get("id")) != asked:
                is_scanning = is_scanning and answered != number
            waits.append((time.perf_counter() - started) * 1000)
    yield Row(f"Median of {len(waits)} status calls during an IL scan of the whole runtime", median(waits), "ms", 100)
    yield Row("The slowest of them", max(waits), "ms")


def measure(options):
    first, second, peak = map(median, zip(*(_two_searches() for _ in range(options.runs)), strict=True))
    yield Row("First IL reference search on System.Private.CoreLib", first * 1000, "ms")
    yield Row("Second search, for another type", second * 1000, "ms")
    yield Row("Second search, as a share of the first", second / first, limit=0.1)
    yield Row("Peak memory after both", peak, "MiB", limit=200)
    with tempfile.TemporaryDirectory() as temporary:
        largest = sorted(runtime_folder().glob("System.*.dll"), key=lambda path: -path.stat().st_size)[:_FOLDER_SIZE]
        seconds, peak = _folder_scan(largest, Path(temporary, "runtime"))
        yield Row(f"IL reference search of the runtime's {len(largest)} largest assemblies", seconds, "s")
        yield Row("Peak memory after five kinds of search of them", peak, "MiB", limit=500)
    yield from _during_a_scan()
