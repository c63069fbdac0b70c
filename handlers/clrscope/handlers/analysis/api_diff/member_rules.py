"""Changes between two versions of one member."""

from collections.abc import Iterator

from clrscope.handlers.analysis.api_diff.changes import Reason, Rule, breaking, compatible
from clrscope.handlers.analysis.api_diff.matching import value_type
from clrscope.handlers.analysis.api_diff.parameter_rules import parameter_reasons
from clrscope.handlers.analysis.api_diff.shared_rules import annotations_of, generic_reasons, obsolete_reasons
from clrscope.handlers.analysis.api_diff.visibility import HIDDEN, is_overridable, reach, shows_protected
from clrscope.handlers.metadata.flags import FieldFlags, Semantics
from clrscope.handlers.metadata.typesigs import ByRefType, TypeSig, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.clauses import words
from clrscope.handlers.types.csharp.literals import literal
from clrscope.handlers.types.csharp.type_text import full_name, type_text
from clrscope.handlers.types.definitions import TypeKind
from clrscope.handlers.types.members import AccessorOwner, EventDef, FieldDef, Member, MethodDef, PropertyDef
from clrscope.handlers.types.overrides import inherited_declarations

_ACCESSOR_NAMES = {
    Semantics.GETTER: "getter",
    Semantics.SETTER: "setter",
    Semantics.ADDER: "add accessor",
    Semantics.REMOVER: "remove accessor",
}


def member_reasons(left: Member, right: Member) -> list[Reason]:
    reasons = [*_access_reasons(left, right, "Accessibility")]
    if reach(right.access) == HIDDEN:
        return reasons
    if left.is_static != right.is_static:
        rule, now = (Rule.MADE_STATIC, "static") if right.is_static else (Rule.MADE_INSTANCE, "an instance member")
        reasons.append(breaking(rule, f"The member is now {now}."))
    reasons += _value_reasons(left, right)
    if isinstance(left, MethodDef) and isinstance(right, MethodDef):
        reasons += _slot_reasons(left, right)
        if left.type_parameters:
            reasons += generic_reasons(left.type_parameters, right.type_parameters, is_overridable=is_overridable(left))
    elif isinstance(left, FieldDef) and isinstance(right, FieldDef):
        reasons += _field_reasons(left, right)
    elif isinstance(left, AccessorOwner) and isinstance(right, AccessorOwner):
        reasons += _accessor_reasons(left, right)
    reasons += parameter_reasons(left, right)
    if right.has_attribute(known.REQUIRED_MEMBER) and not left.has_attribute(known.REQUIRED_MEMBER):
        reasons.append(breaking(Rule.MADE_REQUIRED, "The member is now required."))
    return [*reasons, *obsolete_reasons(left, right)]


def _access_reasons(left: Member, right: Member, what: str, accessor: MethodDef | None = None) -> Iterator[Reason]:
    if reach(left.access) == reach(right.access):
        return
    text = f"{what} changed from {left.access.value} to {right.access.value}"
    method = left.lead if isinstance(left, AccessorOwner) else left
    if reach(right.access) < reach(left.access):
        yield breaking(Rule.ACCESS_REDUCED, f"{text}.", accessor)
    elif isinstance(method, MethodDef) and is_overridable(method):
        yield breaking(Rule.ACCESS_WIDENED, f"{text}, and an override may not be less accessible.", accessor)
    else:
        yield compatible(Rule.ACCESS_WIDENED, f"{text}.")


def _declared_type(member: Member) -> tuple[str, TypeSig]:
    """With its kind of reference and its annotations."""
    if isinstance(member, MethodDef):
        return member.result.ref_kind, without_ref(member.result.type)
    assert isinstance(member, FieldDef | PropertyDef | EventDef)
    if isinstance(member.type, ByRefType):
        return "ref readonly" if member.has_attribute(known.READ_ONLY) else "ref", member.type.element
    return "", member.type


def _value_reasons(left: Member, right: Member) -> Iterator[Reason]:
    (old_kind, old), (new_kind, new) = _declared_type(left), _declared_type(right)
    what = "return type" if isinstance(left, MethodDef) else f"{left.kind.value}'s type"
    if old != new or old_kind != new_kind:
        was, now = words(old_kind, type_text(old)), words(new_kind, type_text(new))
        if was == now:
            was, now = full_name(old), full_name(new)
        yield breaking(Rule.TYPE_CHANGED, f"The {what} changed from {was} to {now}.")
    elif value_type(left).traits.modifiers != value_type(right).traits.modifiers:
        text = f"The {what} gained or lost a modifier such as volatile, which is part of the compiled signature."
        yield breaking(Rule.SIGNATURE_MODIFIER_CHANGED, text)
    elif annotations_of(old) != annotations_of(new):
        yield compatible(Rule.ANNOTATION_CHANGED, f"The {what} is now written {type_text(new)}, not {type_text(old)}.")


