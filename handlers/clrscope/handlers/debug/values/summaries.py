"""One line for framework objects whose fields say little: text buffers, JSON, tasks, HTTP and F# unions.

Some call the framework's own getters. A summary raises KeyError or ValueError if the object is not as it expects.
"""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from clrscope.handlers.debug.adapter.text import type_arguments, unquoted
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.debug.values.scalars import short_type, string_text
from clrscope.handlers.debug.values.strings import whole_string

_HTTP = "Microsoft.AspNetCore.Http"
_MAX_MESSAGE_CHARS = 400
_TASK_STATES = {
    0x200000: "Faulted",
    0x400000: "Canceled",
    0x1000000: "RanToCompletion",
    0x800000: "WaitingForChildrenToComplete",
    0x20000: "Running",
    0x10000: "WaitingToRun",
    0x2000000: "WaitingForActivation",
}
"""By the bit of `m_stateFlags`, in the order in which `Task.Status` tests them."""


class Subject(NamedTuple):
    reader: ObjectReader
    value: Value
    text: Callable[[Value], Awaitable[str]]
    """Words a part of the value."""
    max_chars: int

    async def part(self, *path: str) -> str:
        return await self.text(await self.reader.field(self.value, *path))

    async def called(self, member: str) -> str:
        result = await self.reader.call(self.value, member)
        return "" if result.is_null else unquoted(result.text) if result.type == "string" else result.text


Summary = Callable[[Subject], Awaitable[str | None]]


async def _characters(it: Subject, length: int, first: Callable[[int], str]) -> str:
    """`first` gives the member that copies out that many characters."""
    if length < 0:
        raise ValueError(length)
    start = await it.reader.call(it.value, first(min(length, it.max_chars)))
    return string_text((await whole_string(it.reader, start)).characters, it.max_chars, length)


async def _builder(it: Subject) -> str:
    fields = await it.reader.fields(it.value, "m_ChunkLength", "m_ChunkOffset")
    length = int(fields["m_ChunkLength"].text) + int(fields["m_ChunkOffset"].text)
    return await _characters(it, length, lambda count: f"ToString(0, {count})")


async def _span(it: Subject) -> str | None:
    if type_arguments(it.value.type) != ["char"]:
        return None
    return await _characters(it, int(await it.part("_length")), lambda count: f"Slice(0, {count}).ToString()")


async def _json(it: Subject) -> str:
    if (await it.reader.field(it.value, "_parent")).is_null:
        return "undefined"
    return await json_line(it, "GetRawText()")


async def json_line(it: Subject, member: str) -> str:
    length = int(await it.called(f"{member}.get_Length()"))
    start = await it.called(f"{member}.Substring(0, {min(length, it.max_chars)})")
    # JSON has line breaks only between its tokens.
    line = " ".join(each.strip() for each in start.split("\n"))
    return line if length <= it.max_chars else f"{line}… (length {length})"


async def _json_document(it: Subject) -> str:
    return await _json(it._replace(value=await it.reader.call(it.value, "RootElement")))


async def _task(it: Subject) -> str:
    flags = int(await it.part("m_stateFlags"))
    status = next((name for bit, name in _TASK_STATES.items() if flags & bit), "Created")
    if status == "Faulted":
        thrown = await it.reader.field(it.value, "m_contingentProperties", "m_exceptionsHolder", "m_faultExceptions")
        (first,) = await it.reader.elements(await it.reader.field(thrown, "_items"), 0, 1)
        return f"Task {{ Faulted, {await it.text(await it.reader.field(first, '_exception'))} }}"
    result = (await it.reader.fields(it.value, "m_result")).get("m_result") if status == "RanToCompletion" else None
    has_result = result and not result.type.endswith("VoidTaskResult")
    return f"Task {{ {status}" + (f", Result = {await it.text(result)} }}" if result and has_result else " }")


