"""Makes a step quick: what its statement cannot change is not asked again, and where it may arrive is read ahead."""

from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.stores import Way
from clrscope.handlers.debug.stops.variables import Guards, Scope, VariableReader

_MAX_READ_AHEAD = 2


class Departure(NamedTuple):
    """What was known of the top frame when a step left it."""

    thread_id: int
    depth: int
    frame: Frame
    scope: Scope
    guards: Guards
    way: Way

    @classmethod
    async def of(cls, stop: Stop, thread_id: int) -> "Departure | None":
        frames = await stop.frames(thread_id)
        if not frames or not (guards := stop.guards.get(frames[0])):
            return None
        scope = await stop.scope(frames[0])
        if not (scope.position and scope.stores):
            return None
        return cls(thread_id, len(frames), frames[0], scope, guards, scope.stores.leaving(scope.position))

    async def read_ahead(self, variables: VariableReader) -> None:
        """While the debugger makes the step."""
        for line, column in sorted(self.way.arrivals)[:_MAX_READ_AHEAD]:
            await variables.prepare(self.frame._replace(line=line, column=column))

    async def carry_to(self, stop: Stop) -> None:
        """`stop` is the very next one."""
        frames = await stop.frames() if (stop.reason, stop.thread_id) == ("step", self.thread_id) else []
        if len(frames) != self.depth or (frames[0].line, frames[0].column) not in self.way.arrivals:
            return
        scope = await stop.scope(frames[0])
        if scope.stores is not self.scope.stores:  # Another method.
            return
        earlier = {(each.name, each.place) for each in self.scope.variables if each.name in self.guards}
        guards = stop.guards[frames[0]] = {}
        for each in scope.variables:
            if each.place and each.place not in self.way.written and (each.name, each.place) in earlier:
                value = self.guards[each.name]
                guards[each.name] = value and replace(value, frame=frames[0].adapter_id)
