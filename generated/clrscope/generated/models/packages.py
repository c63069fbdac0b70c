# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import Noted


class FindAssemblyByNugetPackageRequest(Model):
    package_id: Annotated[str, Field(alias="packageId", min_length=1)]
    version: str | None = None
    tfm: str | None = None


class FindAssemblyByNugetPackageResult(Noted):
    package_id: Annotated[str, Field(alias="packageId")]
    requested_version: Annotated[str | None, Field(alias="requestedVersion")]
    requested_tfm: Annotated[str | None, Field(alias="requestedTfm")]
    resolved_version: Annotated[str, Field(alias="resolvedVersion")]
    resolved_tfm: Annotated[str, Field(alias="resolvedTfm")]
    cache_root: Annotated[str, Field(alias="cacheRoot")]
    source: str | None = None
    found_assembly: Annotated[str, Field(alias="foundAssembly")]
    reference_assembly: Annotated[str | None, Field(alias="referenceAssembly")] = None
    other_assemblies: Annotated[list[str] | None, Field(alias="otherAssemblies")] = None
    available_versions: Annotated[list[str], Field(alias="availableVersions")]
    available_tfms: Annotated[list[str], Field(alias="availableTfms")]
    if TYPE_CHECKING:

        def to_keys(self) -> FindAssemblyByNugetPackageResultKeys: ...


if TYPE_CHECKING:

    class FindAssemblyByNugetPackageResultKeys(TypedDict):
        note: str | None
        package_id: str
        requested_version: str | None
        requested_tfm: str | None
        resolved_version: str
        resolved_tfm: str
        cache_root: str
        source: str | None
        found_assembly: str
        reference_assembly: str | None
        other_assemblies: list[str] | None
        available_versions: list[str]
        available_tfms: list[str]
