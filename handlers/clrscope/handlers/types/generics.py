"""Type parameters and their constraints."""

from operator import attrgetter
from typing import TYPE_CHECKING

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.metadata.typesigs import GenericParameter, TypeSig
from clrscope.handlers.types import known
from clrscope.handlers.types.annotations import nullability_of
from clrscope.handlers.types.entity import Entity

if TYPE_CHECKING:
    from clrscope.handlers.types.definitions import TypeDef
    from clrscope.handlers.types.members import MethodDef


class TypeParameter(Entity):
    def __init__(self, owner: "TypeDef | MethodDef", row: int) -> None:
        super().__init__(owner.assembly, token_of(TableId.GenericParam, row))
        self.owner = owner
        self.name = self.module.name(self.token)
        self.position = self.cell("Number")
        self.flags = self.cell("Flags")

    @property
    def variance(self) -> int:
        return self.flags & GenericFlags.VARIANCE

    @property
    def is_unmanaged(self) -> bool:
        return self.has_attribute(known.UNMANAGED)

    @property
    def nullability(self) -> int:
        """Tells `class` from `class?`, and `notnull` from no constraint."""
        return nullability_of(self, self.owner.nullable_context)

    @property
    def signature(self) -> GenericParameter:
        return GenericParameter(self.position, table_of(self.owner.token) == TableId.MethodDef, self.name)

    @lazy
    def constraints(self) -> list[TypeSig]:
        """As stored, so `struct` brings System.ValueType."""
        table = self.module.tables[TableId.GenericParamConstraint]
        return [
            self.owner.bind(
                self.module.type_signature(table.token("Constraint", row)),
                Entity(self.assembly, token_of(table.id, row)),
            )
            for row in table.children("Owner", self.row)
        ]


def type_parameters_of(owner: "TypeDef | MethodDef") -> list[TypeParameter]:
    rows = owner.children(TableId.GenericParam, "Owner")
    return sorted([TypeParameter(owner, row) for row in rows], key=attrgetter("position")) if rows else []
