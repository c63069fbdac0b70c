"""A feed that is a folder: flat, or laid out as `<id>/<version>/<id>.<version>.nupkg`."""

import re
from collections.abc import Iterator
from pathlib import Path

from clrscope.handlers.base.files import is_folder, list_folder, read_file, rests_on_unknown
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.feeds.nupkg import MAX_PACKAGE_BYTES, Listing, read_listing
from clrscope.handlers.projects.feeds.sources import Source
from clrscope.handlers.projects.version_ranges import newest_version


class FolderFeed:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._folder = Path(source.location)

    def _packages(self, prefix: str) -> Iterator[tuple[Listing, Path]]:
        """A file's name cannot tell `A.1` 2.0 from `A` 1.2.0, so each that may match is opened."""
        rests_on_unknown()
        for entry in list_folder(self._folder):
            if not entry.name.lower().startswith(prefix):
                continue
            inside = list_folder(entry) if is_folder(entry) else []
            for path in (entry, *inside, *(each for folder in inside for each in list_folder(folder))):
                if path.suffix.lower() == ".nupkg" and not path.name.lower().endswith(".symbols.nupkg"):
                    with falling_back(ValueError):
                        yield read_listing(path), path

    def files(self, package_id: str) -> dict[str, Path]:
        wanted = package_id.lower()
        return {each.version: path for each, path in self._packages(wanted) if each.id.lower() == wanted}

    def versions(self, package_id: str) -> list[str]:
        return list(self.files(package_id))

    def newest(self, package_id: str) -> str | None:
        return newest_version(self.versions(package_id))

    def archive(self, package_id: str, version: str) -> bytes | None:
        path = self.files(package_id).get(version)
        return read_file(path, MAX_PACKAGE_BYTES)[0] if path else None

    def search(self, text: str, limit: int) -> list[Listing]:
        words = re.findall(r"\w+", text.lower())
        by_id: dict[str, dict[str, Listing]] = {}
        for each, _ in self._packages(""):
            if all(word in f"{each.id} {each.description}".lower() for word in words):
                by_id.setdefault(each.id.lower(), {})[each.version] = each
        newest = [versions[newest_version(versions) or ""] for versions in by_id.values()]
        return sorted(newest, key=lambda each: -sum(word in each.id.lower() for word in words))[:limit]
