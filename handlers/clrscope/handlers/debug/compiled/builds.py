"""Builds a project with probes in a temporary folder, which later builds of it reuse. Everything here blocks."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Stamp, is_file, stamp_of
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.turns import WorkTurns
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.halts import Statement, halts_source
from clrscope.handlers.debug.compiled.mistakes import compiler_errors, mistake_in, suspected_lambdas
from clrscope.handlers.debug.compiled.planning import Lambda, Plan, Planner, lambda_of, project_sources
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
    stamps: dict[Path, Stamp | None]
    """Those of its sources as the build began."""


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
        self._view: Path | None = None
        """The main assembly in a copy of the last build's output, whose PDBs describe the real files."""

    def build(self, specs: Sequence[BreakpointSpec], monitor: Monitor) -> ProbedProgram:
        """Builds until the PDBs bear the plan out. That is at once, unless the guess was wrong."""
        self._services.get(WarmCompiler).start()
        stamps, flipped = source_stamps(self._project), set[Lambda]()

        def plan_for(program: Program | None) -> Plan:
            return Planner(stamps, program, self._void_lambdas).plan(specs)

        known = self._earlier_program(specs)
        plan = plan_for(known)
        if known and not _is_current(known, plan):
            known, plan = None, plan_for(None)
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
                plan = plan_for(known)
                continue
            self._view = self.path / "view" / target.name
            shutil.rmtree(self._view.parent, ignore_errors=True)
            shutil.copytree(target.parent, self._view.parent, dirs_exist_ok=True)
            statements = restore_symbols(self._program(target), plan, self._view.parent)
            known, built = self._program(self._view), plan
            if (plan := plan_for(known)).builds_like(built):
                folder = self._services.get(Scratch).new_folder()
                assembly = self._copy_for_run(target, self._view.parent, folder)
                return ProbedProgram(folder, self._project, assembly, plan, statements, stamps)
        message = f"The probes could not be placed in {self._project.name}: its sources change with each build."
        raise ToolError(ErrorCode.BUILD_FAILED, message, suggestion="Try again, or leave out compiled.")

    def _earlier_program(self, specs: Sequence[BreakpointSpec]) -> Program | None:
        """Ours or the ordinary one, from which to guess where methods are."""
        if self._view:
            return self._program(self._view)
        own = Project(self._project).build if is_project(self._project) and any(e.is_query for e in specs) else None
        return self._program(own.path) if own else None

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
        redirection = {
            "CustomBeforeDirectoryBuildProps": str(_FIRST_IMPORT),
            "ClrScopeFolder": str(self.path),
            "GeneratePackageOnBuild": "false",
        }
        return build_project(self._project, self._services, monitor, self._output, redirection)

    def _copy_for_run(self, target: Path, view: Path, folder: Path) -> Path:
        ordinary = Path((target.parent.parent / "ordinary.txt").read_text(encoding="utf-8").strip())
        return copy_for_run(view, self._output or ordinary, self._project, folder) / target.name


def source_stamps(project: Path) -> dict[Path, Stamp | None]:
    return {path: stamp_of(path) for path in project_sources(project)}


def _is_current(program: Program, plan: Plan) -> bool:
    """Whether its PDBs still fit the files that take the probes."""
    files = (file for path in plan.copies for file in program.sources.matching(str(path)))
    return not any(map(program.sources.change_warning, files))
