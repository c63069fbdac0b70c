# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    Attr,
    Constructor,
    Event,
    FieldMember,
    Marked,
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
    if TYPE_CHECKING:

        def to_keys(self) -> TypedNameKeys: ...


class ReflectedParameter(TypedName):
    has_default_value: Annotated[bool, Field(alias="hasDefaultValue")]
    default_value: Annotated[str | None, Field(alias="defaultValue")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedParameterKeys: ...


class BriefMember(Marked):
    signature: str
    access_modifier: Annotated[str, Field(alias="accessModifier")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    attributes: list[Attr]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefMemberKeys: ...


class BriefMethod(BriefMember):
    name: str
    return_type: Annotated[str, Field(alias="returnType")]
    parameter_count: Annotated[int, Field(alias="parameterCount")]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefMethodKeys: ...


class BriefProperty(BriefMember):
    name: str
    type_name: Annotated[str, Field(alias="typeName")]
    can_read: Annotated[bool, Field(alias="canRead")]
    can_write: Annotated[bool, Field(alias="canWrite")]
    is_indexer: Annotated[bool, Field(alias="isIndexer")]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefPropertyKeys: ...


class BriefField(BriefMember):
    name: str
    type_name: Annotated[str, Field(alias="typeName")]
    is_const: Annotated[bool, Field(alias="isConst")]
    is_read_only: Annotated[bool, Field(alias="isReadOnly")]
    constant_value: Annotated[Any, Field(alias="constantValue")]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefFieldKeys: ...


class BriefEvent(BriefMember):
    name: str
    event_handler_type_name: Annotated[str, Field(alias="eventHandlerTypeName")]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefEventKeys: ...


class BriefParameter(Model):
    name: Annotated[str, Field(alias="Name")]
    type_name: Annotated[str, Field(alias="TypeName")]
    is_optional: Annotated[bool, Field(alias="IsOptional")]
    default_value: Annotated[str | None, Field(alias="DefaultValue")]
    attributes: list[Attr]


class BriefConstructor(BriefMember):
    parameter_count: Annotated[int, Field(alias="parameterCount")]
    parameters: list[BriefParameter]
    if TYPE_CHECKING:

        def to_keys(self) -> BriefConstructorKeys: ...


class ReflectedMember(Marked):
    member_type: Annotated[str, Field(alias="memberType")]
    name: str
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedMemberKeys: ...


class ReflectedConstructor(ReflectedMember):
    parameters: list[ReflectedParameter]
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedConstructorKeys: ...


class ReflectedMethod(ReflectedConstructor):
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_abstract: Annotated[bool, Field(alias="isAbstract")]
    is_virtual: Annotated[bool, Field(alias="isVirtual")]
    return_type: Annotated[str, Field(alias="returnType")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedMethodKeys: ...


class ReflectedProperty(ReflectedMember):
    property_type: Annotated[str, Field(alias="propertyType")]
    can_read: Annotated[bool, Field(alias="canRead")]
    can_write: Annotated[bool, Field(alias="canWrite")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_indexer: Annotated[bool, Field(alias="isIndexer")]
    index_parameters: Annotated[list[TypedName], Field(alias="indexParameters")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedPropertyKeys: ...


class ReflectedField(ReflectedMember):
    field_type: Annotated[str, Field(alias="fieldType")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_read_only: Annotated[bool, Field(alias="isReadOnly")]
    is_constant: Annotated[bool, Field(alias="isConstant")]
    constant_value: Annotated[Any, Field(alias="constantValue")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReflectedFieldKeys: ...


class GetTypeMethodsRequest(MemberFilterArguments, ProjectionArguments):
    pass


class GetTypeMethodsResult(MemberPage, Paged):
    projection: str
    methods: list[MemberHead | Method]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypeMethodsResultKeys: ...


class GetTypePropertiesRequest(MemberFilterArguments):
    pass


class GetTypePropertiesResult(MemberPage):
    properties: list[Property]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypePropertiesResultKeys: ...


class GetTypeFieldsRequest(MemberFilterArguments):
    pass


class GetTypeFieldsResult(MemberPage):
    fields: list[FieldMember]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypeFieldsResultKeys: ...


class GetTypeEventsRequest(MemberFilterArguments):
    pass


class GetTypeEventsResult(MemberPage):
    events: list[Event]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypeEventsResultKeys: ...


class GetTypeConstructorsRequest(MemberFilterArguments):
    pass


class GetTypeConstructorsResult(MemberPage):
    constructors: list[Constructor]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypeConstructorsResultKeys: ...


class GetAllTypeMembersRequest(TypeArguments, VisibilityArguments, PageArguments):
    pass


class GetAllTypeMembersResult(Noted, Marked):
    type_name: Annotated[str, Field(alias="typeName")]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    member_counts: Annotated[MemberCounts, Field(alias="memberCounts")]
    methods: list[BriefMethod]
    properties: list[BriefProperty]
    fields: list[BriefField]
    events: list[BriefEvent]
    constructors: list[BriefConstructor]
    next_token: Annotated[str | None, Field(alias="nextToken")]
    if TYPE_CHECKING:

        def to_keys(self) -> GetAllTypeMembersResultKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> AnalyzeTypeResultKeys: ...


if TYPE_CHECKING:
    from .shared import Attr, Constructor, Event, FieldMember, MemberHead, Method, Pagination, Property

    class AnalyzeTypeResultKeys(TypedDict):
        obsolete: str | None
        is_class: bool
        is_interface: bool
        is_enum: bool
        is_abstract: bool
        is_sealed: bool
        is_generic: bool
        base_type: str | None
        interfaces: list[str]
        type_name: str
        namespace_: str | None
        assembly_name: str
        total_constructors: int
        total_methods: int
        total_properties: int
        total_fields: int
        next_token: str | None
        constructors: list[ReflectedConstructor]
        methods: list[ReflectedMethod]
        properties: list[ReflectedProperty]
        fields: list[ReflectedField]

    class GetAllTypeMembersResultKeys(TypedDict):
        note: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        member_counts: MemberCounts
        methods: list[BriefMethod]
        properties: list[BriefProperty]
        fields: list[BriefField]
        events: list[BriefEvent]
        constructors: list[BriefConstructor]
        next_token: str | None

    class GetTypeConstructorsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        constructors: list[Constructor]

    class GetTypeEventsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        events: list[Event]

    class GetTypeFieldsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        fields: list[FieldMember]

    class GetTypePropertiesResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        properties: list[Property]

    class GetTypeMethodsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        pagination: Pagination
        projection: str
        methods: list[MemberHead | Method]

    class ReflectedFieldKeys(TypedDict):
        obsolete: str | None
        member_type: str
        name: str
        field_type: str
        is_static: bool
        is_read_only: bool
        is_constant: bool
        constant_value: Any

    class ReflectedPropertyKeys(TypedDict):
        obsolete: str | None
        member_type: str
        name: str
        property_type: str
        can_read: bool
        can_write: bool
        is_static: bool
        is_indexer: bool
        index_parameters: list[TypedName]

    class ReflectedMethodKeys(TypedDict):
        obsolete: str | None
        member_type: str
        name: str
        parameters: list[ReflectedParameter]
        is_static: bool
        is_abstract: bool
        is_virtual: bool
        return_type: str

    class ReflectedConstructorKeys(TypedDict):
        obsolete: str | None
        member_type: str
        name: str
        parameters: list[ReflectedParameter]

    class ReflectedMemberKeys(TypedDict):
        obsolete: str | None
        member_type: str
        name: str

    class BriefConstructorKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        parameter_count: int
        parameters: list[BriefParameter]

    class BriefEventKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        name: str
        event_handler_type_name: str

    class BriefFieldKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        name: str
        type_name: str
        is_const: bool
        is_read_only: bool
        constant_value: Any

    class BriefPropertyKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        name: str
        type_name: str
        can_read: bool
        can_write: bool
        is_indexer: bool

    class BriefMethodKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        name: str
        return_type: str
        parameter_count: int

    class BriefMemberKeys(TypedDict):
        obsolete: str | None
        signature: str
        access_modifier: str
        is_static: bool
        attributes: list[Attr]

    class ReflectedParameterKeys(TypedDict):
        name: str
        type: str
        has_default_value: bool
        default_value: str | None

    class TypedNameKeys(TypedDict):
        name: str
        type: str
