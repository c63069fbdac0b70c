# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import ConfigDict, Field

from clrscope.generated.contract import Model

from .shared import Noted


class GetRuntimeOptionsRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )


class UpdateRuntimeOptionsRequest(Model):
    default_max_items: Annotated[int | None, Field(alias="defaultMaxItems")] = None
    cache_ttl_seconds: Annotated[int | None, Field(alias="cacheTtlSeconds")] = None
    max_loaded_assemblies: Annotated[int | None, Field(alias="maxLoadedAssemblies")] = None
    max_cached_responses: Annotated[int | None, Field(alias="maxCachedResponses")] = None
    max_assembly_handles: Annotated[int | None, Field(alias="maxAssemblyHandles")] = None
    include_non_public_by_default: Annotated[bool | None, Field(alias="includeNonPublicByDefault")] = None
    add_search_roots: Annotated[list[str] | None, Field(alias="addSearchRoots")] = None
    remove_search_roots: Annotated[list[str] | None, Field(alias="removeSearchRoots")] = None
    source_fetch: Annotated[str | None, Field(alias="sourceFetch")] = None
    add_source_fetch_hosts: Annotated[list[str] | None, Field(alias="addSourceFetchHosts")] = None
    remove_source_fetch_hosts: Annotated[list[str] | None, Field(alias="removeSourceFetchHosts")] = None
    project_evaluation: Annotated[str | None, Field(alias="projectEvaluation")] = None


class Options(Noted):
    search_roots: Annotated[list[str], Field(alias="searchRoots")]
    default_max_items: Annotated[int, Field(alias="defaultMaxItems")]
    cache_ttl_seconds: Annotated[int, Field(alias="cacheTtlSeconds")]
    include_non_public_by_default: Annotated[bool, Field(alias="includeNonPublicByDefault")]
    max_loaded_assemblies: Annotated[int, Field(alias="maxLoadedAssemblies")]
    max_cached_responses: Annotated[int, Field(alias="maxCachedResponses")]
    max_assembly_handles: Annotated[int, Field(alias="maxAssemblyHandles")]
    source_fetch: Annotated[Literal["off", "known-hosts", "any"], Field(alias="sourceFetch")]
    source_fetch_hosts: Annotated[list[str], Field(alias="sourceFetchHosts")]
    project_evaluation: Annotated[Literal["auto", "off"], Field(alias="projectEvaluation")]
    if TYPE_CHECKING:

        def to_keys(self) -> OptionsKeys: ...


if TYPE_CHECKING:

    class OptionsKeys(TypedDict):
        note: str | None
        search_roots: list[str]
        default_max_items: int
        cache_ttl_seconds: int
        include_non_public_by_default: bool
        max_loaded_assemblies: int
        max_cached_responses: int
        max_assembly_handles: int
        source_fetch: Literal["off", "known-hosts", "any"]
        source_fetch_hosts: list[str]
        project_evaluation: Literal["auto", "off"]
