"""The tokens that method bodies use, found without making an object for each instruction."""

import re
import struct
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import code_span, offset_label, read_regions
from clrscope.handlers.metadata.flags import MethodImplFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opcodes import OPCODES, TWO_BYTE_PREFIX, Flow, OpCode, Operand
from clrscope.handlers.metadata.schema import TableId

USER_STRING = 0x70
"""In a token, where a table would be."""
CATCH = OpCode(-1, "catch", "catch", Operand.TYPE, "", None, Flow.NEXT, 0, 1)
"""Not an instruction: it stands for the type of a catch clause, at the start of its handler."""

_TOKEN, _PREFIX, _SWITCH, _UNKNOWN = range(0, -4, -1)
_HAS_SECTIONS = 0xB
_MAX_SHARED_BODY = 64
"""Compilers let methods share a body only if it is tiny."""
_OPERAND_TABLES = (
    TableId.TypeRef,
    TableId.TypeDef,
    TableId.Field,
    TableId.MethodDef,
    TableId.MemberRef,
    TableId.StandAloneSig,
    TableId.TypeSpec,
    TableId.MethodSpec,
)
_read_word = struct.Struct("<I").unpack_from


def _step(value: int) -> int:
    """The bytes from an opcode's last byte to the next instruction, or a marker that is not positive."""
    opcode = OPCODES.get(value)
    if opcode is None:
        return _PREFIX if value == TWO_BYTE_PREFIX else _UNKNOWN
    if opcode.operand is Operand.SWITCH:
        return _SWITCH
    return _TOKEN if opcode.has_token else 1 + struct.calcsize("<" + opcode.layout)


_STEPS = [_step(byte) for byte in range(256)]
_PREFIXED_STEPS = [_step(TWO_BYTE_PREFIX << 8 | byte) for byte in range(256)]
# No two opcodes that take a token end in the same byte.
_BY_LAST_BYTE = {value & 0xFF: opcode for value, opcode in OPCODES.items() if opcode.has_token}
_BY_LAST_BYTE[0] = CATCH


class TokenUse(NamedTuple):
    method_row: int
    offset: int
    opcode: OpCode
    token: int


