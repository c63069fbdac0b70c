"""Resolves what a breakpoint asks for to places in the program's PDBs. Everything here blocks.

One breakpoint may have any number of places. A new kind of target is a key of `BreakpointSpec` and an entry in
`_RESOLVERS`; `method_place` gives the place at which a method starts.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import absolute
from clrscope.handlers.debug.code import ProgramCode, definition_name, is_optimised
from clrscope.handlers.debug.sources import SourceFile, SourceMap, segments
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.lookup import TypeQuery, matching_names
from clrscope.handlers.types.member_lookup import members_named, select_overloads
from clrscope.handlers.types.members import AccessorOwner, Member, MethodDef

EXCEPTION_FILTERS = ("all", "user-unhandled")
_ACCESSORS = ("get", "set", "init", "add", "remove")


@dataclass(frozen=True)
class BreakpointSpec:
    file: str | None = None
    line: int | None = None
    symbol: str | None = None
    exception: str | None = None
    condition: str | None = None
    hit_count: int | None = None
    log_message: str | None = None

    @property
    def target(self) -> tuple[object, ...]:
        """Equal for two breakpoints of which the later replaces the earlier."""
        return self.line, *(getattr(self, kind) for kind in _RESOLVERS)

    def check_target(self) -> None:
        if sum(getattr(self, kind) is not None for kind in _RESOLVERS) != 1:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"A breakpoint takes exactly one of {', '.join(_RESOLVERS)}.")
        if (self.file is None) != (self.line is None):
            raise ToolError(ErrorCode.INVALID_ARGUMENT, "A breakpoint's file and line go together.")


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
    by_name: bool = False
    """The line alone would bind to another method, so netcoredbg is given `method` instead."""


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


def resolve(spec: BreakpointSpec, program: Program) -> Resolution:
    kind = next(kind for kind in _RESOLVERS if getattr(spec, kind) is not None)
    try:
        return _RESOLVERS[kind](spec, program)
    except ToolError as error:
        options = [str(each) for listed in (error.recommended_params or {}).values() for each in listed]
        return Resolution(problem=error.message + (f" Candidates: {', '.join(options[:10])}." if options else ""))


def method_key(printed: str) -> str:
    """The same for a frame's name and for `Type.Method` from metadata."""
    return re.sub(r"`[0-9]+", "", definition_name(printed.removesuffix("()")))


def _without_symbols(program: Program) -> str:
    problems = [each.symbols.problem for each in program.code.own_assemblies() if each.symbols.problem]
    return "".join(f" {problem}" for problem in problems[:3])


