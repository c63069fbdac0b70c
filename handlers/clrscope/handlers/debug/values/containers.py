"""The items of collections, read from their private fields."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.debug.values.objects import ObjectReader, Value

_GENERIC = "System.Collections.Generic"
_ARRAY_BACKED = (f"{_GENERIC}.List`1", "System.Collections.ArrayList")
_WRAPPED_FIELD = {
    "System.Collections.Immutable.ImmutableArray`1": "array",
    "System.Collections.ObjectModel.Collection`1": "items",
    "System.Collections.ObjectModel.ReadOnlyCollection`1": "list",
    "System.Collections.ObjectModel.ReadOnlyDictionary`2": "m_dictionary",
    "<>z__ReadOnlyArray`1": "_items",
    "<>z__ReadOnlyList`1": "_items",
}
_MAX_WRAPPERS = 4
_ENTRIES_PER_REQUEST = 50


class Item(NamedTuple):
    value: Value
    key: Value | None = None


class Container(NamedTuple):
    length: int
    items: Callable[[int, int], Awaitable[list[Item]]]
    """Takes a start and a count, both within `length`."""
    has_keys: bool = False


async def open_container(reader: ObjectReader, value: Value, wrappers: int = 0) -> Container | None:
    """None if it is no collection that we know, or its fields are not those that we expect."""
    if value.is_array:
        return _array(reader, value)
    try:
        for name in (await reader.layout(value)).names:
            if name in _ARRAY_BACKED:
                fields = await reader.fields(value, "_items", "_size")
                return _array(reader, fields["_items"])._replace(length=int(fields["_size"].text))
            if name in (f"{_GENERIC}.Dictionary`2", f"{_GENERIC}.HashSet`1"):
                return await _hash_table(reader, value, has_keys=name.endswith("2"))
            if name in (f"{_GENERIC}.Queue`1", f"{_GENERIC}.Stack`1"):
                return await _queue_or_stack(reader, value)
            if name in _WRAPPED_FIELD and wrappers < _MAX_WRAPPERS:
                (inner,) = (await reader.fields(value, _WRAPPED_FIELD[name])).values()
                return await open_container(reader, inner, wrappers + 1)
    except (KeyError, ValueError):
        return None
    return None


def _array(reader: ObjectReader, array: Value) -> Container:
    async def items(start: int, count: int) -> list[Item]:
        return [Item(each) for each in await reader.elements(array, start, count)]

    return Container(array.size, items)


def _numbered(values: list[Value], start: int) -> list[Item]:
    return [Item(replace(each, name=f"[{index}]")) for index, each in enumerate(values, start)]


async def _queue_or_stack(reader: ObjectReader, value: Value) -> Container:
    fields = await reader.fields(value, "_array", "_head", "_size")
    array, size = fields["_array"], int(fields["_size"].text)
    head = int(fields["_head"].text) if "_head" in fields else None

    async def items(start: int, count: int) -> list[Item]:
        if head is None:
            return _numbered((await reader.elements(array, size - start - count, count))[::-1], start)
        first = await reader.elements(array, (head + start) % max(array.size, 1), count)
        return _numbered(first + await reader.elements(array, 0, count - len(first)), start)

    return Container(size, items)


async def _hash_table(reader: ObjectReader, value: Value, *, has_keys: bool) -> Container:
    fields = await reader.fields(value, "_entries", "_count", "_freeCount")
    entries, used, free = fields["_entries"], int(fields["_count"].text), int(fields["_freeCount"].text)

    async def items(start: int, count: int) -> list[Item]:
        # Removed entries leave holes, and then the only way to the nth item is from the first.
        position, skip = (0, start) if free else (start, 0)
        found: list[Item] = []
        while position < used and len(found) < skip + count:
            wanted = min(skip + count - len(found), used - position, _ENTRIES_PER_REQUEST)
            for entry in await reader.elements(entries, position, wanted):
                # An entry is a struct with nothing but fields.
                parts = {each.name.lower(): each for each in await reader.children(entry.reference, entry.frame)}
                if int(parts["next"].text) >= -1:
                    found.append(Item(parts["value"], parts.get("key")))
            position += wanted
        return found[skip:] if has_keys else _numbered([item.value for item in found[skip:]], start)

    return Container(used - free, items, has_keys)
