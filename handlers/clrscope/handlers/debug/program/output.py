"""What a program printed, in a bounded buffer that counts what it drops."""

import codecs
from collections import defaultdict, deque
from itertools import islice
from typing import NamedTuple

MAX_LINES = 10_000
MAX_LINE_CHARS = 20_000
_MAX_CHARS = 20_000_000
_REPORTED_LINE_CHARS = 2_000


class Excerpt(NamedTuple):
    lines: list[str]
    omitted: int
    """Earlier lines that were asked for and are left out."""


class OutputBuffer:
    def __init__(self) -> None:
        self.total = 0
        """Lines so far, dropped ones included."""
        self._lines: deque[str] = deque()
        self._chars = 0
        self._open_stream: str | None = None
        """The stream whose last line has no line end yet."""
        self._reported_lines = 0
        self._reported_chars = 0
        """How much of the line after `_reported_lines` has been reported."""
        self._decoders: dict[str, codecs.IncrementalDecoder] = defaultdict(
            lambda: codecs.getincrementaldecoder("utf-8")("replace")
        )

    @property
    def dropped(self) -> int:
        return self.total - len(self._lines)

    def write(self, chunk: str | bytes, stream: str = "stdout") -> None:
        """A chunk may end in the middle of a line or a character. Text may hold escaped bytes."""
        data = chunk if isinstance(chunk, bytes) else _as_bytes(chunk)
        *whole, rest = self._decoders[stream].decode(data).split("\n")
        for line in whole:
            self._extend(line, stream)
            self._chars -= self._lines[-1].endswith("\r")
            self._lines[-1] = self._lines[-1].removesuffix("\r")
            self._open_stream = None
        if rest:
            self._extend(rest, stream)

    def write_line(self, text: str) -> None:
        """A line of our own, such as a breakpoint's log message."""
        self.write(f"{text}\n", "debugger")

    def _extend(self, text: str, stream: str) -> None:
        if self._open_stream == stream:
            self._chars -= len(self._lines[-1])
            text = self._lines.pop() + text
        else:
            self.total += 1
        self._lines.append(_cut(text, MAX_LINE_CHARS))
        self._chars += len(self._lines[-1])
        while len(self._lines) > MAX_LINES or self._chars > _MAX_CHARS:
            self._chars -= len(self._lines.popleft())
        self._open_stream = stream

    def tail(self, count: int, max_chars: int, *, last: int | None = None, line_chars: int = MAX_LINE_CHARS) -> Excerpt:
        """Up to line number `last`, by default the newest."""
        last = self.total if last is None else last
        lines: list[str] = []
        for whole in islice(reversed(self._lines), self.total - last, self.total - last + count):
            width = 1 if whole.isprintable() else 6  # A control character takes six in JSON.
            line = _cut(whole, line_chars if lines else min(line_chars, max(max_chars // width, _REPORTED_LINE_CHARS)))
            max_chars -= len(line) * width + 4
            if max_chars < 0 and lines:
                break
            lines.append(line)
        return Excerpt(lines[::-1], min(count, last) - len(lines))

    def unreported(self, max_chars: int) -> Excerpt:
        """The end of what came since the last call."""
        lines, omitted = self.tail(self.total - self._reported_lines, max_chars, line_chars=_REPORTED_LINE_CHARS)
        if lines and not omitted and self._reported_chars:
            rest = lines[0][self._reported_chars :]
            lines[:1] = [rest] if rest else []
        is_open = self._open_stream is not None
        self._reported_lines = self.total - is_open
        self._reported_chars = len(self._lines[-1]) if is_open else 0
        return Excerpt(lines, omitted)


def _cut(line: str, max_chars: int) -> str:
    return line if len(line) <= max_chars else f"{line[:max_chars]}… (line cut)"


def _as_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")
