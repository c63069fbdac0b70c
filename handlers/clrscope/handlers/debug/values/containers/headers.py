"""Kestrel's headers: a field for each well-known one, a bit that says it is set, and a dictionary of the rest."""

import re
from collections.abc import AsyncIterator

from clrscope.handlers.debug.values.containers import hash_tables
from clrscope.handlers.debug.values.containers.container import Container, Item, Opener, joined
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.types.csharp.literals import quoted

_HTTP = "Microsoft.AspNetCore.Server.Kestrel.Core.Internal.Http"
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SPELLINGS = {
    **{name: f":{name.lower()}" for name in ("Authority", "Method", "Path", "Protocol", "Scheme")},
    **{name: name.lower() for name in ("Baggage", "TraceParent", "TraceState")},
    "WWWAuthenticate": "WWW-Authenticate",
}


def _name(field: str) -> Value:
    name = field.removeprefix("_")
    return Value("", "string", quoted(_SPELLINGS.get(name) or _WORD_START.sub("-", name)))


async def _headers(reader: ObjectReader, value: Value) -> Container:
    fields = await reader.fields(value, "_headers", "_bits", "_contentLength", "MaybeUnknown")
    bits, well_known = int(fields["_bits"].text), fields["_headers"]
    slots = [slot for slot in (await reader.layout(well_known)).slots if not slot.name.startswith("_raw")]
    if bits >> len(slots):
        raise KeyError("_headers")
    present = await reader.read(well_known, [slot for bit, slot in enumerate(slots) if bits >> bit & 1])
    listed = [Item(each, _name(each.name)) for each in present]
    if not fields["_contentLength"].is_null:
        listed.append(Item(fields["_contentLength"], _name("ContentLength")))

    async def items(start: int, count: int) -> AsyncIterator[Item]:
        for item in listed[start : start + count]:
            yield item

    parts = [Container(len(listed), items, has_keys=True)]
    if not fields["MaybeUnknown"].is_null:
        parts.append(await hash_tables.open_dictionary(reader, fields["MaybeUnknown"]))
    return joined(parts)


OPENERS: dict[str, Opener] = {f"{_HTTP}.HttpRequestHeaders": _headers, f"{_HTTP}.HttpResponseHeaders": _headers}
