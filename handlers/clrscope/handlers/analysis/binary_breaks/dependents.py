"""Which places in compiled code one reason of an API change affects."""

from clrscope.handlers.analysis.api_diff.changes import Change, Reason, Rule
from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.analysis.binary_breaks.access import can_see_type, can_use_member, is_family
from clrscope.handlers.analysis.binary_breaks.constraints import broken_constraint
from clrscope.handlers.analysis.binary_breaks.handled_types import HandledTypes, types_at
from clrscope.handlers.analysis.binary_breaks.type_loading import TypeLoader
from clrscope.handlers.analysis.binary_breaks.uses import Use, token_uses, type_uses, uses_through_signatures
from clrscope.handlers.analysis.il.sites import sites_in
from clrscope.handlers.analysis.search.inheritance import implementations_of, subtypes_of
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.metadata.typesigs import GenericParameter, NamedType, TypeName, TypeSig, walk
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.members import FieldDef, Member, MethodDef
from clrscope.handlers.types.references import tokens_of

_ONLY_OVERRIDES = (Rule.ACCESS_WIDENED, Rule.MADE_NON_VIRTUAL, Rule.CONSTRAINT_REMOVED)
_ONLY_CALLS = (Rule.OPTIONAL_REMOVED, Rule.PARAMS_REMOVED, Rule.EXTENSION_REMOVED)
# A public method that implemented an interface's member just stays, as a method of its own.
_SPARES_IMPLICIT = (Rule.REMOVED, Rule.MOVED_TO_BASE, Rule.ACCESSOR_REMOVED, Rule.MADE_NON_VIRTUAL, Rule.OBSOLETED)


