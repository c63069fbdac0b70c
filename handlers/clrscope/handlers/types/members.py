"""Methods, fields, properties and events."""

from enum import Enum
from typing import TYPE_CHECKING, ClassVar, Self

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.constants import Constant
from clrscope.handlers.metadata.flags import FieldFlags, MemberFlags, MethodFlags, MethodImplFlags, Semantics
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import MethodSignature, NamedType, TypeSig, substitute
from clrscope.handlers.types import known
from clrscope.handlers.types.annotations import OBLIVIOUS, annotate
from clrscope.handlers.types.entity import Access, Entity
from clrscope.handlers.types.generics import TypeParameter, type_parameters_of
from clrscope.handlers.types.parameters import DECIMAL, RETURN_POSITION, Parameter, constant_of

if TYPE_CHECKING:
    from clrscope.handlers.types.definitions import TypeDef


class MemberKind(Enum):
    """In the order of a member listing."""

    CONSTRUCTOR = "constructor"
    PROPERTY = "property"
    FIELD = "field"
    EVENT = "event"
    METHOD = "method"


_ACCESS_BY_FLAGS = (
    Access.PRIVATE,
    Access.PRIVATE,
    Access.PRIVATE_PROTECTED,
    Access.INTERNAL,
    Access.PROTECTED,
    Access.PROTECTED_INTERNAL,
    Access.PUBLIC,
    Access.PRIVATE,
)


class Member(Entity):
    TABLE: ClassVar[TableId]

    def __init__(self, declaring_type: "TypeDef", row: int, type_arguments: tuple[TypeSig, ...] | None = None) -> None:
        super().__init__(declaring_type.assembly, self.TABLE << 24 | row)
        self.declaring_type = declaring_type
        self.flags = self._table["Flags"][row]
        self._given_arguments = type_arguments

    def with_type_arguments(self, arguments: tuple[TypeSig, ...]) -> Self:
        """This member as a constructed type has it: `Add(int item)` for `List<int>`."""
        return type(self)(self.declaring_type, self.row, arguments) if arguments else self

    @lazy
    def type_arguments(self) -> tuple[TypeSig, ...]:
        return self._given_arguments or self.declaring_type.signature.arguments

    @lazy
    def name(self) -> str:
        return self.module.heaps.string(self.cell("Name"))

    @property
    def kind(self) -> MemberKind:
        raise NotImplementedError

    @property
    def access(self) -> Access:
        return _ACCESS_BY_FLAGS[self.flags & MemberFlags.ACCESS]

    @property
    def is_static(self) -> bool:
        return bool(self.flags & MemberFlags.STATIC)

    @lazy
    def method_arguments(self) -> tuple[TypeSig, ...]:
        return ()

    @lazy
    def nullable_context(self) -> int:
        limit = self.assembly.annotated_access
        if limit is not None and max(self.access.rank, self.declaring_type.effective_access.rank) > limit:
            return OBLIVIOUS
        if (attribute := self.attribute(known.NULLABLE_CONTEXT)) and isinstance(value := attribute.first(), int):
            return value
        return self.declaring_type.nullable_context

    def bind(self, signature: TypeSig, owner: Entity) -> TypeSig:
        """Annotates a type that this member mentions, and fills in its generic parameters."""
        annotated = annotate(signature, owner, self.nullable_context)
        if isinstance(annotated, NamedType) and not annotated.arguments:
            return annotated
        return substitute(annotated, self.type_arguments, self.method_arguments)


class FieldDef(Member):
    TABLE = TableId.Field

    @property
    def kind(self) -> MemberKind:
        return MemberKind.FIELD

    @property
    def raw_type(self) -> TypeSig:
        return self.module.signatures.field(self.cell("Signature"))

    @lazy
    def type(self) -> TypeSig:
        return self.bind(self.raw_type, self)

    @lazy
    def constant(self) -> Constant | None:
        """The value, if C# sees a `const`."""
        is_decimal = self.is_static and self.flags & FieldFlags.INIT_ONLY and self.raw_type == DECIMAL
        return constant_of(self) if self.flags & FieldFlags.LITERAL or is_decimal else None

    @property
    def is_read_only(self) -> bool:
        return bool(self.flags & FieldFlags.INIT_ONLY) and self.constant is None

    @property
    def is_volatile(self) -> bool:
        return self.raw_type.traits.has_modifier(known.VOLATILE)


