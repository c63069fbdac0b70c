"""Handlers of specs/tools/code_search.yaml."""

import re
from collections.abc import Sequence

from clrscope.generated.models.code_search import (
    CallerDetail,
    CallerSummary,
    FindCallersRequest,
    FindCallersResult,
    SearchStringsRequest,
    SearchStringsResult,
    StringDetail,
    StringSummary,
)
from clrscope.handlers.analysis.il.calls import method_name
from clrscope.handlers.analysis.il.user_code import describe_part
from clrscope.handlers.analysis.search.callers import Caller, CallerSearch, caller_order, callers_by_name
from clrscope.handlers.analysis.search.code_search import target_name
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.search.strings import StringHit, TextQuery, strings_in
from clrscope.handlers.analysis.search.type_patterns import TypePattern, locate_types
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import find_members
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import report_unresolved, scope_given
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.scope_notes import no_code_note, searched_note, users_note
from clrscope.handlers.present.searches import (
    HolderKeys,
    hidden_note,
    holder_keys,
    holder_signature,
    position_keys,
    scope_keys,
    search_scope,
)
from clrscope.handlers.resolve.lookup import find_type_in
from clrscope.handlers.resolve.member_text import MemberQuery, split_parameters
from clrscope.handlers.resolve.members import constructor_names
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.hierarchy import missing_assemblies
from clrscope.handlers.types.members import FieldDef, Member
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.scope import Scope

_AROUND_A_TYPE = re.compile(r"^((this|params|scoped|ref|readonly|out|in)\s+)+|&$|\s+\w+$")
"""A parameter's modifiers and name."""
_SHOWN_CHARS = {"summary": 300, "full": 2_000}


def find_callers(request: FindCallersRequest, call: Call) -> FindCallersResult:
    scope, search = scope_given(request, call), Search(call.monitor, request.include_non_public)
    owner = _owner(scope, request, call)
    if isinstance(owner, TypeName):
        found = _callers_of_missing(scope, owner, search, request, call)
        type_name = owner.full
        note: str | None = f"{owner.assembly} was not found, so only uses that name this very member are listed."
    else:
        report_unresolved(call, list(missing_assemblies(owner)))
        members = find_members(owner, request.member_name, call, accessors=True)
        finder = CallerSearch(search, members)
        finder.add_heirs(scope)
        found = search_scope(call, scope, search, finder.callers_in)
        type_name, note = name_of(owner), _member_note(owner, members)
    found.sort(key=caller_order)
    page = paginate(call, found, lambda caller: _caller_item(call, caller, is_full=request.projection == "full"))
    without_lines = (caller.site.assembly.symbols.problem for caller in found[:1])
    return FindCallersResult(
        **scope_keys(scope),
        type_name=type_name,
        member_name=request.member_name,
        projection=request.projection,
        results=page.items,
        note=joined(
            note,
            no_code_note(scope),
            *without_lines,
            hidden_note(search) or (users_note(scope, call) if found else searched_note(scope, call)),
        ),
        **page.paged(),
    )


def _owner(scope: Scope, request: FindCallersRequest, call: Call) -> TypeDef | TypeName:
    """The type may be one that the scope only uses. A name alone comes back if its assembly is missing."""
    try:
        return find_type_in(scope, request.type_name, case_sensitive=request.case_sensitive)
    except ToolError as error:
        query = TypeQuery.parse(request.type_name, case_sensitive=request.case_sensitive)
        located = locate_types(scope, query, call.monitor) if error.code == ErrorCode.TYPE_NOT_FOUND else {}
        if not located:
            raise
    if len(located) > 1:
        raise ToolError(
            ErrorCode.AMBIGUOUS_TYPE_NAME,
            f"{len(located)} types match '{request.type_name}'.",
            recommended_params={"candidates": sorted(name.full for name in located)},
        )
    name, definition = located.popitem()
    return definition or name


def _callers_of_missing(
    scope: Scope, owner: TypeName, search: Search, request: FindCallersRequest, call: Call
) -> list[Caller]:
    query = MemberQuery.parse(request.member_name, request.parameter_types)
    name, types = ".ctor" if query.name in constructor_names(owner) else query.metadata_name, query.parameter_types
    texts = None if types is None else split_parameters(types)
    patterns = None if texts is None else [TypePattern(_AROUND_A_TYPE.sub("", each), scope) for each in texts]
    return search_scope(call, scope, search, lambda each: callers_by_name(search, each, owner, name, patterns))


def _member_note(owner: TypeDef, members: Sequence[Member]) -> str | None:
    if isinstance(members[0], FieldDef) and members[0].constant:
        return "It is a constant. Compilers copy its value to each use, so IL does not name it."
    if owner_of(members[0]) != owner:
        return f"It is inherited from {name_of(owner_of(members[0]))}, so uses on any such object are listed."
    return None


def _caller_item(call: Call, caller: Caller, *, is_full: bool) -> CallerSummary | CallerDetail:
    site = caller.site
    summary = CallerSummary(
        **holder_keys(call, caller.holder),
        **position_keys(site.point),
        kind=caller.kind,
        il_offset=site.offset,
        within=describe_part(site.method),
        via=target_name(site.member) if caller.is_indirect else None,
    )
    if not is_full:
        return summary
    return CallerDetail(
        **summary.to_keys(),
        assembly_path=str(site.assembly.path),
        signature=short_signature(caller.holder),
        target=short_signature(caller.member) if caller.member else target_name(site.member),
        il_method=method_name(site.method),
        opcode=site.opcode.name,
    )


def search_strings(request: SearchStringsRequest, call: Call) -> SearchStringsResult:
    scope = scope_given(request, call)
    search = Search(call.monitor, request.include_non_public)
    query = TextQuery(request.text_contains, request.case_sensitive)
    found = search_scope(call, scope, search, lambda assembly: strings_in(search, assembly, query))
    page = paginate(call, found, lambda hit: _string_item(call, hit, query, request.projection))
    advice = "Try a shorter part: an interpolated string is stored in pieces. Text in .resx resources is not searched."
    return SearchStringsResult(
        **scope_keys(scope),
        text_contains=request.text_contains[: _SHOWN_CHARS["full"]],
        projection=request.projection,
        results=page.items,
        note=joined(
            no_code_note(scope), hidden_note(search) or (None if found else joined(advice, searched_note(scope, call)))
        ),
        **page.paged(),
    )


def _string_item(call: Call, hit: StringHit, query: TextQuery, projection: str) -> StringSummary | StringDetail:
    limit = _SHOWN_CHARS[projection]
    start = max(min(query.position_in(hit.value) - limit // 3, len(hit.value) - limit), 0)
    of_assembly: HolderKeys = {
        "declaring_type": "",
        "member_kind": "assembly",
        "member_name": hit.assembly.name,
        "obsolete": None,
    }
    summary = StringSummary(
        value=hit.value[start : start + limit],
        length=len(hit.value) if len(hit.value) > limit else None,
        kind=hit.kind,
        **(holder_keys(call, hit.holder) if hit.holder else of_assembly),
        **position_keys(hit.site.point if hit.site else None),
    )
    if projection != "full":
        return summary
    signature = holder_signature(hit.holder) if hit.holder else None
    return StringDetail(**summary.to_keys(), assembly_path=str(hit.assembly.path), signature=signature)
