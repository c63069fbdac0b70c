"""The extension members that apply to a type: `this` methods, and the members of C# 14 `extension` blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.search.conversions import ancestry, may_be_same, may_stand_for
from clrscope.handlers.analysis.search.searching import Search, holder_order
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.metadata.flags import GenericFlags, TypeFlags
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import OBJECT, GenericParameter, NamedType, TypeSig, parts, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import block_of
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.hierarchy import Supertype
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.parameters import Parameter
from clrscope.handlers.types.surface import declared_members

_ANY_RECEIVER = 1_000_000
"""The distance of `this T`, which puts it last."""


class Extension(NamedTuple):
    member: Member
    receiver: Parameter
    distance: int
    """0 if it extends the type itself, more for each base and interface."""


class Receiver:
    """A type that the search names, with all that it converts to."""

    def __init__(self, assembly: Assembly, signature: TypeSig, definition: TypeDef | None) -> None:
        self.signature = signature
        self.ancestry: list[Supertype] = ancestry(assembly, signature, definition)
        self._assembly = assembly

    def distance_to(self, extended: TypeSig, parameters: Sequence[TypeParameter]) -> int | None:
        """None if an extension of that type does not apply. `parameters` are those that `extended` may use."""
        if isinstance(extended, GenericParameter):
            return _ANY_RECEIVER if self._satisfies(extended, self.signature, parameters) else None
        if may_be_same(extended, self.signature):
            return 0 if self._satisfies(extended, self.signature, parameters) else None
        for distance, above in enumerate(self.ancestry, 1):
            if may_stand_for(self._assembly, above, extended) and self._satisfies(extended, above.type, parameters):
                return distance
        return None

    def _satisfies(self, extended: TypeSig, given: TypeSig, parameters: Sequence[TypeParameter]) -> bool:
        """Whether the constraints hold for the type arguments that `given` would bring."""
        if not isinstance(extended, GenericParameter):
            pairs = zip(parts(extended), parts(given), strict=False)
            return all(self._satisfies(inner, argument, parameters) for inner, argument in pairs)
        if isinstance(given, GenericParameter) or extended.index >= len(parameters):
            return True
        parameter = parameters[extended.index]
        is_value_type = isinstance(given, NamedType) and given.is_value_type
        if parameter.flags & (GenericFlags.REFERENCE_TYPE if is_value_type else GenericFlags.VALUE_TYPE):
            return False
        if not parameter.constraints:
            return True
        above = self.ancestry if given is self.signature else ancestry(self._assembly, given)
        return all(
            isinstance(constraint, GenericParameter)
            or any(may_stand_for(self._assembly, each, constraint) for each in above)
            for constraint in parameter.constraints
        )


def receivers_of(assembly: Assembly, pattern: TypePattern) -> list[Receiver]:
    return [Receiver(assembly, signature, definition) for signature, definition in pattern.signatures()]


def extensions_for(
    search: Search, assembly: Assembly, pattern: TypePattern, receivers: Sequence[Receiver]
) -> list[Extension]:
    found = []
    for holder in _extension_classes(assembly):
        search.monitor.check()
        with search.surviving(assembly):
            for member, receiver, parameters in () if search.can_skip(holder) else _extensions_in(holder):
                extended = without_ref(receiver.raw_type)
                distances = [each.distance_to(extended, parameters) for each in receivers]
                reached = [0] if pattern.matches(extended) else [each for each in distances if each is not None]
                if reached and search.admit(member):
                    found.append(Extension(member, receiver, min(reached)))
    return sorted(found, key=lambda each: holder_order(each.member))


def extensions_of_type(search: Search, assembly: Assembly, receiver: Receiver) -> Iterator[Extension]:
    """Whatever their access, and without those that extend every type."""
    for holder in assembly.derived(_all_extension_classes):
        with search.surviving(assembly):
            for member, parameter, parameters in _extensions_in(holder):
                extended = without_ref(parameter.raw_type)
                is_for_any = extended == OBJECT or (
                    isinstance(extended, GenericParameter)
                    and not any(each.constraints for each in parameters[extended.index : extended.index + 1])
                )
                if not is_for_any and (distance := receiver.distance_to(extended, parameters)) is not None:
                    yield Extension(member, parameter, distance)


def _all_extension_classes(assembly: Assembly) -> list[TypeDef]:
    return list(_extension_classes(assembly))


def _extension_classes(assembly: Assembly) -> Iterator[TypeDef]:
    flags = assembly.module.tables[TableId.TypeDef]["Flags"]
    # Visual Basic's modules are sealed but not abstract.
    sealed = (assembly.type_at(row) for row, bits in enumerate(flags) if bits & TypeFlags.SEALED)
    return (each for each in sealed if each.has_attribute(known.EXTENSION) and not each.is_extension_block)


def _extensions_in(holder: TypeDef) -> Iterator[tuple[Member, Parameter, Sequence[TypeParameter]]]:
    for member in declared_members(holder):
        if block := block_of(member):
            yield member, block.receiver, block.marker.type_parameters
        elif isinstance(member, MethodDef) and member.is_extension:
            yield member, member.parameters[0], member.type_parameters
