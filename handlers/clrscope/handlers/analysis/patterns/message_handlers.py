"""Handlers and pipeline behaviors of MediatR, and of Mediator, which has the same interfaces and a few more."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.search.inheritance import subtypes_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import all_interfaces

HandlerKind = Literal["request", "notification", "stream", "behavior"]

_KINDS: dict[str, HandlerKind] = {
    **dict.fromkeys(("IRequestHandler", "ICommandHandler", "IQueryHandler"), "request"),
    **dict.fromkeys(("IStreamRequestHandler", "IStreamCommandHandler", "IStreamQueryHandler"), "stream"),
    **dict.fromkeys(("IPipelineBehavior", "IStreamPipelineBehavior"), "behavior"),
    "INotificationHandler": "notification",
}


class MessageHandler(NamedTuple):
    kind: HandlerKind
    handler: TypeDef
    interface: NamedType

    @property
    def message(self) -> TypeSig:
        return self.interface.arguments[0]

    @property
    def response(self) -> TypeSig | None:
        return next(iter(self.interface.arguments[1:]), None)


def handler_kind(name: TypeName) -> HandlerKind | None:
    return _KINDS.get(name.path[-1].partition("`")[0]) if name.namespace in ("MediatR", "Mediator") else None


def handlers_in(assembly: Assembly, search: Search) -> Iterator[MessageHandler]:
    """Concrete types only, once for each message that they handle. The caller decides about non-public ones."""
    for definition in subtypes_of(assembly, lambda name: handler_kind(name) is not None):
        with search.surviving(assembly):
            interfaces = [] if definition.is_abstract else [each.type for each in all_interfaces(definition)]
            found = [
                MessageHandler(kind, definition, each)
                for each in interfaces
                if each.arguments and (kind := handler_kind(each.name))
            ]
            # Before MediatR 12, IRequestHandler<T> extends IRequestHandler<T, Unit>: the two are one handler.
            answered = {(each.kind, each.message) for each in found if each.response}
            yield from (each for each in found if each.response or (each.kind, each.message) not in answered)
