"""What a stop report gains in a session whose program we build and start: the build's state, and test results."""

from pathlib import PureWindowsPath

from clrscope.generated.models.shared import StopReport, TestOutcome, TestResults
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.session.launcher import Launcher, Prepare
from clrscope.handlers.debug.session.run import Run
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.start.kinds import Launch, TestRun
from clrscope.handlers.debug.start.testing.results import TestResult, read_printed, read_trx
from clrscope.handlers.present.compact import clipped
from clrscope.handlers.present.stop_reports import fitting

_RESULTS_CHARS = 6_000
_MAX_MESSAGE_CHARS = 1_000
_MAX_NAME_CHARS = 300
_PRINTED_CHARS = 10**7
_NOTHING_RAN_EXIT_CODES = (0, 8)
"""VSTest and xUnit v3 call it a success."""
_ORDER = ("failed", "skipped", "passed")


def launcher_of(session: DebugSession, prepare: Prepare) -> Launcher:
    """Also makes the session's reports tell of it."""
    launcher = Launcher(session, prepare)
    reported: Run | None = None

    def complete(report: StopReport) -> None:
        nonlocal reported
        launcher.raise_failure()
        if (build := launcher.build) and not build.result.done():
            report.state, report.process_id, report.exit_code = "building", None, None
            _note(report, f"{build.doing}: {build.seconds:.0f} s so far. It goes on; call status with timeoutMs.")
        elif launcher.failure:
            report.process_id, report.exit_code = None, None
            _note(report, f"Nothing runs. {launcher.failure}")
        elif run := session.run:
            is_first, reported = run is not reported, run
            _tell_of_run(report, run, session, is_first=is_first)

    session.complete_report = complete
    return launcher


def _tell_of_run(report: StopReport, run: Run, session: DebugSession, *, is_first: bool) -> None:
    assert isinstance(run.start, Launch)
    for note in run.start.notes if is_first or run.has_ended else ():
        _note(report, note)
    if run.start.test and run.has_ended and run.exit_code is not None:
        printed = session.output.tail(session.output.total - run.first_line, _PRINTED_CHARS).lines
        _add_results(report, run.start.test, printed, session)


def _note(report: StopReport, text: str) -> None:
    report.notes = [*(report.notes or ()), text]


def _add_results(report: StopReport, test: TestRun, printed: list[str], session: DebugSession) -> None:
    results = read_trx(test.results) if test.results else read_printed(printed)
    if results:
        ordered = sorted(results, key=lambda each: (_ORDER.index(each.outcome), each.name))
        shapes = [_shape(each) for each in ordered]
        failed, skipped, passed = (sum(each.outcome == kind for each in results) for kind in _ORDER)
        listed = shapes[: max(fitting(shapes, _RESULTS_CHARS), 1)]
        report.tests = TestResults(passed=passed, failed=failed, skipped=skipped, results=listed)
        if report.exit_code and not failed:
            _note(report, "The runner failed although no test did, so some may not have run. See output.")
        elif not any(each.spec.log_message for each in session.breakpoints):
            session.output.unreported(0)  # The runner's own account says the same at length. `output` has it.
    elif report.exit_code in _NOTHING_RAN_EXIT_CODES:
        said = clipped(" ".join(" ".join(printed[-8:]).split()), _MAX_MESSAGE_CHARS)
        raise ToolError(
            ErrorCode.TEST_NOT_FOUND,
            f"The runner ran no test for '{test.name}'. It printed: {said}",
            suggestion="Write a row as the runner prints it, or leave it out. Check that there is a test adapter.",
            recommended_params={"candidates": list(test.candidates)},
        )
    else:
        _note(report, "The runner ended without a result for any test. See output.")


def _shape(result: TestResult) -> TestOutcome:
    places = [f"{PureWindowsPath(file).name}:{line}" for file, line in result.places if not file.startswith("/_/")]
    return TestOutcome(
        name=clipped(result.name, _MAX_NAME_CHARS),
        outcome=result.outcome,
        message=result.message[:_MAX_MESSAGE_CHARS] or None,
        at=places[:3] or None,
        output=result.output[-_MAX_MESSAGE_CHARS:] or None,
    )