class MethodDef(Member):
    """`is_virtual`, `is_override` and `is_sealed` mean what the C# keywords mean."""

    TABLE = TableId.MethodDef

    @property
    def kind(self) -> MemberKind:
        return MemberKind.CONSTRUCTOR if self.name in (".ctor", ".cctor") else MemberKind.METHOD

    @lazy
    def raw_signature(self) -> MethodSignature:
        return self.module.signatures.method(self.cell("Signature"))

    @property
    def body_rva(self) -> int:
        """0 if there is no IL."""
        return 0 if self.cell("ImplFlags") & MethodImplFlags.CODE_TYPE else self.cell("Rva")

    @lazy
    def type_parameters(self) -> list[TypeParameter]:
        return type_parameters_of(self) if self.raw_signature.generic_count else []

    @lazy
    def method_arguments(self) -> tuple[TypeSig, ...]:
        return tuple(parameter.signature for parameter in self.type_parameters)

    @lazy
    def _result_and_parameters(self) -> list[Parameter]:
        sequence = self.module.tables[TableId.Param]["Sequence"]
        rows = {sequence[row]: row for row in self.module.tables[self.TABLE].run("ParamList", self.row)}
        types = (self.raw_signature.return_type, *self.raw_signature.parameters)
        return [Parameter(self, RETURN_POSITION + i, rows.get(i, 0), each) for i, each in enumerate(types)]

    @property
    def result(self) -> Parameter:
        return self._result_and_parameters[0]

    @property
    def parameters(self) -> list[Parameter]:
        return self._result_and_parameters[1:]

    @property
    def is_accessor(self) -> bool:
        return self.row in self.module.tables[TableId.MethodSemantics].index("Method")

    @property
    def accessor_of(self) -> "Member | None":
        """The property or event that this is an accessor of."""
        table = self.module.tables[TableId.MethodSemantics]
        rows = table.index("Method").get(self.row)
        return self.assembly.member_at(table.token("Association", rows[0])) if rows else None

    @property
    def is_abstract(self) -> bool:
        return bool(self.flags & MethodFlags.ABSTRACT)

    @property
    def is_finalizer(self) -> bool:
        is_virtual = self.flags & MethodFlags.VIRTUAL and not self.declaring_type.is_interface
        return bool(is_virtual) and self.name == "Finalize" and not self.raw_signature.parameters

    @property
    def is_override(self) -> bool:
        if not self.flags & MethodFlags.VIRTUAL or self.declaring_type.is_interface or self.is_finalizer:
            return False
        if not self.flags & MethodFlags.NEW_SLOT:
            return self.declaring_type.base_type is not None
        # An override with a covariant return takes a new slot and names the old one.
        return any(self._is_base_class(parent) for parent in self.explicitly_overridden_types)

    def _is_base_class(self, parent: NamedType) -> bool:
        if definition := self.assembly.resolve(parent):
            return not definition.is_interface
        return all(parent.name != each.name for each in self.declaring_type.interfaces)

    @property
    def explicitly_overridden_types(self) -> list[NamedType]:
        tokens = self.declaring_type.explicit_overrides.get(self.token, ())
        parents = (substitute(self.module.member_parent(token), self.type_arguments) for token in tokens)
        return [parent for parent in parents if isinstance(parent, NamedType)]

    @property
    def can_be_overridden(self) -> bool:
        return self.flags & (MethodFlags.VIRTUAL | MethodFlags.FINAL) == MethodFlags.VIRTUAL

    @property
    def is_virtual(self) -> bool:
        return self.can_be_overridden and not (self.is_abstract or self.is_finalizer or self.is_override)

    @property
    def is_sealed(self) -> bool:
        return bool(self.flags & MethodFlags.FINAL) and not self.is_abstract and self.is_override

    @property
    def is_operator(self) -> bool:
        return bool(self.flags & MethodFlags.SPECIAL_NAME) and self.name.rpartition(".")[2].startswith("op_")

    @property
    def is_extension(self) -> bool:
        """Its first parameter is `this`."""
        return self.is_static and self.has_attribute(known.EXTENSION) and bool(self.raw_signature.parameters)

    @property
    def is_async(self) -> bool:
        return self.has_attribute(known.ASYNC_STATE_MACHINE) or self.has_attribute(known.ASYNC_ITERATOR_STATE_MACHINE)


