"""find_symbol: where a name is, and what to import."""

from collections.abc import Iterator
from itertools import groupby

from clrscope.generated.models.questions import FindSymbolRequest
from clrscope.generated.models.shared import Answer
from clrscope.handlers.analysis.search.doc_search import documented_symbols
from clrscope.handlers.analysis.search.searching import Holder, Search, type_holding
from clrscope.handlers.analysis.search.symbol_search import (
    MAX_MATCHES,
    OTHER_CASE,
    Match,
    NameQuery,
    matching_symbols,
    near_names,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.caveats import report_framework
from clrscope.handlers.calls.source_text import unbuilt_declarations
from clrscope.handlers.calls.symbols import symbol_asked
from clrscope.handlers.calls.targets import scope_asked
from clrscope.handlers.present.compact import Entry, Section, compact_answer, line_entry
from clrscope.handlers.present.notes import forwarded_note, joined
from clrscope.handlers.present.searches import report_all_unreadable
from clrscope.handlers.present.symbol_lines import (
    SymbolLines,
    more_overloads,
    origin,
    searched,
    simple_name,
    using_line,
)
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.resolve.scopes import scope_within
from clrscope.handlers.resolve.symbols import Symbol
from clrscope.handlers.tools.questions.feed_search import find_packages
from clrscope.handlers.types.csharp.declarations import short_signature, type_keywords
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import OWN, Digests
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.obsolete import obsolete_notice
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_OVERLOADS_SHOWN = 3
_BESIDE_AN_EXACT_NAME = 4
_USUAL_COUNT = 12


def find_symbol(request: FindSymbolRequest, call: Call) -> Answer:
    if request.feeds:
        return find_packages(request, call)
    query = NameQuery.parse(request.query)
    if not query.words:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "query holds no name and no word.")
    scope, search, digests = scope_asked(request, call), Search(call.monitor, True), call.services.get(Digests)
    matches = matching_symbols(search, scope, digests, query)
    exact = [each for each in matches if each.closeness <= OTHER_CASE]
    partial = matches[len(exact) :]
    symbol = _resolved(scope, request.query, call) if query.owner else Symbol()
    if symbol.members:
        by_owner = [list[Holder](group) for _, group in groupby(symbol.members, type_holding)]
        exact = [
            *(Match(group, OTHER_CASE, OWN) for group in by_owner),
            *(each for each in exact if each.overloads[0] not in symbol.members),
        ]
    is_settled = symbol.namespace or any(each.tier == OWN or isinstance(each.overloads[0], TypeDef) for each in exact)
    is_prose = request.query.islower() or (len(query.words) > 1 and "*" not in request.query)
    is_built = any(is_own(each.overloads[0].assembly) for each in exact)
    unbuilt = [] if is_built or symbol.namespace else unbuilt_declarations(request.query, scope, call)
    wants_docs = not (is_settled or unbuilt) and not query.owner and (is_prose or not matches)
    named = {entity for each in exact for entity in each.overloads}
    documented = documented_symbols(search, scope, digests, query.words) if wants_docs else []
    documented = [each for each in documented if each not in named]
    partial = [each for each in partial if each.overloads[0] not in documented]
    notes = (
        []
        if exact or unbuilt or symbol.namespace or (is_prose and documented)
        else [*_miss(request, call, scope, search, partial)]
    )
    if len(matches) == MAX_MATCHES and (len(exact) >= MAX_MATCHES or not (exact or documented)):
        notes.append(f"Only the best {MAX_MATCHES} names were kept. Narrow the query, as in Type.Member.")
    report_all_unreadable(call, search.unreadable)
    if exact:
        report_framework(call, type_holding(exact[0].overloads[0]))
    lines = _Lines(call)
    sections = [
        Section("namespaces", [symbol] if symbol.namespace else [], _namespace_line),
        Section(
            "exact matches",
            exact,
            lambda each: lines.match(each, len(exact)),
            label=_label,
            usual_count=_BESIDE_AN_EXACT_NAME if documented else 2 * _USUAL_COUNT,
        ),
        Section("declarations", unbuilt, line_entry, "Not built yet (a text search):", usual_count=_USUAL_COUNT),
        Section("in the docs", documented, lines.documented, "By their docs:", usual_count=_USUAL_COUNT),
        Section(
            "similar names",
            partial,
            lines.match,
            "Similar names:" if exact or unbuilt or documented else "",
            usual_count=_BESIDE_AN_EXACT_NAME if exact or unbuilt or documented else 2 * _USUAL_COUNT,
        ),
    ]
    return compact_answer(request, call, sections, note=joined(*notes))


def _resolved(scope: Scope, text: str, call: Call) -> Symbol:
    """A dotted name may be a namespace, or an inherited member."""
    with falling_back(ToolError):
        return symbol_asked(scope, text, call)
    return Symbol()


def _miss(request: FindSymbolRequest, call: Call, scope: Scope, search: Search, partial: list[Match]) -> Iterator[str]:
    query, digests = NameQuery.parse(request.query), call.services.get(Digests)
    yield f"Nothing in {searched(scope)} is named {request.query.strip()}."
    if not isinstance(scope, WorkspaceScope):
        yield forwarded_note(scope.primary) or "Leave out within to search the workspace."
    elif scope.target and scope.shared_frameworks is not None and len(query.words) == 1:
        with falling_back(ToolError):
            whole = scope_within(scope.target.moniker, call)
            for match in matching_symbols(search, whole, digests, query)[:1]:
                if match.closeness <= OTHER_CASE:
                    home = match.overloads[0].assembly
                    yield (
                        f"It is in {home.name}, part of a shared framework that no project here references. "
                        f"within={scope.target.moniker} shows it."
                    )
                    return
    if query.owner and (anywhere := matching_symbols(search, scope, digests, query._replace(owner=""))):
        yield f"Without its prefix: {', '.join(map(_label, anywhere[:5]))}."
    elif not partial and (close := near_names(search, scope, digests, query)):
        yield f"Nearest names: {', '.join(close)}."


def _label(match: Match) -> str:
    first = match.overloads[0]
    return simple_name(first) if isinstance(first, TypeDef) else f"{simple_name(type_holding(first))}.{first.name}"


def _namespace_line(symbol: Symbol) -> str:
    return f"namespace {symbol.namespace} // {', '.join(map(origin, symbol.assemblies[:5]))}"


class _Lines:
    def __init__(self, call: Call) -> None:
        self._lines = SymbolLines(call)

    def match(self, match: Match, exact_count: int = MAX_MATCHES) -> Entry:
        current_first = sorted(match.overloads, key=lambda each: obsolete_notice(each) is not None)
        shown = current_first[: _OVERLOADS_SHOWN if exact_count <= _OVERLOADS_SHOWN else 1]
        rest = more_overloads(len(match.overloads) - len(shown))
        lines = [self._line(each, rest if each is shown[-1] else "") for each in shown]
        return Entry("\n".join(lines), using_line(shown[0]))

    def documented(self, entity: Holder) -> Entry:
        return Entry(self._line(entity, self._lines.doc(entity)), using_line(entity))

    def _line(self, entity: Holder, remark: str) -> str:
        access = "" if entity.access is Access.PUBLIC else f"{entity.access.value} "
        if isinstance(entity, TypeDef):
            text = f"{access}{type_keywords(entity)} {simple_name(entity)}"
        else:
            static = "static " if entity.is_static and type_holding(entity).enum_storage is None else ""
            text = f"{simple_name(type_holding(entity))}: {access}{static}{short_signature(entity)}"
        return "  " + self._lines.line(entity, text, self._lines.place(entity), remark, with_owners=True)
