"""What `[Obsolete]` says about a type or a member."""

from typing import NamedTuple

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Entity
from clrscope.handlers.types.members import Member, PropertyDef

# Compilers put these on ref structs and on constructors, to keep older compilers away.
_COMPILER_NOTICES = ("Types with embedded references are not", "Constructors of types with required members are not")


class Notice(NamedTuple):
    message: str
    is_error: bool


def obsolete_notice(entity: Entity) -> Notice | None:
    """The entity's own attribute."""
    attribute = entity.attribute(known.OBSOLETE)
    if attribute is None:
        return None
    values = attribute.values()
    message = values[0] if values and isinstance(values[0], str) else ""
    return None if message.startswith(_COMPILER_NOTICES) else Notice(message, values[1:2] == [True])


def obsolete_mark(entity: TypeDef | Member) -> str | None:
    """What the compiler says about a use: `warning SYSLIB0006: Thread.Abort is not supported.`"""
    if mark := _own_mark(entity):
        return mark
    if not isinstance(entity, PropertyDef):
        return None
    accessors = {"get": entity.getter, "set": entity.setter}
    marks = (f"on {word}, {mark}" for word, method in accessors.items() if method and (mark := _own_mark(method)))
    return " ".join(marks) or None


def obsolete_mark_with_owners(entity: TypeDef | Member) -> str | None:
    """For a listing across types, where nothing else shows that the type around a member is obsolete."""
    mark = obsolete_mark(entity)
    owner = entity.enclosing if isinstance(entity, TypeDef) else entity.declaring_type
    while owner and not mark:
        mark = (own := _own_mark(owner)) and f"with its type, {own}"
        owner = owner.enclosing
    return mark


def _own_mark(entity: Entity) -> str | None:
    attribute = entity.attribute(known.OBSOLETE)
    if attribute is None:
        return None
    with falling_back(MalformedError):
        if (notice := obsolete_notice(entity)) is None:
            return None
        code = attribute.arguments().named.get("DiagnosticId")
        head = ("error" if notice.is_error else "warning") + (f" {code.value}" if code and code.value else "")
        return f"{head}: {notice.message}" if notice.message else head
    return "warning"
