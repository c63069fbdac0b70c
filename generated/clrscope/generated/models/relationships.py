# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from .shared import (
    AssemblyArguments,
    CaseArguments,
    LookupPage,
    Marked,
    MemberHit,
    MoreAssembliesArguments,
    NonPublicArguments,
    PageArguments,
    ProjectionArguments,
    SourcePosition,
)


class LookupArguments(
    AssemblyArguments,
    MoreAssembliesArguments,
    PageArguments,
    ProjectionArguments,
    CaseArguments,
    NonPublicArguments,
):
    type_name: Annotated[str, Field(alias="typeName", min_length=1)]


class ImplementationSummary(Marked):
    type_full_name: Annotated[str, Field(alias="typeFullName")]
    kind: Literal["interface", "baseType"]
    if TYPE_CHECKING:

        def to_keys(self) -> ImplementationSummaryKeys: ...


class ImplementationDetail(ImplementationSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    declaration: str
    matched_interfaces: Annotated[list[str], Field(alias="matchedInterfaces")]
    base_type_chain: Annotated[list[str], Field(alias="baseTypeChain")]
    if TYPE_CHECKING:

        def to_keys(self) -> ImplementationDetailKeys: ...


class MethodHit(Marked):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    method_name: Annotated[str, Field(alias="methodName")]
    signature: str
    if TYPE_CHECKING:

        def to_keys(self) -> MethodHitKeys: ...


class ReturningDetail(MethodHit):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    return_type: Annotated[str, Field(alias="returnType")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReturningDetailKeys: ...


class ExtensionDetail(MethodHit):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    extended_type: Annotated[str, Field(alias="extendedType")]
    if TYPE_CHECKING:

        def to_keys(self) -> ExtensionDetailKeys: ...


class ReferenceSummary(MemberHit):
    reference_kind: Annotated[str, Field(alias="referenceKind")]
    target: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> ReferenceSummaryKeys: ...


class ReferenceDetail(ReferenceSummary, SourcePosition):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str
    dedupe_key: Annotated[str, Field(alias="dedupeKey")]
    if TYPE_CHECKING:

        def to_keys(self) -> ReferenceDetailKeys: ...


class FindImplementationsOfRequest(LookupArguments):
    pass


class FindImplementationsOfResult(LookupPage):
    results: list[ImplementationSummary | ImplementationDetail]
    if TYPE_CHECKING:

        def to_keys(self) -> FindImplementationsOfResultKeys: ...


class FindMethodsReturningRequest(LookupArguments):
    pass


class FindMethodsReturningResult(LookupPage):
    results: list[MethodHit | ReturningDetail]
    if TYPE_CHECKING:

        def to_keys(self) -> FindMethodsReturningResultKeys: ...


class FindExtensionMethodsForRequest(LookupArguments):
    pass


class FindExtensionMethodsForResult(LookupPage):
    results: list[MethodHit | ExtensionDetail]
    if TYPE_CHECKING:

        def to_keys(self) -> FindExtensionMethodsForResultKeys: ...


class FindReferencesToRequest(LookupArguments):
    analysis_depth: Annotated[Literal["signatures", "il"], Field(alias="analysisDepth")] = "signatures"


class FindReferencesToResult(LookupPage):
    truncated: bool
    hard_cap: Annotated[int, Field(alias="hardCap")]
    results: list[ReferenceSummary | ReferenceDetail]
    if TYPE_CHECKING:

        def to_keys(self) -> FindReferencesToResultKeys: ...


if TYPE_CHECKING:
    from .shared import Pagination

    class FindReferencesToResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str
        truncated: bool
        hard_cap: int
        results: list[ReferenceSummary | ReferenceDetail]

    class FindExtensionMethodsForResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str
        results: list[MethodHit | ExtensionDetail]

    class FindMethodsReturningResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str
        results: list[MethodHit | ReturningDetail]

    class FindImplementationsOfResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str
        results: list[ImplementationSummary | ImplementationDetail]

    class ReferenceDetailKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        member_name: str
        reference_kind: str
        target: str | None
        file: str | None
        line: int | None
        assembly_path: str
        signature: str
        dedupe_key: str

    class ReferenceSummaryKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        member_name: str
        reference_kind: str
        target: str | None

    class ExtensionDetailKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        method_name: str
        signature: str
        assembly_path: str
        extended_type: str

    class ReturningDetailKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        method_name: str
        signature: str
        assembly_path: str
        return_type: str
        is_static: bool

    class MethodHitKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        method_name: str
        signature: str

    class ImplementationDetailKeys(TypedDict):
        obsolete: str | None
        type_full_name: str
        kind: Literal["interface", "baseType"]
        assembly_path: str
        declaration: str
        matched_interfaces: list[str]
        base_type_chain: list[str]

    class ImplementationSummaryKeys(TypedDict):
        obsolete: str | None
        type_full_name: str
        kind: Literal["interface", "baseType"]
