"""Recent replies, each kept until it expires or a file that it rests on changes."""

import json
import threading
import time
from collections import OrderedDict
from typing import NamedTuple

from clrscope.handlers.base.files import Watch
from clrscope.handlers.base.options import RuntimeOptions
from clrscope.handlers.server.envelope import Reply
from clrscope.handlers.tools.support.call import Call


class _Entry(NamedTuple):
    reply: Reply
    files: Watch
    stored_at: float


class ResponseCache:
    def __init__(self, options: RuntimeOptions) -> None:
        self._options = options
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def _key(self, call: Call) -> str:
        arguments = {name: value for name, value in call.arguments.items() if name != "noCache"}
        return json.dumps([call.tool.name, arguments, repr(self._options)], sort_keys=True)

    def get(self, call: Call) -> Reply | None:
        if not call.tool.takes("noCache") or call.arguments.get("noCache"):
            return None
        key = self._key(call)
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
        is_fresh = time.monotonic() - entry.stored_at < self._options.cache_ttl_seconds
        return entry.reply if is_fresh and entry.files.is_current() else None

    def put(self, call: Call, reply: Reply) -> None:
        if not (call.tool.takes("noCache") and call.is_cacheable):
            return
        entry = _Entry(reply, Watch.merged([call.inputs, *call.consulted]), time.monotonic())
        key = self._key(call)
        with self._lock:
            self._entries[key] = entry
            self._entries.move_to_end(key)
            while len(self._entries) > self._options.max_cached_responses:
                self._entries.popitem(last=False)
