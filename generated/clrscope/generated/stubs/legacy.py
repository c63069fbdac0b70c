# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.legacy must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.legacy import (
    AnalyzeTypeRequest,
    AnalyzeTypeResult,
    GetAllTypeMembersRequest,
    GetAllTypeMembersResult,
    GetTypeConstructorsRequest,
    GetTypeConstructorsResult,
    GetTypeEventsRequest,
    GetTypeEventsResult,
    GetTypeFieldsRequest,
    GetTypeFieldsResult,
    GetTypeMethodsRequest,
    GetTypeMethodsResult,
    GetTypePropertiesRequest,
    GetTypePropertiesResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import legacy as handlers

get_type_methods: Callable[[GetTypeMethodsRequest, Call], GetTypeMethodsResult] = handlers.get_type_methods
get_type_properties: Callable[[GetTypePropertiesRequest, Call], GetTypePropertiesResult] = handlers.get_type_properties
get_type_fields: Callable[[GetTypeFieldsRequest, Call], GetTypeFieldsResult] = handlers.get_type_fields
get_type_events: Callable[[GetTypeEventsRequest, Call], GetTypeEventsResult] = handlers.get_type_events
get_type_constructors: Callable[[GetTypeConstructorsRequest, Call], GetTypeConstructorsResult] = (
    handlers.get_type_constructors
)
get_all_type_members: Callable[[GetAllTypeMembersRequest, Call], GetAllTypeMembersResult] = (
    handlers.get_all_type_members
)
analyze_type: Callable[[AnalyzeTypeRequest, Call], AnalyzeTypeResult] = handlers.analyze_type

BINDINGS = {
    "get_type_methods": Binding(GetTypeMethodsRequest, get_type_methods),
    "get_type_properties": Binding(GetTypePropertiesRequest, get_type_properties),
    "get_type_fields": Binding(GetTypeFieldsRequest, get_type_fields),
    "get_type_events": Binding(GetTypeEventsRequest, get_type_events),
    "get_type_constructors": Binding(GetTypeConstructorsRequest, get_type_constructors),
    "get_all_type_members": Binding(GetAllTypeMembersRequest, get_all_type_members),
    "analyze_type": Binding(AnalyzeTypeRequest, analyze_type),
}
