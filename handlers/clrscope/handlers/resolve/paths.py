"""Turns a path as it was typed into a file or a folder."""

from pathlib import Path

from clrscope.handlers.base.files import absolute, stamp_of
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.resolve.context import Context


def locate(text: str, context: Context) -> Path | None:
    """An existing file or folder. A relative path is tried in the workspace, working folder and search roots."""
    options = context.services.options
    if Path(text).is_absolute() and stamp_of(path := absolute(text)):
        return path
    roots = dict.fromkeys([*options.workspace_folders, Path.cwd(), *options.search_roots])
    # A path from Windows habits still means the same on other systems.
    for spelling in dict.fromkeys((text, text.replace("\\", "/"))):
        for root in roots:
            if stamp_of(path := absolute(root / spelling)):
                return path
    return None


def given_path(text: str, context: Context) -> Path:
    """It may not exist."""
    return locate(text, context) or written_path(context.services.options.workspace_root, text)
