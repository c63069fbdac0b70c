"""Rules that hold for types and members alike."""

from collections.abc import Iterator, Sequence

from clrscope.handlers.analysis.api_diff.changes import Reason, Rule, breaking, compatible
from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.typesigs import OBJECT, NamedType, TypeSig, is_named, substitute, walk
from clrscope.handlers.types.csharp.clauses import constraint_texts
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.entity import Entity
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.obsolete import obsolete_notice

_KEYWORDS = {
    GenericFlags.REFERENCE_TYPE: "class",
    GenericFlags.VALUE_TYPE: "struct",
    GenericFlags.DEFAULT_CONSTRUCTOR: "new()",
}
_VARIANCES = ("invariant", "covariant (out)", "contravariant (in)", "both")


def obsolete_reasons(left: Entity, right: Entity) -> Iterator[Reason]:
    if (now := obsolete_notice(right)) is None:
        return
    before = obsolete_notice(left)
    message, is_error = now
    if before is None or (is_error and not before[1]):
        head = "Now obsolete, and using it is a compile error" if is_error else "Now obsolete"
        yield Reason(Rule.OBSOLETED, f"{head}: {message}" if message else f"{head}.", is_error)


def annotations_of(signature: TypeSig) -> list[object]:
    """What C# says about a type beyond its identity: nullability, `dynamic` and tuple names."""
    return [(each.traits.is_nullable, each.traits.is_dynamic, each.traits.tuple_names) for each in walk(signature)]


def generic_reasons(
    left: Sequence[TypeParameter], right: Sequence[TypeParameter], *, is_overridable: bool = False
) -> Iterator[Reason]:
    """An override repeats its method's constraints, so loosening those breaks it."""
    for old, new in zip(left, right, strict=False):
        was, now = _constraints(old), _constraints(new)
        for each in now:
            if each not in was:
                text = f"{new.name} has the new constraint {_text(each)}."
                yield Reason(Rule.CONSTRAINT_ADDED, text, each not in _implied(old), new)
        for each in was:
            if each not in now:
                text = f"{new.name} no longer has the constraint {_text(each)}."
                yield Reason(Rule.CONSTRAINT_REMOVED, text, is_overridable and each not in _implied(new))
        if old.flags & ~new.flags & GenericFlags.ALLOWS_BY_REF_LIKE:
            yield breaking(Rule.CONSTRAINT_ADDED, f"{new.name} no longer allows ref struct.", new)
        elif new.flags & ~old.flags & GenericFlags.ALLOWS_BY_REF_LIKE:
            yield Reason(Rule.CONSTRAINT_REMOVED, f"{new.name} now allows ref struct.", is_overridable)
        if old.variance != new.variance:
            text = f"{new.name} changed from {_VARIANCES[old.variance]} to {_VARIANCES[new.variance]}."
            yield Reason(Rule.VARIANCE_CHANGED, text, bool(old.variance))
        if _is_not_null(old) != _is_not_null(new):
            verb = "has the new" if _is_not_null(new) else "no longer has the"
            yield compatible(Rule.ANNOTATION_CHANGED, f"{new.name} {verb} constraint notnull, which only warns.")


def _is_not_null(parameter: TypeParameter) -> bool:
    return "notnull" in constraint_texts(parameter)


def _constraints(parameter: TypeParameter) -> list[str | TypeSig]:
    """As C# writes them: `struct` stands for `new()` and System.ValueType too."""
    is_struct = parameter.flags & GenericFlags.VALUE_TYPE
    flags = parameter.flags & ~GenericFlags.DEFAULT_CONSTRUCTOR if is_struct else parameter.flags
    found: list[str | TypeSig] = [word for bit, word in _KEYWORDS.items() if flags & bit]
    if parameter.is_unmanaged:
        found.append("unmanaged")
    types = (each for each in parameter.constraints if each != OBJECT)
    return [*found, *(each for each in types if not (is_struct and is_named(each, "System.ValueType")))]


def _implied(parameter: TypeParameter) -> set[str | TypeSig]:
    """What every argument that meets the constraints is sure to meet as well."""
    implied: set[str | TypeSig] = {"new()"} if parameter.flags & GenericFlags.VALUE_TYPE else set()
    for constraint in parameter.constraints:
        if isinstance(constraint, NamedType) and (definition := parameter.assembly.resolve(constraint)):
            implied.update(substitute(each.type, constraint.arguments) for each in supertypes(definition))
    return implied


def _text(constraint: str | TypeSig) -> str:
    return constraint if isinstance(constraint, str) else type_text(constraint)
