"""Keeps a breakpoint on its statement while the file is edited."""

import difflib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.debug.breakpoints.bindings import Breakpoint
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.program.sources import SourceMap, lines_on_disk


class _Anchor(NamedTuple):
    spec: BreakpointSpec
    path: Path
    lines: list[str]
    """The file as it was when the breakpoint's line was counted."""


class MovingLines:
    """Its methods block."""

    def __init__(self) -> None:
        self._anchors: dict[int, _Anchor] = {}

    def remember(self, breakpoints: list[Breakpoint], sources: SourceMap) -> None:
        """Call as soon as a breakpoint is set, since its line is one of the file as it is now."""
        for each in list(breakpoints):
            known = self._anchors.get(each.id)
            if each.spec.file and not (known and known.spec is each.spec):
                paths = {sources.local_path(file) for file in sources.matching(each.spec.file)}
                if len(paths) == 1 and (path := paths.pop()):
                    self._anchors[each.id] = _Anchor(each.spec, path, lines_on_disk(path))

    def follow(self, breakpoints: list[Breakpoint]) -> list[str]:
        """Moves the breakpoints, and says which."""
        notes = []
        for each in list(breakpoints):
            anchor, old = self._anchors.get(each.id), each.spec.line
            if anchor and old and anchor.spec is each.spec and (lines := lines_on_disk(anchor.path)):
                new, is_kept = moved_line(anchor.lines, lines, old)
                each.spec = replace(each.spec, line=new)
                self._anchors[each.id] = _Anchor(each.spec, anchor.path, lines)
                if not is_kept:
                    notes.append(f"The line of breakpoint {each.id} was deleted. It is now at line {new}.")
                elif new != old:
                    notes.append(f"Breakpoint {each.id} followed its line from {old} to {new}.")
        return notes


def moved_line(before: list[str], after: list[str], line: int) -> tuple[int, bool]:
    """Its number afterwards, and whether it is still there. Otherwise the number of what took its place."""
    if before == after or line > len(before):
        return line, True
    before, after, index = [each.strip() for each in before], [each.strip() for each in after], line - 1
    blocks = difflib.SequenceMatcher(None, before, after).get_opcodes()
    kind, start, _, new_start, new_end = next(each for each in blocks if each[1] <= index < each[2])
    text = before[index]
    if kind == "equal":
        return new_start + index - start + 1, True
    if before.count(text) == after.count(text) == 1:  # Cut and pasted.
        return after.index(text) + 1, True
    if edited := difflib.get_close_matches(text, after[new_start:new_end], 1, 0):
        return after.index(edited[0], new_start) + 1, True
    return new_start + 1, False
