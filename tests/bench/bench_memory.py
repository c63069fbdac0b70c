"""Whether memory levels off over a long run, and whether files stay open."""

import random

import psutil

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.metadata.opening import open_module
from tests.bench.rows import Row
from tests.support.dotnet import dotnet_root
from tests.support.raw_server import RawServer

_ROUNDS = 6
_MIXED_CALLS = [
    ("get_assembly_info", {"projection": "full"}),
    ("get_types_from_assembly", {"projection": "full"}),
    ("search_members", {"nameContains": "Get"}),
    ("search_strings", {"textContains": "error"}),
    ("find_implementations_of", {"typeName": "IDisposable"}),
    ("find_references_to", {"typeName": "Exception", "analysisDepth": "il"}),
]


def _is_managed(path):
    try:
        return bool(open_module(path))
    except ToolError:
        return False


def mixed_calls():
    """A thousand calls that touch 300 assemblies."""
    dice = random.Random(1)
    folders = (dotnet_root() / "shared", dotnet_root() / "sdk")
    by_name = {path.name: path for folder in folders for path in sorted(folder.rglob("*.dll"))}
    managed = [path for name, path in by_name.items() if ".resources." not in name and _is_managed(path)]
    paths = dice.sample(managed, 300)
    return [(path, *dice.choice(_MIXED_CALLS)) for path in paths + dice.choices(paths, k=700)]


def measure(_):
    calls, peaks = mixed_calls(), []
    with RawServer() as server:
        for _ in range(_ROUNDS):
            for path, tool, arguments in calls:
                server.timed(tool, assemblyPath=path, **arguments)
            peaks.append(server.peak_mib())
        open_files = [each.path for each in psutil.Process(server.process.pid).open_files()]
    for number, peak in enumerate(peaks, start=1):
        yield Row(f"Peak memory after {number},000 mixed calls on 300 assemblies", peak, "MiB", 600)
    yield Row("Growth of the peak in the last half of the run", peaks[-1] / peaks[_ROUNDS // 2 - 1], "times", 1.05)
    inputs = (".dll", ".pdb", ".xml", ".json")
    yield Row("Files open afterwards", sum(path.endswith(inputs) for path in open_files), "", 0)
