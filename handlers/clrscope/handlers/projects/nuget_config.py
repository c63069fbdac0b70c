"""The nuget.config files that apply to a folder, merged as NuGet merges them."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, absolute, is_file, list_folder
from clrscope.handlers.projects.documents import Element, read_xml

_NAMES = ("nuget.config", "NuGet.config", "NuGet.Config")
_VARIABLE = re.compile(r"%(\w+)%")
_ESCAPE = re.compile(r"_x([0-9a-fA-F]{4})_")


class Setting(NamedTuple):
    element: Element
    file: Path

    @property
    def name(self) -> str:
        """Credentials stand under an element that is named after their source."""
        return self.element.get("key") or _ESCAPE.sub(lambda code: chr(int(code[1], 16)), self.element.name)

    @property
    def value(self) -> str:
        return expanded(self.element.get("value"))

    @property
    def folder(self) -> Path:
        """The value as a path, which is relative to its own file."""
        return absolute(self.file.parent / self.value.replace("\\", "/"))


def expanded(text: str) -> str:
    """NuGet expands `%NAME%` on every system."""
    return _VARIABLE.sub(lambda name: os.environ.get(name[1], name[0]), text)


class NuGetConfig:
    def __init__(self, near: Path, watch: Watch | None = None) -> None:
        self.malformed: list[ToolError] = []
        """NuGet refuses to restore while there is one."""
        self._roots: list[tuple[Path, Element]] = []
        for path in config_files(absolute(near), watch):
            try:
                self._roots.append((path, read_xml(path, "configuration")))
            except ToolError as error:
                self.malformed.append(error)

    def section(self, name: str) -> dict[str, Setting]:
        """By lower-case key, those of the closest file first. A `<clear/>` drops all that came before it."""
        merged: dict[str, Setting] = {}
        for path, root in self._roots:
            own: dict[str, Setting] = {}
            for element in (child for section in root.named(name) for child in section.children):
                if element.kind == "clear":
                    merged, own = {}, {}
                else:
                    setting = Setting(element, path)
                    own[setting.name.lower()] = setting
            merged = own | {key: setting for key, setting in merged.items() if key not in own}
        return merged


def config_files(near: Path, watch: Watch | None = None) -> Iterator[Path]:
    """The weakest first: the machine's, the user's, then one for each folder from the root down."""
    user = _user_folder()
    for folder in (_machine_folder() / "Config", user / "config"):
        yield from (path for path in list_folder(folder) if path.suffix.lower() == ".config" and is_file(path))
    choices = ([folder / name for name in _NAMES] for folder in reversed((near, *near.parents)))
    for paths in ([user / "NuGet.Config"], *choices):
        yield from [path for path in paths if is_file(watch.add(path) if watch else path)][:1]


def _user_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home(), "NuGet")
    return Path(os.environ.get("DOTNET_CLI_HOME") or Path.home(), ".nuget", "NuGet")


def _machine_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("PROGRAMFILES(X86)") or os.environ.get("PROGRAMFILES", ""), "NuGet")
    usual = "/Library/Application Support" if sys.platform == "darwin" else "/etc/opt"
    return Path(os.environ.get("NUGET_COMMON_APPLICATION_DATA") or usual, "NuGet")
