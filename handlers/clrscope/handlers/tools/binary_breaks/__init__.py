"""Handlers of specs/tools/binary_breaks.yaml."""

from collections import Counter
from itertools import islice
from pathlib import Path

from clrscope.generated.models.binary_breaks import (
    ApiReplacement,
    CheckUpgradeImpactRequest,
    CheckUpgradeImpactResult,
    FindMissingReferencesRequest,
    FindMissingReferencesResult,
    MissingReference,
    MissingReferenceCounts,
    NeedingAssembly,
    PresentAssembly,
    ProgramFramework,
    UpgradeImpact,
    UsedChange,
)
from clrscope.handlers.analysis.binary_breaks.hosting import HostedScope, entry_assembly, program_scope
from clrscope.handlers.analysis.binary_breaks.impact import EFFECTS, Impact
from clrscope.handlers.analysis.binary_breaks.missing import Failure, ProgramCheck, check_program
from clrscope.handlers.analysis.binary_breaks.replacements import replacement_for
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.caveats import report_staleness
from clrscope.handlers.calls.last_result import forget_result, last_result
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import assembly_of
from clrscope.handlers.calls.version_pairs import open_versions
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.present.change_shapes import change_summary, declaration_text
from clrscope.handlers.present.searches import report_all_unreadable
from clrscope.handlers.projects.runtime_files import runtime_config_path
from clrscope.handlers.resolve.assemblies import open_scope
from clrscope.handlers.resolve.scopes import locate_place
from clrscope.handlers.resolve.workspace import holds_projects
from clrscope.handlers.tools.binary_breaks.sites import MAX_SITES, break_site
from clrscope.handlers.tools.binary_breaks.upgrade_impact import upgrade_report
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.scope import Scope

_MAX_SITES_IF_HARMLESS = 3


def check_upgrade_impact(request: CheckUpgradeImpactRequest, call: Call) -> CheckUpgradeImpactResult:
    scope = assembly_of(request, call).scope
    left, right, warnings = open_versions(request, call, scope.target.moniker if scope.target else None)
    key = (tuple(scope.paths), left.key, right.key)
    report = last_result(call, key, lambda: upgrade_report(scope, left.assembly, right.assembly, call))
    report_all_unreadable(call, report.search.unreadable)

    def render(item: tuple[Impact, bool]) -> UsedChange:
        impact, is_breaking = item
        used = _used_change(impact, left.assembly, right.assembly)
        return UpgradeImpact(**used.to_keys(), effect=impact.effect) if is_breaking else used

    listed = [*((each, True) for each in report.impacts), *((each, False) for each in report.obsolete)]
    page = paginate(call, listed, render)
    if not report.users:
        note = f"None of the given assemblies references {left.assembly.name}, so nothing was checked."
    else:
        note = "" if report.impacts else "The code depends on none of the breaking changes."
    return CheckUpgradeImpactResult(
        scope=report.users,
        left=left.shape(),
        right=right.shape(),
        breaking_changes=sum(each.is_breaking for each in report.comparison.changes),
        warnings=[*warnings, *report.comparison.warnings, *report.warnings],
        impacts=[each for each in page.items if isinstance(each, UpgradeImpact)],
        obsolete=[each for each in page.items if not isinstance(each, UpgradeImpact)],
        note=note or None,
        **page.paged(),
    )


def _used_change(impact: Impact, left: Assembly, right: Assembly) -> UsedChange:
    found = replacement_for(impact.change, left, right)
    affected = sorted(impact.affected.values(), key=lambda each: EFFECTS.index(each.effect))
    return UsedChange(
        **change_summary(impact.change, impact.reasons).to_keys(),
        replacement=ApiReplacement(type=name_of(type_holding(found)), signature=declaration_text(found))
        if found
        else None,
        site_count=len(affected),
        sites=[break_site(each.use, each.exception, recompiles=each.recompiles) for each in affected[:MAX_SITES]],
    )


def find_missing_references(request: FindMissingReferencesRequest, call: Call) -> FindMissingReferencesResult:
    entry = _program(request, call)
    scope, search, check = last_result(call, entry, lambda: _check(entry, call))
    for each in scope.paths:
        call.inputs.add(each, scope.watch.stamps.get(each))
    page = paginate(call, check.failures, lambda failure: _missing_reference(failure, scope))
    if page.next_token is None:
        forget_result(call)  # It holds the whole program in memory.
    counts = Counter(each.verdict.certainty for each in check.failures)
    report_all_unreadable(call, search.unreadable)
    hosted = scope if isinstance(scope, HostedScope) else None
    return FindMissingReferencesResult(
        entry_assembly=str(entry),
        resolved_by="unhosted" if hosted is None else "depsJson" if hosted.deps else "folder",
        frameworks=[
            ProgramFramework(
                name=wanted.name, requested=wanted.version, checked_against=folder.name if folder else None
            )
            for wanted, folder, _ in (hosted.frameworks if hosted else ())
        ],
        assemblies_checked=check.assembly_count,
        counts=MissingReferenceCounts(
            certain=counts["certain"],
            possible=counts["possible"],
            platform_specific=counts["platformSpecific"],
            optional=counts["optional"],
        ),
        problems=page.items,
        note=None
        if hosted
        else f"There is no {runtime_config_path(entry).name}, so the whole folder was checked as it is.",
        **page.paged(),
    )


def _program(request: FindMissingReferencesRequest, call: Call) -> Path:
    """The entry assembly."""
    place = locate_place(request.assembly_path, call) if request.assembly_path else None
    if request.assembly_handle or not isinstance(place, Path) or holds_projects(place, call):
        return assembly_of(request, call).path
    entry = entry_assembly(call.inputs.add(place)) if is_folder(place) else place
    with falling_back(ToolError):  # The check says what is wrong with the file.
        report_staleness(call, open_scope(call, entry))
    return entry


def _check(entry: Path, call: Call) -> tuple[Scope, Search, ProgramCheck]:
    load = open_module if call.is_fresh else call.services.get(Library).module
    scope = program_scope(entry, load)
    search = Search(call.monitor, non_public=True)
    check = check_program(scope, search)
    # Sites are looked for page by page, by which time this call may have been cancelled.
    search.monitor = Monitor()
    return scope, search, check


def _missing_reference(failure: Failure, scope: Scope) -> MissingReference:
    problem, verdict, needs = failure
    limit = MAX_SITES if verdict.certainty in ("certain", "possible") else _MAX_SITES_IF_HARMLESS
    uses = list(islice((use for need in needs for use in need.uses), limit + 1))
    present = scope.find(problem.home) if needs else None
    return MissingReference(
        problem=problem.kind,
        certainty=verdict.certainty,
        exception=problem.exception,
        reference=problem.reference,
        assembly=problem.home,
        present=PresentAssembly(version=present.module.identity.version_text, path=str(present.path))
        if present
        else None,
        reason=f"{problem.detail} {verdict.why}",
        needed_by=[_needing(need.assembly, problem.home) for need in needs[:MAX_SITES]],
        sites=[break_site(each) for each in uses[:limit]],
        has_more_sites=len(uses) > limit,
    )


def _needing(assembly: Assembly, home: str) -> NeedingAssembly:
    versions = (each.version_text for each in assembly.module.references if each.name == home)
    return NeedingAssembly(assembly=assembly.name, wants_version=next(versions, None))
