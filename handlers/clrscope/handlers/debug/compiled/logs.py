"""Reads the lines that probes have logged."""

from collections.abc import Iterator

from clrscope.handlers.debug.compiled.board import KEPT_LINES, Board, Entry, Line
from clrscope.handlers.debug.program.output import OutputBuffer


class Logs:
    def __init__(self, board: Board, names: dict[int, str]) -> None:
        """`names` has the place of each slot that logs."""
        self._board = board
        self._names = names
        self._taken = dict.fromkeys(names, 0)

    def pass_on(self, output: OutputBuffer, until: int | None = None) -> None:
        """Those that it has not had, in the order in which they were logged. `until` is the order of the last."""
        for line in sorted((line for slot in self._names for line in self._take(slot, until)), key=lambda e: e.order):
            output.write_line(line.text)

    def _take(self, slot: int, until: int | None) -> Iterator[Line]:
        for number, line in self._kept(slot, self._taken[slot]):
            if until is not None and line.order > until:
                return
            if lost := number - self._taken[slot] - 1:
                yield Line(line.order, f"… {lost:,} lines logged at {self._names[slot]} are left out …")
            self._taken[slot] = number
            yield line

    def _kept(self, slot: int, after: int) -> Iterator[tuple[int, Line]]:
        total = self._board.get(slot, Entry.LINES)
        first = range(after + 1, min(total, KEPT_LINES) + 1)
        last = range(max(after, KEPT_LINES, total - KEPT_LINES) + 1, total + 1)
        for numbers in (first, last):
            yield from ((number, line) for number in numbers if (line := self._board.line(slot, number)))

    def whole(self, slot: int) -> OutputBuffer:
        """All that is kept of one slot's lines, which no other output can push out."""
        output = OutputBuffer()
        Logs(self._board, {slot: self._names[slot]}).pass_on(output)
        return output
