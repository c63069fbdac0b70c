"""Handlers of specs/tools/projects.yaml."""

from pathlib import Path

from clrscope.generated.models.projects import (
    AnalyzeProjectRequest,
    AnalyzeProjectResult,
    AnalyzeSolutionRequest,
    AnalyzeSolutionResult,
    DepsLibrary,
    DirectDependency,
    FindDepsJsonDependenciesRequest,
    FindDepsJsonDependenciesResult,
    GetPackageGraphRequest,
    GetPackageGraphResult,
    GetProjectOutputPathsRequest,
    GetProjectOutputPathsResult,
    ProjectEvaluation,
    ProjectOutput,
    ProjectPackage,
    ResolvePackageReferencesRequest,
    ResolvePackageReferencesResult,
    SolutionProject,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.projects.libraries import ResolvedLibrary
from clrscope.handlers.projects.monikers import parse_moniker
from clrscope.handlers.projects.msbuild.evaluator import EvaluatedProject
from clrscope.handlers.projects.nuget_cache import packages_folder
from clrscope.handlers.projects.package_references import PackageReference, package_references
from clrscope.handlers.projects.runtime_files import deps_path, read_deps
from clrscope.handlers.projects.solutions import SolutionEntry, read_solution
from clrscope.handlers.resolve.paths import given_path
from clrscope.handlers.resolve.projects import evaluate, locate_project, locate_solution
from clrscope.handlers.tools.projects.package_graph import GraphShapes, restore_note, restored_target
from clrscope.handlers.tools.projects.references import (
    assembly_references,
    framework_references,
    is_missing,
    project_references,
)

_MAX_SKIPPED_LISTED = 10
_MAX_ASSEMBLY_PATH_CHARS = 20_000


def analyze_solution(request: AnalyzeSolutionRequest, call: Call) -> AnalyzeSolutionResult:
    path, watch = locate_solution(request.solution_file_path, call), Watch()

    def shape(entry: SolutionEntry) -> SolutionProject:
        return SolutionProject(
            name=entry.name,
            relative_path=entry.relative_path,
            full_path=str(entry.path),
            is_missing=is_missing(entry.path, watch),
            project_guid=entry.guid,
            project_type_guid=entry.type_guid,
        )

    page = paginate(call, read_solution(path, call.inputs), shape)
    return AnalyzeSolutionResult(
        solution_file_path=str(path), project_count=page.total, projects=page.items, next_token=page.next_token
    )


def analyze_project(request: AnalyzeProjectRequest, call: Call) -> AnalyzeProjectResult:
    project, watch = evaluate(locate_project(request.project_file_path, call), call, every=True), Watch()
    first = project.builds[0]
    references = package_references(project, watch)
    is_crowded = sum(len(str(path)) for each in references for path in each.assemblies) > _MAX_ASSEMBLY_PATH_CHARS
    crowded_note = "AssemblyPaths were left out for size; resolve_package_references lists them."
    for reference in references if is_crowded else ():
        reference.assemblies = []
    return AnalyzeProjectResult(
        project_name=project.path.stem,
        target_framework=first.framework,
        target_frameworks=[build.framework for build in project.first_configuration if build.framework],
        output_type=first.snapshot.get("OutputType"),
        assembly_name=first.snapshot.get("AssemblyName"),
        root_namespace=first.snapshot.get("RootNamespace"),
        project_references=project_references(project, watch),
        references=assembly_references(project, "Reference", watch) or None,
        framework_references=framework_references(project) or None,
        analyzers=assembly_references(project, "Analyzer", watch) or None,
        package_references=[_package(each, project) for each in references],
        output_paths=_output_folders(project),
        evaluation=_evaluation(project),
        note=crowded_note if is_crowded else _unresolved_note(references),
    )


def _output_folders(project: EvaluatedProject) -> list[str]:
    return list(dict.fromkeys(str(project.output(build).parent) for build in project.builds))


def _evaluation(project: EvaluatedProject) -> ProjectEvaluation:
    return ProjectEvaluation(
        mode="xml" if project.fallback_reason else "msbuild",
        reason=project.fallback_reason,
        skipped=project.skipped[:_MAX_SKIPPED_LISTED] or None,
    )


def _package(reference: PackageReference, project: EvaluatedProject) -> ProjectPackage:
    return ProjectPackage(
        name=reference.name,
        version=reference.version,
        resolved_version=None if reference.resolved_version == reference.version else reference.resolved_version,
        assembly_paths=[str(path) for path in reference.assemblies],
        kind=reference.kind,
        is_resolved=reference.resolved_version is not None,
        target_frameworks=reference.frameworks
        if len(reference.frameworks) < len(project.first_configuration)
        else None,
    )


def _unresolved_note(references: list[PackageReference]) -> str | None:
    if any(each.resolved_version is None for each in references):
        return "Packages with IsResolved false are not on this machine. Restore the project."
    return None


def get_project_output_paths(request: GetProjectOutputPathsRequest, call: Call) -> GetProjectOutputPathsResult:
    project = evaluate(locate_project(request.project_file_path, call), call, request.configuration, every=True)
    watch = Watch()
    call.hint("analyze_project")
    call.hint("get_package_graph")
    return GetProjectOutputPathsResult(
        project_file_path=str(project.path),
        configuration=request.configuration,
        output_paths=_output_folders(project),
        outputs=[
            ProjectOutput(
                configuration=build.configuration,
                target_framework=build.framework,
                assembly_path=str(project.output(build)),
                is_built=is_file(watch.add(project.output(build))),
            )
            for build in project.builds
        ],
        evaluation=_evaluation(project),
    )


def resolve_package_references(request: ResolvePackageReferencesRequest, call: Call) -> ResolvePackageReferencesResult:
    project = evaluate(locate_project(request.project_file_path, call), call)
    references = package_references(project, Watch())
    wanted = (request.package_name or "").strip()
    chosen = [each for each in references if wanted.lower() in ("", each.name.lower())]
    note = _unresolved_note(chosen)
    if wanted and not chosen:
        similar = nearest(wanted, (each.name for each in references))
        advice = f"Did you mean {' or '.join(similar)}?" if similar else "get_package_graph lists transitive packages."
        note = f"The project itself does not reference {wanted}. {advice}"
    elif not chosen:
        note = f"{project.path.stem} itself references no package. get_package_graph lists transitive packages."
    page = paginate(call, chosen, lambda each: _package(each, project))
    return ResolvePackageReferencesResult(
        project_file_path=str(project.path),
        package_name=request.package_name,
        packages=page.items,
        evaluation=_evaluation(project),
        next_token=page.next_token,
        note=note,
    )


def get_package_graph(request: GetPackageGraphRequest, call: Call) -> GetPackageGraphResult:
    assets, target = restored_target(request, call)
    direct = assets.direct_dependencies(target)
    libraries = sorted(assets.libraries(target), key=lambda library: library.name.lower())
    shapes = GraphShapes(assets, libraries, {name.lower() for name in direct}, request.projection == "full")
    part = (request.package_id_contains or "").strip().lower()
    page = paginate(call, [each for each in libraries if part in each.name.lower()], shapes.package)
    hidden = f"packageIdContains hides all {len(libraries)} packages." if libraries and not page.total else None
    return GetPackageGraphResult(
        assets_path=str(assets.path),
        project_name=assets.project_name,
        project_path=assets.project_path,
        target_framework=target.framework,
        runtime_identifier=target.runtime,
        available_targets=[each.name for each in assets.targets],
        projection=request.projection,
        package_id_contains=request.package_id_contains,
        direct_dependencies=[DirectDependency(id=name, requested=asked) for name, asked in direct.items()],
        packages=page.items,
        note=restore_note(assets, call) or hidden,
        **page.paged(),
    )


def find_deps_json_dependencies(request: FindDepsJsonDependenciesRequest, call: Call) -> FindDepsJsonDependenciesResult:
    given, places = _deps_places(request, call)
    watch = Watch()
    path = next((place for place in places if is_file(watch.add(place))), None)
    if path is None:
        advice = "Build the project in that configuration. A build for .NET Framework writes no deps.json."
        raise ToolError(ErrorCode.FILE_NOT_FOUND, f"There is no deps.json at {places[0]}.", suggestion=advice)
    deps, roots = read_deps(call.inputs.add(path)), [packages_folder(path.parent)]

    def shape(library: ResolvedLibrary) -> DepsLibrary:
        assemblies = sorted(deps.assemblies(library, roots), key=lambda each: each.stem.lower() != library.name.lower())
        return DepsLibrary(
            name=library.name,
            version=library.version,
            type=library.type,
            assembly_path=str(assemblies[0]) if assemblies else None,
            dependencies=list(library.dependencies),
        )

    page = paginate(call, deps.libraries, shape)
    return FindDepsJsonDependenciesResult(
        project_file_path=str(given),
        configuration=request.configuration,
        deps_path=str(path),
        runtime_target=deps.target,
        dependencies=page.items,
        next_token=page.next_token,
    )


def _deps_places(request: FindDepsJsonDependenciesRequest, call: Call) -> tuple[Path, list[Path]]:
    """The file that was asked about, and where its deps.json may be."""
    given = given_path(request.project_file_path or ".", call)
    if given.suffix.lower() in (".json", ".dll", ".exe"):
        return given, [given if given.suffix.lower() == ".json" else deps_path(given)]
    path = locate_project(request.project_file_path, call, ErrorCode.FILE_NOT_FOUND)
    project, asked = evaluate(path, call, request.configuration), request.target_framework
    builds = [
        build
        for build in project.builds
        if not asked or (parse_moniker(asked) or asked) == (parse_moniker(build.framework) or build.framework)
    ]
    if not builds:
        candidates = [build.framework for build in project.builds]
        message = f"{path.name} targets {', '.join(candidates)}, and not {asked}."
        raise ToolError(ErrorCode.TARGET_FRAMEWORK_NOT_FOUND, message, recommended_params={"candidates": candidates})
    return path, [deps_path(project.output(build)) for build in builds]
