"""A call graph as a Mermaid flowchart."""

from collections.abc import Iterable

from clrscope.handlers.analysis.il.calls import Edge
from clrscope.handlers.present.mermaid import Graph, label

_MAX_LABEL_CHARS = 100
_MAX_EDGES = 500
"""By default, Mermaid refuses to draw more."""
_LINE_CHARS = 22
"""The most that an edge takes in a reply, or a node apart from its label."""


def call_diagram(roots: Iterable[str], edges: Iterable[Edge], graph: Graph, budget: int) -> str:
    """Stops reading `edges` once the graph is full, or its text would be longer than `budget`."""
    for root in roots:
        graph.add(root)
    external = set()
    for caller, callee, is_external in edges:
        is_new, edge_count = callee not in graph.ids, len(graph.edges)
        graph.connect(caller, "-->", callee)
        budget -= is_new * (len(_label(callee)) + _LINE_CHARS) + (len(graph.edges) - edge_count) * _LINE_CHARS
        external |= {callee} if is_external else set()
        graph.is_truncated |= budget < 0 or len(graph.edges) >= _MAX_EDGES
        if graph.is_truncated:
            break
    lines = ["flowchart LR", *(f"    {node}[{_label(str(key))}]" for key, node in graph.ids.items())]
    lines += graph.edge_lines()
    if outside := [node for key, node in graph.ids.items() if key in external]:
        lines += ["    classDef external stroke-dasharray: 4 4", f"    class {','.join(outside)} external"]
    return "\n".join(lines)


def _label(name: str) -> str:
    return label(name if len(name) <= _MAX_LABEL_CHARS else "..." + name[-_MAX_LABEL_CHARS:])
