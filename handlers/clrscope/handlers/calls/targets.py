"""The assembly, scan and type that a call's shared arguments name."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from clrscope.generated.models.shared import (
    AllCodeArguments,
    AssemblyArguments,
    CaseArguments,
    MethodBodyArguments,
    MoreAssembliesArguments,
    TypeArguments,
    UnreadableFile,
    WithinArguments,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.caveats import report_framework, report_staleness
from clrscope.handlers.resolve.handles import HandleStore
from clrscope.handlers.resolve.lookup import find_type_in
from clrscope.handlers.resolve.scopes import Place, locate_place, named_framework, scope_of, scope_within
from clrscope.handlers.resolve.workspace import nothing_built, shown_path
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.frameworks import TargetFramework
from clrscope.handlers.types.hierarchy import missing_assemblies
from clrscope.handlers.types.scope import Scope, Unreadable
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_UNREADABLE_LISTED = 25


def is_case_sensitive(call: Call) -> bool:
    return bool((case := call.given(CaseArguments)) and case.case_sensitive)


def additional_places(call: Call) -> list[Place]:
    more = call.given(MoreAssembliesArguments)
    return [locate_place(text, call) for text in (more and more.additional_assemblies) or ()]


def scope_given(request: AssemblyArguments, call: Call, *, with_code: bool = False) -> Scope:
    """With no path or handle, the workspace. `with_code` asks for a framework whose methods have bodies."""
    if request.assembly_path and request.assembly_handle:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give assemblyPath or assemblyHandle; not both.")
    with_code = with_code or bool(call.given(MethodBodyArguments))
    reads_code = with_code or bool(call.given(AllCodeArguments))
    places: list[Place | None] = [None]
    if request.assembly_handle:
        places = [*call.services.get(HandleStore).paths(request.assembly_handle.strip())]
    elif request.assembly_path:
        places = [locate_place(request.assembly_path, call, with_code=reads_code)]
    more = [*filter(None, places[1:]), *additional_places(call)]
    searches_framework = any(isinstance(each, TargetFramework) for each in (places[0], *more))
    scope = scope_of(places[0], more, call, with_code=reads_code if searches_framework else with_code)
    report_state(call, scope)
    if not isinstance(scope, WorkspaceScope):
        report_unresolved(call, scope.unresolved(scope.primary))
    return scope


def scope_asked(request: WithinArguments, call: Call, *, with_code: bool | Literal["if_searched"] = False) -> Scope:
    """What `within` names. A framework is searched only if it was named, and needs its code only then."""
    if with_code == "if_searched":
        with_code = bool(request.within and named_framework(request.within.strip()))
    scope = scope_within(request.within, call, with_code=with_code)
    report_state(call, scope)
    return scope


def assembly_of(request: AssemblyArguments, call: Call) -> Assembly:
    """The primary assembly: of a workspace, its main project's. Its `scope` holds the others."""
    return subjects_of(scope_given(request, call), call, only_first=True)[0]


def subjects_of(scope: Scope, call: Call, *, only_first: bool = False) -> list[Assembly]:
    """The assemblies that a listing is about. Never empty."""
    if not isinstance(scope, WorkspaceScope):
        return [scope.primary]
    named = [each for each in scope.workspace.projects if each.path in scope.workspace.places]
    if not scope.assemblies or (named and not (named[0].build or scope.selection.first)):
        raise nothing_built(scope.workspace)
    return [scope.primary] if only_first or len(scope.subjects) == 1 else list(scan(scope, call))


def type_of(request: TypeArguments, call: Call, *, with_code: bool = False) -> TypeDef:
    definition = bare_type_of(request, call, with_code=with_code)
    report_missing_supertypes(call, definition)
    return definition


def bare_type_of(request: TypeArguments, call: Call, *, with_code: bool = False) -> TypeDef:
    """Opens no file for the supertypes. If the answer comes to rest on them, call `report_missing_supertypes`."""
    scope = scope_given(request, call, with_code=with_code)
    definition = find_type_in(scope, request.type_name, case_sensitive=is_case_sensitive(call))
    report_framework(call, definition)
    return definition


def report_state(call: Call, scope: Scope) -> None:
    report_staleness(call, scope)
    for path, problem in scope.workspace.problems.items() if isinstance(scope, WorkspaceScope) else ():
        report_unreadable(call, path, problem)


def report_missing_supertypes(call: Call, definition: TypeDef) -> None:
    report_unresolved(call, list(missing_assemblies(definition)))


def scan(scope: Scope, call: Call) -> Iterator[Assembly]:
    """Each assembly of the scope, with progress and cancellation. Unreadable files are named in the reply."""
    unreadable: list[Unreadable] = []
    for assembly in scope.scan(call.monitor, unreadable):
        report_unresolved(call, assembly.derived(scope.unresolved))
        yield assembly
    for path, problem in unreadable:
        report_unreadable(call, path, problem)


def report_unresolved(call: Call, names: Sequence[str]) -> None:
    if names:
        call.caveats.unresolved = sorted({*(call.caveats.unresolved or ()), *names})


def report_unreadable(call: Call, path: Path, problem: str) -> None:
    listed = call.caveats.unreadable = call.caveats.unreadable or []
    if len(listed) >= _MAX_UNREADABLE_LISTED:
        path, problem = path.parent if is_file(path) else path, "More were unreadable than are listed."
        del listed[_MAX_UNREADABLE_LISTED:]
    shown = shown_path(path, call) if call.given(WithinArguments) else str(path)
    if (entry := UnreadableFile(path=shown, problem=problem)) not in listed:
        listed.append(entry)
