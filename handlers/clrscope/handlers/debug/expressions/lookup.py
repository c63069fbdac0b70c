"""Finds the member that a name means, where that is certain without a compiler. All of it blocks."""

from collections.abc import Iterator, Sequence

from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.stops.positions import Position, simple_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import FieldDef, Member


def static_field(names: Sequence[str], position: Position, program: Program) -> tuple[FieldDef, int] | None:
    """For `field`, or `Type.field` with a type of the same namespace. Also gives how many names that took."""
    home = position.written_type
    if any(each.name == names[0] for each in position.method.type_parameters):
        return None
    if any(f">g__{names[0]}|" in each.name for owner in (home, *home.nested) for each in owner.methods):
        return None
    for container in outwards(home):
        lineage = program.code.lineage(container.name.full)
        if container.type_parameters or not lineage or lineage[0].assembly.path != home.assembly.path:
            return None
        if found := called(lineage[:1], names[0]):
            return (found, 1) if isinstance(found, FieldDef) and _is_readable(found, program) else None
        if called(lineage[1:], names[0]):
            return None
    named = home.assembly.own_type(".".join(filter(None, [home.name.namespace, names[0]])))
    found = called([named], names[1]) if named and len(names) > 1 else None
    return (found, 2) if isinstance(found, FieldDef) and _is_readable(found, program) else None


def outwards(definition: TypeDef | None) -> Iterator[TypeDef]:
    while definition:
        yield definition
        definition = definition.enclosing


def called(lineage: Sequence[TypeDef], name: str) -> Member | TypeDef | None:
    """The nearest thing of that name in a type and its bases."""
    for owner in lineage:
        members: list[Member] = [*owner.fields, *owner.properties, *owner.methods, *owner.events]
        if member := next((each for each in members if each.name == name), None):
            return member
        if nested := next((each for each in owner.nested if simple_name(each) == name), None):
            return nested
    return None


def _is_readable(field: FieldDef, program: Program) -> bool:
    """netcoredbg takes the first type of that name in any module, and gives garbage for some constants."""
    name = field.declaring_type.name.full
    homes = [each for each in program.code.own_assemblies() if each.own_type(name)]
    return field.is_static and field.constant is None and len(homes) == 1 and program.loads.of(homes[0].path.name) < 2
