"""Small digests of large files, kept so that a search of a whole framework opens only the files that matter."""

import gc
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Stamp, Watch
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

T = TypeVar("T")

_MAX_DIGESTS = 6_000
_MAX_BYTES_KEPT_OPEN = 256 * 2**10
_BYTES_BETWEEN_COLLECTIONS = 32 * 2**20
OWN, PACKAGE, FRAMEWORK = range(3)


def paths_by_tier(scope: Scope) -> dict[Path, int]:
    """Every file that a name may come from, nearest to the user first."""
    if not isinstance(scope, WorkspaceScope):
        return dict.fromkeys(scope.paths, OWN)
    framework = dict.fromkeys(scope.framework_paths, FRAMEWORK)
    own = {path: OWN for path in scope.paths if path not in framework}
    return own | {path: PACKAGE for path in scope.package_paths if path not in own} | framework


class Digests:
    def __init__(self, services: Services) -> None:
        self._library = services.get(Library)
        self._lock = threading.Lock()
        self._bytes_let_go = 0
        self._kept: LRUCache[tuple[Path, object], tuple[Stamp | None, Any]] = LRUCache(_MAX_DIGESTS)

    def of_file(self, path: Path, watch: Watch, build: Callable[[Path], T]) -> T | None:
        """None if the file cannot be read. `watch` is a scope's, which is dropped when the file changes."""
        return self._get(path, watch, build, lambda: build(path))

    def of_module(self, scope: Scope, path: Path, build: Callable[[Module], T]) -> T | None:
        return self._get(path, scope.watch, build, lambda: build(self._module(scope, path)))

    def _module(self, scope: Scope, path: Path) -> Module:
        """A small file stays open, as opening costs the same for any size. Large ones are let go again."""
        stamp = scope.watch.stamps[path]
        if stamp and stamp.size <= _MAX_BYTES_KEPT_OPEN:
            return scope.open(path).module
        self._bytes_let_go += stamp.size if stamp else 0
        if self._bytes_let_go > _BYTES_BETWEEN_COLLECTIONS:
            self._bytes_let_go = 0
            gc.collect()  # A module is a cycle of few, large objects, which Python is slow to collect by itself.
        return self._library.module(path)

    def names_of(self, scope: Scope, path: Path) -> bytes:
        """Its string heap, with ASCII letters in lower case."""
        return self.of_module(scope, path, _names) or b""

    def _get(self, path: Path, watch: Watch, kind: object, make: Callable[[], T]) -> T | None:
        stamp = watch.stamps[watch.add(path)]
        with self._lock:
            kept = self._kept.get((path, kind))
        if kept is None or kept[0] != stamp:
            kept = stamp, None
            with falling_back(ToolError, OSError):  # A runtime's folder also holds native files.
                kept = stamp, make()
            with self._lock:
                self._kept[path, kind] = kept
        return cast(T | None, kept[1])

    def assemblies_naming(
        self, scope: Scope, monitor: Monitor, test: Callable[[bytes], bool]
    ) -> Iterator[tuple[Assembly, int]]:
        """Those whose `names_of` pass the test. With the tier of each."""
        tiers = paths_by_tier(scope)
        for path in monitor.track(list(tiers), lambda each: each.name):
            if (names := self.names_of(scope, path)) and test(names):
                with falling_back(ToolError):
                    yield scope.open(path), tiers[path]


def _names(module: Module) -> bytes:
    return module.heaps.strings.lower()
