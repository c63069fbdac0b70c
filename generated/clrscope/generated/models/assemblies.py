# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    Attr,
    ContinuationArguments,
    MoreAssembliesArguments,
    Noted,
    PageArguments,
    ProjectionArguments,
    TypePage,
    TypeTraits,
)


class SearchFolderArguments(Model):
    working_directory: Annotated[str | None, Field(alias="workingDirectory")] = None


class FoundAssembly(Model):
    search_term: Annotated[str, Field(alias="searchTerm")]
    working_directory: Annotated[str, Field(alias="workingDirectory")]
    found_assembly: Annotated[str, Field(alias="foundAssembly")]
    candidate_count: Annotated[int, Field(alias="candidateCount")]
    candidates: list[str] | None


class FrameworkPack(Model):
    name: str
    version: str
    path: str


class FrameworkResolution(Model):
    """
    Where framework types come from.
    """

    kind: Literal["referencePack", "appLocal", "hostRuntime", "none"]
    target_framework: Annotated[str | None, Field(alias="targetFramework")]
    core_assembly: Annotated[str | None, Field(alias="coreAssembly")]
    packs: list[FrameworkPack]
    missing_frameworks: Annotated[list[str], Field(alias="missingFrameworks")]


class FindAssemblyByClassNameRequest(SearchFolderArguments):
    class_name: Annotated[str, Field(alias="className", min_length=1)]


class FindAssemblyByFileNameRequest(SearchFolderArguments):
    assembly_file_name: Annotated[str, Field(alias="assemblyFileName", min_length=1)]


class AssemblyType(TypeTraits):
    name: str
    full_name: Annotated[str, Field(alias="fullName")]
    namespace_: str | None
    member_count: Annotated[int, Field(alias="memberCount")]
    if TYPE_CHECKING:

        def to_keys(self) -> AssemblyTypeKeys: ...


class OpenAssemblyRequest(MoreAssembliesArguments):
    assembly_path: Annotated[str | None, Field(alias="assemblyPath")] = None


class OpenAssemblyResult(Noted):
    handle: str
    name: str
    version: str
    target_framework: Annotated[str | None, Field(alias="targetFramework")]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    additional_assemblies: Annotated[list[str], Field(alias="additionalAssemblies")]
    if TYPE_CHECKING:

        def to_keys(self) -> OpenAssemblyResultKeys: ...


class GetAssemblyInfoRequest(AssemblyArguments, ProjectionArguments, ContinuationArguments):
    continuation_token: Annotated[str | None, Field(alias="continuationToken")] = None


class GetAssemblyInfoResult(Model):
    projection: str
    name: str
    version: str
    full_name: Annotated[str, Field(alias="fullName")]
    location: str
    target_framework: Annotated[str | None, Field(alias="targetFramework")]
    architecture: str
    is_ready_to_run: Annotated[bool, Field(alias="isReadyToRun")]
    is_reference_assembly: Annotated[bool, Field(alias="isReferenceAssembly")]
    framework_resolution: Annotated[FrameworkResolution, Field(alias="frameworkResolution")]
    referenced_assemblies: Annotated[list[str], Field(alias="referencedAssemblies")]
    attributes: list[Attr] | None = None
    next_token: Annotated[str | None, Field(alias="nextToken")] = None


class AnalyzeAssemblyRequest(AssemblyArguments, PageArguments):
    pass


class AnalyzeAssemblyResult(TypePage):
    assembly_name: Annotated[str, Field(alias="assemblyName")]
    location: str
    types: list[AssemblyType]
    if TYPE_CHECKING:

        def to_keys(self) -> AnalyzeAssemblyResultKeys: ...


if TYPE_CHECKING:

    class AnalyzeAssemblyResultKeys(TypedDict):
        note: str | None
        total_type_count: int
        returned_type_count: int
        next_token: str | None
        assembly_name: str
        location: str
        types: list[AssemblyType]

    class OpenAssemblyResultKeys(TypedDict):
        note: str | None
        handle: str
        name: str
        version: str
        target_framework: str | None
        assembly_path: str
        additional_assemblies: list[str]

    class AssemblyTypeKeys(TypedDict):
        obsolete: str | None
        is_class: bool
        is_interface: bool
        is_enum: bool
        is_abstract: bool
        is_sealed: bool
        is_generic: bool
        base_type: str | None
        interfaces: list[str]
        name: str
        full_name: str
        namespace_: str | None
        member_count: int