class Dependents:
    """`before` and `after` are one file, resolved against the old and the new version."""

    def __init__(self, before: Assembly, after: Assembly, left: Assembly, search: Search) -> None:
        self._left = left
        self._before = before
        self._after = after
        self._search = search
        self._loader = TypeLoader()
        self._handled = HandledTypes(before, search)
        self._type_uses: dict[TypeName, list[Use]] = {}

    def of(self, change: Change, reason: Reason) -> list[Use]:
        if reason.rule is Rule.ABSTRACT_ADDED and isinstance(reason.subject, Member):
            return self._lacking(change.type_name, reason.subject)
        if reason.rule is Rule.MADE_REQUIRED and isinstance(change.right, Member):
            return self._without_setting(change.type_name, change.right.name)
        if isinstance(change.left, Member):
            return self._of_member(change.left, change.right, reason)
        return self._of_type(change, reason)

    def _uses_of_type(self, name: TypeName) -> list[Use]:
        if name not in self._type_uses:
            self._type_uses[name] = type_uses(self._search, self._before, name)
        return self._type_uses[name]

    def _of_type(self, change: Change, reason: Reason) -> list[Use]:
        name, subject = change.type_name, reason.subject
        uses = self._uses_of_type(name)
        match reason.rule:
            case Rule.KIND_CHANGED:
                return [*uses, *uses_through_signatures(self._search, self._before, name)]
            case Rule.MADE_SEALED:
                return [each for each in uses if each.usage == "derives"]
            case Rule.MADE_ABSTRACT:
                return self._creations(name)
            case Rule.MADE_STATIC:
                return [each for each in uses if each.usage not in ("call", "read", "write", "address", "delegate")]
            case Rule.ACCESS_REDUCED if isinstance(change.right, TypeDef):
                return [each for each in uses if not self._can_still_see(change.right, each)]
            case Rule.CONSTRAINT_ADDED if isinstance(subject, TypeParameter):
                return [each for each in uses if self._breaks_type_constraint(each, name, subject)]
            case Rule.BASE_REMOVED | Rule.INTERFACE_REMOVED if isinstance(subject, NamedType):
                return self._conversions(name, subject.name)
        return uses

    def _of_member(self, old: Member, new: TypeDef | Member | None, reason: Reason) -> list[Use]:
        if isinstance(old, FieldDef) and old.constant and old.declaring_type.kind is TypeKind.ENUM:
            return self._handled.enum_value_uses(old)
        part = reason.subject if isinstance(reason.subject, MethodDef) else old
        methods = methods_of(part)
        if reason.rule in _ONLY_OVERRIDES:
            return self._overrides(methods, reason.rule)
        uses = token_uses(
            self._search, self._before, tokens_of(self._before, [part] if isinstance(part, FieldDef) else methods)
        )
        uses = [each for each in uses if each.usage != "implements"]
        match reason.rule:
            case Rule.MADE_READ_ONLY:
                return [each for each in uses if each.usage == "write"]
            case Rule.MADE_ABSTRACT if isinstance(new, Member):
                base_calls = [each for each in uses if each.site and each.site.opcode.name == "call"]
                return [*base_calls, *self._lacking(old.declaring_type.name, new)]
            case Rule.CONSTRAINT_ADDED if isinstance(reason.subject, TypeParameter):
                calls = ((each, each.site.member.method_arguments) for each in uses if each.site)
                return [each for each, arguments in calls if self._breaks(reason.subject, arguments)]
            case Rule.ACCESS_REDUCED if isinstance(new, Member):
                now = next((each for each in methods_of(new) if each.name == part.name), new)
                uses = [each for each in uses if not can_use_member(self._after, now, self._caller(each))]
        return uses if reason.rule in _ONLY_CALLS else [*uses, *self._overrides(methods, reason.rule)]

    def _caller(self, use: Use) -> TypeDef | None:
        return self._after.type_at(type_holding(use.holder).row) if use.holder else None

    def _can_still_see(self, definition: TypeDef, use: Use) -> bool:
        if not can_see_type(self._after, definition):
            return False
        if definition.access is not Access.PROTECTED or not definition.enclosing:
            return True
        caller = self._caller(use)
        return caller is not None and is_family(caller, definition.enclosing)

    def _overrides(self, methods: list[MethodDef], rule: Rule) -> list[Use]:
        uses = []
        for method in methods:
            is_interface = method.declaring_type.is_interface
            for each in implementations_of(self._before, method):
                is_spared = is_interface and rule in _SPARES_IMPLICIT and not each.explicitly_overridden_types
                if each.module is self._before.module and not is_spared:
                    uses.append(Use(self._before, "implements" if is_interface else "overrides", each))
        return uses

    def _lacking(self, owner: TypeName, member: Member) -> list[Use]:
        """The subtypes that would have to implement a member of the new version, and do not."""
        wanted = set(methods_of(member))
        return [
            Use(
                self._before,
                "implements" if member.declaring_type.is_interface else "derives",
                self._before.type_at(each.row),
            )
            for each in subtypes_of(self._after, owner.__eq__)
            if wanted.intersection(self._loader.unimplemented(each))
        ]

    def _creations(self, name: TypeName) -> list[Use]:
        definition = self._left.exported_type(name)
        constructors = [each for each in definition.methods if each.name == ".ctor"] if definition else []
        uses = token_uses(self._search, self._before, tokens_of(self._before, constructors))
        return [each for each in uses if each.usage == "new"]

    def _without_setting(self, owner: TypeName, name: str) -> list[Use]:
        def sets_it(use: Use) -> bool:
            sites = sites_in(use.site.user_method, self._search.unreadable) if use.site else []
            writes = (each for each in sites if each.opcode.name in ("stfld", "call", "callvirt"))
            return any(each.member.name in (name, f"set_{name}") for each in writes)

        return [each for each in self._creations(owner) if not sets_it(each)]

    def _breaks(self, parameter: TypeParameter, arguments: tuple[TypeSig, ...]) -> bool:
        """A type parameter of the user's counts too, as it is unlikely to have the new constraint already."""
        argument = next(iter(arguments[parameter.position :]), None)
        if isinstance(argument, GenericParameter):
            return True
        return argument is not None and broken_constraint(parameter, argument, self._after) is not None

    def _breaks_type_constraint(self, use: Use, name: TypeName, parameter: TypeParameter) -> bool:
        parts = (part for each in types_at(use) for part in walk(each) if isinstance(part, NamedType))
        return any(part.name == name and self._breaks(parameter, part.arguments) for part in parts)

    def _conversions(self, name: TypeName, lost: TypeName) -> list[Use]:
        """An upcast leaves no instruction. It can only be where one method handles both types."""
        family = {name, *(each.name for each in subtypes_of(self._before, name.__eq__))}
        uses = [use for each in sorted(family, key=lambda each: each.full) for use in self._uses_of_type(each)]
        first = {use.holder: use for use in reversed(uses)}
        return [
            use for method, use in first.items() if isinstance(method, MethodDef) and self._handled.has(method, lost)
        ]
