"""Sorts the sites that a search finds under the members that the user wrote."""

from collections.abc import Collection, Iterator

from clrscope.handlers.analysis.il.sites import Site, unreadable_among
from clrscope.handlers.analysis.il.user_code import is_boilerplate, is_moved_code, named_authors, user_method
from clrscope.handlers.analysis.search.searching import Search, is_user_type
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.flags import TypeFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.operands import Operands, all_operands
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.made_names import is_moved_name, is_scaffolding
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference


def sites_by_author(
    search: Search, assembly: Assembly, tokens: Collection[int]
) -> Iterator[tuple[MethodDef, list[Site]]]:
    """For each body that uses a token, the user's method and the sites. Call `search.admit` on those that count."""
    if not tokens:
        return
    index = all_operands if search.non_public else _exposed_operands
    yield from _sites_among(search, assembly, assembly.module.derived(index), tokens)
    if not search.non_public and not search.has_hidden:
        # Nothing here can be shown, but the reply says whether something was left out.
        yield from _sites_among(search, assembly, assembly.module.derived(_internal_operands), tokens)


def operand_tokens(search: Search, module: Module) -> frozenset[int]:
    """Every token in the module's code, from the indexes that `sites_by_author` goes on to use."""
    if search.non_public:
        return module.derived(all_operands).tokens
    return module.derived(_exposed_operands).tokens | module.derived(_internal_operands).tokens


def _exposed_operands(module: Module) -> Operands:
    return Operands(module, sorted(_method_rows(module, is_internal=False)))


def _internal_operands(module: Module) -> Operands:
    return Operands(module, sorted(_method_rows(module, is_internal=True)))


def _method_rows(module: Module, *, is_internal: bool) -> Iterator[int]:
    """Internal ones lie within a top-level type that is not public, so they hold no code of a public method."""
    types = module.tables[TableId.TypeDef]
    may_move_anywhere = b"@" in module.heaps.strings  # As F# does with closures.
    for row in types.rows:
        outermost = row
        for _ in range(MAX_NESTING):
            if not (outer := module.enclosing_type(outermost)):
                break
            outermost = outer
        if is_internal == (not may_move_anywhere and not types["Flags"][outermost] & TypeFlags.VISIBILITY):
            yield from module.member_rows(TableId.MethodDef, row)


def _sites_among(
    search: Search, assembly: Assembly, operands: Operands, tokens: Collection[int]
) -> Iterator[tuple[MethodDef, list[Site]]]:
    for row, uses in operands.find_by_method(tokens):
        search.monitor.check()
        try:
            method = assembly.method_at(row)
            if (search.has_hidden and _is_surely_hidden(search, method)) or is_boilerplate(method):
                continue
            author = user_method(method)
            if not search.can_skip(author) and (is_user_type(author.declaring_type) or is_moved_code(author)):
                yield author, [Site(assembly, *use) for use in uses]
        except MalformedError as error:
            search.note_damage(assembly, error, token_of(TableId.MethodDef, row))
    search.unreadable += unreadable_among(assembly, operands)


def _is_surely_hidden(search: Search, method: MethodDef) -> bool:
    """Spares finding the author, which can mean reading the bodies of many overloads."""
    candidates = named_authors(method)[1] if is_moved_code(method) else [method]
    return bool(candidates) and not any(map(search.is_shown, candidates))


def is_plumbing(reference: MemberReference) -> bool:
    """Whether a use of this member only says how the compiler arranged a lambda, an iterator or an async method."""
    parent = reference.parent
    name = parent.name.path[-1] if isinstance(parent, NamedType) else ""
    is_builder = name.partition("`")[0].endswith("MethodBuilder") and "Async" in name
    return is_builder or is_scaffolding(name) or is_moved_name(reference.name)


def target_name(reference: MemberReference) -> str:
    """``System.Collections.Generic.List`1.Add``: the same for every overload and construction."""
    parent = reference.parent
    return f"{parent.name.full if isinstance(parent, NamedType) else full_name(parent)}.{reference.name}"
