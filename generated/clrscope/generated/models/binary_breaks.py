# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    ApiChange,
    ApiSide,
    AssemblyArguments,
    MoreAssembliesArguments,
    Paged,
    TokenArguments,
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
    recompiles: bool | None = None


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
    if TYPE_CHECKING:

        def to_keys(self) -> UsedChangeKeys: ...


class UpgradeImpact(UsedChange):
    effect: Literal["throws", "needsEdit", "possible"]
    if TYPE_CHECKING:

        def to_keys(self) -> UpgradeImpactKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> CheckUpgradeImpactResultKeys: ...


class FindMissingReferencesRequest(TokenArguments, AssemblyArguments):
    pass


class FindMissingReferencesResult(Paged):
    entry_assembly: Annotated[str, Field(alias="entryAssembly")]
    resolved_by: Annotated[Literal["depsJson", "folder", "unhosted"], Field(alias="resolvedBy")]
    frameworks: list[ProgramFramework]
    assemblies_checked: Annotated[int, Field(alias="assembliesChecked")]
    counts: MissingReferenceCounts
    problems: list[MissingReference]
    if TYPE_CHECKING:

        def to_keys(self) -> FindMissingReferencesResultKeys: ...


if TYPE_CHECKING:
    from .shared import ApiSide, Pagination

    class FindMissingReferencesResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        entry_assembly: str
        resolved_by: Literal["depsJson", "folder", "unhosted"]
        frameworks: list[ProgramFramework]
        assemblies_checked: int
        counts: MissingReferenceCounts
        problems: list[MissingReference]

    class CheckUpgradeImpactResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        left: ApiSide
        right: ApiSide
        breaking_changes: int
        warnings: list[str]
        impacts: list[UpgradeImpact]
        obsolete: list[UsedChange]

    class UpgradeImpactKeys(TypedDict):
        change: Literal["added", "removed", "changed"]
        scope: Literal["type", "member"]
        type: str
        member_kind: str | None
        member: str | None
        breaking: bool
        signature: str
        reason: str
        replacement: ApiReplacement | None
        site_count: int
        sites: list[BreakSite]
        effect: Literal["throws", "needsEdit", "possible"]

    class UsedChangeKeys(TypedDict):
        change: Literal["added", "removed", "changed"]
        scope: Literal["type", "member"]
        type: str
        member_kind: str | None
        member: str | None
        breaking: bool
        signature: str
        reason: str
        replacement: ApiReplacement | None
        site_count: int
        sites: list[BreakSite]
