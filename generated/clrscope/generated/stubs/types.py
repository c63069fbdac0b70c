# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.types must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.shared import TypeInfo
from clrscope.generated.models.types import (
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
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import types as handlers

get_types_from_assembly: Callable[[GetTypesFromAssemblyRequest, Call], GetTypesFromAssemblyResult] = (
    handlers.get_types_from_assembly
)
get_type_info: Callable[[GetTypeInfoRequest, Call], TypeInfo] = handlers.get_type_info
get_type_hierarchy: Callable[[GetTypeHierarchyRequest, Call], Hierarchy | HierarchyDiagram] = (
    handlers.get_type_hierarchy
)
get_generic_type_info: Callable[[GetGenericTypeInfoRequest, Call], GetGenericTypeInfoResult] = (
    handlers.get_generic_type_info
)
get_nested_types: Callable[[GetNestedTypesRequest, Call], GetNestedTypesResult] = handlers.get_nested_types

BINDINGS = {
    "get_types_from_assembly": Binding(GetTypesFromAssemblyRequest, get_types_from_assembly),
    "get_type_info": Binding(GetTypeInfoRequest, get_type_info),
    "get_type_hierarchy": Binding(GetTypeHierarchyRequest, get_type_hierarchy),
    "get_generic_type_info": Binding(GetGenericTypeInfoRequest, get_generic_type_info),
    "get_nested_types": Binding(GetNestedTypesRequest, get_nested_types),
}
