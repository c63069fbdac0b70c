# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .shared import (
    AllCodeArguments,
    AssemblyArguments,
    CaseArguments,
    LookupPage,
    MemberHit,
    MoreAssembliesArguments,
    OverloadArguments,
    PageArguments,
    ProjectionArguments,
    ScanPage,
    SourcePosition,
    TypeArguments,
)


class CallerSummary(MemberHit, SourcePosition):
    kind: str
    il_offset: Annotated[int, Field(alias="ilOffset")]
    within: str | None = None
    via: str | None = None


class CallerDetail(CallerSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str
    target: str
    il_method: Annotated[str, Field(alias="ilMethod")]
    opcode: str


class StringSummary(SourcePosition):
    value: str
    length: int | None = None
    kind: Literal["literal", "utf8", "constant", "default", "attribute"]
    declaring_type: Annotated[str, Field(alias="declaringType")]
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]


class StringDetail(StringSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str | None


class FindCallersRequest(
    TypeArguments,
    OverloadArguments,
    MoreAssembliesArguments,
    PageArguments,
    ProjectionArguments,
    CaseArguments,
    AllCodeArguments,
):
    member_name: Annotated[str, Field(alias="memberName", min_length=1)]


class FindCallersResult(LookupPage):
    member_name: Annotated[str, Field(alias="memberName")]
    results: list[CallerSummary | CallerDetail]


class SearchStringsRequest(
    AssemblyArguments,
    MoreAssembliesArguments,
    PageArguments,
    ProjectionArguments,
    CaseArguments,
    AllCodeArguments,
):
    text_contains: Annotated[str, Field(alias="textContains", min_length=1)]


class SearchStringsResult(ScanPage):
    text_contains: Annotated[str, Field(alias="textContains")]
    results: list[StringSummary | StringDetail]
