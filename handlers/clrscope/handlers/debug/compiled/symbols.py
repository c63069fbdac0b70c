"""Makes the PDBs of a build with probes describe the real files. Everything here blocks.

The probes' sequence points become hidden, and the others get their real columns back. So steps pass over a probe, and
other breakpoints bind as in the ordinary build. `#line hidden` cannot do this: it needs lines of its own, which move
the end of each statement that has a probe inside it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from clrscope.handlers.debug.compiled.copies import Copy, Probe
from clrscope.handlers.debug.compiled.halts import Statement
from clrscope.handlers.debug.compiled.planning import Plan
from clrscope.handlers.debug.program.places import Program, function_name, method_key
from clrscope.handlers.debug.program.sources import SourceFile
from clrscope.handlers.metadata.blobs import BlobReader
from clrscope.handlers.metadata.pdb import HIDDEN_LINE, PortablePdb, SequencePoint
from clrscope.handlers.metadata.schema import TableId

_WIDTHS = {1: (7, 0), 2: (14, 0x8000), 4: (29, 0xC000_0000)}
"""The bits and the tag of a compressed integer of that many bytes (ECMA-335 II.23.2)."""


def restore_symbols(program: Program, plan: Plan, output: Path) -> dict[int, Statement]:
    """Rewrites the copies in `output` of the program's PDBs. The statements are by the number of their probe."""
    statements: dict[int, Statement] = {}
    by_pdb: dict[Path, list[tuple[SourceFile, Copy]]] = {}
    for path, copy in plan.copies.items():
        for file in program.sources.matching(str(path)):
            by_pdb.setdefault(output / f"{file.assembly.path.stem}.pdb", []).append((file, copy))
    for path, files in by_pdb.items():
        pdb, copies = files[0][0].pdb, {file.document.row: copy for file, copy in files}
        rows = {row for file, _ in files for row in pdb.methods_in(file.document)}
        methods = {row: [_real(e, copies.get(e.document.row)) for e in pdb.sequence_points(row)] for row in rows}
        path.write_bytes(_rewritten(path.read_bytes(), pdb, methods))
        for file, copy in files:
            found = ((probe.number, _statement_after(probe, file, methods)) for probe in copy.probes)
            statements |= {number: statement for number, statement in found if statement}
    return statements


def _real(point: SequencePoint, copy: Copy | None) -> SequencePoint:
    if copy is None or point.is_hidden:
        return point
    if copy.span_at(point.line, point.column):
        return point._replace(line=HIDDEN_LINE)
    end_column = copy.real_column(point.end_line, point.end_column - 1) + 1
    return point._replace(column=copy.real_column(point.line, point.column), end_column=end_column)


def _statement_after(probe: Probe, file: SourceFile, methods: dict[int, list[SequencePoint]]) -> Statement | None:
    text, node = probe.file, probe.spot.node
    start, end = ((text.line_of(each), text.column_of(each)) for each in (node.start_byte, node.end_byte))
    points = sorted(
        ((each.line, each.column), (each.end_line, each.end_column), row)
        for row in methods
        for each in methods[row]
        if each.document == file.document and not each.is_hidden
    )
    within = (each for each in points if start <= each[0] < end)
    around = (each for each in reversed(points) if each[0] < start < each[1])
    if found := next(within, None) or next(around, None):
        return Statement(*found[0], method_key(function_name(file.assembly.method_at(found[2]))))
    return None


def _rewritten(content: bytes, pdb: PortablePdb, methods: dict[int, list[SequencePoint]]) -> bytes:
    """Each blob is replaced where it lies. One that would grow, as only a long line's columns could make it, stays."""
    result, heap = bytearray(content), content.index(pdb.heaps.blobs)
    table = pdb.tables[TableId.MethodDebugInformation]
    for row, points in methods.items():
        reader = BlobReader(content, start := heap + table["SequencePoints"][row])
        size, width = reader.unsigned(), reader.position - start
        header = _unsigned(reader.unsigned()) + (b"" if table["Document"][row] else _unsigned(points[0].document.row))
        blob = header + b"".join(_records(points))
        if len(blob) <= size:
            result[start : start + width + len(blob)] = _compressed(len(blob), width) + blob
    return bytes(result)


def _records(points: Sequence[SequencePoint]) -> Iterator[bytes]:
    """The inverse of `PortablePdb.sequence_points`."""
    previous, visible = points[0]._replace(offset=0), None
    for point in points:
        if point.document != previous.document:
            yield b"\0" + _unsigned(point.document.row)
        yield _unsigned(point.offset - previous.offset)
        previous = point
        if point.is_hidden:
            yield b"\0\0"
            continue
        lines, columns = point.end_line - point.line, point.end_column - point.column
        yield _unsigned(lines) + (_signed(columns) if lines else _unsigned(max(columns, 1)))
        if visible:
            yield _signed(point.line - visible.line) + _signed(point.column - visible.column)
        else:
            yield _unsigned(point.line) + _unsigned(point.column)
        visible = point


def _unsigned(value: int) -> bytes:
    return _compressed(value, next(width for width, (bits, _) in _WIDTHS.items() if value < 1 << bits))


def _signed(value: int) -> bytes:
    width, bits = next((width, bits) for width, (bits, _) in _WIDTHS.items() if max(value, ~value) < 1 << (bits - 1))
    return _compressed((value << 1) % (1 << bits) | (value < 0), width)


def _compressed(value: int, width: int) -> bytes:
    return (_WIDTHS[width][1] | value).to_bytes(width, "big")
