"""A module seen from a scope, so that its references can be followed."""

from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from clrscope.handlers.base.lazy import Deriving, lazy
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import named_type_token
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.symbols import Symbols, load_symbols
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import MEMBER_CLASSES, TypeDef
from clrscope.handlers.types.entity import Access, Entity
from clrscope.handlers.types.members import Member, MethodDef

if TYPE_CHECKING:
    from clrscope.handlers.types.scope import Scope


class _ForwarderCycleError(MalformedError):
    pass


class Assembly(Entity, Deriving):
    def __init__(self, scope: "Scope", module: Module) -> None:
        self.scope = scope
        self.module = module
        super().__init__(self, token_of(TableId.Assembly, 1))
        self.path = module.path
        self.name = module.identity.name
        self._types: dict[int, TypeDef] = {}
        self._named: dict[int, TypeDef | None] = {}
        self._resolved: dict[tuple[str, str | None], TypeDef | None] = {}

    def type_at(self, row: int) -> TypeDef:
        if row not in self._types:
            token = token_of(TableId.TypeDef, self.module.tables[TableId.TypeDef].checked(row))
            self._types.setdefault(row, TypeDef(self, token))
        return self._types[row]

    def member_at(self, token: int) -> Member:
        """For a MethodDef, Field, Property or Event token."""
        if table_of(token) not in MEMBER_CLASSES:
            raise MalformedError("a token that should name a member does not")
        return self.type_at(self.module.declaring_type_row(token)).member_at(table_of(token), row_of(token))

    def method_at(self, row: int) -> MethodDef:
        return MethodDef(self.type_at(self.module.declaring_type_row(token_of(TableId.MethodDef, row))), row)

    @lazy
    def types(self) -> list[TypeDef]:
        """Every type in metadata order, nested and compiler-made ones included, without `<Module>`."""
        return [self.type_at(row) for row in self.module.tables[TableId.TypeDef].rows[1:]]

    @lazy
    def public_types(self) -> list[TypeDef]:
        return [each for each in self.types if each.is_public and not each.is_extension_block]

    def own_type(self, full_name: str) -> TypeDef | None:
        row = self.module.type_rows.get(full_name)
        return self.type_at(row) if row else None

    def exported_type(self, name: TypeName) -> TypeDef | None:
        """Defined here, or at the end of this assembly's forwarders."""
        visited: set[Assembly] = set()
        try:
            return self._follow(name, visited)
        except _ForwarderCycleError:
            # If a stand-in runtime closed the cycle, no file is damaged: the real definition is missing.
            stand_ins = self.scope.framework.folders if self.scope.framework.kind == "hostRuntime" else []
            if any(each.path.parent in stand_ins for each in visited):
                return None
            raise

    def _follow(self, name: TypeName, visited: set["Assembly"]) -> TypeDef | None:
        if found := self.own_type(name.full):
            return found
        forwarder = self.module.forwarders.get(TypeName.top_level(name.namespace, name.path[0]).full)
        if not (forwarder and forwarder.assembly and (usual := self.scope.find(forwarder.assembly))):
            return None
        visited.add(self)
        # .NET Framework's facades and .NET's forward in opposite directions, so a cycle may end in another copy.
        for target in chain([usual], self.scope.readable(forwarder.assembly)):
            if target not in visited and len(visited) <= MAX_NESTING:
                with suppress(_ForwarderCycleError):
                    return target._follow(name, visited)
        raise _ForwarderCycleError(f"the forwarders of {name.full} form a cycle")

    def resolve(self, target: TypeName | TypeSig) -> TypeDef | None:
        """The definition that a name or a named type refers to. None if its assembly is missing."""
        name = target.name if isinstance(target, NamedType) else target
        if not isinstance(name, TypeName):
            return None
        key = (name.full, name.assembly)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(name)
        return self._resolved[key]

    def named_type(self, token: int) -> TypeDef | None:
        """As `resolve`, for a TypeDef, TypeRef or TypeSpec token, whose type arguments are not decoded."""
        if token not in self._named:
            named = named_type_token(self.module, token)
            self._named[token] = self.resolve(self.module.type_name(named)) if named else None
        return self._named[token]

    def _look_up(self, name: TypeName) -> TypeDef | None:
        if name.assembly not in (None, self.name):
            home = self.scope.find(name.assembly or "")
            return home.exported_type(name) if home else None
        # Attribute blobs leave the assembly off a core type's name, as signatures do for primitives.
        return self.exported_type(name) or (self._core.exported_type(name) if self._core else None)

    @lazy
    def _core(self) -> "Assembly | None":
        referenced = {reference.name for reference in self.module.references}
        names = sorted(known.CORE_LIBRARIES, key=lambda name: name not in referenced)
        return next(filter(None, map(self.scope.find, names)), None)

    def enum_storage(self, name: TypeName) -> NamedType | None:
        """Pass this to `CustomAttribute.arguments`."""
        definition = self.resolve(name)
        return definition.enum_storage if definition else None

    @lazy
    def symbols(self) -> Symbols:
        return load_symbols(self.module, self.scope.watch)

    @lazy
    def is_reference_assembly(self) -> bool:
        return self.has_attribute(known.REFERENCE_ASSEMBLY)

    @lazy
    def unifies_native_integers(self) -> bool:
        """From .NET 7 on, `nint` is IntPtr itself and no attribute tells them apart."""
        identities = (self.module.identity, *self.module.references)
        return any(
            each.name in ("System.Runtime", "System.Private.CoreLib") and each.version >= (7,) for each in identities
        )

    @lazy
    def annotated_access(self) -> int | None:
        """The `Access.rank` beyond which the compiler wrote no nullability, if it left any out."""
        marker = Entity(self, token_of(TableId.Module, 1)).attribute(known.NULLABLE_PUBLIC_ONLY)
        if marker is None:
            return None
        return (Access.PRIVATE_PROTECTED if marker.first() else Access.PROTECTED).rank
