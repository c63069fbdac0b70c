"""A value as one readable line."""

import math
from contextlib import suppress
from typing import Protocol

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.values.containers.container import Container, Item
from clrscope.handlers.debug.values.containers.opening import content, open_container
from clrscope.handlers.debug.values.display import Hole, display_parts, stored_value
from clrscope.handlers.debug.values.exact import scalar_text
from clrscope.handlers.debug.values.layouts import below_roots
from clrscope.handlers.debug.values.objects import Layout, ObjectReader, OverBudgetError, SlotKind, Value
from clrscope.handlers.debug.values.scalars import STRUCT_TEXT, short_type, string_text
from clrscope.handlers.debug.values.strings import part_string, whole_string
from clrscope.handlers.debug.values.summaries import SUMMARIES, Subject, json_line
from clrscope.handlers.debug.values.unions import union_case
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.literals import quoted
from clrscope.handlers.types.references import methods_named

UNREADABLE = (RefusedError, KeyError, ValueError, OverflowError)
"""What reading raises for, say, a struct that is not initialised yet."""
_MAX_DEPTH = 2
_MAX_PARTS = (10, 5)
"""Items or members shown, by depth."""
_NESTED_STRING_CHARS = 60
_LENGTH_NOTE_CHARS = 30
_JSON_NODES = ("System.Text.Json.Nodes.JsonObject", "System.Text.Json.Nodes.JsonArray")
_TUPLES = (
    "System.ValueTuple`",
    "System.Tuple`",
    "System.Collections.Generic.KeyValuePair`",
    "System.Collections.DictionaryEntry",
)


class Runner(Protocol):
    """Runs compiled code in the program. The first two methods raise ToolError when they cannot."""

    async def items(self, sequence: Value, start: int, count: int) -> Value:
        """An array of that part of an `IEnumerable`."""

    async def member(self, owner: Value, expression: str) -> Value:
        """An expression that is written as if inside the owner's type."""

    async def captured(self, owner: Value, layout: Layout) -> list[Value]:
        """The values of `layout.captured`. One that cannot be read has the reason for its text."""


