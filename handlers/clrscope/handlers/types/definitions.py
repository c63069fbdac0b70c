"""A type definition."""

from enum import Enum
from typing import TYPE_CHECKING

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.flags import MemberFlags, TypeFlags
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig, substitute
from clrscope.handlers.types import known
from clrscope.handlers.types.annotations import OBLIVIOUS, annotate
from clrscope.handlers.types.entity import Access, Entity
from clrscope.handlers.types.generics import TypeParameter, type_parameters_of
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MethodDef, PropertyDef

if TYPE_CHECKING:
    from clrscope.handlers.types.assembly import Assembly


class TypeKind(Enum):
    CLASS = "class"
    INTERFACE = "interface"
    ENUM = "enum"
    STRUCT = "struct"
    DELEGATE = "delegate"


MEMBER_CLASSES: dict[int, type[Member]] = {
    TableId.MethodDef: MethodDef,
    TableId.Field: FieldDef,
    TableId.Property: PropertyDef,
    TableId.Event: EventDef,
}
_KIND_BY_BASE = {
    "System.Enum": TypeKind.ENUM,
    "System.ValueType": TypeKind.STRUCT,
    "System.MulticastDelegate": TypeKind.DELEGATE,
}
_ACCESS_BY_VISIBILITY = (
    Access.INTERNAL,
    Access.PUBLIC,
    Access.PUBLIC,
    Access.PRIVATE,
    Access.PROTECTED,
    Access.INTERNAL,
    Access.PRIVATE_PROTECTED,
    Access.PROTECTED_INTERNAL,
)


