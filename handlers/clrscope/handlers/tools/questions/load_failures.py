"""A missing assembly, type or member: what the built programs would load, and who needs something else."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.binary_breaks.hosting import program_scope
from clrscope.handlers.analysis.binary_breaks.missing import Failure, check_program
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.base.files import is_file
from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.compact import Section, clipped
from clrscope.handlers.present.notes import first_few
from clrscope.handlers.present.symbol_lines import simple_name
from clrscope.handlers.projects.runtime_files import runtime_config_path
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_PROGRAMS = 6
_MOST_LISTED = 5
_FAILURES = [
    re.compile(pattern)
    for pattern in (
        r"Could not load file or assembly '(?P<name>[^,']+)",
        r"Method not found: '[^(]*?(?P<name>[\w`]+)(?:<[^()]*>)?\(",
        r"Field not found: '[^']*?(?P<name>\w+)'",
        r"Could not load type '(?P<name>[^']+)'",
        r"Method '(?P<name>[^']+)' in type '[^']+' from assembly '[^']+' does not have an implementation",
        r"Attempt by method '[^']+' to access (?:method|field|type) '[^'(]*?(?P<name>[\w`]+)[('<]",
        r"Framework: '(?P<name>[\w.]+)', version",
    )
]


class _Found(NamedTuple):
    program: Scope
    failure: Failure


def load_failure_sections(scope: Scope, messages: list[str], call: Call, notes: list[str]) -> list[Section]:
    """Nothing, and no note, if no message is that of a load failure."""
    matches = (form.search(message[:4000]) for message in messages for form in _FAILURES)
    name = next((match["name"] for match in matches if match), None)
    if name is None:
        return []
    programs = _programs(scope)
    found = [each for entry in programs[:_MAX_PROGRAMS] for each in _failures(entry, name, call)]
    if not found:
        checked = first_few([each.name for each in programs[:_MAX_PROGRAMS]])
        notes.append(
            (
                f"This is a load failure, but every reference to {name} binds in {checked} as built here. "
                if checked
                else "This is a load failure, and no program is built here to check. "
            )
            + "The files that ran may differ, or be loaded by reflection. Pass the folder that it ran from as within."
        )
    if programs[_MAX_PROGRAMS:]:
        notes.append(f"Not checked: {first_few([each.stem for each in programs[_MAX_PROGRAMS:]])}. Pass one as within.")
    return [Section("load failures", found, lambda each: "\n".join(_lines(each, call)))] if found else []


def _programs(scope: Scope) -> list[Path]:
    """Applications before tests. With none, whatever was asked about."""
    programs = [path for path in scope.paths if is_file(runtime_config_path(path))]
    if not isinstance(scope, WorkspaceScope):
        return programs or scope.paths[:1]
    programs.sort(key=lambda path: path in scope.projects and scope.projects[path].is_test)
    return programs or ([] if scope.projects or scope.selection.framework else scope.paths[:1])


def _failures(entry: Path, name: str, call: Call) -> list[_Found]:
    program = program_scope(entry, call.services.get(Library).module)
    wanted = re.split(r"[.+]", name)[-1].partition("`")[0]

    def is_it(failure: Failure) -> bool:
        problem = failure.problem
        words = re.findall(r"\w+", problem.reference)
        is_accessor = wanted.partition("_")[2] in words and wanted.startswith(("get_", "set_", "add_", "remove_"))
        is_file_missing = problem.kind in ("missingAssembly", "missingFramework", "versionTooLow", "unreadableAssembly")
        if is_file_missing:
            return name.lower() in (problem.home.lower(), problem.reference.lower().split(" ")[0].rstrip(","))
        return wanted in words or is_accessor or (wanted == "ctor" and problem.kind == "missingMethod")

    return [
        _Found(program, each) for each in check_program(program, Search(call.monitor, True)).failures if is_it(each)
    ]


def _lines(found: _Found, call: Call) -> Iterator[str]:
    program, (problem, verdict, needs) = found
    yield clipped(f"{program.primary.path.name} cannot load {problem.reference}. {problem.detail} {verdict.why}")
    if present := program.find(problem.home) if needs else None:
        yield f"  It loads {present.name} {present.module.identity.version_text} from {shown_path(present.path, call)}"
    for need in needs[:_MOST_LISTED]:
        versions = (each.version_text for each in need.assembly.module.references if each.name == problem.home)
        yield f"  {need.assembly.name} was built against {problem.home} {next(versions, '')}".rstrip()
        for use in (each for each in need.uses[:_MOST_LISTED] if each.holder):
            assert use.holder
            member = "" if isinstance(use.holder, TypeDef) else f".{use.holder.name}"
            place = f" {shown_path(use.point.document.path, call)}:{use.point.line}" if use.point else ""
            yield f"    needed in {simple_name(type_holding(use.holder))}{member}{place}"
