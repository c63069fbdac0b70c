"""What keeps a type from loading once its bases and interfaces in other assemblies have changed."""

from collections.abc import Iterator
from typing import NamedTuple

from clrscope.handlers.analysis.binary_breaks.access import can_see_type
from clrscope.handlers.analysis.binary_breaks.problems import TYPE_LOAD, Problem, member_name
from clrscope.handlers.analysis.search.inheritance import VirtualCalls
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import (
    FunctionPointerType,
    GenericParameter,
    NamedType,
    TypeSig,
    substitute,
    walk,
)
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.hierarchy import Supertype, all_interfaces, ancestors, base_chain
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference, is_same_signature, methods_named


class _Slot(NamedTuple):
    """A virtual method of one construction of its type."""

    arguments: tuple[TypeSig, ...]
    method: MethodDef


_Explicit = list[tuple[int, _Slot]]
"""A type's explicit implementations of other assemblies' methods, each with the MethodDef row of its body."""
_SLOT_FLAGS = MethodFlags.VIRTUAL | MethodFlags.NEW_SLOT


class _Guarded(NamedTuple):
    """Names of virtual methods whose overrides can be at fault."""

    sealed: frozenset[str] = frozenset()
    public: frozenset[str] = frozenset()


class _Heritage(NamedTuple):
    """What follows from a base and a list of interfaces. Most types share theirs with many others."""

    problems: list[Problem]
    guarded: _Guarded
    owed: list[MethodDef]
    """What the base leaves abstract."""
    demands: list[_Slot]
    """What the interfaces add."""


class TypeLoader:
    """The compiler has checked what the classes and interfaces of a type's own assembly declare, and this the rest."""

    def __init__(self) -> None:
        self._heritages: dict[tuple[Module, tuple[int, ...]], _Heritage | None] = {}
        self._owed: dict[TypeDef, list[MethodDef]] = {}
        self._slots: dict[TypeDef, list[MethodDef]] = {}
        self._guarded: dict[TypeDef, _Guarded] = {}
        self._interfaces: dict[TypeDef, list[_Slot]] = {}
        self._demands: dict[tuple[Module, int], list[_Slot]] = {}
        self._declared: dict[tuple[Module, int], _Slot | None] = {}

    def problems(self, definition: TypeDef) -> Iterator[tuple[Problem, TypeDef | MethodDef]]:
        """Each with the type, or the method of it, that is at fault. Nothing if a supertype is missing."""
        if (heritage := self._heritage(definition)) is None:
            return
        for problem in heritage.problems:
            yield problem, definition
        yield from _override_problems(definition, heritage.guarded)
        explicit = self._explicit_overrides(definition)
        for row, (_, declared) in explicit:
            if not declared.flags & MethodFlags.VIRTUAL:
                text = "The method is not virtual, but is implemented explicitly."
                yield _invalid_override(declared, text), MethodDef(definition, row)
        for method in _unimplemented(definition, heritage, explicit):
            text = "The member is abstract, and the type has no implementation of it."
            yield Problem("notImplemented", TYPE_LOAD, member_name(method), method.assembly.name, text), definition

    def unimplemented(self, definition: TypeDef) -> list[MethodDef]:
        """Abstract methods of other assemblies that a concrete type leaves without a body."""
        heritage = self._heritage(definition)
        return _unimplemented(definition, heritage, self._explicit_overrides(definition)) if heritage else []

    def _heritage(self, definition: TypeDef) -> _Heritage | None:
        """None if a supertype is missing."""
        if (key := (definition.module, definition.supertype_tokens)) not in self._heritages:
            self._heritages[key] = None if ancestors(definition) is None else self._read_heritage(definition)
        return self._heritages[key]

    def _read_heritage(self, definition: TypeDef) -> _Heritage:
        base = outside = _base_of(definition)
        while outside and outside.module is definition.module:
            outside = _base_of(outside)
        owed = self._left_to_subtypes(base) if base else []
        if base and base is outside and base.is_abstract:
            owed = [*owed, *self._abstract_slots(base)]
        inherited = (ancestors(base) if base else None) or ()
        demands = [
            each
            for token in definition.supertype_tokens[1:]
            for each in self._demands_of(definition, token)
            if each.arguments or each.method.declaring_type not in inherited
        ]
        return _Heritage(list(_supertype_problems(definition)), self._guarded_names(outside), owed, demands)

    def _left_to_subtypes(self, base: TypeDef) -> list[MethodDef]:
        if base not in self._owed:
            heritage = self._heritage(base)
            self._owed[base] = _left_abstract(base, heritage, self._explicit_overrides(base)) if heritage else []
        return self._owed[base]

    def _abstract_slots(self, base: TypeDef) -> list[MethodDef]:
        if base not in self._slots:
            above = _base_of(base)
            inherited = self._abstract_slots(above) if above and above.is_abstract else []
            self._slots[base] = [*_abstract_methods(base), *_still_abstract(base, inherited)]
        return self._slots[base]

    def _demands_of(self, definition: TypeDef, token: int) -> list[_Slot]:
        """The abstract methods that a listed interface brings from other assemblies."""
        assembly = definition.assembly
        if (key := (assembly.module, token)) not in self._demands:
            demands, listed = [], assembly.named_type(token)
            if listed and any(each.assembly is not assembly for each in (listed, *(ancestors(listed) or ()))):
                named = assembly.module.type_signature(token)
                arguments = named.arguments if isinstance(named, NamedType) else ()
                for each, method in self._interface_slots(listed):
                    if method.assembly is not assembly:
                        demands.append(_Slot(tuple([substitute(part, arguments) for part in each]), method))
            self._demands[key] = demands
        return self._demands[key]

    def _interface_slots(self, interface: TypeDef) -> list[_Slot]:
        if interface not in self._interfaces:
            supertypes = (Supertype(interface.signature, interface), *all_interfaces(interface))
            self._interfaces[interface] = [
                _Slot(each.arguments, method)
                for each, owner in supertypes
                if owner
                for method in _abstract_methods(owner)
            ]
        return self._interfaces[interface]

    def _explicit_overrides(self, definition: TypeDef) -> _Explicit:
        module, found = definition.module, []
        table = module.tables[TableId.MethodImpl]
        for row in table.children("Class", definition.row):
            if (key := (module, table["Declaration"][row])) not in self._declared:
                self._declared[key] = _outside_slot(definition.assembly, table.token("Declaration", row))
            if (slot := self._declared[key]) and table_of(body := table.token("Body", row)) == TableId.MethodDef:
                found.append((row_of(body), slot))
        return found

    def _guarded_names(self, base: TypeDef | None) -> _Guarded:
        """Of a class and its bases."""
        if base is None:
            return _Guarded()
        if base not in self._guarded:
            sealed, public = self._guarded_names(_base_of(base))
            virtual = _methods_flagged(base, MethodFlags.VIRTUAL, MethodFlags.VIRTUAL)
            self._guarded[base] = _Guarded(
                sealed.union(each.name for each in virtual if each.flags & MethodFlags.FINAL),
                public.union(each.name for each in virtual if each.access is Access.PUBLIC),
            )
        return self._guarded[base]