class LineWriter:
    """With a `runner`, it may run the user's code for the value itself, but not for its parts."""

    def __init__(self, reader: ObjectReader, string_chars: int, runner: Runner | None, *, is_thorough: bool) -> None:
        self._reader = reader
        self._string_chars = string_chars
        self._runner = runner
        self._is_thorough = is_thorough
        """Whether to measure every nested string, however many there are."""
        self._room = math.inf
        """At most this much of the part that is being written will be left after the cut. No more is read."""

    async def line(self, value: Value) -> str:
        """Cut to about twice a string's length."""
        most = self._room = 2 * self._string_chars + _LENGTH_NOTE_CHARS
        text = await self.text(value)
        return f"{text[:most]}…" if len(text) > most else text

    async def text(self, value: Value, depth: int = 0) -> str:
        if value.text.startswith('"'):
            whole = await self._string(value, depth)
            return string_text(whole.characters, self._max_chars(depth), whole.length or 0)
        if value.type.removesuffix("?") == "char" and value.text[0].isdigit():
            return quoted(chr(int(value.text.partition(" ")[0])), "'")
        if not value.is_object:
            return await scalar_text(self._reader, value)
        text = None
        with falling_back(*UNREADABLE), suppress(OverBudgetError):
            text = await self._object_text(value, depth)
        if text is None and value.type.endswith("?"):
            return f"<some {short_type(value.type[:-1])}>"
        return _type_only(value) if text is None else text

    def _max_chars(self, depth: int) -> int:
        return _NESTED_STRING_CHARS if depth else self._string_chars

    async def _string(self, value: Value, depth: int) -> Value:
        return await (whole_string if self._is_thorough or not depth else part_string)(self._reader, value)

    async def _object_text(self, outer: Value, depth: int) -> str | None:
        outer = await self._reader.unwrapped(outer)
        layout = await self._reader.layout(outer)
        if outer.type in STRUCT_TEXT:
            return STRUCT_TEXT[outer.type](await self._integers(outer))
        if not _is_framework(outer, layout) and (text := await self._display(outer, layout, depth)) is not None:
            return text
        if self._runner and not depth and outer.type in _JSON_NODES:  # Writing one may run the user's converters.
            return await json_line(self._subject(outer, depth), "ToString()")
        value = await content(self._reader, outer)
        if not value.is_object or value.type in STRUCT_TEXT:
            return await self.text(value, depth)
        layout = await self._reader.layout(value)
        summary = next((SUMMARIES[name] for name in layout.names if name in SUMMARIES), None)
        if summary and (text := await summary(self._subject(value, depth))) is not None:
            return text
        if container := await open_container(self._reader, value):
            return await self._group_key(value, layout, depth) + await self.listed(container, depth)
        return await self._members_text(value, layout, depth) if depth < _MAX_DEPTH else None

    def _subject(self, value: Value, depth: int) -> Subject:
        return Subject(self._reader, value, lambda part: self._part(part, depth), self._max_chars(depth))

    async def _part(self, value: Value, depth: int) -> str:
        return await self.text(value, depth + 1)

    async def _group_key(self, value: Value, layout: Layout, depth: int) -> str:
        is_group = "System.Linq.Grouping`2" in layout.names
        return f"Key = {await self._part(await self._reader.field(value, '_key'), depth)}, " if is_group else ""

    async def _integers(self, struct: Value) -> dict[str, int]:
        integers: dict[str, int] = {}
        slots = [slot for slot in (await self._reader.layout(struct)).slots if slot.kind is SlotKind.FIELD]
        for each in await self._reader.read(struct, slots):
            integers |= await self._integers(each) if each.is_object else {each.name: int(each.text)}
        return integers

    async def _display(self, value: Value, layout: Layout, depth: int) -> str | None:
        parts = display_parts(layout) if depth <= _MAX_DEPTH else []
        texts = []
        for part in parts:
            if isinstance(part, str):
                texts.append(part)
            elif found := await stored_value(self._reader, value, part):
                texts.append(await self._hole_text(found, part, depth))
                if texts[-1] == _type_only(found):  # It would pass for the type of the whole.
                    return None
            elif self._runner and not depth:
                try:
                    texts.append(await self._hole_text(await self._runner.member(value, part.expression), part, depth))
                except ToolError as error:
                    texts.append(f"<{error.message}>")
            else:
                return None
        return "".join(texts) if parts else None

    async def _own_text(self, value: Value, layout: Layout, depth: int) -> str | None:
        """What `ToString` gives, if it says more than the type's name. It may call the user's code."""
        if self._runner and not depth and any(methods_named(each, "ToString") for each in below_roots(layout.lineage)):
            with falling_back(ToolError):
                text = (await self._string(await self._runner.member(value, 'this.ToString() ?? ""'), depth)).characters
                return f"{short_type(value.type)} {{ {' '.join(text[: self._string_chars].split())} }}"
        return None

    async def _hole_text(self, value: Value, hole: Hole, depth: int) -> str:
        if "nq" in hole.formats and value.text.startswith('"'):
            return (await self._string(value, depth + 1)).characters[: self._max_chars(depth)]
        text = await self._part(value, depth)
        return f"0x{int(text):x}" if "h" in hole.formats and text.isdigit() else text

    async def listed(self, container: Container, depth: int) -> str:
        length = container.length
        if length is not None and (depth >= _MAX_DEPTH or not length):
            return f"Count = {length}"
        most = _MAX_PARTS[depth] if depth < _MAX_DEPTH else 0
        parts: list[str] = []
        seen = 0
        with suppress(OverBudgetError):
            # One more than is shown tells whether a chain of unknown length goes on.
            async for item in container.items(0, most + 1 if length is None else min(length, most)):
                if (seen := seen + 1) <= most:
                    await self._add_part(parts, "", item, depth)
            length = seen if length is None and seen <= most else length
        if length == 0:
            return "Count = 0"
        listed = ", ".join(parts if len(parts) == length else [*parts, "…"])
        return ("" if length is None else f"Count = {length} ") + (
            f"{{{listed}}}" if container.has_keys else f"[{listed}]"
        )

    async def _add_part(self, parts: list[str], label: str, item: Item, depth: int) -> None:
        room = self._room
        self._room -= sum(len(each) + len(", ") for each in parts) + len(label)
        try:
            if self._room < 0:
                parts.append(label)
                return
            key = f"{await self._part(item.key, depth)}: " if item.key else ""
            parts.append(label + key + await self._part(item.value, depth))
        finally:
            self._room = room

    async def _inline_text(self, value: Value, layout: Layout, length: object, depth: int) -> str:
        """An inline array's one field is only its first item."""
        if self._runner and not depth:
            with falling_back(ToolError):
                return await self.text(await self._runner.member(value, "this[..]"))
        first = [await self._part(each, depth) for each in await self._reader.read(value, layout.stored[:1])]
        return f"Count = {length} [{', '.join(first if length == 1 else [*first, '…'])}]"

    async def _members_text(self, value: Value, layout: Layout, depth: int) -> str | None:
        if case := await union_case(self._reader, value, layout):
            fields = ", ".join([await self._part(each, depth) for each in case[1]])
            return f"{case[0]}({fields})" if fields else case[0]
        if layout.lineage and (inline := layout.lineage[0].attribute(known.INLINE_ARRAY)):
            return await self._inline_text(value, layout, inline.first(), depth)
        is_tuple = any(name.startswith(_TUPLES) for name in layout.names)
        # The private state of framework objects is long, and says little.
        if _is_framework(value, layout) and not (is_tuple and layout.stored):
            return await self._display(value, layout, depth) or await self._own_text(value, layout, depth)
        if not (layout.stored or layout.captured) or "System.Delegate" in layout.names:
            return None
        parts: list[str] = []
        members = await self._reader.read(value, layout.stored[: _MAX_PARTS[depth]])
        if self._runner and layout.captured and not depth:
            members = [*await self._runner.captured(value, layout), *members][: _MAX_PARTS[depth]]
        with suppress(OverBudgetError):
            for each in members:
                await self._add_part(parts, "" if is_tuple else f"{each.name} = ", Item(each), depth)
        listed = ", ".join([*parts, "…"] if len(parts) < len(layout.stored) + len(layout.captured) else parts)
        return f"({listed})" if is_tuple else f"{short_type(value.type)} {{ {listed} }}".removeprefix("anonymous ")


def _type_only(value: Value) -> str:
    return f"{{{short_type(value.text[1:-1])}}}"


def _is_framework(value: Value, layout: Layout) -> bool:
    return not layout.is_own and value.type.startswith(("System.", "Microsoft."))
