"""Follows the member tokens in IL to definitions, across assemblies, by the runtime's rules."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import (
    member_references_named,
    named_type_token,
    with_instantiations,
    without_instantiation,
)
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import MethodSignature, NamedType, TypeName, TypeSig, parts, substitute
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import FieldDef, MethodDef

MEMBER_TABLES = (TableId.MethodDef, TableId.Field, TableId.MemberRef, TableId.MethodSpec)
"""The tables whose tokens a `MemberReference` takes."""
_TYPE_TABLES = (TableId.TypeRef, TableId.TypeSpec)

Guard = Callable[[], AbstractContextManager[None]]
"""Entered around each reference that a search follows, so that one damaged reference need not end it."""


class MemberReference:
    """A method or field as a token names it. Only `definition` needs another file."""

    def __init__(self, assembly: Assembly, token: int) -> None:
        self.assembly = assembly
        self.token = token
        self._module = assembly.module
        self._plain = without_instantiation(self._module, token)
        if table_of(self._plain) not in MEMBER_TABLES:
            raise MalformedError("a token that should name a member does not")
        self.name = self._module.name(self._plain)
        self._blob = self._module.tables[table_of(self._plain)]["Signature"][row_of(self._plain)]

    @lazy
    def parent(self) -> TypeSig:
        """The type that it is looked up in, such as `List<int>`. An array type has members too."""
        return self._module.member_parent(self._plain)

    @property
    def _parent_token(self) -> int:
        """0 for a definition."""
        is_reference = table_of(self._plain) == TableId.MemberRef
        return self._module.tables[TableId.MemberRef].token("Class", row_of(self._plain)) if is_reference else 0

    @lazy
    def parent_name(self) -> TypeName | None:
        """Of `parent`, without decoding its type arguments. None for an array and the like."""
        if table_of(parent := self._parent_token) in _TYPE_TABLES and (named := named_type_token(self._module, parent)):
            return self._module.type_name(named)
        return self.parent.name if isinstance(self.parent, NamedType) else None

    @property
    def is_field(self) -> bool:
        return self._module.signatures.is_field(self._blob)

    @property
    def signature(self) -> MethodSignature:
        """A method's, as declared: generic parameters are not filled in."""
        return self._module.signatures.method(self._blob)

    @property
    def field_type(self) -> TypeSig:
        """A field's, as declared."""
        return self._module.signatures.field(self._blob)

    @property
    def type_arguments(self) -> tuple[TypeSig, ...]:
        return self.parent.arguments if isinstance(self.parent, NamedType) else ()

    @property
    def method_arguments(self) -> tuple[TypeSig, ...]:
        if self._plain == self.token:
            return ()
        return self._module.signatures.type_list(
            self._module.tables[TableId.MethodSpec]["Instantiation"][row_of(self.token)]
        )

    @lazy
    def definition(self) -> MethodDef | FieldDef | None:
        """None if the assembly, the type or the member is missing, and for the methods of an array."""
        token = self._parent_token or self._plain
        # The call site of a vararg method names the method itself as its parent.
        if table_of(token) == TableId.MethodDef:
            return self.assembly.method_at(row_of(token))
        if table_of(token) == TableId.Field:
            return FieldDef(self.assembly.type_at(self._module.declaring_type_row(token)), row_of(token))
        owner = self.parent_name and self.assembly.resolve(self.parent_name)
        return self.find_in(owner) if owner else None

    def find_in(self, owner: TypeDef) -> MethodDef | FieldDef | None:
        """What this would bind to if `owner` were its parent, which may be another version of that type.

        The runtime looks for methods in base classes too, but not for constructors or fields.
        """
        if self.is_field:
            named = (
                FieldDef(owner, row) for row in owner.module.member_rows_named(TableId.Field, owner.row, self.name)
            )
            return next((field for field in named if is_same_type(field.raw_type, self.field_type)), None)
        found = self._method_in(owner, ())
        if found or self.name in (".ctor", ".cctor"):
            return found
        inherited = (self._method_in(base, named.arguments) for named, base in base_chain(owner) if base)
        return next(filter(None, inherited), None)

    def _method_in(self, owner: TypeDef, type_arguments: tuple[TypeSig, ...]) -> MethodDef | None:
        module, wanted = owner.module, self.signature
        blobs = module.tables[TableId.MethodDef]["Signature"]
        for row in module.member_rows_named(TableId.MethodDef, owner.row, self.name):
            if is_same_signature(module.signatures.method(blobs[row]), wanted, type_arguments):
                return MethodDef(owner, row)
        return None


