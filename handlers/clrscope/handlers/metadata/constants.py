"""Values of primitive types, as constants and attribute arguments store them."""

import math
import struct
from decimal import Decimal
from typing import NamedTuple

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf16
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import OBJECT, PRIMITIVES, STRING, NamedType

Scalar = bool | int | float | str | Decimal | None

_LAYOUTS = {PRIMITIVES[code].name.full: layout for code, layout in enumerate("?HbBhHiIqQfd", 2)}
_NULL_REFERENCE = 0x12


class Constant(NamedTuple):
    type: NamedType
    """Tells a char from a string, and a float from a double."""
    value: Scalar


def is_scalar(primitive: NamedType) -> bool:
    return primitive.name.full in _LAYOUTS


def read_scalar(reader: BlobReader, primitive: NamedType) -> Scalar:
    layout = _LAYOUTS.get(primitive.name.full)
    if layout is None:
        raise MalformedError(f"a constant has the type {primitive.name.full}")
    value: bool | int | float = reader.unpack(layout)[0]
    if primitive.name.full == "System.Char":
        return chr(int(value))
    return shortest_single(value) if layout == "f" else value


def shortest_single(value: float) -> float:
    """0.1 instead of 0.10000000149011612: the fewest digits that give the same 32 bits."""
    if math.isfinite(value):
        for digits in range(1, 10):
            short = float(f"{value:.{digits}g}")
            try:
                if struct.pack("<f", short) == struct.pack("<f", value):
                    return short
            except OverflowError:  # Rounded up past the largest float.
                continue
    return value


def read_constant(module: Module, owner: int) -> Constant | None:
    """The Constant row of a field, parameter or property."""
    table = module.tables[TableId.Constant]
    for row in table.children("Parent", owner):
        code, data = table["Type"][row], module.heaps.blob(table["Value"][row])
        if code == _NULL_REFERENCE:
            return Constant(OBJECT, None)
        primitive = PRIMITIVES.get(code, OBJECT)
        value = decode_utf16(data) if primitive == STRING else read_scalar(BlobReader(data), primitive)
        return Constant(primitive, value)
    return None
