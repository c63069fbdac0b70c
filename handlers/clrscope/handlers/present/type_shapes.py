"""Types as payload values."""

from typing import TypedDict

from clrscope.generated.models.shared import GenParam, TypeInfo, TypeSummary
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.present.attribute_shapes import attr_shapes
from clrscope.handlers.types.csharp.declarations import name_of, type_declaration
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.hierarchy import all_interfaces
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners

_KIND_NUMBERS = (TypeKind.CLASS, TypeKind.INTERFACE, TypeKind.ENUM, TypeKind.STRUCT, TypeKind.DELEGATE)
_ACCESS_NUMBERS = (
    Access.PUBLIC,
    Access.PRIVATE,
    Access.PROTECTED,
    Access.INTERNAL,
    Access.PROTECTED_INTERNAL,
    Access.PRIVATE_PROTECTED,
)
_NESTED_TYPES_CHARS = 30_000


class TypeTraits(TypedDict):
    """The keys of the TypeTraits shape."""

    obsolete: str | None
    is_class: bool
    is_interface: bool
    is_enum: bool
    is_abstract: bool
    is_sealed: bool
    is_generic: bool
    base_type: str | None
    interfaces: list[str]


def type_traits(definition: TypeDef) -> TypeTraits:
    return {
        "obsolete": obsolete_mark_with_owners(definition),
        "is_class": definition.kind in (TypeKind.CLASS, TypeKind.DELEGATE),
        "is_interface": definition.is_interface,
        "is_enum": definition.kind is TypeKind.ENUM,
        "is_abstract": definition.is_abstract,
        "is_sealed": definition.is_sealed,
        "is_generic": bool(definition.type_parameters),
        "base_type": full_name(definition.base_type) if definition.base_type else None,
        "interfaces": [full_name(each.type) for each in all_interfaces(definition)],
    }


def type_summary(definition: TypeDef) -> TypeSummary:
    namespace = definition.name.namespace or None
    return TypeSummary(
        full_name=name_of(definition),
        namespace=namespace,
        kind=_KIND_NUMBERS.index(definition.kind),
        obsolete=obsolete_mark_with_owners(definition),
    )


def generic_parameter_shape(parameter: TypeParameter) -> GenParam:
    return GenParam(
        name=parameter.name,
        position=parameter.position,
        constraints=parameter.flags,
        type_constraints=[full_name(each) for each in parameter.constraints],
        has_reference_type_constraint=bool(parameter.flags & GenericFlags.REFERENCE_TYPE),
        has_value_type_constraint=bool(parameter.flags & GenericFlags.VALUE_TYPE),
        has_default_constructor_constraint=bool(parameter.flags & GenericFlags.DEFAULT_CONSTRUCTOR),
    )


def type_info(definition: TypeDef, nested_chars: int = _NESTED_TYPES_CHARS) -> TypeInfo:
    """Nested types are described while they fit in `nested_chars`, and counted after that."""
    nested: list[TypeInfo] = []
    # Those that the user wrote come first, so that compiler-made ones are the first to be left out.
    for inner in sorted(definition.nested, key=lambda each: each.is_compiler_made):
        described = type_info(inner, nested_chars)
        nested_chars -= len(to_json(described.to_wire()))
        if nested_chars < 0:
            break
        nested.append(described)
    traits = type_traits(definition)
    return TypeInfo(
        **type_summary(definition).to_keys(),
        name=definition.name.path[-1],
        declaration=type_declaration(definition),
        accessibility=_ACCESS_NUMBERS.index(definition.access),
        is_abstract=definition.is_abstract,
        is_sealed=definition.is_sealed,
        is_static=definition.is_static,
        is_generic=traits["is_generic"],
        is_nested=definition.enclosing is not None,
        assembly_name=definition.assembly.name,
        base_type=traits["base_type"],
        interfaces=traits["interfaces"],
        attributes=attr_shapes(definition),
        generic_parameters=[generic_parameter_shape(each) for each in definition.type_parameters],
        nested_types=nested,
        nested_types_omitted=len(definition.nested) - len(nested) or None,
    )
