# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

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
    if TYPE_CHECKING:

        def to_keys(self) -> GetMemberSourceResultKeys: ...


class DecompileMemberRequest(MemberCodeArguments):
    pass


class DecompileMemberResult(TextPage, Noted):
    type_name: Annotated[str, Field(alias="typeName")]
    member_name: Annotated[str, Field(alias="memberName")]
    overloads: list[DecompiledOverload]
    if TYPE_CHECKING:

        def to_keys(self) -> DecompileMemberResultKeys: ...


class DecompileTypeRequest(CodeArguments):
    pass


class DecompileTypeResult(TextPage, Noted):
    type_name: Annotated[str, Field(alias="typeName")]
    if TYPE_CHECKING:

        def to_keys(self) -> DecompileTypeResultKeys: ...


if TYPE_CHECKING:

    class DecompileTypeResultKeys(TypedDict):
        source: str
        start_line: int
        line_count: int
        total_lines: int
        truncated: bool
        clipped_lines: int
        continuation_token: str | None
        note: str | None
        type_name: str

    class DecompileMemberResultKeys(TypedDict):
        source: str
        start_line: int
        line_count: int
        total_lines: int
        truncated: bool
        clipped_lines: int
        continuation_token: str | None
        note: str | None
        type_name: str
        member_name: str
        overloads: list[DecompiledOverload]

    class GetMemberSourceResultKeys(TypedDict):
        source: str
        start_line: int
        line_count: int
        total_lines: int
        truncated: bool
        clipped_lines: int
        continuation_token: str | None
        type_name: str
        member_name: str
        origin: Literal["embedded", "local", "sourcelink", "decompiled", "mixed"]
        overloads: list[SourceOverload]
        note: str | None
