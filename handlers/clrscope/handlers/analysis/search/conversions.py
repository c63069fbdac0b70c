"""Whether a value of one type may be used as another, where a generic parameter stands for any type."""

from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.typesigs import (
    OBJECT,
    ArrayType,
    GenericParameter,
    NamedType,
    TypeName,
    TypeSig,
    parts,
    substitute,
    system_type,
)
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import Supertype, supertypes

_VECTOR_INTERFACES = ("IList`1", "ICollection`1", "IReadOnlyList`1", "IReadOnlyCollection`1", "IEnumerable`1")
_MAX_VARIANCE_DEPTH = 4
"""Subtyping with variance need not end, and real types do not nest it deeply."""


def ancestry(assembly: Assembly, start: TypeSig, definition: TypeDef | None = None) -> list[Supertype]:
    """A named type itself, then all that it converts to by reference or by boxing, nearest first."""
    if isinstance(start, ArrayType):
        names = (TypeName.top_level("System.Collections.Generic", name) for name in _VECTOR_INTERFACES)
        interfaces = [NamedType(name, (start.element,)) for name in names if not start.rank]
        own = [Supertype(each, assembly.resolve(each)) for each in interfaces]
        return [*own, *ancestry(assembly, system_type("Array"))]
    if not isinstance(start, NamedType):
        return []
    definition = definition or assembly.resolve(start)
    found = [Supertype(start, definition)]
    for declared, above in supertypes(definition) if definition else ():
        bound = substitute(declared, start.arguments)
        if isinstance(bound, NamedType) and bound != OBJECT:
            found.append(Supertype(bound, above))
    return found if start == OBJECT else [*found, Supertype(OBJECT, None)]


def may_be_same(left: TypeSig, right: TypeSig) -> bool:
    if isinstance(left, GenericParameter) or isinstance(right, GenericParameter):
        return True
    if type(left) is not type(right) or len(parts(left)) != len(parts(right)):
        return False
    if isinstance(left, NamedType) and isinstance(right, NamedType) and left.name != right.name:
        return False
    if isinstance(left, ArrayType) and isinstance(right, ArrayType) and left.rank != right.rank:
        return False
    return all(map(may_be_same, parts(left), parts(right)))


def may_stand_for(assembly: Assembly, source: Supertype, target: TypeSig, depth: int = 0) -> bool:
    """Whether `target` is the same generic type, with arguments that are the same or that variance allows."""
    if not isinstance(target, NamedType) or target.name != source.type.name:
        return False
    parameters = source.definition.type_parameters if source.definition else []
    for position, (given, wanted) in enumerate(zip(source.type.arguments, target.arguments, strict=False)):
        variance = parameters[position].variance if position < len(parameters) else 0
        if variance == GenericFlags.CONTRAVARIANT:
            given, wanted = wanted, given
        if not may_be_same(given, wanted) and not (variance and _may_widen(assembly, given, wanted, depth + 1)):
            return False
    return True


def _may_widen(assembly: Assembly, source: TypeSig, target: TypeSig, depth: int) -> bool:
    if isinstance(source, NamedType) and source.is_value_type:
        return False
    if depth > _MAX_VARIANCE_DEPTH:
        return True
    above = ancestry(assembly, source)
    is_incomplete = any(each.definition is None and each.type != OBJECT for each in above)
    return is_incomplete or any(may_stand_for(assembly, each, target, depth) for each in above)
