# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    CaseArguments,
    LookupPage,
    MemberHit,
    MoreAssembliesArguments,
    NonPublicArguments,
    PageArguments,
    ProjectionArguments,
    SourcePosition,
)


class ImplementationSummary(Model):
    type_full_name: Annotated[str, Field(alias="typeFullName")]
    kind: Literal["interface", "baseType"]


class ImplementationDetail(ImplementationSummary):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    declaration: str
    matched_interfaces: Annotated[list[str], Field(alias="matchedInterfaces")]
    base_type_chain: Annotated[list[str], Field(alias="baseTypeChain")]


class MethodHit(Model):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    method_name: Annotated[str, Field(alias="methodName")]
    signature: str


class ReturningDetail(MethodHit):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    return_type: Annotated[str, Field(alias="returnType")]
    is_static: Annotated[bool, Field(alias="isStatic")]


class ExtensionDetail(MethodHit):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    extended_type: Annotated[str, Field(alias="extendedType")]


class LookupArguments(
    AssemblyArguments,
    MoreAssembliesArguments,
    PageArguments,
    ProjectionArguments,
    CaseArguments,
    NonPublicArguments,
):
    type_name: Annotated[str, Field(alias="typeName", min_length=1)]


class ReferenceSummary(MemberHit):
    reference_kind: Annotated[str, Field(alias="referenceKind")]
    target: str | None = None


class ReferenceDetail(ReferenceSummary, SourcePosition):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    signature: str
    dedupe_key: Annotated[str, Field(alias="dedupeKey")]


class FindImplementationsOfRequest(LookupArguments):
    pass


class FindImplementationsOfResult(LookupPage):
    results: list[ImplementationSummary | ImplementationDetail]


class FindMethodsReturningRequest(LookupArguments):
    pass


class FindMethodsReturningResult(LookupPage):
    results: list[MethodHit | ReturningDetail]


class FindExtensionMethodsForRequest(LookupArguments):
    pass


class FindExtensionMethodsForResult(LookupPage):
    results: list[MethodHit | ExtensionDetail]


class FindReferencesToRequest(LookupArguments):
    analysis_depth: Annotated[Literal["signatures", "il"], Field(alias="analysisDepth")] = "signatures"


class FindReferencesToResult(LookupPage):
    truncated: bool
    hard_cap: Annotated[int, Field(alias="hardCap")]
    results: list[ReferenceSummary | ReferenceDetail]
