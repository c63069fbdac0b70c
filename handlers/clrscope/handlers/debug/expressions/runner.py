"""Runs the code that wording a value may need: a `values.lines.Runner`."""

from dataclasses import replace

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.expressions.evaluation import evaluate_on
from clrscope.handlers.debug.expressions.thrown import ThrownError
from clrscope.handlers.debug.stops.bridge import ObstacleError
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import unread
from clrscope.handlers.debug.values.objects import Layout, Value


class ProgramRunner:
    def __init__(self, stop: Stop) -> None:
        self._stop = stop

    async def items(self, sequence: Value, start: int, count: int) -> Value:
        expression = f"this.Cast<object>().Skip({start}).Take({count}).ToArray()"
        return await self._run(sequence, expression, "global::System.Collections.IEnumerable")

    async def member(self, owner: Value, expression: str) -> Value:
        return await self._run(owner, expression, None)

    async def captured(self, owner: Value, layout: Layout) -> list[Value]:
        bridge, fields = self._stop.variables.bridge, layout.captured
        try:
            if not owner.path:
                raise ObstacleError("its object came from a getter. Evaluate that first.")
            loan = await bridge.reading_loan(owner, layout.lineage[0])
            values = await bridge.hidden_fields(loan, [[each] for each in fields.values()])
        except ObstacleError as error:
            return [unread(name, each.type, error.message) for name, each in fields.items()]
        return [replace(value, name=name) for name, value in zip(fields, values, strict=True)]

    async def _run(self, owner: Value, expression: str, declared: str | None) -> Value:
        try:
            return await evaluate_on(self._stop, owner, expression, declared=declared)
        except ThrownError as thrown:
            raise ToolError(ErrorCode.EVALUATION_FAILED, f"threw {thrown}") from None
