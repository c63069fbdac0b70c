"""The rows of an assembly that are worth checking, picked on integers and bytes: a program has 100,000s of rows."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import TypeVar

from clrscope.handlers.analysis.binary_breaks.constraints import is_constrained, is_ref_struct
from clrscope.handlers.analysis.binary_breaks.linker import Linker
from clrscope.handlers.metadata.blob_search import spelled_token, spellings_in
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import named_type_token
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import is_same_signature

Key = TypeVar("Key", bound=Hashable)


def doubtful_members(linker: Linker) -> dict[int, list[int]]:
    """MemberRef tokens, under the first that binds to the same member: `List<A>.Add` with `List<B>.Add`."""
    module, table = linker.module, linker.module.tables[TableId.MemberRef]
    columns = (table[name][1:] for name in ("Class", "Name", "Signature"))

    @_remembered
    def is_doubtful(key: tuple[int, int, int]) -> bool:
        parent, name, blob = key
        if table_of(parent) != TableId.TypeRef:
            return table_of(parent) != TableId.TypeDef
        owner = linker.assembly.named_type(parent)
        return owner is not None and not _is_open_to_all(owner, module, name, blob)

    parents: dict[int, int] = {}
    groups: dict[tuple[int, int, int], list[int]] = {}
    for row, cell, name, blob in zip(table.rows, *columns, strict=True):
        if cell not in parents:
            parents[cell] = _named_parent(module, row) or -cell
        if is_doubtful(key := (parents[cell], name, blob)):
            groups.setdefault(key, []).append(token_of(table.id, row))
    return {tokens[0]: tokens for tokens in groups.values()}


def _named_parent(module: Module, row: int) -> int:
    """0 if it has no name, or is damaged, which checking the row reports."""
    try:
        return named_type_token(module, module.tables[TableId.MemberRef].token("Class", row))
    except MalformedError:
        return 0


def _is_open_to_all(owner: TypeDef, user: Module, name_cell: int, blob: int) -> bool:
    """Whether the type itself has this as a public method that no instruction can misuse, as nearly always."""
    if not owner.is_public or user.signatures.is_field(blob):
        return False
    name, wanted = user.heaps.string(name_cell), user.signatures.method(blob)
    methods, decode = owner.module.tables[TableId.MethodDef], owner.module.signatures.method
    for row in owner.module.member_rows_named(TableId.MethodDef, owner.row, name):
        if is_same_signature(decode(methods["Signature"][row]), wanted):
            flags = methods["Flags"][row]
            needs_a_subclass = flags & MethodFlags.ABSTRACT or (name == ".ctor" and owner.is_abstract)
            return flags & MethodFlags.ACCESS == MethodFlags.PUBLIC and (not needs_a_subclass or owner.is_interface)
    return False


def constrained_instantiations(linker: Linker) -> Iterable[int]:
    """The TypeSpec and MethodSpec tokens in which a constraint or a ref struct takes part."""
    assembly, module = linker.assembly, linker.module

    @_remembered
    def type_matters(spelling: bytes) -> bool:
        found = assembly.named_type(token) if (token := spelled_token(module, spelling)) else None
        return found is not None and (is_constrained(found) or is_ref_struct(found))

    @_remembered
    def blob_matters(blob: int) -> bool:
        return any(map(type_matters, spellings_in(module.heaps.blob(blob))))

    types, methods = module.tables[TableId.TypeSpec], module.tables[TableId.MethodSpec]
    yield from (token_of(types.id, row) for row in types.rows if blob_matters(types["Signature"][row]))

    @_remembered
    def method_matters(first_row: int) -> bool:
        token = methods.token("Method", first_row)
        method = linker.reference(token).definition if table_of(token) != TableId.MethodDef else None
        return isinstance(method, MethodDef) and is_constrained(method)

    first_rows: dict[int, int] = {}
    for row in methods.rows:
        first_row = first_rows.setdefault(methods["Method"][row], row)
        if method_matters(first_row) or blob_matters(methods["Instantiation"][row]):
            yield token_of(methods.id, row)


def _remembered(test: Callable[[Key], bool]) -> Callable[[Key], bool]:
    """Damage counts as true, so that checking the row reports it."""

    @cache
    def tolerant(key: Key) -> bool:
        try:
            return test(key)
        except MalformedError:
            return True

    return tolerant
