"""Resolves what a breakpoint asks for to places in the program's PDBs. Everything here blocks.

One breakpoint may have any number of places. A new kind of target is a key of `BreakpointSpec` and an entry in
`_RESOLVERS`; places.py gives the place of a method or a statement.
"""

from collections.abc import Callable
from dataclasses import dataclass

from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import absolute
from clrscope.handlers.debug.breakpoints.copies import in_every_copy
from clrscope.handlers.debug.breakpoints.queries import (
    inherited_types,
    route_handlers,
    stored_member,
    with_implementations,
    writes_to,
)
from clrscope.handlers.debug.program.places import (
    Place,
    Program,
    Resolution,
    grouped,
    line_place,
    line_point,
    method_place,
    site_place,
    visible_points,
)
from clrscope.handlers.debug.program.sources import segments
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch, in_any
from clrscope.handlers.source.documents import file_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, MemberKind, MethodDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names

EXCEPTION_FILTERS = ("all", "user-unhandled")


@dataclass(frozen=True)
class BreakpointSpec:
    file: str | None = None
    line: int | None = None
    symbol: str | None = None
    route: str | None = None
    writes_to: str | None = None
    exception: str | None = None
    condition: str | None = None
    hit_count: int | None = None
    log_message: str | None = None
    compiled: bool | None = None
    is_test_failure: bool = False
    """With `user-unhandled`: only an exception that fails the test."""

    @property
    def target(self) -> tuple[object, ...]:
        """Equal for two breakpoints of which the later replaces the earlier."""
        return self.line, *(getattr(self, kind) for kind in _RESOLVERS)

    @property
    def is_query(self) -> bool:
        """Whether its places are searched for."""
        return self.file is None and self.exception is None

    def check_target(self) -> None:
        if sum(getattr(self, kind) is not None for kind in _RESOLVERS) != 1:
            kinds = ", ".join(_RESOLVERS).replace("writes_to", "writesTo")
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"A breakpoint takes exactly one of {kinds}.")
        if (self.file is None) != (self.line is None):
            raise ToolError(ErrorCode.INVALID_ARGUMENT, "A breakpoint's file and line go together.")


def resolve(spec: BreakpointSpec, program: Program) -> Resolution:
    if spec.compiled:  # It is in the program, and nothing for the debugger to bind.
        return Resolution()
    kind = next(kind for kind in _RESOLVERS if getattr(spec, kind) is not None)
    try:
        return in_every_copy(_RESOLVERS[kind](spec, program), program)
    except ToolError as error:
        options = [str(each) for listed in (error.recommended_params or {}).values() for each in listed]
        return Resolution(problem=error.message + (f" Candidates: {', '.join(options[:10])}." if options else ""))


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
        found = line_place(file, spec.line, program)
        result.places += found.places
        result.problem = None if result.places else found.problem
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


def method_lines(document: str, line: int, program: Program) -> list[Place]:
    """Those of the method that holds this line."""
    file = program.sources.recorded(document)
    found = line_point(file, line) if file else None
    lines = {point.line for point in visible_points(file, found[0].row)} if file and found else set()
    return [Place(document, each, document) for each in sorted(lines)]


def _resolve_symbol(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.symbol is not None
    methods = with_implementations(find_methods(spec.symbol, program), program.code)
    if not methods:
        return Resolution(problem=f"Nothing in the program's own assemblies implements {spec.symbol}.")
    return grouped([method_place(method, program) for method in methods])


def _resolve_route(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.route is not None
    handlers, warning = route_handlers(spec.route, program.code)
    return grouped([method_place(method, program) for method in handlers], warning)


def _resolve_writes(spec: BreakpointSpec, program: Program) -> Resolution:
    assert spec.writes_to is not None
    query = MemberQuery.parse(spec.writes_to)
    if not query.owner:
        return Resolution(problem=f"writesTo takes a type and its member, such as Order.{query.name}.")
    members = in_any(_types_named(query.owner, query.name, program), lambda each: [stored_member(each, query)])
    stores, escapes = writes_to(members, program.code)
    lines = dict.fromkeys(f"{file_name(at.document.path)}:{at.line}" for each in escapes if (at := each.point))
    warning = f"A write through the reference taken at {', '.join(list(lines)[:5])} does not stop." if lines else None
    if not stores:
        return Resolution(problem=f"No statement of the program stores to {spec.writes_to}.", warning=warning)
    return grouped([site_place(site, program) for site in stores], warning)


def find_methods(symbol: str, program: Program) -> list[MethodDef]:
    """For `Method`, `Ns.Type.Method`, `Type.Method(int)`, `Type.Property` or `Type.Property.get`."""
    kinds = [kind for kind in MemberKind if kind is not MemberKind.FIELD]

    def find(query: MemberQuery) -> list[Member]:
        types = _types_named(query.owner or "", query.metadata_name, program)
        searches = (MemberSearch(each, kinds, inherited="never", accessors=True, what="method") for each in types)
        return in_any(searches, lambda search: search.find(query))

    found = dict.fromkeys(in_any(MemberQuery.parse(symbol).readings, find))
    return [method for member in found for method in methods_of(member)]


def _types_named(type_name: str, member: str, program: Program) -> list[TypeDef]:
    types = _own_types(type_name, member, program) or (inherited_types(type_name, program.code) if type_name else [])
    if not types:
        wanted = f"a type '{type_name}'" if type_name else f"a method '{member}'"
        names = (each.name.path[-1] for one in program.code.own_assemblies() for each in one.types)
        close = nearest(type_name.rpartition(".")[2], names) if type_name else []
        message = f"None of the program's own assemblies has {wanted}. It binds if one that does is loaded."
        raise ToolError(ErrorCode.TYPE_NOT_FOUND, message, recommended_params={"candidates": close})
    return types


def _own_types(type_name: str, member: str, program: Program) -> list[TypeDef]:
    assemblies = program.code.own_assemblies()
    if not type_name:
        return [each for one in assemblies for each in one.types if any(m.name == member for m in each.methods)]
    query = TypeQuery.parse(type_name)
    found = (one.own_type(name.full) for one in assemblies for _, name in matching_names(one.module, query))
    return [each for each in found if each]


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
    "route": _resolve_route,
    "writes_to": _resolve_writes,
    "exception": _resolve_exception,
}
