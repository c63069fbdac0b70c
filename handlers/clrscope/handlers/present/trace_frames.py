"""A frame of a trace, with the member and the source that it stands for."""

from clrscope.generated.models.shared import SourceLines
from clrscope.generated.models.stack_traces import (
    FrameSource,
    TraceFrame,
)
from clrscope.handlers.analysis.traces.excerpts import Clue, Excerpt, Excerpts, call_clue, throw_clue
from clrscope.handlers.analysis.traces.frames import Frame
from clrscope.handlers.analysis.traces.methods import (
    calls_to,
    matching_overloads,
    methods_for,
    point_of,
    written_member,
    written_name,
)
from clrscope.handlers.analysis.traces.parsing import Trace
from clrscope.handlers.calls.text_paging import clipped
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import MethodDef

MAX_LINE_CHARS = 300
_MAX_CANDIDATES = 10
_ASYNC_MAIN_WRAPPER = "<Main>"


def explained_frame(trace: Trace, index: int, assemblies: list[Assembly], excerpts: Excerpts) -> TraceFrame:
    entry = trace.entries[index]
    frame = entry.frame
    named = methods_for(frame, assemblies)
    methods = matching_overloads(frame, named)
    # Many programs in one folder have a Program.Main.
    methods = [each for each in methods if each.assembly == assemblies[0]] or methods
    result = TraceFrame(
        exception=entry.exception,
        text=clipped(frame.text, MAX_LINE_CHARS),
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
        thrown = trace.exceptions[entry.exception]
        clue = call_clue(callee.name) if callee else throw_clue(thrown.type, thrown.message)
        _add_member(result, frame, methods[0], callee, excerpts, clue)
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


def _add_member(
    result: TraceFrame, frame: Frame, method: MethodDef, callee: Frame | None, excerpts: Excerpts, clue: Clue
) -> None:
    member, result.part = written_member(method)
    result.name, result.signature = written_name(member), short_signature(member)
    result.type_name, result.member_name = name_of(owner_of(member)), member.name
    result.assembly_path = str(member.assembly.path)
    point = point_of(frame, method)
    calls = calls_to(callee, method) if callee and not point and not frame.line else []
    result.call_lines = [each.line for each in calls] or None
    if point:
        result.file, result.line = point.document.path, point.line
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
    return clipped(excerpt.lines[line - excerpt.first_line].strip(), MAX_LINE_CHARS) if excerpt.first_line else None


def _source(excerpt: Excerpt) -> FrameSource:
    text = "\n".join(clipped(line, MAX_LINE_CHARS) for line in excerpt.lines)
    return FrameSource(origin=excerpt.origin, start_line=excerpt.first_line, text=text, truncated=excerpt.is_truncated)
