# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    Attr,
    Constructor,
    Event,
    FieldMember,
    MemberFilterArguments,
    MemberHead,
    MemberPage,
    Method,
    Noted,
    PageArguments,
    Paged,
    ProjectionArguments,
    Property,
    TypeArguments,
    TypeTraits,
    VisibilityArguments,
)


class MemberCounts(Model):
    methods: int
    properties: int
    fields: int
    events: int
    constructors: int
    total: int


class TypedName(Model):
    name: str
    type: str


class ReflectedParameter(TypedName):
    has_default_value: Annotated[bool, Field(alias="hasDefaultValue")]
    default_value: Annotated[str | None, Field(alias="defaultValue")]


class ReflectedMember(Model):
    member_type: Annotated[str, Field(alias="memberType")]
    name: str


class ReflectedConstructor(ReflectedMember):
    parameters: list[ReflectedParameter]


class ReflectedMethod(ReflectedConstructor):
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_abstract: Annotated[bool, Field(alias="isAbstract")]
    is_virtual: Annotated[bool, Field(alias="isVirtual")]
    return_type: Annotated[str, Field(alias="returnType")]


class ReflectedProperty(ReflectedMember):
    property_type: Annotated[str, Field(alias="propertyType")]
    can_read: Annotated[bool, Field(alias="canRead")]
    can_write: Annotated[bool, Field(alias="canWrite")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_indexer: Annotated[bool, Field(alias="isIndexer")]
    index_parameters: Annotated[list[TypedName], Field(alias="indexParameters")]


class ReflectedField(ReflectedMember):
    field_type: Annotated[str, Field(alias="fieldType")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_read_only: Annotated[bool, Field(alias="isReadOnly")]
    is_constant: Annotated[bool, Field(alias="isConstant")]
    constant_value: Annotated[Any, Field(alias="constantValue")]


class BriefMember(Model):
    signature: str
    access_modifier: Annotated[str, Field(alias="accessModifier")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    attributes: list[Attr]


class BriefMethod(BriefMember):
    name: str
    return_type: Annotated[str, Field(alias="returnType")]
    parameter_count: Annotated[int, Field(alias="parameterCount")]


class BriefProperty(BriefMember):
    name: str
    type_name: Annotated[str, Field(alias="typeName")]
    can_read: Annotated[bool, Field(alias="canRead")]
    can_write: Annotated[bool, Field(alias="canWrite")]
    is_indexer: Annotated[bool, Field(alias="isIndexer")]


class BriefField(BriefMember):
    name: str
    type_name: Annotated[str, Field(alias="typeName")]
    is_const: Annotated[bool, Field(alias="isConst")]
    is_read_only: Annotated[bool, Field(alias="isReadOnly")]
    constant_value: Annotated[Any, Field(alias="constantValue")]


class BriefEvent(BriefMember):
    name: str
    event_handler_type_name: Annotated[str, Field(alias="eventHandlerTypeName")]


class BriefParameter(Model):
    name: Annotated[str, Field(alias="Name")]
    type_name: Annotated[str, Field(alias="TypeName")]
    is_optional: Annotated[bool, Field(alias="IsOptional")]
    default_value: Annotated[str | None, Field(alias="DefaultValue")]
    attributes: list[Attr]


class BriefConstructor(BriefMember):
    parameter_count: Annotated[int, Field(alias="parameterCount")]
    parameters: list[BriefParameter]


class GetTypeMethodsRequest(MemberFilterArguments, ProjectionArguments):
    pass


class GetTypeMethodsResult(MemberPage, Paged):
    projection: str
    methods: list[MemberHead | Method]


class GetTypePropertiesRequest(MemberFilterArguments):
    pass


class GetTypePropertiesResult(MemberPage):
    properties: list[Property]


class GetTypeFieldsRequest(MemberFilterArguments):
    pass


class GetTypeFieldsResult(MemberPage):
    fields: list[FieldMember]


class GetTypeEventsRequest(MemberFilterArguments):
    pass


class GetTypeEventsResult(MemberPage):
    events: list[Event]


class GetTypeConstructorsRequest(MemberFilterArguments):
    pass


class GetTypeConstructorsResult(MemberPage):
    constructors: list[Constructor]


class GetAllTypeMembersRequest(TypeArguments, VisibilityArguments, PageArguments):
    pass


class GetAllTypeMembersResult(Noted):
    type_name: Annotated[str, Field(alias="typeName")]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    member_counts: Annotated[MemberCounts, Field(alias="memberCounts")]
    methods: list[BriefMethod]
    properties: list[BriefProperty]
    fields: list[BriefField]
    events: list[BriefEvent]
    constructors: list[BriefConstructor]
    next_token: Annotated[str | None, Field(alias="nextToken")]


class AnalyzeTypeRequest(TypeArguments, PageArguments):
    include_constructors: Annotated[bool, Field(alias="includeConstructors")] = True
    include_methods: Annotated[bool, Field(alias="includeMethods")] = True
    include_properties: Annotated[bool, Field(alias="includeProperties")] = True
    include_fields: Annotated[bool, Field(alias="includeFields")] = True


class AnalyzeTypeResult(TypeTraits):
    type_name: Annotated[str, Field(alias="typeName")]
    namespace_: str | None
    assembly_name: Annotated[str, Field(alias="assemblyName")]
    total_constructors: Annotated[int, Field(alias="totalConstructors")]
    total_methods: Annotated[int, Field(alias="totalMethods")]
    total_properties: Annotated[int, Field(alias="totalProperties")]
    total_fields: Annotated[int, Field(alias="totalFields")]
    next_token: Annotated[str | None, Field(alias="nextToken")]
    constructors: list[ReflectedConstructor]
    methods: list[ReflectedMethod]
    properties: list[ReflectedProperty]
    fields: list[ReflectedField]
