"""Keeps recently used assemblies in memory, within bounds, and drops them when their files change."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from cachetools import LRUCache

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.turns import WorkTurns
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import Selection, WorkspaceScope

_MAX_FILE_BYTES_HELD = 96 * 2**20
_BYTES_BETWEEN_COLLECTIONS = 32 * 2**20
_MAX_WORKSPACE_SCOPES = 4


class Library:
    def __init__(self, services: Services) -> None:
        self._options = services.options
        self._lock = threading.Lock()
        self._scopes: OrderedDict[tuple[object, ...], Scope] = OrderedDict()
        # Apart, so that a look at one file does not cost the next search of the workspace its indexes.
        self._workspace_scopes: LRUCache[tuple[object, ...], WorkspaceScope] = LRUCache(_MAX_WORKSPACE_SCOPES)
        self._turns = WorkTurns()
        self._bytes_read = 0
        self._has_dropped = False
        # Scopes own the modules. This only lets them share.
        self._modules: WeakValueDictionary[Path, Module] = WeakValueDictionary()

    def scope(
        self,
        primary: Path,
        additional: Sequence[Path] = (),
        *,
        omitted: frozenset[Path] = frozenset(),
        fresh: bool = False,
    ) -> Scope:
        """Paths are absolute. `fresh` reads every file again."""
        key = (primary, *additional, omitted)
        with self._turns.taken(key):
            with self._lock:
                scope = self._scopes.get(key)
            if fresh or scope is None or not scope.watch.is_current():
                scope = Scope(primary, additional, self._read if fresh else self.module, omitted)
            with self._lock:
                self._has_dropped |= self._scopes.get(key, scope) is not scope
                self._scopes[key] = scope
                self._scopes.move_to_end(key)
                self._evict()
        self._free_dropped_modules()
        return scope

    def workspace_scope(self, selection: Selection, *, fresh: bool = False) -> WorkspaceScope:
        key = (selection.workspace.places, *selection[1:])
        with self._turns.taken(key):
            return self._workspace_scope(key, selection, fresh)

    def _workspace_scope(self, key: tuple[object, ...], selection: Selection, fresh: bool) -> WorkspaceScope:
        with self._lock:
            known, kept = self._workspace_scopes.get(key), self._workspace_scopes
            while not known and len(kept) > 1 and _size(kept.values()) > _MAX_FILE_BYTES_HELD:
                kept.popitem()
                self._has_dropped = True
        if known and not fresh and known.workspace is selection.workspace and known.watch.is_current():
            return known
        scope = WorkspaceScope(selection, self._read if fresh else self.module)
        for path in scope.paths if known else ():
            # The old scope still holds the modules that have not changed, with their indexes.
            with falling_back(ToolError):
                scope.open(path)
        with self._lock:
            self._has_dropped |= bool(known) or len(self._workspace_scopes) == _MAX_WORKSPACE_SCOPES
            self._workspace_scopes[key], known = scope, None
        self._free_dropped_modules()
        return scope

    def module(self, path: Path) -> Module:
        with self._turns.taken(path):
            module = self._modules.get(path)
            return module if module and module.stamp == stamp_of(path) else self._read(path)

    def _read(self, path: Path) -> Module:
        module = self._modules[path] = open_module(path)
        self._bytes_read += len(module.image.data)
        return module

    def recent_paths(self) -> list[Path]:
        """Newest first."""
        with self._lock:
            return list(dict.fromkeys(each.paths[0] for each in reversed(self._scopes.values())))

    def _free_dropped_modules(self) -> None:
        """A dropped scope is a cycle of few, large objects, which Python is slow to collect by itself."""
        if self._bytes_read > _BYTES_BETWEEN_COLLECTIONS and self._has_dropped:
            self._bytes_read, self._has_dropped = 0, False
            gc.collect()

    def _evict(self) -> None:
        while len(self._scopes) > 1:
            held = {module for scope in self._scopes.values() for module in scope.modules}
            size = _size(self._scopes.values())
            if (
                max(len(held), len(self._scopes)) <= self._options.max_loaded_assemblies
                and size <= _MAX_FILE_BYTES_HELD
            ):
                return
            self._scopes.popitem(last=False)
            self._has_dropped = True


def _size(scopes: Iterable[Scope]) -> int:
    return sum(len(module.image.data) for module in {module for scope in scopes for module in scope.modules})
