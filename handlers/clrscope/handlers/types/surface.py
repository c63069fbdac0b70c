"""A type's members as a C# programmer sees them."""

from collections.abc import Callable

from clrscope.handlers.metadata.flags import FieldFlags
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import TypeSig, substitute
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import block_members, implementation_of
from clrscope.handlers.types.hierarchy import all_interfaces, base_chain
from clrscope.handlers.types.members import FieldDef, Member, MemberKind, MethodDef, PropertyDef

TOP_LEVEL_STATEMENTS = "<Main>$"

_LISTING_ORDER = (TableId.Property, TableId.Field, TableId.Event, TableId.MethodDef)


def is_listed(member: Member) -> bool:
    """False for accessors, and for what compilers add under names that no source can use."""
    if member.name.startswith("<") and member.name != TOP_LEVEL_STATEMENTS:
        return False
    if isinstance(member, MethodDef):
        return not member.is_accessor or _must_be_called_directly(member)
    if isinstance(member, FieldDef):
        backs_event = member.access is Access.PRIVATE and any(
            e.name == member.name for e in member.declaring_type.events
        )
        return not backs_event and not member.flags & FieldFlags.RUNTIME_SPECIAL_NAME
    return True


def _must_be_called_directly(accessor: MethodDef) -> bool:
    """C# has no syntax for a Visual Basic or F# property with parameters, unless it is the default member."""
    count = len(accessor.raw_signature.parameters)
    owner = accessor.accessor_of if count else None
    return isinstance(owner, PropertyDef) and count > (accessor == owner.setter) and not owner.is_indexer


def declared_members(definition: TypeDef, is_wanted: Callable[[Member], bool] | None = None) -> list[Member]:
    """An extension block's members appear once, as declared. `is_wanted` is asked first, and spares the rest."""
    own: list[Member] = [*definition.properties, *definition.fields, *definition.events, *definition.methods]
    if in_blocks := block_members(definition):
        bodies = {implementation_of(member) for member in in_blocks if isinstance(member, MethodDef)}
        own = [*(member for member in own if member not in bodies), *in_blocks]
    return list(filter(is_listed, filter(is_wanted, own)))


def declared_members_called(definition: TypeDef, name: str) -> list[Member]:
    """Those of `declared_members` with exactly this metadata name."""
    if block_members(definition):
        return declared_members(definition, lambda member: member.name == name)
    return [each for table in _LISTING_ORDER for each in definition.members_called(table, name) if is_listed(each)]


def inherited_members(definition: TypeDef) -> list[Member]:
    """What the bases add and nothing nearer overrides or hides, with type arguments filled in."""
    seen = {signature_key(member) for member in declared_members(definition)}
    inherited = []
    for base in all_interfaces(definition) if definition.is_interface else base_chain(definition):
        candidates = [
            member.with_type_arguments(base.type.arguments)
            for member in (declared_members(base.definition) if base.definition else ())
            if member.kind is not MemberKind.CONSTRUCTOR and member.access is not Access.PRIVATE
        ]
        inherited += [member for member in candidates if signature_key(member) not in seen]
        seen.update(map(signature_key, candidates))
    return inherited


def signature_key(member: Member) -> tuple[str, int, tuple[TypeSig, ...] | None]:
    """Equal for a member and one that overrides or hides it."""
    if not isinstance(member, MethodDef | PropertyDef):
        return (member.name, 0, None)
    signature = member.raw_signature
    if isinstance(member, PropertyDef) and not signature.parameters:
        return (member.name, 0, None)
    return (
        member.name,
        signature.generic_count,
        tuple(substitute(p, member.type_arguments) for p in signature.parameters),
    )
