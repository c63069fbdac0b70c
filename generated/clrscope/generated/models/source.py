# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    CaseArguments,
    LineArguments,
    MoreAssembliesArguments,
    Noted,
    OverloadArguments,
    SourceLines,
    TextPage,
    TypeArguments,
)


class CodeArguments(TypeArguments, MoreAssembliesArguments, CaseArguments, LineArguments):
    pass


class MemberCodeArguments(CodeArguments, OverloadArguments):
    member_name: Annotated[str, Field(alias="memberName", min_length=1)]
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")] = True


class DecompiledOverload(Model):
    signature: str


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
