"""Reads objects without running their code.

netcoredbg runs every getter in the range of members that it is asked for. Metadata gives the order of those members,
so we ask only for the positions of fields and of getters that the compiler wrote.
"""

import asyncio
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby

from cachetools import LRUCache

from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.guard import Guard, needs_guard
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.adapter.probes import element_type
from clrscope.handlers.debug.adapter.text import type_arguments, unquoted
from clrscope.handlers.debug.program.code import ProgramCode, definition_name
from clrscope.handlers.debug.values.layouts import Layout, Slot, SlotKind, layout_of
from clrscope.handlers.metadata.typesigs import GenericParameter
from clrscope.handlers.types.csharp.type_text import KEYWORDS, type_text
from clrscope.handlers.types.members import FieldDef, PropertyDef

__all__ = ["TYPE_BY_KEYWORD", "Layout", "ObjectReader", "OverBudgetError", "Slot", "SlotKind", "Value"]

TYPE_BY_KEYWORD = {keyword: name for name, keyword in KEYWORDS.items()}
_ARRAY = re.compile(r"\{.*\[([0-9, .]+)\](?:\[,*\])*\}")
_MAX_REMEMBERED_PARTS = 10_000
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
    is_computed: bool = False
    """Evaluating `expression` again could run code that the user wrote."""
    is_withheld: bool = False
    """netcoredbg must not print it."""
    length: int | None = None
    """Of a string that has been measured. Its text is then all of it, or the start of a very long one."""

    @property
    def path(self) -> str:
        """An expression that gives this value again and changes nothing. Empty if there is none."""
        return "" if self.is_computed or self.expression.startswith((".", "[")) else self.expression

    @property
    def sighting(self) -> tuple[str, int, str]:
        """The same for two readings of one place at a stop, unless it has visibly changed."""
        return self.path, self.frame, self.text

    @property
    def characters(self) -> str:
        """Of a string."""
        return unquoted(self.text)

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


class OverBudgetError(Exception):
    """The reader has done as much as `limited` allows."""


