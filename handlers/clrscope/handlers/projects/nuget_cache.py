"""The folder where NuGet keeps restored packages, and the ids and versions in it."""

import os
import re
from pathlib import Path

from clrscope.handlers.base.files import Watch, is_folder, list_folder
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.nuget_config import NuGetConfig
from clrscope.handlers.projects.version_ranges import best_version, is_version
from clrscope.handlers.toolchain.dotnet import default_packages_folder

_PACKAGE_ID = re.compile(r"\w+(?:[.-]\w+)*")
_MAX_ID_CHARS = 100


def packages_folder(near: Path | None = None, watch: Watch | None = None) -> Path:
    """`NUGET_PACKAGES`, else what nuget.config says for `near` (by default the working folder), else NuGet's own."""
    if os.environ.get("NUGET_PACKAGES"):
        return default_packages_folder()
    return configured_folder("globalPackagesFolder", near or Path(), watch) or default_packages_folder()


def configured_folder(key: str, near: Path, watch: Watch | None = None) -> Path | None:
    """A folder setting from the closest nuget.config that has it."""
    setting = NuGetConfig(near, watch).section("config").get(key.lower())
    return setting.folder if setting and setting.value else None


def is_package_id(text: str) -> bool:
    """NuGet's rule. Such a name has no separator and is never `..`, so it cannot lead out of the cache."""
    return len(text) <= _MAX_ID_CHARS and bool(_PACKAGE_ID.fullmatch(text))


def package_ids(prefix: str = "", root: Path | None = None) -> list[str]:
    """The cached ids that start with `prefix`, sorted, in lower case as the cache has them."""
    named = (path for path in list_folder(root or packages_folder()) if path.name.lower().startswith(prefix.lower()))
    return [path.name for path in named if is_package_id(path.name) and is_folder(path)]


def package_versions(package_id: str, root: Path | None = None) -> list[str]:
    """Newest first. Empty for an id that is not cached or not valid."""
    if not is_package_id(package_id):
        return []
    folders = list_folder((root or packages_folder()) / package_id.lower())
    versions = (path.name for path in folders if is_version(path.name) and is_folder(path))
    return sorted(versions, key=version_key, reverse=True)


def pick_version(asked: str | None, versions: list[str]) -> str | None:
    """Of versions that are newest first. A plain version must be there itself; a range gives its best."""
    text = (asked or "").strip().lower().removeprefix("v")
    if text in ("", "latest"):
        return versions[0] if versions else None
    if is_version(text):
        return next((each for each in versions if version_key(each) == version_key(text)), None)
    return best_version(text, versions)
