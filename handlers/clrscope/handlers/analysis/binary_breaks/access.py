"""The runtime's access checks between assemblies."""

from clrscope.handlers.metadata.attributes import attributes_of
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.hierarchy import ancestors
from clrscope.handlers.types.members import Member

_VISIBLE_TO = "System.Runtime.CompilerServices.InternalsVisibleToAttribute"
_IGNORES_CHECKS = "System.Runtime.CompilerServices.IgnoresAccessChecksToAttribute"


def _grants(module: Module) -> set[tuple[str, str]]:
    """Each of the two attributes, with the simple name that it holds."""
    attributes = attributes_of(module, token_of(TableId.Assembly, 1))
    return {
        (each.type.name.full, str(each.first()).partition(",")[0].strip().lower())
        for each in attributes
        if each.type.name.full in (_VISIBLE_TO, _IGNORES_CHECKS)
    }


def is_friend(user: Assembly, home: Assembly) -> bool:
    return user.module is home.module or (_VISIBLE_TO, user.name.lower()) in home.module.derived(_grants)


def _is_unchecked(user: Assembly, home: Assembly) -> bool:
    return user.module is home.module or (_IGNORES_CHECKS, home.name.lower()) in user.module.derived(_grants)


def can_see_type(user: Assembly, definition: TypeDef) -> bool:
    """A protected nested type counts as visible."""
    access = definition.effective_access
    if access.is_visible_outside or _is_unchecked(user, definition.assembly):
        return True
    return access is not Access.PRIVATE and is_friend(user, definition.assembly)


def can_use_member(user: Assembly, member: Member, caller: TypeDef | None = None) -> bool:
    """With no `caller`, whether some type of the assembly could."""
    access = member.access
    if access is Access.PUBLIC or _is_unchecked(user, member.assembly):
        return True
    is_inside = is_friend(user, member.assembly)
    if access is Access.PRIVATE or (not is_inside and not access.is_visible_outside):
        return False
    if is_inside and access in (Access.INTERNAL, Access.PROTECTED_INTERNAL):
        return True
    return caller is None or is_family(caller, member.declaring_type)


def is_family(caller: TypeDef, owner: TypeDef) -> bool:
    # A missing supertype may be the link.
    if (above := ancestors(caller)) is None or owner in above:
        return True
    return caller.enclosing is not None and is_family(caller.enclosing, owner)
