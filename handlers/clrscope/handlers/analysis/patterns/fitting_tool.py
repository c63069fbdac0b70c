"""Which framework tool has more to say about a type, for hints."""

from clrscope.handlers.analysis.patterns.controllers import is_controller
from clrscope.handlers.analysis.patterns.entities import is_context_name
from clrscope.handlers.analysis.patterns.message_handlers import handler_kind
from clrscope.handlers.analysis.patterns.services import NAMESPACE
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import supertypes

_TOOLS = {
    f"{NAMESPACE}.IServiceCollection": "find_service_registrations",
    f"{NAMESPACE}.ServiceDescriptor": "find_service_registrations",
    "Microsoft.AspNetCore.Mvc.ControllerBase": "find_endpoints",
    "Microsoft.AspNetCore.Mvc.Controller": "find_endpoints",
    "Microsoft.AspNetCore.Routing.IEndpointRouteBuilder": "find_endpoints",
    "Microsoft.EntityFrameworkCore.DbSet`1": "find_ef_entities",
}
_MESSAGES = ("IRequest", "INotification", "IStreamRequest", "ICommand", "IQuery")


def framework_tool_for(target: TypeDef | TypeName) -> str | None:
    """A definition is judged with its bases and interfaces. Pass a name where the type's assembly is missing."""
    if isinstance(target, TypeName):
        return _tool_for_name(target)
    names = [target.name, *(each.type.name for each in supertypes(target))]
    return next(filter(None, map(_tool_for_name, names)), "find_endpoints" if is_controller(target) else None)


def _tool_for_name(name: TypeName) -> str | None:
    is_message = name.namespace in ("MediatR", "Mediator") and name.path[-1].partition("`")[0] in _MESSAGES
    if is_message or handler_kind(name):
        return "find_handlers"
    return "find_ef_entities" if is_context_name(name) else _TOOLS.get(name.full)
