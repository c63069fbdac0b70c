"""Collections that are chains or trees of nodes."""

from collections.abc import AsyncIterator

from clrscope.handlers.debug.values.containers.container import Container, Opener, pairs, picked, walked
from clrscope.handlers.debug.values.objects import ObjectReader, Value

_IMMUTABLE = "System.Collections.Immutable.Immutable"


async def _chain(reader: ObjectReader, node: Value, item: str, link: str, *, ends_empty: bool) -> AsyncIterator[Value]:
    """With `ends_empty`, the last node stands for the empty list and holds nothing."""
    while not node.is_null:
        fields = await reader.fields(node, item, link)
        if ends_empty and fields[link].is_null:
            return
        yield fields[item]
        node = fields[link]


async def _tree(reader: ObjectReader, node: Value, left: str, right: str, *, ends_empty: bool) -> AsyncIterator[Value]:
    """The nodes in order. An F# leaf has no fields for branches."""
    pending: list[tuple[Value, Value | None]] = []
    current: Value | None = node
    while True:
        while current and not current.is_null:
            if not (await reader.layout(current)).slots:
                raise KeyError(left)
            branches = await reader.fields(current, left, right)
            if ends_empty and branches[left].is_null:
                break
            pending.append((current, branches.get(right)))
            current = branches.get(left)
        if not pending:
            return
        found, current = pending.pop()
        yield found


def _immutable_tree(reader: ObjectReader, root: Value) -> AsyncIterator[Value]:
    return _tree(reader, root, "_left", "_right", ends_empty=True)


def _stack(item: str, link: str) -> Opener:
    async def opened(reader: ObjectReader, value: Value) -> Container:
        return walked(None, lambda: _chain(reader, value, item, link, ends_empty=True))

    return opened


async def _linked_list(reader: ObjectReader, value: Value) -> Container:
    fields = await reader.fields(value, "head", "count")
    return walked(int(fields["count"].text), lambda: _chain(reader, fields["head"], "item", "next", ends_empty=False))


async def _concurrent_stack(reader: ObjectReader, value: Value) -> Container:
    head = await reader.field(value, "_head")
    return walked(None, lambda: _chain(reader, head, "_value", "_next", ends_empty=False))


async def _immutable_queue(reader: ObjectReader, value: Value) -> Container:
    stacks = await reader.fields(value, "_forwards", "_backwards")

    async def walk() -> AsyncIterator[Value]:
        async for each in _chain(reader, stacks["_forwards"], "_head", "_tail", ends_empty=True):
            yield each
        newest_first = _chain(reader, stacks["_backwards"], "_head", "_tail", ends_empty=True)
        for each in reversed([each async for each in newest_first]):
            yield each

    return walked(None, walk)


async def _sorted_set(reader: ObjectReader, value: Value) -> Container:
    if value.type.endswith(".TreeSubSet"):
        raise KeyError("A view shares its tree with items that it leaves out.")
    fields = await reader.fields(value, "root", "count")
    nodes = walked(int(fields["count"].text), lambda: _tree(reader, fields["root"], "Left", "Right", ends_empty=False))
    return picked(reader, nodes, "Item")


async def _sorted_dictionary(reader: ObjectReader, value: Value) -> Container:
    return pairs(reader, await _sorted_set(reader, await reader.field(value, "_set")))


async def _immutable_list(reader: ObjectReader, value: Value) -> Container:
    root = await reader.field(value, "_root")
    length = int((await reader.field(root, "_count")).text)
    return picked(reader, walked(length, lambda: _immutable_tree(reader, root)), "_key")


async def _immutable_sorted_dictionary(reader: ObjectReader, value: Value) -> Container:
    fields = await reader.fields(value, "_root", "_count")
    nodes = walked(int(fields["_count"].text), lambda: _immutable_tree(reader, fields["_root"]))
    return picked(reader, nodes, "_value", "_key")


async def _immutable_hash_set(reader: ObjectReader, value: Value) -> Container:
    fields = await reader.fields(value, "_root", "_count")

    async def walk() -> AsyncIterator[Value]:
        async for node in _immutable_tree(reader, fields["_root"]):
            bucket = await reader.fields(await reader.field(node, "_value"), "_firstValue", "_additionalElements")
            yield bucket["_firstValue"]
            async for other in _immutable_tree(reader, bucket["_additionalElements"]):
                yield await reader.field(other, "_key")

    return walked(int(fields["_count"].text), walk)


async def _immutable_dictionary(reader: ObjectReader, value: Value) -> Container:
    return pairs(reader, await _immutable_hash_set(reader, value))


def _f_sharp_tree(item: str, key: str | None = None) -> Opener:
    async def opened(reader: ObjectReader, value: Value) -> Container:
        root = await reader.field(value, "tree")
        return picked(reader, walked(None, lambda: _tree(reader, root, "left", "right", ends_empty=False)), item, key)

    return opened


OPENERS: dict[str, Opener] = {
    "Microsoft.FSharp.Collections.FSharpList`1": _stack("head", "tail"),
    "Microsoft.FSharp.Collections.FSharpMap`2": _f_sharp_tree("v", "k"),
    "Microsoft.FSharp.Collections.FSharpSet`1": _f_sharp_tree("k"),
    "System.Collections.Concurrent.ConcurrentStack`1": _concurrent_stack,
    "System.Collections.Generic.LinkedList`1": _linked_list,
    "System.Collections.Generic.SortedDictionary`2": _sorted_dictionary,
    "System.Collections.Generic.SortedSet`1": _sorted_set,
    f"{_IMMUTABLE}Dictionary`2": _immutable_dictionary,
    f"{_IMMUTABLE}HashSet`1": _immutable_hash_set,
    f"{_IMMUTABLE}List`1": _immutable_list,
    f"{_IMMUTABLE}Queue`1": _immutable_queue,
    f"{_IMMUTABLE}SortedDictionary`2": _immutable_sorted_dictionary,
    f"{_IMMUTABLE}SortedSet`1": _immutable_list,
    f"{_IMMUTABLE}Stack`1": _stack("_head", "_tail"),
}