def _slot_reasons(left: MethodDef, right: MethodDef) -> Iterator[Reason]:
    """Only subtypes notice these."""
    if right.is_abstract and not left.is_abstract:
        yield Reason(Rule.MADE_ABSTRACT, "The member is now abstract.", shows_protected(left.declaring_type))
    elif left.can_be_overridden and not right.can_be_overridden:
        if not left.declaring_type.is_sealed and not right.declaring_type.is_sealed:
            text = "The member is now sealed." if right.is_sealed else "The member is no longer virtual."
            yield Reason(Rule.MADE_NON_VIRTUAL, text, is_overridable(left))
    elif left.is_abstract and not right.is_abstract:
        yield compatible(Rule.MODIFIER_RELAXED, "The member is no longer abstract.")
    elif is_overridable(right) and not left.can_be_overridden:
        yield compatible(Rule.MODIFIER_RELAXED, "The member is now virtual.")


def _field_reasons(left: FieldDef, right: FieldDef) -> Iterator[Reason]:
    if left.constant and right.constant:
        was, now = literal(left.constant), literal(right.constant)
        if was == now:
            return
        if left.declaring_type.kind is TypeKind.ENUM:
            if left.constant.value != right.constant.value:
                yield breaking(Rule.ENUM_VALUE_CHANGED, f"The enum value changed from {was} to {now}.")
        else:
            text = f"The constant changed from {was} to {now}. Compiled callers keep the old value."
            yield compatible(Rule.CONSTANT_CHANGED, text)
    elif left.constant:
        yield breaking(Rule.NO_LONGER_CONSTANT, "The field is no longer const, so constant expressions cannot use it.")
    elif right.flags & FieldFlags.LITERAL:
        yield breaking(Rule.MADE_CONSTANT, "The field is now const, so compiled callers find no storage for it.")
    elif right.flags & ~left.flags & FieldFlags.INIT_ONLY:
        yield breaking(Rule.MADE_READ_ONLY, "The field is now readonly.")
    elif left.flags & ~right.flags & FieldFlags.INIT_ONLY:
        yield compatible(Rule.MODIFIER_RELAXED, "The field is no longer readonly.")


def _accessor_reasons(left: AccessorOwner, right: AccessorOwner) -> Iterator[Reason]:
    slots: dict[Reason, None] = {}
    for bit, name in _ACCESSOR_NAMES.items():
        old, new = left.accessors.get(bit), right.accessors.get(bit) or _inherited_accessor(right, bit)
        if old is None or reach(old.access) == HIDDEN:
            if new and bit in right.accessors and reach(new.access) != HIDDEN:
                if new.is_abstract and shows_protected(left.declaring_type):
                    yield breaking(Rule.ABSTRACT_ADDED, f"Subtypes must now implement the new {name}.", new)
                else:
                    yield compatible(Rule.ACCESSOR_ADDED, f"The {name} was added.")
        elif new is None:
            yield breaking(Rule.ACCESSOR_REMOVED, f"The {name} was removed.", old)
        else:
            if (reach(old.access), reach(new.access)) != (reach(left.access), reach(right.access)):
                yield from _access_reasons(old, new, f"The {name}'s accessibility", old)
            slots |= dict.fromkeys(_slot_reasons(old, new))
            if bit == Semantics.SETTER and reach(new.access) != HIDDEN:
                yield from _init_reasons(old, new)
    yield from slots


def _inherited_accessor(member: AccessorOwner, bit: int) -> MethodDef | None:
    """An override may leave an accessor to its base."""
    if member.lead is None or not member.lead.is_override:
        return None
    above = (each for each in inherited_declarations(member) if isinstance(each, AccessorOwner))
    found = (each.accessors.get(bit) for each in above if not each.declaring_type.is_interface)
    return next(filter(None, found), None)


def _init_reasons(left: MethodDef, right: MethodDef) -> Iterator[Reason]:
    was, now = (each.raw_signature.return_type.traits.has_modifier(known.EXTERNAL_INIT) for each in (left, right))
    if now and not was:
        yield breaking(Rule.INIT_CHANGED, "The setter is now init-only.", left)
    elif was and not now:
        yield breaking(Rule.INIT_CHANGED, "The init accessor is now a setter, so callers must be recompiled.", left)
