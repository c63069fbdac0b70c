"""Reads the expressions of a statement in its frame, from variables and fields alone."""

import asyncio
import operator
import re

from clrscope.handlers.analysis.nulls.expressions import Expression, written_field_name
from clrscope.handlers.analysis.nulls.suspects import Reading, Readings, Statement
from clrscope.handlers.analysis.search.inheritance import implementations_in
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.objects import Layout, Slot, SlotKind, Value
from clrscope.handlers.types import known
from clrscope.handlers.types.members import FieldDef, MethodDef, PropertyDef
from clrscope.handlers.types.references import methods_named

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


async def read_statement(statement: Statement, stop: Stop, frame: Frame) -> Readings:
    reader = _Reader(statement, stop, frame, await stop.locals(frame))
    readings: dict[Expression, Reading] = {}
    for subject in statement.subjects:
        value = await reader.value(subject)
        if value and (value.is_null or value.is_object or value.text.startswith('"')):
            readings[subject] = "null" if value.is_null else "other"
        elif value and value.type in ("bool", "int") and (number := _whole(value)) is not None:
            readings[subject] = "other" if number else "zero"
    return readings


def _whole(value: Value) -> int | None:
    """Of an integer, a character or a truth value."""
    if value.type == "bool":
        return {"true": 1, "false": 0}.get(value.text)
    match = re.fullmatch(r"(-?[0-9]+)(?: '.*')?", value.text)
    return int(match[1]) if match and value.type not in ("float", "double", "decimal") else None


class _Reader:
    """None stands for a value that cannot be read without running the user's code."""

    def __init__(self, statement: Statement, stop: Stop, frame: Frame, variables: list[Value]) -> None:
        self._statement = statement
        self._objects = stop.reader
        self._frame = frame
        self._variables = variables
        self._known: dict[Expression, Value | None] = {}

    async def value(self, expression: Expression) -> Value | None:
        if expression not in self._known:
            try:
                self._known[expression] = await self._read(expression)
            except RefusedError:
                self._known[expression] = None
        return self._known[expression]

    async def _read(self, expression: Expression) -> Value | None:
        if expression.kind == "box":
            return await self.value(expression.operands[0])
        operands = []
        for each in expression.operands:
            if (operand := await self.value(each)) is None or operand.is_null:
                return None
            operands.append(operand)
        match expression.kind:
            case "variable":
                return self._variable(expression.text)
            case "object" if expression.text == "this":
                return self._variable("this")
            case "number":
                return Value("", "int", expression.text)
            case "arithmetic":
                left, right = map(_whole, operands)
                if left is not None and right is not None:
                    return Value("", "int", str(_ARITHMETIC[expression.sign](left, right)))
            case "member" if expression.member:
                return await self._member(operands[0], expression.member)
            case "element":
                return await self._element(*operands)
            case "static" if isinstance(expression.member, FieldDef):
                return await self._static(expression, expression.member)
        return None

    def _variable(self, name: str) -> Value | None:
        named = [each for each in self._variables if each.name == name]
        return named[0] if len(named) == 1 else None

    async def _member(self, owner: Value, member: FieldDef | MethodDef) -> Value | None:
        slot = await asyncio.to_thread(_slot_of, member, await self._objects.layout(owner))
        return next(iter(await self._objects.read(owner, [slot])), None) if slot else None

    async def _element(self, owner: Value, index: Value) -> Value | None:
        array = owner if owner.is_array else (await self._objects.fields(owner, "_items")).get("_items")
        position = _whole(index)
        if array is None or position is None or position < 0:
            return None
        return next(iter(await self._objects.elements(array, position, 1)), None)

    async def _static(self, expression: Expression, field: FieldDef) -> Value | None:
        owner = field.declaring_type
        # Asking for a static field runs the type's initialiser, unless the program already has.
        is_ready = self._statement.has_surely_run(expression) or not methods_named(owner, ".cctor")
        name = written_field_name(field.name)
        # netcoredbg hides a backing field, so its property is asked for, if the compiler wrote the getter.
        getters = methods_named(owner, f"get_{name}")
        is_plain = name == field.name or any(each.has_attribute(known.COMPILER_GENERATED) for each in getters)
        if owner.type_parameters or not (is_ready and is_plain):
            return None
        return await self._objects.evaluate(f"{owner.name.full.replace('+', '.')}.{name}", self._frame.adapter_id)


def _slot_of(member: FieldDef | MethodDef, layout: Layout) -> Slot | None:
    """The stored slot that is that very member, and not another of its name."""
    is_field = isinstance(member, FieldDef)
    slot = layout.slot(written_field_name(member.name) if is_field else member.name.removeprefix("get_"))
    if slot is None or slot.kind is SlotKind.GETTER:
        return None
    if isinstance(member, FieldDef):
        return slot if slot.member.declaring_type.name == member.declaring_type.name else None
    getter = slot.member.getter if isinstance(slot.member, PropertyDef) else None
    return slot if getter in implementations_in(layout.lineage[0], member) else None