class Operands:
    """Every token in the bodies of some methods. `module.derived(all_operands)` covers a whole module."""

    def __init__(self, module: Module, method_rows: Sequence[int]) -> None:
        self.unreadable: dict[int, str] = {}
        """What is wrong with each body that was left out, by MethodDef row."""
        self._rows = method_rows
        self._ends = array("I")
        """For each method, how many uses there are up to the end of its body."""
        self._places = array("Q")
        """For each use, `offset << 8 | the last byte of its opcode`."""
        self._tokens = array("I")
        self._read(module)
        packed = self._tokens.tobytes()
        self._lanes = [packed[position::4] for position in range(4)]
        self._distinct = array("I", sorted(set(self._tokens)))
        """In order. An array, since a set of them takes twenty times the memory."""
        self._check_tokens(module)

    @lazy
    def tokens(self) -> frozenset[int]:
        return frozenset(self._distinct)

    def _read(self, module: Module) -> None:
        table, image = module.tables[TableId.MethodDef], module.image
        rvas, impl_flags, data = table["Rva"], table["ImplFlags"], image.data
        budget = len(data) + _MAX_SHARED_BODY * len(self._rows)
        for row in self._rows:
            if rvas[row] and not impl_flags[row] & MethodImplFlags.CODE_TYPE:
                before = len(self._tokens)
                try:
                    header = image.offset_of(rvas[row])
                    start, end = code_span(data, header)
                    budget -= end - start
                    if budget < 0:
                        raise MalformedError("method bodies overlap")
                    self._read_code(data[start:end])
                    if data[header] & _HAS_SECTIONS == _HAS_SECTIONS:
                        budget -= self._read_catches(data, header, end)
                except MalformedError as error:
                    self.unreadable[row] = error.problem
                    del self._tokens[before:], self._places[before:]
            self._ends.append(len(self._tokens))

    def _read_code(self, code: bytes) -> None:
        """The hot loop of every IL search."""
        steps, position, size = _STEPS, 0, len(code)
        tokens, places = self._tokens, self._places
        try:
            while position < size:
                step = steps[code[position]]
                if step > 0:
                    position += step
                    continue
                offset = position
                if step == _PREFIX:
                    position += 1
                    step = _PREFIXED_STEPS[code[position]]
                if step == _TOKEN:
                    tokens.append(_read_word(code, position + 1)[0])
                    places.append(offset << 8 | code[position])
                    step = 5
                elif step == _SWITCH:
                    step = 5 + 4 * _read_word(code, position + 1)[0]
                elif step < 0:
                    raise MalformedError(f"{offset_label(offset)} holds an unknown opcode")
                position += step
        except (IndexError, struct.error):
            position = size + 1
        if position > size:
            raise MalformedError("the last instruction is cut short")

    def _read_catches(self, data: bytes, header: int, code_end: int) -> int:
        regions = read_regions(data, header, code_end)
        for region in regions:
            if region.catch_type:
                self._tokens.append(region.catch_type)
                self._places.append(region.handler_start << 8)
        return len(regions)

    def _check_tokens(self, module: Module) -> None:
        limits = {int(table): module.tables.count(table) for table in _OPERAND_TABLES}
        limits[USER_STRING] = max(len(module.heaps.user_strings) - 1, 0)
        ordered = self._distinct
        invalid: list[int] = []
        start = 0
        for table, count in limits.items():  # Those that lie between the valid runs of two tables.
            invalid += ordered[start : bisect_right(ordered, table << 24)]
            start = bisect_right(ordered, table << 24 | min(count, 0xFFFFFF))
        invalid += ordered[start:]
        for use in self.find(invalid):
            self.unreadable.setdefault(use.method_row, f"{offset_label(use.offset)} holds an invalid token")
        if invalid:
            self._distinct = array("I", sorted(set(ordered).difference(invalid)))

    def _use(self, index: int) -> TokenUse:
        offset, byte = divmod(self._places[index], 256)
        return TokenUse(self._rows[bisect_right(self._ends, index)], offset, _BY_LAST_BYTE[byte], self._tokens[index])

    def __iter__(self) -> Iterator[TokenUse]:
        return (self._use(index) for index, token in enumerate(self._tokens) if token in self.tokens)

    def at(self, offset: int) -> TokenUse | None:
        """For a single method: the instruction at an offset, if one with a token starts there."""
        return next((self._use(index) for index, place in enumerate(self._places) if place >> 8 == offset), None)

    def find(self, tokens: Collection[int]) -> list[TokenUse]:
        """In the order of the methods, then of their instructions. Catch clauses come last in a method."""
        return [self._use(index) for index in self._indexes(tokens)]

    def find_by_method(self, tokens: Collection[int]) -> Iterator[tuple[int, Iterator[TokenUse]]]:
        """As `find`, by MethodDef row. The uses of a method that is passed over cost nothing."""
        for position, indexes in groupby(self._indexes(tokens), partial(bisect_right, self._ends)):
            yield self._rows[position], map(self._use, indexes)

    def _indexes(self, tokens: Collection[int]) -> list[int]:
        """Narrows by each of a token's four bytes with whole-array operations, so that no loop visits every use."""
        used = self._distinct
        wanted = {token for token in tokens if used and used[bisect_right(used, token) - 1] == token}
        if not wanted:
            return []
        packed, survivors = array("I", wanted).tobytes(), -1
        for position, lane in enumerate(self._lanes):
            allowed = bytearray(256)
            for byte in packed[position::4]:
                allowed[byte] = 1
            survivors &= int.from_bytes(lane.translate(allowed), "little")
        marks = re.finditer(b"\x01", survivors.to_bytes(len(self._tokens), "little"))
        return [index for index in map(re.Match.start, marks) if self._tokens[index] in wanted]


def all_operands(module: Module) -> Operands:
    return Operands(module, module.tables[TableId.MethodDef].rows)
