# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    CaseArguments,
    Constructor,
    Counted,
    Event,
    FieldMember,
    MemberFilterArguments,
    MemberHead,
    MemberPage,
    Method,
    NonPublicArguments,
    PageArguments,
    Paged,
    ProjectionArguments,
    Property,
    TypeArguments,
)


class OfKind(Model):
    kind: Literal["constructor", "property", "field", "event", "method"]


class SearchHit(Model):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    member_kind: Annotated[str, Field(alias="memberKind")]
    name: str
    signature: str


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


class Overload(Model):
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


class MemberSummary(OfKind, MemberHead):
    pass


class ConstructorItem(OfKind, Constructor):
    pass


class PropertyItem(OfKind, Property):
    pass


class FieldItem(OfKind, FieldMember):
    pass


class EventItem(OfKind, Event):
    pass


class MethodItem(OfKind, Method):
    pass


class GetTypeMembersRequest(MemberFilterArguments, ProjectionArguments):
    kinds: str | None = None


class GetTypeMembersResult(MemberPage, Paged):
    projection: str
    kinds: list[str]
    counts_by_kind: Annotated[dict[str, int], Field(alias="countsByKind")]
    members: list[MemberSummary | ConstructorItem | PropertyItem | FieldItem | EventItem | MethodItem]


class SearchMembersRequest(AssemblyArguments, PageArguments, CaseArguments, NonPublicArguments):
    name_contains: Annotated[str, Field(alias="nameContains", min_length=1)]
    member_kinds: Annotated[str | None, Field(alias="memberKinds")] = None


class SearchMembersResult(Paged):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    name_contains: Annotated[str, Field(alias="nameContains")]
    results: list[SearchHit]


class AnalyzeMethodRequest(TypeArguments, NonPublicArguments, PageArguments):
    method_name: Annotated[str, Field(alias="methodName", min_length=1)]


class AnalyzeMethodResult(Counted):
    type_name: Annotated[str, Field(alias="typeName")]
    method_name: Annotated[str, Field(alias="methodName")]
    overloads: list[Overload]
