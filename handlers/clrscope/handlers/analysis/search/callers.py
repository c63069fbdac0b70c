"""Every call, read or write of one member."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from clrscope.handlers.analysis.il.receivers import receiver_of
from clrscope.handlers.analysis.il.sites import FIELD_ACCESS, Site
from clrscope.handlers.analysis.search.code_search import sites_by_author
from clrscope.handlers.analysis.search.conversions import ancestry, may_stand_for
from clrscope.handlers.analysis.search.inheritance import declarations_of, implementations_in, subtypes_of
from clrscope.handlers.analysis.search.searching import Search, holder_order
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.analysis.values.flow import MethodFlow
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import (
    member_references_named,
    with_instantiations,
)
from clrscope.handlers.metadata.flags import MethodFlags, Semantics
from clrscope.handlers.metadata.operands import Operands
from clrscope.handlers.metadata.typesigs import GenericParameter, NamedType, TypeName, TypeSig, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import implementation_of
from clrscope.handlers.types.hierarchy import derives_from, missing_assemblies
from clrscope.handlers.types.members import AccessorOwner, EventDef, FieldDef, Member, MethodDef
from clrscope.handlers.types.references import MemberReference, methods_named, tokens_of
from clrscope.handlers.types.scope import Scope

_ACCESSOR_USES = {
    Semantics.GETTER: "read",
    Semantics.SETTER: "write",
    Semantics.ADDER: "add",
    Semantics.REMOVER: "remove",
}
_USES_BY_PREFIX = {"": "call", "get_": "read", "set_": "write", "add_": "add", "remove_": "remove"}
_USES_BY_OPCODE = {**FIELD_ACCESS, "ldftn": "delegate", "ldvirtftn": "delegate", "ldtoken": "expression"}
_CONSTRAINED_SIZE = 6


class Caller(NamedTuple):
    holder: Member
    site: Site
    kind: str
    member: Member | None
    """The overload that is used. None if its assembly is missing."""
    is_indirect: bool = False
    """The call is made on an interface or a base class, so it reaches the member only for some objects."""


class _Route(NamedTuple):
    """A way in which naming some method or field uses a member."""

    member: Member
    kind: str
    implementation: MethodDef | None = None
    """For a virtual call: the member's own method, and the type whose objects it runs on."""
    owner: TypeDef | None = None


class CallerSearch:
    def __init__(self, search: Search, members: Sequence[Member]) -> None:
        self._search = search
        self._routes: dict[MethodDef | FieldDef, list[_Route]] = defaultdict(list)
        self._virtuals: list[tuple[MethodDef, _Route]] = []
        for member in members:
            for named, kind in _handles(member):
                self._routes[named].append(_Route(member, kind))
                if isinstance(named, MethodDef):
                    self._add_declarations(named, _Route(member, kind), named.declaring_type)
                    owner = named.declaring_type
                    if named.flags & MethodFlags.VIRTUAL and not (owner.is_interface or owner.is_sealed):
                        self._virtuals.append((named, _Route(member, kind)))

    def _add_declarations(self, method: MethodDef, route: _Route, owner: TypeDef) -> None:
        for declaration in declarations_of(method, owner):
            if owner == method.declaring_type or declaration.declaring_type.is_interface:
                self._routes[declaration].append(route._replace(implementation=method, owner=owner))

    def add_heirs(self, scope: Scope) -> None:
        """A subtype may implement an interface of its own with the method that it inherits."""
        for method, route in self._virtuals:
            # The scan for callers follows, and reports progress and unreadable files.
            for assembly in scope.scan(Monitor(), []):
                self._search.monitor.check()
                guard = partial(self._search.surviving, assembly)
                with guard():
                    for heir in subtypes_of(assembly, method.declaring_type.name.__eq__, guard):
                        listed = filter(None, map(assembly.resolve, heir.interfaces))
                        if any(methods_named(interface, method.name) for interface in listed):
                            self._add_declarations(method, route, heir)

    def callers_in(self, assembly: Assembly) -> list[Caller]:
        named = tokens_of(assembly, self._routes, partial(self._search.surviving, assembly))
        found = []
        for author, sites in sites_by_author(self._search, assembly, named):
            with self._search.surviving(assembly):
                holder = self._search.as_declared(author)
                body = _Body(holder, sites[0].method)
                callers = (body.caller(site, self._routes[named[site.token]]) for site in sites)
                found += [each for each in callers if each and self._search.admit(author)]
        return found


def _handles(member: Member) -> Iterator[tuple[MethodDef | FieldDef, str]]:
    """What IL names when it uses the member, and the kind of use."""
    if isinstance(member, MethodDef):
        yield implementation_of(member), "call"
    elif isinstance(member, FieldDef):
        yield member, "read"
    elif isinstance(member, AccessorOwner):
        for bit, accessor in member.accessors.items():
            yield implementation_of(accessor), _ACCESSOR_USES.get(bit, "call")
        # Its own type goes straight to the field, to set a get-only property or to raise an event.
        name = member.name
        names = (name, f"{name}Event") if isinstance(member, EventDef) else (f"<{name}>k__BackingField",)
        yield from ((field, "read") for field in member.declaring_type.fields if field.name in names)


