"""The table stream (ECMA-335 II.24.2.6), read one column at a time.

The layout is computed here instead of by dnfile, which knows no PDB tables and picks a two-byte
index for a table of exactly 2**(16 - tag bits) rows, where the standard says four.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NoReturn

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError
from clrscope.handlers.metadata.schema import COLUMNS, Coded, Column, Run, TableId

_WIDE_HEAP_FLAGS = {"string": 0x01, "guid": 0x02, "blob": 0x04}
_EXTRA_DATA_FLAG = 0x40
_MAX_ROWS = 0xFFFFFF
_MAX_SCANS = 16
"""Searching a column's bytes this often is still several times quicker than indexing it."""


class Table(dict[str, "array[int]"]):
    """`table["Name"][row]` is a raw cell. Rows count from 1; cell 0 of every column is 0.

    It is a dict of the columns read so far, so that the hottest look-up of all runs no Python code.
    """

    def __init__(self, owner: "Tables", table_id: TableId, offset: int, is_sorted: bool) -> None:
        self.id = table_id
        self.count = owner.stored_counts.get(table_id, 0)
        self.rows = range(1, self.count + 1)
        self._owner = owner
        self._offset = offset
        self._is_sorted = is_sorted
        self._kinds = COLUMNS[table_id]
        self._widths = {name: owner.width(kind) for name, kind in self._kinds.items()}
        self._tag_bits = {name: kind.bits for name, kind in self._kinds.items() if isinstance(kind, Coded)}
        self._row_size = sum(self._widths.values())
        self.end = offset + self._row_size * self.count
        self._indexes: dict[str, dict[int, list[int]]] = {}
        self._distinct: dict[str, list[int]] = {}

    def __missing__(self, name: str) -> "array[int]":
        return self.setdefault(name, self._read(name))

    def layout(self, name: str) -> tuple[int, int, int]:
        """Where a column's first cell is in the stream, its width, and the distance to the next."""
        names = list(self._widths)
        start = self._offset + sum(self._widths[each] for each in names[: names.index(name)])
        return start, self._widths[name], self._row_size

    def _read(self, name: str) -> "array[int]":
        start, width, step = self.layout(name)
        packed = bytearray(width * (self.count + 1))
        for byte in range(width):
            packed[width + byte :: width] = self._owner.data[start + byte : self.end : step]
        column = array({1: "B", 2: "H", 4: "I"}[width], packed)
        if sys.byteorder == "big":
            column.byteswap()
        kind = self._kinds[name]
        if isinstance(kind, TableId) and max(column) > self._owner.count(kind):
            raise MalformedError(f"{self.id.name}.{name} points outside its table")
        if isinstance(kind, Run):
            cells = column.tolist()
            if cells != sorted(cells) or cells[-1] > self._owner.count(self._run_table(kind)) + 1:
                raise MalformedError(f"{self.id.name}.{name} is out of order or points outside its table")
        return column

    def checked(self, row: int) -> int:
        if not 0 < row <= self.count:
            raise MalformedError(f"row {row} is outside the {self.id.name} table")
        return row

    def token(self, name: str, row: int) -> int:
        """The token in a coded column, or 0 if it is empty."""
        bits, tables = self._codings[name]
        cell = self[name][row]
        if not (target := cell >> bits):
            return 0
        table, count = tables[cell ^ target << bits]
        if target > count:
            raise MalformedError(f"{self.id.name}.{name} points outside its table")
        return table << 24 | target

    def encode(self, name: str, token: int) -> int:
        """The raw cell that stands for `token` in a coded column."""
        kind = self._kinds[name]
        assert isinstance(kind, Coded)
        return (token & _MAX_ROWS) << self._tag_bits[name] | kind.tables.index(token >> 24)

    @lazy
    def _codings(self) -> dict[str, tuple[int, list[tuple[int, int]]]]:
        """For each coded column, the bits of its tag, and by tag a table with its size. An unused tag has no rows."""
        codings = {}
        for name, kind in self._kinds.items():
            if isinstance(kind, Coded):
                tables = [(0, 0) if each is None else (int(each), self._owner.count(each)) for each in kind.tables]
                codings[name] = kind.bits, tables + [(0, 0)] * ((1 << kind.bits) - len(tables))
        return codings

    def children(self, name: str, owner: int) -> Sequence[int]:
        """The rows that belong to `owner`, by the table's key column. It is a token if the column is coded."""
        cell = self.encode(name, owner) if name in self._tag_bits else owner
        if not self._is_sorted:
            return self.index(name).get(cell, ())
        column = self[name]
        first = bisect_left(column, cell, 1)
        return range(first, bisect_right(column, cell, first)) if first <= self.count and column[first] == cell else ()

    def index(self, name: str) -> Mapping[int, list[int]]:
        """Rows by the raw cell of any column."""
        if name not in self._indexes:
            index = defaultdict(list)
            for row, cell in zip(self.rows, self[name][1:], strict=True):
                index[cell].append(row)
            self._indexes[name] = dict(index)
        return self._indexes[name]

    def distinct(self, name: str) -> Sequence[int]:
        """A column's raw cells, in ascending order and each once."""
        if name not in self._distinct:
            self._distinct[name] = sorted(set(self[name][1:]))
        return self._distinct[name]

    def rows_holding(self, name: str, cells: Collection[int]) -> list[int]:
        """For each raw cell in turn, the rows that have it."""
        if name not in self._indexes and len(cells) <= _MAX_SCANS:
            return [row for cell in cells for row in self._scan(name, cell)]
        index = self.index(name)
        return [row for cell in cells for row in index.get(cell, ())]

    def rows_naming(self, name: str, tokens: Iterable[int]) -> list[int]:
        """As `rows_holding`, for the tokens in a coded column."""
        return self.rows_holding(name, [self.encode(name, token) for token in tokens])

    def _scan(self, name: str, cell: int) -> Iterator[int]:
        column = self[name]
        width, data = column.itemsize, column.tobytes()
        if cell >> 8 * width:
            return
        needle, position = cell.to_bytes(width, sys.byteorder), width - 1
        while (position := data.find(needle, position + 1)) >= 0:
            if position % width == 0:
                yield position // width

    def _run_table(self, kind: Run) -> TableId:
        return kind.pointers if kind.pointers and self._owner.count(kind.pointers) else kind.table

    def run(self, name: str, row: int) -> Sequence[int]:
        """The rows that a list column such as MethodList gives to `row`."""
        kind, column = self._kinds[name], self[name]
        assert isinstance(kind, Run)
        table = self._owner[self._run_table(kind)]
        span = range(column[row] or 1, column[row + 1] if row < self.count else table.count + 1)
        return span if table.id == kind.table else [table["Target"][position] for position in span]

    def run_owner(self, name: str, child: int) -> int:
        """The inverse of `run`."""
        kind = self._kinds[name]
        assert isinstance(kind, Run)
        if kind.pointers and (pointers := self._owner[kind.pointers]).count:
            child = pointers.index("Target").get(child, [0])[0]
        return self.checked(bisect_right(self[name], child, 1) - 1)


