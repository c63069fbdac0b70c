"""Runs a search over a scope, and words what its page shares with those of the other searches."""

from collections.abc import Callable, Iterable
from typing import TypedDict, TypeVar

from clrscope.handlers.analysis.search.searching import Holder, Search, type_holding
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import report_unreadable, scan
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of, short_signature, type_keywords
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope, Unreadable

T = TypeVar("T")

_MAX_SCOPE_LISTED = 25


class ScopeKeys(TypedDict):
    scope: list[str]
    scope_count: int | None


class HolderKeys(TypedDict):
    declaring_type: str
    member_kind: str
    member_name: str
    obsolete: str | None


class PositionKeys(TypedDict):
    file: str | None
    line: int | None


def search_scope(call: Call, scope: Scope, search: Search, find: Callable[[Assembly], Iterable[T]]) -> list[T]:
    """The hits of each assembly in turn. Whatever cannot be read is named in the reply."""
    found: list[T] = []
    seen: set[object] = set()
    for assembly in scan(scope, call):
        with search.surviving(assembly):
            # A library's own build and the application's output folder hold the same file.
            if (build := (assembly.name, assembly.module.mvid, assembly.module.stamp.size)) not in seen:
                seen.add(build)
                found += find(assembly)
    report_all_unreadable(call, search.unreadable)
    return found


def report_all_unreadable(call: Call, unreadable: Iterable[Unreadable]) -> None:
    for path, problem in dict.fromkeys(unreadable):
        report_unreadable(call, path, problem)


def scope_keys(scope: Scope) -> ScopeKeys:
    """A folder's paths could fill the whole reply."""
    listed = [str(path) for path in scope.paths[:_MAX_SCOPE_LISTED]]
    return {"scope": listed, "scope_count": len(scope.paths) if len(scope.paths) > len(listed) else None}


def linked_name(call: Call, holder: Holder) -> str:
    """The name of the holder's type, which the page now links to."""
    definition = type_holding(holder)
    call.link(definition.assembly.path, definition.name.full)
    return name_of(definition)


def holder_keys(call: Call, holder: Holder) -> HolderKeys:
    kind, name = ("type", holder.name.path[-1]) if isinstance(holder, TypeDef) else (holder.kind.value, holder.name)
    return {
        "declaring_type": linked_name(call, holder),
        "member_kind": kind,
        "member_name": name,
        "obsolete": obsolete_mark_with_owners(holder),
    }


def holder_signature(holder: Holder) -> str:
    return f"{type_keywords(holder)} {name_of(holder)}" if isinstance(holder, TypeDef) else short_signature(holder)


def position_keys(point: SequencePoint | None) -> PositionKeys:
    return {"file": point.document.path if point else None, "line": point.line if point else None}


def hidden_note(search: Search) -> str | None:
    return "Non-public ones were left out. Set includeNonPublic=true." if search.has_hidden else None
