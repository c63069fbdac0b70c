# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    CaseArguments,
    Constructor,
    Counted,
    Event,
    FieldMember,
    Marked,
    MemberFilterArguments,
    MemberHead,
    MemberPage,
    Method,
    MoreAssembliesArguments,
    NonPublicArguments,
    PageArguments,
    Paged,
    ProjectionArguments,
    Property,
    TypeArguments,
)


class OfKind(Model):
    kind: Literal["constructor", "property", "field", "event", "method"]
    if TYPE_CHECKING:

        def to_keys(self) -> OfKindKeys: ...


class OverloadParameter(Model):
    name: str
    type: str
    position: int
    has_default_value: Annotated[bool, Field(alias="hasDefaultValue")]
    default_value: Annotated[str | None, Field(alias="defaultValue")]
    is_in: Annotated[bool, Field(alias="isIn")]
    is_out: Annotated[bool, Field(alias="isOut")]
    is_params: Annotated[bool, Field(alias="isParams")]


class OverloadAttribute(Model):
    type: str
    to_string: Annotated[str, Field(alias="toString")]


class MemberSummary(OfKind, MemberHead):
    if TYPE_CHECKING:

        def to_keys(self) -> MemberSummaryKeys: ...


class ConstructorItem(OfKind, Constructor):
    if TYPE_CHECKING:

        def to_keys(self) -> ConstructorItemKeys: ...


class PropertyItem(OfKind, Property):
    if TYPE_CHECKING:

        def to_keys(self) -> PropertyItemKeys: ...


class FieldItem(OfKind, FieldMember):
    if TYPE_CHECKING:

        def to_keys(self) -> FieldItemKeys: ...


class EventItem(OfKind, Event):
    if TYPE_CHECKING:

        def to_keys(self) -> EventItemKeys: ...


class MethodItem(OfKind, Method):
    if TYPE_CHECKING:

        def to_keys(self) -> MethodItemKeys: ...


class SearchHit(Marked):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    member_kind: Annotated[str, Field(alias="memberKind")]
    name: str
    signature: str
    assembly: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> SearchHitKeys: ...


class Overload(Marked):
    signature: str
    declaration: str
    declaring_type: Annotated[str, Field(alias="declaringType")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    is_abstract: Annotated[bool, Field(alias="isAbstract")]
    is_virtual: Annotated[bool, Field(alias="isVirtual")]
    is_generic: Annotated[bool, Field(alias="isGeneric")]
    return_type: Annotated[str, Field(alias="returnType")]
    parameters: list[OverloadParameter]
    attributes: list[OverloadAttribute]
    if TYPE_CHECKING:

        def to_keys(self) -> OverloadKeys: ...


class GetTypeMembersRequest(MemberFilterArguments, ProjectionArguments):
    kinds: str | None = None


class GetTypeMembersResult(MemberPage, Paged):
    projection: str
    kinds: list[str]
    counts_by_kind: Annotated[dict[str, int], Field(alias="countsByKind")]
    members: list[MemberSummary | ConstructorItem | PropertyItem | FieldItem | EventItem | MethodItem]
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypeMembersResultKeys: ...


class SearchMembersRequest(
    AssemblyArguments,
    MoreAssembliesArguments,
    PageArguments,
    CaseArguments,
    NonPublicArguments,
):
    name_contains: Annotated[str, Field(alias="nameContains", min_length=1)]
    member_kinds: Annotated[str | None, Field(alias="memberKinds")] = None


class SearchMembersResult(Paged):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    name_contains: Annotated[str, Field(alias="nameContains")]
    results: list[SearchHit]
    if TYPE_CHECKING:

        def to_keys(self) -> SearchMembersResultKeys: ...


class AnalyzeMethodRequest(TypeArguments, NonPublicArguments, PageArguments):
    method_name: Annotated[str, Field(alias="methodName", min_length=1)]


class AnalyzeMethodResult(Counted):
    type_name: Annotated[str, Field(alias="typeName")]
    method_name: Annotated[str, Field(alias="methodName")]
    overloads: list[Overload]
    if TYPE_CHECKING:

        def to_keys(self) -> AnalyzeMethodResultKeys: ...


if TYPE_CHECKING:
    from .shared import Attr, Pagination, Param

    class AnalyzeMethodResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        type_name: str
        method_name: str
        overloads: list[Overload]

    class SearchMembersResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        assembly_path: str
        name_contains: str
        results: list[SearchHit]

    class GetTypeMembersResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str
        pagination: Pagination
        projection: str
        kinds: list[str]
        counts_by_kind: dict[str, int]
        members: list[MemberSummary | ConstructorItem | PropertyItem | FieldItem | EventItem | MethodItem]

    class OverloadKeys(TypedDict):
        obsolete: str | None
        signature: str
        declaration: str
        declaring_type: str
        is_static: bool
        is_abstract: bool
        is_virtual: bool
        is_generic: bool
        return_type: str
        parameters: list[OverloadParameter]
        attributes: list[OverloadAttribute]

    class SearchHitKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        name: str
        signature: str
        assembly: str | None

    class MethodItemKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        return_type: str
        is_operator: bool
        is_extension_method: bool
        generic_type_parameters: list[str]
        parameters: list[Param]

    class EventItemKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        event_handler_type_name: str
        add_method_access_modifier: str | None
        remove_method_access_modifier: str | None

    class FieldItemKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        type_name: str
        is_read_only: bool
        is_const: bool
        is_volatile: bool
        is_init_only: bool
        constant_value: Any

    class PropertyItemKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        type_name: str
        can_read: bool
        can_write: bool
        is_indexer: bool
        getter_access_modifier: str | None
        setter_access_modifier: str | None
        indexer_parameters: list[Param]

    class ConstructorItemKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        parameters: list[Param]

    class MemberSummaryKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None

    class OfKindKeys(TypedDict):
        kind: Literal["constructor", "property", "field", "event", "method"]
