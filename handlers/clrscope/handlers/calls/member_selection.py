"""The members that a call's filter or name arguments pick."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from clrscope.generated.models.shared import MemberFilterArguments, OverloadArguments, VisibilityArguments
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import is_case_sensitive, report_missing_supertypes
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch
from clrscope.handlers.types.applied_attributes import attribute_types
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.surface import declared_members, inherited_members

_KIND_ORDER = tuple(MemberKind)
_CLASS_BY_KIND = {
    MemberKind.CONSTRUCTOR: MethodDef,
    MemberKind.PROPERTY: PropertyDef,
    MemberKind.FIELD: FieldDef,
    MemberKind.EVENT: EventDef,
    MemberKind.METHOD: MethodDef,
}


class Selection(NamedTuple):
    members: list[Member]
    note: str | None


def find_members(
    definition: TypeDef,
    text: str,
    call: Call,
    kinds: Collection[MemberKind] = tuple(MemberKind),
    *,
    accessors: bool = False,
) -> list[Member]:
    """The overloads of a name, declared ones if there are any, narrowed by `parameterTypes`. Public ones first."""
    overload = call.given(OverloadArguments)
    query = MemberQuery.parse(text, overload.parameter_types if overload else None)
    what = next(iter(kinds)).value if len(kinds) == 1 else "member"
    search = MemberSearch(definition, kinds, accessors=accessors, case_sensitive=is_case_sensitive(call), what=what)
    try:
        return search.declared(query)
    except ToolError:
        report_missing_supertypes(call, definition)
        return search.find(query)


def select_members(
    definition: TypeDef, request: VisibilityArguments, call: Call, kinds: Collection[MemberKind]
) -> Selection:
    """Grouped by kind and sorted. An empty selection says what would have matched."""
    filters = request if isinstance(request, MemberFilterArguments) else None
    tests = _text_tests(filters) if filters else []
    inherits = bool(filters and filters.include_inherited)
    above = inherited_members(definition) if inherits else []
    classes = tuple({_CLASS_BY_KIND[kind] for kind in kinds})

    def matches(member: Member) -> bool:
        return member.kind in kinds and (not tests or all(test(member) for test in tests))

    def is_selected(member: Member) -> bool:
        return isinstance(member, classes) and _is_visible(member, request) and matches(member)

    selected = _sorted([*declared_members(definition, is_selected), *filter(is_selected, above)], filters)
    if inherits or not selected:
        report_missing_supertypes(call, definition)
    if selected:
        return Selection(selected, _sort_note(filters))
    everything = [*declared_members(definition, matches), *filter(matches, above or inherited_members(definition))]
    return Selection([], _hidden_note(definition, everything, request, call))


def _hidden_note(definition: TypeDef, matching: list[Member], request: VisibilityArguments, call: Call) -> str:
    """Names all the switches that the likeliest of the matching members need, so that one more call is enough."""
    inherits = isinstance(request, MemberFilterArguments) and request.include_inherited

    def switches(member: Member) -> list[str]:
        is_public = member.access is Access.PUBLIC
        needed = {
            "includeInherited": owner_of(member) != definition and not inherits,
            "includePublic": is_public and not request.include_public,
            "includeNonPublic": not is_public and not request.include_non_public,
            "includeStatic": member.is_static and not request.include_static,
            "includeInstance": not member.is_static and not request.include_instance,
        }
        return [f"{name}=true" for name, is_needed in needed.items() if is_needed]

    def unlikeliness(member: Member) -> tuple[bool, bool, int]:
        is_of_every_type = member.declaring_type.name.full in ("System.Object", "System.ValueType")
        is_unwanted = member.access is not Access.PUBLIC if request.include_public else member.access is Access.PUBLIC
        return is_of_every_type, is_unwanted, len(switches(member))

    if not matching:
        return (
            f"No such member is declared by {name_of(definition)} or inherited, whatever its access. "
            "Extension members were not searched; find_extension_methods_for lists those."
        )
    best = min(matching, key=unlikeliness)
    needed = switches(best)
    count = sum(set(switches(member)) <= set(needed) for member in matching)
    if "includeInherited=true" not in needed:
        return f"{count} matching members are hidden by a filter. Set {' and '.join(needed)}."
    how = "Set" if call.tool.takes("includeInherited") else "Call get_type_members with"
    return f"{count} matching members are inherited, as from {name_of(owner_of(best))}. {how} {' and '.join(needed)}."


def _is_visible(member: Member, request: VisibilityArguments) -> bool:
    by_access = request.include_public if member.access is Access.PUBLIC else request.include_non_public
    return by_access and (request.include_static if member.is_static else request.include_instance)


def _text_tests(filters: MemberFilterArguments) -> list[Callable[[Member], bool]]:
    def holds(text: str, fragment: str) -> bool:
        return fragment in text if filters.case_sensitive else fragment.lower() in text.lower()

    tests: list[Callable[[Member], bool]] = []
    if name := filters.name_contains:
        tests.append(lambda member: holds(member.name, name))
    if attribute := filters.has_attribute_contains:
        tests.append(lambda member: any(holds(each.name.full, attribute) for each in attribute_types(member)))
    return tests


def _sort_note(filters: MemberFilterArguments | None) -> str | None:
    """Sherlock takes any text for these, so a wrong one cannot be refused."""
    given = (filters.sort_by.strip().lower(), filters.sort_order.strip().lower()) if filters else None
    if given is None or (given[0] in ("name", "access") and given[1] in ("asc", "desc")):
        return None
    return "sortBy takes name or access, and sortOrder asc or desc. Any other value was ignored."


def _sorted(members: list[Member], filters: MemberFilterArguments | None) -> list[Member]:
    by_access = bool(filters and filters.sort_by.strip().lower() == "access")
    descending = bool(filters and filters.sort_order.strip().lower() == "desc")
    members.sort(key=lambda each: (each.access.rank if by_access else 0, each.name.lower()), reverse=descending)
    return sorted(members, key=lambda each: _KIND_ORDER.index(each.kind))
