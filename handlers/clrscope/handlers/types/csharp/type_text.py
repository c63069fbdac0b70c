"""The two spellings of a type: C#, and the full name."""

from collections.abc import Callable, Sequence

from clrscope.handlers.metadata.typesigs import (
    ArrayType,
    ByRefType,
    FunctionPointerType,
    GenericParameter,
    NamedType,
    PointerType,
    TypeSig,
    is_named,
)
from clrscope.handlers.types import known
from clrscope.handlers.types.annotations import tuple_elements

KEYWORDS = {
    "System.Void": "void",
    "System.Boolean": "bool",
    "System.Char": "char",
    "System.SByte": "sbyte",
    "System.Byte": "byte",
    "System.Int16": "short",
    "System.UInt16": "ushort",
    "System.Int32": "int",
    "System.UInt32": "uint",
    "System.Int64": "long",
    "System.UInt64": "ulong",
    "System.Single": "float",
    "System.Double": "double",
    "System.Decimal": "decimal",
    "System.String": "string",
    "System.Object": "object",
}
_RESERVED_WORDS = (
    "abstract as base break case catch checked class const continue default delegate do else enum event "
    "explicit extern false finally fixed for foreach goto if implicit in interface internal is lock namespace "
    "new null operator out override params private protected public readonly ref return sealed sizeof "
    "stackalloc static struct switch this throw true try typeof unchecked unsafe using virtual volatile while"
)
_RESERVED = frozenset([*KEYWORDS.values(), *_RESERVED_WORDS.split()])
_CONVENTIONS = {1: "Cdecl", 2: "Stdcall", 3: "Thiscall", 4: "Fastcall"}
_UNMANAGED_CONVENTION = 9


def identifier(name: str) -> str:
    return f"@{name}" if name in _RESERVED else name


def split_arity(name: str) -> tuple[str, int]:
    """``List`1`` gives List and 1."""
    stem, tick, count = name.rpartition("`")
    return (stem, int(count)) if tick and count.isascii() and count.isdigit() and len(count) < 5 else (name, 0)


def nesting(signature: NamedType) -> list[tuple[str, Sequence[TypeSig]]]:
    """Each enclosing type's name with its share of the type arguments."""
    levels: list[tuple[str, Sequence[TypeSig]]] = []
    used = 0
    for depth, part in enumerate(signature.name.path, 1):
        name, arity = split_arity(part)
        share = signature.arguments[used : None if depth == len(signature.name.path) else used + arity]
        levels.append((name if share or not arity else part, share))
        used += len(share)
    return levels


def _generic_path(signature: NamedType, separator: str, spell: Callable[[TypeSig], str]) -> str:
    return separator.join(
        f"{name}<{', '.join(map(spell, arguments))}>" if arguments else name for name, arguments in nesting(signature)
    )


def _rank(array: ArrayType) -> str:
    return "[*]" if array.rank == 1 else f"[{',' * (array.rank - 1)}]"


def _parameter_name(parameter: GenericParameter) -> str:
    return parameter.name or f"{'!!' if parameter.of_method else '!'}{parameter.index}"


def type_text(signature: TypeSig) -> str:
    """C#, with no namespaces: `Dictionary<string, int?>.Enumerator`."""
    mark = "?" if signature.traits.is_nullable else ""
    if isinstance(signature, NamedType):
        return _named_text(signature) + mark
    if isinstance(signature, GenericParameter):
        return identifier(_parameter_name(signature)) + mark
    if isinstance(signature, ArrayType):
        # C# writes the outermost rank first, and starts again after each `?`.
        ranks, element = _rank(signature), signature.element
        while isinstance(element, ArrayType) and not element.traits.is_nullable:
            ranks, element = ranks + _rank(element), element.element
        return type_text(element) + ranks + mark
    if isinstance(signature, PointerType):
        return type_text(signature.element) + "*"
    if isinstance(signature, ByRefType):
        return "ref " + type_text(signature.element)
    return _function_pointer_text(signature)


def _named_text(signature: NamedType) -> str:
    if signature.traits.is_dynamic:
        return "dynamic"
    if signature.traits.is_native_integer:
        return "nint" if is_named(signature, "System.IntPtr") else "nuint"
    if keyword := KEYWORDS.get(signature.name.full):
        return keyword
    if not signature.arguments:
        return identifier(".".join(signature.name.path))
    if is_named(signature, "System.Nullable`1"):
        return type_text(signature.arguments[0]) + "?"
    if len(elements := tuple_elements(signature)) > 1:
        names = signature.traits.tuple_names or (None,) * len(elements)
        items = (
            f"{type_text(e)} {identifier(n)}" if n else type_text(e) for e, n in zip(elements, names, strict=False)
        )
        return f"({', '.join(items)})"
    return identifier(_generic_path(signature, ".", type_text))


def _function_pointer_text(pointer: FunctionPointerType) -> str:
    signature = pointer.signature
    modifiers = [modifier.name for modifier in signature.return_type.traits.modifiers]
    prefix = known.CALLING_CONVENTION_PREFIX
    names = [name.removeprefix(prefix) for name in modifiers if name.startswith(prefix)]
    if signature.convention in _CONVENTIONS:
        names = [_CONVENTIONS[signature.convention]]
    is_unmanaged = signature.convention in (*_CONVENTIONS, _UNMANAGED_CONVENTION)
    convention = (" unmanaged" + (f"[{', '.join(names)}]" if names else "")) if is_unmanaged else ""
    types = [
        *(_passed(each, "in") for each in signature.parameters),
        _passed(signature.return_type, "ref readonly"),
    ]
    return f"delegate*{convention}<{', '.join(types)}>"


def _passed(signature: TypeSig, read_only: str) -> str:
    """A function pointer has no Param rows, so modifiers carry the kind of reference."""
    if isinstance(signature, ByRefType):
        for modifier, keyword in (
            (known.IN, read_only),
            (known.OUT, "out"),
            (known.REQUIRES_LOCATION, "ref readonly"),
        ):
            if signature.traits.has_modifier(modifier):
                return f"{keyword} {type_text(signature.element)}"
    return type_text(signature)


def full_name(signature: TypeSig) -> str:
    """With namespaces and no C# shorthand: `Ns.Outer<System.Int32>+Inner`. Every tool accepts it back."""
    if isinstance(signature, NamedType):
        if not signature.arguments:
            return signature.name.full
        path = _generic_path(signature, "+", full_name)
        return f"{signature.name.namespace}.{path}" if signature.name.namespace else path
    if isinstance(signature, GenericParameter):
        return _parameter_name(signature)
    if isinstance(signature, FunctionPointerType):
        return _function_pointer_text(signature)
    suffix = (
        _rank(signature) if isinstance(signature, ArrayType) else "*" if isinstance(signature, PointerType) else "&"
    )
    return full_name(signature.element) + suffix
