"""Turns a path as it was typed into a file or a folder."""

from pathlib import Path

from clrscope.handlers.base.files import absolute, stamp_of
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.resolve.context import Context


def locate(text: str, context: Context) -> Path | None:
    """An existing file or folder. A relative path is tried in the working folder, then in each search root."""
    # A path from Windows habits still means the same on other systems.
    for spelling in dict.fromkeys((text, text.replace("\\", "/"))):
        places: list[str | Path] = [spelling, *(root / spelling for root in context.services.options.search_roots)]
        for place in places:
            if stamp_of(path := absolute(place)):
                return path
    return None


def given_path(text: str, context: Context) -> Path:
    """It may not exist."""
    return locate(text, context) or written_path(Path(), text)
