"""Decides which member of the new version is which member of the old one."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from clrscope.handlers.analysis.api_diff.visibility import api_members
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.typesigs import TypeSig, substitute, without_ref
from clrscope.handlers.types.csharp.operators import CONVERSIONS
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import all_interfaces, base_chain
from clrscope.handlers.types.members import (
    AccessorOwner,
    EventDef,
    FieldDef,
    Member,
    MemberKind,
    MethodDef,
    PropertyDef,
)
from clrscope.handlers.types.surface import signature_key

Key = Callable[[Member], Hashable]


def value_type(member: Member) -> TypeSig:
    """What a method returns or a field, property or event holds, with no annotations."""
    if isinstance(member, MethodDef | PropertyDef):
        return substitute(member.raw_signature.return_type, member.type_arguments)
    assert isinstance(member, FieldDef | EventDef)
    return substitute(member.raw_type, member.type_arguments)


def exact_key(member: Member) -> Hashable:
    convention = member.raw_signature.convention if isinstance(member, MethodDef) else 0
    return member.TABLE, signature_key(member), value_type(member), convention


def overload_key(member: Member) -> Hashable:
    """The same after a change of type. Conversions overload on their result, so theirs keeps it."""
    return exact_key(member) if member.name in CONVERSIONS else (member.TABLE, signature_key(member))


def by_value_key(member: Member) -> Hashable:
    """The same after a parameter gains or loses `ref`, `out` or `in`."""
    name, generic_count, parameters = signature_key(member)
    result = value_type(member) if name in CONVERSIONS else None
    return member.TABLE, name, generic_count, tuple(map(without_ref, parameters or ())), result


class Pairing:
    """Pairs off old members, by ever looser keys."""

    def __init__(self, left: Iterable[Member]) -> None:
        self.unmatched = list(left)
        self.pairs: dict[Member, Member] = {}

    def match(self, candidates: Iterable[Member], key: Key) -> None:
        if not self.unmatched:
            return
        names, taken = {each.name for each in self.unmatched}, set(self.pairs.values())
        free: dict[Hashable, Member] = {}
        for candidate in candidates:
            if candidate.name in names and candidate not in taken:
                free.setdefault(key(candidate), candidate)
        for member in self.unmatched if free else ():
            if found := free.pop(key(member), None):
                self.pairs[member] = found
        self.unmatched = [each for each in self.unmatched if each not in self.pairs]


def members_above(definition: TypeDef) -> Iterator[Member]:
    """Those of its bases, or of an interface's interfaces, nearest first and with type arguments filled in."""
    for above in all_interfaces(definition) if definition.is_interface else base_chain(definition):
        for member in api_members(above.definition) if above.definition else ():
            if member.kind is not MemberKind.CONSTRUCTOR:
                yield member.with_type_arguments(above.type.arguments)


def methods_of(member: Member) -> list[MethodDef]:
    """A method itself, or the accessors of a property or an event."""
    if isinstance(member, AccessorOwner):
        return list(member.accessors.values())
    return [member] if isinstance(member, MethodDef) else []


def abstract_members(definition: TypeDef) -> list[Member]:
    """What a new subtype has to implement, declared here or above."""
    owed: list[Member] = []
    settled: set[Hashable] = set()
    for member in (*api_members(definition), *members_above(definition)):
        methods = [each for each in methods_of(member) if each.flags & MethodFlags.VIRTUAL]
        # An interface gives a default to a member of its base under the name `IBase.Member`.
        keys = {(each.name.rpartition(".")[2], *signature_key(each)[1:]): each for each in methods}
        if any(each.is_abstract and key not in settled for key, each in keys.items()):
            owed.append(member)
        settled.update(keys)
    return owed
