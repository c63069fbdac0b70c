"""Reads a stack overflow from what the runtime prints, since netcoredbg never finishes walking such a stack."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.traces.frames import Frame, frames_in, without_assembly_names
from clrscope.handlers.analysis.traces.methods import matching_overloads, methods_for
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.exceptions.report import ExceptionReport, Thrown
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.stops.statements import calls_in
from clrscope.handlers.types.made_names import written_name

OVERFLOW = "System.StackOverflowException"

_HEADING = b"Stack overflow."
_BUILDERS = "System.Runtime.CompilerServices.Async"
_MAX_BYTES = 2**18
_MAX_FRAMES = 20
_MAX_CYCLE = 100
_REPEATED = re.compile(r"Repeat(?:ed)? ([0-9]+) times:\s+-+\s(.*?)^-+\s", re.DOTALL | re.MULTILINE)


class Call(NamedTuple):
    function: str
    file: str | None = None
    lines: Sequence[int] = ()
    """Several if the method has more than one call that fits."""

    def __str__(self) -> str:
        return f"{self.function} at {self.file}:{' or '.join(map(str, self.lines))}" if self.file else self.function


class Overflow(NamedTuple):
    exception: ExceptionReport
    top: Call | None
    """The first of the cycle that has source."""


class OverflowText:
    """Collects the output that follows the runtime's heading."""

    def __init__(self) -> None:
        self.frame_count = 0
        """Roughly, and also of those that are not kept."""
        self._tail = b""
        self._text: bytearray | None = None

    def add(self, data: bytes) -> bool:
        """True if the heading has just come."""
        if self._text is not None:
            self.frame_count += data.count(b"   at ")
            self._text += data[: max(_MAX_BYTES - len(self._text), 0)]
            return False
        _, heading, rest = (self._tail + data).partition(_HEADING)
        self._tail = (self._tail + data[-len(_HEADING) :])[-len(_HEADING) :]
        self._text = bytearray(rest[:_MAX_BYTES]) if heading else None
        return bool(heading)

    def forget(self) -> None:
        self._tail, self._text = b"", None

    @property
    def text(self) -> str:
        return (self._text or b"").decode("utf-8", "replace")

    @property
    def has_frames(self) -> bool:
        return re.match(r"\s*(Repeat(ed)? [0-9]+ times:\s+-+\s+)?at \S", self.text) is not None


def read_overflow(text: str, program: Program) -> Overflow:
    """Blocks."""
    repeated = _REPEATED.search(text)
    if repeated:
        above, cycle, below = map(_frames, (text[: repeated.start()], repeated[2], text[repeated.end() :]))
        times = int(repeated[1])
    else:
        above, (cycle, times), below = [], _cycle_of(_frames(text)), []
    calls = _calls(cycle, cycle[-1:], program)
    while len(below) > 1 and below[0].name in {each.name for each in cycle}:  # The last, partial round.
        cycle, below = [*cycle, below[0]], below[1:]
    callers = _calls(below[:_MAX_FRAMES], cycle[-1:], program)
    if times > 1:
        names = [each.function for each in reversed(calls)]
        path = " -> ".join([*names[:_MAX_FRAMES], *["…"] * (len(names) > _MAX_FRAMES), names[0]])
        message = f"Stack overflow: {path}, repeated {times}{'' if repeated else ' or more'} times."
        trace = [
            *map(str, calls[:_MAX_FRAMES]),
            "(the frames above repeat)",
            *(str(each) for each in callers if each.file),
        ]
    else:
        message = "Stack overflow, with no repeating calls. Look for a large stackalloc or struct."
        trace = [str(each) for each in calls[:_MAX_FRAMES]]
    top = next((each for each in (*calls, *_calls(above, [], program), *callers) if each.file), None)
    return Overflow(ExceptionReport("unhandled", Thrown(OVERFLOW, message, trace)), top)


def _frames(text: str) -> list[Frame]:
    return [found.frame for line in text.splitlines() for found in frames_in(without_assembly_names(line)[:4000])]


def _cycle_of(frames: list[Frame]) -> tuple[list[Frame], int]:
    """The runtime folds only a cycle that starts at the very top. This finds one from the middle of what it printed."""
    middle = frames[len(frames) // 2 :]
    for length in range(1, min(_MAX_CYCLE, len(middle) // 3) + 1):
        if middle[: 2 * length] == middle[length : 3 * length]:
            return middle[:length], sum(each == middle[0] for each in frames) // middle[:length].count(middle[0])
    return frames[:_MAX_FRAMES], 1


def _calls(frames: list[Frame], callee: list[Frame], program: Program) -> list[Call]:
    """The runtime prints no lines, so each frame gets those on which it calls the one above."""
    above = [callee[0] if callee else None, *frames]
    calls = [_call(frame, called, program) for frame, called in zip(frames, above, strict=False)]
    # An async method is entered through a stub of its own name, and through its builder.
    with_source = {each.function for each in calls if each.file}
    written = [e for e in calls if e.file or not (e.function in with_source or e.function.startswith(_BUILDERS))]
    return written or calls


def _call(frame: Frame, callee: Frame | None, program: Program) -> Call:
    function = written_name(frame.name)
    with falling_back(ToolError):
        for method in matching_overloads(frame, methods_for(frame, program.code.own_assemblies())):
            pdb = method.assembly.symbols.pdb
            points = [each for each in pdb.sequence_points(method.row) if not each.is_hidden] if pdb else []
            called = {point: {each.name.rpartition(".")[2] for each in calls_in(method, point)} for point in points}
            name = callee.name.rpartition(".")[2] if callee else None
            # Through a delegate or the framework, the call has another name.
            fitting = [each for each in points if name in called[each]] or [each for each in points if called[each]]
            if chosen := fitting or points[:1]:
                file = program.sources.display_path(chosen[0].document.path)
                return Call(function, file, sorted({each.line for each in chosen})[:5])
    return Call(function)
