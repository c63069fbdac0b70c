"""Members as payload values."""

from typing import Any

from clrscope.generated.models.shared import (
    Constructor,
    Event,
    FieldMember,
    MemberCommon,
    MemberHead,
    Method,
    OverridableMember,
    Param,
    Property,
)
from clrscope.handlers.metadata.flags import FieldFlags
from clrscope.handlers.metadata.typesigs import NamedType, TypeSig, without_ref
from clrscope.handlers.present.attribute_shapes import attr_shapes, json_value
from clrscope.handlers.types.csharp.clauses import default_text, result_text
from clrscope.handlers.types.csharp.declarations import long_signature
from clrscope.handlers.types.csharp.type_text import full_name, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import block_of, owner_of
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MethodDef, PropertyDef, modifier_source
from clrscope.handlers.types.obsolete import obsolete_mark
from clrscope.handlers.types.parameters import Parameter


def declaring_type_name(member: Member) -> str:
    """With the type arguments that an inherited member was given."""
    owner = owner_of(member)
    return full_name(NamedType(owner.name, member.type_arguments if owner is member.declaring_type else ()))


def member_head(member: Member, listed_type: TypeDef) -> MemberHead:
    inherited_from = declaring_type_name(member) if owner_of(member) != listed_type else None
    return MemberHead(
        name=member.name,
        signature=long_signature(member),
        declaring_type=inherited_from,
        obsolete=obsolete_mark(member),
    )


def member_common(member: Member, listed_type: TypeDef) -> MemberCommon:
    return MemberCommon(
        **member_head(member, listed_type).to_keys(),
        access_modifier=member.access.value,
        is_static=member.is_static,
        attributes=attr_shapes(member),
    )


def _overridable(member: Member, listed_type: TypeDef) -> OverridableMember:
    method = modifier_source(member)
    return OverridableMember(
        **member_common(member, listed_type).to_keys(),
        is_virtual=bool(method and method.is_virtual),
        is_abstract=bool(method and method.is_abstract),
        is_sealed=bool(method and method.is_sealed),
        is_override=bool(method and method.is_override),
    )


def _value_type(signature: TypeSig) -> str:
    return type_text(without_ref(signature))


def _access(accessor: MethodDef | None) -> str | None:
    return accessor.access.value if accessor else None


def constant_value(field: FieldDef) -> Any:
    return json_value(field.constant.value, field.assembly) if field.constant else None


def param_shape(parameter: Parameter) -> Param:
    return Param(
        name=parameter.name,
        type_name=_value_type(parameter.type),
        default_value=default_text(parameter),
        is_optional=parameter.is_optional,
        is_out=parameter.ref_kind == "out",
        is_ref=parameter.ref_kind.startswith("ref"),
        is_in=parameter.ref_kind == "in",
        is_params=parameter.is_params,
        attributes=attr_shapes(parameter),
    )


def constructor_shape(method: MethodDef, listed_type: TypeDef) -> Constructor:
    return Constructor(
        **member_common(method, listed_type).to_keys(), parameters=[param_shape(p) for p in method.parameters]
    )


def method_shape(method: MethodDef, listed_type: TypeDef) -> Method:
    return Method(
        **_overridable(method, listed_type).to_keys(),
        return_type=result_text(method),
        is_operator=method.is_operator,
        is_extension_method=method.is_extension or block_of(method) is not None,
        generic_type_parameters=[each.name for each in method.type_parameters],
        parameters=[param_shape(each) for each in method.parameters],
    )


def property_shape(member: PropertyDef, listed_type: TypeDef) -> Property:
    return Property(
        **_overridable(member, listed_type).to_keys(),
        type_name=_value_type(member.type),
        can_read=member.getter is not None,
        can_write=member.setter is not None,
        is_indexer=member.is_indexer,
        getter_access_modifier=_access(member.getter),
        setter_access_modifier=_access(member.setter),
        indexer_parameters=[param_shape(each) for each in member.parameters],
    )


def field_shape(field: FieldDef, listed_type: TypeDef) -> FieldMember:
    return FieldMember(
        **member_common(field, listed_type).to_keys(),
        type_name=_value_type(field.type),
        is_read_only=field.is_read_only,
        is_const=field.constant is not None,
        is_volatile=field.is_volatile,
        is_init_only=bool(field.flags & FieldFlags.INIT_ONLY),
        constant_value=constant_value(field),
    )


def event_shape(event: EventDef, listed_type: TypeDef) -> Event:
    return Event(
        **_overridable(event, listed_type).to_keys(),
        event_handler_type_name=type_text(event.type),
        add_method_access_modifier=_access(event.adder),
        remove_method_access_modifier=_access(event.remover),
    )
