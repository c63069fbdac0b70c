"""What the `symbol` of a question means, as it would after a dot in C#: inherited and extension members count."""

import re

from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.search.symbol_search import is_usable
from clrscope.handlers.analysis.search.type_extensions import usable_extensions
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.source_text import unbuilt_declarations
from clrscope.handlers.resolve.lookup import best_types
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch
from clrscope.handlers.resolve.overloads import select_overloads
from clrscope.handlers.resolve.symbols import Symbol, find_symbol
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.members import FieldDef, Member, MemberKind, PropertyDef, parameters_of
from clrscope.handlers.types.scope import Scope

_VALUE_KEYWORDS = "bool|char|s?byte|u?short|n?u?int|u?long|float|double|decimal"
_MAX_CHAIN = 10
_MAX_PLACES = 3
_NEXT_STEPS = {
    ErrorCode.MEMBER_NOT_FOUND: "Use one of the candidates, or list the type's members with show_api.",
    ErrorCode.OVERLOAD_NOT_FOUND: "Give the parameter types of one of the overloads, or none.",
}


def symbol_asked(scope: Scope, text: str, call: Call, *, whole_group: bool = True) -> Symbol:
    """`whole_group` adds the overloads that a type inherits or gains to those that it declares."""
    text = _as_a_name(text)
    query = MemberQuery.parse(text)
    try:
        symbol = find_symbol(scope, text, call.monitor)
    except ToolError as error:
        if error.code == ErrorCode.TYPE_NOT_FOUND and (shorter := _from_type_of_owner(scope, query, call)):
            return symbol_asked(scope, shorter, call, whole_group=whole_group)
        if error.code not in _NEXT_STEPS:
            raise _unbuilt(error, scope, text, call) or error from None
        for owner in best_types(scope, query.owner, any_arity=True) if query.owner else ():
            if found := _extensions(owner, query, call):
                return Symbol(owner, tuple(found))
        if unbuilt := _unbuilt(error, scope, text, call):
            raise unbuilt from None
        # The released tools' advice names tools that a small profile does not list.
        error.suggestion, error.alternative_tools = _NEXT_STEPS[error.code], []
        if query.owner and error.code == ErrorCode.MEMBER_NOT_FOUND and (recommended := error.recommended_params):
            elsewhere = recommended.get("typeName")
            names = [query.name] if elsewhere else recommended.get("candidates", ())
            error.recommended_params = {"candidates": [f"{elsewhere or query.owner}.{name}" for name in names]}
        raise
    is_group = whole_group and query.owner and query.parameter_types is None and not query.has_empty_brackets
    if not (is_group and symbol.type and symbol.members and symbol.members[0].kind is MemberKind.METHOD):
        return symbol
    members = list(symbol.members)
    with falling_back(ToolError):
        members = MemberSearch(symbol.type, inherited="always").find(query)
    usable = [each for each in members if each.access.is_visible_outside or is_usable(each)] or members
    return Symbol(symbol.type, (*usable, *_extensions(symbol.type, query, call)))


def _from_type_of_owner(scope: Scope, query: MemberQuery, call: Call) -> str | None:
    """`HttpContext.Request.Headers` is `HttpRequest.Headers`."""
    if not query.owner or not 0 < query.owner.count(".") <= _MAX_CHAIN:
        return None
    with falling_back(ToolError):
        for member in symbol_asked(scope, query.owner, call, whole_group=False).members[:1]:
            if isinstance(member, FieldDef | PropertyDef) and (held := member.assembly.resolve(member.type)):
                return query.text.replace(query.owner, name_of(held), 1)
    return None


def _unbuilt(error: ToolError, scope: Scope, text: str, call: Call) -> ToolError | None:
    """A name that was just written is no slip, so the nearest names would mislead."""
    is_miss = error.code in (ErrorCode.TYPE_NOT_FOUND, ErrorCode.MEMBER_NOT_FOUND)
    if not (found := unbuilt_declarations(text, scope, call) if is_miss else []):
        return None
    places = ", ".join(f"{each.path}:{each.number}" for each in found[:_MAX_PLACES])
    message = f"'{text}' is in no build yet. A text search finds it declared at {places}."
    return ToolError(error.code, message, suggestion="Build, then ask again; or read that file.", alternative_tools=[])


def _as_a_name(text: str) -> str:
    """From the ways that code and prose write one: `new Order(int)`, `[Obsolete]`, `byte[]`, or in backticks."""
    text = text.strip().removesuffix(";")
    text = text[1:-1] if text[:1] == text[-1:] == "`" and text[2:] else text
    if creation := re.fullmatch(r"new +([^(]+)(\(.*\))?", text):
        return f"{creation[1].strip()}..ctor{'' if creation[2] in (None, '()') else creation[2]}"
    if attribute := re.fullmatch(r"\[([\w.]+?)(?:Attribute)?(?:\(.*\))?\]", text):
        return f"{attribute[1]}Attribute"
    text = re.sub(rf"^(?:{_VALUE_KEYWORDS})\?(?=$|\.\w)", "System.Nullable<T>", text)
    return re.sub(r"^[\w.]+(?<!this)\[,*\](?=$|\.\w)", "System.Array", text)


def _extensions(owner: TypeDef, query: MemberQuery, call: Call) -> list[Member]:
    """Their parameters may be given with or without the receiver."""
    found = usable_extensions(Search(call.monitor, True), call.services.get(Digests), owner, query.name)
    if query.parameter_types is None:
        return found
    chosen: list[Member] = []
    for member in found:
        for listed in _parameter_lists(member, query.parameter_types):
            with falling_back(ToolError):
                chosen += select_overloads([member], listed)
    return chosen


def _parameter_lists(member: Member, given: str) -> list[str]:
    return [given, *(f"{type_text(receiver.type)}, {given}" for receiver in parameters_of(member)[:1])]
