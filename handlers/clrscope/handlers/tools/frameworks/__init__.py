"""Handlers of specs/tools/frameworks.yaml."""

from collections.abc import Callable, Iterator, Sequence

from clrscope.generated.models.frameworks import (
    EndpointFilters,
    EntitySetFilters,
    EntitySetItem,
    FindEfEntitiesRequest,
    FindEfEntitiesResult,
    FindEndpointsRequest,
    FindEndpointsResult,
    FindHandlersRequest,
    FindHandlersResult,
    FindServiceRegistrationsRequest,
    FindServiceRegistrationsResult,
    MessageHandlerFilters,
    MessageHandlerItem,
    RegistrationFilters,
)
from clrscope.handlers.analysis.patterns.endpoints import EndpointFinder
from clrscope.handlers.analysis.patterns.entities import EntitySet, entity_sets_in
from clrscope.handlers.analysis.patterns.message_handlers import MessageHandler, handlers_in
from clrscope.handlers.analysis.patterns.routes import Endpoint
from clrscope.handlers.analysis.patterns.services import (
    Registration,
    registering_assemblies,
    registrations_in,
    unlisted_helpers,
)
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.analysis.values.tracer import Tracer
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import is_case_sensitive, report_state, scope_given
from clrscope.handlers.metadata.typesigs import TypeSig
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.scope_notes import no_code_note, searched_note
from clrscope.handlers.present.searches import hidden_note, linked_name, scope_keys, search_scope
from clrscope.handlers.resolve.assemblies import open_scope
from clrscope.handlers.tools.frameworks.shapes import endpoint_shape, optional_name, registration_shape
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope


def _type_filter(
    text: str | None, scope: Scope, call: Call, *, with_open_generics: bool = False
) -> Callable[[TypeSig | None], bool]:
    """With open generics, `IStore<Order>` also takes `IStore<>`, which is what a container would give for it."""
    if not text or not text.strip():
        return lambda _: True
    pattern = TypePattern(text, scope, case_sensitive=is_case_sensitive(call))
    matches = pattern.may_match if with_open_generics else pattern.matches
    return lambda signature: signature is not None and matches(signature)


def _empty_note(
    what: str, found: Sequence[object], shown: Sequence[object], scope: Scope, search: Search, call: Call
) -> str | None:
    if shown or search.has_hidden:
        return hidden_note(search)
    outcome = f"None of the {len(found)} {what} fits the filters." if found else f"No {what} were found."
    return joined(outcome, searched_note(scope, call))


def find_endpoints(request: FindEndpointsRequest, call: Call) -> FindEndpointsResult:
    scope, search = scope_given(request, call), Search(call.monitor, request.include_non_public)
    finder = EndpointFinder(scope, search)
    found = search_scope(call, scope, search, finder.candidates)
    part, verb = (request.route_contains or "").strip().lower(), (request.http_method or "").strip().upper()

    def is_wanted(endpoint: Endpoint) -> bool:
        # A controller's route has no leading slash, and the same path in a request has.
        route = "" if endpoint.route.text is None else f"/{endpoint.route.text.lower().removeprefix('/')}"
        answers = endpoint.kind != "minimalApiGroup" and (not endpoint.http_methods or verb in endpoint.http_methods)
        return part in route and (not verb or answers)

    shown = [each for each in found if is_wanted(each) and finder.admit(each)]
    page = paginate(call, shown, lambda each: endpoint_shape(call, each, request.projection == "full"))
    unknown = sum(each.route.text is None for each in found) if part else 0
    unlisted = ", ".join(sorted(finder.unlisted_mappers))
    return FindEndpointsResult(
        filters=EndpointFilters(
            route_contains=request.route_contains,
            http_method=request.http_method,
            include_non_public=request.include_non_public,
        ),
        projection=request.projection,
        results=page.items,
        note=joined(
            no_code_note(scope) or _empty_note("endpoints", found, shown, scope, search, call),
            f"routeContains left out {unknown} whose route is not known." if unknown else None,
            f"The endpoints that these calls add are not listed: {unlisted}." if unlisted else None,
            "MVC conventions in this code may change controller routes at startup." if finder.has_conventions else None,
        ),
        **scope_keys(scope),
        **page.paged(),
    )


def _with_registering(scope: Scope, call: Call) -> Scope:
    """What an application registers through its own libraries, as by `services.AddInfra()`, is its own too."""
    more = [] if isinstance(scope, WorkspaceScope) else registering_assemblies(scope)
    if more:
        scope = open_scope(call, scope.primary.path, [*scope.additional, *more])
        report_state(call, scope)
    return scope


