"""Finds the rows whose blobs may mention a type, by searching the heap's bytes. Decoding then settles it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from clrscope.handlers.metadata.blobs import BlobReader
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of

_VALUE_TYPE, _CLASS = b"\x11", b"\x12"


def _after_kinds(last_byte: bytes) -> dict[bytes, re.Pattern[bytes]]:
    # A look-ahead, so that a chance match hides no real one.
    coded = rb"(?=((?:(?=[\x00-\x7f])|[\x80-\xbf]|[\xc0-\xdf]..)" + last_byte + b"))"
    return {kind: re.compile(kind + coded, re.DOTALL) for kind in (_VALUE_TYPE, _CLASS)}


_ANY_TYPES = _after_kinds(b".")
_TYPE_REFERENCES = _after_kinds(b"[" + re.escape(bytes(range(1, 256, 4))) + b"]")


def _compressed(value: int) -> bytes:
    """The inverse of `BlobReader.unsigned`."""
    if value < 0x80:
        return bytes([value])
    return (0x8000 | value).to_bytes(2, "big") if value < 0x4000 else (0xC0000000 | value).to_bytes(4, "big")


def type_spelling(token: int, is_value_type: bool) -> bytes:
    """What a signature holds where it names the TypeDef or TypeRef."""
    coded = _compressed(row_of(token) << 2 | (table_of(token) == TableId.TypeRef))
    return (_VALUE_TYPE if is_value_type else _CLASS) + coded


def type_spellings(token: int) -> list[bytes]:
    return [type_spelling(token, True), type_spelling(token, False)]


def spellings_in(data: bytes, *, only_references: bool = False) -> set[bytes]:
    """Every `type_spelling` in the data, and bytes that only look like one."""
    patterns = _TYPE_REFERENCES if only_references else _ANY_TYPES
    return {kind + coded for kind, pattern in patterns.items() for coded in set(pattern.findall(data))}


def spelled_token(module: Module, spelling: bytes) -> int:
    """The inverse of `type_spelling`. 0 if the module has no such row."""
    row, tag = divmod(BlobReader(spelling, 1).unsigned(), 4)
    table = TableId.TypeRef if tag else TableId.TypeDef
    return token_of(table, row) if tag <= 1 and 0 < row <= module.tables.count(table) else 0


def _lower_case_blobs(module: Module) -> bytes:
    return module.heaps.blobs.lower()


def _positions(heap: bytes, needle: bytes) -> Iterator[int]:
    position = heap.find(needle)
    while position >= 0:
        yield position
        position = heap.find(needle, position + 1)


class BlobSearch:
    def __init__(self, module: Module, needles: Iterable[bytes], *, ignore_case: bool = False) -> None:
        self._module = module
        heap = module.derived(_lower_case_blobs) if ignore_case else module.heaps.blobs
        needles = {needle.lower() if ignore_case else needle for needle in needles}
        self._positions = sorted(position for needle in needles for position in _positions(heap, needle))

    def rows(self, table_id: TableId, column: str = "Signature") -> list[int]:
        """In order. Every row whose blob holds a needle is among them."""
        if not self._positions:
            return []
        table = self._module.tables[table_id]
        starts, heap = table.distinct(column), self._module.heaps.blobs
        blobs: list[int] = []
        previous = 0
        for position in self._positions:
            index = bisect_right(starts, position)
            if index > previous:
                previous, start = index, starts[index - 1]
                # The blob may end before the position. Only a one-byte length is worth reading here.
                if heap[start] >= 0x80 or position <= start + heap[start]:
                    blobs.append(start)
        return sorted(table.rows_holding(column, blobs))
