"""Finds a type from the name that a person or an agent typed."""

from collections import defaultdict
from pathlib import PureWindowsPath

from clrscope.generated.errors import ErrorCode
from clrscope.handlers.base.errors import ToolError, nearest
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names, simple_name_index

_MAX_CANDIDATES = 25


def find_type(assembly: Assembly, text: str, *, case_sensitive: bool = False) -> TypeDef:
    """Follows forwarders, so the result may belong to another assembly."""
    query = TypeQuery.parse(text, case_sensitive=case_sensitive)
    ranked: dict[tuple[bool, ...], list[TypeName]] = defaultdict(list)
    for token, name in matching_names(assembly.module, query):
        is_hidden = table_of(token) == TableId.TypeDef and not assembly.type_at(row_of(token)).is_public
        inexact, other_case, partial, arity_left_out = query.rank(name) or (True,) * 4
        # A public `Box<T>` is a likelier meaning of "Box" than an internal `Box`.
        ranked[inexact, other_case, partial, is_hidden, arity_left_out].append(name)
    if not ranked:
        raise _not_found(assembly, query)
    best = list(dict.fromkeys(ranked[min(ranked)]))
    if len(best) > 1:
        raise ToolError(
            ErrorCode.AMBIGUOUS_TYPE_NAME,
            f"{len(best)} types in {assembly.path.name} match '{text}'.",
            recommended_params={"candidates": sorted(_display(assembly, n) for n in best)[:_MAX_CANDIDATES]},
        )
    found = assembly.exported_type(best[0])
    outermost = best[0].full.partition("+")[0]
    if found is None and (module := assembly.module.types_in_other_modules.get(outermost)):
        raise ToolError(
            ErrorCode.DEPENDENCY_RESOLUTION_FAILED,
            f"{best[0].full} is in {module}, another module of the assembly {assembly.name}.",
            suggestion="Pass that file as assemblyPath.",
            recommended_params={"assemblyPath": str(assembly.path.parent / PureWindowsPath(module).name)},
            details={"unresolvedDependencies": [module]},
        )
    if found is None:
        raise ToolError(
            ErrorCode.DEPENDENCY_RESOLUTION_FAILED,
            f"{assembly.path.name} forwards {best[0].full} to {best[0].assembly}, where it was not found.",
            details={"unresolvedDependencies": [best[0].assembly]},
        )
    return found


def _display(assembly: Assembly, name: TypeName) -> str:
    definition = assembly.own_type(name.full)
    return full_name(definition.signature) if definition else name.full


def _not_found(assembly: Assembly, query: TypeQuery) -> ToolError:
    module = assembly.module
    index = module.derived(simple_name_index)
    close = nearest(query.simple_name, (name for name in index if not name.startswith("<")))
    names = [_display(assembly, module.type_name(token)) for name in close for token in index[name]]
    message = f"No type '{query.text}' is in {assembly.path.name}."
    references = module.tables[TableId.TypeRef]
    for row in references.rows:
        name = module.type_name(token_of(references.id, row))
        if name.assembly != assembly.name and query.matches(name):
            home = assembly.resolve(name)
            return ToolError(
                ErrorCode.TYPE_NOT_FOUND,
                f"{message} It uses {name.full} from {name.assembly}.",
                suggestion="Ask that assembly instead." if home else f"Find {name.assembly}.dll and ask it instead.",
                recommended_params={
                    "candidates": names[:10],
                    **({"assemblyPath": str(home.assembly.path)} if home else {}),
                },
            )
    if names:
        return ToolError(ErrorCode.TYPE_NOT_FOUND, message, recommended_params={"candidates": names[:10]})
    suggestion = "List the types with get_types_from_assembly, or find its assembly with find_assembly_by_class_name."
    return ToolError(ErrorCode.TYPE_NOT_FOUND, message, suggestion=suggestion)
