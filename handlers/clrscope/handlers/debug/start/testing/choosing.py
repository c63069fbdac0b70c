"""Which tests a name stands for, and which project holds them. Everything here blocks."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.patterns.tests import TestMethod, runnable_tests
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import is_file, read_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.debug.program.source_files import sources_in
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.paths import given_path
from clrscope.handlers.resolve.programs import locate_program
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.resolve.workspace import holds_projects, open_workspace, shown_path
from clrscope.handlers.types.library import Library

MAX_CANDIDATES = 10
_MAX_SOURCE_BYTES = 8 * 2**20
_ROW = re.compile(r"(?P<name>.+?)\s*\((?P<row>.*)\)", re.DOTALL)


class Choice(NamedTuple):
    tests: list[TestMethod]
    row: str | None
    """The arguments of one row, as they were typed."""


def choose_tests(tests: Sequence[TestMethod], text: str, place: str) -> Choice:
    """A method, a class, a namespace or a row, by the end of its full name or by its display name."""
    choice = _matching(tests, text)
    if not choice.tests:
        raise _miss(text, place, tests)
    names = sorted({each.type.name.full for each in choice.tests})
    is_namespace = any(_ends_with(each.type.name.namespace, _dotted(text)) for each in choice.tests)
    if len(names) > 1 and not is_namespace:
        is_class = _ends_with(names[0].lower(), _dotted(text).lower())
        candidates = names if is_class else [each.name for each in choice.tests]
        message = f"'{text}' fits tests in {len(names)} classes."
        raise ToolError(ErrorCode.AMBIGUOUS_TEST, message, recommended_params={"candidates": candidates[:20]})
    return choice


def _matching(tests: Sequence[TestMethod], text: str) -> Choice:
    text = text.strip()
    # The whole text comes first, since an F# test's name may end in a parenthesis.
    readings: list[tuple[str, str | None]] = [(text, None)]
    if match := _ROW.fullmatch(text):
        readings.append((match["name"], match["row"] or None))
    aspects: list[Callable[[TestMethod], str]] = [
        lambda each: each.name,
        lambda each: each.type.name.full,
        lambda each: each.type.name.namespace,
        _display_name,
    ]
    for fold in (str, str.lower):
        for name, row in readings:
            for aspect in aspects:
                if found := [each for each in tests if _ends_with(fold(aspect(each)), fold(_dotted(name)))]:
                    whole = [each for each in found if fold(_dotted(aspect(each))) == fold(_dotted(name))]
                    return Choice(whole or found, row)
    return Choice([], None)


def _dotted(name: str) -> str:
    return name.replace("::", ".").replace("+", ".")


def _ends_with(full: str, name: str) -> bool:
    return bool(full) and f".{_dotted(full)}".endswith(f".{name}")


def _display_name(test: TestMethod) -> str:
    for attribute in test.method.attributes:
        with falling_back(ToolError):
            if named := attribute.arguments(test.method.assembly.enum_storage).named.get("DisplayName"):
                return str(named.value)
    return ""


def _miss(text: str, place: str, tests: Sequence[TestMethod]) -> ToolError:
    if not tests:
        advice = "Pass the test project as program. Tests of xUnit, NUnit, MSTest and TUnit are known."
        return ToolError(ErrorCode.TEST_NOT_FOUND, f"No test was found in {place}.", suggestion=advice)
    wanted = _dotted(text.partition("(")[0].strip())
    by_ending: dict[str, list[str]] = {}
    for name in (name for each in tests for name in (each.name, each.type.name.full)):
        by_ending.setdefault(".".join(_dotted(name).split(".")[-wanted.count(".") - 1 :]), []).append(name)
    same_method = [each.name for each in tests if each.method.name == wanted.rpartition(".")[2]]
    near = [*same_method, *(name for ending in nearest(wanted, by_ending) for name in by_ending[ending])]
    candidates = list(dict.fromkeys(near or (each.name for each in tests)))[:MAX_CANDIDATES]
    message = f"None of the {len(tests)} tests in {place} is named '{text}'."
    return ToolError(ErrorCode.TEST_NOT_FOUND, message, recommended_params={"candidates": candidates})


def locate_tests(program: str | None, text: str, context: Context) -> Path:
    """The project or assembly that was given, or else the one project that has the test."""
    place = given_path(program, context) if program else None
    if program and place and (is_project(place) or not holds_projects(place, context)):
        return locate_program(program, context)
    projects = open_workspace(context, [place] if place else None).projects
    built = {each: _built_tests(each, context) for each in context.monitor.track(projects, lambda each: each.name)}
    holders = [each for each, tests in built.items() if _matching(tests, text).tests]
    # A test that has just been written or renamed is not in any build yet.
    holders = holders or [each for each, tests in built.items() if (tests or each.is_test) and _declares(each, text)]
    if len(holders) == 1:
        return holders[0].path
    if not holders:
        error = _miss(text, "the workspace's builds", [test for tests in built.values() for test in tests])
        if any(each.is_test and not each.build for each in projects):
            error.message += f" Nor is '{text}' a whole name in the sources of the test projects that are not built."
            error.suggestion = "Check the name, or pass its project as program, which is then built and searched."
        raise error
    raise ToolError(
        ErrorCode.AMBIGUOUS_TEST,
        f"'{text}' fits tests in {len(holders)} projects.",
        suggestion="Pass one of the candidates as program, or more of the test's name.",
        recommended_params={"candidates": [shown_path(each.path, context) for each in holders[:MAX_CANDIDATES]]},
    )


def _built_tests(project: Project, context: Context) -> list[TestMethod]:
    with falling_back(ToolError, OSError):
        if project.build and is_file(project.build.path):
            return runnable_tests(context.services.get(Library).scope(project.build.path).primary)
    return []


def _declares(project: Project, text: str) -> bool:
    words = _dotted(text.partition("(")[0].strip()).split(".")[-2:]
    patterns = [re.compile(rf"(?<!\w){re.escape(each)}(?!\w)") for each in words]
    return any(all(each.search(source) for each in patterns) for source in _texts(sources_in(project.path.parent)))


def _texts(paths: Iterable[Path]) -> Iterable[str]:
    for path in paths:
        with falling_back(ToolError, OSError):
            yield decode_text(read_file(path, _MAX_SOURCE_BYTES)[0])
