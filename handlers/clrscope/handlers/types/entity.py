"""What assemblies, types, members and parameters have in common: a row with attributes."""

from enum import Enum
from typing import TYPE_CHECKING

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.attributes import CustomAttribute, attributes_of
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of

if TYPE_CHECKING:
    from clrscope.handlers.types.assembly import Assembly


class Access(Enum):
    """Values are the C# words. Members are in the order of `rank`, widest first."""

    PUBLIC = "public"
    PROTECTED_INTERNAL = "protected internal"
    PROTECTED = "protected"
    INTERNAL = "internal"
    PRIVATE_PROTECTED = "private protected"
    PRIVATE = "private"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_visible_outside(self) -> bool:
        """Whether another assembly can reach it, if only by deriving."""
        return self.rank <= Access.PROTECTED.rank


_RANKS = {access: rank for rank, access in enumerate(Access)}


class Entity:
    def __init__(self, assembly: "Assembly", token: int) -> None:
        self.assembly = assembly
        self.module: Module = assembly.module
        self.token = token
        self.row = row_of(token)
        self._table = self.module.tables[table_of(token)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and self.token == other.token and self.module is other.module

    def __hash__(self) -> int:
        return self.token ^ id(self.module)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.token:#010x} of {self.module.path.name}>"

    def cell(self, column: str) -> int:
        return self._table[column][self.row]

    def children(self, table: TableId, column: str) -> list[int]:
        """Rows of a table whose coded key column names this entity."""
        return list(self.module.tables[table].children(column, self.token))

    @lazy
    def attributes(self) -> list[CustomAttribute]:
        return attributes_of(self.module, self.token) if self.row else []

    @lazy
    def _attributes_by_name(self) -> dict[str, CustomAttribute]:
        return {attribute.type.name.full: attribute for attribute in reversed(self.attributes)}

    def attribute(self, full_name: str) -> CustomAttribute | None:
        return self._attributes_by_name.get(full_name)

    def has_attribute(self, full_name: str) -> bool:
        return full_name in self._attributes_by_name
