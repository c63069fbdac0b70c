"""All the feeds of one folder, asked as a restore asks them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Watch, is_folder, read_file, rests_on_unknown
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.projects.feeds.folder_feed import FolderFeed
from clrscope.handlers.projects.feeds.nupkg import MAX_PACKAGE_BYTES, Listing, read_listing
from clrscope.handlers.projects.feeds.remote_feed import RemoteFeed
from clrscope.handlers.projects.feeds.sources import Source, enabled_sources, mapped_names, source_mapping
from clrscope.handlers.projects.feeds.store import Shelf, digest_of, receipt_of
from clrscope.handlers.projects.nuget_config import NuGetConfig, config_files
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.projects.version_ranges import newest_version

T = TypeVar("T")
U = TypeVar("U")
Feed = FolderFeed | RemoteFeed
_PARALLEL_REQUESTS = 8


class Answer(NamedTuple, Generic[T]):
    """What the feeds that answered say, and why the others did not."""

    value: T
    failures: list[ToolError]


class Feeds:
    """Lives for one call. Nothing is read before it is needed."""

    def __init__(self, near: Path, monitor: Monitor) -> None:
        self.near = near
        self._monitor = monitor
        self._failed: dict[Feed, ToolError] = {}

    @lazy
    def _config(self) -> NuGetConfig:
        config = NuGetConfig(self.near, Watch())
        if config.malformed:
            raise config.malformed[0]  # It may be the file that keeps a private id from a public feed.
        return config

    @lazy
    def _sources(self) -> list[Source]:
        """Folders first, as they answer a restore first."""
        return sorted(enabled_sources(self._config), key=lambda source: source.is_remote)

    @lazy
    def _mapping(self) -> dict[str, list[str]]:
        return source_mapping(self._config)

    @lazy
    def _feeds(self) -> dict[Source, Feed]:
        usable = (each for each in self._sources if not each.ban)
        return {each: RemoteFeed(each, self._monitor) if each.is_remote else FolderFeed(each) for each in usable}

    @lazy
    def _key(self) -> str:
        return repr((sorted(each.location for each in self._sources), sorted(self._mapping.items())))

    @lazy
    def _shelf(self) -> Shelf:
        return Shelf(self._key, self.near)

    def _sources_of(self, package_id: str | None) -> list[Source]:
        names = mapped_names(self._mapping, package_id) if self._mapping and package_id else None
        return [each for each in self._sources if names is None or each.name.lower() in names]

    def _feeds_of(self, package_id: str | None) -> list[Feed]:
        return [self._feeds[each] for each in self._sources_of(package_id) if each in self._feeds]

    def can_ask_for(self, package_id: str) -> bool:
        return bool(self._feeds_of(package_id))

    def require_one(self) -> None:
        """For a question that no cache can answer. Raises FeedUnavailable."""
        if not any(each.is_remote or is_folder(Path(each.location)) for each in self._feeds):
            advice = "Check the sources in nuget.config, and the server's variables."
            message = " ".join(["There is no feed to ask.", *self.unasked()])
            raise ToolError(ErrorCode.FEED_UNAVAILABLE, message, suggestion=advice)

    def unasked(self, package_id: str | None = None) -> list[str]:
        """A sentence for each reason why a feed is not asked."""
        if not self._sources:
            return ["No nuget.config enables a feed."]
        sources = self._sources_of(package_id)
        if not sources:
            return [f"packageSourceMapping gives {package_id} to no enabled feed."]
        absent = (each for each in sources if not each.is_remote and not is_folder(Path(each.location)))
        banned = [f"{each.ban} forbids asking {each.name}." for each in sources if each.ban]
        return [*banned, *(f"The folder of the feed {each} does not exist." for each in absent)]

    def asked(self, package_id: str | None = None) -> list[str]:
        return [feed.source.name for feed in self._feeds_of(package_id)]

    def _try(self, feed: Feed, question: Callable[[Feed], T]) -> T | None:
        """A feed that has failed is not waited for again."""
        if feed not in self._failed:
            try:
                return question(feed)
            except ToolError as error:
                self._failed[feed] = error
        return None

    def _failures(self, feeds: Iterable[Feed]) -> list[ToolError]:
        return [self._failed[feed] for feed in feeds if feed in self._failed]

    def _ask_all(self, package_id: str | None, question: Callable[[Feed], T]) -> Answer[list[T]]:
        feeds = self._feeds_of(package_id)
        answers = in_parallel(lambda feed: self._try(feed, question), feeds)
        return Answer([each for each in answers if each], self._failures(feeds))

    def versions(self, package_id: str) -> Answer[list[str]]:
        lists, failures = self._ask_all(package_id, lambda feed: feed.versions(package_id))
        return Answer(list({version for each in lists for version in each}), failures)

    def newest(self, package_id: str) -> Answer[str | None]:
        """The newest listed version, stable if there is such a one."""
        versions, failures = self._ask_all(package_id, lambda feed: feed.newest(package_id))
        return Answer(newest_version(filter(None, versions)), failures)

    def search(self, text: str, limit: int) -> Answer[list[Listing]]:
        """Each feed's best hit, then each one's second. Without what the mapping would take from another feed."""

        def hits(feed: Feed) -> list[Listing]:
            return [each for each in feed.search(text, limit) if feed in self._feeds_of(each.id)]

        lists, failures = self._ask_all(None, hits)
        found: dict[str, Listing] = {}
        for each in (each for row in zip_longest(*lists) for each in row if each):
            known = found.setdefault(each.id.lower(), each)
            if newest_version((known.version, each.version)) != known.version:
                found[each.id.lower()] = each
        return Answer(list(found.values())[:limit], failures)

    def fetched_versions(self, package_id: str) -> list[str]:
        return self._shelf.versions(package_id)

    def fetch(self, package_id: str, version: str) -> Package | None:
        """`version` is normalized. None if no feed has it; FeedUnavailable if one that might have it failed."""
        package, feeds = self._shelf.place(package_id, version), self._feeds_of(package_id)
        is_here = receipt_of(package.folder) is not None
        for feed in feeds:
            # A folder is read each time, since people pack the same version into one again and again.
            if is_here and feed.source.is_remote:
                break
            if archive := self._try(feed, lambda each: _checked_archive(each, package)):
                return self._shelf.put(package, archive, feed.source.name, self._monitor)
        if is_here:
            return self._shelf.take(package)
        if failures := self._failures(feeds):
            raise failures[0]
        return None

    def open_file(self, path: Path) -> Package:
        """Its dependencies come from these feeds."""
        archive = read_file(path, MAX_PACKAGE_BYTES)[0]
        try:
            listing = read_listing(archive)
        except ValueError as error:
            raise ToolError(
                ErrorCode.INVALID_ASSEMBLY,
                f"{path} is not a NuGet package: {error}.",
                suggestion="Pack or download it again.",
                details={"reason": "archive"},
            ) from None
        shelf = Shelf(digest_of(archive), self.near)
        return shelf.put(shelf.place(listing.id, listing.version), archive, str(path), self._monitor)


class ProjectFeeds:
    """Each project's own feeds, for one call. Those under the same nuget.config files share theirs."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self._by_config: dict[tuple[Path, ...], Feeds] = {}

    def of(self, project: Path) -> Feeds:
        files = tuple(config_files(project.parent))
        return self._by_config.setdefault(files, Feeds(project.parent, self._monitor))


def _checked_archive(feed: Feed, package: Package) -> bytes | None:
    archive = feed.archive(package.id, package.version)
    if archive is None:
        return None
    try:
        listing = read_listing(archive)
    except ValueError as error:
        raise feed.source.failure(f"sent a damaged {package.id} {package.version}: {error}") from None
    if (listing.id.lower(), listing.version) != (package.id.lower(), package.version):
        raise feed.source.failure(f"sent {listing.id} {listing.version} for {package.id} {package.version}")
    return archive


def in_parallel(ask: Callable[[T], U], items: Sequence[T]) -> list[U]:
    """For questions that wait on the network."""
    rests_on_unknown()
    if len(items) < 2:
        return list(map(ask, items))
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        return list(pool.map(ask, items))
