"""Searches a whole assembly by name. Views are made only for the hits that need a closer look."""

from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from clrscope.handlers.metadata.flags import MemberFlags
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import block_members, owner_of
from clrscope.handlers.types.members import Member, MemberKind
from clrscope.handlers.types.surface import declared_members, is_listed

TABLE_BY_KIND = {
    "method": TableId.MethodDef,
    "property": TableId.Property,
    "field": TableId.Field,
    "event": TableId.Event,
    "type": TableId.TypeDef,
}


class Hit(NamedTuple):
    owner: str
    name: str
    token: int

    def entity(self, assembly: Assembly) -> TypeDef | Member:
        if table_of(self.token) == TableId.TypeDef:
            return assembly.type_at(row_of(self.token))
        member = assembly.member_at(self.token)
        # Only as its block lists it does a member know the names of the block's type parameters.
        in_blocks = block_members(owner_of(member)) if member.declaring_type.is_extension_block else []
        return next((each for each in in_blocks if each == member), member)


def search_names(
    assembly: Assembly, fragment: str, kinds: Collection[str], *, case_sensitive: bool, non_public: bool
) -> list[Hit]:
    """Exact names first, then by type and name."""
    indexes = assembly.derived(_indexes)
    hits: list[Hit] = []
    for table in map(TABLE_BY_KIND.__getitem__, kinds):
        if (table, non_public) not in indexes:
            indexes[table, non_public] = _NameIndex(assembly, table, non_public)
        hits += indexes[table, non_public].find(fragment)
    exact = fragment.lower()
    hits = [hit for hit in hits if fragment in hit.name] if case_sensitive else hits
    return sorted(hits, key=lambda hit: (hit.name.partition("`")[0].lower() != exact, hit.owner, hit.name))


def _indexes(_: Assembly) -> dict[tuple[TableId, bool], "_NameIndex"]:
    return {}


class _NameIndex:
    """The names of one table's rows that could be hits, as one text."""

    def __init__(self, assembly: Assembly, table: TableId, non_public: bool) -> None:
        self._assembly = assembly
        self._table = assembly.module.tables[table]
        self._non_public = non_public
        self._owners: list[TypeDef] = []
        self._rows = array("I")
        for owner in assembly.types if non_public else assembly.public_types:
            if (owner.is_public or not owner.is_compiler_made) and not owner.is_extension_block:
                rows = self._candidates(owner)
                self._rows.extend(rows)
                self._owners += [owner] * len(rows)
        cells = self._table["Name"]
        self._text = "\0".join([*assembly.module.heaps.strings_at([cells[row] for row in self._rows]), ""]).casefold()
        self._ends = array("I", accumulate([len(name) + 1 for name in self._text.split("\0")]))

    def _candidates(self, owner: TypeDef) -> Sequence[int]:
        table = self._table
        if table.id == TableId.TypeDef:
            return [owner.row]
        if block_members(owner):
            rows: Sequence[int] = [each.row for each in declared_members(owner) if table.id == each.TABLE]
        else:
            rows = owner.module.member_rows(table.id, owner.row)
        if self._non_public or table.id not in (TableId.MethodDef, TableId.Field):
            return rows
        flags = table["Flags"]
        return [row for row in rows if flags[row] & MemberFlags.ACCESS == MemberFlags.PUBLIC]

    def _positions(self, fragment: str) -> Iterator[int]:
        needle = fragment.casefold()
        found = -1 if "\0" in needle else self._text.find(needle)
        while 0 <= found < len(self._text):
            position = bisect_right(self._ends, found)
            yield position
            found = self._text.find(needle, self._ends[position])

    def find(self, fragment: str) -> Iterator[Hit]:
        """In any letter case."""
        module, table, cells = self._assembly.module, self._table.id, self._table["Name"]
        accessors = module.tables[TableId.MethodSemantics].index("Method")
        for position in self._positions(fragment):
            owner, row = self._owners[position], self._rows[position]
            name, token = module.heaps.string(cells[row]), token_of(table, row)
            if table == TableId.TypeDef:
                outer = owner.enclosing.name.full if owner.enclosing else owner.name.namespace
                yield Hit(outer, owner.name.path[-1], token)
            elif (table == TableId.MethodDef and name.isidentifier() and row not in accessors) or self._is_shown(token):
                yield Hit(owner.name.full, name, token)

    def _is_shown(self, token: int) -> bool:
        member = self._assembly.member_at(token)
        is_visible = self._non_public or member.access is Access.PUBLIC
        return is_visible and member.kind is not MemberKind.CONSTRUCTOR and is_listed(member)
