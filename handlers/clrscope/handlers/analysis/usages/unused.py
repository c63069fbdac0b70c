"""The types and members that nothing reaches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.search.searching import Holder, Search, is_user_type
from clrscope.handlers.analysis.usages.conventions import found_by_frameworks
from clrscope.handlers.analysis.usages.liveness import Liveness
from clrscope.handlers.resolve.members import methods_of
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.extension_blocks import implementation_of
from clrscope.handlers.types.members import FieldDef, Member
from clrscope.handlers.types.surface import declared_members

_GENERATED = ("System.CodeDom.Compiler.GeneratedCodeAttribute", known.COMPILER_GENERATED)
_COMPILER_SUPPORT = ("System", "Microsoft.CodeAnalysis")
"""The namespaces of polyfills and embedded attributes, which compilers look for by name."""


class Unused(NamedTuple):
    hidden: list[Holder]
    """Not even a library's public API leads to these."""
    exposed: list[Holder]
    """These are reached only if something outside uses a library's public API."""


def find_unused(assemblies: Sequence[Assembly], libraries: Sequence[Assembly], search: Search) -> Unused:
    liveness = Liveness(assemblies, search)
    for assembly in assemblies:
        liveness.mark_attributes_of(assembly)
        for definition in assembly.types:
            with search.surviving(assembly):
                liveness.mark(found_by_frameworks(definition))
    unreached = _unmarked(assemblies, liveness.live, search)
    for assembly in libraries:
        for definition in (each for each in assembly.types if each.effective_access.is_visible_outside):
            members: list[Member] = [*definition.methods, *definition.fields]
            liveness.mark([definition, *(each for each in members if each.access.is_visible_outside)])
    hidden = _unmarked(assemblies, liveness.live, search)
    return Unused(hidden, [each for each in unreached if _is_live(each, liveness.live)])


def _unmarked(assemblies: Sequence[Assembly], live: set[Holder], search: Search) -> list[Holder]:
    found: list[Holder] = []
    for assembly in assemblies:
        with search.surviving(assembly):
            found += (
                each for definition in assembly.types if _is_written(definition) for each in _in_type(definition, live)
            )
    return found


def _in_type(definition: TypeDef, live: set[Holder]) -> Iterator[Holder]:
    """A whole type stands for its members, and for the types inside it."""
    if definition in live:
        yield from (each for each in declared_members(definition) if _can_tell(each) and not _is_live(each, live))
    elif not _may_be_inlined(definition) and (definition.enclosing is None or definition.enclosing in live):
        yield definition


def _is_live(entity: Holder, live: set[Holder]) -> bool:
    methods = () if isinstance(entity, TypeDef) else methods_of(entity)
    return entity in live or any(implementation_of(each) in live for each in methods)


def _is_written(definition: TypeDef) -> bool:
    if definition.enclosing and not _is_written(definition.enclosing):
        return False
    is_support = f"{definition.name.namespace}.".startswith(tuple(f"{each}." for each in _COMPILER_SUPPORT))
    is_made = (
        definition.is_compiler_made or definition.is_extension_block or any(map(definition.has_attribute, _GENERATED))
    )
    return is_user_type(definition) and not is_made and not (is_support and not definition.is_public)


def _may_be_inlined(definition: TypeDef) -> bool:
    """Compilers copy a constant to each use, which then names neither it nor its type."""
    has_constants = any(each.constant for each in definition.fields)
    return definition.kind is TypeKind.ENUM or has_constants or any(map(_may_be_inlined, definition.nested))


def _can_tell(member: Member) -> bool:
    if any(map(member.has_attribute, _GENERATED)) or (isinstance(member, FieldDef) and member.constant):
        return False
    return not member.has_attribute("System.Diagnostics.ConditionalAttribute")  # Some builds leave its calls out.
