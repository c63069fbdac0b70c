"""Looks through a source tree for built assemblies."""

import os
from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_file, stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES, open_module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.lookup import best_types, is_own
from clrscope.handlers.resolve.scopes import scope_of, workspace_scope
from clrscope.handlers.resolve.workspace import holds_projects, open_workspace
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import Selection, may_hold_name

_HEADER_BYTES = 1024
_NOT_ENTERED = ("obj", "ref", "refint", "node_modules", "packages", "testresults")


def assemblies_under(root: Path, monitor: Monitor) -> list[Path]:
    found = []
    for folder, children, files in os.walk(root):
        monitor.check()
        children[:] = sorted(name for name in children if name.lower() not in _NOT_ENTERED and name[0] != ".")
        found += [Path(folder, name) for name in sorted(files) if name.lower().endswith(ASSEMBLY_SUFFIXES)]
    return found


def best_first(paths: list[Path], root: Path) -> list[Path]:
    """Under bin, then newest, then shortest."""

    def rank(path: Path) -> tuple[bool, int, int]:
        stamp = stamp_of(path)
        in_bin = any(part.lower() == "bin" for part in path.relative_to(root).parts)
        return not in_bin, -stamp.modified_ns if stamp else 0, len(str(path))

    return sorted(paths, key=rank)


def _distinct_builds(paths: list[Path]) -> dict[Path, Path]:
    """For each file, the first that is a copy of it. The headers hold a hash or the time of the build."""
    first: dict[object, Path] = {}
    copies = {}
    for path in paths:
        with falling_back(OSError):
            if is_file(path):
                with path.open("rb", buffering=0) as file:
                    key = path.name, os.fstat(file.fileno()).st_size, file.read(_HEADER_BYTES)
                copies[path] = first.setdefault(key, path)
    return copies


def _files_declaring(paths: list[Path], query: TypeQuery, monitor: Monitor, *, non_public: bool) -> list[Path]:
    """Each build is read once, however many folders hold it."""
    copies = _distinct_builds(paths)
    read = monitor.track(list(dict.fromkeys(copies.values())))
    declaring = {path for path in read if _declares_type(path, query, non_public)}
    return [path for path, original in copies.items() if original in declaring]


def _declares_type(path: Path, query: TypeQuery, non_public: bool) -> bool:
    """False for a file that is no assembly."""
    with falling_back(ToolError, OSError):
        if may_hold_name(path, query.simple_name):
            assembly = Scope(path, (), open_module).primary
            tokens = (
                token for token, _ in matching_names(assembly.module, query) if table_of(token) == TableId.TypeDef
            )
            return any(non_public or assembly.type_at(row_of(token)).is_public for token in tokens)
    return False


def assemblies_declaring(text: str, root: Path, context: Context) -> list[Path]:
    """Best first: the projects' newest builds, else other files under the root, else a package or the framework."""
    scope = scope_of(root, (), context, with_code=True) if holds_projects(root, context) else None
    declaring = best_types(scope, text) if scope else []
    if own := [each.assembly.path for each in declaring if is_own(each.assembly)]:
        return list(dict.fromkeys(own))
    query = TypeQuery.parse(text)
    built = {path.name for path in scope.paths} if scope else set()
    for non_public in (False, True):
        for folder in dict.fromkeys((root, *context.services.options.search_roots)):
            paths = [path for path in assemblies_under(folder, context.monitor) if path.name not in built]
            if found := _files_declaring(paths, query, context.monitor, non_public=non_public):
                return best_first(found, folder)
        if not non_public and (found := _libraries_declaring(text, root, context)):
            return found
    return []


def _libraries_declaring(text: str, root: Path, context: Context) -> list[Path]:
    """A runtime's file has code, but only the right runtime has the right API."""
    workspace = open_workspace(context, [root])
    scope = workspace_scope(Selection(workspace, with_code=True), context)
    if scope.target and not scope.framework.is_exactly(scope.target):
        scope = workspace_scope(Selection(workspace), context)
    return list(dict.fromkeys(each.assembly.path for each in best_types(scope, text) if each.is_public))
