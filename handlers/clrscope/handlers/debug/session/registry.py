"""The server's debugging sessions, and the breakpoints that wait for the next one."""

import asyncio
import contextlib
import itertools
import re
from collections.abc import AsyncIterator, Sequence

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.breakpoints.bindings import Breakpoint
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.probe_code import check_breakpoint
from clrscope.handlers.debug.session.session import DebugSession

MAX_SESSIONS = 32
MAX_BREAKPOINTS = 100


class Sessions:
    def __init__(self, services: Services) -> None:
        self.by_id: dict[str, DebugSession] = {}
        self.selected: DebugSession | None = None
        self.pending: list[Breakpoint] = []
        """For the next session."""
        self._services = services
        self._breakpoint_ids = itertools.count(1)
        self._reference_ids = itertools.count(1)

    def get(self, session_id: str | None) -> DebugSession:
        """By default the selected one."""
        if session := self.selected if session_id is None else self.by_id.get(session_id):
            return session
        message = "There is no debugging session." if session_id is None else f"There is no session '{session_id}'."
        params = {"candidates": list(self.by_id)} if self.by_id else None
        raise ToolError(ErrorCode.SESSION_NOT_FOUND, message, recommended_params=params)

    @contextlib.asynccontextmanager
    async def opening(
        self, name: str, mode: str, program: str, session_id: str | None, breakpoints: Sequence[BreakpointSpec] = ()
    ) -> AsyncIterator[DebugSession]:
        """A new session, to be started in the block. It becomes the selected one, or is gone if the block fails.

        Its id is `session_id`, or comes from `name`. It takes the place of an exited session of that id.
        """
        for spec in breakpoints:
            await check_breakpoint(spec, self._services)
        chosen = self._free_id(name, session_id)
        session = DebugSession(chosen, mode, program, self._services, self._reference_ids)
        inherited = list(self.pending)
        session.breakpoints += self.waiting()
        for spec in breakpoints:
            self.add_breakpoint(session.breakpoints, spec)
        replaced = self.by_id.pop(chosen, None)
        self.by_id[chosen] = session
        self.pending.clear()
        try:
            for old in [replaced] if replaced else self._surplus():
                await self.remove(old)
            yield session
        except BaseException:
            self.pending[:0] = inherited
            await self.remove(session)
            raise
        if not session.is_closed:
            self.selected = session

    def waiting(self) -> list[Breakpoint]:
        """Those that a new session begins with."""
        late = [each for each in self.selected.breakpoints if each.awaits_start] if self.selected else []
        return [*self.pending, *(Breakpoint(each.id, each.spec) for each in late)]

    def _free_id(self, name: str, wanted: str | None) -> str:
        taken = {key for key, session in self.by_id.items() if session.state != "exited" or session.on_close}
        if len(taken) >= MAX_SESSIONS:
            message = f"{MAX_SESSIONS} sessions are open, which is the limit."
            raise ToolError(ErrorCode.LIMIT_EXCEEDED, message, suggestion="End one with terminate_session.")
        if wanted in taken:
            advice = "Choose another sessionId, or use restart or terminate_session."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"Session '{wanted}' is still open.", suggestion=advice)
        base = wanted or re.sub(r"\W+", "-", name.rpartition(".")[2].lower()).strip("-") or "session"
        numbered = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
        return next(each for each in numbered if each not in taken)

    def _surplus(self) -> list[DebugSession]:
        exited = [each for each in list(self.by_id.values())[:-1] if each.state == "exited" and not each.on_close]
        return exited[: max(len(self.by_id) - MAX_SESSIONS, 0)]

    def add_breakpoint(self, breakpoints: list[Breakpoint], spec: BreakpointSpec) -> Breakpoint:
        """One with the same target is replaced, and passes on its id."""
        for index, each in enumerate(breakpoints):
            if each.spec.target == spec.target:
                breakpoints[index] = Breakpoint(each.id, spec, resolution=each.resolution)
                return breakpoints[index]
        if len(breakpoints) >= MAX_BREAKPOINTS:
            message = f"A session takes at most {MAX_BREAKPOINTS} breakpoints."
            raise ToolError(ErrorCode.LIMIT_EXCEEDED, message, suggestion="Remove some with remove_breakpoint.")
        breakpoints.append(Breakpoint(next(self._breakpoint_ids), spec))
        return breakpoints[-1]

    async def remove(self, session: DebugSession) -> None:
        """Closes it and forgets it. Finishes even if the caller is cancelled."""
        await asyncio.shield(self._remove(session))

    async def _remove(self, session: DebugSession) -> None:
        try:
            await session.close()
        finally:
            if self.by_id.get(session.id) is session:
                del self.by_id[session.id]
            if self.selected is session:
                self.selected = next(reversed(self.by_id.values()), None)

    async def close(self) -> None:
        await asyncio.gather(*map(self.remove, list(self.by_id.values())), return_exceptions=True)
