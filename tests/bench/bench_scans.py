"""Searches over one large assembly, and over a folder of a hundred."""

import statistics
import tempfile
from pathlib import Path

from clrscope.handlers.metadata.opening import open_module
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


def _folder_scan(folder):
    """Seconds for a search that reads every body of every file, and the peak once each kind of search has run."""
    scope = {"assemblyPath": min(folder.iterdir()), "additionalAssemblies": [folder], "includeNonPublic": True}
    with RawServer() as server:
        seconds, _ = server.timed("find_references_to", **scope, typeName="System.Exception", analysisDepth="il")
        server.timed("find_implementations_of", **scope, typeName="System.IDisposable")
        server.timed("find_extension_methods_for", **scope, typeName="List<>")
        server.timed("find_callers", **scope, typeName="System.IDisposable", memberName="Dispose")
        server.timed("search_strings", **scope, textContains="invalid")
        return seconds, server.peak_mib()


def _folder_of(files, folder):
    """Each copy gets an id of its own, since a scan passes over a build that it has seen."""
    folder.mkdir()
    for number, path in enumerate(files):
        content = path.read_bytes().replace(open_module(path).mvid.bytes_le, number.to_bytes(16, "little"))
        (folder / (path.name if files.count(path) == 1 else f"Copy{number}.dll")).write_bytes(content)
    return folder


def measure(options):
    first, second, peak = map(statistics.median, zip(*(_two_searches() for _ in range(options.runs)), strict=True))
    yield Row("First IL reference search on System.Private.CoreLib", first * 1000, "ms")
    yield Row("Second search, for another type", second * 1000, "ms")
    yield Row("Second search, as a share of the first", second / first, limit=0.1)
    yield Row("Peak memory after both", peak, "MiB", limit=200)
    with tempfile.TemporaryDirectory() as temporary:
        largest = sorted(runtime_folder().glob("System.*.dll"), key=lambda path: -path.stat().st_size)[:_FOLDER_SIZE]
        seconds, peak = _folder_scan(_folder_of(largest, Path(temporary, "runtime")))
        yield Row(f"IL reference search of the runtime's {len(largest)} largest assemblies", seconds, "s")
        yield Row("Peak memory after five kinds of search of them", peak, "MiB", limit=500)
        copies = [runtime_folder() / "System.Linq.dll"] * _FOLDER_SIZE
        few, many = (_folder_scan(_folder_of(copies[:n], Path(temporary, str(n))))[0] for n in (10, _FOLDER_SIZE))
        yield Row("Time for 100 copies of an assembly, against 10", many / few, "times", limit=12)
