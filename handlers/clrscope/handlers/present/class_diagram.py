"""A type's hierarchy as a Mermaid class diagram."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.present.mermaid import Graph, label
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import Supertype, base_chain, direct_interfaces, supertypes

_EXTENDS, _IMPLEMENTS = "<|--", "<|.."


def class_diagram(definition: TypeDef, derived: Sequence[TypeDef], graph: Graph) -> str:
    """Bases come first, so they are the last to be cut."""
    chain = [Supertype(definition.signature, definition), *base_chain(definition)]
    graph.add(definition.signature)
    for below, above in pairwise(chain):
        graph.connect(above.type, _EXTENDS, below.type)
    interfaces = _add_interfaces(chain, graph)
    family = {each.name: each for each in (definition, *derived)}
    for each in derived:
        parent = next(family[above.type.name] for above in supertypes(each) if above.type.name in family)
        arrow = _IMPLEMENTS if parent.is_interface and not each.is_interface else _EXTENDS
        graph.connect(parent.signature, arrow, each.signature)
    interfaces |= {each.signature for each in family.values() if each.is_interface}
    lines = ["classDiagram"]
    for key, node in graph.ids.items():
        assert isinstance(key, NamedType)
        lines.append(f"    class {node}[{label(type_text(key))}]")
        if key in interfaces:
            lines.append(f"    <<interface>> {node}")
    return "\n".join([*lines, *graph.edge_lines()])


def _add_interfaces(chain: Sequence[Supertype], graph: Graph) -> set[NamedType]:
    seen: set[NamedType] = set()
    pending = deque(chain)
    while pending and not graph.is_truncated:
        below = pending.popleft()
        listed = direct_interfaces(below)
        # Compilers repeat an interface's own bases in the list, which would only clutter the picture.
        implied = {inner.type for each in listed for inner in direct_interfaces(each)}
        is_interface = bool(below.definition and below.definition.is_interface)
        for above in (each for each in listed if each.type not in implied):
            graph.connect(above.type, _EXTENDS if is_interface else _IMPLEMENTS, below.type)
            if above.type not in seen:
                seen.add(above.type)
                pending.append(above)
    return seen
