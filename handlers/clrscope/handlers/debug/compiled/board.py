"""The memory that a program's probes share with the server. It outlives a crash, and needs no debugger.

All numbers have 64 bits. A header comes first, then a cell for each thread, an entry for each slot, and a log for
each slot that has one. A cell has its thread's id while that is in a probe.
An entry is a header and one record, for its first failure. A log has records for its first lines, and a ring of them
for its last. in_build/ClrScopeProbes.cs has the same constants.
"""

import mmap
import struct
import tempfile
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.log import falling_back

KEPT_LINES = 2_000
MAX_CHARS = 1_000
_HEADER_BYTES = 64
_CELLS = struct.Struct("<1024q")
_RECORD_BYTES = 2_048
_NUMBER = struct.Struct("<q")
_RECORD = struct.Struct("<qqq")
"""A line's number, which is 0 while it is written; its order among all logs; and its length before it was cut."""


class Header(IntEnum):
    IS_PAUSED = 0
    ORDER = 1
    ANNOUNCING_PROCESS = 2
    THREADS = 3


class Entry(IntEnum):
    IS_ON = 0
    PASSES = 1
    HITS = 2
    FAILURES = 3
    LINES = 4
    LOG_START = 5


class Line(NamedTuple):
    order: int
    text: str


class Board:
    def __init__(self, folder: Path, has_log: Sequence[bool]) -> None:
        start, log_bytes = _entry_start(len(has_log)), 2 * KEPT_LINES * _RECORD_BYTES
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".board", delete=False) as file:
            file.truncate(start + sum(has_log) * log_bytes)
            self.path = Path(file.name)
            self._memory = mmap.mmap(file.fileno(), 0)
        for slot in range(len(has_log)):
            self.set(slot, Entry.LOG_START, start + sum(has_log[:slot]) * log_bytes)

    def get(self, slot: int, field: Entry) -> int:
        return int(_NUMBER.unpack_from(self._memory, _entry_start(slot) + 8 * field)[0])

    def set(self, slot: int, field: Entry, value: int) -> None:
        _NUMBER.pack_into(self._memory, _entry_start(slot) + 8 * field, value)

    def tell(self, field: Header, value: int) -> None:
        _NUMBER.pack_into(self._memory, 8 * field, value)

    def is_in_probe(self, thread_id: int) -> bool:
        return thread_id != 0 and thread_id in _CELLS.unpack_from(self._memory, _HEADER_BYTES)

    def first_failure(self, slot: int) -> str | None:
        line = self._record(_entry_start(slot) + _HEADER_BYTES, 1)
        return line.text if line else None

    def line(self, slot: int, number: int) -> Line | None:
        """Counted from 1. None if a later one has taken its place."""
        index = number - 1 if number <= KEPT_LINES else KEPT_LINES + (number - 1) % KEPT_LINES
        return self._record(self.get(slot, Entry.LOG_START) + index * _RECORD_BYTES, number)

    def _record(self, start: int, number: int) -> Line | None:
        record = self._memory[start : start + _RECORD_BYTES]
        written, order, length = _RECORD.unpack_from(record)
        if written != number or _NUMBER.unpack_from(self._memory, start)[0] != number:
            return None
        text = record[_RECORD.size :][: 2 * min(length, MAX_CHARS)].decode("utf-16-le", "replace")
        return Line(order, f"{text}… (line cut)" if length > MAX_CHARS else text)

    def close(self) -> None:
        self._memory.close()
        with falling_back(OSError):
            self.path.unlink()


def _entry_start(slot: int) -> int:
    return _HEADER_BYTES + _CELLS.size + slot * (_HEADER_BYTES + _RECORD_BYTES)
