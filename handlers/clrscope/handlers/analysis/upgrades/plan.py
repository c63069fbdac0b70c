"""Puts together what the compiler says about the sources, and what the runtime would say about the builds."""

from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.api_diff.changes import Change, Reason, Rule
from clrscope.handlers.analysis.api_diff.compare import compare
from clrscope.handlers.analysis.binary_breaks.dependents import Dependents
from clrscope.handlers.analysis.binary_breaks.problems import Problem
from clrscope.handlers.analysis.binary_breaks.replacements import replacement_for
from clrscope.handlers.analysis.binary_breaks.sweep import sweep
from clrscope.handlers.analysis.binary_breaks.uses import Use
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.analysis.upgrades.bodies import Bodies, ChangedBody
from clrscope.handlers.analysis.upgrades.compiler import Diagnostic, Job, Verdict, ask_compiler, compiler_job
from clrscope.handlers.analysis.upgrades.moves import Move
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import rests_on_unknown
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.docs.ids import doc_id, find_by_doc_id
from clrscope.handlers.types.members import Member

_JUDGED_SITE_BY_SITE = ("missingMethod", "missingField", "kindChanged")
"""The compiler reports the other problems once, and keeps quiet about what follows from them."""


class Place(NamedTuple):
    file: Path | None
    line: int = 0
    holder: str = ""
    """Where there is no file: the project or package, and the declaration."""


class Finding(NamedTuple):
    text: str
    replacement: TypeDef | Member | None = None
    is_new_form: bool = False
    """The replacement is the same declaration, as it is in the new version."""


@dataclass
class Group:
    findings: dict[Hashable, tuple[Finding, dict[Place, None]]] = field(default_factory=dict)

    def add(self, finding: Finding, places: Iterable[Place]) -> None:
        """Each finding and each place once, however many projects and frameworks share them."""
        if listed := dict.fromkeys(places):
            found = finding.replacement
            self.findings.setdefault((finding.text, found and doc_id(found)), (finding, {}))[1].update(listed)


@dataclass
class Plan:
    errors: Group = field(default_factory=Group)
    binary_breaks: Group = field(default_factory=Group)
    obsolete: Group = field(default_factory=Group)
    bodies: list[tuple[ChangedBody, list[Place]]] = field(default_factory=list)
    uncompiled: dict[str, str] = field(default_factory=dict)
    """Why only its IL was judged, by project."""
    present_errors: dict[str, Diagnostic] = field(default_factory=dict)
    """The first, by project."""


