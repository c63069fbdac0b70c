"""Recent replies, each kept until it expires or a file that it rests on changes."""

import threading
import time
from dataclasses import dataclass
from typing import Generic, TypeVar

from cachetools import LRUCache

from clrscope.handlers.base.files import Reads, Watch
from clrscope.handlers.base.options import RuntimeOptions
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call

Reply = TypeVar("Reply")


@dataclass(frozen=True)
class _Entry(Generic[Reply]):
    reply: Reply
    files: Watch
    stored_at: float


class ResponseCache(Generic[Reply]):
    def __init__(self, options: RuntimeOptions) -> None:
        self._options = options
        self._entries: LRUCache[str, _Entry[Reply]] = LRUCache(options.max_cached_responses)
        self._lock = threading.Lock()

    def _key(self, call: Call) -> str:
        arguments = call.request.model_dump(exclude={"no_cache"}, exclude_defaults=True)
        return to_json([call.tool.name, arguments, repr(self._options)])

    def get(self, call: Call) -> Reply | None:
        if not call.tool.is_cached or call.is_fresh:
            return None
        with self._lock:
            entry = self._entries.get(self._key(call))
        if entry is None or time.monotonic() - entry.stored_at >= self._options.cache_ttl_seconds:
            return None
        return entry.reply if entry.files.is_current() else None

    def put(self, call: Call, reply: Reply, reads: Reads) -> None:
        if not (call.tool.is_cached and reads.is_complete):
            return
        entry = _Entry(reply, reads.watch(), time.monotonic())
        with self._lock:
            if self._entries.maxsize != self._options.max_cached_responses:  # The options are in every old key.
                self._entries = LRUCache(self._options.max_cached_responses)
            self._entries[self._key(call)] = entry