async def _value_task(it: Subject) -> str | None:
    fields = await it.reader.fields(it.value, "_obj", "_result")
    if not fields["_obj"].is_null:
        is_task = "System.Threading.Tasks.Task" in (await it.reader.layout(fields["_obj"])).names
        return "Value" + await _task(it._replace(value=fields["_obj"])) if is_task else None
    result = f", Result = {await it.text(fields['_result'])}" if "_result" in fields else ""
    return f"ValueTask {{ RanToCompletion{result} }}"


async def _lazy(it: Subject) -> str:
    is_created = (await it.reader.field(it.value, "_state")).is_null
    return f"Lazy {{ Value = {await it.part('_value')} }}" if is_created else "Lazy { no value yet }"


async def _cancellation(it: Subject) -> str:
    return f"CancellationToken {{ IsCancellationRequested = {await it.called('IsCancellationRequested')} }}"


async def _exception(it: Subject) -> str:
    message = await it.reader.field(it.value, "_message")
    return short_type(it.value.type) + ("" if message.is_null else f": {unquoted(message.text)[:_MAX_MESSAGE_CHARS]}")


async def _printed(it: Subject) -> str:
    return (await it.called("ToString()"))[: it.max_chars]


async def _type(it: Subject) -> str:
    return f"typeof({await _printed(it)})"


async def _request(it: Subject) -> str:
    target = [await it.called(f"{part}.Value") for part in ("PathBase", "Path", "QueryString")]
    return f"{await it.called('Method')} {''.join(target)}"[: it.max_chars]


async def _response(it: Subject) -> str:
    return f"StatusCode = {await it.called('StatusCode')}"


async def _context(it: Subject) -> str:
    request, response = [it._replace(value=await it.reader.field(it.value, name)) for name in ("_request", "_response")]
    return f"{await _request(request)}, {await _response(response)}"


async def _option(it: Subject) -> str:
    return f"Some({await it.part('value')})"


async def _value_option(it: Subject) -> str:
    return f"ValueSome({await it.part('item')})" if await it.part("_tag") == "1" else "ValueNone"


async def _result(it: Subject) -> str:
    is_ok = await it.part("_tag") == "0"
    return f"Ok({await it.part('resultValue')})" if is_ok else f"Error({await it.part('errorValue')})"


SUMMARIES: dict[str, Summary] = {
    f"{_HTTP}.DefaultHttpContext": _context,
    f"{_HTTP}.DefaultHttpRequest": _request,
    f"{_HTTP}.DefaultHttpResponse": _response,
    "Microsoft.FSharp.Core.FSharpOption`1": _option,
    "Microsoft.FSharp.Core.FSharpResult`2": _result,
    "Microsoft.FSharp.Core.FSharpValueOption`1": _value_option,
    "System.Exception": _exception,
    "System.Lazy`1": _lazy,
    "System.RuntimeType": _type,
    "System.Text.Json.JsonDocument": _json_document,
    "System.Text.Json.JsonElement": _json,
    "System.Text.StringBuilder": _builder,
    "System.Threading.CancellationToken": _cancellation,
    "System.Threading.Tasks.Task": _task,
    **dict.fromkeys(("System.Threading.Tasks.ValueTask", "System.Threading.Tasks.ValueTask`1"), _value_task),
    **dict.fromkeys(("System.Span`1", "System.ReadOnlySpan`1", "System.Memory`1", "System.ReadOnlyMemory`1"), _span),
    **dict.fromkeys(("System.Half", "System.Int128", "System.UInt128", "System.Version"), _printed),
    **dict.fromkeys(("System.Numerics.BigInteger", "System.Text.Json.Nodes.JsonValue"), _printed),
}

MAIN_GETTERS = {
    f"{_HTTP}.DefaultHttpContext": ("Request", "Response", "Items", "User", "TraceIdentifier"),
    f"{_HTTP}.DefaultHttpRequest": (
        *("Method", "Scheme", "Host", "PathBase", "Path", "QueryString", "Protocol"),
        *("Headers", "Query", "RouteValues", "ContentType"),
    ),
    f"{_HTTP}.DefaultHttpResponse": ("StatusCode", "Headers", "HasStarted"),
}
"""Getters that are listed first and always run, since these objects keep nothing in fields of their own."""
