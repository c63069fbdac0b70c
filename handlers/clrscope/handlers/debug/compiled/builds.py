"""Builds a project with probes in a temporary folder, which later builds of it reuse. Everything here blocks."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.turns import WorkTurns
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.halts import Statement, halts_source
from clrscope.handlers.debug.compiled.mistakes import compiler_errors, mistake_in, suspected_lambdas
from clrscope.handlers.debug.compiled.planning import Build, Lambda, Plan, Planner, lambda_of
from clrscope.handlers.debug.compiled.run_folder import copy_for_run
from clrscope.handlers.debug.compiled.symbols import restore_symbols
from clrscope.handlers.debug.compiled.warm_compiler import WarmCompiler
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.program.sources import SourceMap
from clrscope.handlers.debug.start.building import build_project
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.types.library import Library

MAX_KEPT_BUILDS = 4
_MAX_ROUNDS = 5
_FIRST_IMPORT = Path(__file__).with_name("in_build") / "Begin.props"


class ProbedProgram(NamedTuple):
    folder: Path
    """Its own, which no later build changes."""
    project: Path
    assembly: Path
    plan: Plan
    statements: dict[int, Statement]
    """By the number of the probe that stands before each."""


class ProbeBuilds:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._idle: dict[tuple[Path, Path | None], _BuildFolder] = {}
        """The least recently used comes first."""
        self._lock = threading.Lock()
        self._turns = WorkTurns(1)

    def build(
        self, project: Path, output: Path | None, specs: Sequence[BreakpointSpec], monitor: Monitor
    ) -> ProbedProgram:
        """`output` is the folder of an ordinary build, whose configuration is wanted."""
        key = (project, output)
        with self._turns.taken(key, monitor.check):
            with self._lock:
                folder = self._idle.pop(key, None) or _BuildFolder(project, output, self._services)
            try:
                return folder.build(specs, monitor)
            finally:
                with self._lock:
                    self._idle[key] = folder
                    surplus = [self._idle.pop(each) for each in list(self._idle)[:-MAX_KEPT_BUILDS]]
                for each in surplus:
                    shutil.rmtree(each.path, ignore_errors=True)


class _BuildFolder:
    def __init__(self, project: Path, output: Path | None, services: Services) -> None:
        self.path = services.get(Scratch).new_folder()
        self._project = project
        self._output = output
        self._services = services
        self._void_lambdas: set[Lambda] = set()
        self._last: tuple[Path, Plan] | None = None

    def build(self, specs: Sequence[BreakpointSpec], monitor: Monitor) -> ProbedProgram:
        """Builds until the PDBs bear the plan out. That is at once, unless the guess was wrong."""
        self._services.get(WarmCompiler).start()
        known, flipped = self._earlier_build(specs), set[Lambda]()
        plan = Planner(self._project, known, self._void_lambdas).plan(specs)
        for _ in range(_MAX_ROUNDS):
            try:
                target = self._compile(plan, monitor)
            except ToolError as failure:
                errors = compiler_errors(failure)
                if mistake := mistake_in(errors, plan):
                    raise mistake from None
                suspects = set(map(lambda_of, suspected_lambdas(errors, plan))) - flipped
                if not suspects:
                    self._void_lambdas ^= flipped
                    raise
                self._void_lambdas ^= suspects
                flipped |= suspects
                plan = Planner(self._project, known, self._void_lambdas).plan(specs)
                continue
            self._last, known = (target, plan), Build(self._program(target), plan)
            plan = Planner(self._project, known, self._void_lambdas).plan(specs)
            if plan.builds_like(known.plan):
                return self._finished(target, known.program, plan)
        message = f"The probes could not be placed in {self._project.name}: its sources change with each build."
        raise ToolError(ErrorCode.BUILD_FAILED, message, suggestion="Try again, or leave out compiled.")

    def _earlier_build(self, specs: Sequence[BreakpointSpec]) -> Build | None:
        """One whose PDBs still fit the sources, from which to guess where methods are."""
        if self._last and is_file(self._last[0]):
            target, plan = self._last
        elif (
            any(each.is_query for each in specs) and is_project(self._project) and (own := Project(self._project).build)
        ):
            target, plan = own.path, Plan({})
        else:
            return None
        build = Build(self._program(target), plan)
        guess = Planner(self._project, build, self._void_lambdas).plan(specs)
        sources = build.program.sources
        files = (file for path in guess.copies for file in sources.matching(str(path)))
        is_complete = all(each.probes for each in guess.placements.values())
        return build if is_complete and not any(map(sources.change_warning, files)) else None

    def _program(self, target: Path) -> Program:
        code = ProgramCode(self._services.get(Library), target)
        return Program(code, SourceMap(code, self._project.parent), just_my_code=False, build_hook=Path)

    def _compile(self, plan: Plan, monitor: Monitor) -> Path:
        """in_build/Probes.props looks for a file's copy below `sources`, under the real path without its root."""
        sources = self.path / "sources"
        wanted = {
            sources.joinpath(*path.parts[1:]).with_stem(f"{path.stem}.probed"): copy.content
            for path, copy in plan.copies.items()
        } | {sources / "ClrScopeHalts.cs": halts_source(len(list(plan.probes()))).encode()}
        for stale in [each for each in sources.rglob("*") if each not in wanted and each.is_file()]:
            stale.unlink()
        for path, content in wanted.items():
            if not is_file(path) or path.read_bytes() != content:  # MSBuild goes by the time of writing.
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        self._last = None
        redirection = {"CustomBeforeDirectoryBuildProps": str(_FIRST_IMPORT), "ClrScopeFolder": str(self.path)}
        return build_project(self._project, self._services, monitor, self._output, redirection)

    def _finished(self, target: Path, program: Program, plan: Plan) -> ProbedProgram:
        ordinary = Path((target.parent.parent / "ordinary.txt").read_text(encoding="utf-8").strip())
        folder = self._services.get(Scratch).new_folder()
        output = copy_for_run(target.parent, self._output or ordinary, self._project, folder)
        return ProbedProgram(folder, self._project, output / target.name, plan, restore_symbols(program, plan, output))
