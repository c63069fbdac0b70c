"""Reads the exceptions of a pasted trace, how they nest, and whose each frame is."""

import re
from dataclasses import dataclass, field

from clrscope.handlers.analysis.traces.frames import Frame, frames_in, without_assembly_names
from clrscope.handlers.analysis.traces.log_text import plain_lines

_MAX_MESSAGE_LINES = 20
_MAX_PREFIX = 300
_AFTER_TYPE = r"(?:`[0-9]\S{0,500})?)(?: \((?:0x)?[0-9A-Fa-f]{1,10}\))?(?: ?: ?(?P<message>.*)|\s*$)"
_HEADER = re.compile(r"(?<![\w.+'\"])(?P<type>[A-Za-z_][\w.+]{0,300}Exception" + _AFTER_TYPE)
# After an arrow, or after the runtime's own words, any name is an exception's.
_ANY_HEADER = re.compile(r"\s*(?P<type>[^\W\d][\w.+]{0,300}" + _AFTER_TYPE)
_UNHANDLED = re.compile(r"Unhandled [Ee]xception[.:] (?=[\w.+]+(?::|$))")
_MARKER = re.compile(r"(---> (?:\([^()]{1,60}[0-9]\) )?|<---|(?<!-)--- [^-].{0,200}? ---(?![->]))")
_INNER = re.compile("inner|intern|inre|indre|внутрен|内部|內部|내부|wewn|vnitř|iç ", re.IGNORECASE)
# Test runners label the parts, give all the headings first, and then each exception's frames in turn.
_LABEL = re.compile(r"(?:^|\s)(?:(?P<message>(?:Error )?Message)|Stack ?[Tt]race):\s*$")
_ANNOUNCED = re.compile(r"(?:^|\s)(?P<dashes>-{4,64})(?P<arrow>>?) (?P<type>[^\W\d][\w.+`]{0,300}) : (?P<message>.*)")
_NEXT_ANNOUNCED = re.compile(r"(?:^|\s)(?:-{5} Inner Stack Trace.{0,400}-{5}|--[^\W\d]\w{0,300})\s*$")
_HANDLED_AT = re.compile(r"Inner exception (?P<type>[\w.+`]{1,300}) handled at ")
_REPEATS = re.compile(r"Repeat(?:ed)? ([0-9]{1,9}) times:")


@dataclass
class Thrown:
    index: int
    type: str | None
    """None for frames that come with no heading."""
    message_lines: list[str] = field(default_factory=list)
    outer: int | None = None
    """The index of the exception that wraps this one."""
    is_heading_over: bool = False

    @property
    def message(self) -> str | None:
        return "\n".join(self.message_lines).strip() or None


@dataclass
class Entry:
    frame: Frame
    exception: int
    repeats: int = 1


@dataclass
class Trace:
    exceptions: list[Thrown] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    """In the order of the text, so an inner exception's come first."""
    unreadable: list[str] = field(default_factory=list)
    """Lines that start like a frame and are not understood."""


def parse_trace(text: str) -> Trace:
    lines = [without_assembly_names(line) for line in plain_lines(text)]
    prefix = _log_prefix(lines)
    reader = _Reader()
    for line in lines:
        reader.read_line(prefix.sub("", line, count=1))
    return reader.trace


def _log_prefix(lines: list[str]) -> re.Pattern[str]:
    """What the log put before the first frame, as a pattern in which numbers may vary."""
    first = next((line[: found.start] for line in lines for found in frames_in(line)), "").removesuffix("   ")
    if len(first) > _MAX_PREFIX or _HEADER.search(first):
        first = ""
    indent = len(first) - len(first.rstrip(" "))
    return re.compile("^" + re.sub("[0-9]+", "[0-9]++", re.escape(first.rstrip(" "))) + f" {{0,{indent}}}")


