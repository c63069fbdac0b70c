# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.frameworks must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.frameworks import (
    FindEfEntitiesRequest,
    FindEfEntitiesResult,
    FindEndpointsRequest,
    FindEndpointsResult,
    FindHandlersRequest,
    FindHandlersResult,
    FindServiceRegistrationsRequest,
    FindServiceRegistrationsResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import frameworks as handlers

find_endpoints: Callable[[FindEndpointsRequest, Call], FindEndpointsResult] = handlers.find_endpoints
find_service_registrations: Callable[[FindServiceRegistrationsRequest, Call], FindServiceRegistrationsResult] = (
    handlers.find_service_registrations
)
find_ef_entities: Callable[[FindEfEntitiesRequest, Call], FindEfEntitiesResult] = handlers.find_ef_entities
find_handlers: Callable[[FindHandlersRequest, Call], FindHandlersResult] = handlers.find_handlers

BINDINGS = {
    "find_endpoints": Binding(FindEndpointsRequest, find_endpoints),
    "find_service_registrations": Binding(FindServiceRegistrationsRequest, find_service_registrations),
    "find_ef_entities": Binding(FindEfEntitiesRequest, find_ef_entities),
    "find_handlers": Binding(FindHandlersRequest, find_handlers),
}
