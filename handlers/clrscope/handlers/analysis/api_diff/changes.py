"""What a comparison finds."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

from clrscope.handlers.metadata.typesigs import NamedType, TypeName
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.members import Member


class Rule(Enum):
    """Whether one breaks callers can depend on the type, so each `Reason` says that for itself."""

    ADDED = auto()
    REMOVED = auto()
    FORWARDED = auto()
    MOVED_TO_BASE = auto()
    OVERRIDE_REMOVED = auto()
    ACCESS_REDUCED = auto()
    ACCESS_WIDENED = auto()
    OBSOLETED = auto()
    KIND_CHANGED = auto()
    MADE_SEALED = auto()
    MADE_ABSTRACT = auto()
    MADE_STATIC = auto()
    MADE_INSTANCE = auto()
    MADE_NON_VIRTUAL = auto()
    MADE_READ_ONLY = auto()
    MADE_MUTABLE = auto()
    MADE_REF_STRUCT = auto()
    MADE_REQUIRED = auto()
    MADE_CONSTANT = auto()
    NO_LONGER_CONSTANT = auto()
    MODIFIER_RELAXED = auto()
    BASE_REMOVED = auto()
    BASE_ADDED = auto()
    INTERFACE_REMOVED = auto()
    INTERFACE_ADDED = auto()
    ABSTRACT_ADDED = auto()
    CONSTRAINT_ADDED = auto()
    CONSTRAINT_REMOVED = auto()
    VARIANCE_CHANGED = auto()
    TYPE_CHANGED = auto()
    ANNOTATION_CHANGED = auto()
    SIGNATURE_MODIFIER_CHANGED = auto()
    ACCESSOR_REMOVED = auto()
    ACCESSOR_ADDED = auto()
    INIT_CHANGED = auto()
    PARAMETER_MODIFIER_CHANGED = auto()
    PARAMETER_RENAMED = auto()
    OPTIONAL_REMOVED = auto()
    DEFAULT_ADDED = auto()
    DEFAULT_CHANGED = auto()
    PARAMS_REMOVED = auto()
    PARAMS_ADDED = auto()
    EXTENSION_REMOVED = auto()
    EXTENSION_ADDED = auto()
    ENUM_VALUE_CHANGED = auto()
    CONSTANT_CHANGED = auto()

    @property
    def wire_name(self) -> str:
        first, *rest = self.name.lower().split("_")
        return first + "".join(word.title() for word in rest)


class Reason(NamedTuple):
    rule: Rule
    description: str
    is_breaking: bool
    subject: Member | NamedType | TypeParameter | None = None
    """The part that changed, if not the whole: an old accessor, a supertype or a new type parameter."""


def breaking(rule: Rule, description: str, subject: Member | NamedType | TypeParameter | None = None) -> Reason:
    return Reason(rule, description, True, subject)


def compatible(rule: Rule, description: str) -> Reason:
    return Reason(rule, description, False)


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "changed"]
    type_name: TypeName
    left: TypeDef | Member | None
    right: TypeDef | Member | None
    """Both are None for a type that is known only by a forwarder whose target is missing."""
    reasons: list[Reason]

    @property
    def entity(self) -> TypeDef | Member | None:
        """The old declaration, which is the one that callers know. For an addition, the new one."""
        return self.left or self.right

    @property
    def is_breaking(self) -> bool:
        return any(reason.is_breaking for reason in self.reasons)


@dataclass
class Comparison:
    changes: list[Change] = field(default_factory=list)
    """By type name, a type's own change before those of its members."""
    warnings: list[str] = field(default_factory=list)
