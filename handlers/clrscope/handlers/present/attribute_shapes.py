"""Attributes and constants as payload values."""

from decimal import Decimal
from typing import Any

from clrscope.generated.models.shared import Attr
from clrscope.handlers.metadata.attributes import ArgumentValue
from clrscope.handlers.metadata.typesigs import NamedType, walk
from clrscope.handlers.types.applied_attributes import AppliedAttribute, applied_attributes, usage_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.entity import Entity


def json_value(value: ArgumentValue, assembly: Assembly) -> Any:
    if isinstance(value, list):
        return [json_value(each.value, assembly) for each in value]
    if isinstance(value, Decimal):
        # Text, where a JSON number would lose digits.
        return float(value) if Decimal(repr(float(value))) == value else f"{value:f}"
    if value is None or isinstance(value, bool | int | float | str):
        return value
    named = next((part for part in walk(value) if isinstance(part, NamedType)), None)
    definition = assembly.resolve(named) if named else None
    home = definition.assembly.name if definition else named and named.name.assembly
    is_open_generic = isinstance(value, NamedType) and not value.arguments
    shown = definition.signature if definition and is_open_generic else value
    return {"FullName": full_name(shown), "AssemblyName": home}


def attr_shape(attribute: AppliedAttribute, assembly: Assembly) -> Attr:
    usage = usage_of(attribute.type, assembly)
    return Attr(
        attribute_type=full_name(attribute.type),
        constructor_arguments=[json_value(each.value, assembly) for each in attribute.arguments.fixed],
        named_arguments={name: json_value(each.value, assembly) for name, each in attribute.arguments.named.items()},
        allow_multiple=usage.allows_multiple if usage else None,
        valid_on=usage.targets if usage else None,
        problem=attribute.problem,
    )


def attr_shapes(entity: Entity) -> list[Attr]:
    return [attr_shape(attribute, entity.assembly) for attribute in applied_attributes(entity)]