class TypeDef(Entity):
    """`methods`, `fields` and the rest are the raw rows. `surface.py` has the members as C# shows them."""

    def __init__(self, assembly: "Assembly", token: int) -> None:
        super().__init__(assembly, token)
        self.flags = self.cell("Flags")

    @lazy
    def name(self) -> TypeName:
        return self.module.type_name(self.token)

    @lazy
    def enclosing(self) -> "TypeDef | None":
        # Reading the name first refuses a cycle of nesting.
        is_nested = len(self.name.path) > 1
        return self.assembly.type_at(self.module.enclosing_type(self.row)) if is_nested else None

    @property
    def nested(self) -> list["TypeDef"]:
        return [self.assembly.type_at(row) for row in self.module.nested_types(self.row)]

    @property
    def access(self) -> Access:
        return _ACCESS_BY_VISIBILITY[self.flags & TypeFlags.VISIBILITY]

    @lazy
    def effective_access(self) -> Access:
        """The narrowest access on the way out to the namespace."""
        if self.access is Access.PRIVATE or not self.module.enclosing_type(self.row) or not self.enclosing:
            return self.access
        return max(self.access, self.enclosing.effective_access, key=lambda access: access.rank)

    @lazy
    def is_public(self) -> bool:
        return self.access is Access.PUBLIC and self.effective_access is Access.PUBLIC

    @lazy
    def kind(self) -> TypeKind:
        if self.flags & TypeFlags.INTERFACE:
            return TypeKind.INTERFACE
        base = self._table.token("Extends", self.row)
        if not base or table_of(base) == TableId.TypeSpec:
            return TypeKind.CLASS
        kind = _KIND_BY_BASE.get(self.module.type_name(base).full, TypeKind.CLASS)
        return TypeKind.CLASS if kind is TypeKind.STRUCT and self.name.full == "System.Enum" else kind

    @property
    def is_interface(self) -> bool:
        return bool(self.flags & TypeFlags.INTERFACE)

    @property
    def is_value_type(self) -> bool:
        return self.kind in (TypeKind.STRUCT, TypeKind.ENUM)

    @property
    def is_abstract(self) -> bool:
        return bool(self.flags & TypeFlags.ABSTRACT)

    @property
    def is_sealed(self) -> bool:
        return bool(self.flags & TypeFlags.SEALED)

    @property
    def is_static(self) -> bool:
        return self.is_abstract and self.is_sealed

    @property
    def is_record(self) -> bool:
        if self.kind is TypeKind.STRUCT:
            # Nothing marks a record struct but the members that the compiler writes for it.
            equality = self.members_called(TableId.MethodDef, "op_Equality")
            return any(method.has_attribute(known.COMPILER_GENERATED) for method in equality)
        return bool(self.members_called(TableId.MethodDef, "<Clone>$"))

    @property
    def is_compiler_made(self) -> bool:
        """A closure, a state machine or the like: no source can name it."""
        return any(part.startswith("<") and not _is_file_local(part) for part in self.name.path)

    @lazy
    def is_extension_block(self) -> bool:
        """One of the two types that describe a C# 14 `extension(...)` block."""
        return bool(self.flags & TypeFlags.SPECIAL_NAME) and self.name.path[-1].startswith(("<G>$", "<M>$"))

    @lazy
    def type_parameters(self) -> list[TypeParameter]:
        """Those of enclosing types first."""
        return type_parameters_of(self)

    @lazy
    def signature(self) -> NamedType:
        """The type as its own members see it, such as `List<T>`."""
        return NamedType(self.name, tuple([each.signature for each in self.type_parameters]), self.is_value_type)

    @lazy
    def nullable_context(self) -> int:
        if (attribute := self.attribute(known.NULLABLE_CONTEXT)) and isinstance(value := attribute.first(), int):
            return value
        return self.enclosing.nullable_context if self.enclosing else OBLIVIOUS

    def bind(self, signature: TypeSig, owner: Entity) -> TypeSig:
        """Annotates a type that this one mentions, and names its generic parameters."""
        return substitute(annotate(signature, owner, self.nullable_context), self.signature.arguments)

    @lazy
    def supertype_tokens(self) -> tuple[int, ...]:
        """The base type's, which may be 0, then those of the listed interfaces."""
        table = self.module.tables[TableId.InterfaceImpl]
        interfaces = [table.token("Interface", row) for row in table.children("Class", self.row)]
        return (self._table.token("Extends", self.row), *interfaces)

    @lazy
    def base_type(self) -> NamedType | None:
        token = self._table.token("Extends", self.row)
        base = self.bind(self.module.type_signature(token), self) if token else None
        return base if isinstance(base, NamedType) else None

    @lazy
    def interfaces(self) -> list[NamedType]:
        """Those that this type lists. `hierarchy.all_interfaces` adds the inherited ones."""
        table = self.module.tables[TableId.InterfaceImpl]
        listed = (
            self.bind(
                self.module.type_signature(table.token("Interface", row)),
                Entity(self.assembly, token_of(table.id, row)),
            )
            for row in table.children("Class", self.row)
        )
        return [each for each in listed if isinstance(each, NamedType)]

    def member_at(self, table: int, row: int) -> Member:
        """A row that belongs to this type."""
        return MEMBER_CLASSES[table](self, row)

    def members_called(self, table: TableId, name: str) -> list[Member]:
        """Without making a view of every other row."""
        return [self.member_at(table, row) for row in self.module.member_rows_named(table, self.row, name)]

    @lazy
    def methods(self) -> list[MethodDef]:
        return [MethodDef(self, row) for row in self.module.member_rows(TableId.MethodDef, self.row)]

    @lazy
    def fields(self) -> list[FieldDef]:
        return [FieldDef(self, row) for row in self.module.member_rows(TableId.Field, self.row)]

    @lazy
    def properties(self) -> list[PropertyDef]:
        return [PropertyDef(self, row) for row in self.module.member_rows(TableId.Property, self.row)]

    @lazy
    def events(self) -> list[EventDef]:
        return [EventDef(self, row) for row in self.module.member_rows(TableId.Event, self.row)]

    @lazy
    def explicit_overrides(self) -> dict[int, list[int]]:
        """By the token of a method, the MethodDef or MemberRef tokens that it is declared to implement."""
        table = self.module.tables[TableId.MethodImpl]
        overrides: dict[int, list[int]] = {}
        for row in table.children("Class", self.row):
            overrides.setdefault(table.token("Body", row), []).append(table.token("Declaration", row))
        return overrides

    @lazy
    def enum_storage(self) -> NamedType | None:
        """The underlying type, if this is an enum."""
        if self.kind is TypeKind.ENUM:
            for field in self.fields:
                if not field.flags & MemberFlags.STATIC and isinstance(field.raw_type, NamedType):
                    return field.raw_type
        return None


def _is_file_local(name: str) -> bool:
    """`file class Helper` in Util.cs becomes `<Util>F<64 hex digits>__Helper`."""
    rest = name.partition(">F")[2]
    return rest[64:66] == "__"
