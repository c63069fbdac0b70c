"""Handlers of specs/tools/assemblies.yaml."""

import fnmatch
from pathlib import Path

from clrscope.generated.models.assemblies import (
    AnalyzeAssemblyRequest,
    AnalyzeAssemblyResult,
    AssemblyType,
    FindAssemblyByClassNameRequest,
    FindAssemblyByFileNameRequest,
    FoundAssembly,
    FrameworkPack,
    FrameworkResolution,
    GetAssemblyInfoRequest,
    GetAssemblyInfoResult,
    OpenAssemblyRequest,
    OpenAssemblyResult,
    SearchFolderArguments,
)
from clrscope.handlers.analysis.search.type_patterns import similar_names
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import additional_places, assembly_of, report_state, scope_given, subjects_of
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES, assembly_not_found
from clrscope.handlers.present.attribute_shapes import attr_shape
from clrscope.handlers.present.scope_notes import listing_note
from clrscope.handlers.present.type_shapes import type_traits
from clrscope.handlers.resolve.assemblies import open_scope
from clrscope.handlers.resolve.discovery import assemblies_declaring, assemblies_under, best_first
from clrscope.handlers.resolve.handles import HandleStore, PinnedFile
from clrscope.handlers.resolve.paths import locate
from clrscope.handlers.resolve.scopes import locate_place, scope_of, workspace_scope
from clrscope.handlers.resolve.workspace import holds_projects, open_workspace
from clrscope.handlers.types import known
from clrscope.handlers.types.applied_attributes import applied_attributes
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.frameworks import declared_framework
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.surface import declared_members
from clrscope.handlers.types.workspace_scope import Selection, WorkspaceScope

_MAX_CANDIDATES = 10
_NOT_SEARCHED = "Build the project first. obj, ref, packages, node_modules and dot folders are not searched."


def open_assembly(request: OpenAssemblyRequest, call: Call) -> OpenAssemblyResult:
    scope = scope_of(
        locate_place(request.assembly_path, call) if request.assembly_path else None, additional_places(call), call
    )
    if isinstance(scope, WorkspaceScope):  # A handle holds files.
        scope = open_scope(call, subjects_of(scope, call, only_first=True)[0].path, scope.paths)
    for path in scope.additional:
        if not is_folder(path):
            scope.open(path)
    pinned = []
    for path in scope.paths:
        if (stamp := call.inputs.stamps[path]) is None:
            raise assembly_not_found(path)
        pinned.append(PinnedFile.of(path, stamp))
    handle, note = call.services.get(HandleStore).add(pinned)
    module = scope.primary.module
    return OpenAssemblyResult(
        handle=handle,
        name=module.identity.name,
        version=module.identity.version_text,
        target_framework=declared_framework(module),
        assembly_path=str(module.path),
        additional_assemblies=[str(path) for path in scope.paths[1:]],
        note=note,
    )


def find_assembly_by_class_name(request: FindAssemblyByClassNameRequest, call: Call) -> FoundAssembly:
    root = _search_root(request, call)
    if found := assemblies_declaring(request.class_name, root, call):
        return _found(request.class_name, root, found, call)
    scope = workspace_scope(Selection(open_workspace(call, [root])), call)
    report_state(call, scope)
    names = (
        name for each in scope.assemblies for name in similar_names(each.module, TypeQuery.parse(request.class_name))
    )
    similar = nearest(request.class_name, names)
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"No type '{request.class_name}' is in the assemblies under {root}, or in {scope.description}.",
        suggestion=_NOT_SEARCHED if call.caveats.stale else "Check the name; search_members finds one by a part of it.",
        alternative_tools=["search_members"],
        recommended_params={"candidates": similar} if similar else None,
    )


