"""Searches a whole assembly by name, filtering on the raw columns before any view is made."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import compress, count
from typing import NamedTuple

from clrscope.handlers.metadata.flags import MemberFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import owner_of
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
    entity: TypeDef | Member


def search_names(
    assembly: Assembly, fragment: str, kinds: Collection[str], *, case_sensitive: bool, non_public: bool
) -> list[Hit]:
    """Exact names first, then by type and name."""
    starts = _name_offsets(assembly.module, fragment, case_sensitive)
    hits: list[Hit] = []
    for kind in kinds:
        table = assembly.module.tables[TABLE_BY_KIND[kind]]
        rows = list(compress(count(), map(starts.__contains__, table["Name"])))
        if kind in ("method", "field") and not non_public:
            flags = table["Flags"]
            rows = [row for row in rows if flags[row] & MemberFlags.ACCESS == MemberFlags.PUBLIC]
        hits += _types(assembly, rows, non_public) if kind == "type" else _members(assembly, table.id, rows, non_public)
    exact = fragment.lower()
    return sorted(hits, key=lambda hit: (hit.name.partition("`")[0].lower() != exact, hit.owner, hit.name))


def _name_offsets(module: Module, fragment: str, case_sensitive: bool) -> set[int]:
    """Every heap offset at which a string holding the fragment starts. Names may share their tails."""
    heap, needle = module.heaps.strings, fragment.encode("utf-8", "surrogatepass")
    if not fragment.isascii() and not case_sensitive:
        used = {offset for table in TABLE_BY_KIND.values() for offset in module.tables[table]["Name"]}
        return {offset for offset in used if fragment.lower() in module.heaps.string(offset).lower()}
    if not case_sensitive:
        heap, needle = heap.lower(), needle.lower()
    offsets: set[int] = set()
    position = -1 if 0 in needle else heap.find(needle)
    while position >= 0:
        end = heap.find(0, position)
        if end < 0:
            break
        offsets.update(range(heap.rfind(0, 0, position) + 1, heap.rfind(needle, position, end) + 1))
        position = heap.find(needle, end)
    return offsets - {0}


def _is_searched(definition: TypeDef, non_public: bool) -> bool:
    return definition.is_public or (non_public and not definition.is_compiler_made)


def _types(assembly: Assembly, rows: list[int], non_public: bool) -> Iterator[Hit]:
    for definition in map(assembly.type_at, rows):
        if _is_searched(definition, non_public) and not definition.is_extension_block:
            owner = definition.enclosing.name.full if definition.enclosing else definition.name.namespace
            yield Hit(owner, definition.name.path[-1], definition)


def _members(assembly: Assembly, table: TableId, rows: list[int], non_public: bool) -> Iterator[Hit]:
    rows_by_type: dict[int, list[int]] = defaultdict(list)
    for type_row, row in zip(assembly.module.declaring_type_rows(table, rows), rows, strict=True):
        rows_by_type[type_row].append(row)
    by_owner: dict[TypeDef, list[Member]] = defaultdict(list)
    for type_row, own_rows in rows_by_type.items():
        if _is_searched(declaring := assembly.type_at(type_row), non_public) or declaring.is_extension_block:
            members = [declaring.member_at(table, row) for row in own_rows]
            by_owner[owner_of(members[0])] += members
    for owner, matches in by_owner.items():
        if not _is_searched(owner, non_public):
            continue
        has_blocks = owner.is_static and any(each.is_extension_block for each in owner.nested)
        listed = (
            filter(set(matches).__contains__, declared_members(owner)) if has_blocks else filter(is_listed, matches)
        )
        for member in listed:
            if (non_public or member.access is Access.PUBLIC) and member.kind is not MemberKind.CONSTRUCTOR:
                yield Hit(owner.name.full, member.name, member)
