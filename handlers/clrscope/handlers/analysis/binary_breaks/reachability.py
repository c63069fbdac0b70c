"""Whether the program's own code can lead to a place inside one of its packages."""

from collections.abc import Callable, Sequence

from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.analysis.binary_breaks.uses import Use
from clrscope.handlers.analysis.il.sites import sites_of_members
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MemberKind, MethodDef, PropertyDef

_MAX_METHODS_FOLLOWED = 100


def may_be_reached(uses: Sequence[Use], assemblies: Sequence[Assembly], is_own: Callable[[Assembly], bool]) -> bool:
    """Follows callers upwards. False only if every chain ends in a method that nothing calls."""
    if not all(isinstance(use.holder, MethodDef | PropertyDef) for use in uses):
        return True
    holders = (use.holder for use in uses if isinstance(use.holder, MethodDef | PropertyDef))
    level = {method for holder in holders for method in methods_of(holder)}
    seen: set[MethodDef] = set()
    while level:
        seen |= level
        if len(seen) > _MAX_METHODS_FOLLOWED or any(is_own(m.assembly) or _has_unseen_callers(m) for m in level):
            return True
        level = {site.user_method for each in assemblies for site in sites_of_members(each, level)} - seen
    return False


def _has_unseen_callers(method: MethodDef) -> bool:
    """Virtual calls, and containers that create objects, do not name the method."""
    return bool(method.flags & MethodFlags.VIRTUAL) or method.kind is MemberKind.CONSTRUCTOR
