# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.projects must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.projects import (
    AnalyzeProjectRequest,
    AnalyzeProjectResult,
    AnalyzeSolutionRequest,
    AnalyzeSolutionResult,
    FindDepsJsonDependenciesRequest,
    FindDepsJsonDependenciesResult,
    GetPackageGraphRequest,
    GetPackageGraphResult,
    GetProjectOutputPathsRequest,
    GetProjectOutputPathsResult,
    ResolvePackageReferencesRequest,
    ResolvePackageReferencesResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import projects as handlers

analyze_solution: Callable[[AnalyzeSolutionRequest, Call], AnalyzeSolutionResult] = handlers.analyze_solution
analyze_project: Callable[[AnalyzeProjectRequest, Call], AnalyzeProjectResult] = handlers.analyze_project
get_project_output_paths: Callable[[GetProjectOutputPathsRequest, Call], GetProjectOutputPathsResult] = (
    handlers.get_project_output_paths
)
resolve_package_references: Callable[[ResolvePackageReferencesRequest, Call], ResolvePackageReferencesResult] = (
    handlers.resolve_package_references
)
get_package_graph: Callable[[GetPackageGraphRequest, Call], GetPackageGraphResult] = handlers.get_package_graph
find_deps_json_dependencies: Callable[[FindDepsJsonDependenciesRequest, Call], FindDepsJsonDependenciesResult] = (
    handlers.find_deps_json_dependencies
)

BINDINGS = {
    "analyze_solution": Binding(AnalyzeSolutionRequest, analyze_solution),
    "analyze_project": Binding(AnalyzeProjectRequest, analyze_project),
    "get_project_output_paths": Binding(GetProjectOutputPathsRequest, get_project_output_paths),
    "resolve_package_references": Binding(ResolvePackageReferencesRequest, resolve_package_references),
    "get_package_graph": Binding(GetPackageGraphRequest, get_package_graph),
    "find_deps_json_dependencies": Binding(FindDepsJsonDependenciesRequest, find_deps_json_dependencies),
}
