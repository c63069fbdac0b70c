"""Mermaid diagrams in which every name stays text."""

import re
from collections.abc import Hashable

MAX_NODES = 200


def label(text: str) -> str:
    """A quoted label. Anything that Mermaid or HTML could read as syntax becomes a numeric entity."""
    visible = "".join(each if each.isprintable() else f"\\u{ord(each):04x}" for each in text)
    return '"' + (re.sub(r"[^\w .,+?]", lambda match: f"#{ord(match[0])};", visible) or " ") + '"'


class Graph:
    """Gives nodes the ids n0, n1, ... and refuses those beyond the limit."""

    def __init__(self, max_nodes: int) -> None:
        self.limit = min(max(max_nodes, 1), MAX_NODES)
        self.ids: dict[Hashable, str] = {}
        self.edges: dict[tuple[str, str, str], None] = {}
        self.is_truncated = False

    def add(self, key: Hashable) -> str | None:
        if key not in self.ids and len(self.ids) >= self.limit:
            self.is_truncated = True
            return None
        return self.ids.setdefault(key, f"n{len(self.ids)}")

    def connect(self, left: Hashable, arrow: str, right: Hashable) -> None:
        """Adds both ends, and the edge if they fit."""
        left_id, right_id = self.add(left), self.add(right)
        if left_id and right_id:
            self.edges[left_id, arrow, right_id] = None

    def edge_lines(self) -> list[str]:
        return ["    " + " ".join(edge) for edge in self.edges]

    @property
    def truncation_note(self) -> str | None:
        return f"Cut at {self.limit} nodes. maxNodes goes up to {MAX_NODES}." if self.is_truncated else None
