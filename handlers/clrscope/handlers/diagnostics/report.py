"""What a question yields, and the words that all questions share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Evidence(NamedTuple):
    """Each entry is shown whole or not at all. `noun` is the plural that counts those left out."""

    heading: str
    noun: str
    entries: Sequence[str]
    usual_count: int | None = None


class Edge(NamedTuple):
    start: str
    verb: str
    end: str


@dataclass
class Report:
    finding: str
    stands_out: bool
    evidence: list[Evidence]
    notes: list[str]
    paused_seconds: float
    cycle: list[Edge] = field(default_factory=list)
    speedscope: Path | None = None
    flame_graph: Path | None = None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def size_text(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if abs(size) >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size:.0f} B"


def one_line(text: str, limit: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def lost_events_note(count: int) -> list[str]:
    return [f"The runtime dropped {counted(count, 'event')}, so the counts are too low."] if count else []
