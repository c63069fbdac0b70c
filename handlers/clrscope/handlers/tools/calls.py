"""Handlers of specs/tools/calls.yaml."""

from collections.abc import Iterable
from typing import TypedDict, TypeVar

from clrscope.generated.contract import Model
from clrscope.generated.models.calls import (
    AccessedField,
    CallDiagram,
    CalledMethod,
    GetMethodCallsRequest,
    MethodCalls,
)
from clrscope.handlers.analysis.il.calls import call_edges, member_uses, method_name
from clrscope.handlers.analysis.il.sites import FIELD_ACCESS
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.method_selection import find_methods
from clrscope.handlers.present.call_diagram import call_diagram
from clrscope.handlers.present.mermaid import Graph
from clrscope.handlers.present.notes import bodies_note, joined
from clrscope.handlers.present.searches import position_keys, report_all_unreadable
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.scope import Unreadable

Item = TypeVar("Item", bound=str | Model)

_UNLISTED_CHARS = 8_000
"""Left for the rest of a reply that cannot be paged, such as the list of unreadable bodies."""


class _HeadKeys(TypedDict):
    declaring_type: str
    method_name: str
    matched_overloads: int
    any_bodyless: bool
    format: str


def get_method_calls(request: GetMethodCallsRequest, call: Call) -> MethodCalls | CallDiagram:
    if request.depth > 1 and request.format != "mermaid":
        message = "A depth above 1 needs format=mermaid."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"format": "mermaid"})
    methods = find_methods(request, call, non_public=request.include_non_public)
    head: _HeadKeys = {
        "declaring_type": name_of(methods[0].declaring_type),
        "method_name": request.method_name,
        "matched_overloads": len(methods),
        "any_bodyless": not all(each.body_rva for each in methods),
        "format": request.format,
    }
    unreadable: list[Unreadable] = []
    build = _diagram if request.format == "mermaid" else _call_lists
    result = build(request, call, methods, head, unreadable)
    report_all_unreadable(call, unreadable)
    return result


def _diagram(
    request: GetMethodCallsRequest, call: Call, methods: list[MethodDef], head: _HeadKeys, unreadable: list[Unreadable]
) -> MethodCalls | CallDiagram:
    graph = Graph(request.max_nodes)
    edges = call_edges(methods, request.depth, call.monitor, unreadable)
    diagram = call_diagram(map(method_name, methods), edges, graph, call.page_budget - _UNLISTED_CHARS)
    is_too_long = graph.is_truncated and len(graph.ids) < graph.limit
    return CallDiagram(
        **head,
        depth=request.depth,
        diagram=diagram,
        node_count=len(graph.ids),
        edge_count=len(graph.edges),
        truncated=graph.is_truncated,
        note=joined(
            "Cut at the most that a reply or a diagram can hold. Use a smaller depth."
            if is_too_long
            else graph.truncation_note,
            bodies_note(methods),
        ),
    )


def _call_lists(
    request: GetMethodCallsRequest, call: Call, methods: list[MethodDef], head: _HeadKeys, unreadable: list[Unreadable]
) -> MethodCalls | CallDiagram:
    calls: dict[tuple[str, ...], str | CalledMethod] = {}
    fields: dict[tuple[str, ...], str | AccessedField] = {}
    for method in methods:
        source = short_signature(method) if request.projection == "full" else None
        for target, site in member_uses(method, unreadable):
            access, opcode = FIELD_ACCESS.get(site.opcode.name), site.opcode.name
            if source is None:
                (fields if access else calls)[target,] = target
            elif access and (key := (target, access, source)) not in fields:
                fields[key] = AccessedField(
                    target=target, access=access, source_method=source, **position_keys(site.point)
                )
            elif not access and (key := (target, opcode, source)) not in calls:
                calls[key] = CalledMethod(target=target, kind=opcode, source_method=source, **position_keys(site.point))
    budget = call.page_budget - _UNLISTED_CHARS
    kept_calls, left = _fitting((calls[key] for key in sorted(calls)), budget)
    kept_fields, _ = _fitting((fields[key] for key in sorted(fields)), left)
    left_out = len(calls) + len(fields) - len(kept_calls) - len(kept_fields)
    cut = f"{left_out} more did not fit. Use the summary projection, parameterTypes, or get_method_il, which pages."
    return MethodCalls(
        **head,
        projection=request.projection,
        calls=kept_calls,
        field_accesses=kept_fields,
        truncated=bool(left_out) or None,
        note=joined(cut if left_out else None, bodies_note(methods)),
    )


def _fitting(items: Iterable[Item], budget: int) -> tuple[list[Item], int]:
    """The first ones that fit, and the characters that are left."""
    kept = []
    for item in items:
        budget -= len(to_json(item.to_wire() if isinstance(item, Model) else item)) + 1
        if budget < 0:
            break
        kept.append(item)
    return kept, budget
