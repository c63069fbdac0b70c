"""Notices an edit that `dotnet watch` has not yet acted on."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.debug.program.places import Program

_SUFFIXES = (".cs", ".fs", ".vb", ".razor", ".cshtml", ".resx", ".csproj", ".fsproj", ".vbproj")
_SKIPPED = ("bin", "obj", "node_modules")
_MAX_FOLDERS = 5_000


def last_edit_ns(folder: Path, program: Program | None) -> int:
    """Blocks. The program's PDBs add the sources of referenced projects."""
    compiled = (Path(each.document.path) for each in program.sources.files()) if program else ()
    paths = {*_sources_in(folder), *(path for path in compiled if "obj" not in path.parts)}
    return max((stamp.modified_ns for stamp in map(stamp_of, paths) if stamp), default=0)


def _sources_in(root: Path) -> Iterator[Path]:
    for folder, children, names in islice(os.walk(root), _MAX_FOLDERS):
        children[:] = [name for name in children if name not in _SKIPPED and not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.endswith(_SUFFIXES))
