"""The whole number, where netcoredbg's text loses part of it.

It prints one digit too few of a floating-point number, and 32 bits of an enum or `nint`.
"""

import math
import struct

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.metadata.constants import shortest_single
from clrscope.handlers.types.csharp.literals import enum_text, real_text
from clrscope.handlers.types.csharp.type_text import KEYWORDS

_NEIGHBOURS = 8
"""More than can share one text, on each side."""
_FORMATS = {"double": ("<d", "<q", ".16g", "D"), "float": ("<f", "<i", ".8g", "F")}
_LARGEST = {"double": 1.7976931348623157e308, "float": 3.4028234663852886e38}


async def scalar_text(reader: ObjectReader, value: Value) -> str:
    """For a value that is neither an object nor a string."""
    kind = value.type.removesuffix("?")
    if value.text == "<error>":
        return "<unavailable>"
    if value.is_null:
        return "None" if kind.startswith("Microsoft.FSharp.Core.FSharpOption<") else "null"
    if kind.endswith("*"):
        return f"<pointer to {value.text}>"
    if kind in _FORMATS:
        with falling_back(ValueError):
            return await _real_text(reader, value, kind)
    if kind in ("IntPtr", "UIntPtr"):
        return f"{value.text} (low 32 bits)"
    return await _enum_text(reader, value) if value.reference and kind not in KEYWORDS.values() else value.text


async def _real_text(reader: ObjectReader, value: Value, kind: str) -> str:
    if "n" in value.text:
        return real_text(float(value.text.partition("(")[0]))
    candidates = _printed_as(value.text, kind)
    if len(candidates) > 1 and value.path and not await reader.is_opaque(value):
        # netcoredbg subtracts exactly, and the difference of neighbours has few digits.
        operand = value.path + (".GetValueOrDefault()" if value.type.endswith("?") else "")
        with falling_back(RefusedError):
            difference = await reader.evaluate(f"{operand} - {candidates[0]!r}{_FORMATS[kind][3]}", value.frame)
            found = candidates[0] + float(difference.text)
            candidates = [each for each in candidates if abs(each - found) < abs(candidates[1] - candidates[0]) / 4]
    if len(candidates) == 1:
        return _shortest(candidates[0], kind)
    return "≈" + real_text(float(value.text), digits=17)


def _printed_as(text: str, kind: str) -> list[float]:
    """Every number of that type that has this text."""
    real, integer, precision, _ = _FORMATS[kind]
    number = float(text)
    if number == 0:
        return [number]
    (bits,) = struct.unpack(integer, struct.pack(real, min(abs(number), _LARGEST[kind])))
    near = range(max(bits - _NEIGHBOURS, 1), bits + _NEIGHBOURS + 1)
    numbers = (math.copysign(struct.unpack(real, struct.pack(integer, each))[0], number) for each in near)
    return [each for each in numbers if format(each, precision) == text]


def _shortest(number: float, kind: str) -> str:
    return real_text(number, digits=17) if kind == "double" else real_text(shortest_single(number), digits=9)


async def _enum_text(reader: ObjectReader, value: Value) -> str:
    lineage = (await reader.type_layout(value.type)).lineage
    storage = lineage[0].enum_storage if lineage else None
    if storage is None or not (storage.name.full.endswith("64") or value.text.isdigit()):
        return value.text
    (number,) = await reader.children(value.reference, value.frame, 0, 1)
    return enum_text(int(number.text), "", lineage[0]).replace(".", "").removeprefix("()")
