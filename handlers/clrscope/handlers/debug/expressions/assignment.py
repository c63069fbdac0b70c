"""Sets a local, a field, a property or an element."""

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.expressions.evaluator import Evaluator, failure
from clrscope.handlers.debug.expressions.operands import operand_text
from clrscope.handlers.debug.expressions.syntax import Node, parse
from clrscope.handlers.debug.expressions.throws import ThrownError
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.objects import Value


async def assign(stop: Stop, frame: Frame, name: str, expression: str) -> Value:
    """The value that the variable has afterwards."""
    target, source = parse(name), parse(expression)
    if target.kind not in ("name", "member", "index"):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"`{target}` is not a variable, field, property or element.")
    evaluator = Evaluator(stop, frame)
    stop.memo.clear()
    try:
        if target.kind == "index" and not (await evaluator.value(target.operands[0])).is_array:
            # netcoredbg cannot assign through an indexer, but can call it.
            setter = Node("member", "set_Item", target.operands[:1])
            await evaluator.value(Node("call", "", (setter, *target.operands[1:], source)))
        else:
            old = await evaluator.value(target)
            if await evaluator.enum_named(old.type) and await _is_property(stop, frame, target, old):
                raise failure(f"`{target}` cannot be set: netcoredbg garbles an enum that it passes to a setter.")
            await _set(stop, frame, target, old, await evaluator.value(source))
        return await evaluator.value(target)
    except ThrownError as thrown:
        raise failure(f"Setting `{target}` threw {thrown}") from None


async def _is_property(stop: Stop, frame: Frame, target: Node, value: Value) -> bool:
    """A static field, or a field of `this` by its bare name, cannot be told from one."""
    return value.is_returned and str(target) not in [each.name for each in await stop.locals(frame)]


async def _set(stop: Stop, frame: Frame, target: Node, old: Value, new: Value) -> None:
    place = str(target) if target.kind == "name" else old.expression
    try:
        await stop.adapter.set_expression(place, operand_text(new), frame.adapter_id)
    except RefusedError as error:
        if new.is_null:
            raise failure(f"`{target}` cannot be set to null: netcoredbg can do that only for a Nullable.") from None
        raise failure(f"`{target}` ({old.type}) cannot be set to a value of type {new.type}: {error.reason}") from None
