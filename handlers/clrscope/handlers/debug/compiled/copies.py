"""The copy of a source file that has the probes. Every line keeps its number, and the PDB names the real file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.probe_code import Piece, probe_pieces
from clrscope.handlers.debug.compiled.source_file import LINE_END, SourceText, width
from clrscope.handlers.debug.compiled.spots import Edit, Spot

_SHA256 = "{8829d00f-11b8-4213-878b-770e8597ac16}"
_MAX_COLUMN = 60_000


class Probe(NamedTuple):
    spec: BreakpointSpec
    slot: int
    """The breakpoint's, which may have several probes."""
    file: SourceText
    spot: Spot
    origin: str = ""
    """Starts each line that it logs."""
    number: int = 0
    """Among all the probes of its build."""

    @property
    def line(self) -> int:
        return self.file.line_of(self.spot.node.start_byte)

    @property
    def where(self) -> str:
        return f"{self.file.path.name}:{self.line}"


class Span(NamedTuple):
    """Code that the real file does not have, in the compiler's columns."""

    line: int
    start: int
    end: int
    probe: Probe
    piece: Piece


class Shift(NamedTuple):
    """The columns of one edit in the copy, and in the real file."""

    line: int
    start: int
    end: int
    real_start: int
    real_end: int
    is_closing: bool


class Copy(NamedTuple):
    content: bytes
    probes: Sequence[Probe]
    spans: list[Span]
    shifts: list[Shift]

    def span_at(self, line: int, column: int) -> Span | None:
        return next((each for each in self.spans if each.line == line and each.start <= column < each.end), None)

    def real_column(self, line: int, column: int) -> int:
        """Code of ours counts as the last character before it, or as the first after it if it opens something."""
        earlier = [each for each in self.shifts if each.line == line and each.start <= column]
        if not earlier:
            return column
        last = earlier[-1]
        return last.real_end + column - last.end if column >= last.end else last.real_start - last.is_closing


def copy_with(probes: Sequence[Probe]) -> Copy:
    """They are all in one file."""
    file, code, spans, shifts, position = probes[0].file, bytearray(), [], [], 0
    # A file-based app's first line must be the very first.
    source = b"//" + file.source[2:] if file.source.startswith(b"#!") else file.source
    by_spot: dict[int, list[Probe]] = {}
    for probe in probes:
        by_spot.setdefault(probe.spot.start, []).append(probe)
    edits = [(edit, together) for together in by_spot.values() for edit in together[0].spot.edits]
    for edit, together in sorted(edits, key=lambda pair: _order(pair[0], pair[1][0].spot)):
        code += source[position : edit.offset]
        line, start = file.line_of(edit.offset), _next_column(code)
        column = start
        for probe, piece in _pieces(edit, together):
            spans.append(Span(line, column, column := column + width(piece.code), probe, piece))
            code += piece.code.encode()
        code += edit.shown.encode()
        position = edit.offset + edit.removed
        real_start, real_end = file.column_of(edit.offset), file.column_of(position)
        shifts.append(Shift(line, start, _next_column(code), real_start, real_end, edit.is_closing))
        if column > _MAX_COLUMN:
            message = f"The probes at {together[0].where} make that line longer than a PDB can describe."
            raise ToolError(ErrorCode.LIMIT_EXCEEDED, message, suggestion="Log fewer values, or split the line.")
    header = f'#pragma warning disable\n#pragma checksum "{file.path}" "{_SHA256}" "{file.checksum}"\n'
    return Copy(
        f'{header}#line 1 "{file.path}"\n'.encode("utf-8-sig") + code + source[position:], probes, spans, shifts
    )


def _order(edit: Edit, spot: Spot) -> tuple[int, bool, int]:
    """At one offset, what ends there is closed first and from the inside out."""
    return edit.offset, not edit.is_closing, -spot.start if edit.is_closing else spot.start


def _pieces(edit: Edit, probes: list[Probe]) -> Iterator[tuple[Probe, Piece]]:
    yield probes[0], Piece(edit.hidden)
    for index, probe in enumerate(probes if edit.holds_probe else ()):
        is_expression = probe.spot.is_expression
        yield probe, Piece(" && " if index and is_expression else "")
        pieces = probe_pieces(probe.spec, probe.slot, probe.number, probe.origin, is_expression=is_expression)
        yield from ((probe, each) for each in pieces)


def _next_column(code: bytes | bytearray) -> int:
    return width(LINE_END.split(code[code.rfind(b"\n") + 1 :])[-1].decode()) + 1
