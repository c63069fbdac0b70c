"""Types, constants and names as C# source that means the same wherever it stands."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from clrscope.handlers.metadata.constants import Constant
from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.typesigs import (
    OBJECT,
    ArrayType,
    ByRefType,
    GenericParameter,
    NamedType,
    PointerType,
    TypeSig,
    is_named,
)
from clrscope.handlers.types.annotations import tuple_elements
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.literals import literal
from clrscope.handlers.types.csharp.type_text import KEYWORDS, nesting
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.made_names import without_file_prefix

_PRINTED_NAME = re.compile(r"(?:<(?:<[^<>]*>|[^<>])*>)?[^<>.,\[\]?*() ]+")
_NATIVE = {"IntPtr": "nint", "UIntPtr": "nuint"}
_SPECIAL_REALS = {"nan": "double.NaN", "inf": "double.PositiveInfinity", "-inf": "double.NegativeInfinity"}


def escaped(name: str) -> str:
    """As `Names.Escaped` in roslyn/ has it."""
    return f"@{name}" if name.isidentifier() else f"__name_{name.encode('utf-8', 'replace').hex().upper()}"


def dotted(namespace: str) -> str:
    return ".".join(map(escaped, namespace.split("."))) if namespace else ""


def spelt(signature: TypeSig, own: Assembly) -> str:
    if signature.traits.is_dynamic:
        return "dynamic"
    if isinstance(signature, GenericParameter):
        return escaped(signature.name)
    if isinstance(signature, ArrayType):
        ranks = ""
        element: TypeSig = signature
        while isinstance(element, ArrayType):  # C# writes the outermost rank first.
            ranks, element = f"{ranks}[{',' * (element.rank - 1)}]", element.element
        return spelt(element, own) + ranks
    if isinstance(signature, PointerType | ByRefType):
        return spelt(signature.element, own) + "*" * isinstance(signature, PointerType)
    if not isinstance(signature, NamedType):
        return "void*"
    if keyword := KEYWORDS.get(signature.name.full):
        return keyword
    if signature.traits.tuple_names and len(elements := tuple_elements(signature)) > 1:
        named = zip(elements, signature.traits.tuple_names, strict=False)
        return f"({', '.join(f'{spelt(each, own)} {escaped(name) if name else str()}' for each, name in named)})"
    levels = [
        escaped(without_file_prefix(name)) + (f"<{', '.join(spelt(each, own) for each in share)}>" if share else "")
        for name, share in nesting(signature)
    ]
    root = "__own" if signature.name.assembly == own.name else "global"
    return f"{root}::{'.'.join(filter(None, [dotted(signature.name.namespace), *levels]))}"


def respelt(printed: str) -> str:
    """From a type as netcoredbg prints it."""
    parts, position = [], 0
    while position < len(printed):
        starts_name = position == 0 or printed[position - 1] in "<. "
        if starts_name and (match := _PRINTED_NAME.match(printed, position)):
            name, is_first = match[0], position == 0 or printed[position - 1] != "."
            if is_first and (name in KEYWORDS.values() or name in _NATIVE):
                parts.append(_NATIVE.get(name, name))
            else:
                parts.append("global::" * is_first + escaped(without_file_prefix(name)))
            position = match.end()
        else:
            parts.append(printed[position])
            position += 1
    return "".join(parts)


def printed_arguments(printed: str) -> list[str]:
    """All type arguments in a frame's name, outermost type first."""
    arguments, depth, current = [], 0, ""
    for character in respelt(printed.removesuffix("()").replace("..", ".")):
        depth -= character == ">"
        if (depth == 1 and character == ",") or (depth == 0 and character == ">"):
            arguments.append(current.strip())
            current = ""
        elif depth:
            current += character
        depth += character == "<"
    return arguments


def constraints(parameters: Sequence[TypeParameter], own: Assembly) -> str:
    clauses = []
    for each in parameters:
        is_struct = bool(each.flags & GenericFlags.VALUE_TYPE)
        texts = ["unmanaged" if each.is_unmanaged else "struct"] if is_struct else []
        texts += ["class"] if each.flags & GenericFlags.REFERENCE_TYPE else []
        texts += [spelt(it, own) for it in each.constraints if it != OBJECT and not is_named(it, "System.ValueType")]
        texts += ["new()"] if each.flags & GenericFlags.DEFAULT_CONSTRUCTOR and not is_struct else []
        clauses += [f"where {escaped(each.name)} : {', '.join(texts)}"] if texts else []
    return " ".join(clauses)


def constant_source(constant: Constant, declared: str) -> str:
    value = constant.value
    if isinstance(value, float):
        is_single = is_named(constant.type, "System.Single")
        text = f"{value!r}{'f' if is_single else 'd'}" if math.isfinite(value) else _SPECIAL_REALS[repr(value)]
    else:
        text = literal(constant) + "m" * isinstance(value, Decimal)
    return f"({declared})({text})"
