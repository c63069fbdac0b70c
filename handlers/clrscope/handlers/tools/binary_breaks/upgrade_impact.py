"""The work of check_upgrade_impact, over all the assemblies that a call names."""

from dataclasses import dataclass, field

from clrscope.handlers.analysis.api_diff.changes import Change, Comparison, Reason, Rule
from clrscope.handlers.analysis.api_diff.compare import compare
from clrscope.handlers.analysis.binary_breaks.impact import EFFECTS, Impact, SwappedScope, Upgrade
from clrscope.handlers.analysis.il.sites import unreadable_bodies
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.calls.call import Call
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeKind
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.members import FieldDef
from clrscope.handlers.types.scope import Scope

_MAX_CONSTANTS_NAMED = 10


@dataclass
class UpgradeReport:
    comparison: Comparison
    search: Search
    users: list[str] = field(default_factory=list)
    impacts: list[Impact] = field(default_factory=list)
    obsolete: list[Impact] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def upgrade_report(scope: Scope, left: Assembly, right: Assembly, call: Call) -> UpgradeReport:
    report = UpgradeReport(compare(left, right, call.monitor), Search(call.monitor, non_public=True))
    builds = set()
    for user in scope.scan(call.monitor, report.search.unreadable):
        with report.search.surviving(user):
            if user.module.mvid not in builds:  # Every output folder has a copy of a shared library.
                builds.add(user.module.mvid)
                _add_user(report, user, left, right, call)
    report.impacts = sorted(_merged(report.impacts), key=lambda each: EFFECTS.index(each.effect))
    report.obsolete = _merged(report.obsolete)
    constants = [_name(each) for each in report.comparison.changes if each.is_breaking and _is_inlined(each)]
    if constants and report.users:
        names = ", ".join(constants[:_MAX_CONSTANTS_NAMED]) + (" and more" * (len(constants) > _MAX_CONSTANTS_NAMED))
        report.warnings.append(f"Compiled code does not show uses of a const. Search the source for: {names}.")
    return report


def _add_user(report: UpgradeReport, user: Assembly, left: Assembly, right: Assembly, call: Call) -> None:
    wanted = next((each for each in user.module.references if each.name.lower() == left.name.lower()), None)
    if wanted is None:
        return
    report.users.append(user.name)
    if wanted.version != left.module.identity.version:
        report.warnings.append(
            f"{user.name} was built against {left.name} {wanted.version_text}, but left is "
            f"{left.module.identity.version_text}. Changes between those two are not seen."
        )
    before, after = (SwappedScope(user, left.name, each, call.services.get(Library).module) for each in (left, right))
    upgrade = Upgrade(before.primary, after.primary, left, report.search)
    changes = [*report.comparison.changes, *upgrade.internal_changes()]
    report.impacts += upgrade.impacts(changes, lambda reason: reason.is_breaking)
    report.obsolete += upgrade.impacts(changes, _only_warns)
    report.search.unreadable += unreadable_bodies(user)


def _only_warns(reason: Reason) -> bool:
    return reason.rule is Rule.OBSOLETED and not reason.is_breaking


def _merged(impacts: list[Impact]) -> list[Impact]:
    """One for each change, whichever assemblies it affects."""
    merged: dict[object, Impact] = {}
    for each in impacts:
        first = merged.setdefault((each.change.type_name, each.change.entity), each)
        first.affected |= each.affected
        first.reasons = list(dict.fromkeys([*first.reasons, *each.reasons]))
    return list(merged.values())


def _is_inlined(change: Change) -> bool:
    old = change.left
    return isinstance(old, FieldDef) and old.constant is not None and old.declaring_type.kind is not TypeKind.ENUM


def _name(change: Change) -> str:
    assert isinstance(change.left, FieldDef)
    return f"{change.type_name.full}.{change.left.name}"
