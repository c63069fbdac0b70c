"""Keeps a tool's latest long analysis, so that further pages do not repeat it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from clrscope.handlers.base.files import Reads, current_reads
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.call import Call

T = TypeVar("T")


class _LastResult:
    """One for the whole server, since a result holds its assemblies in memory."""

    def __init__(self, _: Services) -> None:
        self.entry: tuple[Hashable, Reads, Any] | None = None


def last_result(call: Call, key: Hashable, work: Callable[[], T]) -> T:
    """`work()`, or what it gave last time if no file that the call consulted has changed since."""
    store, key = call.services.get(_LastResult), (call.tool.name, key)
    entry = store.entry
    if entry and entry[0] == key and not call.is_fresh and entry[1].is_current():
        return cast(T, entry[2])
    store.entry = entry = None
    result = work()
    store.entry = (key, current_reads(), result)
    return result


def forget_result(call: Call) -> None:
    call.services.get(_LastResult).entry = None
