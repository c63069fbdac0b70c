"""The files in a project's folder that a build reads."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_SUFFIXES = (".cs", ".fs", ".vb", ".razor", ".cshtml", ".resx", ".csproj", ".fsproj", ".vbproj")
_SKIPPED = ("bin", "obj", "node_modules")
_MAX_FOLDERS = 5_000


def sources_in(root: Path) -> Iterator[Path]:
    """Blocks."""
    for folder, children, names in islice(os.walk(root), _MAX_FOLDERS):
        children[:] = [name for name in children if name not in _SKIPPED and not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.endswith(_SUFFIXES))
