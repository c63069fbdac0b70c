"""What keeps a type from loading once its bases and interfaces in other assemblies have changed."""

from collections.abc import Iterator

from clrscope.handlers.analysis.binary_breaks.access import can_see_type
from clrscope.handlers.analysis.binary_breaks.problems import TYPE_LOAD, Problem, member_name
from clrscope.handlers.analysis.search.inheritance import implementations_in
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import NamedType, substitute
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.hierarchy import Supertype, all_interfaces, base_chain
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference, is_same_signature, methods_named


class TypeLoader:
    """Remembers what each base leaves to its subtypes, since most of them share a few bases."""

    def __init__(self) -> None:
        self._owed: dict[TypeDef, list[MethodDef] | None] = {}
        self._names: dict[TypeDef, set[str]] = {}

    def problems(self, definition: TypeDef) -> Iterator[tuple[Problem, TypeDef | MethodDef]]:
        """Each with the type, or the method of it, that is at fault. Nothing if a supertype is missing."""
        bases = base_chain(definition)
        if self._left_abstract(definition) is None:
            return
        for problem in _supertype_problems(definition, bases):
            yield problem, definition
        outside = (base for _, base in bases if base and base.module is not definition.module)
        yield from _override_problems(definition, bases, self._virtual_names(next(outside, None)))
        for method in self.unimplemented(definition):
            text = "The member is abstract, and the type has no implementation of it."
            yield Problem("notImplemented", TYPE_LOAD, member_name(method), method.assembly.name, text), definition

    def unimplemented(self, definition: TypeDef) -> list[MethodDef]:
        """Abstract methods of other assemblies that a concrete type leaves without a body."""
        base_chain(definition)  # Refuses a cycle.
        owed = [] if definition.is_abstract else self._left_abstract(definition) or []
        return [method for method in owed if method.module is not definition.module]

    def _virtual_names(self, base: TypeDef | None) -> set[str]:
        """Of a class and its bases. An override of any other name stays within its own assembly."""
        if base is None:
            return set()
        if base not in self._names:
            chain = filter(None, (base, *(each.definition for each in base_chain(base))))
            self._names[base] = {m.name for owner in chain for m in owner.methods if m.flags & MethodFlags.VIRTUAL}
        return self._names[base]

    def _left_abstract(self, definition: TypeDef) -> list[MethodDef] | None:
        if definition not in self._owed:
            self._owed[definition] = self._find_left_abstract(definition)
        return self._owed[definition]

    def _find_left_abstract(self, definition: TypeDef) -> list[MethodDef] | None:
        base = definition.assembly.resolve(definition.base_type) if definition.base_type else None
        inherited = self._left_abstract(base) if base else None if definition.base_type else []
        interfaces = all_interfaces(definition) if definition.interfaces else []
        if inherited is None or any(each.definition is None for each in interfaces):
            return None
        if definition.is_interface:
            return []
        doubtful = list(inherited)
        if base and base.is_abstract and base.module is not definition.module:
            # The compiler has checked what a class of the same assembly declares.
            doubtful += _abstract_methods_above(base)
        arguments = definition.base_type.arguments if definition.base_type else ()
        already = {substitute(each.type, arguments) for each in all_interfaces(base)} if base and interfaces else set()
        for named, owner in interfaces:
            if owner and named not in already:
                doubtful += [m for m in _abstract_methods(owner) if not _is_plainly_implemented(definition, named, m)]
        return [
            m for m in dict.fromkeys(doubtful) if any(each.is_abstract for each in implementations_in(definition, m))
        ]


def _abstract_methods(owner: TypeDef) -> list[MethodDef]:
    # An interface that makes a base's member abstract again does so with a final method, which is no new slot.
    return [
        each
        for each in owner.methods
        if each.flags & (MethodFlags.ABSTRACT | MethodFlags.FINAL) == MethodFlags.ABSTRACT
    ]


def _abstract_methods_above(base: TypeDef) -> list[MethodDef]:
    chain = (base, *(each.definition for each in base_chain(base)))
    return [method for owner in chain if owner and owner.is_abstract for method in _abstract_methods(owner)]


def _is_plainly_implemented(definition: TypeDef, interface: NamedType, method: MethodDef) -> bool:
    """The usual case, which is far cheaper to see than the runtime's whole rule."""
    return any(
        each.flags & (MethodFlags.VIRTUAL | MethodFlags.ABSTRACT) == MethodFlags.VIRTUAL
        and each.access is Access.PUBLIC
        and is_same_signature(each.raw_signature, method.raw_signature, (), interface.arguments)
        for each in methods_named(definition, method.name)
    )


def _supertype_problems(definition: TypeDef, bases: list[Supertype]) -> Iterator[Problem]:
    def invalid(above: TypeDef, text: str) -> Problem:
        return Problem("invalidBase", TYPE_LOAD, full_name(above.signature), above.assembly.name, text)

    if bases and (base := bases[0].definition):
        if base.is_interface:
            yield invalid(base, "It is an interface, but is used as a base class.")
        elif base.is_sealed:
            yield invalid(base, "It is sealed, but is used as a base class.")
        elif not can_see_type(definition.assembly, base):
            yield invalid(base, f"It is {base.effective_access.value}, but is used as a base class.")
    for listed in filter(None, map(definition.assembly.resolve, definition.interfaces)):
        if not listed.is_interface:
            yield invalid(listed, f"It is a {listed.kind.value}, but is used as an interface.")


def _override_problems(
    definition: TypeDef, bases: list[Supertype], inherited_names: set[str]
) -> Iterator[tuple[Problem, MethodDef]]:
    def invalid(above: MethodDef, text: str) -> Problem:
        return Problem("invalidOverride", TYPE_LOAD, member_name(above), above.assembly.name, text)

    for method in definition.methods:
        is_override = method.flags & (MethodFlags.VIRTUAL | MethodFlags.NEW_SLOT) == MethodFlags.VIRTUAL
        above = _overridden(method, bases) if is_override and method.name in inherited_names else None
        if above and above.module is not method.module:
            if above.flags & MethodFlags.FINAL:
                yield invalid(above, "The method is sealed, but is overridden."), method
            elif above.access is Access.PUBLIC and method.access is not Access.PUBLIC:
                yield invalid(above, f"The method is public, but its override is {method.access.value}."), method
    for body, declarations in definition.explicit_overrides.items():
        for token in declarations if table_of(body) == TableId.MethodDef else ():
            declared = MemberReference(definition.assembly, token).definition
            if isinstance(declared, MethodDef) and not declared.flags & MethodFlags.VIRTUAL:
                text = "The method is not virtual, but is implemented explicitly."
                yield invalid(declared, text), definition.assembly.method_at(row_of(body))


def _overridden(method: MethodDef, bases: list[Supertype]) -> MethodDef | None:
    for named, base in bases:
        for each in methods_named(base, method.name) if base else ():
            is_virtual = each.flags & MethodFlags.VIRTUAL
            if is_virtual and is_same_signature(each.raw_signature, method.raw_signature, named.arguments):
                return each
    return None
