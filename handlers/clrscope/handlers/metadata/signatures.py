"""Decodes signature blobs (ECMA-335 II.23.2)."""

from collections.abc import Callable
from dataclasses import replace

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError
from clrscope.handlers.metadata.heaps import Heaps
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import (
    PRIMITIVES,
    ArrayType,
    ByRefType,
    FunctionPointerType,
    GenericParameter,
    MethodSignature,
    Modifier,
    NamedType,
    PointerType,
    TypeName,
    TypeSig,
)

_POINTER, _BY_REF, _VALUE_TYPE, _CLASS, _TYPE_PARAMETER, _ARRAY, _GENERIC_INSTANCE = range(0x0F, 0x16)
_FUNCTION_POINTER, _VECTOR, _METHOD_PARAMETER, _REQUIRED, _OPTIONAL = 0x1B, 0x1D, 0x1E, 0x1F, 0x20
_SENTINEL, _PINNED = 0x41, 0x45
_FIELD_HEADER, _GENERIC, _HAS_THIS = 0x06, 0x10, 0x20
_TYPE_TABLES = (TableId.TypeDef, TableId.TypeRef, TableId.TypeSpec)
_MAX_RANK = 32


class Signatures:
    """Each method takes an index into the blob heap. Equal signatures share a blob, so they decode once."""

    def __init__(self, heaps: Heaps, type_name: Callable[[int], TypeName]) -> None:
        self._heaps = heaps
        self._type_name = type_name
        self._methods: dict[int, MethodSignature] = {}
        self._fields: dict[int, TypeSig] = {}
        self._specifications: dict[int, TypeSig] = {}
        self._named: dict[int, NamedType] = {}

    def is_field(self, blob: int) -> bool:
        """Tells the two kinds of member reference apart."""
        return self._reader(blob).byte() & 0x0F == _FIELD_HEADER

    def method(self, blob: int) -> MethodSignature:
        """Also reads a property's signature. The extra arguments of a vararg call site are left out."""
        if blob not in self._methods:
            self._methods[blob] = self._method(self._reader(blob), 0)
        return self._methods[blob]

    def field(self, blob: int) -> TypeSig:
        if blob not in self._fields:
            self._fields[blob] = self._type(self._reader(blob, skip=1), 0)
        return self._fields[blob]

    def specification(self, blob: int) -> TypeSig:
        if blob not in self._specifications:
            self._specifications[blob] = self._type(self._reader(blob), 0)
        return self._specifications[blob]

    def type_list(self, blob: int) -> tuple[TypeSig, ...]:
        """A method's locals, or the type arguments of a method instantiation."""
        reader = self._reader(blob, skip=1)
        return tuple([self._type(reader, 0) for _ in range(reader.count())])

    def _reader(self, blob: int, skip: int = 0) -> BlobReader:
        return BlobReader(self._heaps.blob(blob), skip)

    def _method(self, reader: BlobReader, depth: int) -> MethodSignature:
        header = reader.byte()
        generic_count = reader.unsigned() if header & _GENERIC else 0
        count = reader.count()
        return_type = self._type(reader, depth)
        parameters: list[TypeSig] = []
        may_end_early = not depth and _SENTINEL in reader.data
        for _ in range(count):
            if may_end_early and reader.remaining and reader.data[reader.position] == _SENTINEL:
                break
            parameters.append(self._type(reader, depth))
        return MethodSignature(return_type, tuple(parameters), bool(header & _HAS_THIS), generic_count, header & 0x0F)

    def _type(self, reader: BlobReader, depth: int) -> TypeSig:
        code = reader.byte()
        if primitive := PRIMITIVES.get(code):
            return primitive
        if code in (_CLASS, _VALUE_TYPE):
            key = reader.unsigned() << 8 | code
            if (named := self._named.get(key)) is None:
                named = self._named[key] = NamedType(self._type_name(_token(key >> 8)), (), code == _VALUE_TYPE)
            return named
        if code in (_TYPE_PARAMETER, _METHOD_PARAMETER):
            return GenericParameter(reader.unsigned(), code == _METHOD_PARAMETER)
        if depth > MAX_NESTING:
            raise MalformedError(f"a signature nests deeper than {MAX_NESTING} levels")
        return self._composite(code, reader, depth + 1)

    def _composite(self, code: int, reader: BlobReader, depth: int) -> TypeSig:
        if code == _GENERIC_INSTANCE:
            is_value_type = reader.byte() == _VALUE_TYPE
            name = self._type_name(_token(reader.unsigned()))
            return NamedType(name, tuple([self._type(reader, depth) for _ in range(reader.count())]), is_value_type)
        if code == _VECTOR:
            return ArrayType(self._type(reader, depth))
        if code == _BY_REF:
            return ByRefType(self._type(reader, depth))
        if code == _POINTER:
            return PointerType(self._type(reader, depth))
        if code in (_REQUIRED, _OPTIONAL):
            token = _token(reader.unsigned())
            # C++/CLI may name a constructed type here, which no C# rule looks at.
            name = TypeName.top_level("", "") if token >> 24 == TableId.TypeSpec else self._type_name(token)
            modified = self._type(reader, depth)
            modifiers = (Modifier(name.full, code == _REQUIRED), *modified.traits.modifiers)
            return replace(modified, traits=modified.traits._replace(modifiers=modifiers))
        if code == _ARRAY:
            element, rank = self._type(reader, depth), reader.unsigned()
            for _sizes_then_lower_bounds in range(2):
                for _ in range(reader.count()):
                    reader.unsigned()
            if not 0 < rank <= _MAX_RANK:
                raise MalformedError(f"an array has rank {rank}")
            return ArrayType(element, rank)
        if code == _FUNCTION_POINTER:
            return FunctionPointerType(self._method(reader, depth))
        if code in (_PINNED, _SENTINEL):
            return self._type(reader, depth)
        raise MalformedError(f"a signature holds the unknown element type {code:#x}")


def _token(coded: int) -> int:
    row, tag = coded >> 2, coded & 3
    if tag == len(_TYPE_TABLES) or row >> 24:
        raise MalformedError("a signature holds an invalid type token")
    return _TYPE_TABLES[tag] << 24 | row
