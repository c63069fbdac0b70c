"""Handlers of specs/tools/stack_traces.yaml."""

from collections.abc import Iterator
from pathlib import Path

from clrscope.generated.models.shared import SourceLines
from clrscope.generated.models.stack_traces import (
    ExplainStackTraceRequest,
    ExplainStackTraceResult,
    FrameSource,
    TraceException,
    TraceFrame,
)
from clrscope.handlers.analysis.traces.excerpts import Excerpt, Excerpts
from clrscope.handlers.analysis.traces.frames import Frame
from clrscope.handlers.analysis.traces.methods import (
    calls_to,
    matching_overloads,
    methods_for,
    point_of,
    written_member,
    written_name,
)
from clrscope.handlers.analysis.traces.parsing import Trace, parse_trace
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import assembly_of, report_unreadable
from clrscope.handlers.calls.text_paging import clipped
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.resolve.assemblies import locate_assembly, open_scope
from clrscope.handlers.source.documents import SourceFiles
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.scope import Unreadable

_MAX_EXCEPTIONS = 32
_MAX_CANDIDATES = 10
_MAX_MESSAGE_CHARS = 600
_MAX_LINE_CHARS = 300
_ASYNC_MAIN_WRAPPER = "<Main>"
# The keys that sign .NET and ASP.NET Core. A self-contained application has those assemblies beside its own.
_FRAMEWORK_KEYS = {"7cec85d7bea7798e", "b03f5f7f11d50a3a", "b77a5c561934e089", "cc7b13ffcd2ddd51", "adb9793829ddae60"}


def explain_stack_trace(request: ExplainStackTraceRequest, call: Call) -> ExplainStackTraceResult:
    trace = parse_trace(request.stack_trace)
    if not trace.entries:
        raise _no_trace(trace)
    assemblies = _user_assemblies(request, call)
    files = SourceFiles(call.services, call.monitor)
    excerpts = Excerpts(files, request.max_lines)
    page = paginate(call, range(len(trace.entries)), lambda index: _frame(trace, index, assemblies, excerpts))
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
        message += f" This line is in another form: {clipped(trace.unreadable[0], _MAX_LINE_CHARS)}"
    return ToolError(ErrorCode.NO_STACK_TRACE, message)


def _user_assemblies(request: ExplainStackTraceRequest, call: Call) -> list[Assembly]:
    """Those that were named, and those in the same folder that are not part of .NET itself."""
    path = locate_assembly(request.assembly_path, call) if request.assembly_path else None
    if path and is_folder(path):
        request = request.model_copy(update={"assembly_path": str(_lead_assembly(path, call))})
    given = assembly_of(request, call).scope
    named = {*given.additional, path or given.primary.path}
    folder = given.primary.path.parent
    beside = [folder] if is_folder(folder) else assemblies_in(folder)  # A bundle's entries.
    scope = open_scope(call, given.primary.path, [*given.additional, *beside])
    unreadable: list[Unreadable] = []
    found = list(scope.scan(call.monitor, unreadable))
    for each in unreadable:
        report_unreadable(call, *each)
    own = [each for each in found if each.path in named or each.module.identity.public_key_token not in _FRAMEWORK_KEYS]
    return own or found


def _lead_assembly(folder: Path, call: Call) -> Path:
    """The application, if there is one, since its target framework decides how references resolve."""
    paths = sorted(assemblies_in(folder), key=lambda path: not is_file(path.with_suffix(".runtimeconfig.json")))
    for path in paths:
        try:
            return call.services.get(Library).module(path).path
        except ToolError:
            continue
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{folder} holds no .NET assembly.",
        suggestion="Pass the folder that the program ran from, such as bin/Debug/net10.0.",
    )


def _frame(trace: Trace, index: int, assemblies: list[Assembly], excerpts: Excerpts) -> TraceFrame:
    entry = trace.entries[index]
    frame = entry.frame
    named = methods_for(frame, assemblies)
    methods = matching_overloads(frame, named)
    # Many programs in one folder have a Program.Main.
    methods = [each for each in methods if each.assembly == assemblies[0]] or methods
    result = TraceFrame(
        exception=entry.exception,
        text=clipped(frame.text, _MAX_LINE_CHARS),
        is_user_code=bool(named),
        repeats=entry.repeats if entry.repeats > 1 else None,
        file=frame.file,
        line=frame.line,
    )
    if len(methods) == 1 and methods[0].name == _ASYNC_MAIN_WRAPPER:
        result.is_user_code = False
        result.note = "The compiler wrote this entry point, which only waits for the async Main."
    elif len(methods) == 1:
        above = trace.entries[index - 1] if index else None
        callee = above.frame if above and above.exception == entry.exception else None
        _add_member(result, frame, methods[0], callee, excerpts)
    elif methods:
        _add_candidates(result, methods, "The frame fits each candidate. A line number and a PDB tell them apart.")
    elif named:
        _add_candidates(result, named, "No overload takes these parameters, so the trace may be from another build.")
    return result


def _add_candidates(result: TraceFrame, methods: list[MethodDef], note: str) -> None:
    members = [written_member(each)[0] for each in methods[:_MAX_CANDIDATES]]
    has_several_homes = len({member.assembly for member in members}) > 1
    result.name, result.note = written_name(members[0]), note
    result.candidates = [
        short_signature(each) + (f" in {each.assembly.path.name}" if has_several_homes else "") for each in members
    ]


def _add_member(result: TraceFrame, frame: Frame, method: MethodDef, callee: Frame | None, excerpts: Excerpts) -> None:
    member, result.part = written_member(method)
    result.name, result.signature = written_name(member), short_signature(member)
    result.type_name, result.member_name = name_of(owner_of(member)), member.name
    result.assembly_path = str(member.assembly.path)
    point = point_of(frame, method)
    calls = calls_to(callee, method) if callee and not point and not frame.line else []
    result.call_lines = [each.line for each in calls] or None
    if point:
        result.file, result.line = point.document.path, point.line
    clue = callee.name.rpartition(".")[2].removeprefix("get_").removeprefix("set_") if callee else "throw "
    excerpt, result.note = excerpts.of(member, point or next(iter(calls), None), clue)
    if frame.line and not point and method.assembly.symbols.pdb:
        mismatch = f"The method has no statement at line {frame.line} of that file, so the trace is from another build."
        result.note = f"{mismatch} {result.note or ''}".strip()
    if excerpt:
        result.source = _source(excerpt)
        result.statement = _line_of(excerpt, point.line) if point else None
    if excerpt and (cut := excerpt.cut):
        result.file = cut.file.path
        result.lines = SourceLines(start=cut.first_line, end=cut.last_line)


def _line_of(excerpt: Excerpt, line: int) -> str | None:
    return clipped(excerpt.lines[line - excerpt.first_line].strip(), _MAX_LINE_CHARS) if excerpt.first_line else None


def _source(excerpt: Excerpt) -> FrameSource:
    text = "\n".join(clipped(line, _MAX_LINE_CHARS) for line in excerpt.lines)
    return FrameSource(origin=excerpt.origin, start_line=excerpt.first_line, text=text, truncated=excerpt.is_truncated)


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
        example = clipped(trace.unreadable[0], _MAX_LINE_CHARS)
        yield f"{len(trace.unreadable)} lines look like frames and were not understood, such as: {example}"
    if len(trace.exceptions) > _MAX_EXCEPTIONS:
        yield f"{_MAX_EXCEPTIONS} of the {len(trace.exceptions)} exceptions are listed."
