"""Whether a build that is about to run is older than its sources. Everything here blocks."""

from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.freshness import made_by_projects
from clrscope.handlers.types.library import Library

_MAX_NAMED = 5


def restart_remedy(*, is_just_built: bool) -> str:
    if is_just_built:  # As after restoring a backup, or saving during the build.
        return "The build went by the files' times and skipped them. Save them again, and call restart with rebuild."
    return "Call restart with rebuild."


def old_code_warning(assembly: Path, context: Context, remedy: str, source: Path | None = None) -> str | None:
    """Covers the projects that it references. `source` is the file of a file-based app."""
    edited = [source] if source and _is_newer(source, assembly) else []
    with falling_back(ToolError, OSError):
        for made in made_by_projects(ProgramCode(context.services.get(Library), assembly).own_paths(), context):
            changes = made.project.sources_of(made.build).changes()
            edited += [*changes.changed, *changes.added, *changes.deleted]
            edited += [made.project.path] if _is_newer(made.project.path, made.build.path) else []
    if not edited:
        return None
    names = list(dict.fromkeys(path.name for path in edited))
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return f"This is old code: {', '.join(names[:_MAX_NAMED])}{more} changed after the build. {remedy}"


def _is_newer(path: Path, build: Path) -> bool:
    written, built = stamp_of(path), stamp_of(build)
    return bool(written and built and written.modified_ns > built.modified_ns)
