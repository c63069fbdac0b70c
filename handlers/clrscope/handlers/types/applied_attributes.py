"""The attributes that reflection would report, with their arguments decoded."""

from collections.abc import Iterator
from typing import NamedTuple

from clrscope.handlers.metadata.attributes import Argument, Arguments, CustomAttribute
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.flags import FieldFlags, MethodFlags, ParameterFlags, TypeFlags
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import INT32, STRING, NamedType, TypeName, system_type
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Entity
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.parameters import Parameter

_INTEROP = "System.Runtime.InteropServices"
_ALL_TARGETS = 0x7FFF
_SETS_LAST_ERROR = 0x40
# These attributes are stored as a bit of their owner's flags.
_FLAG_ATTRIBUTES: dict[type[Entity], list[tuple[int, str, str]]] = {
    TypeDef: [(TypeFlags.SERIALIZABLE, "System", "Serializable"), (TypeFlags.IMPORT, _INTEROP, "ComImport")],
    FieldDef: [(FieldFlags.NOT_SERIALIZED, "System", "NonSerialized")],
    Parameter: [
        (ParameterFlags.IN, _INTEROP, "In"),
        (ParameterFlags.OUT, _INTEROP, "Out"),
        (ParameterFlags.OPTIONAL, _INTEROP, "Optional"),
    ],
}


class AppliedAttribute(NamedTuple):
    type: NamedType
    arguments: Arguments
    problem: str | None = None
    """Set, with no arguments, if the blob is damaged."""


class Usage(NamedTuple):
    targets: int
    allows_multiple: bool


def applied_attributes(entity: Entity) -> list[AppliedAttribute]:
    return [*_pseudo_attributes(entity), *(_decoded(each, entity.assembly) for each in entity.attributes)]


def attribute_types(entity: Entity) -> list[NamedType]:
    """Without the cost of decoding arguments."""
    return [*(each.type for each in _pseudo_attributes(entity)), *(each.type for each in entity.attributes)]


def _decoded(attribute: CustomAttribute, assembly: Assembly) -> AppliedAttribute:
    try:
        return AppliedAttribute(attribute.type, attribute.arguments(assembly.enum_storage))
    except MalformedError as error:
        return AppliedAttribute(attribute.type, Arguments([], {}), error.message)


def _pseudo(namespace: str, name: str, *fixed: Argument, **named: Argument) -> AppliedAttribute:
    return AppliedAttribute(NamedType(TypeName.top_level(namespace, f"{name}Attribute")), Arguments(list(fixed), named))


def _pseudo_attributes(entity: Entity) -> Iterator[AppliedAttribute]:
    """Those that compilers store in flags and tables of their own (ECMA-335 II.21.2.1)."""
    module = entity.module
    for bit, namespace, name in _FLAG_ATTRIBUTES.get(type(entity), ()):
        if entity.cell("Flags") & bit:
            yield _pseudo(namespace, name)
    if isinstance(entity, FieldDef):
        layout = module.tables[TableId.FieldLayout]
        for row in layout.children("Field", entity.row):
            yield _pseudo(_INTEROP, "FieldOffset", Argument(INT32, layout["Offset"][row]))
    if isinstance(entity, FieldDef | Parameter) and entity.row:
        for row in entity.children(TableId.FieldMarshal, "Parent"):
            if native := module.heaps.blob(module.tables[TableId.FieldMarshal]["NativeType"][row]):
                kind = NamedType(TypeName.top_level(_INTEROP, "UnmanagedType"), is_value_type=True)
                yield _pseudo(_INTEROP, "MarshalAs", Argument(kind, native[0]))
    if isinstance(entity, MethodDef) and entity.flags & MethodFlags.PINVOKE:
        imports = module.tables[TableId.ImplMap]
        for row in entity.children(imports.id, "Member"):
            yield _pseudo(
                _INTEROP,
                "DllImport",
                Argument(STRING, module.name(token_of(TableId.ModuleRef, imports["Scope"][row]))),
                EntryPoint=Argument(STRING, module.heaps.string(imports["Name"][row])),
                SetLastError=Argument(system_type("Boolean"), bool(imports["Flags"][row] & _SETS_LAST_ERROR)),
            )


def usage_of(attribute_type: NamedType, assembly: Assembly) -> Usage | None:
    """From the nearest AttributeUsage up the bases. None if one of them is missing."""
    start = assembly.resolve(attribute_type)
    for definition in (start, *(base.definition for base in base_chain(start))) if start else (None,):
        if definition is None:
            return None
        if usage := definition.attribute(known.ATTRIBUTE_USAGE):
            arguments = _decoded(usage, definition.assembly).arguments
            targets = arguments.fixed[0].value if arguments.fixed else None
            multiple = arguments.named.get("AllowMultiple")
            return Usage(targets if isinstance(targets, int) else _ALL_TARGETS, bool(multiple and multiple.value))
    return Usage(_ALL_TARGETS, False)
