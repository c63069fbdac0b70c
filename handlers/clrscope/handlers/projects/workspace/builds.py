"""Where a project's builds were written, by the records that MSBuild leaves in obj/."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, absolute, is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.documents import read_text
from clrscope.handlers.projects.monikers import modern_first

_MAX_DEPTH = 4
"""Platform, configuration, framework and runtime."""
_COPIES = ("ref", "refint", "publish", "runtimes", "linked", "r2r", "wwwroot")
_FRAMEWORK_FOLDER = re.compile(r"(?:\w+_)?(net(?:standard|coreapp)?[0-9][0-9.]*(?:-[a-z]+[0-9.]*)?)(?:_.*)?")


class Build(NamedTuple):
    path: Path
    """The assembly."""
    framework: str | None
    """As its folder is named."""
    modified_ns: int
    intermediate: Path | None
    """The folder below obj/ in which it was compiled."""

    def is_of(self, configuration: str, framework: str) -> bool:
        folders = (self.intermediate or self.path.parent).parts[-3:]
        has_configuration = any(name.lower().partition("_")[0] == configuration.lower() for name in folders)
        return has_configuration and self.framework in (None, framework.lower())


def recorded_builds(project: Path, obj: Path, file_name: str, watch: Watch) -> list[Build]:
    """These hold wherever the output went, such as a folder that rests on `$(SolutionDir)`."""
    builds: list[Build] = []
    record = f"{project.name}.FileListAbsolute.txt"
    for folder in _folders_with(record, obj, watch):
        with falling_back(ToolError):
            written = read_text(watch.add(folder / record)).replace("\\", "/").split("\n")
            outputs = _outputs(written, folder, project, file_name)
            builds += filter(None, (_build(path, folder, watch) for path in outputs))
    return builds


def builds_under(folder: Path, file_name: str, watch: Watch) -> list[Build]:
    """For a project whose obj/ is gone."""
    found = (_build(each / file_name, None, watch) for each in _folders_with(file_name, folder, watch))
    return [each for each in found if each]


def newest_of_each_framework(builds: list[Build]) -> list[Build]:
    """The most modern framework first."""
    newest = {each.framework or "": each for each in sorted(builds, key=lambda each: each.modified_ns)}
    return [newest[name] for name in dict.fromkeys([*modern_first(newest), *newest])]


def moved(recorded: str, recorded_folder: str, folder: Path) -> Path:
    """Where a file is now, given where a folder of the same repository was and is. The texts use `/`."""
    return absolute(folder / posixpath.relpath(f"/{recorded}", f"/{recorded_folder}"))


def _outputs(written: list[str], folder: Path, project: Path, file_name: str) -> Iterator[Path]:
    """The record keeps the lines of earlier builds, and its paths are those of the place where each build ran."""
    caches = (line for line in reversed(written) if line.endswith(f"/{project.name}.CoreCompileInputs.cache"))
    recorded_folder = posixpath.dirname(next(caches, f"{folder.as_posix()}/"))
    compiled = [posixpath.basename(line) for line in written if posixpath.dirname(line) == recorded_folder]
    if file_name not in compiled:  # Only MSBuild could work the name out.
        file_name = next((name for name in reversed(compiled) if name.endswith(".dll")), file_name)
    copies = [line for line in written if line.endswith(f"/{file_name}") and not line.startswith(f"{recorded_folder}/")]
    places = [moved(line, recorded_folder, folder) for line in copies if line.split("/")[-2] not in _COPIES]
    yield from dict.fromkeys(places)


def _build(path: Path, intermediate: Path | None, watch: Watch) -> Build | None:
    stamp = watch.stamps[watch.add(path)]
    if stamp is None:
        return None
    watch.add(path.with_suffix(".pdb"))  # It is copied a moment later.
    names = reversed((intermediate or path.parent).parts[-2:])
    framework = next((match[1] for name in names if (match := _FRAMEWORK_FOLDER.fullmatch(name.lower()))), None)
    return Build(path, framework, stamp.modified_ns, intermediate)


def _folders_with(name: str, folder: Path, watch: Watch, depth: int = 0) -> Iterator[Path]:
    children: list[str] = []
    with falling_back(OSError, ValueError), os.scandir(watch.add(folder)) as entries:
        children = sorted(each.name for each in entries if each.is_dir() and each.name.lower() not in _COPIES)
    if has_it := is_file(folder / name):
        yield folder
    if depth < _MAX_DEPTH:
        # Below an output folder, only one that is named for a runtime or a framework holds another build.
        for child in (each for each in children if not has_it or re.search("-(x64|x86|arm)|^net", each)):
            yield from _folders_with(name, folder / child, watch, depth + 1)
