"""The one walk through a source tree, and its limits."""

import os
from collections.abc import Iterator
from pathlib import Path

from clrscope.handlers.base.files import Watch
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.projects.solutions import SOLUTION_SUFFIXES

PROJECT_SUFFIXES = (".csproj", ".fsproj", ".vbproj")
MAX_FOLDERS = 20_000

_NOT_ENTERED = ("bin", "obj", "node_modules", "testresults", "__pycache__", "site-packages")


def folders_under(root: Path, watch: Watch) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, but nearest first, so that a limit cuts off the deepest. Links to folders are not followed."""
    pending = [root]
    for folder in pending:  # Grows as it is read.
        children: list[str] = []
        files: list[str] = []
        with falling_back(OSError, ValueError), os.scandir(watch.add(folder)) as entries:
            for entry in sorted(entries, key=lambda each: each.name):
                if not entry.is_dir(follow_symlinks=False):
                    files.append(entry.name)
                elif entry.name[0] != "." and entry.name.lower() not in _NOT_ENTERED:
                    children.append(entry.name)
        yield folder, children, files
        pending += [folder / name for name in children]


class Tree:
    """The solution and project files in a folder and below it."""

    def __init__(self, root: Path, monitor: Monitor) -> None:
        self.watch = Watch()
        self.solutions: list[Path] = []
        self.projects: list[Path] = []
        self.cut_short: str | None = None
        """Why not all of it was read."""
        if root == root.parent or root == Path(os.path.expanduser("~")):  # noqa: PTH111 - never raises
            self.cut_short = f"{root} is a home or root folder, so the folders in it were not searched."
        for count, (folder, _, files) in enumerate(folders_under(root, self.watch), 1):
            monitor.check()
            # macOS leaves a `._` twin beside each file on other file systems.
            named = [name for name in files if name[0] != "."]
            self.solutions += [folder / name for name in named if name.lower().endswith(SOLUTION_SUFFIXES)]
            self.projects += [folder / name for name in named if name.lower().endswith(PROJECT_SUFFIXES)]
            if count > MAX_FOLDERS:
                self.cut_short = f"Only the {MAX_FOLDERS} folders nearest to {root} were searched for projects."
            if self.cut_short:
                break