def _resolve_line(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.file is not None and spec.line is not None
    files = program.sources.matching(spec.file)
    if not files:
        return _unknown_file(spec.file, spec.line, program)
    result = Resolution()
    for file in files:
        result.warning = result.warning or program.sources.change_warning(file)
        path = program.sources.display_path(file.document.path)
        method = _method_at(file, spec.line)
        problem = _obstacle(method, program) if method else f"{path} has no code at or after line {spec.line}."
        if problem is None:
            result.places.append(Place(file.document.path, spec.line, path, file.assembly.path))
        result.problem = None if result.places else problem
    return result


def _unknown_file(given: str, line: int, program: Program) -> Resolution:
    known = {each.document.path: "".join(segments(each.document.path)[-1:]) for each in program.sources.files()}
    close = nearest("".join(segments(given)[-1:]), known.values(), limit=2)
    similar = [program.sources.display_path(path) for path, name in known.items() if name in close][:3]
    problem = f"{given} is not among the source files of the program's assemblies.{_without_symbols(program)}"
    problem += f" Similar: {', '.join(similar)}." if similar else ""
    # netcoredbg keeps it, and binds it in time if a plug-in with that very file is loaded.
    spelling = str(absolute(given)) if ".." in segments(given) else given
    return Resolution([Place(spelling, line, spelling)], f"{problem} It binds if a module that has it is loaded.")


def _visible_points(file: SourceFile, row: int) -> list[SequencePoint]:
    return [each for each in file.pdb.sequence_points(row) if not each.is_hidden and each.document == file.document]


def _method_at(file: SourceFile, line: int) -> MethodDef | None:
    """The method in which a breakpoint on this line would end up."""
    ahead = [
        (max(point.line - line, 0), point.end_line - point.line, row)
        for row in file.pdb.methods_in(file.document)
        for point in _visible_points(file, row)
        if point.end_line >= line
    ]
    return file.assembly.method_at(min(ahead)[-1]) if ahead else None


def other_lines(document: str, line: int, program: Program) -> list[Place]:
    """The rest of the method that holds this line."""
    file = program.sources.recorded(document)
    method = _method_at(file, line) if file else None
    lines = {point.line for point in _visible_points(file, method.row)} if file and method else set()
    return [Place(document, each, document) for each in sorted(lines - {line})]


def _obstacle(method: MethodDef, program: Program) -> str | None:
    if program.just_my_code and is_optimised(method.assembly):
        name = method.assembly.path.name
        return f"{name} is optimised, and counts as library code under an unoptimised program. Build both alike."
    for name in ("DebuggerHidden", *(("DebuggerStepThrough", "DebuggerNonUserCode") if program.just_my_code else ())):
        for owner in (method, method.declaring_type):
            if owner.has_attribute(f"System.Diagnostics.{name}Attribute"):
                what = "method" if owner is method else "type"
                return f"The {what} is marked [{name}], so the debugger does not stop in it. Remove the attribute."
    return None


def _resolve_symbol(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.symbol is not None
    result = Resolution()
    for method in find_methods(spec.symbol, program):
        found = method_place(method, program)
        result.places += found.places
        result.problem = None if result.places else found.problem
        result.warning = result.warning or found.warning
    return result


def find_methods(symbol: str, program: Program) -> list[MethodDef]:
    """For `Method`, `Ns.Type.Method`, `Type.Method(int)`, `Type.Property` or `Type.Property.get`."""
    name, bracket, parameters = symbol.strip().removesuffix(")").partition("(")
    name = re.sub(rf"(\w+)\.({'|'.join(_ACCESSORS)})$", r"\2_\1", name.strip()).replace(".init_", ".set_")
    type_name, _, member = name.replace("..ctor", ".#ctor").replace("..cctor", ".#cctor").rpartition(".")
    member = member.replace("#", ".")
    types = _own_types(type_name, member, program)
    if not types:
        wanted = f"a type '{type_name}'" if type_name else f"a method '{member}'"
        names = (each.name.path[-1] for one in program.code.own_assemblies() for each in one.types)
        close = nearest(type_name.rpartition(".")[2], names) if type_name else []
        message = f"None of the program's own assemblies has {wanted}. It binds if one that does is loaded."
        raise ToolError(ErrorCode.TYPE_NOT_FOUND, message, recommended_params={"candidates": close})
    methods: list[MethodDef] = []
    errors = []
    for definition in types:
        try:
            methods += _methods_named(definition, member, parameters if bracket else None)
        except ToolError as error:
            errors.append(error)
    if not methods:
        raise errors[0]
    return methods


def _own_types(type_name: str, member: str, program: Program) -> list[TypeDef]:
    assemblies = program.code.own_assemblies()
    if not type_name:
        return [each for one in assemblies for each in one.types if any(m.name == member for m in each.methods)]
    query = TypeQuery.parse(type_name)
    found = (one.own_type(name.full) for one in assemblies for _, name in matching_names(one.module, query))
    return [each for each in found if each]


def _methods_named(definition: TypeDef, name: str, parameters: str | None) -> list[MethodDef]:
    candidates: list[Member] = [*definition.methods, *definition.properties, *definition.events]
    if name == "Main" and any(each.name == "<Main>$" for each in candidates):
        name = "<Main>$"  # Top-level statements.
    methods: list[MethodDef] = []
    for member in select_overloads(members_named(definition, candidates, name, what="method"), parameters):
        if isinstance(member, AccessorOwner):
            methods += member.accessors.values()
        elif isinstance(member, MethodDef):
            methods.append(member)
    return methods


def method_place(method: MethodDef, program: Program) -> Resolution:
    """The method's first line. For an async method or an iterator, that is in its state machine."""
    assembly = method.assembly
    pdb = assembly.symbols.pdb
    if pdb is None:
        return Resolution(problem=assembly.symbols.problem)
    body = assembly.method_at(pdb.move_next_methods.get(method.row, method.row))
    first = next((point for point in pdb.sequence_points(body.row) if not point.is_hidden), None)
    if first is None:
        cause = "is abstract; name an implementation" if method.is_abstract else "has no source code"
        return Resolution(problem=f"{method.declaring_type.name.full}.{method.name} {cause}.")
    if problem := _obstacle(body, program):
        return Resolution(problem=problem)
    file = SourceFile(assembly, pdb, first.document)
    is_line_shared = any(
        point.line == first.line and point.column < first.column
        for row in pdb.methods_in(first.document)
        for point in (_visible_points(file, row) if row != body.row else ())
    )
    key = method_key(f"{body.declaring_type.name.full}.{body.name}")
    path = program.sources.display_path(first.document.path)
    place = Place(first.document.path, first.line, path, assembly.path, key, is_line_shared and body == method)
    return Resolution([place], warning=program.sources.change_warning(file))


def _resolve_exception(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.exception is not None
    if spec.exception == "user-unhandled" and not program.just_my_code:
        return Resolution(problem="In an optimised build the debugger cannot tell user code apart. Use all.")
    if spec.exception in EXCEPTION_FILTERS or not program.code.loaded or program.code.types_like(spec.exception):
        return Resolution()
    return Resolution(warning=f"No loaded module has a type named '{spec.exception}' so far. Check the spelling.")


_RESOLVERS: dict[str, Callable[[BreakpointSpec, Program], Resolution]] = {
    "file": _resolve_line,
    "symbol": _resolve_symbol,
    "exception": _resolve_exception,
}
