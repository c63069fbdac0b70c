"""Whether a type argument meets a type parameter's constraints."""

from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import OBJECT, ArrayType, NamedType, TypeSig, is_named
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.hierarchy import ancestors
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import methods_named

_NEEDS_A_CONSTRUCTOR = GenericFlags.VALUE_TYPE | GenericFlags.DEFAULT_CONSTRUCTOR
_KEYWORDS = _NEEDS_A_CONSTRUCTOR | GenericFlags.REFERENCE_TYPE


def is_constrained(generic: TypeDef | MethodDef) -> bool:
    """Whether an argument other than a ref struct could break a constraint of one of its type parameters."""
    tables = generic.module.tables
    flags, constraints = tables[TableId.GenericParam]["Flags"], tables[TableId.GenericParamConstraint]
    rows = generic.children(TableId.GenericParam, "Owner")
    return any(flags[row] & _KEYWORDS or constraints.children("Owner", row) for row in rows)


def is_ref_struct(definition: TypeDef) -> bool:
    return definition.is_value_type and definition.has_attribute(known.BY_REF_LIKE)


def broken_constraint(parameter: TypeParameter, argument: TypeSig, user: Assembly) -> str | None:
    """The constraint that is surely not met. None also where that cannot be told, as for another type parameter."""
    if isinstance(argument, ArrayType):
        return _keyword(parameter) if parameter.flags & _NEEDS_A_CONSTRUCTOR else None
    definition = user.resolve(argument)
    if definition is None:
        return None
    flags, is_struct = parameter.flags, definition.is_value_type
    if flags & GenericFlags.REFERENCE_TYPE and is_struct:
        return "class"
    if flags & GenericFlags.VALUE_TYPE and (not is_struct or is_named(argument, "System.Nullable`1")):
        return "struct"
    if flags & GenericFlags.DEFAULT_CONSTRUCTOR and not is_struct and not _can_be_created(definition):
        return "new()"
    if not flags & GenericFlags.ALLOWS_BY_REF_LIKE and is_ref_struct(definition):
        return "not a ref struct"
    required = [each for each in parameter.constraints if isinstance(each, NamedType) and each != OBJECT]
    above = ancestors(definition) if required else None
    if above is None:
        return None
    # By name alone, since variance may bridge different type arguments.
    names = {each.name.full for each in (definition, *above)}
    return next((type_text(each) for each in required if each.name.full not in names), None)


def _keyword(parameter: TypeParameter) -> str:
    return "struct" if parameter.flags & GenericFlags.VALUE_TYPE else "new()"


def _can_be_created(definition: TypeDef) -> bool:
    constructors = (each for each in methods_named(definition, ".ctor") if each.access is Access.PUBLIC)
    return not definition.is_abstract and any(not each.raw_signature.parameters for each in constructors)
