"""Handlers of specs/tools/upgrades.yaml."""

import difflib
from collections.abc import Iterator

from clrscope.generated.models.shared import Answer
from clrscope.generated.models.upgrades import PlanUpgradeRequest
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.upgrades.bodies import ChangedBody
from clrscope.handlers.analysis.upgrades.moves import Mover, Moves
from clrscope.handlers.analysis.upgrades.plan import Finding, Group, Plan, Planner, changed_bodies
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import report_unreadable, scope_asked
from clrscope.handlers.present.compact import Section, clipped, compact_answer
from clrscope.handlers.present.notes import first_few, joined
from clrscope.handlers.present.upgrade_findings import Titled, finding_sections
from clrscope.handlers.projects.feeds.feeds import ProjectFeeds
from clrscope.handlers.projects.package_lookup import PackageQuery
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.source.decompiler import Decompiler
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.frameworks import CORE_APP
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.project_frameworks import parse_framework
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_NAMED = 6
_FIRST_TARGET = (5,)


def plan_upgrade(request: PlanUpgradeRequest, call: Call) -> Answer:
    moves = _moves(request, call)
    search = Search(call.monitor, non_public=True)
    if request.diff:
        lines = list(_diffs(request.diff, [each for each, _ in changed_bodies(moves.moves, search)], call))
        return compact_answer(request, call, [Section("lines", lines, clipped)])
    plan = Planner(search, call.services.get(Programs)).plan(moves.moves, with_bodies=bool(request.package))
    for path, problem in search.unreadable:
        report_unreadable(call, path, problem)
    bodies = Group()
    for each, places in sorted(plan.bodies, key=lambda item: item[0].pairs[0][0] != item[0].called):
        bodies.add(Finding(_body_text(each)), places)
    groups = [
        Titled("errors", "Will not compile", plan.errors),
        Titled("binary breaks", "Compiles unchanged, but breaks assemblies that are not rebuilt", plan.binary_breaks),
        Titled("obsolete uses", "Newly obsolete", plan.obsolete),
        Titled("changed bodies", "Called methods whose bodies changed; diff=<name> shows how", bodies),
    ]
    note = " ".join(_note(moves, plan, call, is_empty=not any(each.group.findings for each in groups)))
    sections, cut = finding_sections(groups, request.max_chars - len(note), call)
    return compact_answer(request, call, sections, note=joined(note, cut), advice="within narrows it to one project.")


def _moves(request: PlanUpgradeRequest, call: Call) -> Moves:
    if bool(request.package) == bool(request.framework):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give either package or framework.")
    scope = scope_asked(request, call)
    if not (isinstance(scope, WorkspaceScope) and scope.workspace.projects):
        advice = "Set within to a solution, a project or their folder. check_upgrade_impact takes a DLL."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "There is no project to upgrade.", suggestion=advice)
    mover = Mover(scope.workspace, ProjectFeeds(call.monitor), call.services.get(Library).module)
    if request.package:
        if query := PackageQuery.parse(request.package):
            return mover.to_package(query)
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "package is neither an id nor Id@version.")
    target = parse_framework((request.framework or "").strip())
    if target is None or target.family != CORE_APP or target.version < _FIRST_TARGET:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "framework must be net5.0 or later, such as net10.0.")
    if request.diff:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "diff goes with package. A framework's bodies are not compared.")
    return mover.to_framework(target)


def _method_name(method: MethodDef) -> str:
    owner = type_text(method.declaring_type.signature)
    if method.accessor_of:
        return f"{owner}.{method.accessor_of.name}.{method.name.partition('_')[0]}"
    parameters = ", ".join(type_text(each.type) for each in method.parameters)
    return f"{'new ' + owner if method.name == '.ctor' else f'{owner}.{method.name}'}({parameters})"


def _body_text(body: ChangedBody) -> str:
    names = (old.name for old, _ in body.pairs if old != body.called)
    helpers = list(dict.fromkeys("another overload" if each == body.called.name else each for each in names))
    return _method_name(body.called) + (f", through {first_few(helpers)}" if helpers else "")


def _diffs(asked: str, bodies: list[ChangedBody], call: Call) -> Iterator[str]:
    def spellings(body: ChangedBody) -> set[str]:
        name = _method_name(body.called)
        with_namespace = f"{body.called.declaring_type.name.namespace}.{name}"
        stems = {each.partition("(")[0].removesuffix(".get").removesuffix(".set") for each in (name, with_namespace)}
        return {_squeezed(each) for each in (name, with_namespace, *stems, *(s.rpartition(".")[2] for s in stems))}

    chosen = {
        (_method_name(old)): (old, new)
        for each in bodies
        if _squeezed(asked) in spellings(each)
        for old, new in each.pairs
    }
    if not chosen:
        names = list(dict.fromkeys(_method_name(each.called) for each in bodies))
        raise ToolError(
            ErrorCode.MEMBER_NOT_FOUND,
            f"{asked[:200]} is not among the {len(names)} called methods whose bodies changed.",
            suggestion="Pass one of those that the plan lists.",
            alternative_tools=[],
            recommended_params={"candidates": nearest(asked, names) or names[:_MAX_NAMED]},
        )
    decompiler = call.services.get(Decompiler)
    for name, pair in chosen.items():
        old, new = (decompiler.decompile(each, call.monitor).split("\n") for each in pair)
        yield f"## {name}"
        yield from list(difflib.unified_diff(old, new, lineterm=""))[2:] or ["The IL differs, and the C# does not."]


def _squeezed(text: str) -> str:
    return text.replace(" ", "").lower()


def _note(moves: Moves, plan: Plan, call: Call, *, is_empty: bool) -> Iterator[str]:
    for origin, projects in moves.origins.items():
        yield f"{moves.subject} {origin} to {moves.target} in {first_few(list(projects))}.".lstrip()
    for state, projects in moves.staying.items():
        yield f"{state}: {first_few(list(projects))}."
    yield from list(moves.remarks)[: 2 * _MAX_NAMED]
    if is_empty:
        yield "Nothing that the code uses is affected." if moves.moves else "No built project would move."
    for reason in dict.fromkeys(plan.uncompiled.values()):
        names = first_few([name for name, each in plan.uncompiled.items() if each == reason])
        yield f"{names}: judged from IL alone, so some errors may be missing or need only a rebuild. {reason}"
    if plan.present_errors:
        first = next(iter(plan.present_errors.values()))
        example = f"{shown_path(first.file, call)}:{first.line} {first.code} {clipped(first.message, 120)}"
        yield f"Errors that are there already may hide others in {first_few(list(plan.present_errors))}: {example}"
    if moves.moves and not moves.subject:
        yield "Changes of behaviour and analyzers' warnings are not seen."