class AccessorOwner(Member):
    """A property or an event. Its access and modifiers are those of its accessors."""

    @lazy
    def accessors(self) -> dict[int, MethodDef]:
        """By their `Semantics` bit."""
        table = self.module.tables[TableId.MethodSemantics]
        return {
            table["Semantics"][row]: MethodDef(self.declaring_type, method, self._given_arguments)
            for row in self.children(table.id, "Association")
            if (method := table["Method"][row])
        }

    @lazy
    def lead(self) -> MethodDef | None:
        """The most accessible accessor."""
        ordered = [self.accessors[bit] for bit in _ACCESSOR_ORDER if bit in self.accessors]
        return min(ordered, key=lambda method: method.access.rank, default=None)

    @property
    def access(self) -> Access:
        return self.lead.access if self.lead else Access.PRIVATE

    @property
    def is_static(self) -> bool:
        return bool(self.lead and self.lead.is_static)


_ACCESSOR_ORDER = (Semantics.GETTER, Semantics.SETTER, Semantics.ADDER, Semantics.REMOVER)


class PropertyDef(AccessorOwner):
    TABLE = TableId.Property

    @property
    def kind(self) -> MemberKind:
        return MemberKind.PROPERTY

    @lazy
    def raw_signature(self) -> MethodSignature:
        return self.module.signatures.method(self.cell("Signature"))

    @lazy
    def type(self) -> TypeSig:
        return self.bind(self.raw_signature.return_type, self)

    @property
    def getter(self) -> MethodDef | None:
        return self.accessors.get(Semantics.GETTER)

    @property
    def setter(self) -> MethodDef | None:
        return self.accessors.get(Semantics.SETTER)

    @property
    def is_indexer(self) -> bool:
        """C# sees only the type's default member as `this[...]`. Visual Basic can have others with parameters."""
        if not self.raw_signature.parameters:
            return False
        default = self.declaring_type.attribute(known.DEFAULT_MEMBER)
        return "." in self.name or bool(default and default.first() == self.name)

    @property
    def is_init_only(self) -> bool:
        return bool(self.setter and self.setter.raw_signature.return_type.traits.has_modifier(known.EXTERNAL_INIT))

    @property
    def parameters(self) -> list[Parameter]:
        """An indexer's."""
        accessor = self.getter or self.setter
        return accessor.parameters[: len(self.raw_signature.parameters)] if accessor else []


class EventDef(AccessorOwner):
    TABLE = TableId.Event

    @property
    def kind(self) -> MemberKind:
        return MemberKind.EVENT

    @property
    def raw_type(self) -> TypeSig:
        return self.module.type_signature(self.module.tables[self.TABLE].token("Type", self.row))

    @lazy
    def type(self) -> TypeSig:
        return self.bind(self.raw_type, self)

    @property
    def adder(self) -> MethodDef | None:
        return self.accessors.get(Semantics.ADDER)

    @property
    def remover(self) -> MethodDef | None:
        return self.accessors.get(Semantics.REMOVER)


def modifier_source(member: Member) -> MethodDef | None:
    """The method whose flags say whether a member is virtual, abstract, sealed or an override."""
    if isinstance(member, AccessorOwner):
        return member.lead
    return member if isinstance(member, MethodDef) else None


def parameters_of(member: Member) -> list[Parameter]:
    return member.parameters if isinstance(member, MethodDef | PropertyDef) else []