class _Body:
    """The sites of one method body."""

    def __init__(self, holder: Member, method: MethodDef) -> None:
        self._holder = holder
        self._method = method

    @lazy
    def _flow(self) -> MethodFlow | None:
        try:
            return MethodFlow.of(self._method)
        except MalformedError:
            return None  # Its virtual calls then stay possible ones.

    def caller(self, site: Site, routes: Sequence[_Route]) -> Caller | None:
        possible = None
        for route in sorted(routes, key=lambda each: each.owner is not None):
            caller = Caller(self._holder, site, _USES_BY_OPCODE.get(site.opcode.name, route.kind), route.member)
            if route.owner is None:
                is_own_storage = self._holder == route.member and site.opcode.name in FIELD_ACCESS
                return None if is_own_storage else caller
            reaches = self._reaches(site, route, route.owner)
            if reaches:
                return caller
            if reaches is None:
                possible = possible or caller._replace(is_indirect=True)
        return possible

    def _reaches(self, site: Site, route: _Route, owner: TypeDef) -> bool | None:
        """Whether a call of an interface or base method runs the member. None if that depends on the object."""
        constraint, declaration = _constraint(site), site.member.definition
        is_virtual = constraint or site.opcode.name in ("callvirt", "ldvirtftn", "ldtoken")
        if not is_virtual or not isinstance(declaration, MethodDef) or not _may_reach(site, route):
            return False
        if constraint:
            receiver = site.assembly.resolve(constraint)
        else:
            receiver = receiver_of(self._flow, site.offset) if self._flow and site.opcode.name != "ldtoken" else None
        if receiver is None or receiver.is_interface:
            return None
        if receiver.name == owner.name or derives_from(receiver, owner.name):
            return route.implementation in implementations_in(receiver, declaration)
        is_known = not any(missing_assemblies(receiver)) and not any(missing_assemblies(owner))
        return None if derives_from(owner, receiver.name) or not is_known else False


def _constraint(site: Site) -> TypeSig | None:
    """The type in a `constrained.` prefix, with which a call is made on a struct or a type parameter."""
    module = site.assembly.module
    use = Operands(module, [site.method_row]).at(site.offset - _CONSTRAINED_SIZE)
    return module.type_signature(use.token) if use and use.opcode.name == "constrained." else None


def _may_reach(site: Site, route: _Route) -> bool:
    """False for a call on `IStore<string>` when the member belongs to an `IStore<Order>`."""
    assert route.owner is not None
    assert route.implementation is not None
    parent, declaration = site.member.parent, site.member.definition
    if not site.member.type_arguments or not isinstance(declaration, MethodDef):
        return True
    name = declaration.declaring_type.name
    if not isinstance(parent, NamedType) or parent.name != name:
        return True
    constructions = [
        each for each in ancestry(site.assembly, route.owner.signature, route.owner) if each.type.name == name
    ]
    # A type may implement several constructions of one interface, each with a method of its own.
    reached = zip(constructions, implementations_in(route.owner, declaration), strict=False)
    return any(
        method == route.implementation and may_stand_for(site.assembly, each, parent) for each, method in reached
    )


def callers_by_name(
    search: Search, assembly: Assembly, owner: TypeName, name: str, parameters: Sequence[TypePattern] | None
) -> list[Caller]:
    """For a member whose assembly is missing, so that only the references to it can be read."""
    uses = {prefix + name: kind for prefix, kind in _USES_BY_PREFIX.items()}
    references = (MemberReference(assembly, token) for token in member_references_named(assembly.module, uses))
    tokens = [
        each.token
        for each in references
        if isinstance(each.parent, NamedType) and each.parent.name == owner and _takes(each, parameters)
    ]
    return [
        Caller(search.as_declared(author), site, _USES_BY_OPCODE.get(site.opcode.name, uses[site.member.name]), None)
        for author, sites in sites_by_author(search, assembly, with_instantiations(assembly.module, tokens))
        for site in sites
        if search.admit(author)
    ]


def _takes(reference: MemberReference, parameters: Sequence[TypePattern] | None) -> bool:
    if parameters is None or reference.is_field:
        return True
    declared = [without_ref(each) for each in reference.signature.parameters]
    return len(declared) == len(parameters) and all(
        isinstance(each, GenericParameter) or pattern.matches(each)
        for pattern, each in zip(parameters, declared, strict=True)
    )


def caller_order(caller: Caller) -> tuple[object, ...]:
    """Certain uses before possible ones, and written code before what a compiler adds, such as a record's `Equals`."""
    try:
        is_generated = caller.holder.has_attribute(known.COMPILER_GENERATED)
    except MalformedError:
        is_generated = False  # A damaged attribute must not cost the whole answer.
    return caller.is_indirect, is_generated, str(caller.site.assembly.path), holder_order(caller.holder)
