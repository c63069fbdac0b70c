"""Turns what was given as an assembly path into a file."""

from collections.abc import Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file, list_folder
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES, assemblies_in, assembly_not_found
from clrscope.handlers.projects.nuget_cache import is_package_id, package_versions
from clrscope.handlers.projects.package_lookup import PackageQuery
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.packages import is_package_file, locate_package, locate_package_file
from clrscope.handlers.resolve.paths import locate
from clrscope.handlers.toolchain.dotnet import dotnet_roots, version_folders
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.scope import Scope


def locate_assembly(text: str, context: Context) -> Path:
    """Also takes `Package@version[/tfm]`, a .nupkg, and the name of an assembly in a search root or a framework."""
    if not text:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "An assembly path is empty.")
    found = locate(text, context)
    if found is None and "@" in text and (query := PackageQuery.parse(text)):
        return locate_package(query, context).path
    if found and is_package_file(found):
        return locate_package_file(found, context).path
    if "/" not in text and Path(text).name == text and not (found and is_file(found)):
        found = _by_name(text, context) or found
    if found is None:
        raise _not_found(text, context)
    return found


def _not_found(text: str, context: Context) -> ToolError:
    error = assembly_not_found(absolute(context.services.options.workspace_root / text))
    if versions := package_versions(text):
        error.suggestion = f"{text} is a cached package. To read it, add the version: {text}@{versions[0]}."
    elif is_package_id(text) and not text.lower().endswith(ASSEMBLY_SUFFIXES):
        error.suggestion = f"If it is a package, write {text}@latest. Otherwise give a path, or build the project."
    return error


def _by_name(name: str, context: Context) -> Path | None:
    # Runtimes instead of reference packs, because only they have method bodies.
    frameworks = [each for root in dotnet_roots() for each in list_folder(root / "shared")]
    frameworks.sort(key=lambda framework: framework.name != "Microsoft.NETCore.App")
    runtimes = (runtime for framework in frameworks for runtime in version_folders(framework)[:1])
    return assembly_named(name, (*context.services.options.search_roots, *runtimes))


def assembly_named(name: str, folders: Sequence[Path]) -> Path | None:
    paths = (path for folder in folders for path in assemblies_in(folder))
    return next((path for path in paths if name.lower() in (path.name.lower(), path.stem.lower())), None)


def open_scope(
    context: Context, primary: Path, additional: Sequence[Path] = (), omitted: frozenset[Path] = frozenset()
) -> Scope:
    """Its files become the inputs of the context."""
    scope = context.services.get(Library).scope(primary, additional, omitted=omitted, fresh=context.is_fresh)
    for path in scope.paths:
        context.inputs.add(path, scope.watch.stamps.get(path))
    return scope
