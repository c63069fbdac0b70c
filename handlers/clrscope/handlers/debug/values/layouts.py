"""The members of a type, in the order in which netcoredbg lists them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.made_names import primary_parameter
from clrscope.handlers.types.members import FieldDef, Member, PropertyDef

_ROOTS = ("System.Object", "System.ValueType", "System.Enum")


class SlotKind(Enum):
    FIELD = "field"
    AUTO_PROPERTY = "auto"
    GETTER = "getter"


class Slot(NamedTuple):
    position: int
    name: str
    kind: SlotKind
    member: Member


@dataclass
class Layout:
    lineage: list[TypeDef] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    """Without indexers, and without members that a derived type hides."""
    size: int = 0
    is_own: bool = False

    @property
    def names(self) -> list[str]:
        return [each.name.full for each in self.lineage]

    @property
    def stored(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.kind is not SlotKind.GETTER]

    @lazy
    def captured(self) -> dict[str, FieldDef]:
        """The primary constructor parameters that the user's object keeps. netcoredbg hides them."""
        fields = (each for owner in reversed(self.lineage) if self.is_own for each in owner.fields)
        return {name: each for each in fields if (name := primary_parameter(each.name)) and not self.slot(name)}

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)


def layout_of(code: ProgramCode, name: str) -> Layout:
    """Blocks."""
    try:
        lineage = code.lineage(name)
        members = [each for owner in below_roots(lineage) for each in _listed_members(owner)]
        instance = [member for member in members if not member.is_static]
        slots: dict[str, Slot] = {}
        for position, member in enumerate(instance):
            if not (isinstance(member, PropertyDef) and member.parameters):
                # F# keeps a record's `Name` in the field `Name@`, and a class's in `Name@12`. Fields come first.
                written = member.name.partition("@")[0]
                written = member.name if written in slots else written
                slots.setdefault(written, Slot(position, written, _kind(member), member))
    except ToolError:
        return Layout()
    # Static members count as one entry.
    size = len(instance) + (len(members) > len(instance))
    return Layout(lineage, list(slots.values()), size, bool(lineage) and code.is_own(lineage[0].assembly))


def below_roots(lineage: list[TypeDef]) -> list[TypeDef]:
    return [each for each in lineage if each.name.full not in _ROOTS]


def _listed_members(definition: TypeDef) -> Iterator[Member]:
    yield from (each for each in definition.fields if not each.name.startswith(("<", "CS$<")))
    for each in definition.properties:
        browsable = each.attribute("System.Diagnostics.DebuggerBrowsableAttribute")
        if each.getter and not (browsable and browsable.first() == 0):
            yield each


def _kind(member: Member) -> SlotKind:
    if isinstance(member, FieldDef):
        return SlotKind.FIELD
    assert isinstance(member, PropertyDef) and member.getter
    # netcoredbg hides backing fields, so the getter that only returns one is the only way to it.
    fields = {each.name for each in member.declaring_type.fields}
    is_automatic = f"<{member.name}>k__BackingField" in fields and member.getter.has_attribute(known.COMPILER_GENERATED)
    return SlotKind.AUTO_PROPERTY if is_automatic or f"<{member.name}>i__Field" in fields else SlotKind.GETTER
