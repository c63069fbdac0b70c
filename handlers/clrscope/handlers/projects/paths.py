"""Paths as project files spell them, on any system."""

from functools import lru_cache
from pathlib import Path

from clrscope.handlers.base.files import Stamp, absolute, is_file, is_folder, list_folder, stamp_of


def written_path(folder: Path, text: str) -> Path:
    """A path written in a file of `folder`, perhaps with backslashes or in another letter case."""
    return as_on_disk(absolute(folder / text.strip().replace("\\", "/").replace("\0", "")))


def as_on_disk(path: Path) -> Path:
    """The spelling that exists, for file systems that mind letter case. Unchanged if there is none."""
    if is_file(path) or is_folder(path):
        return path
    found = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        if is_folder(found / part) or is_file(found / part):
            found /= part
        elif match := _by_lower_name(found, stamp_of(found)).get(part.lower()):
            found = match
        else:
            return path
    return found


@lru_cache(maxsize=64)
def _by_lower_name(folder: Path, _: Stamp | None) -> dict[str, Path]:
    """Kept until the folder's stamp changes, since every project looks in the same few folders above it."""
    return {each.name.lower(): each for each in reversed(list_folder(folder))}


def inside(root: Path, *relative: str) -> Path | None:
    """None if the parts, which come from a file's content, would lead out of `root`."""
    path = absolute(root.joinpath(*(part.replace("\\", "/").replace("\0", "") for part in relative)))
    return path if path.is_relative_to(absolute(root)) else None
