"""The DbSet<T> properties of Entity Framework contexts."""

from collections.abc import Iterator
from typing import NamedTuple

from clrscope.handlers.analysis.search.inheritance import subtypes_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import PropertyDef

_SET_TYPES = ("Microsoft.EntityFrameworkCore.DbSet`1", "System.Data.Entity.DbSet`1", "System.Data.Entity.IDbSet`1")


class EntitySet(NamedTuple):
    context: TypeDef
    property: PropertyDef
    entity: TypeSig


def is_context_name(name: TypeName) -> bool:
    """DbContext, or one of Microsoft's subclasses such as IdentityDbContext, whose file may be missing."""
    is_theirs = name.namespace.startswith(("Microsoft.", "System.Data.Entity")) and "Entity" in name.namespace
    return is_theirs and name.path[-1].partition("`")[0] in ("DbContext", "IdentityDbContext", "IdentityUserContext")


def entity_sets_in(assembly: Assembly, search: Search) -> Iterator[EntitySet]:
    """The caller decides about non-public ones."""
    for context in subtypes_of(assembly, is_context_name):
        with search.surviving(assembly):
            yield from _sets_of(context)


def _sets_of(context: TypeDef) -> Iterator[EntitySet]:
    """Its own, then the inherited ones that nothing nearer overrides or hides."""
    seen = set()
    for named, owner in [(context.signature, context), *base_chain(context)]:
        for declared in owner.properties if owner else ():
            member = declared.with_type_arguments(named.arguments)
            if member.name not in seen and not member.is_static:
                seen.add(member.name)
                if isinstance(member.type, NamedType) and member.type.name.full in _SET_TYPES and member.type.arguments:
                    yield EntitySet(context, member, member.type.arguments[0])
