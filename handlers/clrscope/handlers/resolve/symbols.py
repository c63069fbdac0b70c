"""What a symbol means in a scope: a type, some members, or a namespace. Projects, then packages, then the framework."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.resolve.lookup import best_types, find_type_in, is_own, tiers_naming
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.surface import declared_members_called

_MAX_CANDIDATES = 15
_MEMBER_TABLES = (TableId.MethodDef, TableId.Property, TableId.Field, TableId.Event)


class Symbol(NamedTuple):
    type: TypeDef | None = None
    """The type itself, or the one on which the members were asked for."""
    members: tuple[Member, ...] = ()
    """Each overload that fits. They may be inherited."""
    namespace: str | None = None
    assemblies: tuple[Assembly, ...] = ()
    """Those with types in the namespace."""


def find_symbol(scope: Scope, text: str, monitor: Monitor) -> Symbol:
    """`HttpClient`, `Order.Add`, `Order.Add(string, int)`, `AddRateLimiter` or `System.Text.Json`.

    Raises TypeNotFound, AmbiguousTypeName, MemberNotFound or OverloadNotFound, each with candidates.
    """
    if found := _in_named_assembly(scope, text):
        return found
    query = MemberQuery.parse(text)
    is_call = query.parameter_types is not None or query.has_empty_brackets or query.doc_id
    errors: list[ToolError] = []
    if query.owner and (found := _own_member(scope, query)):
        return found
    # `order.add` is understood, but only once no reading fits the letters as they were typed.
    for case_sensitive in (True, False):
        monitor.check()
        if not is_call and best_types(scope, text, case_sensitive=case_sensitive):
            return Symbol(find_type_in(scope, text, case_sensitive=case_sensitive))
        if not is_call and (found := _namespace(scope, text.strip(), case_sensitive)):
            return found
        try:
            if found := _members(scope, query, case_sensitive):
                return found
        except ToolError as error:
            errors.append(error)
    if errors:
        raise errors[-1]
    try:
        return Symbol(find_type_in(scope, query.owner if is_call and query.owner else text))
    except ToolError as error:
        raise _with_near_names(error, scope, query) from None


def _in_named_assembly(scope: Scope, text: str) -> Symbol | None:
    """`Program.Main, App`, for a type that several assemblies declare."""
    member, _, home = text.rpartition(",")
    query = MemberQuery.parse(member)
    if not (query.owner and re.fullmatch(r"[\w. -]+", home)) or best_types(scope, text, case_sensitive=True):
        return None
    errors: list[ToolError] = []
    found = _among(best_types(scope, f"{query.owner},{home}", any_arity=True), query, errors)
    if errors and not found:
        raise errors[0]
    return found


def _own_member(scope: Scope, query: MemberQuery) -> Symbol | None:
    """The usual question, answered with no look at the packages and the framework."""
    owner = TypeQuery.parse(query.owner or "", case_sensitive=True)
    named = [
        (each, name) for each in next(tiers_naming(scope, query.name)) for _, name in matching_names(each.module, owner)
    ]
    definition = named[0][0].own_type(named[0][1].full) if len(named) == 1 else None
    if definition and is_own(definition.assembly) and declared_members_called(definition, query.name):
        return _among([definition], query, [])
    return None


def _members(scope: Scope, query: MemberQuery, case_sensitive: bool) -> Symbol | None:
    errors: list[ToolError] = []
    for reading in query.readings:
        owners = (
            best_types(scope, reading.owner, case_sensitive=case_sensitive, any_arity=True) if reading.owner else []
        )
        found = _among(owners if reading.owner else _declaring(scope, reading, case_sensitive), reading, errors)
        if found:
            return found
    if not query.owner and (types := best_types(scope, query.name, case_sensitive=case_sensitive)):
        constructor = MemberQuery.parse(f".ctor({query.parameter_types or ''})")  # `Order(int)`
        if found := _among(types, constructor, errors):
            return found
    if errors:
        raise errors[0]
    return None


def _among(owners: list[TypeDef], query: MemberQuery, errors: list[ToolError]) -> Symbol | None:
    """The member's name may settle which type is meant."""
    found = []
    for owner in owners:
        try:
            found.append(Symbol(owner, tuple(MemberSearch(owner, accessors=True).find(query))))
        except ToolError as error:
            errors.append(error)
    # `Task.Wait` means `Task`, though `Task<T>` has it too.
    plain = [each for each in found if each.type and not each.type.type_parameters]
    if query.owner and len(plain) == 1 and len({each.type.name.namespace for each in found if each.type}) == 1:
        return plain[0]
    if len(found) > 1:
        types = [each.type for each in found if each.type]
        is_told_apart = len({each.name.full for each in types}) == len(types)
        homes = {each: "" if is_told_apart else f", {each.assembly.name}" for each in types}
        names = sorted(f"{name_of(each)}.{query.name}{home}" for each, home in homes.items())
        raise ToolError(
            ErrorCode.AMBIGUOUS_TYPE_NAME,
            f"{len(found)} types have a member that matches '{query.text}'.",
            suggestion="Pass one of the candidates."
            if len(set(names)) == len(names)
            else "Pass one of the candidates, or give one project as within.",
            recommended_params={"candidates": list(dict.fromkeys(names))[:_MAX_CANDIDATES]},
        )
    return next(iter(found), None)


