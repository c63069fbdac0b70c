"""`Dictionary`, `HashSet` and `ConcurrentDictionary`."""

from collections.abc import AsyncIterator

from clrscope.handlers.debug.values.containers.container import (
    Container,
    Item,
    Opener,
    picked,
    stored_window,
    walked,
    window,
)
from clrscope.handlers.debug.values.objects import ObjectReader, Value

_MAX_HOLES = 100
"""Beyond this, finding the removed entries costs more than a page may."""
_FREE_LIST_BASE = -3
"""A removed entry links to the next as this minus its index."""


def _table(link: str, content: str, key: str | None) -> Opener:
    async def opened(reader: ObjectReader, value: Value) -> Container:
        fields = await reader.fields(value, "_count", "_freeList", "_freeCount")
        used, free = int(fields["_count"].text), int(fields["_freeCount"].text)
        slots = stored_window(reader, value, "_entries", used)

        async def holes() -> list[int]:
            found = [int(fields["_freeList"].text)]
            while len(found) < free:
                entry = await anext(slots.items(found[-1], 1))
                found.append(_FREE_LIST_BASE - int((await reader.field(entry.value, link)).text))
            return sorted(found[:free])

        async def items(start: int, count: int) -> AsyncIterator[Item]:
            position, skipped = (0, start) if free > _MAX_HOLES else (start, 0)
            for hole in await holes() if position else ():
                position += hole <= position
            while count and position < used:
                wanted = min(skipped + count, used - position)
                async for entry in slots.items(position, wanted):
                    parts = await reader.fields(entry.value, link, content, key or link)
                    if int(parts[link].text) < -1:
                        continue
                    if skipped:
                        skipped -= 1
                    else:
                        count -= 1
                        yield Item(parts[content], parts[key] if key else None)
                position += wanted

        return Container(used - free, items, has_keys=key is not None, is_walked=free > _MAX_HOLES)

    return opened


async def _concurrent_dictionary(reader: ObjectReader, value: Value) -> Container:
    tables = await reader.fields(await reader.field(value, "_tables"), "_buckets", "_countPerLock")
    buckets, counts = tables["_buckets"], tables["_countPerLock"]
    length = sum(int(each.text) for each in await reader.elements(counts, 0, counts.size))

    async def nodes() -> AsyncIterator[Value]:
        async for bucket in window(reader, buckets, buckets.size).items(0, buckets.size):
            node = await reader.field(bucket.value, "_node")
            while not node.is_null:
                yield node
                node = await reader.field(node, "_next")

    return picked(reader, walked(length, nodes), "_value", "_key")


open_dictionary = _table("next", "value", "key")
OPENERS: dict[str, Opener] = {
    "System.Collections.Concurrent.ConcurrentDictionary`2": _concurrent_dictionary,
    "System.Collections.Generic.Dictionary`2": open_dictionary,
    "System.Collections.Generic.HashSet`1": _table("Next", "Value", None),
}
