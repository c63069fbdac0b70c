"""What a .nupkg file says about itself."""

import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from defusedxml import ElementTree

from clrscope.handlers.projects.nuget_cache import is_package_id
from clrscope.handlers.projects.version_ranges import is_version, normalized
from clrscope.handlers.toolchain.archives import ARCHIVE_ERRORS

MAX_PACKAGE_BYTES = 256 * 2**20
_MAX_NUSPEC_BYTES = 4 * 2**20


class Listing(NamedTuple):
    id: str
    version: str
    description: str


def is_nuspec(entry: str) -> bool:
    return entry.lower().endswith(".nuspec") and "/" not in entry.replace("\\", "/")


def read_listing(package: Path | bytes) -> Listing:
    """Raises ValueError, whose text says what is wrong with the file."""
    try:
        with zipfile.ZipFile(io.BytesIO(package) if isinstance(package, bytes) else package) as archive:
            name = next(filter(is_nuspec, archive.namelist()), None)
            nuspec = archive.open(name).read(_MAX_NUSPEC_BYTES) if name else None
    except ARCHIVE_ERRORS:
        raise ValueError("it is not a whole zip archive") from None
    if nuspec is None:
        raise ValueError("it holds no .nuspec file")
    try:
        root = ElementTree.fromstring(nuspec)
    except (ValueError, SyntaxError, LookupError):
        raise ValueError("its .nuspec file is not valid XML") from None
    package_id, version, description = (
        root.findtext(f"{{*}}metadata/{{*}}{key}", "").strip() for key in ("id", "version", "description")
    )
    if not (is_package_id(package_id) and is_version(version)):
        raise ValueError("its .nuspec file has no valid id and version")
    return Listing(package_id, normalized(version), description)
