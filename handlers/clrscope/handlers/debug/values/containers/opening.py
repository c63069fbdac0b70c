"""Finds the reader for a value's type."""

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.values.containers import buffers, hash_tables, headers, linked
from clrscope.handlers.debug.values.containers.container import EMPTY, Container, Item, Opener, mapped, pairs, window
from clrscope.handlers.debug.values.objects import ObjectReader, Value

_HTTP = "Microsoft.AspNetCore.Http"
_MAX_WRAPPERS = 4
_WRAPPED_FIELD = {
    "<>z__ReadOnlyArray`1": "_items",
    "<>z__ReadOnlyList`1": "_items",
    f"{_HTTP}.FormCollection": "Store",
    f"{_HTTP}.HeaderDictionary": "Store",
    f"{_HTTP}.ItemsDictionary": "_items",
    f"{_HTTP}.PathString": "Value",
    f"{_HTTP}.QueryCollection": "Store",
    f"{_HTTP}.QueryCollectionInternal": "Store",
    f"{_HTTP}.RequestCookieCollection": "Store",
    f"{_HTTP}.QueryString": "Value",
    f"{_HTTP}.HostString": "_value",
    "Microsoft.Extensions.Primitives.StringValues": "_values",
    "Newtonsoft.Json.Linq.JArray": "_values",
    "Newtonsoft.Json.Linq.JValue": "_value",
    "System.Collections.Concurrent.BlockingCollection`1": "_collection",
    "System.Collections.Immutable.ImmutableArray`1": "array",
    "System.Collections.ObjectModel.Collection`1": "items",
    "System.Collections.ObjectModel.ReadOnlyCollection`1": "list",
    "System.Collections.ObjectModel.ReadOnlyDictionary`2": "m_dictionary",
    "System.Text.Json.Nodes.JsonValue`1": "Value",
    "System.Uri": "_string",
}
"""Types that stand for what this field holds."""
_WRAPPED_GETTER = {"System.Text.Json.Nodes.JsonArray": "List", "System.Text.Json.Nodes.JsonObject": "Dictionary"}
"""These fill their field from the parsed text on first use."""
_EMPTY_IF_NULL = ("Collection", "CollectionInternal", "Dictionary")


async def content(reader: ObjectReader, value: Value) -> Value:
    """What is inside any boxes, nullables and wrappers. The value itself if it is none."""
    with falling_back(KeyError, RefusedError):
        for _ in range(_MAX_WRAPPERS):
            value = await reader.unwrapped(value)
            if value.type in _WRAPPED_GETTER:
                return await reader.call(value, _WRAPPED_GETTER[value.type])
            wrapper = next((name for name in (await reader.layout(value)).names if name in _WRAPPED_FIELD), None)
            if wrapper is None or (inner := await reader.field(value, _WRAPPED_FIELD[wrapper])).text == "<error>":
                break
            value = (
                Value("", "object[]", "{object[0]}") if inner.is_null and wrapper.endswith(_EMPTY_IF_NULL) else inner
            )
    return value


async def open_container(reader: ObjectReader, value: Value) -> Container | None:
    """Takes a `content`. None if it is no collection that we know, or its fields are not those that we expect."""
    if value.is_array:
        return window(reader, value, value.size) if value.size else EMPTY
    for name in (await reader.layout(value)).names:
        if name in _OPENERS:
            with falling_back(KeyError, ValueError, RefusedError):
                return await _OPENERS[name](reader, value)
            break
    return None


async def _keys_or_values(reader: ObjectReader, value: Value) -> Container:
    dictionary = await open_container(reader, await reader.field(value, "_dictionary"))
    if dictionary is None:
        raise KeyError("_dictionary")

    async def part(item: Item) -> Item:
        return Item(item.key if item.key and value.type.endswith("KeyCollection") else item.value)

    return mapped(dictionary, part)


async def _json_properties(reader: ObjectReader, value: Value) -> Container:
    return pairs(reader, await buffers.open_list(reader, await reader.field(value, "_propertyList")))


async def _adaptive_dictionary(reader: ObjectReader, value: Value) -> Container:
    large = await reader.field(value, "_dictionaryStorage")
    if not large.is_null:
        return await hash_tables.open_dictionary(reader, large)
    return pairs(reader, await buffers.sliced("_arrayStorage", "_count")(reader, value))


async def _newtonsoft_object(reader: ObjectReader, value: Value) -> Container:
    async def parts(item: Item) -> Item:
        return Item(await reader.field(item.value, "_content", "_token"), await reader.field(item.value, "_name"))

    return mapped(
        await buffers.open_list(reader, await reader.field(value, "_properties", "items")), parts, has_keys=True
    )


_OPENERS: dict[str, Opener] = {
    "Microsoft.AspNetCore.Internal.AdaptiveCapacityDictionary`2": _adaptive_dictionary,
    "Newtonsoft.Json.Linq.JObject": _newtonsoft_object,
    "System.Text.Json.JsonPropertyDictionary`1": _json_properties,
    **buffers.OPENERS,
    **hash_tables.OPENERS,
    **headers.OPENERS,
    **linked.OPENERS,
    **{
        f"System.Collections.Generic.{owner}`2+{part}Collection": _keys_or_values
        for owner in ("Dictionary", "SortedDictionary")
        for part in ("Key", "Value")
    },
}
