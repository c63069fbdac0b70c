# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    CaseArguments,
    MoreAssembliesArguments,
    NonPublicArguments,
    PageArguments,
    ProjectionArguments,
    ScanPage,
    SourcePosition,
)


class EndpointFilters(Model):
    route_contains: Annotated[str | None, Field(alias="routeContains")]
    http_method: Annotated[str | None, Field(alias="httpMethod")]
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")]


class EndpointSummary(Model):
    kind: Literal["controller", "minimalApi", "minimalApiGroup"]
    http_methods: Annotated[list[str] | None, Field(alias="httpMethods")]
    route: str | None
    route_end: Annotated[str | None, Field(alias="routeEnd")] = None
    route_note: Annotated[str | None, Field(alias="routeNote")] = None
    handler: str | None
    if TYPE_CHECKING:

        def to_keys(self) -> EndpointSummaryKeys: ...


class RegistrationFilters(Model):
    service_type: Annotated[str | None, Field(alias="serviceType")]
    implementation_type: Annotated[str | None, Field(alias="implementationType")]
    lifetime: str | None
    case_sensitive: Annotated[bool, Field(alias="caseSensitive")]


class RegistrationSummary(Model):
    """
    Null stands for what is only known at run time.
    """

    lifetime: str | None
    service: str | None
    implementation: str | None
    created_type: Annotated[str | None, Field(alias="createdType")] = None
    service_key: Annotated[str | int | None, Field(alias="serviceKey")] = None
    registered_in: Annotated[str, Field(alias="registeredIn")]
    if TYPE_CHECKING:

        def to_keys(self) -> RegistrationSummaryKeys: ...


class EntitySetFilters(Model):
    context_type: Annotated[str | None, Field(alias="contextType")]
    entity_type: Annotated[str | None, Field(alias="entityType")]
    case_sensitive: Annotated[bool, Field(alias="caseSensitive")]
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")]


class EntitySetItem(Model):
    context: str
    property: str
    entity: str
    assembly_path: Annotated[str | None, Field(alias="assemblyPath")] = None


class MessageHandlerFilters(Model):
    message_type: Annotated[str | None, Field(alias="messageType")]
    kind: str | None
    case_sensitive: Annotated[bool, Field(alias="caseSensitive")]
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")]


class MessageHandlerItem(Model):
    kind: Literal["request", "notification", "stream", "behavior"]
    handler: str
    message: str
    response: str | None
    assembly_path: Annotated[str | None, Field(alias="assemblyPath")] = None
    interface: str | None = None


class PatternArguments(AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments):
    pass


class EndpointDetail(EndpointSummary, SourcePosition):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    handler_type: Annotated[str | None, Field(alias="handlerType")]
    handler_method: Annotated[str | None, Field(alias="handlerMethod")]
    registered_in: Annotated[str | None, Field(alias="registeredIn")]
    if TYPE_CHECKING:

        def to_keys(self) -> EndpointDetailKeys: ...


class RegistrationDetail(RegistrationSummary, SourcePosition):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    registration_method: Annotated[str, Field(alias="registrationMethod")]
    registration_kind: Annotated[Literal["type", "factory", "instance"], Field(alias="registrationKind")]
    is_try_add: Annotated[bool, Field(alias="isTryAdd")]
    is_keyed: Annotated[bool, Field(alias="isKeyed")]
    if TYPE_CHECKING:

        def to_keys(self) -> RegistrationDetailKeys: ...


class FindEndpointsRequest(PatternArguments, NonPublicArguments):
    route_contains: Annotated[str | None, Field(alias="routeContains")] = None
    http_method: Annotated[str | None, Field(alias="httpMethod")] = None


class FindEndpointsResult(ScanPage):
    filters: EndpointFilters
    results: list[EndpointDetail | EndpointSummary]
    if TYPE_CHECKING:

        def to_keys(self) -> FindEndpointsResultKeys: ...


class FindServiceRegistrationsRequest(PatternArguments, CaseArguments):
    service_type: Annotated[str | None, Field(alias="serviceType")] = None
    implementation_type: Annotated[str | None, Field(alias="implementationType")] = None
    lifetime: Literal["singleton", "scoped", "transient"] | None = None


class FindServiceRegistrationsResult(ScanPage):
    filters: RegistrationFilters
    results: list[RegistrationDetail | RegistrationSummary]
    if TYPE_CHECKING:

        def to_keys(self) -> FindServiceRegistrationsResultKeys: ...


class FindEfEntitiesRequest(PatternArguments, CaseArguments, NonPublicArguments):
    context_type: Annotated[str | None, Field(alias="contextType")] = None
    entity_type: Annotated[str | None, Field(alias="entityType")] = None


class FindEfEntitiesResult(ScanPage):
    filters: EntitySetFilters
    results: list[EntitySetItem]
    if TYPE_CHECKING:

        def to_keys(self) -> FindEfEntitiesResultKeys: ...


class FindHandlersRequest(PatternArguments, CaseArguments, NonPublicArguments):
    message_type: Annotated[str | None, Field(alias="messageType")] = None
    kind: Literal["request", "notification", "stream", "behavior"] | None = None


class FindHandlersResult(ScanPage):
    filters: MessageHandlerFilters
    results: list[MessageHandlerItem]
    if TYPE_CHECKING:

        def to_keys(self) -> FindHandlersResultKeys: ...


if TYPE_CHECKING:
    from .shared import Pagination

    class FindHandlersResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        filters: MessageHandlerFilters
        results: list[MessageHandlerItem]

    class FindEfEntitiesResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        filters: EntitySetFilters
        results: list[EntitySetItem]

    class FindServiceRegistrationsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        filters: RegistrationFilters
        results: list[RegistrationDetail | RegistrationSummary]

    class FindEndpointsResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        filters: EndpointFilters
        results: list[EndpointDetail | EndpointSummary]

    class RegistrationDetailKeys(TypedDict):
        lifetime: str | None
        service: str | None
        implementation: str | None
        created_type: str | None
        service_key: str | int | None
        registered_in: str
        file: str | None
        line: int | None
        assembly_path: str
        registration_method: str
        registration_kind: Literal["type", "factory", "instance"]
        is_try_add: bool
        is_keyed: bool

    class EndpointDetailKeys(TypedDict):
        kind: Literal["controller", "minimalApi", "minimalApiGroup"]
        http_methods: list[str] | None
        route: str | None
        route_end: str | None
        route_note: str | None
        handler: str | None
        file: str | None
        line: int | None
        assembly_path: str
        handler_type: str | None
        handler_method: str | None
        registered_in: str | None

    class RegistrationSummaryKeys(TypedDict):
        lifetime: str | None
        service: str | None
        implementation: str | None
        created_type: str | None
        service_key: str | int | None
        registered_in: str

    class EndpointSummaryKeys(TypedDict):
        kind: Literal["controller", "minimalApi", "minimalApiGroup"]
        http_methods: list[str] | None
        route: str | None
        route_end: str | None
        route_note: str | None
        handler: str | None
