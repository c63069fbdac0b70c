"""The target of an assets file that a call means, and its packages as they are returned."""

from collections import defaultdict
from collections.abc import Sequence

from clrscope.generated.models.projects import GetPackageGraphRequest, GraphPackage
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Watch, is_file, stamp_of
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import assembly_of
from clrscope.handlers.projects.assets import ASSETS_NAME, Assets, Target, find_assets_file
from clrscope.handlers.projects.libraries import ResolvedLibrary
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.resolve.projects import locate_assets, main_project

_MAX_ERRORS_SHOWN = 3


def restored_target(request: GetPackageGraphRequest, call: Call) -> tuple[Assets, Target]:
    has_assembly = request.assembly_path or request.assembly_handle
    if request.project_path and has_assembly:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give projectPath or an assembly; not both.")
    if not (request.project_path or has_assembly):
        project = main_project(call)
        assets = Assets(call.inputs.add(locate_assets(str(project.path), call)))
        return assets, _choose(assets, assets.matching(project.framework or "") or assets.targets, request)
    if request.project_path:
        assets = Assets(call.inputs.add(locate_assets(request.project_path, call)))
        return assets, _choose(assets, assets.targets, request)
    assembly = assembly_of(request, call)
    path = find_assets_file(assembly.path, Watch())
    if path is None:
        message = f"{assembly.path} is not in the output of a project that has a {ASSETS_NAME}."
        raise ToolError(ErrorCode.ASSETS_FILE_NOT_FOUND, message, alternative_tools=["find_deps_json_dependencies"])
    assets = Assets(call.inputs.add(path))
    declared = assembly.scope.target.moniker if assembly.scope.target else ""
    implied = assets.matching(assembly.path.parent.name) or assets.matching(declared) or assets.targets
    return assets, _choose(assets, implied, request)


def _choose(assets: Assets, implied: list[Target], request: GetPackageGraphRequest) -> Target:
    framework, _, runtime = (request.target_framework or "").strip().partition("/")
    runtime = (request.runtime_identifier or runtime).strip().lower()
    targets = assets.matching(framework) if framework else implied
    if not targets:
        raise _not_restored(assets, framework, [each.framework for each in assets.targets])
    frameworks = list(dict.fromkeys(each.framework for each in targets))
    if len(frameworks) > 1:
        message = f"{assets.project_name or assets.path} has several target frameworks: {', '.join(frameworks)}."
        raise ToolError(ErrorCode.AMBIGUOUS_TARGET_FRAMEWORK, message, recommended_params={"candidates": frameworks})
    exact = next((each for each in targets if (each.runtime or "").lower() == runtime), None)
    if runtime and exact is None:
        raise _not_restored(assets, f"{frameworks[0]}/{runtime}", [each.name for each in assets.targets])
    return exact or targets[0]


def _not_restored(assets: Assets, asked: str, names: list[str]) -> ToolError:
    candidates = list(dict.fromkeys(names))
    message = f"{assets.project_name or assets.path} was restored for {', '.join(candidates)}, and not for {asked}."
    return ToolError(ErrorCode.TARGET_FRAMEWORK_NOT_FOUND, message, recommended_params={"candidates": candidates})


def restore_note(assets: Assets, call: Call) -> str | None:
    """Why the graph may not be that of the project as it is now."""
    if errors := assets.errors:
        return "The last restore failed, so packages may be missing. " + " ".join(errors[:_MAX_ERRORS_SHOWN])
    project = written_path(assets.path.parent, assets.project_path or "")
    if not is_file(project):
        return None
    # A restore that changes nothing leaves the assets file alone, but not this one.
    watch = Watch()
    restored = (stamp_of(watch.add(path)) for path in (assets.path, assets.path.with_name("project.nuget.cache")))
    edited = stamp_of(watch.add(project))
    if edited and all(edited.modified_ns > stamp.modified_ns for stamp in restored if stamp):
        return f"{project.name} was saved after this graph was written. Run dotnet restore if its packages changed."
    return None


class GraphShapes:
    def __init__(self, assets: Assets, libraries: Sequence[ResolvedLibrary], direct: set[str], is_full: bool) -> None:
        self._assets = assets
        self._direct = direct
        self._is_full = is_full
        self._required_by: dict[str, list[str]] = defaultdict(list)
        for library in libraries:
            for name in library.dependencies:
                self._required_by[name.lower()].append(library.name)

    def package(self, library: ResolvedLibrary) -> GraphPackage:
        shape = GraphPackage(
            id=library.name,
            version=library.version,
            type=library.type,
            direct=library.name.lower() in self._direct,
            dependency_count=len(library.dependencies),
        )
        if not self._is_full:
            return shape
        roots = self._assets.package_folders
        places = library.files([""], roots)
        if library.type == "project" and library.path and self._assets.project_path:
            places = [
                written_path(written_path(self._assets.path.parent, self._assets.project_path).parent, library.path)
            ]
        shape.path = str(places[0]) if places else library.path
        shape.dependencies = library.dependencies
        shape.required_by = self._required_by[library.name.lower()]
        shape.compile_assemblies = [str(path) for path in library.files(library.compile, roots)]
        return shape
