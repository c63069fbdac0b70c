"""One stop of a program: its threads' frames, and the ids that are valid until it resumes."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal, TypeVar

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.adapter.real_stack import real_stack
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.own_frames import own_frames
from clrscope.handlers.debug.stops.variables import Guards, Scope, VariableReader
from clrscope.handlers.debug.values.objects import Value

T = TypeVar("T")
Reason = Literal["breakpoint", "step", "entry", "pause", "exception"]

MAX_FRAMES = 1000
_MAX_THREADS_SEARCHED = 64
_WAIT = re.compile(r"System\.Threading\..*\.(Join|Wait)")


class Stop:
    def __init__(
        self, variables: VariableReader, program: Program, ids: Iterator[int], reason: Reason, thread_id: int, text: str
    ) -> None:
        variables.bridge.forget_results()
        self.variables = variables
        self.reader = variables.reader
        self.adapter: Adapter = self.reader.adapter
        self.program = program
        self.reason = reason
        self.thread_id = thread_id
        self.text = text
        """netcoredbg's sentence about an exception."""
        self.breakpoint_ids: list[int] = []
        self.notes: list[str] = []
        self.memo: dict[str, object] = {}
        """What reports have worked out."""
        self.read: dict[Frame, dict[str, Value]] = {}
        """The variables that have been listed."""
        self.guards: dict[Frame, Guards] = {}
        self.forget_values()
        self.earlier_locals: dict[str, object] | None = None
        """What the report compares with, to say which locals changed."""
        self.earlier_stack: list[object] | None = None
        self.callers: dict[int, object] = {}
        """The awaiting ones, by thread, once `awaiters.py` has found them."""
        self.foreseen_stage: Literal["user-unhandled", "unhandled"] | None = None
        """What will become of an exception that has only just been thrown."""
        self.skipped_calls: list[str] = []
        """Those that a step could not enter."""
        self.focus: Frame | None = None
        """Shown instead of the top user frame, as a failing test's own frame is."""
        self.is_mid_statement = reason in ("exception", "pause")
        """Whether the top frame may have run part of its statement, as every caller has."""
        self._assigned: set[tuple[Frame, str]] = set()
        self._ids = ids
        self._stacks: dict[int, list[Frame]] = {}
        self._things: dict[int, object] = {}
        self._known: dict[object, int] = {}

    async def frames(self, thread_id: int | None = None) -> list[Frame]:
        thread_id = thread_id or self.thread_id
        if thread_id not in self._stacks:
            has_thrown = self.reason == "exception" and thread_id == self.thread_id
            frames = await real_stack(self.adapter, thread_id, MAX_FRAMES, has_thrown=has_thrown)
            written = [Frame(*each) for each in self.program.as_written(frames)]
            self._stacks[thread_id] = await own_frames(written, self.program)
        return self._stacks[thread_id]

    async def user_frame(self, thread_id: int | None = None) -> Frame | None:
        if self.focus and thread_id in (None, self.thread_id):
            return self.focus
        return next((frame for frame in await self.frames(thread_id) if frame.document), None)

    async def frame(self, frame_id: int | None) -> Frame:
        """By default the top user frame, else the top frame."""
        if frame_id is not None:
            return self.thing(frame_id, Frame, "frameId")
        if frame := await self.user_frame() or next(iter(await self.frames()), None):
            return frame
        message = f"Thread {self.thread_id} has no managed frame."
        raise ToolError(ErrorCode.EVALUATION_FAILED, message, suggestion="Take a frameId from another thread's stack.")

    async def prefer_user_thread(self) -> None:
        """A pause names any thread, often an idle one or one that only waits for another."""
        if await self._is_at_work(self.thread_id):
            return
        waiting = [self.thread_id] if await self.user_frame() else []
        for thread_id in list(await self.adapter.threads())[:_MAX_THREADS_SEARCHED]:
            with falling_back(RefusedError):  # A thread that has not started has no stack.
                if await self._is_at_work(thread_id):
                    self.thread_id = thread_id
                    return
                waiting += [thread_id] if await self.user_frame(thread_id) else []
        self.thread_id = next(iter(waiting), self.thread_id)

    async def _is_at_work(self, thread_id: int) -> bool:
        above = takewhile(lambda each: each.document is None, await self.frames(thread_id))
        return bool(await self.user_frame(thread_id)) and not any(_WAIT.match(each.name) for each in above)

    async def scope(self, frame: Frame) -> Scope:
        stack = next((each for each in self._stacks.values() if frame in each), [frame])
        depth = stack.index(frame)
        is_mid_statement = self.is_mid_statement or depth > 0 or stack is not self._stacks.get(self.thread_id)
        scope = await self.variables.scope(frame, stack[depth + 1 :], is_mid_statement=is_mid_statement)
        variables = [replace(e, is_assigned=True) if (frame, e.name) in self._assigned else e for e in scope.variables]
        return scope._replace(variables=variables)

    def note_assigned(self, frame: Frame, name: str) -> None:
        """The user has given a value to a variable that the program may not have assigned yet."""
        self._assigned.add((frame, name))

    async def locals(self, frame: Frame) -> list[Value]:
        """What the source has in scope, under its names."""
        values = await self.variables.values(await self.scope(frame), frame, self.guards.setdefault(frame, {}))
        self.read[frame] = {each.name: each for each in values if each.path}
        return values

    def forget_values(self) -> None:
        """Call before the user's own code runs, or a value is set."""
        self.memo.clear()
        self.read.clear()
        self.guards.clear()
        self.reader.whole_strings.clear()

    async def file_of(self, frame: Frame) -> str | None:
        document, sources = frame.document or frame.library_document, self.program.sources
        return document and (sources.found_path(document) or await asyncio.to_thread(sources.display_path, document))

    def id_of(self, thing: object) -> int:
        """netcoredbg's numbers start again at each stop. Ours never repeat, so an old one cannot be misread."""
        if thing not in self._known:
            self._known[thing] = next(self._ids)
            self._things[self._known[thing]] = thing
        return self._known[thing]

    def thing(self, number: int, kind: type[T] | tuple[type[T], ...], argument: str) -> T:
        if number <= 0:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{argument} {number} refers to nothing: ids start at 1.")
        found = self._things.get(number)
        if found is None:
            message = f"{argument} {number} is stale: the program has run since, or it is another session's."
            raise ToolError(ErrorCode.STALE_REFERENCE, message)
        if not isinstance(found, kind):
            other = "variablesReference" if argument == "frameId" else "frameId"
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{number} is a {other}, not a {argument}.")
        return found
