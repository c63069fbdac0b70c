"""Puts back what C# keeps in attributes beside a signature: `?`, `dynamic`, `nint` and tuple names.

Each attribute lists one value per part of the type, in the order of a walk from the outside in.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from typing import Any

from clrscope.handlers.metadata.typesigs import (
    OBJECT,
    ArrayType,
    ByRefType,
    GenericParameter,
    NamedType,
    TypeSig,
    is_named,
    map_parts,
    parts,
)
from clrscope.handlers.types import known
from clrscope.handlers.types.entity import Entity

OBLIVIOUS, NOT_NULL, NULLABLE = 0, 1, 2

_NATIVE_INTEGERS = ("System.IntPtr", "System.UIntPtr")
_ANNOTATIONS = frozenset((known.NULLABLE, known.DYNAMIC, known.NATIVE_INTEGER, known.TUPLE_NAMES))
_REST = 7


def annotate(signature: TypeSig, owner: Entity, nullable_context: int) -> TypeSig:
    """`owner` is the field, parameter or other row that carries the attributes."""
    is_annotated = not _ANNOTATIONS.isdisjoint(owner.attributes_by_name())
    if is_annotated or _context_changes(signature, nullable_context):
        nullable = _flags(owner, known.NULLABLE, nullable_context)
        native = _flags(owner, known.NATIVE_INTEGER, owner.assembly.unifies_native_integers)
        dynamic, names = _flags(owner, known.DYNAMIC, False), _flags(owner, known.TUPLE_NAMES, None)
        return _Annotator(nullable, dynamic, native, names).visit(signature)
    return signature


def annotate_local(signature: TypeSig, tuple_names: Iterable[str | None], dynamic: Iterable[bool]) -> TypeSig:
    """A local has no attributes. The PDB keeps these two for it."""
    return _Annotator(iter(()), iter(dynamic), iter(()), iter(tuple_names)).visit(signature)


def _context_changes(signature: TypeSig, nullable_context: int) -> bool:
    """Whether a type with no attribute of its own may still differ from its raw form. Few do."""
    if nullable_context == NULLABLE and _can_be_null(signature):
        return True
    if isinstance(signature, NamedType) and not signature.arguments:
        return signature.name.full in _NATIVE_INTEGERS
    return any(_context_changes(part, nullable_context) for part in parts(signature))


def nullability_of(owner: Entity, nullable_context: int) -> int:
    return int(next(_flags(owner, known.NULLABLE, nullable_context), OBLIVIOUS))


def tuple_elements(signature: TypeSig) -> tuple[TypeSig, ...]:
    """Empty unless this is a ValueTuple. The eighth argument holds the rest of a long one."""
    if not (isinstance(signature, NamedType) and signature.name.full.startswith("System.ValueTuple`")):
        return ()
    if len(signature.arguments) <= _REST:
        return signature.arguments
    rest = tuple_elements(signature.arguments[_REST])
    return signature.arguments[:_REST] + rest if rest else ()


def _flags(owner: Entity, attribute_name: str, absent: object) -> Iterator[Any]:
    """A single argument stands for every part, and no argument means true."""
    attribute = owner.attribute(attribute_name)
    if attribute is None:
        return repeat(absent)
    value = next(iter(attribute.values()), True)
    if isinstance(value, list):
        return (each.value for each in value)
    return repeat(value if isinstance(value, int) else absent)


class _Annotator:
    def __init__(
        self, nullable: Iterator[Any], dynamic: Iterator[Any], native: Iterator[Any], names: Iterator[Any]
    ) -> None:
        self._nullable, self._dynamic, self._native, self._names = nullable, dynamic, native, names

    def visit(self, signature: TypeSig) -> TypeSig:
        for _ in signature.traits.modifiers:
            next(self._dynamic, None)
        changes: dict[str, Any] = {}
        if next(self._dynamic, False) and signature == OBJECT:
            changes["is_dynamic"] = True
        if _has_nullable_flag(signature) and next(self._nullable, OBLIVIOUS) == NULLABLE and _can_be_null(signature):
            changes["is_nullable"] = True
        if isinstance(signature, NamedType):
            if signature.name.full in _NATIVE_INTEGERS and next(self._native, False):
                changes["is_native_integer"] = True
            names = [next(self._names, None) for _ in tuple_elements(signature)]
            if any(names):
                changes["tuple_names"] = tuple(name if isinstance(name, str) else None for name in names)
        visited = map_parts(signature, self.visit)
        return replace(visited, traits=visited.traits._replace(**changes)) if changes else visited


def _has_nullable_flag(signature: TypeSig) -> bool:
    if isinstance(signature, NamedType) and signature.is_value_type:
        return bool(signature.arguments) and not is_named(signature, "System.Nullable`1")
    return not isinstance(signature, ByRefType)


def _can_be_null(signature: TypeSig) -> bool:
    if isinstance(signature, NamedType):
        return not signature.is_value_type
    return isinstance(signature, ArrayType | GenericParameter)
