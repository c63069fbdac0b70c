"""What a portable PDB says is in scope at an instruction: variables, constants and `using` lines."""

from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import BlobReader, decode_utf8, decode_utf16
from clrscope.handlers.metadata.constants import Constant, is_scalar, read_scalar
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.pdb import PortablePdb
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import OBJECT, PRIMITIVES, STRING, TypeSig, is_named

_HOISTED_SCOPES = UUID("6da9a61e-f8c7-4874-be62-68bc5630df71")
_TUPLE_NAMES = UUID("ed9fdf71-8879-4747-8ed3-fe5ede3ce710")
_DYNAMIC_FLAGS = UUID("83c563c4-b4f3-47d5-b824-ba5441477ea8")
_COMPILER_OPTIONS = UUID("b5feec05-8cd0-4a83-96da-466284bb4bd8")
_TYPE_TABLES = (TableId.TypeDef, TableId.TypeRef, TableId.TypeSpec)
_MODIFIERS = (0x1F, 0x20)
_IMPORT_PARTS = {1: "n", 2: "rn", 3: "t", 4: "an", 5: "a", 6: "ar", 7: "an", 8: "arn", 9: "at"}
"""By kind of import: an alias, an assembly reference, a namespace, a type."""
_NOT_USINGS = (4, 5, 6)
"""An XML namespace, and the two halves of an `extern alias`."""


class Annotations(NamedTuple):
    """One entry for each part of the type, as the attributes of a field would have them."""

    tuple_names: tuple[str | None, ...]
    dynamic: tuple[bool, ...]


class ScopedLocal(NamedTuple):
    slot: int
    name: str
    scope: range
    annotations: Annotations


class LocalConstant(NamedTuple):
    name: str
    type: TypeSig
    constant: Constant


class Import(NamedTuple):
    alias: str | None
    target: str | TypeSig
    """A namespace or a type."""


def _scopes_at(pdb: PortablePdb, method: int, offset: int) -> list[tuple[int, range]]:
    """Outermost first."""
    table = pdb.tables[TableId.LocalScope]
    starts = ((row, table["Start"][row]) for row in table.children("Method", method))
    scopes = ((row, range(start, start + table["Length"][row])) for row, start in starts)
    return [(row, scope) for row, scope in scopes if offset in scope]


def locals_at(pdb: PortablePdb, method: int, offset: int) -> list[ScopedLocal]:
    """Outermost first, without those that a debugger should hide."""
    table = pdb.tables[TableId.LocalVariable]
    return [
        ScopedLocal(table["Index"][row], pdb.heaps.string(table["Name"][row]), scope, _annotations(pdb, row))
        for scope_row, scope in _scopes_at(pdb, method, offset)
        for row in pdb.tables[TableId.LocalScope].run("VariableList", scope_row)
        if not table["Attributes"][row] & 1
    ]


def _annotations(pdb: PortablePdb, row: int) -> Annotations:
    token = token_of(TableId.LocalVariable, row)
    names = b"".join(pdb.custom_information(token, _TUPLE_NAMES)).split(b"\0")[:-1]
    flags = b"".join(pdb.custom_information(token, _DYNAMIC_FLAGS))
    dynamic = tuple(bool(byte >> bit & 1) for byte in flags for bit in range(8))
    return Annotations(tuple(decode_utf8(name) or None for name in names), dynamic)


def hoisted_scopes(pdb: PortablePdb, method: int) -> list[range]:
    """Of the locals that a state machine keeps in fields, by the number in the field's name."""
    reader = BlobReader(b"".join(pdb.custom_information(token_of(TableId.MethodDef, method), _HOISTED_SCOPES)))
    pairs = [reader.unpack("II") for _ in range(reader.remaining // 8)]
    return [range(start, start + length) for start, length in pairs]


def constants_at(pdb: PortablePdb, module: Module, method: int, offset: int) -> list[LocalConstant]:
    table = pdb.tables[TableId.LocalConstant]
    return [
        LocalConstant(pdb.heaps.string(table["Name"][row]), *typed)
        for scope_row, _ in _scopes_at(pdb, method, offset)
        for row in pdb.tables[TableId.LocalScope].run("ConstantList", scope_row)
        if (typed := _constant(BlobReader(pdb.heaps.blob(table["Signature"][row])), module))
    ]


def _constant(reader: BlobReader, module: Module) -> tuple[TypeSig, Constant] | None:
    """None for one that C# has no constant for, such as a date."""
    while (code := reader.byte()) in _MODIFIERS:
        reader.unsigned()
    primitive = PRIMITIVES.get(code)
    if primitive == STRING:
        data = reader.take(reader.remaining)
        return STRING, Constant(STRING, None if data == b"\xff" else decode_utf16(data))
    if primitive and is_scalar(primitive):
        constant = Constant(primitive, read_scalar(reader, primitive))
        return _type(reader, module) if reader.remaining else primitive, constant  # An enum follows its number.
    declared = primitive or _type(reader, module)
    if is_named(declared, "System.Decimal"):
        scale, digits = reader.byte(), str(int.from_bytes(reader.take(12), "little"))
        return declared, Constant(OBJECT, Decimal((scale >> 7, tuple(map(int, digits)), -(scale & 0x7F))))
    return None if reader.remaining else (declared, Constant(OBJECT, None))


def _type(reader: BlobReader, module: Module) -> TypeSig:
    row, tag = divmod(reader.unsigned(), 4)
    return module.type_signature(token_of(_TYPE_TABLES[tag % 3], row))


def imports_at(pdb: PortablePdb, module: Module, method: int, offset: int) -> list[list[Import]]:
    """One list for each level: the project, the file, and then each namespace declaration."""
    scopes, table = _scopes_at(pdb, method, offset), pdb.tables[TableId.ImportScope]
    row = pdb.tables[TableId.LocalScope]["ImportScope"][scopes[0][0]] if scopes else 0
    levels: list[list[Import]] = []
    while row and len(levels) < MAX_NESTING:
        reader, level = BlobReader(pdb.heaps.blob(table["Imports"][table.checked(row)])), []
        while reader.remaining:
            kind, alias = reader.unsigned(), None
            target: str | TypeSig = ""
            for part in _IMPORT_PARTS.get(kind, ""):
                if part == "t":
                    target = _type(reader, module)
                elif part == "r":
                    reader.unsigned()
                else:
                    text = decode_utf8(pdb.heaps.blob(reader.unsigned()))
                    alias, target = (text, target) if part == "a" else (alias, text)
            if target and kind not in _NOT_USINGS:
                level.append(Import(alias, target))
        levels.insert(0, level)
        row = table["Parent"][row]
    return levels


def compiler_options(pdb: PortablePdb) -> dict[str, str]:
    """Such as `language-version` and `checked`."""
    words = decode_utf8(b"".join(pdb.custom_information(token_of(TableId.Module, 1), _COMPILER_OPTIONS))).split("\0")
    return dict(zip(words[::2], words[1::2], strict=False))