def _invalid_override(above: MethodDef, text: str) -> Problem:
    return Problem("invalidOverride", TYPE_LOAD, member_name(above), above.assembly.name, text)


def _override_problems(definition: TypeDef, guarded: _Guarded) -> Iterator[tuple[Problem, MethodDef]]:
    table, name_of = definition.module.tables[TableId.MethodDef], definition.module.heaps.string
    for row in _rows_flagged(definition, _SLOT_FLAGS, MethodFlags.VIRTUAL):
        is_public = table["Flags"][row] & MethodFlags.ACCESS == MethodFlags.PUBLIC
        name = name_of(table["Name"][row])
        if name in guarded.sealed or (name in guarded.public and not is_public):
            above = _overridden(method := MethodDef(definition, row))
            if above and above.module is not method.module:
                if above.flags & MethodFlags.FINAL:
                    yield _invalid_override(above, "The method is sealed, but is overridden."), method
                elif above.access is Access.PUBLIC and not is_public:
                    text = f"The method is public, but its override is {method.access.value}."
                    yield _invalid_override(above, text), method


def _unimplemented(definition: TypeDef, heritage: _Heritage, explicit: _Explicit) -> list[MethodDef]:
    left = [] if definition.is_abstract else _left_abstract(definition, heritage, explicit)
    return [method for method in left if method.module is not definition.module]


def _left_abstract(definition: TypeDef, heritage: _Heritage, explicit: _Explicit) -> list[MethodDef]:
    if not (heritage.owed or heritage.demands):
        return []
    flags = definition.module.tables[TableId.MethodDef]["Flags"]
    filled = {slot for row, slot in explicit if not flags[row] & MethodFlags.ABSTRACT}
    open_slots = (each for each in heritage.demands if each not in filled and not _fills(definition, each))
    return _still_abstract(definition, [*heritage.owed, *(each.method for each in open_slots)])


