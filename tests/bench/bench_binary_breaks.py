"""Comparing a large API, and checking whole programs."""

from tests.bench.rows import Row
from tests.support.dotnet import omnisharp_folder, reference_pack, sdk_folder
from tests.support.raw_server import RawServer


def measure(options):
    sides = {side: reference_pack(major=major) / "System.Runtime.dll" for side, major in (("left", 8), ("right", 10))}
    with RawServer() as server:
        seconds, page = server.timed("compare_api_surface", **sides, projection="full")
        yield Row("compare_api_surface, System.Runtime 8 to 10", seconds, "s")
        seconds, _ = server.timed(
            "compare_api_surface", **sides, projection="full", continuationToken=page["nextToken"]
        )
        yield Row("compare_api_surface, the next page", seconds, "s")
    programs = (
        ("the C# compiler", sdk_folder() / "Roslyn/bincore/csc.dll", None, None),
        ("OmniSharp", omnisharp_folder(), 8, 400),
    )
    for name, path, most_seconds, most_mib in programs:
        with RawServer() as server:
            seconds, _ = server.timed("find_missing_references", assemblyPath=path)
            yield Row(f"find_missing_references, {name}", seconds, "s", most_seconds)
            yield Row(f"find_missing_references, {name}, peak memory", server.peak_mib(), "MiB", most_mib)
