"""Which rows of one module name which others, worked out on integers alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of

_GENERIC_INSTANCE = 0x15
_NAMED_TABLES = (TableId.TypeDef, TableId.TypeRef)


def named_type_token(module: Module, token: int) -> int:
    """For the TypeSpec `List<int>`, the TypeDef or TypeRef of ``List`1``; 0 for an array and the like.

    Any other token comes back as it is.
    """
    if table_of(token) != TableId.TypeSpec:
        return token
    known = module.derived(_generic_types)
    if token not in known:
        known[token] = _generic_type(module, token)
    return known[token]


def _generic_types(_: Module) -> dict[int, int]:
    return {}


def _generic_type(module: Module, token: int) -> int:
    reader = BlobReader(module.heaps.blob(module.signature_blob(token)))
    if reader.byte() != _GENERIC_INSTANCE:
        return 0
    reader.byte()  # Class or value type.
    row, tag = divmod(reader.unsigned(), 4)
    if tag >= len(_NAMED_TABLES) or row > module.tables.count(_NAMED_TABLES[tag]):
        raise MalformedError("a generic instance names no type")
    return token_of(_NAMED_TABLES[tag], row)


def without_instantiation(module: Module, token: int) -> int:
    """For a MethodSpec, the MethodDef or MemberRef of the generic method. Any other token comes back as it is."""
    if table_of(token) != TableId.MethodSpec:
        return token
    table = module.tables[TableId.MethodSpec]
    return table.token("Method", table.checked(row_of(token)))


def with_instantiations(module: Module, tokens: Iterable[int]) -> set[int]:
    """The tokens, and every MethodSpec of a method among them."""
    table, found = module.tables[TableId.MethodSpec], set(tokens)
    methods = [token for token in found if table_of(token) in (TableId.MethodDef, TableId.MemberRef)]
    return found | {token_of(table.id, row) for row in table.rows_naming("Method", methods)}


def _member_references_by_name(module: Module) -> dict[str, list[int]]:
    by_name: dict[str, list[int]] = defaultdict(list)
    for offset, rows in module.tables[TableId.MemberRef].index("Name").items():
        by_name[module.heaps.string(offset)] += rows
    return dict(by_name)


def member_references_named(module: Module, names: Collection[str]) -> list[int]:
    """MemberRef tokens."""
    by_name = module.derived(_member_references_by_name)
    return sorted(token_of(TableId.MemberRef, row) for name in set(names) for row in by_name.get(name, ()))


def direct_subtypes(module: Module) -> dict[int, list[int]]:
    """TypeDef rows, by the TypeDef or TypeRef token of a base or interface that they list. Use through `derived`."""
    subtypes: dict[int, list[int]] = defaultdict(list)
    types, listed = module.tables[TableId.TypeDef], module.tables[TableId.InterfaceImpl]
    for rows in types.index("Extends").values():
        subtypes[named_type_token(module, types.token("Extends", rows[0]))] += rows
    owners = listed["Class"]
    for rows in listed.index("Interface").values():
        subtypes[named_type_token(module, listed.token("Interface", rows[0]))] += [owners[row] for row in rows]
    subtypes.pop(0, None)
    return dict(subtypes)