def _outside_slot(assembly: Assembly, token: int) -> _Slot | None:
    if table_of(token) == TableId.MethodDef:
        return None
    declared = MemberReference(assembly, token)
    owner = declared.parent_name and assembly.resolve(declared.parent_name)
    method = declared.definition if owner and owner.assembly is not assembly else None
    return _Slot(declared.type_arguments, method) if isinstance(method, MethodDef) else None


def _fills(definition: TypeDef, slot: _Slot) -> bool:
    """Whether a public method fills it: the usual case, and far cheaper to see than the runtime's whole rule."""
    return any(
        each.flags & (MethodFlags.VIRTUAL | MethodFlags.ABSTRACT) == MethodFlags.VIRTUAL
        and each.access is Access.PUBLIC
        and is_same_signature(each.raw_signature, slot.method.raw_signature, (), slot.arguments)
        for each in methods_named(definition, slot.method.name)
    )


def _base_of(definition: TypeDef) -> TypeDef | None:
    return definition.assembly.named_type(token) if (token := definition.supertype_tokens[0]) else None


def _rows_flagged(owner: TypeDef, mask: int, wanted: int) -> list[int]:
    flags = owner.module.tables[TableId.MethodDef]["Flags"]
    return [row for row in owner.module.member_rows(TableId.MethodDef, owner.row) if flags[row] & mask == wanted]


def _methods_flagged(owner: TypeDef, mask: int, wanted: int) -> list[MethodDef]:
    return [MethodDef(owner, row) for row in _rows_flagged(owner, mask, wanted)]


def _still_abstract(definition: TypeDef, methods: list[MethodDef]) -> list[MethodDef]:
    """Of methods that the type's base does not implement."""
    verdicts = {each: _is_plainly_left_abstract(definition, each) for each in methods}
    if doubtful := [each for each, verdict in verdicts.items() if verdict is None]:
        calls = VirtualCalls(definition)
        verdicts |= {each: any(target.is_abstract for target in calls.targets(each)) for each in doubtful}
    return [each for each, verdict in verdicts.items() if verdict]


def _is_plainly_left_abstract(definition: TypeDef, method: MethodDef) -> bool | None:
    """None where it takes the runtime's whole rule to tell."""
    owner = method.declaring_type
    if owner.is_interface:
        return None
    namesakes = methods_named(definition, method.name)
    if not namesakes:
        return None if definition.explicit_overrides else True
    between = _base_of(definition)
    while between and between != owner:
        if between.module.member_rows_named(TableId.MethodDef, between.row, method.name):
            return None
        between = _base_of(between)
    for each in namesakes:
        is_override = each.flags & _SLOT_FLAGS == MethodFlags.VIRTUAL
        if is_override and is_same_signature(each.raw_signature, method.raw_signature):
            return None if owner.type_parameters and _has_type_parameter(method) else each.is_abstract
    return None


def _has_type_parameter(method: MethodDef) -> bool:
    parts = walk(FunctionPointerType(method.raw_signature))
    return any(isinstance(each, GenericParameter) and not each.of_method for each in parts)


def _abstract_methods(owner: TypeDef) -> list[MethodDef]:
    # An interface that makes a base's member abstract again does so with a final method, which is no new slot.
    return _methods_flagged(owner, MethodFlags.ABSTRACT | MethodFlags.FINAL, MethodFlags.ABSTRACT)


def _supertype_problems(definition: TypeDef) -> Iterator[Problem]:
    def invalid(above: TypeDef, text: str) -> Problem:
        return Problem("invalidBase", TYPE_LOAD, full_name(above.signature), above.assembly.name, text)

    if base := _base_of(definition):
        if base.is_interface:
            yield invalid(base, "It is an interface, but is used as a base class.")
        elif base.is_sealed:
            yield invalid(base, "It is sealed, but is used as a base class.")
        elif not can_see_type(definition.assembly, base):
            yield invalid(base, f"It is {base.effective_access.value}, but is used as a base class.")
    for listed in filter(None, map(definition.assembly.named_type, definition.supertype_tokens[1:])):
        if not listed.is_interface:
            yield invalid(listed, f"It is a {listed.kind.value}, but is used as an interface.")


def _overridden(method: MethodDef) -> MethodDef | None:
    for named, base in base_chain(method.declaring_type):
        for each in methods_named(base, method.name) if base else ():
            is_virtual = each.flags & MethodFlags.VIRTUAL
            if is_virtual and is_same_signature(each.raw_signature, method.raw_signature, named.arguments):
                return each
    return None
