# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    CaseArguments,
    MoreAssembliesArguments,
    Noted,
    OverloadArguments,
    TypeArguments,
)


class CodeArguments(TypeArguments, MoreAssembliesArguments, CaseArguments):
    max_lines: Annotated[int, Field(alias="maxLines", ge=1, le=5000)] = 400
    continuation_token: Annotated[str | None, Field(alias="continuationToken")] = None


class MemberCodeArguments(CodeArguments, OverloadArguments):
    member_name: Annotated[str, Field(alias="memberName", min_length=1)]
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")] = True


class TextPage(Model):
    source: str
    start_line: Annotated[int, Field(alias="startLine")]
    line_count: Annotated[int, Field(alias="lineCount")]
    total_lines: Annotated[int, Field(alias="totalLines")]
    truncated: bool
    clipped_lines: Annotated[int, Field(alias="clippedLines")]
    continuation_token: Annotated[str | None, Field(alias="continuationToken")]


class DecompiledOverload(Model):
    signature: str


class SourceLines(Model):
    """
    Lines of the original file, from 1, both included.
    """

    start: int
    end: int


class SourceOverload(Model):
    signature: str
    origin: Literal["embedded", "local", "sourcelink", "decompiled"]
    document: str | None
    url: str | None
    lines: SourceLines | None


class GetMemberSourceRequest(MemberCodeArguments):
    pass


class GetMemberSourceResult(TextPage):
    type_name: Annotated[str, Field(alias="typeName")]
    member_name: Annotated[str, Field(alias="memberName")]
    origin: Literal["embedded", "local", "sourcelink", "decompiled", "mixed"]
    overloads: list[SourceOverload]
    note: str | None


class DecompileMemberRequest(MemberCodeArguments):
    pass


class DecompileMemberResult(TextPage, Noted):
    type_name: Annotated[str, Field(alias="typeName")]
    member_name: Annotated[str, Field(alias="memberName")]
    overloads: list[DecompiledOverload]


class DecompileTypeRequest(CodeArguments):
    pass


class DecompileTypeResult(TextPage, Noted):
    type_name: Annotated[str, Field(alias="typeName")]
