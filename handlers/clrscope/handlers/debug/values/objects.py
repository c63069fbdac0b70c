"""Reads objects without running their code.

netcoredbg runs every getter in the range of members that it is asked for. Metadata gives the order of those members,
so we ask only for the positions of fields and of getters that the compiler wrote.
"""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.program.code import ProgramCode, definition_name
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.type_text import KEYWORDS
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import FieldDef, Member, PropertyDef

TYPE_BY_KEYWORD = {keyword: name for name, keyword in KEYWORDS.items()}
_ROOTS = ("System.Object", "System.ValueType", "System.Enum")
_ARRAY = re.compile(r"\{.*\[[0-9, .]+\](?:\[,*\])*\}")
_GETTER_COST = 3
"""Running even an empty getter resumes the program, which takes several times as long as a read."""


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    text: str
    """As netcoredbg prints it."""
    reference: int = 0
    size: int = 0
    """How many members or elements netcoredbg lists."""
    expression: str = ""
    frame: int = 0
    is_returned: bool = False
    """It may have come from a getter or a method, rather than from where it is stored."""

    @property
    def is_null(self) -> bool:
        return self.text == "null"

    @property
    def is_object(self) -> bool:
        """Whether its text is only its type's name."""
        return self.text.startswith("{")

    @property
    def is_array(self) -> bool:
        return self.type.endswith("]") and _ARRAY.fullmatch(self.text) is not None


class SlotKind(Enum):
    FIELD = "field"
    AUTO_PROPERTY = "auto"
    GETTER = "getter"


class Slot(NamedTuple):
    position: int
    name: str
    kind: SlotKind
    member: Member


@dataclass
class Layout:
    lineage: list[TypeDef] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    """Without indexers, and without members that a derived type hides."""
    size: int = 0
    is_own: bool = False

    @property
    def names(self) -> list[str]:
        return [each.name.full for each in self.lineage]

    @property
    def stored(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.kind is not SlotKind.GETTER]

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)


class ObjectReader:
    def __init__(self, adapter: Adapter, code: ProgramCode) -> None:
        self.adapter = adapter
        self.code = code
        self.cost = 0
        """Grows with each request, so that callers can bound their work the same way on every machine."""
        self._layouts: dict[str, Layout] = {}

    async def evaluate(self, expression: str, frame: int) -> Value:
        """Straight to netcoredbg. `evaluator.py` is for what users write."""
        self.cost += _GETTER_COST
        return replace(
            Value(*await self.adapter.evaluate(expression, frame), frame), expression=expression, is_returned=True
        )

    async def children(self, reference: int, frame: int, start: int = 0, count: int = 0) -> list[Value]:
        self.cost += 1
        return [Value(*each, frame) for each in await self.adapter.variables(reference, start, count)]

    async def elements(self, array: Value, start: int, count: int) -> list[Value]:
        count = min(count, array.size - start)
        return await self.children(array.reference, array.frame, start, count) if count > 0 else []

    async def type_layout(self, type_name: str) -> Layout:
        name = definition_name(TYPE_BY_KEYWORD.get(type_name, type_name))
        if name not in self._layouts:
            layout = await asyncio.to_thread(_layout, self.code, name)
            if not layout.lineage:
                return layout
            self._layouts[name] = layout
        return self._layouts[name]

    async def layout(self, value: Value) -> Layout:
        """Has no slots unless it agrees with netcoredbg's own count, since a wrong position could be a getter."""
        if not value.is_object or value.is_array:
            return Layout()
        layout = await self.type_layout(value.type)
        return layout if layout.size == value.size else replace(layout, slots=[])

    async def read(self, value: Value, slots: Sequence[Slot]) -> list[Value]:
        values: list[Value] = []
        for _, numbered in groupby(enumerate(slots), lambda pair: pair[1].position - pair[0]):
            run = [slot for _, slot in numbered]
            self.cost += _GETTER_COST * sum(slot.kind is not SlotKind.FIELD for slot in run)
            try:
                read = await self.children(value.reference, value.frame, run[0].position, len(run))
            except RefusedError:
                read = [Value(slot.name, "", "<error>") for slot in run]
            pairs = zip(read, run, strict=False)
            values += [replace(each, is_returned=slot.kind is not SlotKind.FIELD) for each, slot in pairs]
        return values

    async def fields(self, value: Value, *names: str) -> dict[str, Value]:
        """Those of the named fields and auto-properties that the object has."""
        slots = [slot for slot in (await self.layout(value)).stored if slot.name in names]
        return {each.name: each for each in await self.read(value, slots)}

    async def is_opaque(self, value: Value) -> bool:
        """Before .NET 10, a method that is called on a returned nullable reads the wrong bytes, with no error."""
        if not (value.is_returned and value.type.endswith("?")) or value.is_null:
            return False
        core = (await self.type_layout("System.Object")).lineage
        return not core or core[0].module.identity.version < (10,)

    async def unwrapped(self, value: Value) -> Value:
        """The number in a box, or the struct in a nullable. netcoredbg prints both as a bare type name."""
        if value.is_object and value.type.endswith("?") and value.expression and not await self.is_opaque(value):
            try:
                inner = await self.evaluate(f"{value.expression}.GetValueOrDefault()", value.frame)
            except RefusedError:
                return value
            return replace(inner, name=value.name) if inner.type == value.type[:-1] else value
        if value.is_object and (value.type in KEYWORDS or value.type in TYPE_BY_KEYWORD) and value.reference:
            inner = (await self.fields(value, "m_value")).get("m_value", value)
            return replace(inner, name=value.name, expression=value.expression)
        return value


def _layout(code: ProgramCode, name: str) -> Layout:
    try:
        lineage = code.lineage(name)
        members = [each for owner in lineage if owner.name.full not in _ROOTS for each in _listed_members(owner)]
        instance = [member for member in members if not member.is_static]
        slots: dict[str, Slot] = {}
        for position, member in enumerate(instance):
            if not (isinstance(member, PropertyDef) and member.parameters):
                slots.setdefault(member.name, Slot(position, member.name, _kind(member), member))
    except ToolError:
        return Layout()
    # Static members count as one entry.
    size = len(instance) + (len(members) > len(instance))
    return Layout(lineage, list(slots.values()), size, bool(lineage) and code.is_own(lineage[0].assembly))


def _listed_members(definition: TypeDef) -> Iterator[Member]:
    yield from (each for each in definition.fields if not each.name.startswith(("<", "CS$<")))
    for each in definition.properties:
        browsable = each.attribute("System.Diagnostics.DebuggerBrowsableAttribute")
        if each.getter and not (browsable and browsable.first() == 0):
            yield each


def _kind(member: Member) -> SlotKind:
    if isinstance(member, FieldDef):
        return SlotKind.FIELD
    assert isinstance(member, PropertyDef) and member.getter
    # netcoredbg hides backing fields, so the getter that only returns one is the only way to it.
    fields = {each.name for each in member.declaring_type.fields}
    is_automatic = f"<{member.name}>k__BackingField" in fields and member.getter.has_attribute(known.COMPILER_GENERATED)
    return SlotKind.AUTO_PROPERTY if is_automatic or f"<{member.name}>i__Field" in fields else SlotKind.GETTER
