"""A package from a loopback feed against `dotnet restore`, and a plan against making the upgrade and building."""

import os
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

from tests.bench.rows import Row
from tests.support.dotnet import run_dotnet
from tests.support.feed import Feed, own_folders, write_config, write_project
from tests.support.packages import fsharp_core_package
from tests.support.raw_server import RawServer
from tests.support.upgrades import build_diagnostics, mail_packages, mail_users

_MAX_RUNS = 3


def _seconds(action, *arguments, **keywords):
    started = time.perf_counter()
    action(*arguments, **keywords)
    return time.perf_counter() - started


def _first_answer(repository, tool, **arguments):
    with RawServer(cwd=repository) as server:
        return server.timed(tool, **arguments)[0]


def _fetch(folder):
    """Each side starts with empty caches."""
    with Feed(fsharp_core_package()) as feed, patch.dict(os.environ, own_folders(folder)):
        (version,) = feed.packages["fsharp.core"]
        write_config(folder / "App", {"main": feed})
        write_project(folder / "App", {})
        run_dotnet("restore", "--disable-build-servers", cwd=folder / "App")
        answer = _first_answer(folder / "App", "show_api", symbol="FSharpOption", within=f"FSharp.Core@{version}")
        write_project(folder / "App", {"FSharp.Core": version})
        return answer, _seconds(run_dotnet, "restore", "--disable-build-servers", cwd=folder / "App")


def _plan(built, folder, old, new, major, **arguments):
    """The build is incremental, as it would be after the edit."""
    plan = _first_answer(built, "plan_upgrade", **arguments)
    shutil.copytree(built.parent, folder)
    settings = folder / built.name / "Directory.Build.props"
    settings.write_text(settings.read_text().replace(old, new))
    return plan, _seconds(build_diagnostics, settings.parent, major)


def _removals(folder):
    """How comparing grows with the members that one type loses."""
    sides = {}
    for count in (0, 900, 9_000):
        write_config(project := folder / str(count) / "Wide", {})
        write_project(project, {})
        members = "".join(f"public void M{each}() {{ }}" for each in range(count))
        (project / "Wide.cs").write_text(f"public class Wide {{ {members} }}")
        run_dotnet("build", "--disable-build-servers", "-o", "out", cwd=project)
        sides[count] = project / "out/Wide.dll"
    few, many = (
        _first_answer(folder, "compare_api_surface", left=sides[each], right=sides[0]) for each in (900, 9_000)
    )
    yield Row("compare_api_surface, 9,000 removed members", many, "s")
    yield Row("compare_api_surface, 9,000 removed members against 900", many / few, "times", 12)


def _compared(measure, peer, limit, pairs):
    ours, theirs = map(median, zip(*pairs, strict=True))
    yield Row(measure, ours, "s")
    yield Row(f"{measure}, against {peer}", ours / theirs, "times", limit)


def measure(options):
    runs = range(min(options.runs, _MAX_RUNS))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        fetches = [_fetch(root / f"fetch{each}") for each in runs]
        yield from _compared("show_api in FSharp.Core from a loopback feed", "dotnet restore", 0.5, fetches)
        (feed := root / "feed").mkdir()
        for name, content in mail_packages().items():
            (feed / f"{name}.nupkg").write_bytes(content)
        built = mail_users(root / "built", feed)
        build_diagnostics(built, major=8)
        _first_answer(built, "plan_upgrade", package="Mail")  # Compiles the checker, once for each machine.
        plans = [_plan(built, root / f"package{each}", '"1.0.0"', '"2.0.0"', 8, package="Mail") for each in runs]
        yield from _compared("plan_upgrade, a package in 4 projects", "restore and build", 1, plans)
        plans = [_plan(built, root / f"net{each}", "net8.0", "net10.0", 10, framework="net10.0") for each in runs]
        yield from _compared("plan_upgrade, net8.0 to net10.0", "restore and build", 1, plans)
        yield from _removals(root / "removals")
