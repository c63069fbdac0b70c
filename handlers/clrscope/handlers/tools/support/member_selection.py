"""The members that a call's filter or name arguments pick."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from clrscope.generated.models.shared import MemberFilterArguments, VisibilityArguments
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.tools.support.call import Call
from clrscope.handlers.tools.support.missing_members import with_whereabouts
from clrscope.handlers.tools.support.targets import report_missing_supertypes
from clrscope.handlers.types.applied_attributes import attribute_types
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.member_lookup import members_named, select_overloads, split_member_text
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.surface import declared_members, declared_members_called, inherited_members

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
    definition: TypeDef, name: str, call: Call, kinds: Collection[MemberKind] = tuple(MemberKind)
) -> list[Member]:
    """The overloads of a name, declared ones if there are any, narrowed by `parameterTypes`. Public ones first."""
    case_sensitive = call.arguments.get("caseSensitive", False)
    what = next(iter(kinds)).value if len(kinds) == 1 else "member"
    name, parameter_types = name.strip(), call.arguments.get("parameterTypes")
    # F# lets a member's real name hold dots and brackets.
    if not name.isidentifier() and all(member.name != name for member in declared_members(definition)):
        name, parameter_types = split_member_text(definition.name, name, parameter_types)

    def among(members: list[Member]) -> list[Member]:
        candidates = [member for member in members if member.kind in kinds]
        found = members_named(definition, candidates, name, case_sensitive=case_sensitive, what=what)
        return select_overloads(sorted(found, key=lambda each: each.access.rank), parameter_types)

    try:
        exact = [each for each in declared_members_called(definition, name) if each.kind in kinds]
        return among(exact if exact and name.isidentifier() else declared_members(definition))
    except ToolError as error:
        if error.code not in (ErrorCode.MEMBER_NOT_FOUND, ErrorCode.OVERLOAD_NOT_FOUND):
            raise
    report_missing_supertypes(call, definition)
    try:
        return among([*declared_members(definition), *inherited_members(definition)])
    except ToolError as error:
        raise with_whereabouts(error, definition, name) from None


def members_or_accessors(definition: TypeDef, name: str, call: Call) -> list[Member]:
    """As `find_members`, but also by the names that only IL and stack traces use, such as `get_Count`."""
    try:
        return find_members(definition, name, call)
    except ToolError as error:
        unlisted = [method for method in definition.methods if method.name == name.strip()]
        if error.code != ErrorCode.MEMBER_NOT_FOUND or not unlisted:
            raise
    return select_overloads(unlisted, call.arguments.get("parameterTypes"))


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
        return Selection(selected, None)
    if matching := [*declared_members(definition, matches), *filter(matches, above)]:
        only_access = any(member.access is not Access.PUBLIC for member in matching) and not request.include_non_public
        advice = (
            "Set includeNonPublic=true." if only_access else "See includePublic, includeStatic and includeInstance."
        )
        return Selection([], f"{len(matching)} matching members are hidden by a filter. {advice}")
    if count := 0 if inherits else sum(map(is_selected, inherited_members(definition))):
        return Selection([], f"The type declares none, but inherits {count}. See includeInherited of get_type_members.")
    return Selection([], None)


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


def _sorted(members: list[Member], filters: MemberFilterArguments | None) -> list[Member]:
    by_access = bool(filters and filters.sort_by.strip().lower() == "access")
    descending = bool(filters and filters.sort_order.strip().lower() == "desc")
    members.sort(key=lambda each: (each.access.rank if by_access else 0, each.name.lower()), reverse=descending)
    return sorted(members, key=lambda each: _KIND_ORDER.index(each.kind))