def _member_rows_by_name(module: Module) -> dict[str, list[int]]:
    """Tokens, by lower-case name."""
    index: dict[str, list[int]] = {}
    for table in _MEMBER_TABLES:
        for token, name in enumerate(module.heaps.strings_at(module.tables[table]["Name"][1:]), token_of(table, 1)):
            index.setdefault(name.lower(), []).append(token)
    return index


def _declaring(scope: Scope, query: MemberQuery, case_sensitive: bool) -> list[TypeDef]:
    """The types with a member of that name, in the first tier that has any."""
    for assemblies in tiers_naming(scope, query.name):
        owners: list[TypeDef] = []
        for assembly in assemblies:
            with falling_back(MalformedError):
                tokens = assembly.module.derived(_member_rows_by_name).get(query.name.lower(), ())
                members = (
                    each for each in map(assembly.member_at, tokens) if not case_sensitive or each.name == query.name
                )
                owners += [
                    owner_of(each)
                    for each in members
                    if is_own(assembly) or (owner_of(each).is_public and each.access.is_visible_outside)
                ]
        if owners := [each for each in dict.fromkeys(owners) if not each.is_compiler_made]:
            return owners
    return []


def _namespaces(module: Module) -> dict[str, str]:
    """By lower-case name."""
    names = module.heaps.strings_at(list(set(module.tables[TableId.TypeDef]["Namespace"][1:])))
    return {name.lower(): name for name in names if name}


def _namespace(scope: Scope, text: str, case_sensitive: bool) -> Symbol | None:
    def holders() -> Iterator[tuple[str, Assembly]]:
        for assemblies in tiers_naming(scope, text):
            for assembly in assemblies:
                name = assembly.module.derived(_namespaces).get(text.lower())
                if name and (name == text or not case_sensitive):
                    yield name, assembly

    found = list(holders())
    return Symbol(namespace=found[0][0], assemblies=tuple(dict.fromkeys(each for _, each in found))) if found else None


def _has_member(scope: Scope, type_name: str, name: str) -> bool:
    with falling_back(ToolError):
        return bool(MemberSearch(find_type_in(scope, type_name)).find(MemberQuery.parse(name)))
    return False


def _with_near_names(error: ToolError, scope: Scope, query: MemberQuery) -> ToolError:
    """A miss may be a slip in the type's name or, for a lone name, in a member's."""
    if error.code != ErrorCode.TYPE_NOT_FOUND:
        return error
    candidates = list((error.recommended_params or {}).get("candidates", ()))
    if query.owner:
        try:
            find_type_in(scope, query.owner)
        except ToolError as missed:
            owners = (missed.recommended_params or {}).get("candidates", ())
            members = [f"{each}.{query.name}" for each in owners if _has_member(scope, each, query.name)]
            same_name = [each for each in candidates if each.lower().endswith(f".{query.name.lower()}")]
            candidates = [*same_name, *members] or [*candidates, *owners]
    else:
        own = next(tiers_naming(scope, query.name))
        homes = {
            name: each for each in own for name in each.module.derived(_member_rows_by_name) if name.isidentifier()
        }
        for name in nearest(query.name, homes, 3):
            member = homes[name].member_at(homes[name].module.derived(_member_rows_by_name)[name][0])
            candidates.append(f"{name_of(owner_of(member))}.{member.name}")
    return ToolError(
        error.code,
        error.message.replace("No type ", "No type, member or namespace ", 1),
        suggestion="Use one of the candidates, or search with find_symbol."
        if candidates
        else "Search with find_symbol.",
        alternative_tools=[],
        recommended_params={"candidates": candidates[:_MAX_CANDIDATES]} if candidates else None,
    )
