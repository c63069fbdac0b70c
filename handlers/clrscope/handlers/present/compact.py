"""Replies for a model to read: lines that fit in `maxChars`, and a word on what did not."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from clrscope.generated.models.shared import Answer
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.source_text import SourceLine

_ENVELOPE_CHARS = 110
_OMISSION_CHARS = 90
_MAX_LINE_CHARS = 600
_MAX_SOURCE_CHARS = 120
_MAX_LABELS = 300


class SizedRequest(Protocol):
    @property
    def max_chars(self) -> int: ...

    @property
    def model_fields_set(self) -> set[str]: ...


class Entry(NamedTuple):
    """Text that is shown whole or not at all. `under` is a line, such as a file's name, that its neighbours share."""

    text: str
    under: str = ""


@dataclass(frozen=True)
class Section:
    """Only the items that fit are rendered. `noun` is the plural that counts the others."""

    noun: str
    items: Sequence[Any]
    render: Callable[[Any], str | Entry] = str
    heading: str = ""
    label: Callable[[Any], str] | None = None
    """A word for an item. Those that are left out are then named, as far as there is room."""
    usual_count: int | None = None
    """No more than this are shown unless maxChars is given, even if there is room."""


def compact_answer(
    request: SizedRequest, call: Call, sections: Sequence[Section], *, note: str | None = None, advice: str = ""
) -> Answer:
    """Call it last, as it leaves room for `call.caveats`. `advice` is a sentence on how to ask for less.

    Half of the room is shared equally, so that a long section cannot hide the next. The rest goes in order.
    """
    is_sized = "max_chars" in request.model_fields_set
    parts = [_Part(section, None if is_sized else section.usual_count) for section in sections if section.items]
    overhead = _ENVELOPE_CHARS + len(to_json([note, call.caveats.to_wire()]))
    room = min(request.max_chars, MAX_RESPONSE_CHARS) - overhead
    label_room = 0
    if sum(part.fill(room) for part in parts) > room or any(part.left for part in parts):
        label_room = min(room // 4, sum(len(label) + 2 for part in parts for label in part.labels(0)))
        parts = [_Part(part.section, part.most) for part in parts]
        room -= _OMISSION_CHARS + len(advice) + label_room + sum(len(part.section.noun) + 16 for part in parts)
        share = room // (2 * len(parts))
        room -= sum(part.fill(share) for part in parts)
        for part in parts:
            room -= part.fill(room)
        spare = max(label_room - sum(len(label) + 2 for part in parts for label in part.labels(part.shown)), 0)
        label_room, room = label_room - spare, room + spare
        for part in parts:
            room -= part.fill(room)
    lines = [line for part in parts for line in part.lines]
    return Answer(note=note or None, lines=lines or None, omitted=_omission(parts, overhead, advice, label_room))


def clipped(text: str, limit: int = _MAX_LINE_CHARS) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def line_entry(line: SourceLine) -> Entry:
    return Entry(clipped(f"  {line.number}: {line.text}", _MAX_SOURCE_CHARS), line.path)


class _Part:
    def __init__(self, section: Section, most: int | None) -> None:
        self.section = section
        self.most = most
        self.lines: list[str] = []
        self.shown = self.chars = 0
        self._under = ""

    @property
    def left(self) -> int:
        return len(self.section.items) - self.shown

    def fill(self, room: int) -> int:
        """Takes further items, and returns the characters that they cost."""
        before = self.chars
        while self.left and self.shown != self.most:
            lines, under = self._next()
            cost = len(to_json(lines)) - 1
            if self.chars - before + cost > room:
                break
            self.lines += lines
            self.shown, self.chars, self._under = self.shown + 1, self.chars + cost, under
        return self.chars - before

    def labels(self, start: int) -> list[str]:
        label = self.section.label
        return list(dict.fromkeys(map(label, self.section.items[start : start + _MAX_LABELS]))) if label else []

    def whole_size(self) -> float:
        """An estimate, as the items that were left out are not rendered."""
        upcoming = len(to_json(self._next()[0])) if self.left else 0
        return self.chars + upcoming + max(self.left - 1, 0) * (self.chars + upcoming) / (self.shown + 1)

    def _next(self) -> tuple[list[str], str]:
        rendered = self.section.render(self.section.items[self.shown])
        text, under = Entry(rendered) if isinstance(rendered, str) else rendered
        headings = ["" if self.shown else self.section.heading, "" if under == self._under else under]
        return [*filter(None, headings), *text.split("\n")], under


def _omission(parts: list[_Part], overhead: int, advice: str, label_room: int) -> str | None:
    cut = [part for part in parts if part.left]
    if not cut:
        return None
    phrases = []
    for position, part in enumerate(cut):
        share = label_room // max(sum(bool(each.section.label) for each in cut[position:]), 1)
        names = ", ".join(part.labels(part.shown))
        names = names if len(names) <= share else names[:share].rpartition(", ")[0] + ", …"
        label_room -= len(names)
        phrases.append(f"{part.left} more {part.section.noun}" + (f" ({names})" if names.strip(", …") else ""))
    counts = ", ".join(phrases)
    needed = math.ceil((overhead + 1.5 * sum(part.whole_size() for part in parts)) / 1000) * 1000
    outcome = "the rest" if needed <= MAX_RESPONSE_CHARS else "more"
    return f"{counts}. maxChars={min(needed, MAX_RESPONSE_CHARS)} shows {outcome}. {advice}".strip()
