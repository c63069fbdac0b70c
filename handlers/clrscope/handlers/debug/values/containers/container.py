"""What every collection is read as, and ways to build one from another."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

from clrscope.handlers.debug.values.objects import ObjectReader, Value

_ELEMENTS_PER_REQUEST = 50


class Item(NamedTuple):
    value: Value
    key: Value | None = None


class Container(NamedTuple):
    length: int | None
    """None if only a walk to the end could tell."""
    items: Callable[[int, int], AsyncIterator[Item]]
    """Takes a start and a count, both within `length`."""
    has_keys: bool = False
    is_walked: bool = False
    """The only way to an item is past all those before it."""


Opener = Callable[[ObjectReader, Value], Awaitable[Container]]
"""Raises KeyError or ValueError if the fields are not those that it expects."""


async def _nothing(start: int, count: int) -> AsyncIterator[Item]:
    for item in list[Item]():
        yield item


EMPTY = Container(0, _nothing)


def window(reader: ObjectReader, array: Value, length: int, first: int = 0, *, backwards: bool = False) -> Container:
    """`length` elements from `first`, going round at the array's end."""
    if length and not (array.is_array and 0 < length <= array.size):
        raise ValueError(length)

    async def items(start: int, count: int) -> AsyncIterator[Item]:
        end = start + count
        while start < end:
            wanted = 1 if backwards else min(end - start, _ELEMENTS_PER_REQUEST)
            position = (first + (length - 1 - start if backwards else start)) % array.size
            elements = await reader.elements(array, position, wanted)
            for each in elements:
                yield Item(each)
            start += len(elements) or count

    return Container(length, items)


def stored_window(
    reader: ObjectReader, owner: Value, array: str, length: int, first: int = 0, *, backwards: bool = False
) -> Container:
    """Of the array in that field. It is read only once an item is wanted, since its size must be asked first."""
    if length < 0:
        raise ValueError(length)
    opened: Container | None = None

    async def items(start: int, count: int) -> AsyncIterator[Item]:
        nonlocal opened
        opened = opened or window(reader, await reader.field(owner, array), length, first, backwards=backwards)
        async for item in opened.items(start, count):
            yield item

    return Container(length, items) if length else EMPTY


def walked(length: int | None, walk: Callable[[], AsyncIterator[Value]]) -> Container:
    async def items(start: int, count: int) -> AsyncIterator[Item]:
        position = 0
        async for value in walk():
            if position >= start:
                yield Item(value)
            position += 1
            if position >= start + count:
                return

    return Container(length, items, is_walked=True)


def mapped(source: Container, change: Callable[[Item], Awaitable[Item]], *, has_keys: bool = False) -> Container:
    async def items(start: int, count: int) -> AsyncIterator[Item]:
        async for item in source.items(start, count):
            yield await change(item)

    return source._replace(items=items, has_keys=has_keys)


def picked(reader: ObjectReader, holders: Container, value: str, key: str | None = None) -> Container:
    """A field of each item, or two for a dictionary."""

    async def parts(item: Item) -> Item:
        fields = await reader.fields(item.value, value, key or value)
        return Item(fields[value], fields[key] if key else None)

    return mapped(holders, parts, has_keys=key is not None)


def pairs(reader: ObjectReader, source: Container) -> Container:
    return picked(reader, source, "value", "key")


def zipped(keys: Container, values: Container) -> Container:
    async def items(start: int, count: int) -> AsyncIterator[Item]:
        later = values.items(start, count)
        async for key in keys.items(start, count):
            yield Item((await anext(later)).value, key.value)

    return Container(keys.length, items, has_keys=True)


def joined(parts: list[Container]) -> Container:
    async def items(start: int, count: int) -> AsyncIterator[Item]:
        for part in parts:
            taken = max(min((part.length or 0) - start, count), 0)
            if taken:
                async for item in part.items(start, taken):
                    yield item
            start, count = max(start - (part.length or 0), 0), count - taken

    return Container(sum(part.length or 0 for part in parts), items, any(part.has_keys for part in parts))
