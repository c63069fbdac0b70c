"""A feed that speaks NuGet's protocol 3. Every address comes from its service index."""

import json
from typing import Any
from urllib.parse import urlencode

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.projects.documents import object_at, text_at
from clrscope.handlers.projects.feeds import transport
from clrscope.handlers.projects.feeds.nupkg import MAX_PACKAGE_BYTES, Listing
from clrscope.handlers.projects.feeds.sources import Source
from clrscope.handlers.projects.nuget_cache import is_package_id
from clrscope.handlers.projects.version_ranges import is_prerelease, is_version, newest_version, normalized

_MAX_JSON_BYTES = 32 * 2**20
# Only the first lists packages with SemVer 2 versions.
_REGISTRATIONS = ("RegistrationsBaseUrl/3.6.0", "RegistrationsBaseUrl")


class RemoteFeed:
    def __init__(self, source: Source, monitor: Monitor) -> None:
        self.source = source
        self._monitor = monitor

    def _json(self, address: str) -> Any:
        content = transport.get(self.source, address, _MAX_JSON_BYTES, self._monitor)
        try:
            return None if content is None else json.loads(content)
        except (ValueError, RecursionError):
            raise self.source.failure("sent something other than JSON, such as a sign-in page") from None

    @lazy
    def _resources(self) -> list[Any]:
        if not self.source.is_protocol_3:
            advice = "Name the feed's index.json in nuget.config, or run dotnet restore."
            raise self.source.failure("speaks NuGet's protocol 2, and only protocol 3 is supported", advice)
        return _list_at(self._json(self.source.location), "resources")

    def _address(self, *kinds: str) -> str | None:
        offered = (each for kind in kinds for each in self._resources if kind in str(object_at(each).get("@type")))
        return next((address.rstrip("/") for each in offered if (address := text_at(each, "@id"))), None)

    def _content_address(self, package_id: str) -> str:
        if base := self._address("PackageBaseAddress/3.0.0"):
            return f"{base}/{package_id.lower()}"
        raise self.source.failure("has no service index with a PackageBaseAddress", "Check its address.")

    def versions(self, package_id: str) -> list[str]:
        """Unlisted ones too, as a restore sees them."""
        listed = _list_at(self._json(f"{self._content_address(package_id)}/index.json"), "versions")
        return [normalized(each) for each in listed if isinstance(each, str) and is_version(each)]

    def newest(self, package_id: str) -> str | None:
        """Of the listed versions, which only the registration tells apart."""
        base = self._address(*_REGISTRATIONS)
        pages = _list_at(self._json(f"{base}/{package_id.lower()}/index.json"), "items") if base else []
        if not pages:
            return newest_version(self.versions(package_id))
        listed: list[str] = []
        for page in reversed(pages):
            leaves = _list_at(page, "items") or _list_at(self._json(text_at(page, "@id") or ""), "items")
            entries = (object_at(leaf, "catalogEntry") for leaf in leaves)
            versions = (text_at(entry, "version") or "" for entry in entries if entry.get("listed") is not False)
            listed += map(normalized, filter(is_version, versions))
            if not all(map(is_prerelease, listed)):
                break
        return newest_version(listed)

    def archive(self, package_id: str, version: str) -> bytes | None:
        address = f"{self._content_address(package_id)}/{version}/{package_id.lower()}.{version}.nupkg"
        # Asked first, because some feeds refuse an unknown file with another status than 404.
        is_there = version in self.versions(package_id)
        return transport.get(self.source, address, MAX_PACKAGE_BYTES, self._monitor) if is_there else None

    def search(self, text: str, limit: int) -> list[Listing]:
        base = self._address("SearchQueryService")
        if base is None:
            raise self.source.failure("offers no search", "Name the package as Id@latest.")
        query = urlencode({"q": text, "skip": 0, "take": limit, "prerelease": "false", "semVerLevel": "2.0.0"})
        hits = _list_at(self._json(f"{base}?{query}"), "data")
        found = (Listing(*(text_at(hit, key) or "" for key in Listing._fields)) for hit in hits[:limit])
        return [each for each in found if is_package_id(each.id) and is_version(each.version)]


def _list_at(parent: Any, key: str) -> list[Any]:
    value = object_at(parent).get(key)
    return value if isinstance(value, list) else []
