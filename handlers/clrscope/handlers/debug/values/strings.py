"""The whole of a string that netcoredbg has printed, which it does only up to the first NUL."""

from dataclasses import replace

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.string_probes import StringProbes
from clrscope.handlers.debug.adapter.text import utf16_length
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.types.csharp.literals import quoted

MAX_MEASURED_PARTS = 30
"""At one stop. Each takes 10 ms or more."""


async def whole_string(reader: ObjectReader, value: Value) -> Value:
    """With its `length`, unless no code can run."""
    if value.length is not None or not value.path:
        return value
    if value.sighting not in reader.whole_strings:
        whole, probes = value, StringProbes(reader.adapter, value.path, value.frame)
        with falling_back(RefusedError, ValueError):
            length = await probes.length()
            is_cut = length > utf16_length(value.characters)
            whole = replace(value, text=quoted(await probes.start(length)) if is_cut else value.text, length=length)
        reader.whole_strings[value.sighting] = whole
    return reader.whole_strings[value.sighting]


async def part_string(reader: ObjectReader, value: Value) -> Value:
    """For one of the many inside a summary. It is not measured again while it prints as it did when it was whole."""
    place = hash((value.path, value.text))
    if value.sighting not in reader.whole_strings and (
        reader.uncut_parts.get(place) or len(reader.whole_strings) >= MAX_MEASURED_PARTS
    ):
        return value
    whole = await whole_string(reader, value)
    reader.uncut_parts[place] = whole.length is not None and whole.text == value.text
    return whole
