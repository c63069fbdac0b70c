"""Types and members by name, across projects, packages and framework, the likeliest first."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from clrscope.handlers.analysis.search.searching import Holder, Search, is_user_type, type_holding
from clrscope.handlers.base.errors import nearest
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.extension_blocks import block_of
from clrscope.handlers.types.members import MethodDef, modifier_source
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.search import TABLE_BY_KIND
from clrscope.handlers.types.surface import declared_members_called

MAX_MATCHES = 100
_NEVER_TYPED = ("get_", "set_", "add_", "remove_", "<")
EXACT, OTHER_CASE, AT_A_WORD, INSIDE = range(4)


class Match(NamedTuple):
    overloads: list[Holder]
    """A type, or the members of one name in one type."""
    closeness: int
    tier: int


class NameQuery(NamedTuple):
    """`RateLimit`, `Order.Add`, `Add*Limiter`, `List<T>` or `add rate limiter`."""

    words: list[str]
    owner: str

    @classmethod
    def parse(cls, text: str) -> "NameQuery":
        if re.search(r"[\s*]", re.split("[(<]", text.strip())[0]):
            return cls(re.findall(r"\w+", text), "")
        member = MemberQuery.parse(text)
        name = member.name if member.owner or "(" in text else TypeQuery.parse(text).simple_name
        return cls(re.findall(r"\w+", name), re.sub(r"<.*>|`[0-9]+", "", member.owner or "").replace("+", "."))

    def closeness(self, name: str) -> int | None:
        lower = name.lower()
        if lower == "".join(self.words).lower():
            return EXACT if name == "".join(self.words) else OTHER_CASE
        starts = [lower.find(word.lower()) for word in self.words]
        if min(starts) < 0:
            return None
        return (
            AT_A_WORD if all(not at or name[at : at + 1].isupper() or name[at - 1] == "_" for at in starts) else INSIDE
        )


def is_usable(entity: Holder) -> bool:
    """Whether the user's code could name it."""
    owner = type_holding(entity)
    if is_own(entity.assembly):
        return is_user_type(owner)
    return owner.effective_access.is_visible_outside and entity.access.is_visible_outside


def is_extension(entity: Holder) -> bool:
    return not isinstance(entity, TypeDef) and bool(
        block_of(entity) or (isinstance(entity, MethodDef) and entity.is_extension)
    )


def matching_symbols(search: Search, scope: Scope, digests: Digests, query: NameQuery) -> list[Match]:
    """At most `MAX_MATCHES`. Names are ranked first, so that only the best of thousands become views."""
    needles = sorted((word.encode().lower() for word in query.words), key=len)
    named = [
        (
            (max(closeness, OTHER_CASE), tier, each.table != TableId.TypeDef, len(each.text), _is_remote(each)),
            each,
            closeness,
        )
        for each, tier in _names_holding(search, scope, digests, needles)
        if (closeness := query.closeness(each.text.partition("`")[0])) is not None
    ]
    named.sort(key=lambda each: each[0])
    matches: dict[Holder, Match] = {}
    for (_, tier, *_), name, closeness in named:
        with search.surviving(name.assembly):
            for overloads in _bearers(name, query.owner):
                if usable := list(filter(is_usable, overloads)):
                    matches.setdefault(usable[0], Match(usable, closeness, tier))
        if len(matches) >= MAX_MATCHES:
            break
    return sorted(matches.values(), key=_order)[:MAX_MATCHES]


class _Name(NamedTuple):
    text: str
    assembly: Assembly
    table: TableId
    cell: int


def _is_remote(name: _Name) -> tuple[bool, int]:
    return not name.assembly.name.startswith("System."), name.assembly.name.count(".")


def _names_holding(search: Search, scope: Scope, digests: Digests, needles: list[bytes]) -> Iterator[tuple[_Name, int]]:
    """Found in the string heap, so that no index has to be built. A cell may point into the middle of a string."""
    for assembly, tier in digests.assemblies_naming(
        scope, search.monitor, lambda all_: all(n in all_ for n in needles)
    ):
        module = assembly.module
        heap = digests.names_of(scope, assembly.path)
        starts = re.finditer(re.escape(needles[-1]), heap)
        spans = [(heap.rfind(0, 0, each.start()) + 1, each.start()) for each in starts]
        with search.surviving(assembly):
            for table in TABLE_BY_KIND.values():
                cells = module.tables[table].distinct("Name")
                inside = (cells[bisect_left(cells, first) : bisect_right(cells, last)] for first, last in spans)
                for cell in dict.fromkeys(chain.from_iterable(inside)):
                    text = module.heaps.string(cell)
                    if not text.startswith(_NEVER_TYPED) and "." not in text:
                        yield _Name(text, assembly, table, cell), tier


def _bearers(name: _Name, owner: str) -> Iterator[Sequence[Holder]]:
    """Each type of that name, or the members of that name in each type."""
    assembly, module = name.assembly, name.assembly.module
    rows = module.tables[name.table].rows_holding("Name", [name.cell])
    is_type = name.table == TableId.TypeDef
    type_rows = rows if is_type else (module.declaring_type_row(token_of(name.table, row)) for row in rows)
    for definition in map(assembly.type_at, dict.fromkeys(type_rows)):
        if definition.is_extension_block and definition.enclosing and not is_type:
            definition = definition.enclosing
        if owner:
            path = [definition.name.namespace, *definition.name.path[: -1 if is_type else None]]
            if not re.sub(r"`[0-9]+", "", ".".join(["", *path])).lower().endswith(f".{owner.lower()}"):
                continue
        yield [definition] if is_type else declared_members_called(definition, name.text)


def _order(match: Match) -> tuple[object, ...]:
    first = match.overloads[0]
    method = None if isinstance(first, TypeDef) else modifier_source(first)
    owner = type_holding(first)
    return (
        max(match.closeness, OTHER_CASE),
        match.tier,
        not isinstance(first, TypeDef),
        match.closeness,
        not (first.access.is_visible_outside and owner.effective_access.is_visible_outside),
        bool(obsolete_mark_with_owners(first) or (method and method.is_override)),
        not first.assembly.name.startswith("System."),
        not is_extension(first),
        match.closeness > OTHER_CASE and len(first.name.path[-1] if isinstance(first, TypeDef) else first.name),
        owner.name.namespace.count("."),
        len(owner.name.full),
    )


def near_names(search: Search, scope: Scope, digests: Digests, query: NameQuery) -> list[str]:
    """For a slip in typing. One half of the name is taken to be right, which spares comparing it with every name."""
    wanted = "".join(query.words).lower()
    halves = {half.encode() for half in (wanted[: len(wanted) // 2], wanted[len(wanted) // 2 + 1 :]) if len(half) > 1}
    found = {
        name.text.partition("`")[0]: name
        for half in halves
        for name, _ in _names_holding(search, scope, digests, [half])
        if abs(len(name.text) - len(wanted)) <= max(3, len(wanted) // 2)
    }
    close = nearest(wanted, found, 15)
    return [text for text in close if any(map(is_usable, chain.from_iterable(_bearers(found[text], ""))))][:5]
