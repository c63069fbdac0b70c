"""The methods at which a run begins, since a framework or the runtime calls them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.il.user_code import is_moved_code, parts_of
from clrscope.handlers.analysis.patterns.endpoints import EndpointFinder
from clrscope.handlers.analysis.patterns.message_handlers import MessageHandler, handlers_in
from clrscope.handlers.analysis.patterns.routes import Endpoint
from clrscope.handlers.analysis.patterns.tests import is_test
from clrscope.handlers.analysis.search.inheritance import implementations_in
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS

StartKind = Literal["endpoint", "handler", "entry point", "test"]

_HOSTED_SERVICE = "Microsoft.Extensions.Hosting.IHostedService"
_HOSTED_METHODS = ("ExecuteAsync", "StartAsync", "StopAsync")


class Start(NamedTuple):
    kind: StartKind
    label: str
    """Such as `GET /orders/{id}`."""
    message: TypeDef | None = None
    """For a handler, the type whose sending calls it."""


def route_text(endpoint: Endpoint) -> str:
    verbs = "?" if endpoint.http_methods is None else ",".join(endpoint.http_methods) or "ANY"
    route = endpoint.route
    if route.text is None:
        return f"{verbs} (route not known)"
    return f"{verbs} {'…' if route.problem else ''}/{route.text.removeprefix('/')}"


def is_entry_point(method: MethodDef) -> bool:
    return method.is_static and method.name in ("Main", TOP_LEVEL_STATEMENTS, "main@")


class Starts:
    def __init__(self, scope: Scope, search: Search) -> None:
        self._scope = scope
        self._search = search
        self._found: dict[MethodDef, list[Start]] | None = None

    def at(self, method: MethodDef) -> list[Start]:
        """`method` may be a lambda, or a state machine's step, in which case only its being an endpoint counts."""
        if self._found is None:
            self._found = {}
            for handler, start in self._declared():
                for part in parts_of(handler) if is_moved_code(handler) else [handler]:
                    self._found.setdefault(part, []).append(start)
        if method in self._found or is_moved_code(method):
            return list(dict.fromkeys(self._found.get(method, ())))
        if is_entry_point(method):
            return [Start("entry point", f"entry point of {method.assembly.name}")]
        if method.name in _HOSTED_METHODS and any(
            each.type.name.full == _HOSTED_SERVICE for each in supertypes(method.declaring_type)
        ):
            return [Start("entry point", "hosted service")]
        return [Start("test", "test")] if is_test(method) else []

    def _declared(self) -> Iterator[tuple[MethodDef, Start]]:
        finder = EndpointFinder(self._scope, Search(self._search.monitor, non_public=False))
        for assembly in self._scope.assemblies:
            names = assembly.module.heaps.strings
            with self._search.surviving(assembly):
                for each in finder.in_assembly(assembly) if b"Microsoft.AspNetCore" in names else ():
                    if each.handler:
                        yield each.handler, Start("endpoint", route_text(each))
                for handler in handlers_in(assembly, self._search) if b"Mediat" in names else ():
                    yield from _handling(assembly, handler)


def _handling(assembly: Assembly, handler: MessageHandler) -> Iterator[tuple[MethodDef, Start]]:
    start = Start("handler", f"handles {type_text(handler.message)}", assembly.resolve(handler.message))
    if interface := assembly.resolve(handler.interface):
        methods = [each for declared in interface.methods for each in implementations_in(handler.handler, declared)]
    else:
        methods = [each for each in handler.handler.methods if each.name.endswith("Handle")]
    for method in methods:
        # One class may handle several messages, each with an overload of its own.
        if len(methods) == 1 or any(each.type == handler.message for each in method.parameters):
            yield method, start
