"""Foresees, as an exception is thrown, whether async code will leave it unhandled.

An async method catches everything and stores it in its task. So netcoredbg takes the exception for handled, and by the
time that anything else happens to it the frame and its variables are gone.
"""

import asyncio
from dataclasses import dataclass
from typing import Literal, NamedTuple

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.exceptions.catches import Catching, library_catches, user_catch
from clrscope.handlers.debug.exceptions.nulls import identity
from clrscope.handlers.debug.exceptions.report import stage_of, thrown_type
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.state_machines import async_method, ends_program
from clrscope.handlers.debug.stops.awaiters import STARTER, boundary, callers
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import calls_in, own_assembly, points_at
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.members import MethodDef

_COLLECTORS = ("System.Linq.", "System.Collections.", "System.Threading.Tasks.Task.When")
"""They hand a task on to the user's code, which will await it."""
_MAX_THREADS, _MAX_USER_FRAMES = 16, 3
_AWAITING = ("GetAwaiter", "ConfigureAwait")
_BLOCKING = ("GetResult", "Wait", "get_Result")
_FILTER = "A catch with a `when` filter in {} may yet take it."
_UNKNOWN = "An awaiting caller may yet catch it."
_NOBODY = "Nothing awaits this task yet, so it is lost unless something does later."


class Fate(NamedTuple):
    stage: Literal["user-unhandled", "unhandled"] | None
    """None if it may be handled, or if a later throw of the same exception will tell."""
    note: str | None = None


_OPEN = Fate(None)


async def foresee(stop: Stop) -> None:
    """Call at a throw. It becomes a stop of the stage that the exception is bound for, if that can be told."""
    fate = await _fate(stop)
    stop.foreseen_stage = fate.stage
    stop.notes += filter(None, [fate.note])


async def is_repeat(stop: Stop) -> bool:
    """Whether this exception has stopped the program at this stage before. Each await throws it again."""
    told, stage = stop.program.first_throws.told, stage_of(stop)
    is_last = stage == "unhandled" and stop.foreseen_stage is None
    if (is_last and not told) or (key := await identity(stop, 0)) is None:
        return False
    if (key, stage) in told and (is_last or not any(each.document for each in (await stop.frames())[:1])):
        return True
    told.append((key, stage))
    return False


async def _fate(stop: Stop) -> Fate:
    frames = await stop.frames()
    edge = boundary(frames)
    own = frames[: edge.depth] if edge else frames
    if not any(each.document for each in own) or not (edge or any(each.name.endswith(".MoveNext()") for each in own)):
        return _OPEN
    lineage = await asyncio.to_thread(stop.program.code.lineage, thrown_type(stop))
    flight = _Flight(stop.program.code, [each.name.full for each in lineage] or [thrown_type(stop), "System.Exception"])
    if fate := await asyncio.to_thread(flight.through, own):
        return fate
    if edge is None or not (flight.is_in_task or edge.machine is None):
        return flight.escaped() if flight.is_in_task else _OPEN
    found = await callers(stop)
    was_in_task, flight.is_in_task = flight.is_in_task, True
    is_unawaited = was_in_task and not (found.frames or found.problem or found.is_blocked)
    awaiting = await _caller_under_way(stop, flight.callee) if is_unawaited else found.frames[: found.direct]
    fate = await asyncio.to_thread(flight.through, awaiting)
    if fate is None and found.direct is None:
        doubt = _UNKNOWN if found.problem else None if found.is_blocked else _NOBODY
        fate = flight.escaped(doubt)
    # netcoredbg itself reports one that leaves a task's delegate.
    return fate if fate and (was_in_task or fate.stage == "unhandled") else _OPEN


async def _caller_under_way(stop: Stop, callee: str) -> list[Frame]:
    """A method that resumes at once can throw before its caller, on another thread, has reached the await."""

    def calls_it(frame: Frame) -> bool:
        points = points_at(frame, stop.program.code)[:1]
        return any(each.name == callee for method, point in points for each in calls_in(method, point))

    for thread_id in [each for each in await stop.adapter.threads() if each != stop.thread_id][:_MAX_THREADS]:
        with falling_back(RefusedError):  # A thread that has not started has no stack.
            frames = await stop.frames(thread_id)
            frames = frames[: edge.depth] if (edge := boundary(frames)) else frames
            for frame in [each for each in frames if each.document][:_MAX_USER_FRAMES]:
                if await asyncio.to_thread(calls_it, frame):
                    return frames[frames.index(frame) :]
    return []


@dataclass
class _Flight:
    """The way of an exception through frames. It blocks."""

    code: ProgramCode
    lineage: list[str]
    is_in_task: bool = False
    is_certain: bool = True
    callee: str = ""
    note: str | None = None

    def through(self, frames: list[Frame]) -> Fate | None:
        """None if it passes them all."""
        libraries = []
        fate = None
        for frame in frames:
            if frame.document is None and not self.is_in_task:
                libraries.append(frame)
            elif fate := self._in_user_code(frame) if frame.document else self._in_library(frame):
                break
        # Last, since it opens the framework's assemblies.
        if fate is not _OPEN and any(library_catches(each, self.lineage, self.code) for each in libraries):
            return _OPEN
        return fate

    def escaped(self, note: str | None = None) -> Fate:
        return Fate("user-unhandled", self.note or note)

    def _in_library(self, frame: Frame) -> Fate | None:
        is_stub = frame.awaiter is None and own_assembly(frame.module_id, self.code) is not None
        if is_stub or STARTER.match(frame.name):
            return None
        return _OPEN if frame.name.startswith(_COLLECTORS) and frame.awaiter is None else self.escaped()

    def _in_user_code(self, frame: Frame) -> Fate | None:
        points = points_at(frame, self.code)
        if not points:
            return _OPEN
        method, point = points[0]
        written = async_method(method)
        callee, self.callee = self.callee, (written or method).name
        if self.is_in_task and frame.awaiter is None:
            after = _calls_after(callee, method, point)
            if written is None and not any(name in _BLOCKING for name in after[:3]):
                self.is_certain &= not after and _is_last_call(callee, method, point)
                return None  # It hands the task on.
            if written is None or not after or after[0] not in _AWAITING:
                return _OPEN
        offset = frame.awaiter.offset if frame.awaiter and frame.awaiter.offset is not None else point.offset
        catching = user_catch(method, offset, self.lineage)
        if catching is Catching.SURELY:
            return _OPEN
        if catching is Catching.IF_FILTER_HOLDS:
            self.is_certain, self.note = False, _FILTER.format(frame.function)
        self.is_in_task |= written is not None
        if written and ends_program(written):
            return Fate("unhandled") if self.is_certain else self.escaped()
        return None


def _calls_after(callee: str, method: MethodDef, point: SequencePoint) -> list[str]:
    """What the statement does with the callee's task. A delegate or an interface calls it by another name."""
    names = [each.name for each in calls_in(method, point)]
    called = [index for index, name in enumerate(names) if name in (callee.rpartition(".")[2], "Invoke")]
    return names[called[0] + 1 :] if len(called) == 1 else []


def _is_last_call(callee: str, method: MethodDef, point: SequencePoint) -> bool:
    """As in `Task Save() => SaveAsync();`, whose result can only be the callee's task."""
    pdb = method.assembly.symbols.pdb
    assert pdb
    statements = [each for each in pdb.sequence_points(method.row) if not each.is_hidden and calls_in(method, each)]
    result = method.raw_signature.return_type
    returns_task = isinstance(result, NamedType) and "Task" in result.name.full
    return returns_task and statements[-1:] == [point] and calls_in(method, point)[-1].name == callee
