"""Makes debugging calls that are sent together take effect in the order sent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.session.registry import Sessions

_UNNAMED = ""
"""Stands for a session that is being opened and has no id yet."""


@dataclass(eq=False)
class _Turn:
    session: str | None
    """None if that depends on an earlier call."""
    selects: bool
    waits_for_program: bool
    done: asyncio.Event = field(default_factory=asyncio.Event)

    def follows(self, earlier: "_Turn") -> bool:
        """Calls to different sessions pass each other, since one program may be waiting for the other."""
        if self.session is None or earlier.session in (None, self.session):
            return True
        return self.selects and (earlier.selects or not earlier.waits_for_program)


class Turns:
    def __init__(self, services: Services) -> None:
        self._sessions = services.get(Sessions)
        self._open: list[_Turn] = []

    @contextlib.asynccontextmanager
    async def taken(self, call: Call) -> AsyncIterator[None]:
        """The place in the queue is taken before anything is awaited."""
        if getattr(call.request, "debug", True) is False:  # A plain `invoke` has no session.
            yield
            return
        rules = call.tool.turn
        selects = "opens" in rules or "selects" in rules
        turn = _Turn(self._session_of(call), selects, "debug.stop" in call.tool.kinds.values())
        ahead = [] if "urgent" in rules else [each for each in self._open if turn.follows(each)]
        self._open.append(turn)
        try:
            for each in ahead:
                await each.done.wait()
            yield
        finally:
            self._open.remove(turn)
            turn.done.set()

    def _session_of(self, call: Call) -> str | None:
        named: str | None = getattr(call.request, "session_id", None)
        if "opens" in call.tool.turn:
            return named or _UNNAMED
        if named is not None:
            return named if named in self._sessions.by_id else None
        is_settled = not any(each.selects for each in self._open)
        return self._sessions.selected.id if is_settled and self._sessions.selected else None
