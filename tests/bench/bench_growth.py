"""How time grows with the number of types and of assemblies."""

import tempfile
from pathlib import Path
from statistics import median

from tests.bench.folders import scope_of
from tests.bench.rows import Row
from tests.support.builds import copy_fixture
from tests.support.dotnet import run_dotnet, runtime_folder
from tests.support.raw_server import RawServer

_GROWING_CALLS = [
    ("get_types_from_assembly", {}),
    ("search_members", {"nameContains": "Run"}),
    ("find_implementations_of", {"typeName": "IDisposable"}),
    ("find_references_to", {"typeName": "Guid", "analysisDepth": "il"}),
]
_CLASS = (
    "public class C{0} : IDisposable {{ public Guid Run{0}() => Guid.NewGuid(); public void Dispose() => Run{0}(); }}"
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


def _tenfold(runs, scratch):
    small, large = (_library_of(count, scratch) for count in (2_000, 20_000))
    for tool, arguments in _GROWING_CALLS:
        less, more = (_seconds(runs, tool, assemblyPath=path, **arguments) for path in (small, large))
        yield Row(f"{tool}, 20,000 types against 2,000", more / less, "times", 12)
    library = runtime_folder() / "System.Net.Http.dll"
    few, many = (scope_of([library] * count, scratch / f"copies{count}") for count in (10, 100))
    for tool, arguments in _GROWING_CALLS[2:]:
        less, more = (_seconds(runs, tool, **scope, **arguments) for scope in (few, many))
        yield Row(f"{tool}, 100 assemblies against 10", more / less, "times", 12)


def measure(options):
    with tempfile.TemporaryDirectory() as scratch:
        yield from _tenfold(options.runs, Path(scratch))
