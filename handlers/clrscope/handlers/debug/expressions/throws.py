"""Tells an expression that threw from one whose value is an exception. netcoredbg answers both alike."""

import asyncio

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.expressions.syntax import Node
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.metadata.typesigs import GenericParameter, NamedType
from clrscope.handlers.types.members import MethodDef, PropertyDef

_EXCEPTION = "System.Exception"
_WRONG_CALL = "System.Reflection.TargetParameterCountException"


class ThrownError(Exception):
    def __init__(self, type_name: str, message: str | None) -> None:
        super().__init__(f"{type_name}: {message}" if message else type_name)
        self.type = type_name
        self.message = message


async def check_not_thrown(reader: ObjectReader, value: Value, node: Node, owner: Value | str | None) -> None:
    """It threw unless the member that gave the exception is declared to give one."""
    if _EXCEPTION not in (await reader.layout(value)).names:
        return
    if value.type == _WRONG_CALL:
        message = f"`{node}` cannot be evaluated: netcoredbg picks the wrong overload of that method."
        raise ToolError(ErrorCode.EVALUATION_FAILED, message)
    if isinstance(owner, Value) and owner.is_array:
        return
    owner_type = owner.type if isinstance(owner, Value) else owner
    name = "Item" if node.kind == "index" else node.operands[0].text if node.kind == "call" else node.text
    fields = await reader.fields(value, "_message", "_stackTrace")
    was_ever_thrown = "_stackTrace" not in fields or not fields["_stackTrace"].is_null
    if not was_ever_thrown:
        return
    is_declared = await asyncio.to_thread(_may_give, reader.code, owner_type or "", name, value.type)
    if is_declared:
        return
    text = fields.get("_message")
    raise ThrownError(value.type, unquoted(text.text)[:1000] if text and not text.is_null else None)


def _may_give(code: ProgramCode, owner: str, name: str, exception: str) -> bool:
    fitting = [each.name.full for each in code.lineage(exception) if each.base_type]
    is_in_type_arguments = any(each in owner.partition("<")[2] for each in fitting)
    for definition in code.lineage(owner):
        if any(each.name == name for each in definition.fields):
            return True
        members: list[PropertyDef | MethodDef] = [*definition.properties, *definition.methods]
        for member in members:
            if member.name == name:
                declared = member.type if isinstance(member, PropertyDef) else member.result.type
                if isinstance(declared, GenericParameter):
                    return is_in_type_arguments
                return isinstance(declared, NamedType) and declared.name.full in fitting
    return is_in_type_arguments  # An extension method, such as First.
