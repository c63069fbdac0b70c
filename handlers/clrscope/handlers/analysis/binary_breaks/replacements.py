"""The declaration of the new version that takes an old one's place. None is better than a wrong one."""

from clrscope.handlers.analysis.api_diff.changes import Change
from clrscope.handlers.analysis.api_diff.matching import exact_key, members_above, value_type
from clrscope.handlers.analysis.api_diff.visibility import api_members, exported_types
from clrscope.handlers.analysis.binary_breaks.advice import advised, is_usable
from clrscope.handlers.metadata.typesigs import TypeSig
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, MemberKind, parameters_of
from clrscope.handlers.types.obsolete import obsolete_notice
from clrscope.handlers.types.surface import signature_key

_MIN_MEMBERS_TO_RECOGNISE_A_TYPE = 2


def replacement_for(change: Change, left: Assembly, right: Assembly) -> TypeDef | Member | None:
    """A change that keeps the declaration gives its new form. What an Obsolete message says outranks any guess."""
    old, new = change.left, change.right
    if new and is_usable(new):
        return new
    owner = right.exported_type(change.type_name)
    notice = next(filter(None, (obsolete_notice(each) for each in (new, old, owner) if each)), None)
    if notice and notice.message and (named := advised(notice.message, owner, right)):
        return named if isinstance(named, TypeDef) else max(named, key=lambda each: _likeness(old, each))
    if new and new.access.is_visible_outside:
        return None  # It is obsolete, and its authors name no successor.
    if isinstance(old, TypeDef):
        return _type_for(old, left, right)
    return _member_for(old, owner) if old and owner else None


def _type_for(old: TypeDef, left: Assembly, right: Assembly) -> TypeDef | None:
    """One that moved keeps its name, and one that was renamed keeps its members."""
    added = [each for name, each in exported_types(right).items() if each and not left.exported_type(name)]
    moved = [each for each in added if each.name.path[-1] == old.name.path[-1]]
    names = _member_names(old)
    if not moved and len(names) >= _MIN_MEMBERS_TO_RECOGNISE_A_TYPE:
        moved = [each for each in added if each.kind is old.kind and _member_names(each) == names]
    return moved[0] if len(moved) == 1 and is_usable(moved[0]) else None


def _member_names(definition: TypeDef) -> set[str]:
    visible = (each for each in api_members(definition) if each.access.is_visible_outside)
    return {each.name for each in visible if each.kind is not MemberKind.CONSTRUCTOR}


def _member_for(old: Member, owner: TypeDef) -> Member | None:
    was = (*api_members(old.declaring_type), *members_above(old.declaring_type))
    now = [each for each in (*api_members(owner), *members_above(owner)) if each.access.is_visible_outside]
    before, kept = {exact_key(each) for each in was if each.access.is_visible_outside}, set(map(exact_key, now))
    usable = list(filter(is_usable, now))
    added = [each for each in usable if exact_key(each) not in before]
    namesakes = [each for each in usable if each.name == old.name]
    reworked = [each for each in namesakes if each in added and len(_parameters(each)) == len(_parameters(old))]
    if overloads := [each for each in namesakes if _extends(old, each) or _extends(each, old)] or reworked:
        return max(overloads, key=lambda each: (each in added, _likeness(old, each)))
    # A renamed member keeps its signature, which says little if it has no parameters, or if others had it too.
    renamed = [each for each in added if _shape(each) == _shape(old)]
    rivals = [each for each in was if _shape(each) == _shape(old) and exact_key(each) in before - kept]
    is_alike = len(renamed) == 1 and (_parameters(old) or old.name in renamed[0].name or renamed[0].name in old.name)
    return renamed[0] if is_alike and len(rivals) <= 1 else None


def _extends(short: Member, long: Member) -> bool:
    """Whether one takes the other's arguments and perhaps more. One with no parameters would fit them all."""
    first, second = _parameters(short), _parameters(long)
    rest = parameters_of(long)[len(first) :]
    return second[: len(first)] == first and (bool(first) or all(each.is_optional for each in rest))


def _parameters(member: Member) -> tuple[TypeSig, ...]:
    return signature_key(member)[2] or ()


def _shape(member: Member) -> object:
    names = [each.name for each in parameters_of(member)]
    return member.kind, member.is_static, _parameters(member), names, value_type(member)


def _likeness(old: TypeDef | Member | None, new: Member) -> tuple[int, int]:
    was, now = _parameters(old) if isinstance(old, Member) else (), _parameters(new)
    return sum(a == b for a, b in zip(was, now, strict=False)), -abs(len(was) - len(now))
