# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import Attr, CaseArguments, Noted, OverloadArguments, TypeArguments


class AttributeList(Model):
    type_name: Annotated[str, Field(alias="typeName")]
    attribute_count: Annotated[int, Field(alias="attributeCount")]
    attributes: list[Attr]
    if TYPE_CHECKING:

        def to_keys(self) -> AttributeListKeys: ...


class OverloadAttributeList(AttributeList, Noted):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str
    if TYPE_CHECKING:

        def to_keys(self) -> OverloadAttributeListKeys: ...


class GetTypeAttributesRequest(TypeArguments):
    pass


class GetMemberAttributesRequest(TypeArguments, CaseArguments, OverloadArguments):
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]


class GetMemberAttributesResult(OverloadAttributeList):
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]
    if TYPE_CHECKING:

        def to_keys(self) -> GetMemberAttributesResultKeys: ...


class GetParameterAttributesRequest(TypeArguments, CaseArguments, OverloadArguments):
    method_name: Annotated[str, Field(alias="methodName")]
    parameter_index: Annotated[int, Field(alias="parameterIndex", ge=0)]


class GetParameterAttributesResult(OverloadAttributeList):
    method_name: Annotated[str, Field(alias="methodName")]
    parameter_index: Annotated[int, Field(alias="parameterIndex")]
    if TYPE_CHECKING:

        def to_keys(self) -> GetParameterAttributesResultKeys: ...


if TYPE_CHECKING:
    from .shared import Attr

    class GetParameterAttributesResultKeys(TypedDict):
        type_name: str
        attribute_count: int
        attributes: list[Attr]
        note: str | None
        assembly_path: str
        signature: str
        method_name: str
        parameter_index: int

    class GetMemberAttributesResultKeys(TypedDict):
        type_name: str
        attribute_count: int
        attributes: list[Attr]
        note: str | None
        assembly_path: str
        signature: str
        member_kind: str
        member_name: str

    class OverloadAttributeListKeys(TypedDict):
        type_name: str
        attribute_count: int
        attributes: list[Attr]
        note: str | None
        assembly_path: str
        signature: str

    class AttributeListKeys(TypedDict):
        type_name: str
        attribute_count: int
        attributes: list[Attr]
