# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    ApiChange,
    ApiSide,
    AssemblyArguments,
    CacheArguments,
    MoreAssembliesArguments,
    Paged,
    TokenArguments,
    UnreadableFile,
    VersionPairArguments,
)


class BreakSite(Model):
    assembly: str
    type: str | None
    member: str | None
    usage: str
    file: str | None
    line: int | None
    exception: str | None = None


class ApiReplacement(Model):
    type: str
    signature: str


class NeedingAssembly(Model):
    assembly: str
    wants_version: Annotated[str | None, Field(alias="wantsVersion")]


class PresentAssembly(Model):
    version: str
    path: str


class MissingReference(Model):
    problem: Literal[
        "missingFramework",
        "missingAssembly",
        "versionTooLow",
        "unreadableAssembly",
        "missingType",
        "missingMethod",
        "missingField",
        "inaccessible",
        "kindChanged",
        "invalidBase",
        "invalidOverride",
        "notImplemented",
        "abstractUse",
        "constraintViolated",
    ]
    certainty: Literal["certain", "possible", "platformSpecific", "optional"]
    exception: str | None
    reference: str
    assembly: str
    present: PresentAssembly | None
    reason: str
    needed_by: Annotated[list[NeedingAssembly], Field(alias="neededBy")]
    sites: list[BreakSite]
    has_more_sites: Annotated[bool, Field(alias="hasMoreSites")]


class ProgramFramework(Model):
    name: str
    requested: str
    checked_against: Annotated[str | None, Field(alias="checkedAgainst")]


class MissingReferenceCounts(Model):
    certain: int
    possible: int
    platform_specific: Annotated[int, Field(alias="platformSpecific")]
    optional: int


class UsedChange(ApiChange):
    replacement: ApiReplacement | None
    site_count: Annotated[int, Field(alias="siteCount")]
    sites: list[BreakSite]


class UpgradeImpact(UsedChange):
    effect: Literal["throws", "needsEdit", "possible"]


class CheckUpgradeImpactRequest(AssemblyArguments, MoreAssembliesArguments, VersionPairArguments, TokenArguments):
    pass


class CheckUpgradeImpactResult(Paged):
    scope: list[str]
    left: ApiSide
    right: ApiSide
    breaking_changes: Annotated[int, Field(alias="breakingChanges")]
    warnings: list[str]
    impacts: list[UpgradeImpact]
    obsolete: list[UsedChange]


class FindMissingReferencesRequest(TokenArguments, CacheArguments):
    assembly_path: Annotated[str, Field(alias="assemblyPath", min_length=1)]


class FindMissingReferencesResult(Paged):
    entry_assembly: Annotated[str, Field(alias="entryAssembly")]
    resolved_by: Annotated[Literal["depsJson", "folder", "unhosted"], Field(alias="resolvedBy")]
    frameworks: list[ProgramFramework]
    assemblies_checked: Annotated[int, Field(alias="assembliesChecked")]
    counts: MissingReferenceCounts
    problems: list[MissingReference]
    unreadable: list[UnreadableFile] | None = None
