"""Method bodies: header, instructions and exception regions (ECMA-335 II.25.4)."""

import struct
from typing import Literal, NamedTuple

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError
from clrscope.handlers.metadata.flags import MethodImplFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opcodes import OPCODES, TWO_BYTE_PREFIX, OpCode, Operand
from clrscope.handlers.metadata.schema import TableId, table_of
from clrscope.handlers.metadata.typesigs import TypeSig

_FORMAT, _TINY, _FAT, _MORE_SECTIONS = 0x3, 0x2, 0x3, 0x8
_EXCEPTION_TABLE, _FAT_SECTION, _ANOTHER_SECTION = 0x1, 0x40, 0x80
_FAT_HEADER = struct.Struct("<HHII")
_TINY_MAX_STACK = 8

RegionKind = Literal["catch", "filter", "finally", "fault"]
_REGION_KINDS: dict[int, RegionKind] = {0: "catch", 1: "filter", 2: "finally", 4: "fault"}


class Instruction(NamedTuple):
    offset: int
    opcode: OpCode
    operand: int = 0
    """A token, an integer, a slot or the offset that a branch goes to. `ldloc.1` has 1 here, as `ldloc 1` does."""
    real: float = 0.0
    """The operand of `ldc.r4` and `ldc.r8`."""
    targets: tuple[int, ...] = ()
    """The offsets that a branch or a `switch` may go to."""


class ExceptionRegion(NamedTuple):
    """Each end is the offset after the last instruction."""

    kind: RegionKind
    try_start: int
    try_end: int
    handler_start: int
    handler_end: int
    catch_type: int
    """A type token for a catch, else 0."""
    filter_start: int | None


class MethodBody(NamedTuple):
    module: Module
    code: bytes
    max_stack: int
    locals_token: int
    regions: list[ExceptionRegion]

    def local_types(self) -> tuple[TypeSig, ...]:
        """By slot."""
        if not self.locals_token:
            return ()
        if table_of(self.locals_token) != TableId.StandAloneSig:
            raise MalformedError("a method's locals are not a signature")
        return self.module.signatures.type_list(self.module.signature_blob(self.locals_token))

    def instructions(self) -> list[Instruction]:
        """Decoded anew on each call. Every branch goes to the start of one of them."""
        reader, decoded = BlobReader(self.code), []
        while reader.remaining:
            decoded.append(_read_instruction(reader))
        starts = {each.offset for each in decoded}
        for each in decoded:
            if each.targets and not starts.issuperset(each.targets):
                raise MalformedError(f"the branch at {offset_label(each.offset)} goes to no instruction")
        return decoded


def offset_label(offset: int) -> str:
    return f"IL_{offset:04x}"


def _read_instruction(reader: BlobReader) -> Instruction:
    offset, value = reader.position, reader.byte()
    if value == TWO_BYTE_PREFIX:
        value = value << 8 | reader.byte()
    opcode = OPCODES.get(value)
    if opcode is None:
        raise MalformedError(f"{offset_label(offset)} holds the unknown opcode {value:#x}")
    if not opcode.layout:
        return Instruction(offset, opcode, opcode.implied or 0)
    (operand,) = reader.unpack(opcode.layout)
    if opcode.operand is Operand.BRANCH:
        return Instruction(offset, opcode, reader.position + operand, targets=(reader.position + operand,))
    if opcode.operand is Operand.SWITCH:
        jumps = struct.iter_unpack("<i", reader.take(4 * operand))
        return Instruction(offset, opcode, targets=tuple(reader.position + jump for (jump,) in jumps))
    if opcode.operand is Operand.FLOAT:
        return Instruction(offset, opcode, real=operand)
    return Instruction(offset, opcode, operand)


def code_span(data: bytes, header: int) -> tuple[int, int]:
    """Where in the file the instructions lie, for the body whose header is at that position."""
    first = data[header]
    if first & _FORMAT == _TINY:
        start, size = header + 1, first >> 2
    elif first & _FORMAT == _FAT and header + _FAT_HEADER.size <= len(data):
        flags, _, size, _ = _FAT_HEADER.unpack_from(data, header)
        start = header + max(flags >> 12 << 2, _FAT_HEADER.size)
    else:
        raise MalformedError("a method body has an invalid header")
    if start + size > len(data):
        raise MalformedError("a method body runs past the end of the file")
    return start, start + size


def read_regions(data: bytes, header: int, code_end: int) -> list[ExceptionRegion]:
    regions: list[ExceptionRegion] = []
    has_more = data[header] & _FORMAT == _FAT and data[header] & _MORE_SECTIONS
    position = code_end
    while has_more:
        reader = BlobReader(data, position + (header - position) % 4)
        size, kind = divmod(reader.unpack("I")[0], 0x100)
        size = size if kind & _FAT_SECTION else size & 0xFF
        layout = struct.Struct("<6I" if kind & _FAT_SECTION else "<HHBHBI")
        # Some compilers leave the four bytes of the section's own header out of its size.
        clauses = reader.take(size - size % layout.size if kind & _EXCEPTION_TABLE else size - 4)
        if kind & _EXCEPTION_TABLE:
            regions += [_region(*clause) for clause in layout.iter_unpack(clauses)]
        position, has_more = reader.position, kind & _ANOTHER_SECTION
    return regions


def _region(flags: int, start: int, length: int, handler: int, handler_length: int, extra: int) -> ExceptionRegion:
    kind = _REGION_KINDS.get(flags)
    if kind is None:
        raise MalformedError("an exception region is of an unknown kind")
    catch_type, filter_start = extra if kind == "catch" else 0, extra if kind == "filter" else None
    return ExceptionRegion(kind, start, start + length, handler, handler + handler_length, catch_type, filter_start)


def read_body(module: Module, method_row: int) -> MethodBody | None:
    """None for a method with no IL: abstract, extern, native or supplied by the runtime."""
    table = module.tables[TableId.MethodDef]
    rva = table["Rva"][table.checked(method_row)]
    if not rva or table["ImplFlags"][method_row] & MethodImplFlags.CODE_TYPE:
        return None
    data, header = module.image.data, module.image.offset_of(rva)
    start, end = code_span(data, header)
    if data[header] & _FORMAT == _TINY:
        return MethodBody(module, data[start:end], _TINY_MAX_STACK, 0, [])
    _, max_stack, _, locals_token = _FAT_HEADER.unpack_from(data, header)
    regions = read_regions(data, header, end)
    return MethodBody(module, data[start:end], max_stack, locals_token, regions)
