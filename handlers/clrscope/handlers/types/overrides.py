"""What a member overrides or implements."""

from collections.abc import Iterator

from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.hierarchy import Supertype, all_interfaces, base_chain
from clrscope.handlers.types.members import Member, MemberKind, modifier_source
from clrscope.handlers.types.surface import signature_key


def inherited_declarations(member: Member) -> Iterator[Member]:
    """Overridden members nearest first, then interface members. For a constructor, the base's matching one."""
    owner, method = member.declaring_type, modifier_source(member)
    if method is None:
        return
    if member.kind is MemberKind.CONSTRUCTOR or method.is_override:
        for base in base_chain(owner)[: 1 if member.kind is MemberKind.CONSTRUCTOR else None]:
            yield from _matching(base, member, member.name)
    explicit = method.explicitly_overridden_types
    for interface in all_interfaces(owner):
        if interface.type in explicit:
            yield from _matching(interface, member, member.name.rpartition(".")[2])
        elif member.access is Access.PUBLIC:
            yield from _matching(interface, member, member.name)


def _matching(above: Supertype, member: Member, name: str) -> Iterator[Member]:
    definition = above.definition
    candidates: list[Member] = [*definition.methods, *definition.properties, *definition.events] if definition else []
    for candidate in candidates:
        if candidate.name == name and type(candidate) is type(member):
            bound = candidate.with_type_arguments(above.type.arguments)
            if signature_key(bound)[1:] == signature_key(member)[1:]:
                yield bound
