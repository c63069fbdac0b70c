"""Spares a step the questions about each string and array that its statement cannot have changed."""

from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import Guards, Scope


class Departure(NamedTuple):
    """What was known of the top frame's variables when a step left it."""

    thread_id: int
    depth: int
    scope: Scope
    guards: Guards

    @classmethod
    async def of(cls, stop: Stop, thread_id: int) -> "Departure | None":
        frames = await stop.frames(thread_id)
        if frames and (guards := stop.guards.get(frames[0])):
            return cls(thread_id, len(frames), await stop.scope(frames[0]), guards)
        return None

    async def carry_to(self, stop: Stop) -> None:
        """`stop` is the very next one."""
        frames = await stop.frames() if (stop.reason, stop.thread_id) == ("step", self.thread_id) else []
        if len(frames) == self.depth:
            names = (await stop.scope(frames[0])).unchanged_since(self.scope)
            kept = ((name, value) for name, value in self.guards.items() if name in names)
            stop.guards[frames[0]] = {
                name: value and replace(value, frame=frames[0].adapter_id) for name, value in kept
            }
