"""Chooses between MSBuild and the XML reader, and remembers MSBuild's answers until a file changes."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, rests_on_unknown
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.turns import WorkTurns
from clrscope.handlers.projects.monikers import parse_moniker
from clrscope.handlers.projects.msbuild.command import MSBuildUnavailableError, run_msbuild
from clrscope.handlers.projects.msbuild.snapshot import Snapshot, split_list
from clrscope.handlers.projects.msbuild.xml_reader import read_project_xml
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.projects.workspace.builds import recorded_builds
from clrscope.handlers.toolchain.processes import Programs

DISABLED = "disabled"

_MAX_REMEMBERED = 256
_PARALLEL_RUNS = 4

Settings = dict[str, str]


class Build(NamedTuple):
    """The project in one configuration, for one target framework."""

    configuration: str
    framework: str
    snapshot: Snapshot


@dataclass
class EvaluatedProject:
    path: Path
    builds: list[Build]
    """Never empty. The first configuration's come first."""
    fallback_reason: str | None = None
    """Why the XML reader was used instead of MSBuild."""
    skipped: list[str] = field(default_factory=list)

    @property
    def first_configuration(self) -> list[Build]:
        return [build for build in self.builds if build.configuration == self.builds[0].configuration]

    def output(self, build: Build) -> Path:
        """The assembly that the build writes. Where that depends on the solution, the one that it last wrote."""
        name = build.snapshot.get("TargetFileName")
        computed = written_path(self.path.parent, f"{build.snapshot.get('TargetDir') or '.'}/{name}")
        obj = written_path(self.path.parent, build.snapshot.get("ProjectAssetsFile") or "obj/.").parent
        recorded = [
            each
            for each in recorded_builds(self.path, obj, name, Watch())
            if each.is_of(build.configuration, build.framework)
        ]
        newest = max(recorded, key=lambda each: each.modified_ns).path if recorded else computed
        return newest if newest != computed and self._rests_on_solution(build) else computed

    def _rests_on_solution(self, build: Build) -> bool:
        settings = {"Configuration": build.configuration, "TargetFramework": build.framework}
        with falling_back(ToolError):
            variants = (settings, settings | {"SolutionDir": "/solution/", "SolutionName": "solution"})
            return len({read_project_xml(self.path, each, Watch()).get("TargetDir") for each in variants}) > 1
        return False


class _Remembered(NamedTuple):
    snapshot: Snapshot
    watch: Watch
    made_at: float


class Evaluator:
    def __init__(self, services: Services) -> None:
        self._options = services.options
        self._programs = services.get(Programs)
        self._remembered: LRUCache[tuple[object, ...], _Remembered] = LRUCache(_MAX_REMEMBERED)
        self._lock = threading.Lock()
        self._turns = WorkTurns()

    def evaluate(
        self,
        project: Path,
        monitor: Monitor,
        *,
        configuration: str | None = None,
        every_configuration: bool = False,
        fresh: bool = False,
    ) -> EvaluatedProject:
        """With no configuration named: the project's default one, or all."""

        def with_msbuild(settings: Settings) -> Snapshot:
            key = (project, *sorted(settings.items()))
            with self._turns.taken(key, monitor.check):  # The second to ask finds it remembered.
                return self._run(key, project, settings, monitor, fresh)

        reason = DISABLED
        if self._options.project_evaluation != "off":
            try:
                return EvaluatedProject(project, _builds(with_msbuild, configuration, every_configuration))
            except MSBuildUnavailableError as error:
                reason = str(error)
                log.fallbacks.info("Reading %s as XML: %s", project, reason)
                rests_on_unknown()  # The SDK may be installed, or MSBuild less busy, by the next call.
        watch = Watch()
        builds = _builds(lambda each: read_project_xml(project, each, watch), configuration, every_configuration)
        skipped = dict.fromkeys(each for build in builds for each in build.snapshot.skipped)
        return EvaluatedProject(project, builds, reason, list(skipped))

    def _run(
        self, key: tuple[object, ...], project: Path, settings: Settings, monitor: Monitor, fresh: bool
    ) -> Snapshot:
        with self._lock:
            known = None if fresh else self._remembered.get(key)
        if known and time.monotonic() - known.made_at < self._options.cache_ttl_seconds and known.watch.is_current():
            return known.snapshot
        watch = _files_behind(project, settings)
        snapshot = run_msbuild(project, settings, self._programs, monitor)
        if watch is None:
            rests_on_unknown()
        else:
            with self._lock:
                self._remembered[key] = _Remembered(snapshot, watch, time.monotonic())
        return snapshot


def _files_behind(project: Path, settings: Settings) -> Watch | None:
    """MSBuild does not say what it imported, so the XML reader finds out. None if it could not follow everything."""
    watch = Watch()
    for folder in project.parents:
        watch.add(folder / "global.json")
    with falling_back(ToolError):
        snapshot = read_project_xml(project, settings, watch)
        watch.add(Path(snapshot.get("ProjectAssetsFile")))
        return watch if snapshot.knows_its_files else None
    return None


def _builds(evaluate: Callable[[Settings], Snapshot], configuration: str | None, every: bool) -> list[Build]:
    settings = {"Configuration": configuration} if configuration else {}
    first = evaluate(settings)
    default = configuration or first.get("Configuration") or "Debug"
    declared = split_list(first.get("Configurations") or "Debug;Release") if every and not configuration else []
    others = [{"Configuration": name} for name in dict.fromkeys(declared) if name.lower() != default.lower()]
    outer = [(settings, first), *zip(others, _evaluate_all(evaluate, others), strict=True)]
    # A project with several frameworks has no output or references of its own until one is chosen.
    inner = [
        [{**given, "TargetFramework": tfm} for tfm in _frameworks_to_choose(snapshot)] for given, snapshot in outer
    ]
    evaluated = iter(_evaluate_all(evaluate, [each for group in inner for each in group]))
    return [
        Build(given.get("Configuration", default), framework_of(snapshot), snapshot)
        for (given, whole), group in zip(outer, inner, strict=True)
        for snapshot in [next(evaluated) for _ in group] or [whole]
    ]


def _evaluate_all(evaluate: Callable[[Settings], Snapshot], variants: Sequence[Settings]) -> list[Snapshot]:
    with ThreadPoolExecutor(_PARALLEL_RUNS) as pool:
        # In the caller's context, which is recording the files.
        return [run.result() for run in [pool.submit(copy_context().run, evaluate, each) for each in variants]]


def _frameworks_to_choose(snapshot: Snapshot) -> list[str]:
    return [] if snapshot.get("TargetFramework") else list(dict.fromkeys(split_list(snapshot.get("TargetFrameworks"))))


def framework_of(snapshot: Snapshot) -> str:
    """An old-style project has only a version, such as v4.7.2, and perhaps a family."""
    family = snapshot.get("TargetFrameworkIdentifier") or ".NETFramework"
    moniker = parse_moniker(f"{family},Version={snapshot.get('TargetFrameworkVersion')}")
    return snapshot.get("TargetFramework") or (moniker.short_name if moniker and moniker.version else "")
