# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    CacheArguments,
    Noted,
    Paged,
    ProjectionArguments,
    TokenArguments,
)


class ProjectFileArguments(Model):
    project_file_path: Annotated[str | None, Field(alias="projectFilePath")] = None


class ProjectEvaluation(Model):
    mode: Annotated[Literal["msbuild", "xml"], Field(alias="Mode")]
    reason: Annotated[str | None, Field(alias="Reason")]
    skipped: Annotated[list[str] | None, Field(alias="Skipped")] = None


class ProjectLink(Model):
    name: Annotated[str, Field(alias="Name")]
    relative_path: Annotated[str, Field(alias="RelativePath")]
    full_path: Annotated[str, Field(alias="FullPath")]
    is_missing: Annotated[bool | None, Field(alias="IsMissing")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> ProjectLinkKeys: ...


class ProjectReference(ProjectLink):
    kind: Annotated[
        Literal["analyzer", "analyzerAndLibrary", "buildOrder"] | None,
        Field(alias="Kind"),
    ] = None
    if TYPE_CHECKING:

        def to_keys(self) -> ProjectReferenceKeys: ...


class AssemblyReference(Model):
    name: Annotated[str, Field(alias="Name")]
    hint_path: Annotated[str | None, Field(alias="HintPath")] = None
    full_path: Annotated[str | None, Field(alias="FullPath")] = None
    is_missing: Annotated[bool | None, Field(alias="IsMissing")] = None


class SolutionProject(ProjectLink):
    project_guid: Annotated[str, Field(alias="ProjectGuid")]
    project_type_guid: Annotated[str, Field(alias="ProjectTypeGuid")]
    if TYPE_CHECKING:

        def to_keys(self) -> SolutionProjectKeys: ...


class ProjectPackage(Model):
    name: Annotated[str, Field(alias="Name")]
    version: Annotated[str, Field(alias="Version")]
    resolved_version: Annotated[str | None, Field(alias="ResolvedVersion")] = None
    assembly_paths: Annotated[list[str], Field(alias="AssemblyPaths")]
    is_resolved: Annotated[bool, Field(alias="IsResolved")]
    target_frameworks: Annotated[list[str] | None, Field(alias="TargetFrameworks")] = None
    kind: Annotated[Literal["analyzer", "analyzerAndLibrary"] | None, Field(alias="Kind")] = None


class ProjectOutput(Model):
    configuration: str
    target_framework: Annotated[str, Field(alias="targetFramework")]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    is_built: Annotated[bool, Field(alias="isBuilt")]


class DirectDependency(Model):
    id: str
    requested: str | None


class GraphPackage(Model):
    id: str
    version: str
    type: str
    direct: bool
    dependency_count: Annotated[int, Field(alias="dependencyCount")]
    path: str | None = None
    dependencies: dict[str, str] | None = None
    required_by: Annotated[list[str] | None, Field(alias="requiredBy")] = None
    compile_assemblies: Annotated[list[str] | None, Field(alias="compileAssemblies")] = None


class DepsLibrary(Model):
    name: Annotated[str, Field(alias="Name")]
    version: Annotated[str, Field(alias="Version")]
    type: Annotated[str, Field(alias="Type")]
    assembly_path: Annotated[str | None, Field(alias="AssemblyPath")]
    dependencies: Annotated[list[str], Field(alias="Dependencies")]


class GetProjectOutputPathsResult(Model):
    project_file_path: Annotated[str, Field(alias="projectFilePath")]
    configuration: str | None
    output_paths: Annotated[list[str], Field(alias="outputPaths")]
    outputs: list[ProjectOutput]
    evaluation: ProjectEvaluation


class ContinuedList(Noted):
    next_token: Annotated[str | None, Field(alias="nextToken")]
    if TYPE_CHECKING:

        def to_keys(self) -> ContinuedListKeys: ...


class AnalyzeSolutionRequest(CacheArguments, TokenArguments):
    solution_file_path: Annotated[str | None, Field(alias="solutionFilePath")] = None


class AnalyzeSolutionResult(ContinuedList):
    solution_file_path: Annotated[str, Field(alias="solutionFilePath")]
    project_count: Annotated[int, Field(alias="projectCount")]
    projects: list[SolutionProject]
    if TYPE_CHECKING:

        def to_keys(self) -> AnalyzeSolutionResultKeys: ...


class AnalyzeProjectRequest(ProjectFileArguments, CacheArguments):
    pass


class AnalyzeProjectResult(Noted):
    project_name: Annotated[str, Field(alias="ProjectName")]
    target_framework: Annotated[str, Field(alias="TargetFramework")]
    target_frameworks: Annotated[list[str], Field(alias="TargetFrameworks")]
    output_type: Annotated[str, Field(alias="OutputType")]
    assembly_name: Annotated[str, Field(alias="AssemblyName")]
    root_namespace: Annotated[str, Field(alias="RootNamespace")]
    project_references: Annotated[list[ProjectReference], Field(alias="ProjectReferences")]
    package_references: Annotated[list[ProjectPackage], Field(alias="PackageReferences")]
    references: Annotated[list[AssemblyReference] | None, Field(alias="References")] = None
    framework_references: Annotated[list[str] | None, Field(alias="FrameworkReferences")] = None
    analyzers: Annotated[list[AssemblyReference] | None, Field(alias="Analyzers")] = None
    output_paths: Annotated[list[str], Field(alias="OutputPaths")]
    evaluation: Annotated[ProjectEvaluation, Field(alias="Evaluation")]
    if TYPE_CHECKING:

        def to_keys(self) -> AnalyzeProjectResultKeys: ...


class GetProjectOutputPathsRequest(ProjectFileArguments, CacheArguments):
    configuration: str | None = None


class ResolvePackageReferencesRequest(ProjectFileArguments, TokenArguments):
    package_name: Annotated[str | None, Field(alias="packageName")] = None


class ResolvePackageReferencesResult(ContinuedList):
    project_file_path: Annotated[str, Field(alias="projectFilePath")]
    package_name: Annotated[str | None, Field(alias="packageName")]
    packages: list[ProjectPackage]
    evaluation: ProjectEvaluation
    if TYPE_CHECKING:

        def to_keys(self) -> ResolvePackageReferencesResultKeys: ...


class GetPackageGraphRequest(AssemblyArguments, ProjectionArguments, TokenArguments):
    project_path: Annotated[str | None, Field(alias="projectPath")] = None
    target_framework: Annotated[str | None, Field(alias="targetFramework")] = None
    runtime_identifier: Annotated[str | None, Field(alias="runtimeIdentifier")] = None
    package_id_contains: Annotated[str | None, Field(alias="packageIdContains")] = None


class GetPackageGraphResult(Paged):
    assets_path: Annotated[str, Field(alias="assetsPath")]
    project_name: Annotated[str | None, Field(alias="projectName")]
    project_path: Annotated[str | None, Field(alias="projectPath")]
    target_framework: Annotated[str, Field(alias="targetFramework")]
    runtime_identifier: Annotated[str | None, Field(alias="runtimeIdentifier")]
    available_targets: Annotated[list[str], Field(alias="availableTargets")]
    projection: str
    package_id_contains: Annotated[str | None, Field(alias="packageIdContains")]
    direct_dependencies: Annotated[list[DirectDependency], Field(alias="directDependencies")]
    packages: list[GraphPackage]
    if TYPE_CHECKING:

        def to_keys(self) -> GetPackageGraphResultKeys: ...


class FindDepsJsonDependenciesRequest(ProjectFileArguments, CacheArguments, TokenArguments):
    configuration: str = "Debug"
    target_framework: Annotated[str | None, Field(alias="targetFramework")] = None


class FindDepsJsonDependenciesResult(ContinuedList):
    project_file_path: Annotated[str, Field(alias="projectFilePath")]
    configuration: str
    deps_path: Annotated[str, Field(alias="depsPath")]
    runtime_target: Annotated[str, Field(alias="runtimeTarget")]
    dependencies: list[DepsLibrary]
    if TYPE_CHECKING:

        def to_keys(self) -> FindDepsJsonDependenciesResultKeys: ...


if TYPE_CHECKING:
    from .shared import Pagination

    class FindDepsJsonDependenciesResultKeys(TypedDict):
        note: str | None
        next_token: str | None
        project_file_path: str
        configuration: str
        deps_path: str
        runtime_target: str
        dependencies: list[DepsLibrary]

    class GetPackageGraphResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        assets_path: str
        project_name: str | None
        project_path: str | None
        target_framework: str
        runtime_identifier: str | None
        available_targets: list[str]
        projection: str
        package_id_contains: str | None
        direct_dependencies: list[DirectDependency]
        packages: list[GraphPackage]

    class ResolvePackageReferencesResultKeys(TypedDict):
        note: str | None
        next_token: str | None
        project_file_path: str
        package_name: str | None
        packages: list[ProjectPackage]
        evaluation: ProjectEvaluation

    class AnalyzeProjectResultKeys(TypedDict):
        note: str | None
        project_name: str
        target_framework: str
        target_frameworks: list[str]
        output_type: str
        assembly_name: str
        root_namespace: str
        project_references: list[ProjectReference]
        package_references: list[ProjectPackage]
        references: list[AssemblyReference] | None
        framework_references: list[str] | None
        analyzers: list[AssemblyReference] | None
        output_paths: list[str]
        evaluation: ProjectEvaluation

    class AnalyzeSolutionResultKeys(TypedDict):
        note: str | None
        next_token: str | None
        solution_file_path: str
        project_count: int
        projects: list[SolutionProject]

    class ContinuedListKeys(TypedDict):
        note: str | None
        next_token: str | None

    class SolutionProjectKeys(TypedDict):
        name: str
        relative_path: str
        full_path: str
        is_missing: bool | None
        project_guid: str
        project_type_guid: str

    class ProjectReferenceKeys(TypedDict):
        name: str
        relative_path: str
        full_path: str
        is_missing: bool | None
        kind: Literal["analyzer", "analyzerAndLibrary", "buildOrder"] | None

    class ProjectLinkKeys(TypedDict):
        name: str
        relative_path: str
        full_path: str
        is_missing: bool | None
