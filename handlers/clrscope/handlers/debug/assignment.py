"""Sets a local, a field, a property or an element."""

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.dap import RefusedError
from clrscope.handlers.debug.evaluator import Evaluator, failure
from clrscope.handlers.debug.frames import Frame
from clrscope.handlers.debug.objects import Value
from clrscope.handlers.debug.operands import operand_text
from clrscope.handlers.debug.stop import Stop
from clrscope.handlers.debug.syntax import Node, parse
from clrscope.handlers.debug.throws import ThrownError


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
            await _set(stop, frame, target, await evaluator.value(target), await evaluator.value(source))
        return await evaluator.value(target)
    except ThrownError as thrown:
        raise failure(f"Setting `{target}` threw {thrown}") from None


async def _set(stop: Stop, frame: Frame, target: Node, old: Value, new: Value) -> None:
    place = str(target) if target.kind == "name" else old.expression
    try:
        await stop.adapter.request("setExpression", expression=place, value=operand_text(new), frameId=frame.adapter_id)
    except RefusedError as error:
        if new.is_null:
            raise failure(f"`{target}` cannot be set to null: netcoredbg can do that only for a Nullable.") from None
        raise failure(f"`{target}` ({old.type}) cannot be set to a value of type {new.type}: {error.reason}") from None