class _Reader:
    def __init__(self) -> None:
        self.trace = Trace()
        self._open: list[Thrown] = []
        """The exception whose text is being read, after those around it."""
        self._repeats = 1
        self._rules_left = 0
        self._announced: list[Thrown] = []
        """Exceptions whose frames are yet to come, in that order."""
        self._is_announcing = False
        self._depths: dict[int, int] = {}
        """The index of the last exception that was announced at each depth."""

    def read_line(self, line: str) -> None:
        if self._read_runner_line(line):
            return
        is_after_arrow = False
        for position, piece in enumerate(_MARKER.split(line)):
            if position % 2 == 0:
                self._read_piece(piece, is_after_arrow)
            elif piece == "<---" or (piece.startswith("--- ") and _INNER.search(piece)):
                self._close_inner()
            is_after_arrow = piece.startswith("--->")

    def _read_runner_line(self, line: str) -> bool:
        if label := _LABEL.search(line):
            if label["message"]:
                self._start(None, is_inner=False)  # A failed assertion has a message and no type.
            elif self._open:
                self._open[-1].is_heading_over = True
        elif self._open and (inner := _ANNOUNCED.search(line)):
            self._announce(inner)
        elif self._announced and _NEXT_ANNOUNCED.search(line):
            self._open = [self._announced.pop(0)]
        elif handled := _HANDLED_AT.search(line):
            self._start(handled["type"], is_inner=True)
        else:
            return False
        return True

    def _announce(self, heading: re.Match[str]) -> None:
        if not self._is_announcing:
            self._announced, self._depths, self._is_announcing = self._open[-1:], {0: self._open[-1].index}, True
        depth = len(self._announced) if heading["arrow"] else len(heading["dashes"]) // 4
        thrown = self._start(heading["type"], is_inner=True)
        thrown.message_lines.append(heading["message"])
        thrown.outer, self._depths[depth] = self._depths.get(depth - 1, thrown.outer), thrown.index
        self._announced.append(thrown)

    def _read_piece(self, text: str, is_after_arrow: bool) -> None:
        found = list(frames_in(text))
        before = text[: found[0].start] if found else text
        if not self._read_heading(before, is_after_arrow) and not found:
            self._read_other(text)
        for _, frame, repeats in found:
            self._add(frame, repeats)

    def _read_heading(self, text: str, is_after_arrow: bool) -> bool:
        unhandled = _UNHANDLED.search(text)
        header = _ANY_HEADER.match(text, unhandled.end() if unhandled else 0) if unhandled or is_after_arrow else None
        if header := header or _HEADER.search(text):
            self._start(header["type"], is_inner=is_after_arrow).message_lines.append(header["message"] or "")
        elif text.rstrip().endswith("Stack overflow."):
            self._start("System.StackOverflowException", is_inner=False).is_heading_over = True
            return True
        return header is not None

    def _read_other(self, text: str) -> None:
        current = self._open[-1] if self._open else None
        if repeats := _REPEATS.search(text):
            self._repeats, self._rules_left = int(repeats[1]), 2
        elif self._rules_left and text.rstrip().endswith("-" * 10):
            self._rules_left -= 1
        elif re.match(r"\s{2,}at \S", text):
            self.trace.unreadable.append(text.strip())
        elif current and text.strip() and not current.is_heading_over:
            current.message_lines.append(text.rstrip())
            current.is_heading_over = len(current.message_lines) >= _MAX_MESSAGE_LINES

    def _start(self, type_name: str | None, *, is_inner: bool) -> Thrown:
        if not is_inner:
            if self._open and self._open[-1].type is None and not self._open[-1].is_heading_over:
                self.trace.exceptions.pop()  # The label that opened it stood before this heading.
            self._open, self._announced, self._is_announcing = [], [], False
        thrown = Thrown(len(self.trace.exceptions), type_name)
        if self._open:
            thrown.outer, self._open[-1].is_heading_over = self._open[-1].index, True
        self.trace.exceptions.append(thrown)
        self._open.append(thrown)
        return thrown

    def _close_inner(self) -> None:
        if self._open:
            inner = self._open.pop()
            if not self._open:  # The paste starts below the outer exception's heading.
                outer = self._start(None, is_inner=False)
                inner.outer, outer.is_heading_over = outer.index, True

    def _add(self, frame: Frame, repeats: int) -> None:
        if self._is_announcing:
            self._open, self._is_announcing = [self._announced.pop(0)], False
        current = self._open[-1] if self._open else self._start(None, is_inner=False)
        current.is_heading_over = True
        entries = self.trace.entries
        repeats = self._repeats if self._rules_left else repeats
        if entries and (entries[-1].frame, entries[-1].exception) == (frame, current.index):
            entries[-1].repeats += repeats
        else:
            entries.append(Entry(frame, current.index, repeats))
