"""Values as one readable line each, and their children page by page."""

import re
from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.values.containers import Container, Item, open_container
from clrscope.handlers.debug.values.objects import Layout, ObjectReader, SlotKind, Value
from clrscope.handlers.debug.values.scalars import STRUCT_TEXT, string_text
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.members import PropertyDef

_MAX_DEPTH = 2
_MAX_PARTS = (10, 5)
"""Items or members shown, by depth."""
_MAX_LINE_CHARS = 400
_NESTED_STRING_CHARS = 60
_COST_PER_VALUE = 60
_TUPLES = ("System.ValueTuple`", "System.Tuple`", "System.Collections.Generic.KeyValuePair`")
_NAMESPACE = re.compile(r"\b(?:\w+\.)+(?=[\w<])")


class Shown(NamedTuple):
    name: str
    type: str
    text: str
    expandable: Value | None
    """What to list for its children, if it has any."""


class Children(NamedTuple):
    shown: list[Shown]
    total: int


def short_type(name: str) -> str:
    return "anonymous" if name.startswith("<>f__AnonymousType") else _NAMESPACE.sub("", name)


class Presenter:
    """Once `budget` (in the reader's cost) is spent, objects show only their type and can still be expanded."""

    def __init__(self, reader: ObjectReader, budget: int = 300, string_chars: int = 200) -> None:
        self._reader = reader
        self._limit = reader.cost + budget
        self._value_limit = 0
        self._string_chars = string_chars

    async def show(self, value: Value) -> Shown:
        self._value_limit = min(self._limit, self._reader.cost + _COST_PER_VALUE)
        inner = await self._reader.unwrapped(value)
        text = await self._text(inner, 0)
        if inner.is_object and len(text) > _MAX_LINE_CHARS:
            text = f"{text[:_MAX_LINE_CHARS]}…"
        is_expandable = inner.is_object and inner.reference and inner.type not in STRUCT_TEXT
        return Shown(value.name, value.type, text, inner if is_expandable else None)

    async def _text(self, value: Value, depth: int) -> str:
        if value.text.startswith('"'):
            return string_text(value.text, _NESTED_STRING_CHARS if depth else self._string_chars)
        if value.type.removesuffix("?") == "char" and not value.is_null:
            return value.text.partition(" ")[2]
        if not value.is_object:
            return "<unavailable>" if value.text == "<error>" else value.text[:_MAX_LINE_CHARS]
        try:
            text = await self._object_text(value, depth) if self._reader.cost < self._value_limit else None
        except (RefusedError, KeyError, ValueError, OverflowError):  # A struct that is not initialised yet, say.
            text = None
        if text is None and value.type.endswith("?"):
            return f"<some {short_type(value.type[:-1])}>"
        return text or f"{{{short_type(value.text[1:-1])}}}"

    async def _object_text(self, value: Value, depth: int) -> str | None:
        value = await self._reader.unwrapped(value)
        if not value.is_object:
            return await self._text(value, depth)
        if value.type in STRUCT_TEXT:
            return STRUCT_TEXT[value.type](await self._integers(value))
        if container := await open_container(self._reader, value):
            return await self._container_text(container, depth)
        layout = await self._reader.layout(value)
        if "System.Exception" in layout.names:
            message = (await self._reader.fields(value, "_message"))["_message"]
            return short_type(value.type) + ("" if message.is_null else f": {unquoted(message.text)[:_MAX_LINE_CHARS]}")
        if value.type == "System.Uri":
            return await self._text((await self._reader.fields(value, "_string"))["_string"], depth)
        return await self._members_text(value, layout, depth) if depth < _MAX_DEPTH else None

    async def _integers(self, struct: Value) -> dict[str, int]:
        integers: dict[str, int] = {}
        slots = [slot for slot in (await self._reader.layout(struct)).slots if slot.kind is SlotKind.FIELD]
        for each in await self._reader.read(struct, slots):
            integers |= await self._integers(each) if each.is_object else {each.name: int(each.text)}
        return integers

    async def _container_text(self, container: Container, depth: int) -> str:
        if depth >= _MAX_DEPTH or not container.length:
            return f"Count = {container.length}"
        items = await container.items(0, min(container.length, _MAX_PARTS[depth]))
        parts = [await self._item_text(item, depth + 1) for item in items]
        listed = ", ".join([*parts, "…"] if len(parts) < container.length else parts)
        return f"Count = {container.length} " + (f"{{{listed}}}" if container.has_keys else f"[{listed}]")

    async def _item_text(self, item: Item, depth: int) -> str:
        key = f"{await self._text(item.key, depth)}: " if item.key else ""
        return key + await self._text(item.value, depth)

    async def _members_text(self, value: Value, layout: Layout, depth: int) -> str | None:
        is_tuple = any(name.startswith(_TUPLES) for name in layout.names)
        # The private state of framework objects is long, and says little.
        is_framework = not layout.is_own and value.type.startswith(("System.", "Microsoft."))
        if not layout.stored or (is_framework and not is_tuple):
            return None
        members = await self._reader.read(value, layout.stored[: _MAX_PARTS[depth]])
        parts = [("" if is_tuple else f"{each.name} = ") + await self._text(each, depth + 1) for each in members]
        listed = ", ".join([*parts, "…"] if len(parts) < len(layout.stored) else parts)
        return f"({listed})" if is_tuple else f"{short_type(value.type)} {{ {listed} }}".removeprefix("anonymous ")

    async def children(self, value: Value, start: int, count: int, *, run_getters: bool = False) -> Children:
        if container := await open_container(self._reader, value):
            count = min(count, container.length - start)
            items = await container.items(start, count) if count > 0 else []
            return Children([await self._show_item(item) for item in items], container.length)
        layout = await self._reader.layout(value)
        if not layout.slots and value.size > (1 if layout.lineage else 0):
            return await self._unknown_children(value, start, count, run_getters)
        slots = [slot for slot in layout.slots if slot.name != "EqualityContract"]
        page = slots[start : start + count]
        safe = [slot for slot in page if run_getters or slot.kind is not SlotKind.GETTER]
        read = {each.name: each for each in await self._reader.read(value, safe)}
        shown = []
        for slot in page:
            if slot.name in read:
                shown.append(await self.show(read[slot.name]))
            elif isinstance(slot.member, PropertyDef):
                shown.append(Shown(slot.name, type_text(slot.member.type), "<getter not run>", None))
        return Children(shown, len(slots))

    async def _unknown_children(self, value: Value, start: int, count: int, run_getters: bool) -> Children:
        """For a type that was made at run time, whose fields cannot be told from its getters."""
        if not run_getters:
            return Children([Shown("(members)", value.type, "<no metadata; pass runGetters to read them>", None)], 1)
        members = await self._reader.children(value.reference, value.frame, start, count)
        return Children([await self.show(each) for each in members if each.type], value.size)

    async def _show_item(self, item: Item) -> Shown:
        if item.key is None:
            return await self.show(item.value)
        self._value_limit = self._reader.cost + _COST_PER_VALUE
        return await self.show(replace(item.value, name=f"[{await self._text(item.key, 1)}]"))
