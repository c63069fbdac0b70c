# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import Attr, CaseArguments, Noted, OverloadArguments, TypeArguments


class AttributeList(Model):
    type_name: Annotated[str, Field(alias="typeName")]
    attribute_count: Annotated[int, Field(alias="attributeCount")]
    attributes: list[Attr]


class OverloadAttributeList(AttributeList, Noted):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str


class GetTypeAttributesRequest(TypeArguments):
    pass


class GetMemberAttributesRequest(TypeArguments, CaseArguments, OverloadArguments):
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]


class GetMemberAttributesResult(OverloadAttributeList):
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]


class GetParameterAttributesRequest(TypeArguments, CaseArguments, OverloadArguments):
    method_name: Annotated[str, Field(alias="methodName")]
    parameter_index: Annotated[int, Field(alias="parameterIndex", ge=0)]


class GetParameterAttributesResult(OverloadAttributeList):
    method_name: Annotated[str, Field(alias="methodName")]
    parameter_index: Annotated[int, Field(alias="parameterIndex")]
