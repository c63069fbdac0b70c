"""Every ASP.NET Core endpoint of a scope."""

from collections.abc import Iterator

from clrscope.handlers.analysis.patterns.controllers import controller_endpoints
from clrscope.handlers.analysis.patterns.minimal_apis import MinimalApis
from clrscope.handlers.analysis.patterns.routes import ROOT, Endpoint, Route
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.values.tracer import Tracer, is_framework
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.cross_references import member_references_named
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.scope import Scope

_OTHER_MAPPERS = (
    "MapBlazorHub",
    "MapConnectionHandler",
    "MapFallbackToController",
    "MapFallbackToFile",
    "MapFallbackToPage",
    "MapGrpcService",
    "MapHealthChecks",
    "MapHub",
    "MapIdentityApi",
    "MapOpenApi",
    "MapRazorComponents",
    "MapRazorPages",
    "MapStaticAssets",
)
_CONVENTION_TYPES = (b"RouteTokenTransformerConvention\0", b"AttributeRouteModel\0")


class EndpointFinder:
    def __init__(self, scope: Scope, search: Search) -> None:
        self._scope = scope
        self._search = search
        self._minimal_apis = MinimalApis(Tracer(scope, search.monitor), search)
        self.unlisted_mappers: set[str] = set()
        """Calls that were seen, and that add endpoints of their own."""
        self.has_conventions = False
        """Whether code was seen that rewrites controller routes as the application starts."""

    def in_assembly(self, assembly: Assembly) -> Iterator[Endpoint]:
        """Controller actions, then minimal APIs in the order of their code."""
        return filter(self.admit, self.candidates(assembly))

    def admit(self, endpoint: Endpoint) -> bool:
        """MVC serves only public, top-level controllers. The search may ask for the others too."""
        controller = endpoint.controller
        is_shown = controller is None or self._search.non_public or (controller.is_public and not controller.enclosing)
        self._search.has_hidden |= not is_shown
        return is_shown

    def candidates(self, assembly: Assembly) -> Iterator[Endpoint]:
        """Before `admit`."""
        if is_framework(assembly):
            return
        module = assembly.module
        self.unlisted_mappers.update(map(module.name, member_references_named(module, _OTHER_MAPPERS)))
        self.has_conventions |= any(name in module.heaps.strings for name in _CONVENTION_TYPES)
        for endpoint in controller_endpoints(assembly, self._search):
            yield from dict.fromkeys(endpoint._replace(route=each.then(endpoint.route)) for each in self._prefixes)
        yield from self._minimal_apis.endpoints(assembly)

    @lazy
    def _prefixes(self) -> list[Route]:
        """MapControllers can be called on a group."""
        found: list[Route] = []
        for path in self._scope.paths:
            with falling_back(ToolError):  # The scan names it.
                found += self._minimal_apis.controller_prefixes(self._scope.open(path))
        return found or [ROOT]
