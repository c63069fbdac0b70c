"""Constants as C# writes them."""

import math
import unicodedata
from decimal import Decimal

from clrscope.handlers.metadata.constants import Constant
from clrscope.handlers.metadata.typesigs import GenericParameter, NamedType, TypeSig, is_named, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import identifier, type_text
from clrscope.handlers.types.definitions import TypeDef

_ESCAPES = {
    "\\": "\\\\",
    "\0": "\\0",
    "\a": "\\a",
    "\b": "\\b",
    "\f": "\\f",
    "\n": "\\n",
    "\r": "\\r",
    "\t": "\\t",
    "\v": "\\v",
}
_UNPRINTABLE = ("Cc", "Cn", "Cs", "Zl", "Zp")
_ALL_BITS = 2**64 - 1


def quoted(text: str, quote: str = '"') -> str:
    return quote + "".join(f"\\{each}" if each == quote else _escaped(each) for each in text) + quote


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character) not in _UNPRINTABLE:
        return character
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"


def literal(constant: Constant) -> str:
    value = constant.value
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        if is_named(constant.type, "System.DateTime"):
            return f"DateTime.Parse({quoted(value)})"
        return quoted(value, "'" if is_named(constant.type, "System.Char") else '"')
    if isinstance(value, float):
        return real_text(value, digits=7 if is_named(constant.type, "System.Single") else 15)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def real_text(value: float, digits: int = 15) -> str:
    """.NET's round-trip format, which turns to exponents beyond `digits` places."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    number = Decimal(repr(value)).normalize()
    exponent = number.adjusted()
    if -5 < exponent < max(digits, len(number.as_tuple().digits)):
        return f"{number:f}"
    return f"{number.scaleb(-exponent):f}E{exponent:+03d}"


def value_text(constant: Constant, declared: TypeSig, assembly: Assembly) -> str:
    """A constant in a place of the declared type: an enum's member by name, `default` for a struct."""
    declared = without_ref(declared)
    is_struct = isinstance(declared, NamedType) and declared.is_value_type
    if isinstance(declared, NamedType) and is_named(declared, "System.Nullable`1") and declared.arguments:
        declared, is_struct = declared.arguments[0], False
    if constant.value is None:
        return "default" if is_struct or isinstance(declared, GenericParameter) else "null"
    may_be_enum = isinstance(declared, NamedType) and declared.is_value_type and declared != constant.type
    if not may_be_enum or type(constant.value) is not int:
        return literal(constant)
    definition = assembly.resolve(declared)
    if definition and not definition.enum_storage:
        return literal(constant)
    return enum_text(constant.value, type_text(declared), definition)


def enum_text(value: int, type_name: str, definition: TypeDef | None) -> str:
    """A cast where no member fits, or where the enum's assembly is missing."""
    members = [
        (field.constant.value & _ALL_BITS, field.name)
        for field in (definition.fields if definition else ())
        if field.constant and isinstance(field.constant.value, int)
    ]
    # Largest first, and by name among equals, as Roslyn picks them.
    members.sort(key=lambda member: (-_signed(member[0]), member[1]))
    remaining = value & _ALL_BITS
    names = [name for bits, name in members if bits == remaining][:1]
    if not names and definition and definition.has_attribute(known.FLAGS):
        for bits, name in members:
            if bits and bits & remaining == bits:
                names.insert(0, name)
                remaining -= bits
        names = [] if remaining else names
    if names:
        return " | ".join(f"{type_name}.{identifier(name)}" for name in names)
    return f"({type_name}){value}"


def _signed(bits: int) -> int:
    return bits - 2**64 if bits >> 63 else bits
