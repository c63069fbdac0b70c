"""Base types and interfaces, with type arguments carried through."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, substitute, walk
from clrscope.handlers.types.definitions import TypeDef

_MAX_PARTS = 1000
"""`I<T> : I<(T, T)>` would double at every step."""


class Supertype(NamedTuple):
    type: NamedType
    """In terms of the first type's own parameters: `List<Order>`, not `List<T>`."""
    definition: TypeDef | None
    """None if its assembly is missing, so that what lies above it is unknown."""


def _above(below: Supertype, owner: TypeDef, declared: NamedType) -> Supertype:
    bound = substitute(declared, below.type.arguments)
    assert isinstance(bound, NamedType)
    if any(islice(walk(bound), _MAX_PARTS, None)):
        raise MalformedError(f"the supertypes of {owner.name.full} grow without end")
    return Supertype(bound, owner.assembly.resolve(declared))


def base_chain(start: TypeDef) -> list[Supertype]:
    """Nearest first."""
    chain = [Supertype(start.signature, start)]
    while (owner := chain[-1].definition) and owner.base_type:
        if len(chain) > MAX_NESTING:
            raise MalformedError(f"the base types of {start.name.full} form a cycle")
        chain.append(_above(chain[-1], owner, owner.base_type))
    return chain[1:]


def direct_interfaces(below: Supertype) -> list[Supertype]:
    owner = below.definition
    return [_above(below, owner, declared) for declared in owner.interfaces] if owner else []


def all_interfaces(start: TypeDef) -> list[Supertype]:
    """Those listed by the type, by its bases, and by those interfaces in turn."""
    found: dict[NamedType, Supertype] = {}
    level = [Supertype(start.signature, start), *base_chain(start)]
    for _ in range(MAX_NESTING):
        reached = {each.type: each for below in level for each in direct_interfaces(below) if each.type not in found}
        found |= reached
        level = list(reached.values())
        if not level:
            return list(found.values())
        if len(found) > _MAX_PARTS:
            break
    raise MalformedError(f"the interfaces of {start.name.full} grow without end")


def supertypes(start: TypeDef) -> list[Supertype]:
    return [*base_chain(start), *all_interfaces(start)]


def ancestors(start: TypeDef, depth: int = 0) -> frozenset[TypeDef] | None:
    """The definitions of `supertypes`, far more cheaply. None if one is missing."""
    known, listed = start.assembly.derived(_ancestors_by_tokens), start.supertype_tokens
    if listed not in known:
        if depth > MAX_NESTING:
            raise MalformedError(f"the base types or interfaces of {start.name.full} form a cycle")
        found: set[TypeDef] = set()
        for token in filter(None, listed):
            direct = start.assembly.named_type(token)
            above = ancestors(direct, depth + 1) if direct else None
            if direct is None or above is None:
                return known.setdefault(listed, None)
            found |= above
            found.add(direct)
        known[listed] = frozenset(found)
    return known[listed]


def _ancestors_by_tokens(_: object) -> dict[tuple[int, ...], frozenset[TypeDef] | None]:
    return {}


def missing_assemblies(start: TypeDef) -> Iterator[str]:
    """Where the supertypes that could not be resolved were meant to be."""
    return (each.type.name.assembly for each in supertypes(start) if not each.definition and each.type.name.assembly)


def derives_from(definition: TypeDef, name: TypeName) -> bool:
    """Whether a base type or an interface, however far up, is any construction of the named type."""
    return any(each.type.name == name for each in supertypes(definition))
