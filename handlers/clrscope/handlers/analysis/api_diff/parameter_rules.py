"""Changes to the parameters of a method or an indexer."""

from collections.abc import Iterator

from clrscope.handlers.analysis.api_diff.changes import Reason, Rule, breaking, compatible
from clrscope.handlers.analysis.api_diff.shared_rules import annotations_of
from clrscope.handlers.metadata.typesigs import without_ref
from clrscope.handlers.types.csharp.clauses import default_text
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.members import Member, MethodDef, parameters_of
from clrscope.handlers.types.parameters import Parameter

_ACCEPTS_THE_SAME_ARGUMENTS = {("ref", "ref readonly"), ("in", "ref readonly"), ("ref readonly", "in")}


def parameter_reasons(left: Member, right: Member) -> Iterator[Reason]:
    for old, new in zip(parameters_of(left), parameters_of(right), strict=False):
        yield from _passing_reasons(old, new)
        yield from _omission_reasons(old, new)
        if old.name != new.name:
            yield compatible(Rule.PARAMETER_RENAMED, f"Parameter {old.name} was renamed to {new.name}.")
    if isinstance(left, MethodDef) and isinstance(right, MethodDef) and left.is_static and right.is_static:
        if left.is_extension and not right.is_extension:
            yield breaking(Rule.EXTENSION_REMOVED, "The method is no longer an extension method.")
        elif right.is_extension and not left.is_extension:
            yield compatible(Rule.EXTENSION_ADDED, "The method is now an extension method.")


def _passing_reasons(old: Parameter, new: Parameter) -> Iterator[Reason]:
    is_signature_kept = old.raw_type.traits.modifiers == new.raw_type.traits.modifiers
    if old.ref_kind != new.ref_kind:
        is_widened = (old.ref_kind, new.ref_kind) in _ACCEPTS_THE_SAME_ARGUMENTS and is_signature_kept
        text = f"Parameter {old.name} changed from {old.ref_kind or 'by value'} to {new.ref_kind or 'by value'}."
        yield Reason(Rule.PARAMETER_MODIFIER_CHANGED, text, not is_widened)
    elif not is_signature_kept:
        text = f"The compiled signature of parameter {old.name} changed, as when a method with `in` becomes virtual."
        yield breaking(Rule.SIGNATURE_MODIFIER_CHANGED, text)
    elif annotations_of(old.type) != annotations_of(new.type):
        was, now = type_text(without_ref(old.type)), type_text(without_ref(new.type))
        yield compatible(Rule.ANNOTATION_CHANGED, f"Parameter {old.name} is now written {now}, not {was}.")


def _omission_reasons(old: Parameter, new: Parameter) -> Iterator[Reason]:
    if old.is_optional and not new.is_optional:
        yield breaking(Rule.OPTIONAL_REMOVED, f"Parameter {old.name} is no longer optional.")
    elif new.is_optional and not old.is_optional:
        yield compatible(Rule.DEFAULT_ADDED, f"Parameter {old.name} is now optional.")
    elif old.is_optional and (was := default_text(old)) != (now := default_text(new)):
        text = f"The default of {old.name} changed from {was or 'default'} to {now or 'default'}."
        yield compatible(Rule.DEFAULT_CHANGED, f"{text} Compiled callers keep the old value.")
    if old.is_params and not new.is_params:
        yield breaking(Rule.PARAMS_REMOVED, f"Parameter {old.name} is no longer params.")
    elif new.is_params and not old.is_params:
        yield compatible(Rule.PARAMS_ADDED, f"Parameter {old.name} is now params.")
