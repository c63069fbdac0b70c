"""The changes among the members of a type that both versions have."""

from collections.abc import Hashable, Iterable, Iterator

from clrscope.handlers.analysis.api_diff.changes import Change, Reason, Rule, breaking, compatible
from clrscope.handlers.analysis.api_diff.matching import (
    Pairing,
    abstract_members,
    by_value_key,
    exact_key,
    members_above,
    methods_of,
    overload_key,
)
from clrscope.handlers.analysis.api_diff.member_rules import member_reasons
from clrscope.handlers.analysis.api_diff.visibility import TO_ALL, TO_SUBCLASSES, api_members, reach, shows_protected
from clrscope.handlers.metadata.flags import FieldFlags
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import FieldDef, Member, MemberKind, modifier_source


def member_changes(left: TypeDef, right: TypeDef) -> Iterator[Change]:
    old, declared = _visible_members(left), api_members(right)
    reachable = [each for each in declared if each.access.is_visible_outside]
    pairing = Pairing(old)
    pairing.match(reachable, exact_key)
    pairing.match((each for each in members_above(right) if each.access.is_visible_outside), exact_key)
    pairing.match(reachable, overload_key)
    pairing.match(reachable, by_value_key)
    pairing.match(declared, overload_key)
    visible = _visible_members(right)
    kinds: dict[str, dict[MemberKind, None]] = {}
    for member in visible:
        kinds.setdefault(member.name, {})[member.kind] = None
    for member in old:
        if member not in pairing.pairs:
            yield _removal(member, right, kinds.get(member.name, ()))
            continue
        counterpart = pairing.pairs[member]
        reasons = member_reasons(member, counterpart)
        if counterpart.declaring_type != right:
            reasons.insert(0, _move(member, counterpart))
        if reasons:
            yield Change("changed", left.name, member, counterpart, reasons)
    taken = set(pairing.pairs.values())
    yield from _additions(left, [each for each in visible if each not in taken])


def _visible_members(definition: TypeDef) -> list[Member]:
    least = TO_SUBCLASSES if shows_protected(definition) else TO_ALL
    return [each for each in api_members(definition) if reach(each.access) >= least]


def _is_override(member: Member) -> bool:
    method = modifier_source(member)
    return method is not None and (method.is_override or method.is_finalizer)


def _removal(member: Member, right: TypeDef, namesakes: Iterable[MemberKind]) -> Change:
    name, bases = member.declaring_type.name, base_chain(right)
    is_base_unknown = bases and bases[-1].definition is None and right.base_type == member.declaring_type.base_type
    if is_base_unknown and _is_override(member):
        reason = compatible(Rule.OVERRIDE_REMOVED, "The override was removed. The base type was not found.")
        return Change("changed", name, member, None, [reason])
    text = f"The {member.kind.value} was removed."
    for other in namesakes:
        if other is not member.kind:
            text = f"The {member.kind.value} was replaced by a member of another kind ({other.value})."
    return Change("removed", name, member, None, [breaking(Rule.REMOVED, text)])


def _move(member: Member, inherited: Member) -> Reason:
    base = type_text(inherited.declaring_type.signature)
    if _is_override(member):
        return compatible(Rule.OVERRIDE_REMOVED, f"The override was removed; the member is inherited from {base}.")
    # The runtime looks for a method in base classes, but for nothing else and nowhere else.
    is_stored = isinstance(member, FieldDef) and not member.flags & FieldFlags.LITERAL
    if is_stored or member.declaring_type.is_interface:
        text = f"Moved to {base}. The runtime does not look there for it, so callers must be recompiled."
        return breaking(Rule.MOVED_TO_BASE, text)
    return compatible(Rule.MOVED_TO_BASE, f"Moved to the base type {base}.")


def _additions(left: TypeDef, added: list[Member]) -> Iterator[Change]:
    owed_before = set(map(exact_key, abstract_members(left))) if any(map(_is_override, added)) else set()
    for member in added:
        reason = compatible(Rule.ADDED, f"The {member.kind.value} was added.")
        if any(method.is_abstract for method in methods_of(member)) and _is_new_obligation(member, left, owed_before):
            where = "an interface" if left.is_interface else "a class that can be derived from"
            reason = breaking(Rule.ABSTRACT_ADDED, f"An abstract member was added to {where}.", member)
        elif member.has_attribute(known.REQUIRED_MEMBER):
            reason = breaking(Rule.MADE_REQUIRED, "A required member was added, which object initializers must set.")
        yield Change("added", left.name, None, member, [reason])


def _is_new_obligation(member: Member, left: TypeDef, owed_before: set[Hashable]) -> bool:
    if not shows_protected(left):
        return False
    return not _is_override(member) or exact_key(member) not in owed_before
