"""Custom attributes and their argument blobs (ECMA-335 II.23.3)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8
from clrscope.handlers.metadata.constants import Scalar, is_scalar, read_scalar
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.serialized_names import parse_serialized_name
from clrscope.handlers.metadata.typesigs import (
    OBJECT,
    PRIMITIVES,
    STRING,
    ArrayType,
    NamedType,
    TypeName,
    TypeSig,
    substitute,
    system_type,
)

ArgumentValue: TypeAlias = "Scalar | TypeSig | list[Argument]"
EnumResolver = Callable[[TypeName], NamedType | None]
"""The underlying type of an enum, or None if its assembly is missing."""

_SYSTEM_TYPE = system_type("Type")
_VECTOR, _TYPE, _BOXED, _ENUM = 0x1D, 0x50, 0x51, 0x55
_NULL_STRING, _NULL_ARRAY = 0xFF, 0xFFFFFFFF
_ENUM_SIZES = tuple(PRIMITIVES[code] for code in (0x08, 0x05, 0x06, 0x0A))
_MAX_UNKNOWN_ENUMS = 4


class Argument(NamedTuple):
    type: TypeSig
    """The value's own type, also where the parameter is an `object`."""
    value: ArgumentValue


class Arguments(NamedTuple):
    fixed: list[Argument]
    named: dict[str, Argument]


class CustomAttribute(NamedTuple):
    module: Module
    row: int
    type: NamedType

    def arguments(self, resolve_enum: EnumResolver = lambda _: None) -> Arguments:
        return _decode(self, resolve_enum, {})

    def values(self) -> Sequence[ArgumentValue]:
        """The constructor's arguments, without their types."""
        table, known = self.module.tables[TableId.CustomAttribute], self.module.derived(_values_by_cells)
        cells = table["Constructor"][self.row], table["Value"][self.row]
        if cells not in known:
            known[cells] = [argument.value for argument in self.arguments().fixed]
        return known[cells]

    def first(self) -> ArgumentValue:
        return next(iter(self.values()), None)


def _values_by_cells(_: Module) -> dict[tuple[int, int], Sequence[ArgumentValue]]:
    """Thousands of nullability attributes share a few blobs."""
    return {}


def _types_by_constructor(_: Module) -> dict[int, NamedType]:
    return {}


def attributes_of(module: Module, owner: int) -> list[CustomAttribute]:
    rows = module.tables[TableId.CustomAttribute].children("Parent", owner)
    return [attribute_at(module, row) for row in rows] if rows else []


def attribute_at(module: Module, row: int) -> CustomAttribute:
    table = module.tables[TableId.CustomAttribute]
    known = module.derived(_types_by_constructor)
    cell = table["Constructor"][row]
    if cell not in known:
        parent = module.member_parent(table.token("Constructor", row))
        if not isinstance(parent, NamedType):
            raise MalformedError("an attribute's constructor belongs to no class")
        known[cell] = parent
    return CustomAttribute(module, row, known[cell])


class _UnknownEnumError(Exception):
    def __init__(self, name: TypeName) -> None:
        self.name = name


def _decode(attribute: CustomAttribute, resolve: EnumResolver, sizes: dict[TypeName, NamedType]) -> Arguments:
    """The blob does not say how wide an enum is. Without its assembly, take the width that uses every byte."""
    decoder = _Decoder(attribute, lambda name: sizes.get(name) or resolve(name))
    try:
        arguments = decoder.arguments()
    except _UnknownEnumError as unknown:
        for size in _ENUM_SIZES if len(sizes) < _MAX_UNKNOWN_ENUMS else _ENUM_SIZES[:1]:
            try:
                if len(sizes) < MAX_NESTING:
                    return _decode(attribute, resolve, {**sizes, unknown.name: size})
            except MalformedError:
                continue
        raise MalformedError(f"an attribute's {unknown.name.full} argument fits no enum") from None
    if sizes and decoder.reader.remaining:
        raise MalformedError("an attribute's blob is longer than its arguments")
    return arguments


class _Decoder:
    def __init__(self, attribute: CustomAttribute, resolve_enum: EnumResolver) -> None:
        self._attribute = attribute
        self._module = attribute.module
        self._table = attribute.module.tables[TableId.CustomAttribute]
        self._resolve_enum = resolve_enum
        self.reader = BlobReader(self._module.heaps.blob(self._table["Value"][attribute.row]))

    def arguments(self) -> Arguments:
        constructor = self._module.signature_blob(self._table.token("Constructor", self._attribute.row))
        parameters = self._module.signatures.method(constructor).parameters
        if not parameters and not self.reader.remaining:
            return Arguments([], {})
        if self.reader.unpack("H") != (1,):
            raise MalformedError("an attribute's blob has no prolog")
        fixed = [self._argument(substitute(each, self._attribute.type.arguments), 0) for each in parameters]
        named = {}
        for _ in range(self.reader.unpack("H")[0]):
            self.reader.byte()  # Field or property.
            declared, name = self._tagged_type(), self._text()
            named[name or ""] = self._argument(declared, 0)
        return Arguments(fixed, named)

    def _text(self) -> str | None:
        if self.reader.byte() == _NULL_STRING:
            return None
        self.reader.position -= 1
        return decode_utf8(self.reader.take(self.reader.unsigned()))

    def _type_by_name(self) -> TypeSig | None:
        text = self._text()
        return None if text is None else parse_serialized_name(text, self._module.identity.name)

    def _tagged_type(self) -> TypeSig:
        code = self.reader.byte()
        is_vector = code == _VECTOR
        code = self.reader.byte() if is_vector else code
        if code == _ENUM:
            element = self._type_by_name()
        else:
            element = {_TYPE: _SYSTEM_TYPE, _BOXED: OBJECT}.get(code) or PRIMITIVES.get(code)
        if element is None:
            raise MalformedError("an attribute's argument has an unknown type")
        return ArrayType(element) if is_vector else element

    def _argument(self, declared: TypeSig, depth: int) -> Argument:
        if depth > MAX_NESTING:
            raise MalformedError(f"an attribute's arguments nest deeper than {MAX_NESTING} levels")
        if declared == OBJECT:
            return self._argument(self._tagged_type(), depth + 1)
        if isinstance(declared, ArrayType):
            (count,) = self.reader.unpack("I")
            if count == _NULL_ARRAY:
                return Argument(declared, None)
            return Argument(declared, [self._argument(declared.element, depth + 1) for _ in range(count)])
        if not isinstance(declared, NamedType):
            raise MalformedError("an attribute's argument has an impossible type")
        if declared == STRING:
            return Argument(declared, self._text())
        if declared == _SYSTEM_TYPE:
            return Argument(declared, self._type_by_name())
        stored = declared if is_scalar(declared) else self._resolve_enum(declared.name)
        if stored is None:
            raise _UnknownEnumError(declared.name)
        return Argument(declared, read_scalar(self.reader, stored))
