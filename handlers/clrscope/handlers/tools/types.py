"""Handlers of specs/tools/types.yaml."""

from collections.abc import Sequence
from typing import Literal

from clrscope.generated.models.shared import TypeInfo, TypeSummary
from clrscope.generated.models.types import (
    DerivedType,
    ForwardedType,
    GetGenericTypeInfoRequest,
    GetGenericTypeInfoResult,
    GetNestedTypesRequest,
    GetNestedTypesResult,
    GetTypeHierarchyRequest,
    GetTypeInfoRequest,
    GetTypesFromAssemblyRequest,
    GetTypesFromAssemblyResult,
    Hierarchy,
    HierarchyDiagram,
)
from clrscope.handlers.analysis.search.searching import is_user_type
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import report_unreadable, scan, scope_given, subjects_of, type_of
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.present.class_diagram import class_diagram
from clrscope.handlers.present.framework_hints import hint_frameworks
from clrscope.handlers.present.mermaid import Graph
from clrscope.handlers.present.scope_notes import listing_note
from clrscope.handlers.present.type_shapes import generic_parameter_shape, type_info, type_summary
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import all_interfaces, base_chain, derives_from
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_NESTED_CHARS_PER_BASE = 2_000
_UNKNOWN_KIND = 9
_MAX_DERIVED_LISTED = 150
_NOT_SEARCHED = "Derived types were not searched for. Pass additionalAssemblies; this assembly's own path is enough."


def get_types_from_assembly(request: GetTypesFromAssemblyRequest, call: Call) -> GetTypesFromAssemblyResult:
    assemblies = subjects_of(scope_given(request, call), call)
    assembly = assemblies[0].scope.primary
    forwarded = [name for name in assembly.module.forwarders.values() if len(name.path) == 1]

    def render(item: TypeDef | TypeName) -> TypeSummary | TypeInfo | ForwardedType:
        if isinstance(item, TypeName):
            return _forwarded_type(item, assembly.exported_type(item))
        call.link(item.assembly.path, item.name.full)
        return type_info(item) if request.projection == "full" else type_summary(item)

    # A facade is all forwarders. Elsewhere they are leftovers, and are only counted.
    listed: Sequence[TypeDef | TypeName] = [each for one in assemblies for each in one.public_types] or forwarded
    page = paginate(call, listed, render)
    return GetTypesFromAssemblyResult(
        assembly_path=str(assembly.path),
        projection=request.projection,
        total_type_count=page.total,
        returned_type_count=len(page.items),
        next_token=page.next_token,
        types=page.items,
        forwarded_type_count=len(forwarded) or None,
        note=listing_note(assemblies),
    )


def _forwarded_type(name: TypeName, target: TypeDef | None) -> ForwardedType:
    unknown = TypeSummary(full_name=name.full, namespace=name.namespace or None, kind=_UNKNOWN_KIND)
    return ForwardedType(**(type_summary(target) if target else unknown).to_keys(), forwarded_to=name.assembly or "")


def get_type_info(request: GetTypeInfoRequest, call: Call) -> TypeInfo:
    definition = type_of(request, call)
    if any(not each.is_compiler_made for each in definition.nested):
        call.hint("get_nested_types")
    if definition.type_parameters:
        call.hint("get_generic_type_info")
    info = type_info(definition)  # First, since it opens the assemblies of the bases, which may name a framework.
    hint_frameworks(call, definition.assembly.scope, lambda: [definition])
    return info


def get_type_hierarchy(request: GetTypeHierarchyRequest, call: Call) -> Hierarchy | HierarchyDiagram:
    definition = type_of(request, call)
    derived = _derived_types(definition, call) if not definition.assembly.scope.is_alone else None
    note = _NOT_SEARCHED if derived is None else None
    if request.format == "mermaid":
        graph = Graph(request.max_nodes)
        return HierarchyDiagram(
            type_name=name_of(definition),
            format="mermaid",
            diagram=class_diagram(definition, derived or (), graph),
            node_count=len(graph.ids),
            edge_count=len(graph.edges),
            truncated=graph.is_truncated,
            note=graph.truncation_note or note,
        )
    if derived and len(derived) > _MAX_DERIVED_LISTED:
        note = f"{_MAX_DERIVED_LISTED} of {len(derived)} derived types. find_implementations_of pages through all."
    kind: Literal["interface", "baseType"] = "interface" if definition.is_interface else "baseType"
    chain = base_chain(definition)
    return Hierarchy(
        type_name=name_of(definition),
        inheritance_chain=[full_name(base.type) for base in chain],
        all_interfaces=[full_name(each.type) for each in all_interfaces(definition)],
        base_types=[type_info(base.definition, _NESTED_CHARS_PER_BASE) for base in chain if base.definition],
        derived_types=None
        if derived is None
        else [
            DerivedType(
                type_full_name=name_of(each),
                assembly_path=str(each.assembly.path),
                kind=kind,
                obsolete=obsolete_mark_with_owners(each),
            )
            for each in derived[:_MAX_DERIVED_LISTED]
        ],
        note=note,
    )


def _derived_types(definition: TypeDef, call: Call) -> list[TypeDef]:
    """Public ones, and all those of the user's projects."""
    derived, scope = [], definition.assembly.scope
    for assembly in scan(scope, call):
        try:
            is_project = isinstance(scope, WorkspaceScope) and assembly.path in scope.projects
            types = filter(is_user_type, assembly.types) if is_project else assembly.public_types
            derived += [each for each in types if derives_from(each, definition.name)]
        except MalformedError as error:
            report_unreadable(call, assembly.path, error.message)
    return derived


def get_generic_type_info(request: GetGenericTypeInfoRequest, call: Call) -> GetGenericTypeInfoResult:
    definition = type_of(request, call)
    parameters = definition.type_parameters
    return GetGenericTypeInfoResult(
        type_name=name_of(definition),
        is_generic_type_definition=bool(parameters),
        is_constructed_generic_type=False,
        generic_parameters=[generic_parameter_shape(each) for each in parameters],
        generic_arguments=[each.name for each in parameters],
        parameter_variances=[each.variance for each in parameters],
        note=None if parameters else "The type is not generic.",
    )


def get_nested_types(request: GetNestedTypesRequest, call: Call) -> GetNestedTypesResult:
    definition = type_of(request, call)
    page = paginate(call, definition.nested, type_info)
    return GetNestedTypesResult(
        type_name=name_of(definition),
        nested_type_count=page.total,
        nested=page.items,
        next_token=page.next_token,
    )
