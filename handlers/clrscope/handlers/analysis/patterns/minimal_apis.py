"""Endpoints that code maps with MapGet, MapGroup and the like."""

import re
from collections.abc import Iterator
from typing import TypeGuard

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.patterns.calls import method_tokens, read_calls
from clrscope.handlers.analysis.patterns.routes import ROOT, Endpoint, Route
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.values.flow import CALLS
from clrscope.handlers.analysis.values.known_values import Function, Literal, Step, Unknown, Value
from clrscope.handlers.analysis.values.library_calls import elements, parent_name
from clrscope.handlers.analysis.values.tracer import Tracer
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.typesigs import GenericParameter, is_named
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MethodDef

_BUILDER = "Microsoft.AspNetCore.Builder"
_OWNERS = (f"{_BUILDER}.EndpointRouteBuilderExtensions", f"{_BUILDER}.FallbackEndpointRouteBuilderExtensions")
_VERBS = ("MapGet", "MapPost", "MapPut", "MapDelete", "MapPatch")
_NAMES = (*_VERBS, "Map", "MapMethods", "MapFallback", "MapGroup")
_FALLBACK_PATTERN = "{*path:nonfile}"
_GENERATED_NAMESPACE = "Microsoft.AspNetCore.Http.Generated"
_GENERATED_NAME = re.compile(r"(Map[A-Za-z]*)[0-9]+")

_UNKNOWN_PATTERN = Route(None, "The pattern is only known at run time.")
_UNKNOWN_PREFIX = Route(None, "The builder that it is mapped on could not be followed, and may add a group's prefix.")
_OUTSIDE_PREFIX = Route(
    None, "The builder comes from a caller outside the scanned assemblies, and may add a group's prefix."
)


class MinimalApis:
    def __init__(self, tracer: Tracer, search: Search) -> None:
        self._tracer = tracer
        self._search = search

    def endpoints(self, assembly: Assembly) -> Iterator[Endpoint]:
        tokens = [*method_tokens(assembly, _OWNERS, _NAMES), *_intercepting_tokens(assembly)]
        return read_calls(assembly, tokens, self._tracer, self._search, self._endpoint)

    def controller_prefixes(self, assembly: Assembly) -> Iterator[Route]:
        """Of each builder that MapControllers is called on."""
        tokens = method_tokens(assembly, [f"{_BUILDER}.ControllerEndpointRouteBuilderExtensions"], ["MapControllers"])
        return read_calls(assembly, tokens, self._tracer, self._search, lambda _, call: self._prefix(call))

    def _endpoint(self, site: Site, call: Step) -> Endpoint:
        name = call.member.name.rstrip("0123456789")
        has_pattern = name != "MapFallback" or len(call.member.signature.parameters) > 2
        route = self._prefix(call).then(self._pattern(call) if has_pattern else Route(_FALLBACK_PATTERN))
        if name == "MapGroup":
            return Endpoint("minimalApiGroup", (), route, None, site=site)
        handler = self._tracer.argument(call, -1)
        method = handler.method if isinstance(handler, Function) else None
        return Endpoint("minimalApi", self._http_methods(name, call), route, method, site=site)

    def _http_methods(self, name: str, call: Step) -> tuple[str, ...] | None:
        if name != "MapMethods":
            return (name.removeprefix("Map").upper(),) if name in _VERBS else ()
        listed = elements(self._tracer, self._tracer.argument(call, 2))
        known = tuple(str(each.value).upper() for each in listed or () if isinstance(each, Literal))
        return known if listed is not None and len(known) == len(listed) else None

    def _pattern(self, call: Step) -> Route:
        value = self._tracer.argument(call, 1)
        if _is_call(value) and value.member.name == "Parse" and parent_name(value.member).endswith("PatternFactory"):
            text = self._tracer.text(value, 0)
        else:
            text = self._tracer.text(call, 1)
        return _UNKNOWN_PATTERN if text is None else Route(text)

    def _prefix(self, call: Step, depth: int = 0) -> Route:
        """Of the builder that is the call's first argument."""
        builder = self._tracer.argument(call, 0)
        if isinstance(builder, Unknown):
            if is_named(builder.type, f"{_BUILDER}.WebApplication") or self._configures_endpoints(builder.parameter_of):
                return ROOT
            return _OUTSIDE_PREFIX if builder.parameter_of else _UNKNOWN_PREFIX
        if not _is_call(builder) or depth > MAX_NESTING:
            return _UNKNOWN_PREFIX
        member, signature = builder.member, builder.member.signature
        if member.name == "MapGroup" and parent_name(member) in _OWNERS:
            return self._prefix(builder, depth + 1).then(self._pattern(builder))
        if is_named(signature.return_type, f"{_BUILDER}.WebApplication"):
            return ROOT
        # `TBuilder WithTags<TBuilder>(this TBuilder builder)` has nothing to return but its argument.
        is_fluent = isinstance(signature.return_type, GenericParameter) and not signature.has_this
        if is_fluent and signature.parameters[:1] == (signature.return_type,):
            return self._prefix(builder, depth + 1)
        is_filter = member.name == "AddEndpointFilter" and parent_name(member).startswith("Microsoft.AspNetCore.")
        return self._prefix(builder, depth + 1) if is_filter else _UNKNOWN_PREFIX

    def _configures_endpoints(self, method: MethodDef | None) -> bool:
        """Whether the method is passed to UseEndpoints, which gives it the application's own builder."""
        if method is None:
            return False
        frames = (self._tracer.step_at(site).frame for site in self._tracer.uses_of(method))
        return any(self._tracer.calls_taking(frame, Function(method), ["UseEndpoints"]) for frame in frames)


def _is_call(value: Value) -> TypeGuard[Step]:
    return isinstance(value, Step) and value.operation in CALLS


def _intercepting_tokens(assembly: Assembly) -> Iterator[int]:
    """With Native AOT, a source generator swaps each call for one to its own MapGet0, MapPost1 and so on."""
    if _GENERATED_NAMESPACE.encode() in assembly.module.heaps.strings:
        for definition in assembly.types:
            for method in definition.methods if definition.name.namespace == _GENERATED_NAMESPACE else ():
                if (match := _GENERATED_NAME.fullmatch(method.name)) and match[1] in _NAMES:
                    yield method.token
