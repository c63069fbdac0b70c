"""Collections whose items lie side by side."""

from collections.abc import AsyncIterator

from clrscope.handlers.debug.values.containers.container import (
    Container,
    Item,
    Opener,
    joined,
    pairs,
    picked,
    stored_window,
    window,
    zipped,
)
from clrscope.handlers.debug.values.objects import ObjectReader, Value

_FLAG_BIT = 2**31
"""`Memory` and `ReadOnlySequence` keep a flag in the sign of an index."""


def sliced(array: str, length: str, first: str | None = None, *, backwards: bool = False) -> Opener:
    """For a type that keeps an array, a length and perhaps a first index in fields of these names."""

    async def opened(reader: ObjectReader, value: Value) -> Container:
        fields = await reader.fields(value, length, first or length)
        start = int(fields[first].text) if first else 0
        return stored_window(reader, value, array, int(fields[length].text), start, backwards=backwards)

    return opened


async def _memory(reader: ObjectReader, value: Value) -> Container:
    """Its object may be no array, but a string or a memory manager."""
    fields = await reader.fields(value, "_object", "_length", "_index")
    return window(reader, fields["_object"], int(fields["_length"].text), int(fields["_index"].text) % _FLAG_BIT)


def _between(array: str, first: str, end: str) -> Opener:
    async def opened(reader: ObjectReader, value: Value) -> Container:
        fields = await reader.fields(value, array, first, end)
        if not fields[array].is_null and not fields[array].is_array:
            raise ValueError(array)
        start, stop = (int(fields[name].text) % _FLAG_BIT for name in (first, end))
        return window(reader, fields[array], stop - start, start)

    return opened


async def _span(reader: ObjectReader, span: Value) -> Container:
    """Its fields lead only to the first item, so each page is copied out."""
    length = int((await reader.field(span, "_length")).text)
    if length < 0 or not span.path:
        raise ValueError(length)

    async def items(start: int, count: int) -> AsyncIterator[Item]:
        page = await reader.call(span, f"Slice({start}, {count}).ToArray()")
        async for item in window(reader, page, count).items(0, count):
            yield item

    return Container(length, items)


async def _sorted_list(reader: ObjectReader, value: Value) -> Container:
    return zipped(*[await sliced(name, "_size")(reader, value) for name in ("keys", "values")])


async def _ordered_dictionary(reader: ObjectReader, value: Value) -> Container:
    return picked(reader, await sliced("_entries", "_count")(reader, value), "Value", "Key")


async def _route_values(reader: ObjectReader, value: Value) -> Container:
    if not (await reader.field(value, "_propertyStorage")).is_null:
        raise KeyError("Its values come from the getters of an object.")
    return pairs(reader, await sliced("_arrayStorage", "_count")(reader, value))


async def _frozen_part(reader: ObjectReader, value: Value, getter: str = "Items") -> Container:
    """Each of the many implementations has fields of its own."""
    array = await reader.at(f"{value.path}.{getter}.array", value.frame)
    return window(reader, array, array.size)


async def _frozen_dictionary(reader: ObjectReader, value: Value) -> Container:
    return zipped(*[await _frozen_part(reader, value, getter) for getter in ("Keys", "Values")])


async def _concurrent_queue(reader: ObjectReader, value: Value) -> Container:
    parts, segment = [], await reader.field(value, "_head")
    while not segment.is_null:
        fields = await reader.fields(segment, "_slots", "_headAndTail", "_frozenForEnqueues", "_nextSegment")
        ends, slots = await reader.fields(fields["_headAndTail"], "Head", "Tail"), fields["_slots"]
        head, tail = int(ends["Head"].text), int(ends["Tail"].text)
        # A segment is closed by moving its tail out of reach.
        length = (tail - head - (2 * slots.size if fields["_frozenForEnqueues"].text == "true" else 0)) % 2**32
        parts.append(picked(reader, window(reader, slots, length, head), "Item"))
        segment = fields["_nextSegment"]
    return joined(parts)


async def _concurrent_bag(reader: ObjectReader, value: Value) -> Container:
    parts, queue = [], await reader.field(value, "_workStealingQueues")
    while not queue.is_null:
        fields = await reader.fields(queue, "_headIndex", "_tailIndex", "_array", "_nextQueue")
        head, tail = int(fields["_headIndex"].text), int(fields["_tailIndex"].text)
        parts.append(window(reader, fields["_array"], tail - head, head, backwards=True))
        queue = fields["_nextQueue"]
    return joined(parts)


open_list = sliced("_items", "_size")
OPENERS: dict[str, Opener] = {
    "System.ArraySegment`1": sliced("_array", "_count", "_offset"),
    "System.Buffers.ArrayBufferWriter`1": sliced("_buffer", "_index"),
    "System.Buffers.ReadOnlySequence`1": _between("_startObject", "_startInteger", "_endInteger"),
    "System.Collections.ArrayList": open_list,
    "System.Collections.Concurrent.ConcurrentBag`1": _concurrent_bag,
    "System.Collections.Concurrent.ConcurrentQueue`1": _concurrent_queue,
    "System.Collections.Frozen.FrozenDictionary`2": _frozen_dictionary,
    "System.Collections.Frozen.FrozenSet`1": _frozen_part,
    "System.Collections.Generic.List`1": open_list,
    "System.Collections.Generic.OrderedDictionary`2": _ordered_dictionary,
    "System.Collections.Generic.PriorityQueue`2": sliced("_nodes", "_size"),
    "System.Collections.Generic.Queue`1": sliced("_array", "_size", "_head"),
    "System.Collections.Generic.SortedList`2": _sorted_list,
    "System.Collections.Generic.Stack`1": sliced("_array", "_size", backwards=True),
    "System.Collections.Immutable.ImmutableArray`1+Builder": sliced("_elements", "_count"),
    "System.IO.MemoryStream": _between("_buffer", "_origin", "_length"),
    "System.Linq.Grouping`2": sliced("_elements", "_count"),
    "System.Memory`1": _memory,
    "System.ReadOnlyMemory`1": _memory,
    "System.ReadOnlySpan`1": _span,
    "System.Span`1": _span,
    "Microsoft.AspNetCore.Routing.RouteValueDictionary": _route_values,
}