def methods_named(owner: TypeDef, name: str) -> list[MethodDef]:
    """Without making a view of every other method."""
    return [MethodDef(owner, row) for row in owner.module.member_rows_named(TableId.MethodDef, owner.row, name)]


def is_same_type(left: TypeSig, right: TypeSig) -> bool:
    """Stricter than `==`: custom modifiers count, and so does class against struct."""
    if left is right:
        return True
    if type(left) is not type(right) or left.traits.modifiers != right.traits.modifiers:
        return False
    if isinstance(left, NamedType) and isinstance(right, NamedType):
        if left.name.full != right.name.full or left.is_value_type != right.is_value_type:
            return False
        return left.arguments is right.arguments or _are_same_types(left.arguments, right.arguments)
    return left == right and _are_same_types(parts(left), parts(right))


def _are_same_types(left: tuple[TypeSig, ...], right: tuple[TypeSig, ...]) -> bool:
    return len(left) == len(right) and all(map(is_same_type, left, right))


def is_same_signature(
    left: MethodSignature,
    right: MethodSignature,
    left_arguments: tuple[TypeSig, ...] = (),
    right_arguments: tuple[TypeSig, ...] = (),
) -> bool:
    """By `is_same_type`, once each side's type arguments are filled in."""
    if len(left.parameters) != len(right.parameters) or left.generic_count != right.generic_count:
        return False
    if left.has_this != right.has_this or left.convention != right.convention:
        return False
    if left_arguments or right_arguments:
        return all(map(is_same_type, _types_of(left, left_arguments), _types_of(right, right_arguments)))
    return _are_same_types(left.parameters, right.parameters) and is_same_type(left.return_type, right.return_type)


def _types_of(signature: MethodSignature, type_arguments: tuple[TypeSig, ...]) -> Iterable[TypeSig]:
    return (substitute(each, type_arguments) for each in (*signature.parameters, signature.return_type))


def tokens_of(
    assembly: Assembly, members: Iterable[MethodDef | FieldDef], guard: Guard = nullcontext
) -> dict[int, MethodDef | FieldDef]:
    """Every token by which `assembly` can name one of the members, with the member that it names."""
    wanted, module = set(members), assembly.module
    found = {member.token: member for member in wanted if member.module is module}
    owners = {member.declaring_type.name.full for member in wanted}
    parents, lineages = module.tables[TableId.MemberRef]["Class"], assembly.derived(_lineages)
    for token in member_references_named(module, {member.name for member in wanted}):
        lineage = lineages.get(parent := parents[row_of(token)])
        if lineage and owners.isdisjoint(lineage):
            continue
        with guard():
            reference = MemberReference(assembly, token)
            definition = reference.definition
            if definition and definition in wanted:
                found[token] = definition
            elif lineage is None and (owner := reference.parent_name and assembly.resolve(reference.parent_name)):
                lineages[parent] = (owner.name.full, *(each.type.name.full for each in base_chain(owner)))
    return {token: found[without_instantiation(module, token)] for token in with_instantiations(module, found)}


def _lineages(_: Assembly) -> dict[int, tuple[str, ...]]:
    """By a MemberRef's parent, the types whose members it can name. Most references of a common name end here."""
    return {}
