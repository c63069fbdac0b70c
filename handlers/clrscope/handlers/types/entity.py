"""What assemblies, types, members and parameters have in common: a row with attributes."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING

from clrscope.handlers.metadata.attributes import CustomAttribute, attributes_of
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId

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

    def __init__(self, _: str) -> None:
        self.rank = len(type(self).__members__)

    @property
    def is_visible_outside(self) -> bool:
        """Whether another assembly can reach it, if only by deriving."""
        return self.rank <= Access.PROTECTED.rank


class Entity:
    def __init__(self, assembly: "Assembly", token: int) -> None:
        self.assembly = assembly
        self.module: Module = assembly.module
        self.token = token
        self.row = token & 0xFFFFFF  # `row_of` and `table_of`, spelled out because a search makes thousands of these.
        self._table = self.module.tables[token >> 24]
        self._attributes_by_name: dict[str, CustomAttribute] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and self.token == other.token and self.module is other.module

    def __hash__(self) -> int:
        return self.token ^ id(self.module)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.token:#010x} of {self.module.path.name}>"

    def cell(self, column: str) -> int:
        return self._table[column][self.row]

    def children(self, table: TableId, column: str) -> Sequence[int]:
        """Rows of a table whose coded key column names this entity."""
        return self.module.tables[table].children(column, self.token)

    @property
    def attributes(self) -> list[CustomAttribute]:
        return attributes_of(self.module, self.token) if self.row else []

    def attributes_by_name(self) -> Mapping[str, CustomAttribute]:
        """The first of each type, by its full name."""
        if self._attributes_by_name is None:
            found = self.attributes
            self._attributes_by_name = {each.type.name.full: each for each in reversed(found)} if found else {}
        return self._attributes_by_name

    def attribute(self, full_name: str) -> CustomAttribute | None:
        return self.attributes_by_name().get(full_name)

    def has_attribute(self, full_name: str) -> bool:
        return full_name in self.attributes_by_name()
