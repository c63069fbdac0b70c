"""How time and memory grow with the input, and whether a scan holds up other calls."""

import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.metadata.opening import open_module
from tests.bench.rows import Row
from tests.support.builds import copy_fixture
from tests.support.dotnet import dotnet_root, run_dotnet, runtime_folder
from tests.support.raw_server import RawServer

_MIXED_CALLS = [
    ("get_assembly_info", {"projection": "full"}),
    ("get_types_from_assembly", {"projection": "full"}),
    ("search_members", {"nameContains": "Get"}),
    ("search_strings", {"textContains": "error"}),
    ("find_implementations_of", {"typeName": "IDisposable"}),
    ("find_references_to", {"typeName": "Exception", "analysisDepth": "il"}),
]
_GROWING_CALLS = [
    ("get_types_from_assembly", {}),
    ("search_members", {"nameContains": "Run"}),
    ("find_implementations_of", {"typeName": "IDisposable"}),
    ("find_references_to", {"typeName": "Guid", "analysisDepth": "il"}),
]
_CLASS = (
    "public class C{0} : IDisposable {{ public Guid Run{0}() => Guid.NewGuid(); public void Dispose() => Run{0}(); }}"
)


def _is_managed(path):
    try:
        return bool(open_module(path))
    except ToolError:
        return False


def _long_run():
    dice = random.Random(1)
    folders = (dotnet_root() / "shared", dotnet_root() / "sdk")
    by_name = {path.name: path for folder in folders for path in sorted(folder.rglob("*.dll"))}
    managed = [path for name, path in by_name.items() if ".resources." not in name and _is_managed(path)]
    paths = dice.sample(managed, 300)
    calls = [(path, *dice.choice(_MIXED_CALLS)) for path in paths + dice.choices(paths, k=700)]
    with RawServer() as server:
        peaks = []
        for _ in range(3):
            for path, tool, arguments in calls:
                server.timed(tool, assemblyPath=path, **arguments)
            peaks.append(server.peak_mib())
        open_files = [each.path for each in psutil.Process(server.process.pid).open_files()]
    for label, peak in zip(("once", "twice", "three times"), peaks, strict=True):
        yield Row(f"Peak memory after 1,000 mixed calls on 300 assemblies, made {label}", peak, "MiB", 600)
    yield Row(
        "Files open afterwards", sum(path.endswith((".dll", ".pdb", ".xml", ".json")) for path in open_files), "", 0
    )


def _seconds(runs, tool, **arguments):
    def once():
        with RawServer() as server:
            return server.timed(tool, **arguments)[0]

    return median(once() for _ in range(runs))


def _library_of(count, folder):
    project = copy_fixture("Shop.Core", folder / str(count))
    (project / "Many.cs").write_text("\n".join(_CLASS.format(number) for number in range(count)))
    run_dotnet("build", "--disable-build-servers", "-o", "out", cwd=project)
    return project / "out" / "Shop.Core.dll"


def _folder_of(count, library, parent):
    folder = parent / f"copies{count}"
    folder.mkdir()
    for number in range(count):
        shutil.copy(library, folder / f"Copy{number}.dll")
    return {"assemblyPath": folder / "Copy0.dll", "additionalAssemblies": [folder]}


def _tenfold(runs, scratch):
    small, large = (_library_of(count, scratch) for count in (2_000, 20_000))
    for tool, arguments in _GROWING_CALLS:
        less, more = (_seconds(runs, tool, assemblyPath=path, **arguments) for path in (small, large))
        yield Row(f"{tool}, 20,000 types against 2,000", more / less, "times", 12)
    few, many = (_folder_of(count, runtime_folder() / "System.Net.Http.dll", scratch) for count in (10, 100))
    for tool, arguments in _GROWING_CALLS[2:]:
        less, more = (_seconds(runs, tool, **scope, **arguments) for scope in (few, many))
        yield Row(f"{tool}, 100 assemblies against 10", more / less, "times", 12)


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
    yield from _long_run()
    with tempfile.TemporaryDirectory() as scratch:
        yield from _tenfold(options.runs, Path(scratch))
    yield from _during_a_scan()
