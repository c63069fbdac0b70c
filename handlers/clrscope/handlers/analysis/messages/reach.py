"""From the methods that throw, up through helpers, to those that a caller can name."""

from collections.abc import Iterable

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.messages.origins import uses_of
from clrscope.handlers.analysis.search.inheritance import declarations_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.types.members import MethodDef

_MAX_METHODS = 400


def is_public_api(method: MethodDef) -> bool:
    return method.access.is_visible_outside and method.declaring_type.effective_access.is_visible_outside


def _is_helper(method: MethodDef) -> bool:
    """Such as `ArgumentNullException.ThrowIfNull`. Whoever calls it is the one that failed."""
    return method.is_static and method.name.startswith("Throw")


def public_callers(search: Search, sites: Iterable[Site]) -> tuple[list[Site], bool]:
    """A site in each, nearest first, and whether the walk was whole. A method that nothing calls counts too."""
    pending = list({site.user_method: site for site in sites}.items())
    start, seen = len(pending), {method for method, _ in pending}
    found: list[Site] = []
    for position, (method, site) in enumerate(pending):  # Grows as it is read.
        search.monitor.check()
        if position >= _MAX_METHODS:
            return _public_if_any(found), False
        with search.surviving(method.assembly):
            is_public = is_public_api(method)
            callers = _callers(method) if not is_public or _is_helper(method) else []
            if position >= start and (is_public or not callers):
                found.append(site)
            for caller in callers:
                if (author := caller.user_method) not in seen:
                    seen.add(author)
                    pending.append((author, caller))
    return _public_if_any(found), True


def _public_if_any(sites: list[Site]) -> list[Site]:
    """In the user's code, a private handler or an entry point is an end too."""
    return [each for each in sites if is_own(each.assembly) or is_public_api(each.user_method)] or sites


def _callers(method: MethodDef) -> list[Site]:
    """Also through the internal interfaces and base classes that it implements."""
    declared = (each for each in declarations_of(method, method.declaring_type) if not is_public_api(each))
    return [site for each in (method, *declared) for site in uses_of(each)]
