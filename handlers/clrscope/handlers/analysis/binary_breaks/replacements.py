"""The declaration of the new version that is most likely meant to take an old one's place."""

import re

from clrscope.handlers.analysis.api_diff.changes import Change
from clrscope.handlers.analysis.api_diff.matching import exact_key, members_above, value_type
from clrscope.handlers.analysis.api_diff.visibility import api_members, exported_types
from clrscope.handlers.base.errors import nearest
from clrscope.handlers.metadata.typesigs import TypeSig
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, MemberKind
from clrscope.handlers.types.obsolete import obsolete_notice
from clrscope.handlers.types.surface import signature_key

_WORD = re.compile(r"\w+")


def replacement_for(change: Change, left: Assembly, right: Assembly) -> TypeDef | Member | None:
    """None if nothing is close. A change that keeps the declaration gives its new form."""
    old, new = change.left, change.right
    if new and new.access.is_visible_outside and not obsolete_notice(new):
        return new
    notice = (new and obsolete_notice(new)) or (old and obsolete_notice(old))
    advised = _WORD.findall(notice[0]) if notice else []
    if isinstance(old, TypeDef):
        return _type_for(old, advised, left, right)
    owner = right.exported_type(change.type_name)
    return _member_for(old, advised, owner) if old and owner else None


def _type_for(old: TypeDef, advised: list[str], left: Assembly, right: Assembly) -> TypeDef | None:
    usable = [each for each in exported_types(right).values() if each and not obsolete_notice(each)]
    by_name = {each.name.path[-1].partition("`")[0]: each for each in usable}
    if named := next((by_name[word] for word in advised if word in by_name), None):
        return named
    added = {name: each for name, each in by_name.items() if not left.exported_type(each.name)}
    return next((added[name] for name in nearest(old.name.path[-1].partition("`")[0], added)), None)


def _member_for(old: Member, advised: list[str], owner: TypeDef) -> Member | None:
    everything = (*api_members(owner), *members_above(owner))
    usable = [each for each in everything if each.access.is_visible_outside and not obsolete_notice(each)]
    before = set(map(exact_key, (*api_members(old.declaring_type), *members_above(old.declaring_type))))
    added = [each for each in usable if exact_key(each) not in before and each.kind is not MemberKind.CONSTRUCTOR]
    similar = nearest(old.name, (each.name for each in added))
    # A renamed member keeps its signature, which says little if it has no parameters.
    renamed = [each for each in added if _parameters(old) and _shape(each) == _shape(old)]
    for candidates in (
        [each for each in usable if each.name in advised and each.name != old.name],
        [each for each in usable if each.name == old.name],
        [each for each in added if each.name in similar[:1]],
        renamed if len(renamed) == 1 else [],
    ):
        if candidates:
            return max(candidates, key=lambda each: (_likeness(old, each), each in added))
    return None


def _parameters(member: Member) -> tuple[TypeSig, ...]:
    return signature_key(member)[2] or ()


def _shape(member: Member) -> object:
    return member.kind, _parameters(member), value_type(member)


def _likeness(old: Member, new: Member) -> tuple[int, int]:
    was, now = _parameters(old), _parameters(new)
    return sum(a == b for a, b in zip(was, now, strict=False)), -abs(len(was) - len(now))
