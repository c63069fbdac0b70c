"""Follows callers upward, level by level, to where runs begin."""

from collections.abc import Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.usages.starts import Start, Starts
from clrscope.handlers.analysis.usages.uses import Use, UseFinder
from clrscope.handlers.resolve.members import methods_of
from clrscope.handlers.types.members import Member, MethodDef

MAX_REACHED = 5_000

_CALLED_ON_ANYTHING = ("System.Object", "System.IDisposable", "System.IAsyncDisposable")


class Step(NamedTuple):
    use: Use
    level: int
    starts: list[Start]
    below: "Step | None"
    """The step whose member this one uses."""


class Reach(NamedTuple):
    steps: list[Step]
    """Nearest first. Past the first level, each member once."""
    is_complete: bool
    """Whether more levels would find nothing more."""


def follow(direct: Sequence[Use], depth: int, finder: UseFinder, starts: Starts) -> Reach:
    steps = [Step(each, 1, _starts_of(each, starts), None) for each in direct]
    followed: dict[Member, Step] = {}
    seen = {_identity(each) for each in steps}
    last = steps
    for level in range(2, depth + 2):
        frontier = {member: step for step in reversed(last) for member in _leads_to(step) if member not in followed}
        if not frontier or depth == 1 or len(steps) > MAX_REACHED:
            return Reach(steps, not frontier)
        followed |= frontier
        last = []
        for use in finder.callers(list(frontier)):
            below = frontier.get(use.member) if use.member else None
            step = Step(use, level, _starts_of(use, starts), below)
            if below and _carries_on(use) and _identity(step) not in seen:
                seen.add(_identity(step))
                last.append(step)
        if level <= depth:
            steps = [*steps, *last]
    return Reach(steps, not last)


def _starts_of(use: Use, starts: Starts) -> list[Start]:
    """A lambda that is an endpoint is not run by the method that maps it."""
    if use.site and (found := starts.at(use.site.method)):
        return found
    return starts.at(use.holder) if isinstance(use.holder, MethodDef) else []


def _identity(step: Step) -> tuple[object, ...]:
    return step.use.holder, *step.starts


def _leads_to(step: Step) -> list[Member]:
    """The members whose callers come next."""
    holder, site = step.use.holder, step.use.site
    if any(each.kind != "handler" for each in step.starts) or not isinstance(holder, Member):
        return []
    messages = [
        each.message
        for each in step.starts
        if each.message and each.message.assembly.path in holder.assembly.scope.paths
    ]
    senders = [method for message in messages for method in message.methods if method.name == ".ctor"]
    # A use in a getter reaches those who read the property, and not those who write it.
    is_accessor = site and not isinstance(holder, MethodDef) and site.user_method in methods_of(holder)
    return [site.user_method if site and is_accessor else holder, *senders]


def _carries_on(use: Use) -> bool:
    """Any `ToString()` on an `object` might run the member, which says nothing."""
    if not (use.is_indirect and use.site):
        return True
    declaration = use.site.member.definition
    return not declaration or declaration.declaring_type.name.full not in _CALLED_ON_ANYTHING
