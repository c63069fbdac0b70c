"""Temporary files that a debugged program may need until the server ends."""

import shutil
import tempfile
from pathlib import Path

from clrscope.handlers.base.services import Services
from clrscope.handlers.toolchain.children import remove_after_server


class Scratch:
    def __init__(self, _: Services) -> None:
        self._folders: list[Path] = []

    def new_folder(self, inside: Path | None = None) -> Path:
        """Empty, and closed to other users."""
        folder = Path(tempfile.mkdtemp(prefix="clrscope-", dir=inside))
        self._folders.append(folder)
        remove_after_server(folder)
        return folder

    def close(self) -> None:
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)
