"""Looks through a source tree for built assemblies."""

import os
from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import read_file, stamp_of
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES, open_module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.scope import Scope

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


def declares_type(path: Path, query: TypeQuery) -> bool:
    """Whether the file defines a public type of that name. False for one that is no assembly."""
    try:
        # Most files do not hold the name at all, which shows far sooner than parsing would.
        if query.simple_name.isascii() and query.simple_name.lower().encode() not in read_file(path)[0].lower():
            return False
        assembly = Scope(path, (), open_module).primary
        tokens = (token for token, _ in matching_names(assembly.module, query) if table_of(token) == TableId.TypeDef)
        return any(assembly.type_at(row_of(token)).is_public for token in tokens)
    except (ToolError, OSError):
        return False
