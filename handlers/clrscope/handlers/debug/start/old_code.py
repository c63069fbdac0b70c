"""Whether a build that is about to run is older than its sources. Everything here blocks."""

from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.projects.workspace.index import Workspaces
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.freshness import Made, made_by_projects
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
        for made in _used_by(assembly, context):
            changes = made.project.sources_of(made.build).changes()
            edited += [*changes.changed, *changes.added, *changes.deleted]
            edited += [made.project.path] if _is_newer(made.project.path, made.build.path) else []
    if not edited:
        return None
    names = list(dict.fromkeys(path.name for path in edited))
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return f"This is old code: {', '.join(names[:_MAX_NAMED])}{more} changed after the build. {remedy}"


def _used_by(assembly: Path, context: Context) -> list[Made]:
    """Of what lies beside a library in an application's output, only its own references."""
    paths = ProgramCode(context.services.get(Library), assembly).own_paths()
    beside = list(made_by_projects(paths, context))
    main = next((each for each in beside if each.build.path == paths[0]), None)
    if main is None or main.project is main.host:
        return beside
    reached = context.services.get(Workspaces).get([main.project.path], context.monitor).by_path
    return [each for each in beside if each.project.path in reached]


def _is_newer(path: Path, build: Path) -> bool:
    written, built = stamp_of(path), stamp_of(build)
    return bool(written and built and written.modified_ns > built.modified_ns)
