"""Live: what cannot be read or run is named with its cause, and a hanging expression is cut off."""

import os
import subprocess

import pytest

from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.dotnet import dotnet_root
from tests.support.expressions import at_line, expressions_program, launch_scene
from tests.support.till import PATIENT, at, values


def _value(debugger, expression):
    return debugger.data("evaluate", expression=expression)["value"]


def _refusal(debugger, expression):
    error = debugger.error("evaluate", "EvaluationFailed", expression=expression)
    return f"{error['message']} {error['suggestion']}"


def _go_on(debugger):
    return debugger.data("continue", timeoutMs=PATIENT)


def _wait_in_sleep(debugger):
    """The program sleeps for nearly all of its time."""
    while True:
        debugger.data("continue", timeoutMs=100)
        report = debugger.data("pause", timeoutMs=PATIENT)
        if "Sleep" in report["stack"][0]["function"] and report["location"]["function"] == "Obstacles.Run":
            return


@pytest.mark.parametrize("major", [10, 8])
def test_variables_that_cannot_be_read_say_why(debugger, major):
    stops = [at_line(each) for each in ("unassigned", "branch", "shared", "uncaptured", "moved")]
    condition = "Enumerable.Range(0, pass).Sum() == 15 && pet is Shop.Model.Dog { Age: 3 }"
    stops += [at_line("query", condition="second == 20"), at_line("loop", condition=condition)]
    log = at_line("changed", logMessage='{string.Join("+", new[] { before, parsed }.Select(n => $"{n:D2}"))}')
    report = launch_scene(debugger, "obstacles", *stops, log, major=major)
    assert values(report)["after"] == values(report)["parsed"] == "<unassigned>"
    assert "`after` is not assigned yet" in _refusal(debugger, "after + 1")
    assert "is a ref struct" in _refusal(debugger, 'new System.Text.Json.Utf8JsonReader("1"u8)')
    assert [_value(debugger, each) for each in ("reader.Read()", "reader.TokenType")] == ["true", "Number"]
    assert "Number" in _value(debugger, "reader")
    assert "write ((Shop.Model.Dog)pet).Age" in _refusal(debugger, "pet.Age")
    assert "CS0019: Operator '-' cannot be applied" in _refusal(debugger, "pet - 1")
    assert values(_go_on(debugger))["either"] == "<unassigned>"
    assert _go_on(debugger)["output"] == "01+04"
    assert "a call in it changed `calls`" in _refusal(debugger, "count() + calls")
    _go_on(debugger)
    assert "does not capture it" in _refusal(debugger, "unused + 1")
    assert "captures this parameter" in values(_go_on(debugger))["n"]
    assert "captures this parameter" in debugger.error("set_variable", "EvaluationFailed", name="n", value=1)["message"]
    assert values(_go_on(debugger)) == {"first": "2", "second": "20", "third": "21"}
    assert "`first` cannot be read: the query keeps it" in _refusal(debugger, "first + 1")
    assert values(_go_on(debugger))["pass"] == "6"


def test_a_blocked_thread_is_named_and_its_variables_are_read(debugger):
    launch_scene(debugger, "obstacles", at_line("sleep"))
    debugger.data("remove_breakpoint", **at_line("sleep"))
    _wait_in_sleep(debugger)
    assert _value(debugger, "before") == "1"
    for expression in ("_passes", "before + 1"):
        assert "blocked in a wait" in _refusal(debugger, expression)
    debugger.data("set_variable", name="done", value=True)
    debugger.data("step_over", timeoutMs=PATIENT)
    assert _value(debugger, "_passes") == "3"
    assert _go_on(debugger)["exitCode"] == 0


def test_an_expression_that_hangs_is_cut_off_or_the_session_says_that_it_is_lost(debugger):
    launch_scene(debugger, "obstacles", at_line("unassigned"), at_line("sleep", hitCount=3))
    assert "waits for another thread" in _refusal(debugger, "Task.Delay(-1).Wait()")
    for expression in ("Spin()", "Thread.Sleep(-1)"):
        assert "The session is still usable" in _refusal(debugger, expression)
    assert _value(debugger, "before + 1") == "2"
    assert _go_on(debugger)["reason"] == "breakpoint", "its own sleeps are not interrupted"
    assert "no longer usable" in _refusal(debugger, "Block()")
    assert "no longer usable" in _refusal(debugger, "before")
    assert any("no longer usable" in each for each in debugger.data("status")["notes"])
    assert values(debugger.data("restart", timeoutMs=PATIENT))["before"] == "1"


def test_optimised_code_is_named(debugger, launch):
    launch("values", at("values"), program=built_dll("Till", "Release"))
    assert "optimised" in _refusal(debugger, "letter + 1")


def test_without_an_sdk_variables_are_read_and_the_rest_says_why(netcoredbg, tmp_path):
    (tmp_path / "shared").mkdir()
    command, env = [expressions_program(), "attached"], {"DOTNET_ROOT": str(dotnet_root())}
    with (
        subprocess.Popen(command, env=os.environ | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        connect(env={"CLRSCOPE_DOTNET_ROOT": tmp_path}) as debugger,
    ):
        try:
            assert process.stdout.readline().strip() == b"ready"
            debugger.data("attach", processId=process.pid, breakpoints=[at_line("instance", condition="count == 2")])
            process.stdin.close()
            assert "no .NET SDK" in values(debugger.data("status", timeoutMs=PATIENT))["retries"]
            assert [_value(debugger, each) for each in ("_order.Status", "Shared")] == ["Paid", '"shared"']
            assert "no .NET SDK was found. Install" in _refusal(debugger, "count + 1")
        finally:
            process.kill()