class ObjectReader:
    def __init__(self, adapter: Adapter, code: ProgramCode, *, guards_all_strings: bool) -> None:
        self.adapter = adapter
        self.guards_all_strings = guards_all_strings
        self.code = code
        self.cost = 0
        """Grows with each request, so that callers can bound their work the same way on every machine."""
        self.whole_strings: dict[tuple[str, int, str], Value] = {}
        """By sighting. The stop forgets them."""
        self.uncut_parts: LRUCache[int, bool] = LRUCache(_MAX_REMEMBERED_PARTS)
        """See `strings.part_string`."""
        self._limit = math.inf
        self._layouts: dict[str, Layout] = {}
        self._guard = Guard(adapter)

    @contextmanager
    def limited(self, cost: float) -> Iterator[None]:
        """Reading raises OverBudgetError once it has cost that much more."""
        outer, self._limit = self._limit, min(self._limit, self.cost + cost)
        try:
            yield
        finally:
            self._limit = outer

    def _charge(self, cost: int) -> None:
        if self.cost >= self._limit:
            raise OverBudgetError
        self.cost += cost

    async def evaluate(self, expression: str, frame: int) -> Value:
        """Straight to netcoredbg. `expressions/` is for what users write."""
        self._charge(_GETTER_COST)
        value = Value(*await self.adapter.evaluate(expression, frame), frame)
        return replace(value, expression=expression, is_returned=True, is_computed="(" in expression)

    async def at(self, path: str, frame: int, declared: str = "object", *, is_part: bool = False) -> Value:
        """For a path that can be evaluated any number of times."""
        if guarded := await self.guarded(path, frame, declared, is_part=is_part):
            return guarded
        self._charge(1)
        return replace(Value(*await self.adapter.evaluate(path, frame), frame), expression=path)

    def needs_guard(self, declared: str, *, is_part: bool = False) -> bool:
        """Guarding a string costs a call into the program, which is too much for each member and element."""
        return needs_guard(declared, with_strings=self.guards_all_strings or not is_part)

    async def guarded(self, path: str, frame: int, declared: str = "object", *, is_part: bool = False) -> Value | None:
        """Read without letting netcoredbg print what it cannot. None if it is left to netcoredbg."""
        if not self.needs_guard(declared, is_part=is_part):
            return None
        self._charge(1)
        found = await self._guard.read(path, frame, declared, with_strings=self.needs_guard("string", is_part=is_part))
        return found and Value("", expression=path, frame=frame, **found._asdict())

    async def call(self, value: Value, member: str) -> Value:
        """Runs a getter or method of the framework's that changes nothing, such as `Length` or `ToArray()`."""
        if not value.path:
            raise KeyError(member)
        path = f"{value.path}.{member}"
        guarded = await self.guarded(path, value.frame) if self.guards_all_strings else None
        result = guarded or await self.evaluate(path, value.frame)
        if result.is_object and result.type.endswith("Exception"):
            raise KeyError(member)
        return replace(result, name=member, is_computed=False)

    async def children(self, reference: int, frame: int, start: int = 0, count: int = 0) -> list[Value]:
        self._charge(1)
        return [Value(*each, frame) for each in await self.adapter.variables(reference, start, count)]

    async def elements(self, array: Value, start: int, count: int) -> list[Value]:
        declared, positions = element_type(array.type), range(start, min(start + count, array.size))
        found: dict[int, Value] = {}
        if array.path and (not array.reference or self.needs_guard(declared, is_part=True)):
            read = self.guarded if array.reference else self.at
            for position in positions:
                name = _index(array, position)
                if element := await read(array.path + name, array.frame, declared, is_part=True):
                    found[position] = replace(element, name=name)
        for run in _runs([each for each in positions if each not in found]):
            listed = await self.children(array.reference, array.frame, run[0], len(run))
            for position, each in zip(run, listed, strict=False):
                found[position] = replace(each, expression=array.expression + each.name, is_computed=not array.path)
        return [found[each] for each in sorted(found)]

    async def type_layout(self, type_name: str) -> Layout:
        name = definition_name(TYPE_BY_KEYWORD.get(type_name, type_name))
        if name not in self._layouts:
            layout = await asyncio.to_thread(layout_of, self.code, name)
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
        found: dict[int, Value] = {}
        for slot in slots:
            if not value.path or slot.kind is SlotKind.GETTER:
                continue
            path, declared = _member_path(value, slot), _declared(slot, value)
            if guarded := await self.guarded(path, value.frame, declared, is_part=True):
                found[slot.position] = guarded
        by_position = {slot.position: slot for slot in slots}
        for run in _runs([each for each in by_position if each not in found]):
            self._charge(_GETTER_COST * sum(by_position[each].kind is not SlotKind.FIELD for each in run))
            try:
                read = await self.children(value.reference, value.frame, run[0], len(run))
            except RefusedError:
                read = [Value("", "", "<error>")] * len(run)
            found.update(zip(run, read, strict=False))
        return [
            replace(
                found[slot.position],
                name=slot.name,
                expression=_member_path(value, slot),
                is_returned=slot.kind is not SlotKind.FIELD,
                is_computed=not value.path or slot.kind is SlotKind.GETTER,
            )
            for slot in slots
            if slot.position in found
        ]

    async def field(self, value: Value, *path: str) -> Value:
        """Follows fields and auto-properties. Raises KeyError for one that is not there."""
        for name in path:
            value = (await self.fields(value, name))[name]
        return value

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
            is_right = inner.type == value.type[:-1]
            return replace(inner, name=value.name, is_computed=value.is_computed) if is_right else value
        if value.is_object and (value.type in KEYWORDS or value.type in TYPE_BY_KEYWORD) and value.reference:
            return replace((await self.fields(value, "m_value")).get("m_value", value), name=value.name)
        return value


def _declared(slot: Slot, owner: Value) -> str:
    """The member's type, as far as it matters to `needs_guard`."""
    assert isinstance(slot.member, FieldDef | PropertyDef)
    if not isinstance(slot.member.type, GenericParameter):
        return type_text(slot.member.type)
    arguments = type_arguments(owner.type)
    is_known = len(arguments) == len(slot.member.declaring_type.type_parameters)
    return arguments[slot.member.type.index] if is_known else "object"


def _member_path(owner: Value, slot: Slot) -> str:
    return f"{owner.expression}.{slot.name}"


def _index(array: Value, position: int) -> str:
    lengths = _ARRAY.fullmatch(array.text)
    indexes: list[int] = []
    for length in reversed(lengths[1].split(", ") if lengths else []):
        first, _, last = length.rpartition("..")
        position, index = divmod(position, int(last) - int(first) + 1 if first else int(last))
        indexes.insert(0, index + int(first or 0))
    return str(indexes)


def _runs(positions: Sequence[int]) -> Iterator[list[int]]:
    for _, numbered in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]):
        yield [position for _, position in numbered]
