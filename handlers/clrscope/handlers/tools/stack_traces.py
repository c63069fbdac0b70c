"""Handlers of specs/tools/stack_traces.yaml."""

from collections.abc import Iterator
from pathlib import Path

from clrscope.generated.models.stack_traces import (
    ExplainStackTraceRequest,
    ExplainStackTraceResult,
    TraceException,
    TraceFrame,
)
from clrscope.handlers.analysis.traces.excerpts import Excerpts
from clrscope.handlers.analysis.traces.parsing import Trace, parse_trace
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_folder
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import report_state, report_unreadable, scan, scope_given
from clrscope.handlers.calls.text_paging import clipped
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.present.trace_frames import MAX_LINE_CHARS, explained_frame
from clrscope.handlers.resolve.assemblies import open_scope
from clrscope.handlers.resolve.scopes import lead_assembly, locate_place
from clrscope.handlers.resolve.workspace import holds_projects
from clrscope.handlers.source.documents import SourceFiles
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.known import FRAMEWORK_KEYS
from clrscope.handlers.types.scope import Unreadable
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_EXCEPTIONS = 32
_MAX_MESSAGE_CHARS = 600


def explain_stack_trace(request: ExplainStackTraceRequest, call: Call) -> ExplainStackTraceResult:
    trace = parse_trace(request.stack_trace)
    if not trace.entries:
        raise _no_trace(trace)
    assemblies = _user_assemblies(request, call)
    files = SourceFiles(call.services, call.monitor)
    excerpts = Excerpts(files, request.max_lines)
    page = paginate(call, range(len(trace.entries)), lambda index: explained_frame(trace, index, assemblies, excerpts))
    return ExplainStackTraceResult(
        exceptions=_exceptions(trace, page.items),
        frames=page.items,
        note=" ".join(_notes(trace, page.items, assemblies[0])) or None,
        **page.counted(),
    )


def _no_trace(trace: Trace) -> ToolError:
    message = "The text holds no .NET stack frame, such as `at Shop.Order.Add(String sku)`."
    if named := next((each.type for each in trace.exceptions if each.type), None):
        message += f" It names {named}, but not where that was thrown."
    if trace.unreadable:
        message += f" This line is in another form: {clipped(trace.unreadable[0], MAX_LINE_CHARS)}"
    return ToolError(ErrorCode.NO_STACK_TRACE, message)


def _user_assemblies(request: ExplainStackTraceRequest, call: Call) -> list[Assembly]:
    """Those that were named, and those in the same folder that are not part of .NET itself."""
    place = locate_place(request.assembly_path, call, with_code=True) if request.assembly_path else None
    path = place if isinstance(place, Path) else None
    if path and is_folder(path) and not holds_projects(path, call):
        request = request.model_copy(update={"assembly_path": str(_lead_assembly(path, call))})
    given = scope_given(request, call, with_code=True)
    if isinstance(given, WorkspaceScope):
        return list(scan(given, call)) or [given.primary]
    named = {*given.additional, path or given.primary.path}
    folder = given.primary.path.parent
    beside = [folder] if is_folder(folder) else assemblies_in(folder)  # A bundle's entries.
    scope = open_scope(call, given.primary.path, [*given.additional, *beside])
    report_state(call, scope)
    unreadable: list[Unreadable] = []
    found = list(scope.scan(call.monitor, unreadable))
    for each in unreadable:
        report_unreadable(call, *each)
    own = [each for each in found if each.path in named or each.module.identity.public_key_token not in FRAMEWORK_KEYS]
    return own or found


def _lead_assembly(folder: Path, call: Call) -> Path:
    if lead := lead_assembly(folder, call):
        return lead
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{folder} holds no .NET assembly.",
        suggestion="Pass the folder that the program ran from, such as bin/Debug/net10.0.",
    )


def _exceptions(trace: Trace, frames: list[TraceFrame]) -> list[TraceException]:
    """Those of this page first, if there are too many to list."""
    listed = list(dict.fromkeys([*(frame.exception for frame in frames), *range(len(trace.exceptions))]))
    return [
        TraceException(
            index=each.index,
            type=each.type,
            message=each.message and clipped(each.message, _MAX_MESSAGE_CHARS),
            inner_of=each.outer,
        )
        for each in (trace.exceptions[index] for index in sorted(listed[:_MAX_EXCEPTIONS]))
    ]


def _notes(trace: Trace, frames: list[TraceFrame], primary: Assembly) -> Iterator[str]:
    if not any(frame.is_user_code for frame in frames):
        yield (
            f"No frame of this page is in {primary.path.name} or beside it. If some are yours, pass their folder as "
            "assemblyPath or in additionalAssemblies."
        )
    if trace.unreadable:
        example = clipped(trace.unreadable[0], MAX_LINE_CHARS)
        yield f"{len(trace.unreadable)} lines look like frames and were not understood, such as: {example}"
    if len(trace.exceptions) > _MAX_EXCEPTIONS:
        yield f"{_MAX_EXCEPTIONS} of the {len(trace.exceptions)} exceptions are listed."
