"""The topics of describe_workspace that are read from the builds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from clrscope.generated.models.workspace import DescribeWorkspaceRequest
from clrscope.handlers.analysis.il.user_code import is_moved_code, user_method
from clrscope.handlers.analysis.patterns.endpoints import EndpointFinder
from clrscope.handlers.analysis.patterns.entities import EntitySet, entity_sets_in
from clrscope.handlers.analysis.patterns.message_handlers import MessageHandler, handlers_in
from clrscope.handlers.analysis.patterns.routes import Endpoint
from clrscope.handlers.analysis.patterns.services import Registration, registrations_in, unlisted_helpers
from clrscope.handlers.analysis.patterns.tests import tests_in
from clrscope.handlers.analysis.search.searching import Holder, Search
from clrscope.handlers.analysis.usages.starts import route_text
from clrscope.handlers.analysis.usages.unused import find_unused
from clrscope.handlers.analysis.values.tracer import Tracer
from clrscope.handlers.calls.call import Call
from clrscope.handlers.metadata.typesigs import TypeSig
from clrscope.handlers.present.compact import Entry, Section
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.scope_notes import users_note
from clrscope.handlers.present.searches import report_all_unreadable, search_scope
from clrscope.handlers.tools.workspace.places import Places, holder_name, source_order
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import type_keywords
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

T = TypeVar("T")

_MAX_TESTS_NAMED = 40
_UNSEEN = (
    "Not seen: reflection, dynamic, nameof, XAML, configuration files and code that `#if` left out. Never listed: "
    "constants, enums, public properties and constructors of used types, and what frameworks find by attribute or base."
)


class Topic(NamedTuple):
    sections: list[Section]
    note: str | None = None


class CodeTopics:
    def __init__(self, scope: Scope, call: Call) -> None:
        self._scope = scope
        self._call = call
        self._search = Search(call.monitor, non_public=True)
        self._places = Places(call)

    def topic(self, name: str) -> Topic:
        topics = (self.endpoints, self.services, self.entities, self.handlers, self.tests, self.unused)
        return next(each for each in topics if each.__name__ == name)()

    def _find(self, find: Callable[[Assembly], Iterable[T]]) -> list[T]:
        return search_scope(self._call, self._scope, self._search, find)

    def endpoints(self) -> Topic:
        served = Search(self._call.monitor, non_public=False, unreadable=self._search.unreadable)
        finder = EndpointFinder(self._scope, served)
        found = [each for each in self._find(finder.in_assembly) if each.kind != "minimalApiGroup"]

        def line(endpoint: Endpoint) -> Entry:
            handler, site = endpoint.handler, endpoint.site
            name = f" {holder_name(handler)}" if handler and not is_moved_code(handler) else ""
            holder = site.user_method if site else handler and user_method(handler)
            return (
                self._places.entry(route_text(endpoint) + name, holder, site) if holder else Entry(route_text(endpoint))
            )

        unlisted = ", ".join(sorted(finder.unlisted_mappers))
        note = joined(
            f"The endpoints that these calls add are not listed: {unlisted}." if unlisted else None,
            "MVC conventions in this code may change controller routes at startup." if finder.has_conventions else None,
        )
        return Topic([Section("endpoints", found, line)], note)

    def services(self) -> Topic:
        tracer = Tracer(self._scope, self._call.monitor)
        found = self._find(lambda assembly: registrations_in(assembly, tracer, self._search))

        def line(each: Registration) -> Entry:
            made = each.implementation or each.created
            source = _type_name(made) if made else each.kind
            words = [
                each.lifetime or "?",
                _type_name(each.service),
                "" if made == each.service and made else f"= {source}",
            ]
            key = f" [key {each.key}]" if each.key is not None else " [keyed]" if each.is_keyed else ""
            return self._places.entry(" ".join(filter(None, words)) + key, each.site.user_method, each.site)

        helpers = ", ".join(sorted(set(self._find(unlisted_helpers))))
        return Topic(
            [Section("registrations", found, line)],
            f"What these calls register is not listed: {helpers}." if helpers else None,
        )

    def entities(self) -> Topic:
        def line(each: EntitySet) -> Entry:
            text = f"DbSet<{type_text(each.entity)}> {holder_name(each.context)}.{each.property.name}"
            return self._places.entry(text, each.property)

        found = self._find(lambda assembly: entity_sets_in(assembly, self._search))
        return Topic(
            [Section("entities", found, line)],
            "Only DbSet properties are listed, not entities that OnModelCreating alone adds.",
        )

    def handlers(self) -> Topic:
        def line(each: MessageHandler) -> Entry:
            response = f" -> {type_text(each.response)}" if each.response else ""
            return self._places.entry(
                f"{holder_name(each.handler)}: {each.kind} {type_text(each.message)}{response}", each.handler
            )

        found = self._find(lambda assembly: handlers_in(assembly, self._search))
        return Topic([Section("handlers", found, line)], None if found else "Those of MediatR and Mediator are known.")

    def tests(self) -> Topic:
        by_class: dict[TypeDef, list[str]] = defaultdict(list)
        for each in self._find(tests_in):
            by_class[each.declaring_type].append(each.name)
        total = sum(map(len, by_class.values()))
        asked = self._call.given(DescribeWorkspaceRequest)
        if total > _MAX_TESTS_NAMED and not (asked and asked.contains):
            section = Section(
                "classes",
                list(by_class),
                lambda each: f"{each.name.full}: {len(by_class[each])}",
                f"{total} test methods, by class:",
            )
            return Topic([section], "contains lists the methods of a class.")
        named = [(definition, name) for definition, names in by_class.items() for name in names]
        return Topic([Section("tests", named, lambda each: Entry(f"  {each[1]}", each[0].name.full))])

    def unused(self) -> Topic:
        assemblies = self._find(lambda assembly: [assembly])
        projects = self._scope.projects if isinstance(self._scope, WorkspaceScope) else {}
        closed = {path for path, each in projects.items() if each.is_program or each.is_test}
        found = find_unused(assemblies, [each for each in assemblies if each.path not in closed], self._search)
        report_all_unreadable(self._call, self._search.unreadable)

        def line(holder: Holder) -> Entry:
            keywords = f"{type_keywords(holder)} " if isinstance(holder, TypeDef) else ""
            return self._places.entry(keywords + holder_name(holder, with_parameters=True), holder)

        exposed = "In a library's public API or used only by it, so other repositories may need it:"
        sections = [
            Section("unreached", sorted(found.hidden, key=source_order), line, "Nothing reaches:"),
            Section("in or behind a public API", sorted(found.exposed, key=source_order), line, exposed),
        ]
        return Topic(sections, joined(users_note(self._scope, self._call), _UNSEEN))


def _type_name(signature: TypeSig | None) -> str:
    return type_text(signature) if signature else "?"
