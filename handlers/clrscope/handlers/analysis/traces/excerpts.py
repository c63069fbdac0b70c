"""The few lines of source, or of decompiled C#, that show what a frame was doing."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import rests_on_unknown
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.source.decompiler import Decompiler
from clrscope.handlers.source.documents import NoSourceError, Origin, SourceFiles
from clrscope.handlers.source.original import Cut, original_source
from clrscope.handlers.types.members import Member

_LINES_AROUND_A_STATEMENT = 2

Clue = Callable[[str], int]
"""How likely a line of decompiled code is to be the frame's. 0 if nothing speaks for it."""


def call_clue(callee: str) -> Clue:
    name = callee.rpartition(".")[2].removeprefix("get_").removeprefix("set_")
    return lambda line: bool(name) and name in line


def throw_clue(type_name: str | None, message: str | None) -> Clue:
    simple = re.split(r"[.+]", type_name or "")[-1].partition("`")[0]
    words = set(re.findall(r"\w+", message or ""))

    def likelihood(line: str) -> int:
        created = re.search(r"throw new (?:\w+\.)*(\w+)", line)
        if not re.search(r"\bthrow\b|\bThrow", line) or (created and simple not in ("", created[1])):
            return 0
        return 1 + bool(simple and simple in line) + len(words.intersection(re.findall(r"\w+", line)))

    return likelihood


class Excerpt(NamedTuple):
    origin: Origin | Literal["decompiled"]
    lines: list[str]
    is_truncated: bool
    cut: Cut | None = None
    """The whole member, for an original."""
    first_line: int | None = None
    """The number of `lines[0]` in the file."""


class Excerpts:
    def __init__(self, files: SourceFiles, max_lines: int) -> None:
        self._files = files
        self._max_lines = max_lines
        self._no_decompiler: str | None = None

    def of(self, member: Member, point: SequencePoint | None, clue: Clue) -> tuple[Excerpt | None, str | None]:
        """Centred on `point`, or in decompiled text on `clue`. Also gives the reason if it is not the original."""
        try:
            cut = self._original(member, point)
        except NoSourceError as error:
            return self._decompiled(member, clue, str(error))
        lines = cut.text.split("\n")
        start = self._window(lines, point.line - cut.first_line if point else _after_comments(lines))
        shown = lines[start : start + self._max_lines]
        return Excerpt(cut.file.origin, shown, len(shown) < len(lines), cut, cut.first_line + start), None

    def _original(self, member: Member, point: SequencePoint | None) -> Cut:
        pdb = member.assembly.symbols.pdb
        try:
            cut = original_source(member, self._files)
            if not point or (cut.file.document == point.document and cut.first_line <= point.line <= cut.last_line):
                return cut
        except NoSourceError:
            if point is None:
                raise
        # A field's initialiser runs in a constructor, and is not written in one.
        assert pdb is not None
        file = self._files.get(pdb, point.document, member.assembly.path)
        first = max(point.line - _LINES_AROUND_A_STATEMENT, 1)
        lines = file.text.split("\n")[first - 1 : point.end_line + _LINES_AROUND_A_STATEMENT]
        if len(lines) <= point.line - first:
            raise NoSourceError(f"{point.document.path} has no line {point.line}.")
        return Cut(file, "\n".join(lines), first)

    def _decompiled(self, member: Member, clue: Clue, reason: str) -> tuple[Excerpt | None, str]:
        if self._no_decompiler:
            return None, f"{reason} {self._no_decompiler}"
        try:
            text = self._files.services.get(Decompiler).decompile(member, self._files.monitor)
        except ToolError as error:
            rests_on_unknown()  # The same call might get more next time.
            if error.code == ErrorCode.DECOMPILER_UNAVAILABLE:
                self._no_decompiler = f"{error.message} See `clrscope doctor`."
            return None, f"{reason} {self._no_decompiler or error.message}"
        lines = re.sub(r"\A(?:(?:using [\w.]+;|#define \w+)\n+)+", "", text).split("\n")
        start = self._window(lines, max(range(len(lines)), key=lambda number: number and clue(lines[number])))
        shown = lines[start : start + self._max_lines]
        return Excerpt("decompiled", shown, len(shown) < len(lines)), reason

    def _window(self, lines: list[str], focus: int) -> int:
        """Where it starts. What led up to a line says more than what follows it."""
        return max(min(focus - self._max_lines * 2 // 3, len(lines) - self._max_lines), 0)


def _after_comments(lines: list[str]) -> int:
    return next((number for number, line in enumerate(lines) if not line.lstrip().startswith("//")), 0)
