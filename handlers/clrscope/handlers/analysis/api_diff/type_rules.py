"""Changes to a type's own declaration."""

from collections.abc import Iterator

from clrscope.handlers.analysis.api_diff.changes import Reason, Rule, breaking, compatible
from clrscope.handlers.analysis.api_diff.matching import abstract_members, exact_key
from clrscope.handlers.analysis.api_diff.shared_rules import generic_reasons, obsolete_reasons
from clrscope.handlers.analysis.api_diff.visibility import TO_ALL, constructor_reach, is_inheritable, reach
from clrscope.handlers.metadata.typesigs import OBJECT
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.declarations import own_type_parameters, short_signature
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.hierarchy import Supertype, all_interfaces, base_chain, supertypes

_HARMLESS = "No other assembly could {} it before."


def type_reasons(left: TypeDef, right: TypeDef) -> Iterator[Reason]:
    if reach(left.access) != reach(right.access):
        is_reduced = reach(right.access) < reach(left.access)
        rule = Rule.ACCESS_REDUCED if is_reduced else Rule.ACCESS_WIDENED
        yield Reason(rule, f"Accessibility changed from {left.access.value} to {right.access.value}.", is_reduced)
    yield from obsolete_reasons(left, right)
    yield from generic_reasons(own_type_parameters(left), own_type_parameters(right))
    if left.kind is not right.kind:
        yield breaking(Rule.KIND_CHANGED, f"Changed from {left.kind.value} to {right.kind.value}.")
    elif left.kind is TypeKind.CLASS:
        yield from _class_reasons(left, right)
    elif left.kind is TypeKind.STRUCT:
        yield from _struct_reasons(left, right)
    elif left.enum_storage and right.enum_storage and left.enum_storage != right.enum_storage:
        types = f"{type_text(left.enum_storage)} to {type_text(right.enum_storage)}"
        yield breaking(Rule.TYPE_CHANGED, f"The underlying type changed from {types}.")
    # What an enum or a delegate inherits is the framework's doing.
    if left.kind not in (TypeKind.ENUM, TypeKind.DELEGATE):
        yield from _supertype_reasons(left, right)
        yield from _obligation_reasons(left, right)


def _class_reasons(left: TypeDef, right: TypeDef) -> Iterator[Reason]:
    if left.is_static != right.is_static:
        if right.is_static:
            yield breaking(Rule.MADE_STATIC, "The class is now static.")
        else:
            yield compatible(Rule.MODIFIER_RELAXED, "The class is no longer static.")
        return
    if is_inheritable(left) and not is_inheritable(right):
        how = "is now sealed" if right.is_sealed else "has no constructor left that a subclass can call"
        yield breaking(Rule.MADE_SEALED, f"The class {how}.")
    elif right.is_sealed and not left.is_sealed:
        yield compatible(Rule.MADE_SEALED, f"The class is now sealed. {_HARMLESS.format('derive from')}")
    elif left.is_sealed and not right.is_sealed:
        yield compatible(Rule.MODIFIER_RELAXED, "The class is no longer sealed.")
    if right.is_abstract and not left.is_abstract:
        if constructor_reach(left) == TO_ALL:
            yield breaking(Rule.MADE_ABSTRACT, "The class is now abstract.")
        else:
            yield compatible(Rule.MADE_ABSTRACT, f"The class is now abstract. {_HARMLESS.format('create')}")
    elif left.is_abstract and not right.is_abstract:
        yield compatible(Rule.MODIFIER_RELAXED, "The class is no longer abstract.")


def _struct_reasons(left: TypeDef, right: TypeDef) -> Iterator[Reason]:
    match left.has_attribute(known.BY_REF_LIKE), right.has_attribute(known.BY_REF_LIKE):
        case False, True:
            yield breaking(Rule.MADE_REF_STRUCT, "The struct is now a ref struct.")
        case True, False:
            yield compatible(Rule.MODIFIER_RELAXED, "The struct is no longer a ref struct.")
    match left.has_attribute(known.READ_ONLY), right.has_attribute(known.READ_ONLY):
        case False, True:
            yield compatible(Rule.MADE_READ_ONLY, "The struct is now readonly.")
        case True, False:
            yield breaking(Rule.MADE_MUTABLE, "The struct is no longer readonly; compiled callers do not copy it.")


def _only_in(first: list[Supertype], second: list[Supertype]) -> list[Supertype]:
    others = {each.type for each in second}
    return [
        each
        for each in first
        if each.type not in others and (not each.definition or each.definition.effective_access.is_visible_outside)
    ]


def _supertype_reasons(left: TypeDef, right: TypeDef) -> Iterator[Reason]:
    if left.kind is right.kind:
        old, new = base_chain(left), base_chain(right)
        # Every class derives from object, even where a missing base hides that.
        for base in _only_in(old, new):
            if base.type != OBJECT:
                yield breaking(Rule.BASE_REMOVED, f"No longer derives from {type_text(base.type)}.", base.type)
        for base in _only_in(new, old):
            if base.type != OBJECT:
                yield compatible(Rule.BASE_ADDED, f"Now derives from {type_text(base.type)}.")
    old, new = all_interfaces(left), all_interfaces(right)
    for each in _only_in(old, new):
        yield breaking(Rule.INTERFACE_REMOVED, f"No longer implements {type_text(each.type)}.", each.type)
    for each in _only_in(new, old):
        yield compatible(Rule.INTERFACE_ADDED, f"Now implements {type_text(each.type)}.")


def _obligation_reasons(left: TypeDef, right: TypeDef) -> Iterator[Reason]:
    """Abstract members that come with no entry of their own: hidden ones, and those of a new supertype."""
    if not (right.is_abstract and is_inheritable(left) and left.kind is right.kind):
        return
    known_before = {left.name, *(each.type.name for each in supertypes(left))}
    unlisted = [
        member
        for member in abstract_members(right)
        if member.declaring_type.name not in known_before or not member.access.is_visible_outside
    ]
    owed_before = abstract_members(left) if unlisted else []
    if any(not member.access.is_visible_outside for member in owed_before):
        return
    keys = set(map(exact_key, owed_before))
    for member in unlisted:
        if exact_key(member) not in keys:
            source = type_text(member.declaring_type.signature)
            text = f"Subtypes must now implement {short_signature(member)}, declared by {source}."
            yield breaking(Rule.ABSTRACT_ADDED, text, member)
