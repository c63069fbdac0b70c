"""Notices an edit that `dotnet watch` has not yet acted on."""

from pathlib import Path

from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.program.source_files import sources_in


def last_edit_ns(folder: Path, program: Program | None) -> int:
    """Blocks. The program's PDBs add the sources of referenced projects."""
    compiled = (Path(each.document.path) for each in program.sources.files()) if program else ()
    paths = {*sources_in(folder), *(path for path in compiled if "obj" not in path.parts)}
    return max((stamp.modified_ns for stamp in map(stamp_of, paths) if stamp), default=0)
