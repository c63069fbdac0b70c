"""Evaluates C# in a frame, one operation at a time, so that what netcoredbg lacks can be filled in."""

import asyncio
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.expressions.operands import (
    COMPARISONS,
    NULL,
    constant,
    enum_members,
    enum_number,
    enum_value,
    exact,
    operand_text,
    simple_literal,
)
from clrscope.handlers.debug.expressions.syntax import Node
from clrscope.handlers.debug.expressions.throws import ThrownError, check_not_thrown
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.objects import TYPE_BY_KEYWORD, SlotKind, Value
from clrscope.handlers.debug.values.scalars import utf16_length
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef, TypeKind

_NO_SUCH_METHOD = " It finds a method only by its exact name and the exact types of its parameters."
_ENUM_IS_GARBLED = "cannot be passed: netcoredbg garbles an enum that is not held in a local or a field."
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


class _ShortCircuitError(Exception):
    """A `?.` met null, which ends the whole chain."""


class _UnknownNameError(ToolError):
    """It may yet be the start of a type's name."""


def failure(message: str) -> ToolError:
    return ToolError(ErrorCode.EVALUATION_FAILED, message)


class Evaluator:
    def __init__(self, stop: Stop, frame: Frame) -> None:
        self._stop = stop
        self._reader = stop.reader
        self._frame = frame

    async def value(self, node: Node) -> Value:
        """Raises ThrownError if the expression throws."""
        try:
            return await self._chain(node)
        except _ShortCircuitError:
            return NULL

    async def truth(self, node: Node) -> bool:
        value = await self.value(node)
        if not isinstance(result := exact(value), bool):
            raise failure(f"`{node}` is {'null' if value.is_null else f'of type {value.type}'}, not true or false.")
        return result

    async def _chain(self, node: Node) -> Value:
        match node.kind:
            case "literal":
                return simple_literal(node.text) or await self._ask(node.text, node)
            case "name":
                return await self._name(node)
            case "member":
                return await self._member(node)
            case "call":
                return await self._call(node)
            case "index":
                return await self._index(node)
            case "conditional":
                return await self.value(node.operands[1 if await self.truth(node.operands[0]) else 2])
            case "unary" if node.text == "!":
                return constant(not await self.truth(node.operands[0]))
            case "unary":
                operand = await self.value(node.operands[0])
                return NULL if operand.is_null else await self._ask(f"({node.text}{operand_text(operand)})", node)
        return await self._binary(node)

    async def _ask(self, text: str, node: Node, owner: Value | str | None = None) -> Value:
        try:
            value = await self._reader.evaluate(text, self._frame.adapter_id)
        except RefusedError as error:
            advice = _NO_SUCH_METHOD if node.kind == "call" and error.reason.startswith("netcoredbg") else ""
            raise failure(f"`{node}` cannot be evaluated: {error.reason}{advice}") from None
        await check_not_thrown(self._reader, value, node, owner)
        return await self._reader.unwrapped(value)

    async def _name(self, node: Node) -> Value:
        try:
            value = await self._reader.evaluate(node.text, self._frame.adapter_id)
        except RefusedError as error:
            names = [each.name for each in await self._stop.locals(self._frame)]
            raise _UnknownNameError(
                ErrorCode.EVALUATION_FAILED,
                f"`{node}` cannot be evaluated in {self._frame.function}: {error.reason}",
                recommended_params={"candidates": nearest(node.text, names) or names[:20]},
            ) from None
        if value.type.endswith("?") or "System.Exception" in (await self._reader.layout(value)).names:
            variables = {each.name: each for each in await self._stop.locals(self._frame)}
            value = variables.get(node.text, value)
            if node.text not in variables:
                await check_not_thrown(self._reader, value, node, variables.get("this", self._own_type()))
        return await self._reader.unwrapped(value)

    def _own_type(self) -> str:
        return self._frame.name.partition(".<")[0] if ".<" in self._frame.name else self._frame.name.rpartition(".")[0]

    async def _receiver(self, node: Node) -> Value | str:
        """What a member or index applies to: a value, or the full name of a type."""
        target = node.operands[0]
        if target.kind == "name" and target.text in TYPE_BY_KEYWORD:
            return TYPE_BY_KEYWORD[target.text]
        try:
            value = await self._chain(target)
        except _UnknownNameError:
            if _is_dotted_name(target) and (type_name := await self._type_name(str(target))):
                return type_name
            raise
        if value.is_null and node.is_conditional:
            raise _ShortCircuitError
        if value.is_null and not (value.type.endswith("?") and node.text in ("HasValue", "GetValueOrDefault")):
            kind = "InvalidOperationException" if value.type.endswith("?") else "NullReferenceException"
            raise ThrownError(f"System.{kind}", f"`{target}` is null.")
        if node.text != "HasValue" and (node.text != "Value" or value.is_object):
            await self._check_readable(value, target)
        return value

    async def _check_readable(self, value: Value, node: Node) -> None:
        if await self._reader.is_opaque(value):
            raise failure(f"`{node}` has a value, but before .NET 10 netcoredbg misreads a property's {value.type}.")

    async def _type_name(self, text: str) -> str | None:
        """netcoredbg knows no `using` directives."""
        names = await asyncio.to_thread(self._reader.code.types_like, text)
        own = self._own_type()
        best = min(names, key=lambda name: (not own.startswith(name.namespace), len(name.full)), default=None)
        if best is None:
            return None
        return ".".join(filter(None, (best.namespace, text))) if "`" in best.full else best.full.replace("+", ".")

    async def _member(self, node: Node) -> Value:
        owner = await self._receiver(node)
        if isinstance(owner, str):
            if (enum := await self.enum_named(owner)) and node.text in (members := enum_members(enum)):
                return enum_value(members[node.text], enum)
            try:
                return await self._ask(f"{owner}.{node.text}", node, owner)
            except ToolError as error:  # It may be a nested type.
                raise _UnknownNameError(error.code, error.message) from None
        if node.text == "Length" and isinstance(text := exact(owner), str):
            return constant(utf16_length(text))
        if node.text in ("Length", "LongLength") and owner.is_array:
            return constant(owner.size)
        layout = await self._reader.layout(owner)
        if slot := layout.slot(node.text.removeprefix("@")):
            # Through the object that we hold, so that a call that gave it does not run again.
            (value,) = await self._reader.read(owner, [slot])
            if value.text == "<error>":
                raise failure(f"`{node}` cannot be read: its getter timed out, or cannot run where this thread stands.")
            if slot.kind is SlotKind.GETTER:
                await check_not_thrown(self._reader, value, node, owner)
            return await self._reader.unwrapped(replace(value, expression=f"{owner.expression}.{node.text}"))
        is_nullable = owner.type.endswith("?") or owner.expression.endswith(".GetValueOrDefault()")
        if is_nullable and node.text in ("Value", "HasValue"):
            inner = replace(owner, type=owner.type.removesuffix("?"), expression=operand_text(owner))
            return inner if node.text == "Value" else constant(not owner.is_null)
        if layout.slots:
            close = nearest(node.text, (slot.name for slot in layout.slots))
            message = f"{owner.type} has no instance field or property named '{node.text}'."
            raise ToolError(ErrorCode.EVALUATION_FAILED, message, recommended_params={"candidates": close})
        return await self._ask(f"{owner.expression}.{node.text}", node, owner)

    async def _call(self, node: Node) -> Value:
        call, owner = await self._prepared_call(node)
        return await self._ask(call, node, owner) if isinstance(call, str) else call

    async def _prepared_call(self, node: Node) -> tuple[Value | str, Value | str | None]:
        """The text to send, or the result if we know it; and what the method belongs to."""
        callee, *given = node.operands
        if callee.kind == "name" and callee.text == "nameof" and len(given) == 1:
            return constant(given[0].text), None
        if callee.kind == "member" and callee.operands[0].has_call:
            receiver = f"{await self._unrun(callee.operands[0])}{'?' * callee.is_conditional}"
            return f"{receiver}.{callee.text}({await self._listed(given)})", None
        owner = await self._receiver(callee) if callee.kind == "member" else await self._delegate(callee)
        if owner is None:
            return f"{callee}({await self._listed(given)})", self._own_type()
        name = callee.text if callee.kind == "member" else "Invoke"
        if owner == "System.String" and name in ("IsNullOrEmpty", "IsNullOrWhiteSpace") and len(given) == 1:
            text = await self.text_of(await self.value(given[0]), node)
            return constant(not (text if name == "IsNullOrEmpty" else text.strip())), owner
        is_flag_test = name == "HasFlag" and len(given) == 1 and isinstance(owner, Value)
        if is_flag_test and (numbers := await self._enum_numbers(cast(Value, owner), await self.value(given[0]))):
            return constant(numbers[1] & numbers[2] == numbers[2]), owner
        return f"{owner if isinstance(owner, str) else owner.expression}.{name}({await self._listed(given)})", owner

    async def _delegate(self, callee: Node) -> Value | None:
        """None if the name is a method's."""
        try:
            return await self._chain(callee)
        except _UnknownNameError:
            return None

    async def _listed(self, arguments: Sequence[Node]) -> str:
        return ", ".join([await self._argument(each) for each in arguments])

    async def _argument(self, node: Node) -> str:
        if node.kind != "call":
            return await self._passed(await self.value(node), node)
        call, owner = await self._prepared_call(node)
        if not isinstance(call, str):
            return await self._passed(call, node)
        lineage = (await self._reader.type_layout(owner.type if isinstance(owner, Value) else owner or "")).lineage
        for method in (each for base in lineage for each in base.methods if each.name == node.operands[0].text):
            if await self.enum_named(full_name(method.result.type)):
                raise failure(f"`{node}` {_ENUM_IS_GARBLED}")
        return call

    async def _passed(self, value: Value, node: Node) -> str:
        """netcoredbg boxes an enum that is not in a variable, and hands the method the box's address as its number."""
        if not value.is_object and await self.enum_named(value.type) and not await self._is_stored(value):
            raise failure(f"`{node}` {_ENUM_IS_GARBLED}")
        return operand_text(value)

    async def _is_stored(self, value: Value) -> bool:
        return not value.is_returned or value.expression in [e.name for e in await self._stop.locals(self._frame)]

    async def _unrun(self, node: Node) -> str:
        """Text with its calls still to be made. An object can be handed back only as text, which would repeat them."""
        if not node.has_call:
            return operand_text(await self.value(node))
        if node.kind == "call":
            call, _ = await self._prepared_call(node)
            return call if isinstance(call, str) else operand_text(call)
        rest = f".{node.text}" if node.kind == "member" else f"[{await self._listed(node.operands[1:])}]"
        return f"{await self._unrun(node.operands[0])}{'?' * node.is_conditional}{rest}"

    async def _index(self, node: Node) -> Value:
        owner = await self._receiver(node)
        if isinstance(owner, str):
            raise failure(f"{owner} is a type, and cannot be indexed.")
        indexes = [await self.value(each) for each in node.operands[1:]]
        text, position = exact(owner), exact(indexes[0])
        if len(indexes) == 1 and isinstance(position, int) and (isinstance(text, str) or owner.type.endswith("[]")):
            length = utf16_length(text) if isinstance(text, str) else owner.size
            if not 0 <= position < length:
                raise ThrownError("System.IndexOutOfRangeException", f"`{node.operands[0]}` has length {length}.")
            if isinstance(text, str):
                unit = text.encode("utf-16-le", "surrogatepass")[2 * position : 2 * position + 2]
                return constant(chr(int.from_bytes(unit, "little")), "char")
            (element,) = await self._reader.elements(owner, position, 1)
            return await self._reader.unwrapped(replace(element, expression=f"{owner.expression}[{position}]"))
        texts = [await self._passed(*each) for each in zip(indexes, node.operands[1:], strict=True)]
        return await self._ask(f"{owner.expression}[{', '.join(texts)}]", node, owner)

    async def _binary(self, node: Node) -> Value:
        sign, (first, second) = node.text, node.operands
        if sign in ("&&", "||"):
            decided = await self.truth(first) == (sign == "||")
            return constant(sign == "||" if decided else await self.truth(second))
        left = await self.value(first)
        if sign == "??":
            return await self.value(second) if left.is_null else left
        right = await self.value(second)
        if sign == "+" and "string" in (left.type, right.type):
            return constant(await self.text_of(left, first) + await self.text_of(right, second))
        if left.is_null or right.is_null:
            is_true = sign in ("==", "!=") and (left.is_null == right.is_null) == (sign == "==")
            return constant(is_true) if sign in COMPARISONS else NULL
        if numbers := await self._enum_numbers(left, right):
            enum, one, other = numbers
            if sign in COMPARISONS:
                return constant(COMPARISONS[sign](one, other))
            if sign in _BITWISE:
                return enum_value(_BITWISE[sign](one, other), enum)
        return await self._compare(node, left, right) if sign in COMPARISONS else await self._apply(node, left, right)

    async def _apply(self, node: Node, left: Value, right: Value) -> Value:
        for value, operand in zip((left, right), node.operands, strict=True):
            if value.is_object:
                await self._check_readable(value, operand)
        if node.text in ("/", "%") and exact(right) == 0 and exact(left) is not None:
            raise ThrownError("System.DivideByZeroException", f"`{node.operands[1]}` is 0.")
        return await self._ask(f"({operand_text(left)} {node.text} {operand_text(right)})", node)

    async def _compare(self, node: Node, left: Value, right: Value) -> Value:
        one, other = exact(left), exact(right)
        is_equality = node.text in ("==", "!=")
        if one is not None and other is not None:
            kinds = {type(each) if isinstance(each, bool | str) else int for each in (one, other)}
            if len(kinds) > 1 or not (is_equality or kinds == {int}):
                raise failure(f"`{node}` applies {node.text} to {left.type} and {right.type}.")
            return constant(COMPARISONS[node.text](one, other))
        try:
            return await self._apply(node, left, right)
        except ToolError:
            if is_equality and all(each.is_object and not each.type.endswith("?") for each in (left, right)):
                raise failure(f"netcoredbg cannot compare references, as `{node}` does. Compare a member.") from None
            raise

    async def text_of(self, value: Value, node: Node) -> str:
        """What `ToString` gives."""
        known = exact(value)
        if value.is_null or isinstance(known, str | bool):
            return "" if value.is_null else str(known)
        if value.type == "char" and isinstance(known, int):
            return chr(known)
        if not value.is_object:
            return value.text.replace(" | ", ", ")
        await self._check_readable(value, node)
        return str(exact(await self._ask(f"{value.expression}.ToString()", node)) or "")

    async def enum_named(self, type_name: str) -> TypeDef | None:
        if type_name.removesuffix("?") in TYPE_BY_KEYWORD:
            return None
        lineage = (await self._reader.type_layout(type_name.removesuffix("?"))).lineage
        return lineage[0] if lineage and lineage[0].kind is TypeKind.ENUM else None

    async def _enum_numbers(self, left: Value, right: Value) -> tuple[TypeDef, int, int] | None:
        if left.is_object or right.is_object:
            return None
        enums = [each for each in (await self.enum_named(left.type), await self.enum_named(right.type)) if each]
        if not enums:
            return None
        one, other = enum_number(left, enums[0]), enum_number(right, enums[0])
        if one is None or other is None or enums[0].name != enums[-1].name:
            raise failure(f"{left.type} and {right.type} cannot be compared or combined.")
        return enums[0], one, other


def _is_dotted_name(node: Node) -> bool:
    return node.kind == "name" or (node.kind == "member" and _is_dotted_name(node.operands[0]))
