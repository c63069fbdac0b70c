"""Values that we can work with ourselves, where netcoredbg fails or is wrong."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.values.objects import Value
from clrscope.handlers.types.csharp.literals import quoted
from clrscope.handlers.types.definitions import TypeDef

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
NULL = Value("", "object", "null", expression="null")

_INTEGERS = ("sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong")
_SUFFIXES = {"uint": "U", "long": "L", "ulong": "UL", "float": "F", "double": "D", "decimal": "M"}
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def constant(value: bool | int | str, type_name: str | None = None) -> Value:
    if isinstance(value, bool):
        return Value("", "bool", str(value).lower(), expression=str(value).lower())
    if isinstance(value, int):
        return Value("", type_name or "int", str(value), expression=f"({value})")
    if type_name == "char":
        return Value("", "char", f"{ord(value)} " + quoted(value, "'"), expression=quoted(value, "'"))
    return Value("", "string", quoted(value), expression=quoted(value))


def simple_literal(text: str) -> Value | None:
    """The commonest literals, which then need no request."""
    if text in ("null", "true", "false"):
        return NULL if text == "null" else constant(text == "true")
    if re.fullmatch(r"[0-9]{1,9}", text):
        return constant(int(text))
    return constant(unquoted(text)) if text.startswith('"') and not re.search(r"\\[xU]", text) else None


def exact(value: Value) -> bool | int | Decimal | str | None:
    """None unless its text is its whole value. That of a float is rounded."""
    kind = value.type.removesuffix("?")
    if value.is_null or value.is_object or value.text == "<error>":
        return None
    if kind in _INTEGERS or kind == "char":
        return int(value.text.partition(" ")[0])
    if kind == "decimal":
        return Decimal(value.text)
    if kind == "bool":
        return value.text == "true"
    return unquoted(value.text) if kind == "string" else None


def operand_text(value: Value) -> str:
    """How to hand the value back to netcoredbg: as a literal if possible, so that nothing runs twice."""
    kind = value.type.removesuffix("?")
    if value.is_null or (kind == "bool" and not value.is_object):
        return value.text
    if isinstance(text := exact(value), str):
        return quoted(text)
    if kind == "char" and not value.is_object:
        return value.text.partition(" ")[2]
    is_rounded = kind in ("float", "double") and not value.type.endswith("?")
    if (kind == "int" or kind in _SUFFIXES) and not is_rounded and _NUMBER.fullmatch(value.text):
        return f"({value.text}{_SUFFIXES.get(kind, '')})"
    return f"({value.text})" if value.type.endswith("?") and kind in _INTEGERS else value.expression


def enum_members(definition: TypeDef) -> dict[str, int]:
    constants = ((each.name, each.constant.value) for each in definition.fields if each.constant)
    return {name: value for name, value in constants if isinstance(value, int)}


def enum_number(value: Value, definition: TypeDef) -> int | None:
    """netcoredbg prints `A`, `A | B` or a number."""
    members, number = enum_members(definition), 0
    for part in value.text.split(" | "):
        if part not in members and not re.fullmatch(r"-?[0-9]+", part):
            return None
        number |= members[part] if part in members else int(part)
    return number


def enum_value(number: int, definition: TypeDef) -> Value:
    members = enum_members(definition)
    names = [name for name, each in members.items() if each == number][:1]
    flags = [name for name, each in members.items() if each and each & (each - 1) == 0 and number & each]
    if not names and sum(members[name] for name in flags) == number:
        names = flags
    type_name = definition.name.full.replace("+", ".")
    expression = f"{type_name}.{names[0]}" if len(names) == 1 else str(number)
    return Value("", type_name, " | ".join(names) or str(number), expression=expression, is_returned=True)
