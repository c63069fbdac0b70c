"""Handlers of specs/tools/attributes.yaml."""

from clrscope.generated.models.attributes import (
    AttributeList,
    GetMemberAttributesRequest,
    GetMemberAttributesResult,
    GetParameterAttributesRequest,
    GetParameterAttributesResult,
    GetTypeAttributesRequest,
    OverloadAttributeList,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import find_members
from clrscope.handlers.calls.targets import type_of
from clrscope.handlers.present.attribute_shapes import attr_shapes
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import constructor_names
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Entity
from clrscope.handlers.types.members import Member, MemberKind, parameters_of


def get_type_attributes(request: GetTypeAttributesRequest, call: Call) -> AttributeList:
    definition = type_of(request, call)
    return _attribute_list(definition, definition)


def get_member_attributes(request: GetMemberAttributesRequest, call: Call) -> GetMemberAttributesResult:
    definition = type_of(request, call)
    kinds = {kind.value: kind for kind in MemberKind}
    kind = kinds.get(request.member_kind.strip().lower())
    if kind is None:
        raise ToolError(
            ErrorCode.MEMBER_NOT_FOUND,
            f"memberKind '{request.member_kind}' is not one of {', '.join(kinds)}.",
            recommended_params={"candidates": list(kinds)},
        )
    name = request.member_name
    if kind is MemberKind.CONSTRUCTOR and MemberQuery.parse(name).name not in (
        ".cctor",
        *constructor_names(definition.name),
    ):
        name = ".ctor"  # Sherlock ignores a constructor's name.
    overloads = find_members(definition, name, call, [kind])
    return GetMemberAttributesResult(
        **_of_first_overload(definition, overloads, overloads[0]).to_keys(),
        member_kind=kind.value,
        member_name=overloads[0].name,
    )


def get_parameter_attributes(request: GetParameterAttributesRequest, call: Call) -> GetParameterAttributesResult:
    definition, index = type_of(request, call), request.parameter_index
    named = find_members(
        definition, request.method_name, call, [MemberKind.METHOD, MemberKind.CONSTRUCTOR, MemberKind.PROPERTY]
    )
    overloads = [member for member in named if index < len(parameters_of(member))]
    if not overloads:
        most = max(len(parameters_of(member)) for member in named)
        message = f"parameterIndex {index} is out of range: {named[0].name} takes at most {most} parameters."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
    return GetParameterAttributesResult(
        **_of_first_overload(definition, overloads, parameters_of(overloads[0])[index]).to_keys(),
        method_name=overloads[0].name,
        parameter_index=index,
    )


def _attribute_list(definition: TypeDef, owner: Entity) -> AttributeList:
    attributes = attr_shapes(owner)
    return AttributeList(type_name=name_of(definition), attribute_count=len(attributes), attributes=attributes)


def _of_first_overload(definition: TypeDef, overloads: list[Member], owner: Entity) -> OverloadAttributeList:
    return OverloadAttributeList(
        **_attribute_list(definition, owner).to_keys(),
        assembly_path=str(definition.assembly.path),
        signature=short_signature(overloads[0]),
        note=f"The first of {len(overloads)} overloads. parameterTypes picks another." if overloads[1:] else None,
    )
