"""Finds a type in a whole scope: in the user's projects, then in their packages, then in the framework."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.resolve.member_text import split_types
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names, simple_name_index
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_CANDIDATES = 25


def tiers_naming(scope: Scope, name: str) -> Iterator[list[Assembly]]:
    """The scope's own assemblies, then those of its packages and of its framework that may hold the name."""
    if isinstance(scope, WorkspaceScope):
        yield scope.given_assemblies
    else:  # Folders may hold copies, of which references mean one.
        yield [each for each in scope.assemblies if scope.find(each.name) in (each, None)]
    yield from scope.libraries_naming(name)


def is_own(assembly: Assembly) -> bool:
    """Whether its internal names count: it is a project's, or was named."""
    scope = assembly.scope
    if isinstance(scope, WorkspaceScope):
        return assembly.path in scope.projects or assembly.path == scope.selection.first
    return assembly is scope.primary


def best_types(scope: Scope, text: str, *, case_sensitive: bool = False, any_arity: bool = False) -> list[TypeDef]:
    """The closest matches, all equally close. `Program, App` names the assembly too."""
    query = TypeQuery.parse(text, case_sensitive=case_sensitive)
    home = next(iter(split_types(text)[1:]), "").lower()
    ranked: dict[tuple[object, ...], dict[TypeDef, None]] = defaultdict(dict)
    for tier, assemblies in enumerate(tiers_naming(scope, query.simple_name)):
        for assembly in assemblies:
            for definition in _matches(assembly, query):
                inexact, other_case, partial, arity_left_out = query.rank(definition.name) or (True,) * 4
                is_hidden = not definition.is_public
                elsewhere = bool(home) and home not in (assembly.name.lower(), definition.assembly.name.lower())
                first = (elsewhere, is_hidden and not is_own(assembly), other_case, tier)
                rest = (partial,) if any_arity else (inexact, partial, arity_left_out)
                ranked[*first, is_hidden and bool(definition.enclosing), *rest][definition] = None
        if ranked and not any(min(ranked)[:3]):
            break
    return list(ranked[min(ranked)]) if ranked else []


def _matches(assembly: Assembly, query: TypeQuery) -> list[TypeDef]:
    with falling_back(MalformedError):
        return list(filter(None, (assembly.exported_type(name) for _, name in matching_names(assembly.module, query))))
    return []


def find_type_in(scope: Scope, text: str, *, case_sensitive: bool = False) -> TypeDef:
    """An assembly that was named as the one to ask goes first."""
    if not isinstance(scope, WorkspaceScope):
        try:
            return find_type(scope.primary, text, case_sensitive=case_sensitive)
        except ToolError as error:
            if error.code != ErrorCode.TYPE_NOT_FOUND or not best_types(scope, text, case_sensitive=case_sensitive):
                raise
    found = best_types(scope, text, case_sensitive=case_sensitive)
    if isinstance(scope, WorkspaceScope) and len(scope.subjects) == 1:
        found = [each for each in found if each.assembly is scope.primary] or found
    if len(found) > 1:
        counts = Counter(map(name_of, found))
        names = (name_of(each) + (f", {each.assembly.name}" if counts[name_of(each)] > 1 else "") for each in found)
        candidates = sorted(set(names))
        raise ToolError(
            ErrorCode.AMBIGUOUS_TYPE_NAME,
            f"{len(found)} types match '{text}'.",
            suggestion=None if len(candidates) == len(found) else "Pass one of the candidates, or ask one project.",
            recommended_params={"candidates": candidates[:_MAX_CANDIDATES]},
        )
    if not found and isinstance(scope, WorkspaceScope):
        raise _not_found(scope, TypeQuery.parse(text))
    return found[0]


def _not_found(scope: WorkspaceScope, query: TypeQuery) -> ToolError:
    core = (scope.find(name) for name in ("System.Runtime", "netstandard", "mscorlib"))
    homes: dict[str, Assembly] = {}
    namesakes = (each for tier in scope.libraries_naming(query.simple_name) for each in tier)
    for assembly in filter(None, (*scope.assemblies, *namesakes, *core)):
        with falling_back(MalformedError):
            homes = dict.fromkeys(assembly.module.derived(simple_name_index), assembly) | homes
    close = nearest(query.simple_name, (name for name in homes if not name.startswith("<")))
    found = (each for name in close for each in _matches(homes[name], TypeQuery.parse(name)))
    names = list(
        dict.fromkeys(name_of(each) for each in found if each.is_public or each.assembly.path in scope.projects)
    )
    places = scope.workspace.places
    no_projects = f" No .NET project was found in {places[0]}." if places and not scope.workspace.projects else ""
    return ToolError(
        ErrorCode.TYPE_NOT_FOUND,
        f"No type '{query.text}' is in {scope.description}.{no_projects}",
        suggestion=None if names else "If a package that no project uses has it, ask that package, as Id@version.",
        recommended_params={"candidates": names[:10]} if names else None,
    )
