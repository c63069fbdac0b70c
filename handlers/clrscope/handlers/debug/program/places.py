"""The places at which netcoredbg can be made to stop, for a method or a statement. Everything here blocks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.debug.adapter.netcoredbg import RawFrame
from clrscope.handlers.debug.program.code import ProgramCode, definition_name, is_optimised
from clrscope.handlers.debug.program.first_throws import FirstThrows
from clrscope.handlers.debug.program.loads import Loads
from clrscope.handlers.debug.program.sources import SourceFile, SourceMap
from clrscope.handlers.metadata.pdb import PortablePdb, SequencePoint
from clrscope.handlers.types.members import MethodDef

_MAX_WARNINGS = 4


@dataclass(frozen=True)
class Place:
    document: str
    """As the PDB spells it, which is the only spelling that netcoredbg binds."""
    line: int
    file: str
    """The local path."""
    assembly: Path | None = None
    method: str | None = None
    """If set, a stop in another method on the same line does not count. A `method_key`."""
    function: str | None = None
    """Set if the line alone would bind to another method. netcoredbg is then given this name instead."""
    entry: str | None = None
    """For code that may be loaded more than once: the method, at whose start every copy can stop."""
    column: int | None = None
    """Set once there are copies: that of the statement to which each call is stepped from `entry`."""


@dataclass
class Resolution:
    places: list[Place] = field(default_factory=list)
    problem: str | None = None
    """Why it cannot bind."""
    warning: str | None = None


@dataclass(frozen=True)
class Program:
    """What targets are resolved against."""

    code: ProgramCode
    sources: SourceMap
    just_my_code: bool
    build_hook: Callable[[], Path]
    """The assembly that reads async stacks, for a program that was not started with it."""
    test_functions: frozenset[str] = frozenset()
    """The `method_key` of each test that is being run, and of its set-up and tear-down."""
    as_written: Callable[[list[RawFrame]], list[RawFrame]] = list
    """A stack without the frames of compiled breakpoints."""
    first_throws: FirstThrows = field(default_factory=FirstThrows)
    loads: Loads = field(default_factory=Loads)


def method_key(printed: str) -> str:
    """The same for a frame's name and for `Type.Method` from metadata."""
    return re.sub(r"`[0-9]+", "", definition_name(printed.removesuffix("()")))


def visible_points(file: SourceFile, row: int) -> list[SequencePoint]:
    return [each for each in file.pdb.sequence_points(row) if not each.is_hidden and each.document == file.document]


def obstacle(method: MethodDef, program: Program) -> str | None:
    if program.just_my_code and is_optimised(method.assembly):
        name = method.assembly.path.name
        return f"{name} is optimised, and counts as library code under an unoptimised program. Build both alike."
    for name in ("DebuggerHidden", *(("DebuggerStepThrough", "DebuggerNonUserCode") if program.just_my_code else ())):
        for owner in (method, method.declaring_type):
            if owner.has_attribute(f"System.Diagnostics.{name}Attribute"):
                what = "method" if owner is method else "type"
                return f"The {what} is marked [{name}], so the debugger does not stop in it. Remove the attribute."
    return None


def method_place(method: MethodDef, program: Program) -> Resolution:
    """The method's first line. For an async method or an iterator, that is in its state machine."""
    assembly = method.assembly
    pdb = assembly.symbols.pdb
    if pdb is None:
        return Resolution(problem=assembly.symbols.problem)
    body = assembly.method_at(pdb.move_next_methods.get(method.row, method.row))
    first = first_point(pdb, body)
    if first is None:
        return Resolution(problem=f"{method.declaring_type.name.full}.{method.name} has no source code.")
    return _point_place(body, SourceFile(assembly, pdb, first.document), first, program)


def site_place(site: Site, program: Program) -> Resolution:
    """The statement that holds the instruction. Empty for code that a compiler wrote, such as a record's copying."""
    pdb, point = site.assembly.symbols.pdb, site.point
    if pdb is None or point is None:
        return Resolution(problem=site.assembly.symbols.problem)
    return _point_place(site.method, SourceFile(site.assembly, pdb, point.document), point, program)


