"""What a method calls, and the fields that it touches."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.il.sites import Site, sites_in, unreadable_body
from clrscope.handlers.analysis.il.user_code import is_boilerplate
from clrscope.handlers.analysis.search.code_search import is_plumbing, target_name
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.opcodes import Operand
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.scope import Unreadable


class Use(NamedTuple):
    target: str
    site: Site


class Edge(NamedTuple):
    caller: str
    callee: str
    is_external: bool
    """The callee is not defined in the caller's assembly."""


def member_uses(method: MethodDef, unreadable: list[Unreadable]) -> list[Use]:
    """Calls and field accesses in the method's source, without those that only serve a lambda or a state machine."""
    uses = []
    for site in sites_in(method, unreadable):
        try:
            if site.opcode.operand in (Operand.METHOD, Operand.FIELD):
                member = site.member
                is_made = is_plumbing(member) or (site.method_row != method.row and is_boilerplate(site.method))
                uses += [] if is_made else [Use(target_name(member), site)]
        except MalformedError as error:
            unreadable.append(unreadable_body(method.assembly, site.method_row, error.problem))
    return uses


def method_name(method: MethodDef) -> str:
    """As `target_name` spells a call to it."""
    return f"{method.declaring_type.name.full}.{method.name}"


def call_edges(
    roots: Sequence[MethodDef], depth: int, monitor: Monitor, unreadable: list[Unreadable]
) -> Iterator[Edge]:
    """Breadth first, and lazily. Overloads share a name, but only those that are called are followed."""
    pending, seen = deque((root, 1) for root in roots), set(roots)
    while pending:
        monitor.check()
        caller, level = pending.popleft()
        for target, site in member_uses(caller, unreadable):
            if site.opcode.operand is not Operand.METHOD:
                continue
            parent = site.member.parent
            is_own = isinstance(parent, NamedType) and parent.name.assembly == caller.assembly.name
            yield Edge(method_name(caller), target, not is_own)
            callee = site.member.definition if is_own and level < depth else None
            if isinstance(callee, MethodDef) and callee not in seen and callee.assembly == caller.assembly:
                seen.add(callee)
                pending.append((callee, level + 1))
