"""The assembly, scan and type that a call's shared arguments name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from clrscope.generated.models.shared import (
    AssemblyArguments,
    CaseArguments,
    MoreAssembliesArguments,
    TypeArguments,
    UnreadableFile,
    WithinArguments,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.calls.call import Call
from clrscope.handlers.resolve.assemblies import locate_assembly, open_scope
from clrscope.handlers.resolve.handles import HandleStore
from clrscope.handlers.resolve.scopes import scope_within
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import missing_assemblies
from clrscope.handlers.types.scope import Scope, Unreadable

_MAX_UNREADABLE_LISTED = 25


def additional_paths(call: Call) -> list[Path]:
    more = call.given(MoreAssembliesArguments)
    return [locate_assembly(text, call) for text in (more and more.additional_assemblies) or ()]


def is_case_sensitive(call: Call) -> bool:
    return bool((case := call.given(CaseArguments)) and case.case_sensitive)


def assembly_of(request: AssemblyArguments, call: Call) -> Assembly:
    """The primary assembly. Its `scope` holds the additional ones."""
    if bool(request.assembly_path) == bool(request.assembly_handle):
        problem = "not both" if request.assembly_path else "neither was given"
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"Give assemblyPath or assemblyHandle; {problem}.")
    if request.assembly_handle:
        primary, *pinned = call.services.get(HandleStore).paths(request.assembly_handle.strip())
    else:
        primary, pinned = locate_assembly(request.assembly_path or "", call), []
    assembly = open_scope(call, primary, list(dict.fromkeys([*pinned, *additional_paths(call)]))).primary
    report_unresolved(call, assembly.scope.unresolved(assembly))
    return assembly


def type_of(request: TypeArguments, call: Call) -> TypeDef:
    definition = bare_type_of(request, call)
    report_missing_supertypes(call, definition)
    return definition


def bare_type_of(request: TypeArguments, call: Call) -> TypeDef:
    """Opens no file for the supertypes. If the answer comes to rest on them, call `report_missing_supertypes`."""
    return find_type(assembly_of(request, call), request.type_name, case_sensitive=is_case_sensitive(call))


def report_missing_supertypes(call: Call, definition: TypeDef) -> None:
    report_unresolved(call, list(missing_assemblies(definition)))


def scan(scope: Scope, call: Call) -> Iterator[Assembly]:
    """Each assembly of the scope, with progress and cancellation. Unreadable files are named in the reply."""
    unreadable: list[Unreadable] = []
    for assembly in scope.scan(call.monitor, unreadable):
        report_unresolved(call, scope.unresolved(assembly))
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
    if (entry := UnreadableFile(path=str(path), problem=problem)) not in listed:
        listed.append(entry)


def scope_asked(request: WithinArguments, call: Call, *, with_code: bool = False) -> Scope:
    """What `within` names. `with_code` asks for a framework whose methods have bodies."""
    return scope_within(request.within, call, with_code=with_code)