class Tables(dict[int, Table]):
    """Every table by its id, the empty ones included."""

    def __init__(self, streams: Mapping[str, bytes], outside_counts: Mapping[int, int] | None = None) -> None:
        """`outside_counts` holds the sizes of the assembly's tables when this is a PDB."""
        self.data = streams.get("#~") or streams.get("#-") or b""
        if not self.data:
            raise MalformedError("there is no table stream")
        reader = BlobReader(self.data)
        self._heap_flags, present, sorted_mask = reader.unpack("6xBxQQ")
        self.stored_counts = read_row_counts(reader, present)
        self._counts = {**(outside_counts or {}), **self.stored_counts}
        offset = reader.position + (4 if self._heap_flags & _EXTRA_DATA_FLAG else 0)
        for table_id in TableId:
            is_sorted = bool(sorted_mask >> table_id & 1) and table_id not in _NEVER_SORTED
            self[table_id] = Table(self, table_id, offset, is_sorted)
            offset = self[table_id].end
        if offset > len(self.data) or not self.stored_counts.keys() <= self.keys():
            raise MalformedError("the tables do not fit their stream")

    def __missing__(self, table_id: int) -> NoReturn:
        raise MalformedError(f"a token names the unknown table {table_id:#x}")

    def count(self, table_id: int) -> int:
        return self._counts.get(table_id, 0)

    def width(self, kind: Column) -> int:
        if isinstance(kind, str):
            return 4 if self._heap_flags & _WIDE_HEAP_FLAGS[kind] else 2
        if isinstance(kind, Coded):
            rows = max(self.count(table) for table in kind.tables if table is not None)
            return 4 if rows >= 1 << (16 - kind.bits) else 2
        if isinstance(kind, Run):
            return 4 if max(self.count(table) for table in kind if table) >= 1 << 16 else 2
        if isinstance(kind, TableId):
            return 4 if self.count(kind) >= 1 << 16 else 2
        return kind


# The standard gives these no key, whatever the header's sorted bits say.
_NEVER_SORTED = (TableId.EventMap, TableId.PropertyMap)


def read_row_counts(reader: BlobReader, present: int) -> dict[int, int]:
    counts = {table: reader.unpack("I")[0] for table in range(64) if present >> table & 1}
    if any(count > _MAX_ROWS for count in counts.values()):
        raise MalformedError("a table claims more rows than a token can name")
    return counts
