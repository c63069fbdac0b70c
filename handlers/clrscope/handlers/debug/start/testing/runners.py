"""Chooses the runner from the build, and words its command. Everything here blocks."""

from dataclasses import replace
from pathlib import Path

from clrscope.handlers.analysis.patterns.tests import TestMethod, fixture_methods, runnable_tests
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.program.places import method_key
from clrscope.handlers.debug.start.kinds import Launch, TestRun
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.debug.start.testing.choosing import MAX_CANDIDATES, Choice, choose_tests
from clrscope.handlers.debug.start.testing.filters import filter_for
from clrscope.handlers.resolve.programs import assembly_of
from clrscope.handlers.toolchain.csharp import require_sdk
from clrscope.handlers.toolchain.dotnet import EXECUTABLE
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.literals import quoted
from clrscope.handlers.types.library import Library

_PLATFORM = "Microsoft.Testing.Platform"
_XUNIT_RUNNER = "xunit.v3.runner.inproc.console"
_ROW_ATTRIBUTES = ("InlineDataAttribute", "TestCaseAttribute", "DataRowAttribute", "ArgumentsAttribute")
_QUIET = {"TESTINGPLATFORM_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_UI_LANGUAGE": "en"}
_ALL_ROWS = "This runner cannot run one row, so all rows of the test run."


def launch_of_test(given: Launch, text: str, services: Services) -> Launch:
    """`given.program` is the test assembly or its apphost, and `given.args` go to the runner."""
    path = assembly_of(given.program)
    assembly = services.get(Library).scope(path).primary
    if (target := assembly.scope.target) and target.family == ".NETFramework":
        message = f"{path.name} is built for .NET Framework, which cannot be debugged."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Pass its build for .NET.")
    choice = choose_tests(runnable_tests(assembly), text, path.name)
    results = services.get(Scratch).new_folder() / "results.trx"
    launch = replace(given, assembly=path, env=_QUIET | dict(given.env), stop_at_entry=False)
    if args := _own_runner_arguments(assembly, choice, results):
        has_file = any(results.name in each for each in args)
        if choice.row and choice.tests[0].framework in ("xunit", "tunit"):
            launch = replace(launch, notes=[*launch.notes, _ALL_ROWS])
    else:
        sdk, has_file = require_sdk(), True
        logging = [f"--ResultsDirectory:{results.parent}", f"--logger:trx;LogFileName={results.name}"]
        args = [
            str(sdk / "vstest.console.dll"),
            str(path),
            "--nologo",
            f"--TestCaseFilter:{filter_for(choice)}",
            *logging,
        ]
        launch = replace(launch, program=sdk.parents[1] / EXECUTABLE, is_host=True, debugged_child="testhost")
    methods = (*(each.method for each in choice.tests), *fixture_methods({each.type for each in choice.tests}))
    functions = frozenset(method_key(f"{each.declaring_type.name.full}.{each.name}") for each in methods)
    candidates = [name for each in choice.tests for name in _rows(each) or [each.name]][:MAX_CANDIDATES]
    test = TestRun(text, functions, results if has_file else None, candidates)
    return replace(launch, args=[*args, *given.args], test=test)


def _own_runner_arguments(assembly: Assembly, choice: Choice, results: Path) -> list[str] | None:
    """None unless the test assembly is a program that runs its own tests."""
    references = {each.name for each in assembly.module.references}
    if not is_file(assembly.path.with_suffix(".runtimeconfig.json")):
        return None
    framework, names = choice.tests[0].framework, [each.name for each in choice.tests]
    if _XUNIT_RUNNER in references:
        # Its generated Main can run either way, and tests for the arguments of the way that is not the default.
        if "-automated".encode("utf-16-le") not in assembly.module.image.streams.get("#US", b""):
            return [
                *(word for name in names for word in ("-method", name)),
                "-noLogo",
                "-noColor",
                "-trx",
                str(results),
            ]
    elif not (_PLATFORM in references and b"TestApplication\0" in assembly.module.image.streams["#Strings"]):
        return None
    if framework == "xunit":
        chosen = ["--filter-method", *names]
    elif framework == "tunit":
        methods = "|".join(f"({each.method.name})" for each in choice.tests)
        chosen = ["--treenode-filter", f"/*/*/{choice.tests[0].type.name.path[-1]}/{methods}"]
    else:
        chosen = ["--filter", filter_for(choice)]
    return [*chosen, "--results-directory", str(results.parent), "--no-ansi", "--no-progress", "--output", "Detailed"]


def _rows(test: TestMethod) -> list[str]:
    """Those that attributes give."""
    rows = []
    for attribute in test.method.attributes:
        with falling_back(ToolError):
            if attribute.type.name.full.endswith(_ROW_ATTRIBUTES):
                rows.append(f"{test.name}({_written(attribute.values())})")
    return rows


def _written(value: object) -> str:
    value = getattr(value, "value", value)
    if isinstance(value, list | tuple):
        return ", ".join(map(_written, value))
    return quoted(value) if isinstance(value, str) else "null" if value is None else str(value)
