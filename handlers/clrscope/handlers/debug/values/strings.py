"""The whole of a string. netcoredbg prints one up to its first NUL, and only the program can tell its length."""

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.debug.values.scalars import utf16_length

MAX_MEASURED_PARTS = 30
"""At one stop. Each takes 10 ms or more."""


async def whole_string(reader: ObjectReader, value: Value) -> str:
    text = unquoted(value.text)
    if value.path and value.sighting not in reader.whole_strings:
        whole = None
        with falling_back(RefusedError, KeyError, ValueError):
            length = int((await reader.call(value, "get_Length()")).text)
            whole = await _with_nuls(reader, value, text, length) if length > utf16_length(text) else text
        reader.whole_strings[value.sighting] = whole
    return reader.whole_strings.get(value.sighting) or text


async def part_string(reader: ObjectReader, value: Value) -> str:
    """For one of the many inside a summary. It is not measured again while it prints as it did when it was whole."""
    text, place = unquoted(value.text), hash((value.path, value.text))
    if value.sighting not in reader.whole_strings and (
        reader.uncut_parts.get(place) or len(reader.whole_strings) >= MAX_MEASURED_PARTS
    ):
        return text
    with reader.uncharged():  # Or a summary would be shorter the first time, and then count as changed.
        whole = await whole_string(reader, value)
    reader.uncut_parts[place] = reader.whole_strings.get(value.sighting) == text
    return whole


async def _with_nuls(reader: ObjectReader, value: Value, start: str, length: int) -> str:
    # A NUL is where two copies with different stand-ins differ.
    first, second = [unquoted((await reader.call(value, f"Replace('\\0', '{each}')")).text) for each in "ab"]
    text = "".join(one if one == other else "\0" for one, other in zip(first, second, strict=True))
    if utf16_length(text) == length - 1:  # It ends in the first half of a surrogate pair.
        text += chr(int((await reader.call(value, f"get_Chars({length - 1}) + 0")).text))
    return text if text.startswith(start) else start
