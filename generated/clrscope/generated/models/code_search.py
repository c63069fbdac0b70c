# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from .shared import (
    AllCodeArguments,
    AssemblyArguments,
    CaseArguments,
    LookupPage,
    Marked,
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
    if TYPE_CHECKING:

        def to_keys(self) -> CallerSummaryKeys: ...


class CallerDetail(CallerSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str
    target: str
    il_method: Annotated[str, Field(alias="ilMethod")]
    opcode: str
    if TYPE_CHECKING:

        def to_keys(self) -> CallerDetailKeys: ...


class StringSummary(SourcePosition, Marked):
    value: str
    length: int | None = None
    kind: Literal["literal", "utf8", "constant", "default", "attribute"]
    declaring_type: Annotated[str, Field(alias="declaringType")]
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]
    if TYPE_CHECKING:

        def to_keys(self) -> StringSummaryKeys: ...


class StringDetail(StringSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str | None
    if TYPE_CHECKING:

        def to_keys(self) -> StringDetailKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> FindCallersResultKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> SearchStringsResultKeys: ...


if TYPE_CHECKING:
    from .shared import Pagination

    class SearchStringsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        text_contains: str
        results: list[StringSummary | StringDetail]

    class FindCallersResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str
        member_name: str
        results: list[CallerSummary | CallerDetail]

    class StringDetailKeys(TypedDict):
        file: str | None
        line: int | None
        obsolete: str | None
        value: str
        length: int | None
        kind: Literal["literal", "utf8", "constant", "default", "attribute"]
        declaring_type: str
        member_kind: str
        member_name: str
        assembly_path: str
        signature: str | None

    class StringSummaryKeys(TypedDict):
        file: str | None
        line: int | None
        obsolete: str | None
        value: str
        length: int | None
        kind: Literal["literal", "utf8", "constant", "default", "attribute"]
        declaring_type: str
        member_kind: str
        member_name: str

    class CallerDetailKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        member_name: str
        file: str | None
        line: int | None
        kind: str
        il_offset: int
        within: str | None
        via: str | None
        assembly_path: str
        signature: str
        target: str
        il_method: str
        opcode: str

    class CallerSummaryKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        member_name: str
        file: str | None
        line: int | None
        kind: str
        il_offset: int
        within: str | None
        via: str | None
