"""Spares a step the questions about each string's length and array's size that its statement cannot have changed."""

from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import Scope
from clrscope.handlers.debug.values.objects import Value


class Departure(NamedTuple):
    """What was known of the top frame's variables when a step left it."""

    thread_id: int
    depth: int
    scope: Scope
    values: list[tuple[Value, str | None]]
    """Each with its whole text, if it is a string that was measured."""

    @classmethod
    async def of(cls, stop: Stop, thread_id: int) -> "Departure | None":
        frames = await stop.frames(thread_id)
        if not frames or frames[0] not in stop.read:
            return None
        values = [(each, stop.reader.whole_strings.get(each.sighting)) for each in stop.read[frames[0]].values()]
        return cls(thread_id, len(frames), await stop.scope(frames[0]), values)

    async def carry_to(self, stop: Stop) -> None:
        """`stop` is the very next one."""
        frames = await stop.frames() if (stop.reason, stop.thread_id) == ("step", self.thread_id) else []
        if len(frames) != self.depth:
            return
        names = (await stop.scope(frames[0])).unchanged_since(self.scope)
        unchanged = stop.unchanged[frames[0]] = {}
        for earlier, whole in self.values:
            if earlier.name in names:
                value = unchanged[earlier.name] = replace(earlier, frame=frames[0].adapter_id)
                if whole is not None:
                    stop.reader.whole_strings[value.sighting] = whole
