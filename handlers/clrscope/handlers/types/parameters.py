"""A method's parameters and its return value."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.constants import Constant, read_constant
from clrscope.handlers.metadata.flags import ParameterFlags
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import ByRefType, TypeSig, system_type
from clrscope.handlers.types import known
from clrscope.handlers.types.entity import Entity

if TYPE_CHECKING:
    from clrscope.handlers.types.members import MethodDef

RefKind = Literal["", "ref", "out", "in", "ref readonly"]

DECIMAL = system_type("Decimal", is_value_type=True)
DATE_TIME = system_type("DateTime", is_value_type=True)
RETURN_POSITION = -1


class Parameter(Entity):
    """`row` is 0 when the Param table says nothing about it."""

    def __init__(self, method: "MethodDef", position: int, row: int, raw_type: TypeSig) -> None:
        super().__init__(method.assembly, token_of(TableId.Param, row))
        self.method = method
        self.position = position
        self.raw_type = raw_type
        self.flags = self.cell("Flags")

    @property
    def name(self) -> str:
        return self.module.heaps.string(self.cell("Name"))

    @lazy
    def type(self) -> TypeSig:
        """A ByRefType for `ref`, `out` and `in`."""
        return self.method.bind(self.raw_type, self)

    @property
    def ref_kind(self) -> RefKind:
        if not isinstance(self.raw_type, ByRefType):
            return ""
        if self.flags & (ParameterFlags.IN | ParameterFlags.OUT) == ParameterFlags.OUT:
            return "out"
        if self.has_attribute(known.REQUIRES_LOCATION):
            return "ref readonly"
        if self.has_attribute(known.READ_ONLY):
            return "ref readonly" if self.position == RETURN_POSITION else "in"
        return "ref"

    @property
    def is_params(self) -> bool:
        return self.has_attribute(known.PARAM_ARRAY) or self.has_attribute(known.PARAM_COLLECTION)

    @property
    def is_optional(self) -> bool:
        return bool(self.flags & ParameterFlags.OPTIONAL)

    @lazy
    def default(self) -> Constant | None:
        return constant_of(self) if self.is_optional else None


def constant_of(owner: Entity) -> Constant | None:
    """Decimals and dates have no Constant row, so compilers put them in an attribute."""
    if constant := read_constant(owner.module, owner.token):
        return constant
    attribute = owner.attribute(known.DECIMAL_CONSTANT) or owner.attribute(known.DATE_TIME_CONSTANT)
    match [value for value in attribute.values() if isinstance(value, int)] if attribute else []:
        case [scale, sign, *words] if len(words) == 3:
            whole = sum((word & 0xFFFFFFFF) << shift for word, shift in zip(words, (64, 32, 0), strict=True))
            return Constant(DECIMAL, Decimal(f"{'-' if sign else ''}{whole}E-{abs(scale) & 0xFF}"))
        case [ticks] if 0 <= ticks // 10 <= (datetime.max - datetime.min) // timedelta(microseconds=1):
            return Constant(DATE_TIME, (datetime.min + timedelta(microseconds=ticks // 10)).isoformat())
    return None
