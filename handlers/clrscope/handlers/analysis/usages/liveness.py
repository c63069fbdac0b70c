"""Marks the types and members that some roots reach, through IL, signatures, attributes and virtual calls."""

from collections.abc import Iterable, Iterator, Sequence

from clrscope.handlers.analysis.search.declared_references import flattened
from clrscope.handlers.analysis.search.inheritance import declarations_of, implementations_in
from clrscope.handlers.analysis.search.searching import Holder, Search
from clrscope.handlers.analysis.usages.conventions import kept_with_its_type
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.operands import Operands
from clrscope.handlers.metadata.schema import TableId, table_of
from clrscope.handlers.metadata.typesigs import NamedType, TypeSig, walk
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Entity
from clrscope.handlers.types.hierarchy import all_interfaces, missing_assemblies
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.references import MEMBER_TABLES, MemberReference

_TYPE_TABLES = (TableId.TypeDef, TableId.TypeRef, TableId.TypeSpec)


class Liveness:
    """`live` holds types, methods and fields."""

    def __init__(self, assemblies: Sequence[Assembly], search: Search) -> None:
        self.live: set[Holder] = set()
        self._search = search
        self._names = {each.name for each in assemblies}
        self._followed: set[tuple[Assembly, int]] = set()
        self._waiting: dict[Holder, list[MethodDef]] = {}
        """Methods of live types, by the base or interface method that a call would reach them through."""

    def mark(self, roots: Iterable[Holder]) -> None:
        pending = list(roots)
        while pending:
            entity = pending.pop()
            if entity not in self.live and entity.assembly.name in self._names:
                self._search.monitor.check()
                self.live.add(entity)
                pending += self._waiting.pop(entity, ())
                with self._search.surviving(entity.assembly):
                    pending += self._of_type(entity) if isinstance(entity, TypeDef) else self._of_member(entity)
                    pending += self._of_attributes(entity)

    def _types_in(self, assembly: Assembly, *signatures: TypeSig | None) -> Iterator[TypeDef]:
        parts = (part for each in signatures if each for part in walk(each))
        own = (each for each in parts if isinstance(each, NamedType) and each.name.assembly in self._names)
        return filter(None, map(assembly.resolve, own))

    def _of_type(self, definition: TypeDef) -> Iterator[Holder]:
        constraints = (each for parameter in definition.type_parameters for each in parameter.constraints)
        yield from self._types_in(definition.assembly, definition.base_type, *definition.interfaces, *constraints)
        yield from filter(None, [definition.enclosing])
        yield from kept_with_its_type(definition)
        for owner in (*definition.properties, *definition.events):
            yield from self._of_attributes(owner)
        is_unsure = any(missing_assemblies(definition))
        for method in (each for each in definition.methods if each.flags & (MethodFlags.VIRTUAL | MethodFlags.STATIC)):
            if is_unsure and method.flags & MethodFlags.VIRTUAL:
                yield method
            for declaration in declarations_of(method):
                yield from self._through(declaration, [method])
        # A type may implement an interface with a method that it inherits.
        for interface in (
            all_interfaces(definition)
            if definition.base_type and definition.base_type.name.assembly in self._names
            else ()
        ):
            for declaration in interface.definition.methods if interface.definition else ():
                yield from self._through(declaration, implementations_in(definition, declaration))

    def _through(self, declaration: MethodDef, methods: list[MethodDef]) -> list[MethodDef]:
        if declaration in self.live or declaration.assembly.name not in self._names:
            return methods
        self._waiting.setdefault(declaration, []).extend(methods)
        return []

    def _of_member(self, member: Holder) -> Iterator[Holder]:
        assembly = member.assembly
        if isinstance(member, FieldDef):
            yield member.declaring_type
            yield from self._types_in(assembly, member.raw_type)
        elif isinstance(member, MethodDef):
            yield member.declaring_type
            constraints = (each for parameter in member.type_parameters for each in parameter.constraints)
            yield from self._types_in(
                assembly, member.raw_signature.return_type, *member.raw_signature.parameters, *constraints
            )
            for parameter in member.parameters:
                yield from self._of_attributes(parameter)
            for token in Operands(member.module, [member.row]).tokens:
                if (assembly, token) not in self._followed:
                    self._followed.add((assembly, token))
                    yield from self._named_by(assembly, token)

    def _named_by(self, assembly: Assembly, token: int) -> Iterator[Holder]:
        if table_of(token) in _TYPE_TABLES:
            yield from self._types_in(assembly, assembly.module.type_signature(token))
        elif table_of(token) in MEMBER_TABLES:
            reference = MemberReference(assembly, token)
            yield from self._types_in(assembly, reference.parent, *reference.method_arguments)
            if isinstance(reference.parent, NamedType) and reference.parent.name.assembly in self._names:
                yield from filter(None, [reference.definition])

    def _of_attributes(self, entity: Entity | None) -> Iterator[Holder]:
        """An attribute may name a type with `typeof`, or a member of its owner's type with `nameof`."""
        for attribute in entity.attributes if entity else ():
            if entity is None or attribute.type.name.namespace == "System.Runtime.CompilerServices":
                continue
            fixed, named = attribute.arguments(entity.assembly.enum_storage)
            values = [each.value for each in flattened([*fixed, *named.values()])]
            types = list(
                self._types_in(entity.assembly, attribute.type, *(each for each in values if isinstance(each, TypeSig)))
            )
            yield from types
            if texts := {each for each in values if isinstance(each, str)}:
                home = entity if isinstance(entity, TypeDef) else getattr(entity, "declaring_type", None)
                for owner in filter(None, (home, *types)):
                    yield from (
                        each for each in (*owner.methods, *owner.fields) if each.name.removeprefix("get_") in texts
                    )

    def mark_attributes_of(self, assembly: Assembly) -> None:
        with self._search.surviving(assembly):
            self.mark(list(self._of_attributes(assembly)))
