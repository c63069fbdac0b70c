"""A stack trace as compact lines: the cause first, the user's frames with their statements, the rest folded."""

import textwrap
from itertools import groupby

from clrscope.generated.models.stack_traces import TraceFrame
from clrscope.handlers.analysis.traces.excerpts import Excerpts
from clrscope.handlers.analysis.traces.methods import methods_for
from clrscope.handlers.analysis.traces.parsing import Thrown, Trace
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import scan
from clrscope.handlers.present.compact import Section, clipped
from clrscope.handlers.present.symbol_lines import searched
from clrscope.handlers.present.trace_frames import explained_frame
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.source.documents import SourceFiles
from clrscope.handlers.types.made_names import written_name
from clrscope.handlers.types.scope import Scope

_SOURCE_LINES = 7
_MAX_EXCEPTIONS = 12
_MAX_NOTE_CHARS = 200
_PLUMBING = ("System.Runtime.CompilerServices.", "System.Runtime.ExceptionServices.")


class TraceLines:
    def __init__(self, trace: Trace, scope: Scope, call: Call) -> None:
        self._trace, self._scope, self._call = trace, scope, call
        self._assemblies = list(scan(scope, call))
        self._excerpts = Excerpts(SourceFiles(call.services, call.monitor), _SOURCE_LINES)
        frames = {entry.frame for entry in trace.entries}
        self._own = {frame for frame in frames if methods_for(frame, self._assemblies)}
        self.has_own_frames = bool(self._own)
        self._told: dict[str, int] = {}

    def sections(self, notes: list[str]) -> list[Section]:
        trace = self._trace
        if not self._own:
            notes.append(f"No frame is in the code of {searched(self._scope).partition(',')[0]}.")
        if trace.unreadable:
            example = clipped(trace.unreadable[0], _MAX_NOTE_CHARS)
            notes.append(f"{len(trace.unreadable)} lines look like frames and were not understood, such as: {example}")
        if len(trace.exceptions) > _MAX_EXCEPTIONS:
            notes.append(f"Only {_MAX_EXCEPTIONS} of the {len(trace.exceptions)} exceptions were read.")
        thrown = trace.exceptions[:_MAX_EXCEPTIONS]
        wrapping = {each.outer for each in thrown}
        causes = [each for each in thrown if each.index not in wrapping]
        wrappers = [each for each in reversed(thrown) if each.index in wrapping]
        return [*(self._section(each, "") for each in causes), *(self._section(e, "Wrapped in ") for e in wrappers)]

    def _section(self, thrown: Thrown, lead: str) -> Section:
        entries = self._trace.entries
        indexes = [index for index, entry in enumerate(entries) if entry.exception == thrown.index]
        items: list[str | int] = [
            lead + clipped(": ".join(filter(None, (thrown.type, thrown.message))) or "Frames:", 400)
        ]
        for is_own, group in groupby(indexes, lambda index: entries[index].frame in self._own):
            run = list(group)
            items += run if is_own else filter(None, [self._folded(run)])
        first = next((item for item in items if isinstance(item, int)), None)
        return Section(
            "frames",
            items,
            lambda item: item if isinstance(item, str) else self._frame(item, item == first and not lead),
        )

    def _folded(self, run: list[int]) -> str:
        """The call that the user made, and where that ended."""
        names = [written_name(self._trace.entries[index].frame.name) for index in run]
        names = [name for name in names if not name.startswith(_PLUMBING)]
        between = [f"{len(names) - 2} more"] if len(names) > 2 else []
        return f"  ({' < '.join([*names[:1], *between, *names[1:][-1:]])})" if names else ""

    def _frame(self, index: int, with_source: bool) -> str:
        frame = explained_frame(self._trace, index, self._assemblies, self._excerpts)
        if not frame.name:
            return f"  ({frame.text})"
        name = ".".join(frame.name.split(".")[-2:]) + (f" ({frame.part})" if frame.part else "")
        calls = f" calls at {', '.join(map(str, frame.call_lines))}" if frame.call_lines else ""
        place = (
            f" {shown_path(frame.file, self._call)}{f':{frame.line}' if frame.line else calls}" if frame.file else ""
        )
        head = f"  {name}{place}{f' x{frame.repeats}' if frame.repeats else ''}"
        # The same reason would otherwise stand at every frame.
        is_news = frame.note and self._told.setdefault(frame.note, index) == index
        remarks = [
            f"    // {clipped(each, _MAX_NOTE_CHARS)}"
            for each in [frame.note or "", *(frame.candidates or ())]
            if is_news
        ]
        if with_source and frame.source:
            return "\n".join([head, *remarks, *_numbered(frame)])
        return "\n".join([f"{head}: {frame.statement}" if frame.statement else head, *remarks])


def _numbered(frame: TraceFrame) -> list[str]:
    assert frame.source
    start, lines = frame.source.start_line, textwrap.dedent(frame.source.text).split("\n")
    if start is None:
        return [f"    {line.expandtabs(2)}" for line in lines]
    numbered = (pair for pair in enumerate(lines, start) if not pair[1].lstrip().startswith("///"))
    return [f"  {'>' if number == frame.line else ' '} {number} {line}" for number, line in numbered]
