"""The changes between two versions of a library that one assembly depends on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.api_diff.changes import Change, Reason, Rule, breaking
from clrscope.handlers.analysis.binary_breaks.access import is_friend
from clrscope.handlers.analysis.binary_breaks.dependents import Dependents
from clrscope.handlers.analysis.binary_breaks.handled_types import types_at
from clrscope.handlers.analysis.binary_breaks.linker import Linker
from clrscope.handlers.analysis.binary_breaks.problems import Problem
from clrscope.handlers.analysis.binary_breaks.recompiling import recompiles
from clrscope.handlers.analysis.binary_breaks.type_loading import TypeLoader
from clrscope.handlers.analysis.binary_breaks.uses import Use
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.scope import Scope

Effect = Literal["throws", "needsEdit", "possible"]
EFFECTS: tuple[Effect, ...] = ("throws", "needsEdit", "possible")

# IL does not show whether a use relied on these.
_UNDECIDABLE = (
    Rule.BASE_REMOVED,
    Rule.INTERFACE_REMOVED,
    Rule.VARIANCE_CHANGED,
    Rule.MADE_MUTABLE,
    Rule.MADE_REF_STRUCT,
    Rule.OPTIONAL_REMOVED,
    Rule.PARAMS_REMOVED,
    Rule.EXTENSION_REMOVED,
    Rule.CONSTRAINT_ADDED,
    Rule.CONSTRAINT_REMOVED,
)


class SwappedScope(Scope):
    """The user's assembly, with one library taken from elsewhere under the name that the code knows it by."""

    def __init__(self, user: Assembly, name: str, library: Assembly, load: Callable[[Path], Module]) -> None:
        super().__init__(
            user.path, user.scope.additional, lambda path: user.module if path == user.path else load(path)
        )
        self._name = name.lower()
        self._library = library

    def find(self, name: str) -> Assembly | None:
        return self._library if name.lower() == self._name else super().find(name)


class Affected(NamedTuple):
    use: Use
    effect: Effect
    exception: str | None
    recompiles: bool = False
    """It throws only until the same source is built again."""


@dataclass
class Impact:
    change: Change
    reasons: list[Reason] = field(default_factory=list)
    """Those of the change that affect this code."""
    affected: dict[Use, Affected] = field(default_factory=dict)

    @property
    def effect(self) -> Effect:
        return min((each.effect for each in self.affected.values()), key=EFFECTS.index)


class Upgrade:
    def __init__(self, before: Assembly, after: Assembly, left: Assembly, search: Search) -> None:
        """`before` and `after` are the user's assembly in a `SwappedScope` for each version."""
        self._before, self._after, self._left = before, after, left
        self._search = search
        self._loader = TypeLoader()
        self._dependents = Dependents(before, after, left, search)
        # A version that falls is one warning, rather than the cause of every failure.
        self._linkers = Linker(before), Linker(after, checks_versions=False)

    def impacts(self, changes: Iterable[Change], is_wanted: Callable[[Reason], bool]) -> Iterator[Impact]:
        for change in changes:
            self._search.monitor.check()
            impact = Impact(change)
            with self._search.surviving(self._before):
                for reason in filter(is_wanted, change.reasons):
                    uses = self._dependents.of(change, reason)
                    impact.reasons += [reason] if uses else []
                    for use in uses:
                        both = (self._judge(use, change, reason), *filter(None, [impact.affected.get(use)]))
                        impact.affected[use] = min(both, key=lambda each: EFFECTS.index(each.effect))
            if impact.affected:
                yield impact

    def _judge(self, use: Use, change: Change, reason: Reason) -> Affected:
        if problem := self._problem_at(use):
            right = self._after.scope.find(self._left.name)
            owner = right.exported_type(change.type_name) if right else None
            return Affected(use, "throws", problem.exception, recompiles(change, use, owner))
        is_open = reason.rule in _UNDECIDABLE or use.usage == "constant"
        return Affected(use, "possible" if is_open else "needsEdit", None)

    def _problem_at(self, use: Use) -> Problem | None:
        """What the runtime would say, with the new version in the old one's place and no rebuild."""
        linker = self._linkers[1]
        if use.site:
            return linker.site_problem(use.site._replace(assembly=self._after)) if use.site.token else None
        if use.holder is None:
            return None
        if use.usage in ("derives", "implements", "overrides"):
            holder = self._after.type_at(type_holding(use.holder).row)
            for problem, culprit in self._loader.problems(holder):
                if culprit.token == use.holder.token or (problem.kind == "notImplemented" and use.usage != "derives"):
                    return problem
            for token in holder.explicit_overrides.get(use.holder.token, ()):
                if missing := linker.member_problem(token):
                    return missing
        return (
            None if use.usage == "attribute" else next(filter(None, map(linker.signature_problem, types_at(use))), None)
        )

    def internal_changes(self) -> Iterator[Change]:
        """A friend assembly also depends on internal types and members, which no API comparison covers."""
        if not is_friend(self._before, self._left):
            return
        before, after = self._linkers
        module = self._before.module
        for row in module.tables[TableId.TypeRef].rows:
            name = module.type_name(token_of(TableId.TypeRef, row))
            old = self._before.resolve(name)
            if old and old.module is self._left.module and not old.effective_access.is_visible_outside:
                yield from _lost(old, old, after.type_problem(name))
        for row in module.tables[TableId.MemberRef].rows:
            member = before.reference(token := token_of(TableId.MemberRef, row)).definition
            if member and member.module is self._left.module:
                owner = member.declaring_type
                if not (member.access.is_visible_outside and owner.effective_access.is_visible_outside):
                    yield from _lost(owner, member, after.member_problem(token))


def _lost(owner: TypeDef, old: TypeDef | Member, problem: Problem | None) -> list[Change]:
    if problem is None:
        return []
    reason = breaking(Rule.REMOVED, f"This internal declaration can no longer be used. {problem.detail}")
    return [Change("removed", owner.name, old, None, [reason])]