def find_service_registrations(request: FindServiceRegistrationsRequest, call: Call) -> FindServiceRegistrationsResult:
    scope, search = _with_registering(scope_given(request, call), call), Search(call.monitor, non_public=True)
    is_service = _type_filter(request.service_type, scope, call, with_open_generics=True)
    is_implementation = _type_filter(request.implementation_type, scope, call, with_open_generics=True)
    tracer = Tracer(scope, call.monitor)
    helpers: set[str] = set()

    def find(assembly: Assembly) -> Iterator[Registration]:
        helpers.update(unlisted_helpers(assembly))
        return registrations_in(assembly, tracer, search)

    found = search_scope(call, scope, search, find)
    shown = [
        each
        for each in found
        if is_service(each.service)
        and is_implementation(each.implementation or each.created)
        and request.lifetime in (None, each.lifetime)
    ]
    page = paginate(call, shown, lambda each: registration_shape(call, each, request.projection == "full"))
    unknown = sum(each.service is None for each in found) if request.service_type else 0
    return FindServiceRegistrationsResult(
        filters=RegistrationFilters(
            service_type=request.service_type,
            implementation_type=request.implementation_type,
            lifetime=request.lifetime,
            case_sensitive=request.case_sensitive,
        ),
        projection=request.projection,
        results=page.items,
        note=joined(
            no_code_note(scope) or _empty_note("registrations", found, shown, scope, search, call),
            f"serviceType left out {unknown} whose service is only known at run time." if unknown else None,
            f"What these calls register is not listed: {', '.join(sorted(helpers))}." if helpers else None,
        ),
        **scope_keys(scope),
        **page.paged(),
    )


def find_ef_entities(request: FindEfEntitiesRequest, call: Call) -> FindEfEntitiesResult:
    scope, search = scope_given(request, call), Search(call.monitor, request.include_non_public)
    is_context, is_entity = (_type_filter(text, scope, call) for text in (request.context_type, request.entity_type))
    found = search_scope(call, scope, search, lambda assembly: entity_sets_in(assembly, search))
    wanted = (each for each in found if is_context(each.context.signature) and is_entity(each.entity))
    shown = [each for each in wanted if search.admit(each.context) and search.admit(each.property)]

    def shape(each: EntitySet) -> EntitySetItem:
        return EntitySetItem(
            context=linked_name(call, each.context),
            property=each.property.name,
            entity=full_name(each.entity),
            assembly_path=str(each.context.assembly.path) if request.projection == "full" else None,
        )

    page = paginate(call, shown, shape)
    return FindEfEntitiesResult(
        filters=EntitySetFilters(
            context_type=request.context_type,
            entity_type=request.entity_type,
            case_sensitive=request.case_sensitive,
            include_non_public=request.include_non_public,
        ),
        projection=request.projection,
        results=page.items,
        note=_empty_note("DbSet properties", found, shown, scope, search, call),
        **scope_keys(scope),
        **page.paged(),
    )


def find_handlers(request: FindHandlersRequest, call: Call) -> FindHandlersResult:
    scope, search = scope_given(request, call), Search(call.monitor, request.include_non_public)
    is_message, is_full = _type_filter(request.message_type, scope, call), request.projection == "full"
    found = search_scope(call, scope, search, lambda assembly: handlers_in(assembly, search))
    wanted = (each for each in found if request.kind in (None, each.kind) and is_message(each.message))
    shown = [each for each in wanted if search.admit(each.handler)]

    def shape(each: MessageHandler) -> MessageHandlerItem:
        return MessageHandlerItem(
            kind=each.kind,
            handler=linked_name(call, each.handler),
            message=full_name(each.message),
            response=optional_name(each.response),
            assembly_path=str(each.handler.assembly.path) if is_full else None,
            interface=full_name(each.interface) if is_full else None,
        )

    page = paginate(call, shown, shape)
    return FindHandlersResult(
        filters=MessageHandlerFilters(
            message_type=request.message_type,
            kind=request.kind,
            case_sensitive=request.case_sensitive,
            include_non_public=request.include_non_public,
        ),
        projection=request.projection,
        results=page.items,
        note=_empty_note("handlers", found, shown, scope, search, call),
        **scope_keys(scope),
        **page.paged(),
    )