def line_point(file: SourceFile, line: int) -> tuple[MethodDef, SequencePoint] | None:
    """The first statement that starts on this line, else the innermost one that spans it, else the next."""
    methods = {row: visible_points(file, row) for row in file.pdb.methods_in(file.document)}
    starts = [[each.line for each in points] for points in methods.values() if points]
    # A blank line in a lambda's block belongs to the lambda, not to the statement around it.
    floor = max((min(lines) for lines in starts if min(lines) < line < max(lines)), default=0)
    ahead = [(row, each) for row in methods for each in methods[row] if each.end_line >= line and each.line >= floor]

    def distance(found: tuple[int, SequencePoint]) -> tuple[int, ...]:
        point = found[1]
        return max(point.line - line, 0), -point.line, point.column

    nearest = min(ahead, key=distance, default=None)
    return (file.assembly.method_at(nearest[0]), nearest[1]) if nearest else None


def line_place(file: SourceFile, line: int, program: Program) -> Resolution:
    path, found = program.sources.display_path(file.document.path), line_point(file, line)
    if found is None:
        return Resolution(problem=f"{path} has no code at or after line {line}.")
    method, point = found
    if problem := obstacle(method, program):
        return Resolution(problem=problem)
    by_name = [each for each in _point_place(method, file, point, program).places if each.function]
    return Resolution(by_name or [Place(file.document.path, line, path, file.assembly.path)])


def function_name(method: MethodDef) -> str:
    """As a function breakpoint spells it."""
    name = f"{method.declaring_type.name.full.replace('+', '.')}.{method.name}"
    parameters = ",".join(each.name for each in method.type_parameters)
    return f"{name}<{parameters}>" if parameters else name


def first_point(pdb: PortablePdb, method: MethodDef) -> SequencePoint | None:
    return next((point for point in pdb.sequence_points(method.row) if not point.is_hidden), None)


def _point_place(method: MethodDef, file: SourceFile, point: SequencePoint, program: Program) -> Resolution:
    """netcoredbg can stop only at the first statement of a line or of a method."""
    if problem := obstacle(method, program):
        return Resolution(problem=problem)
    first = first_point(file.pdb, method)
    is_first_line = first is not None and first.line == point.line
    # A lambda's first line goes to the statement around it, even if that starts further up.
    earlier = {
        row
        for row in file.pdb.methods_in(file.document)
        for each in visible_points(file, row)
        if (each.line, each.column) < (point.line, point.column)
        and point.line <= (each.end_line if is_first_line and row != method.row else each.line)
    }
    by_name = bool(earlier - {method.row})
    path = program.sources.display_path(file.document.path)
    where = f"{Path(path).name}:{point.line}"
    if by_name and not is_first_line:
        return Resolution(problem=f"{where} starts with another method's code. Give the statement its own line.")
    name = function_name(method)
    # Without the module, netcoredbg searches the methods of every assembly that is loaded.
    function = f"{file.assembly.path.name}!{name}" if by_name else None
    place = Place(file.document.path, point.line, path, file.assembly.path, method_key(name), function)
    early = f"At {where} it stops at an earlier statement of the line, whether or not the write follows."
    is_early = method.row in earlier and point != first
    return Resolution([place], warning=program.sources.change_warning(file) or (early if is_early else None))


def grouped(parts: Sequence[Resolution], *warnings: str | None) -> Resolution:
    """One breakpoint for all. A part that cannot bind is told, since the group would otherwise look complete."""
    found = dict.fromkeys(place for part in parts for place in part.places)
    places = sorted(found, key=lambda place: (place.file, place.line))
    problems = list(dict.fromkeys(part.problem for part in parts if part.problem))
    left_out = [f"Left out: {problem}" for problem in problems if places]
    told = list(dict.fromkeys(filter(None, (*warnings, *left_out, *(part.warning for part in parts)))))
    more = [f"There are {len(told) - _MAX_WARNINGS} more warnings."] if len(told) > _MAX_WARNINGS else []
    problem = None if places else next(iter(problems), "None of its places has source code.")
    return Resolution(places, problem, " ".join([*told[:_MAX_WARNINGS], *more]) or None)
