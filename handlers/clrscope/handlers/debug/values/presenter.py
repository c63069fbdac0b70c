"""Values as one readable line each, and their children page by page."""

import math
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.values.containers.container import Container, Item, pairs, window
from clrscope.handlers.debug.values.containers.opening import content, open_container
from clrscope.handlers.debug.values.lines import UNREADABLE, LineWriter, Runner
from clrscope.handlers.debug.values.objects import Layout, ObjectReader, OverBudgetError, SlotKind, Value
from clrscope.handlers.debug.values.scalars import STRUCT_TEXT
from clrscope.handlers.debug.values.summaries import MAIN_GETTERS
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.made_names import is_moved_type
from clrscope.handlers.types.members import PropertyDef

_KEY_CHARS = 60
_COST_PER_VALUE = 80
_COST_PER_PAGE = 1500
_MAX_WALKED_ITEMS = 100
"""A page that starts later is fetched by code in the program, where the only way to it is a walk."""


class Shown(NamedTuple):
    name: str
    type: str
    text: str
    expandable: Value | None
    """What to list for its children, if it has any."""


class Children(NamedTuple):
    shown: list[Shown]
    total: int
    """For a chain or a lazy sequence, one more than has been seen until its end is reached."""


class Presenter:
    """Once `budget` (in the reader's cost) is spent, objects show only their type and can still be expanded."""

    def __init__(
        self, reader: ObjectReader, budget: int = 300, string_chars: int = 200, runner: Runner | None = None
    ) -> None:
        self._reader = reader
        self._limit = reader.cost + budget
        self._string_chars = string_chars
        self._runner = runner

    async def show(self, value: Value) -> Shown:
        """Runs no code that the user wrote."""
        cost = min(self._limit - self._reader.cost, _COST_PER_VALUE)
        writer = LineWriter(self._reader, self._string_chars, None, is_thorough=False)
        return await self._shown(value, writer, cost)

    async def show_fully(self, value: Value) -> Shown:
        """For a value that was asked for. It may run `DebuggerDisplay`, and the start of a lazy sequence."""
        writer = LineWriter(self._reader, self._string_chars, self._runner, is_thorough=True)
        if sequence := await self._sequence(value):
            try:
                return Shown(value.name, value.type, await writer.listed(sequence, 0), value)
            except ToolError as error:
                shown = await self.show(value)
                return shown._replace(text=f"{shown.text} <not enumerated: {error.message}>")
        return await self._shown(value, writer, self._limit - self._reader.cost)

    async def _shown(self, value: Value, writer: LineWriter, cost: float) -> Shown:
        inner = await self._reader.unwrapped(value)
        with self._reader.limited(cost if inner.is_object else math.inf):
            text = await writer.line(inner)
        has_members = inner.size or (await self._reader.layout(inner)).captured
        is_expandable = inner.is_object and has_members and inner.type not in STRUCT_TEXT
        return Shown(value.name, value.type, text, inner if is_expandable else None)

    async def _sequence(self, value: Value) -> Container | None:
        """For an iterator, a query, or a library's collection whose fields we cannot read."""
        layout = await self._reader.layout(value)
        implemented = {each.name.full for owner in layout.lineage for each in owner.interfaces}
        if self._runner is None or "System.Collections.IEnumerable" not in implemented:
            return None
        if layout.is_own and not is_moved_type(layout.lineage[0].name.path[-1]):
            return None
        inner = await content(self._reader, value)
        is_read = not inner.is_object or "Json" in inner.type or await open_container(self._reader, inner)
        return None if is_read else self._enumerated(self._runner, value, None, has_keys=False)

    def _enumerated(self, runner: Runner, value: Value, length: int | None, *, has_keys: bool) -> Container:
        async def items(start: int, count: int) -> AsyncIterator[Item]:
            page = await runner.items(value, start, count)
            listed = window(self._reader, page, page.size)
            async for item in (pairs(self._reader, listed) if has_keys else listed).items(0, page.size):
                yield item

        return Container(length, items, has_keys)

    async def children(self, value: Value, start: int, count: int, *, run_getters: bool = False) -> Children:
        inner = await content(self._reader, value)
        container = await open_container(self._reader, inner) or (await self._sequence(value) if run_getters else None)
        if container:
            return await self._page(inner, container, start, count)
        layout = await self._reader.layout(value)
        if not layout.slots and value.size > (1 if layout.lineage else 0):
            return await self._unknown_children(value, start, count, run_getters)
        return await self._members(value, layout, start, count, run_getters)

    async def _page(self, value: Value, container: Container, start: int, count: int) -> Children:
        length = container.length
        wanted = count + 1 if length is None else min(count, length - start)
        items = await self._items(value, container, start, wanted) if wanted > 0 else []
        is_grid = value.is_array and "," in value.type.rpartition(">")[2]
        keys = LineWriter(self._reader, _KEY_CHARS, None, is_thorough=False)
        shown = []
        for index, item in enumerate(items[:count], start):
            key = index if item.key is None else (await self._shown(item.key, keys, _COST_PER_VALUE)).text
            shown.append(await self.show(item.value if is_grid else replace(item.value, name=f"[{key}]")))
        return Children(shown, start + len(items) if length is None else length)

    async def _items(self, value: Value, container: Container, start: int, count: int) -> list[Item]:
        if not (self._runner and container.is_walked and start > _MAX_WALKED_ITEMS):
            cost = _COST_PER_PAGE + 10 * count
            with falling_back(OverBudgetError, *UNREADABLE), self._reader.limited(cost):
                return [item async for item in container.items(start, count)]
        if self._runner is None:
            message = f"Items from {start} cannot be read from the fields of this {value.type}."
            raise ToolError(ErrorCode.EVALUATION_FAILED, message, suggestion="Evaluate Skip and Take on it.")
        enumerated = self._enumerated(self._runner, value, container.length, has_keys=container.has_keys)
        return [item async for item in enumerated.items(start, count)]

    async def _members(self, value: Value, layout: Layout, start: int, count: int, run_getters: bool) -> Children:
        main = MAIN_GETTERS.get(value.type, ())
        slots = [slot for slot in layout.slots if slot.name != "EqualityContract"]
        slots.sort(key=lambda slot: main.index(slot.name) if slot.name in main else len(main))
        page = slots[start : start + count]
        safe = [slot for slot in page if run_getters or slot.kind is not SlotKind.GETTER or slot.name in main]
        read = {each.name: each for each in await self._reader.read(value, safe)}
        read |= {name: replace(read[name], is_computed=not value.path) for name in main if name in read}
        shown = []
        for slot in page:
            if slot.name in read:
                shown.append(await self.show(read[slot.name]))
            elif isinstance(slot.member, PropertyDef):
                shown.append(Shown(slot.name, type_text(slot.member.type), "<getter not run>", None))
        if not (self._runner and layout.captured):
            return Children(shown, len(slots))
        if len(page) < count:
            captured = (await self._runner.captured(value, layout))[max(start - len(slots), 0) :]
            shown += [await self.show(each) for each in captured[: count - len(page)]]
        return Children(shown, len(slots) + len(layout.captured))

    async def _unknown_children(self, value: Value, start: int, count: int, run_getters: bool) -> Children:
        """For a type that was made at run time, whose fields cannot be told from its getters."""
        if not run_getters:
            return Children([Shown("(members)", value.type, "<no metadata; pass runGetters to read them>", None)], 1)
        members = await self._reader.children(value.reference, value.frame, start, count)
        shown = [await self.show(replace(each, is_computed=True)) for each in members if each.type]
        return Children(shown, value.size)
