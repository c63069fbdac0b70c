"""Finds members from the name and parameter types that a person or an agent typed."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.overloads import select_overloads
from clrscope.handlers.resolve.whereabouts import with_whereabouts
from clrscope.handlers.types.csharp.operators import CONVERSIONS, operator_name
from clrscope.handlers.types.csharp.type_text import full_name, split_arity, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.members import AccessorOwner, Member, MemberKind, MethodDef, PropertyDef, parameters_of
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.surface import (
    TOP_LEVEL_STATEMENTS,
    declared_members,
    declared_members_called,
    inherited_members,
)

_NOT_FOUND = (ErrorCode.MEMBER_NOT_FOUND, ErrorCode.OVERLOAD_NOT_FOUND)

T = TypeVar("T")
Inherited = Literal["never", "if_undeclared", "always"]


def constructor_names(owner: TypeName) -> tuple[str, ...]:
    return ".ctor", "#ctor", "ctor", "constructor", split_arity(owner.path[-1])[0]


def _names(member: Member) -> tuple[str, ...]:
    """Its metadata name, then the other ways to say it."""
    if member.name == ".ctor":
        return constructor_names(member.declaring_type.name)
    if isinstance(member, PropertyDef) and member.is_indexer:
        return member.name, "this", "this[]"
    if member.name == TOP_LEVEL_STATEMENTS:
        return member.name, "Main"
    if isinstance(member, MethodDef) and member.name in CONVERSIONS:
        keywords = f"{CONVERSIONS[member.name]} {operator_name(member.name)}"
        return member.name, keywords, f"{keywords} {type_text(member.result.type)}"
    if member.name.startswith("op_") and (operator := operator_name(member.name)):
        return member.name, operator, operator.replace(" ", "", 1)
    # `Dispose` and `IDisposable.Dispose` both name the explicit `System.IDisposable.Dispose`.
    parts = re.sub("<.*>", "", member.name).split(".") if "." in member.name[1:] else []
    return member.name, *(".".join(parts[-count:]) for count in (2, 1) if parts)


@dataclass(frozen=True)
class MemberSearch:
    """Where to look for a member of one type."""

    definition: TypeDef
    kinds: Collection[MemberKind] = tuple(MemberKind)
    inherited: Inherited = "if_undeclared"
    accessors: bool = False
    """Whether an accessor or a compiler's method is a result of its own. If not, `Total.get` gives `Total`."""
    case_sensitive: bool = False
    what: str = "member"

    def find(self, query: MemberQuery) -> list[Member]:
        """Each overload that fits, public ones first."""
        try:
            if self.inherited != "always":
                return self.declared(query)
        except ToolError as error:
            if self.inherited == "never" or error.code not in _NOT_FOUND:
                raise
        try:
            return self._among([*declared_members(self.definition), *inherited_members(self.definition)], query)
        except ToolError as error:
            raise with_whereabouts(error, self.definition, query.name) from None

    def declared(self, query: MemberQuery) -> list[Member]:
        """Opens no base type."""
        exact = declared_members_called(self.definition, query.text) if query.text.isidentifier() else []
        is_enough = any(each.kind in self.kinds for each in exact)
        return self._among(exact if is_enough else declared_members(self.definition), query)

    def _among(self, listed: list[Member], query: MemberQuery) -> list[Member]:
        candidates = [each for each in listed if each.kind in self.kinds]
        # F# and compilers let a real name hold dots and brackets.
        unlisted = self.definition.methods if self.accessors and not query.text.isidentifier() else ()
        found = [each for each in candidates if each.name == query.text]
        found = found or [each for each in unlisted if each.name == query.text]
        if found:
            return self._overloads(found, query.as_one_name())
        if query.doc_id and (found := [each for each in candidates if doc_id(each) == query.doc_id]):
            return found
        for ignores_case in (False,) if self.case_sensitive else (False, True):
            for reading in query.readings:
                if found := self._named(listed, reading, ignores_case):
                    return self._overloads(found, reading)
        close = nearest(query.name, (each.name for each in candidates))
        raise ToolError(
            ErrorCode.MEMBER_NOT_FOUND,
            f"{full_name(self.definition.signature)} has no {self.what} named '{query.text}'.",
            suggestion=None if close else "List its members with get_type_members, or use search_members.",
            recommended_params={"candidates": close} if close else None,
        )

    def _named(self, listed: list[Member], query: MemberQuery, ignores_case: bool) -> list[Member]:
        def fold(name: str) -> str:
            return name.lower() if ignores_case else name

        def called(name: str, members: Iterable[Member]) -> list[Member]:
            members = list(members)
            own = [each for each in members if fold(each.name) == fold(name)]
            return own or [each for each in members if fold(name) in map(fold, _names(each))]

        candidates = [each for each in listed if each.kind in self.kinds]
        if query.owner:
            interface = TypeQuery.parse(query.owner).simple_name
            if explicit := called(f"{interface}.{query.name}", candidates) if not query.accessor else []:
                return explicit
            if not self._is_owner(query.owner):
                return []
        if not query.accessor and (found := called(query.name, candidates)):
            return found
        prefix, _, rest = query.name.partition("_")
        role, name = (query.accessor, query.name) if query.accessor else (prefix, rest)
        owners = [each for each in called(name, listed) if isinstance(each, AccessorOwner)]
        pairs = [(each, method) for each in owners for method in each.accessors.values() if _has_role(method, role)]
        if self.accessors:
            return [method for _, method in pairs]
        return [each for each, _ in pairs if each.kind in self.kinds]

    def _is_owner(self, text: str) -> bool:
        query = TypeQuery.parse(text)
        if query.matches(self.definition.name):
            return True
        return self.inherited != "never" and any(query.matches(e.type.name) for e in supertypes(self.definition))

    def _overloads(self, found: list[Member], query: MemberQuery) -> list[Member]:
        if self.inherited != "always":
            found = sorted(found, key=lambda each: each.access.rank)
        overloads = select_overloads(found, query.parameter_types)
        is_exact = query.has_empty_brackets and query.parameter_types is None
        return [each for each in overloads if is_exact and not parameters_of(each)] or overloads


def _has_role(accessor: MethodDef, role: str) -> bool:
    return accessor.name.rpartition(".")[2].startswith(f"{role}_")


def methods_of(member: Member) -> list[MethodDef]:
    """The methods that hold its code. A property or an event stands for its accessors."""
    if isinstance(member, AccessorOwner):
        return sorted(member.accessors.values(), key=lambda each: each.row)
    return [member] if isinstance(member, MethodDef) else []


def in_any(places: Iterable[T], find: Callable[[T], list[Member]]) -> list[Member]:
    """Raises the first place's error if none has it."""
    found: list[Member] = []
    errors = []
    for place in places:
        try:
            found += find(place)
        except ToolError as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    return found