class Planner:
    def __init__(self, search: Search, programs: Programs) -> None:
        self._search = search
        self._programs = programs
        self._plan = Plan()
        self._swept: set[Hashable] = set()
        self._comparisons: dict[Hashable, list[Change]] = {}
        self._explained: dict[Hashable, Finding] = {}

    def plan(self, moves: list[Move], *, with_bodies: bool) -> Plan:
        rests_on_unknown()  # The compiler reads the sources itself.
        jobs = {move: job for move in moves if (job := self._job(move))}
        with ThreadPoolExecutor(1) as pool:
            # The compiler works in a process of its own, while the IL is read here.
            compiling = pool.submit(self._verdicts, jobs)
            problems = {}
            for move in self._search.monitor.track(moves, lambda each: each.project.name):
                problems[move] = self._new_problems(move, move.build.path)
                self._add_other_packages(move)
            if with_bodies:
                self._plan.bodies = changed_bodies(moves, self._search)
            verdicts = compiling.result()
        for move in moves:
            self._add_project(move, problems[move], verdicts.get(move))
        return self._plan

    def _job(self, move: Move) -> Job | None:
        reason = "It is not C#, or has no portable PDB."
        try:
            if job := compiler_job(move):
                return job
        except ToolError as error:
            reason = error.message
        self._plan.uncompiled[move.project.name] = reason
        return None

    def _verdicts(self, jobs: dict[Move, Job]) -> dict[Move, Verdict]:
        try:
            verdicts = ask_compiler(list(jobs.values()), self._programs, self._search.monitor) if jobs else []
            return dict(zip(jobs, verdicts, strict=True))
        except ToolError as error:
            self._plan.uncompiled |= {move.project.name: error.message for move in jobs}
            return {}

    def _new_problems(self, move: Move, path: Path) -> dict[Problem, list[Use]]:
        """What the runtime would refuse in an assembly that is not rebuilt, and does not refuse now."""
        try:
            after = move.after.open(path)
            is_affected = any(each.name.lower() in move.changed for each in after.module.references)
            needs = sweep(after, self._search) if is_affected else {}
            present = (
                {(each.kind, each.reference) for each in sweep(move.before.open(path), self._search)} if needs else ()
            )
        except ToolError:
            return {}  # A package's lib/ folder may hold native files.
        return {each: need.uses for each, need in needs.items() if (each.kind, each.reference) not in present}

    def _add_other_packages(self, move: Move) -> None:
        replacements = frozenset(move.after.bindings.get(name) for name in move.changed)
        for name, binding in move.after.bindings.items():
            if binding.package and name in move.before.bindings and name not in move.changed:
                if (binding.code, replacements) in self._swept:
                    continue
                self._swept.add((binding.code, replacements))
                origin = f"{binding.package.declared_id}@{binding.package.version}"
                for problem, uses in self._new_problems(move, binding.code).items():
                    places = (Place(None, holder=f"{origin}: {_holder_name(use)}") for use in uses)
                    self._plan.binary_breaks.add(_failure(problem), places)

    def _add_project(self, move: Move, problems: dict[Problem, list[Use]], verdict: Verdict | None) -> None:
        plan = self._plan
        for change, reason, uses in self._unlinked_changes(move, with_obsolete=verdict is None):
            group = plan.obsolete if reason.rule is Rule.OBSOLETED and not reason.is_breaking else None
            group = group or (plan.errors if reason.rule is Rule.OBSOLETED else plan.binary_breaks)
            name = ".".join([change.type_name.full, *([change.left.name] if isinstance(change.left, Member) else [])])
            group.add(Finding(f"{name}: {reason.description}"), places_of(move, uses))
        if verdict is None:
            for problem, uses in problems.items():
                plan.errors.add(_failure(problem), places_of(move, uses))
            return
        if verdict.present_errors:
            plan.present_errors.setdefault(move.project.name, verdict.present_errors[0])
        errors: dict[Path, set[int]] = {}
        for each in verdict.new:
            if each.kind == "error":
                errors.setdefault(Path(each.file), set()).add(each.line)
            group = plan.obsolete if each.kind == "obsolete" else plan.errors
            group.add(self._explain(move, each), [Place(Path(each.file), each.line)])
        for problem, uses in problems.items():
            compiling = [use for use in uses if not _has_error(move, use, errors)]
            is_named = any(f"T:{problem.reference.replace('+', '.')}" in each.symbols for each in verdict.new)
            if problem.kind in _JUDGED_SITE_BY_SITE or (len(compiling) == len(uses) and not is_named):
                plan.binary_breaks.add(_failure(problem), places_of(move, compiling))

    def _changes(self, left: Assembly, right: Assembly, name: TypeName) -> list[Change]:
        key = left.path, right.path, name
        if key not in self._comparisons:
            self._comparisons[key] = compare(left, right, self._search.monitor, {name}).changes
        return self._comparisons[key]

    def _unlinked_changes(self, move: Move, *, with_obsolete: bool) -> Iterator[tuple[Change, Reason, list[Use]]]:
        """Changes that the runtime does not notice: an enum's numbers, and what has become obsolete."""
        user = move.before.primary
        rules = (Rule.ENUM_VALUE_CHANGED, Rule.OBSOLETED) if with_obsolete else (Rule.ENUM_VALUE_CHANGED,)
        for row in user.module.tables[TableId.TypeRef].rows:
            old = user.resolve(user.module.type_name(token_of(TableId.TypeRef, row)))
            if not old or old.assembly.name.lower() not in move.changed:
                continue
            right = move.after.find(old.assembly.name)
            if right and (with_obsolete or old.kind is TypeKind.ENUM):
                dependents = Dependents(user, move.after.primary, old.assembly, self._search)
                for change in compare(old.assembly, right, self._search.monitor, {old.name}).changes:
                    wanted = (each for each in change.reasons if each.rule in rules)
                    yield from ((change, each, dependents.of(change, each)) for each in wanted)

    def _explain(self, move: Move, diagnostic: Diagnostic) -> Finding:
        key = diagnostic.code, diagnostic.message, *diagnostic.symbols
        if key not in self._explained:
            message = diagnostic.message.partition(" (are you missing")[0].partition(" and no accessible extension")[0]
            ending = "" if message.endswith((".", ".'")) else "."
            self._explained[key] = self._with_replacement(move, diagnostic, f"{diagnostic.code} {message}{ending}")
        return self._explained[key]

    def _with_replacement(self, move: Move, diagnostic: Diagnostic, text: str) -> Finding:
        for symbol in diagnostic.symbols:
            old = find_by_doc_id(move.before.primary, symbol)
            right = old and move.after.find(old.assembly.name)
            if not (old and right and old.assembly.name.lower() in move.changed):
                continue
            for change in self._changes(old.assembly, right, type_holding(old).name):
                is_cause = change.is_breaking or any(each.rule in _EXPLAINING for each in change.reasons)
                if is_cause and change.left and change.left.token == old.token:
                    found = replacement_for(change, old.assembly, right)
                    return Finding(text, found, found is not None and found == change.right)
        return Finding(text)


_EXPLAINING = (Rule.OBSOLETED, Rule.PARAMETER_RENAMED)


def changed_bodies(moves: list[Move], search: Search) -> list[tuple[ChangedBody, list[Place]]]:
    bodies = Bodies(search)
    return [(each, list(places_of(move, each.uses))) for move in moves for each in bodies.changed(move)]


def places_of(move: Move, uses: Iterable[Use]) -> Iterator[Place]:
    sources = move.project.sources_of(move.build)
    for use in uses:
        point = use.point
        yield (
            Place(sources.local_path(point.document), point.line)
            if point
            else Place(None, holder=f"{move.project.name}: {_holder_name(use)}")
        )


def _has_error(move: Move, use: Use, errors: dict[Path, set[int]]) -> bool:
    """A PDB has no line for a declaration, so any error in its file counts."""
    point = use.point
    if point is None:
        return bool(errors)
    lines = errors.get(move.project.sources_of(move.build).local_path(point.document), set())
    return bool(lines) and (use.site is None or not lines.isdisjoint(range(point.line, point.end_line + 1)))


def _failure(problem: Problem) -> Finding:
    return Finding(f"{problem.exception}: {problem.reference}. {problem.detail}")


def _holder_name(use: Use) -> str:
    if use.holder is None:
        return "an attribute of the assembly"
    owner = name_of(type_holding(use.holder))
    return owner if isinstance(use.holder, TypeDef) else f"{owner}.{use.holder.name}"
