"""Sorts the sites that a search finds under the members that the user wrote."""

from collections.abc import Collection, Iterator

from clrscope.handlers.analysis.made_names import is_moved_name, is_scaffolding
from clrscope.handlers.analysis.searching import Search, is_user_type
from clrscope.handlers.analysis.sites import Site, unreadable_bodies
from clrscope.handlers.analysis.user_code import is_boilerplate, is_moved_code, named_authors, user_method
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.operands import all_operands
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference


def sites_by_author(
    search: Search, assembly: Assembly, tokens: Collection[int]
) -> Iterator[tuple[MethodDef, list[Site]]]:
    """For each body that uses a token, the user's method and the sites. Call `search.admit` on those that count."""
    if not tokens:
        return
    for row, uses in assembly.module.derived(all_operands).find_by_method(tokens):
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
    search.unreadable += unreadable_bodies(assembly)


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
