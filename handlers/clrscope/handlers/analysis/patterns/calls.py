"""Finds the calls to a framework's methods, and reads each with its arguments followed."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import TypeVar

from clrscope.handlers.analysis.il.sites import Site, sites_of_tokens, unreadable_bodies, unreadable_body
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.values.flow import CALLS
from clrscope.handlers.analysis.values.known_values import Step
from clrscope.handlers.analysis.values.library_calls import parent_name
from clrscope.handlers.analysis.values.tracer import Tracer, is_framework
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import member_references_named, with_instantiations
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.references import MemberReference

T = TypeVar("T")


def method_tokens(assembly: Assembly, owners: Collection[str], names: Collection[str]) -> list[int]:
    """By name alone, so that the framework need not be installed. Its own overloads' calls are not among them."""
    referenced = member_references_named(assembly.module, names)
    return [token for token in referenced if parent_name(MemberReference(assembly, token)) in owners]


def read_calls(
    assembly: Assembly, tokens: Iterable[int], tracer: Tracer, search: Search, read: Callable[[Site, Step], T]
) -> Iterator[T]:
    """In code order. A body that cannot be followed is noted, and the rest go on."""
    wanted = set() if is_framework(assembly) else with_instantiations(assembly.module, tokens)
    if wanted:
        search.unreadable += unreadable_bodies(assembly)
    for site in sites_of_tokens(assembly, wanted):
        try:
            if site.opcode.name in CALLS:
                yield from tracer.for_each_caller(site, partial(read, site))
        except MalformedError as error:
            search.unreadable.append(unreadable_body(assembly, site.method_row, error.problem))