def find_assembly_by_file_name(request: FindAssemblyByFileNameRequest, call: Call) -> FoundAssembly:
    root, term = _search_root(request, call), request.assembly_file_name
    pattern = term.strip().lower().replace("[", "[[]")
    has_suffix = pattern.endswith(ASSEMBLY_SUFFIXES)

    def matches(path: Path) -> bool:
        names = (path.name,) if has_suffix else (path.name, path.stem)
        return any(fnmatch.fnmatchcase(name.lower(), pattern) for name in names)

    seen: list[Path] = []
    for folder in dict.fromkeys((root, *call.services.options.search_roots)):
        paths = assemblies_under(folder, call.monitor)
        seen += paths
        if found := best_first(list(filter(matches, paths)), folder):
            return _found(term, root, found, call)
    scope = workspace_scope(Selection(open_workspace(call, [root])), call)
    if found := list(filter(matches, [*scope.paths, *scope.package_paths, *scope.framework_paths])):
        return _found(term, root, found, call)
    report_state(call, scope)
    by_name = {path.name: str(path) for path in seen}
    similar = [by_name[name] for name in nearest(term, by_name)]
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"None of the {len(seen)} assemblies under {root} matches '{term}'.",
        suggestion=_NOT_SEARCHED if call.caveats.stale or not seen else "Try a pattern with *, or a similar file.",
        recommended_params={"similarFiles": similar} if similar else None,
    )


def _search_root(request: SearchFolderArguments, call: Call) -> Path:
    root = locate(request.working_directory or ".", call)
    if root and is_file(root) and holds_projects(root, call):
        return root.parent
    if root is None or not is_folder(root):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"workingDirectory '{request.working_directory}' is not a folder.")
    return root


def _found(term: str, root: Path, found: list[Path], call: Call) -> FoundAssembly:
    with falling_back(ToolError):  # A file may match by its name and be no assembly.
        report_state(call, open_scope(call, found[0]))
    return FoundAssembly(
        search_term=term,
        working_directory=str(root),
        found_assembly=str(found[0]),
        candidate_count=len(found),
        candidates=[str(path) for path in found[:_MAX_CANDIDATES]] if len(found) > 1 else None,
    )


def get_assembly_info(request: GetAssemblyInfoRequest, call: Call) -> GetAssemblyInfoResult:
    assembly = assembly_of(request, call)
    module, is_full = assembly.module, request.projection == "full"
    page = paginate(call, applied_attributes(assembly) if is_full else [], lambda each: attr_shape(each, assembly))
    return GetAssemblyInfoResult(
        projection=request.projection,
        name=assembly.name,
        version=module.identity.version_text,
        full_name=module.identity.full_name,
        location=str(assembly.path),
        target_framework=declared_framework(module),
        architecture=module.image.architecture,
        is_ready_to_run=module.image.is_ready_to_run,
        is_reference_assembly=assembly.is_reference_assembly,
        framework_resolution=_framework_resolution(assembly),
        referenced_assemblies=sorted({f"{each.name}@{each.version_text}" for each in module.references}),
        attributes=page.items if is_full else None,
        next_token=page.next_token,
    )


def _framework_resolution(assembly: Assembly) -> FrameworkResolution:
    scope = assembly.scope
    used = {each.name for each in (assembly.module.identity, *assembly.module.references)}
    return FrameworkResolution(
        kind=scope.framework.kind,
        target_framework=scope.target.moniker if scope.target else None,
        core_assembly=next((name for name in known.CORE_LIBRARIES if name in used), None),
        packs=[FrameworkPack(name=p.name, version=p.version, path=str(p.folder)) for p in scope.framework.packs],
        missing_frameworks=scope.framework.missing,
    )


def analyze_assembly(request: AnalyzeAssemblyRequest, call: Call) -> AnalyzeAssemblyResult:
    assemblies = subjects_of(scope_given(request, call), call)
    assembly = assemblies[0].scope.primary
    page = paginate(call, [each for one in assemblies for each in one.public_types], _assembly_type)
    return AnalyzeAssemblyResult(
        assembly_name=assembly.module.identity.full_name,
        location=str(assembly.path),
        total_type_count=page.total,
        returned_type_count=len(page.items),
        next_token=page.next_token,
        types=page.items,
        note=listing_note(assemblies),
    )


def _assembly_type(definition: TypeDef) -> AssemblyType:
    return AssemblyType(
        name=definition.name.path[-1],
        full_name=name_of(definition),
        namespace_=definition.name.namespace or None,
        member_count=sum(member.access is Access.PUBLIC for member in declared_members(definition)),
        **type_traits(definition),
    )
