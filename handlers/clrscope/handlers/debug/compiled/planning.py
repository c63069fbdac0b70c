"""From breakpoints to probes. Everything here blocks.

Only a build's PDBs know for sure which file, methods and `#if` branches are meant. Before there is one, the plan is a
guess from the projects' folders, which saves a second build if the first bears it out.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.debug.breakpoints.queries import route_handlers, with_implementations
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec, find_methods, resolve
from clrscope.handlers.debug.compiled.copies import Copy, Probe, copy_with
from clrscope.handlers.debug.compiled.halts import NAMESPACE
from clrscope.handlers.debug.compiled.probe_code import names_used
from clrscope.handlers.debug.compiled.source_file import SourceText
from clrscope.handlers.debug.compiled.spots import Spot
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.program.source_files import sources_in
from clrscope.handlers.debug.program.sources import SourceFile, segments
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.source.preprocessor import defined_symbols
from clrscope.handlers.types.members import MethodDef

Lambda = tuple[Path, bytes | None]
"""A file, and the body of a lambda in it."""

_MAX_PROBLEMS = 3
_NOT_LOADED = (" It binds if a module that has it is loaded.", " It binds if one that does is loaded.")


@dataclass
class Placement:
    slot: int
    probes: list[Probe] = field(default_factory=list)
    message: str = ""
    """Why it has no probes, or a warning."""


@dataclass
class Plan:
    placements: dict[BreakpointSpec, Placement]

    @lazy
    def copies(self) -> dict[Path, Copy]:
        by_file: dict[Path, list[Probe]] = {}
        for probe in self.probes():
            by_file.setdefault(probe.file.path, []).append(probe)
        return {path: copy_with(probes) for path, probes in by_file.items()}

    def probes(self) -> Iterator[Probe]:
        return (probe for each in self.placements.values() for probe in each.probes)

    def builds_like(self, other: "Plan") -> bool:
        mine, theirs = ({path: copy.content for path, copy in each.copies.items()} for each in (self, other))
        return mine == theirs


def project_sources(project: Path) -> list[Path]:
    """Its own and those of the projects that it references, as far as their folders tell."""
    if not is_project(project):
        return [project]
    projects = [project]
    for each in projects:
        projects += [path for path in Project(each).references if path not in projects and is_file(path)]
    return list(dict.fromkeys(path for each in projects for path in sources_in(each.parent)))


def lambda_of(probe: Probe) -> Lambda:
    return probe.file.path, probe.spot.node.text


class Planner:
    def __init__(self, sources: Collection[Path], program: Program | None, void_lambdas: Collection[Lambda]) -> None:
        self._sources = sources
        self._program = program
        self._void_lambdas = void_lambdas
        self._texts: dict[Path, SourceText] = {}

    def plan(self, specs: Sequence[BreakpointSpec]) -> Plan:
        placements, numbers = {spec: self._placement(spec, slot) for slot, spec in enumerate(specs)}, count()
        for placement in placements.values():
            placement.probes = [each._replace(number=next(numbers)) for each in placement.probes]
        return Plan(placements)

    def _placement(self, spec: BreakpointSpec, slot: int) -> Placement:
        found: dict[tuple[Path, int], Probe] = {}
        problems: list[str] = []
        warnings: list[str] = []
        try:
            for search in list(self._searches(spec, problems, warnings)):
                try:
                    file, spot = search()
                    found[file.path, spot.start] = self._with_return_type(Probe(spec, slot, file, spot))
                except ToolError as error:
                    problems.append(error.message)
        except ToolError as error:
            problems.append(resolve(replace(spec, compiled=False), self._built()).problem or error.message)
        probes = [found[key] for key in sorted(found)]
        if len(probes) > 1:
            probes = [each._replace(origin=f"[{each.where}] ") for each in probes]
        told = " ".join(list(dict.fromkeys(problems))[:_MAX_PROBLEMS])
        for promise in _NOT_LOADED:
            told = told.replace(promise, "")
        return Placement(slot, probes, " ".join([f"Left out: {told}" if probes and told else told, *warnings]).strip())

    def _with_return_type(self, probe: Probe) -> Probe:
        is_void = probe.spot.may_be_void and lambda_of(probe) in self._void_lambdas
        return probe._replace(spot=probe.spot.as_void()) if is_void else probe

    def _built(self) -> Program:
        assert self._program
        return self._program

    def _searches(
        self, spec: BreakpointSpec, problems: list[str], warnings: list[str]
    ) -> Iterator[partial[tuple[SourceText, Spot]]]:
        """One for each place, since one may be refused and the others not."""
        names = names_used(spec)
        if self._program is None:
            if spec.file and spec.line:
                yield from (partial(self._on_line, each, spec.line, names) for each in self._guess_files(spec.file))
        elif spec.symbol or spec.route:
            methods = self._methods(spec)
            problems += [] if methods else [f"Nothing in the program's own assemblies implements {spec.symbol}."]
            yield from (partial(self._at_entry, each) for each in methods)
        elif spec.file and spec.line and (files := self._program.sources.matching(spec.file)):
            yield from (partial(self._on_line, each, spec.line, names) for each in files)
        else:
            resolution = resolve(replace(spec, compiled=False), self._program)
            problems += filter(None, [resolution.problem])
            warnings += filter(None, [resolution.warning])
            for place in resolution.places:
                if file := self._program.sources.recorded(place.document):
                    yield partial(self._on_line, file, place.line, names)

    def _methods(self, spec: BreakpointSpec) -> list[MethodDef]:
        program = self._built()
        if spec.route:
            return route_handlers(spec.route, program.code)[0]
        methods = with_implementations(find_methods(spec.symbol or "", program), program.code)
        return [each for each in methods if not each.declaring_type.name.full.startswith(NAMESPACE)]

    def _on_line(self, file: SourceFile | Path, line: int, names: frozenset[str]) -> tuple[SourceText, Spot]:
        text = self._text(file)
        return text, text.spot_on(line, names)

    def _at_entry(self, method: MethodDef) -> tuple[SourceText, Spot]:
        """By its last statement, since a constructor begins with the initialisers of fields."""
        pdb = method.assembly.symbols.pdb
        points = pdb.sequence_points(pdb.move_next_methods.get(method.row, method.row)) if pdb else []
        last = next((each for each in reversed(points) if not each.is_hidden), None)
        if pdb is None or last is None:
            message = f"{method.declaring_type.name.full}.{method.name} has no source code."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
        text = self._text(SourceFile(method.assembly, pdb, last.document))
        return text, text.entry_around(last.line, last.column)

    def _text(self, file: SourceFile | Path) -> SourceText:
        path = file if isinstance(file, Path) else self._built().sources.local_path(file)
        if path is None or path.suffix.lower() != ".cs":
            name = segments(str(file) if isinstance(file, Path) else file.document.path)[-1]
            message = f"{name} is not a C# file on disk, so it cannot take a probe. Leave out compiled."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
        if path not in self._texts:
            self._texts[path] = SourceText(path, None if isinstance(file, Path) else defined_symbols(file.pdb))
        return self._texts[path]

    def _guess_files(self, given: str) -> list[Path]:
        if is_file(path := absolute(given)):
            return [path]
        ending = [part for part in segments(given.lower()) if part != ".."]
        return [each for each in self._sources if segments(str(each).lower())[-len(ending) :] == ending]
