"""Live: lines that netcoredbg alone would miss, in lambdas and in code that is loaded more than once."""

import pytest

from tests.support.till import PATIENT, assert_stopped_at, at, values

ON_BOTH = pytest.mark.parametrize("major", [10, 8])


def logged(marker, message):
    return at(marker, "Values", logMessage=f"{marker} {message}")


def printed(report, marker):
    return [line.partition(" ")[2] for line in report["output"].splitlines() if line.startswith(f"{marker} ")]


@ON_BOTH
def test_a_lambda_on_its_own_line_stops_at_each_call(debugger, scene, major):
    logs = [logged(each, "{v}") for each in ("chained", "block", "queried", "awaited")]
    once = [logged(each, "once") for each in ("statement", "inline")]
    report = scene("Lambdas", at("lambda", "Values", condition="v == 2"), *logs, *once, major=major)
    assert_stopped_at(report, "lambda", "Values")
    assert (values(report)["v"], printed(report, "statement")) == ("2", ["once"])
    report = debugger.data("continue", timeoutMs=PATIENT)
    seen = [printed(report, each) for each in ("chained", "block", "inline", "queried", "awaited")]
    assert seen == [["2", "3"], ["4", "6"], ["once"], ["5", "7"], ["5", "7"]]


@ON_BOTH
def test_every_copy_of_an_assembly_stops(debugger, scene, major):
    logs = [logged("plug-start", "{n}"), logged("plug-loop", "{n}.{i}"), logged("reloaded", "{pass}")]
    report = scene("Reloads", at("plug", "Values"), *logs, logged("plug-for", "{n}"), major=major)
    assert "loaded more than once" in report["breakpoints"][0]["message"]
    for n in "1234":
        assert_stopped_at(report, "plug", "Values")
        assert (values(report)["n"], report["reason"], len(report["hitBreakpointIds"])) == (n, "breakpoint", 1)
        report = debugger.data("continue", timeoutMs=PATIENT)
    assert report["state"] == "exited"
    report = {"output": "\n".join(debugger.data("output", lines=100)["lines"])}
    assert printed(report, "plug-start") == printed(report, "plug-for") == list("1234")
    assert printed(report, "plug-loop") == [f"{n}.{i}" for n in "1234" for i in "01"]
    assert printed(report, "reloaded") == list("123")


def test_copies_that_come_from_a_stream_stop(scene):
    assert printed(scene("Streams", logged("plug", "{n}")), "plug") == ["1", "2"]


def test_a_breakpoint_that_cannot_reach_the_newest_copy_is_not_verified(debugger, scene):
    scene("Reloads", at("reloaded", "Values"))
    late = debugger.data("set_breakpoint", **at("plug", "Values"))
    assert (late["verified"], "Values.dll had been loaded again" in late["message"]) == (False, True)
    assert values(debugger.data("continue", timeoutMs=PATIENT))["n"] == "2"
    assert debugger.data("list_breakpoints")["breakpoints"][-1]["verified"]


def test_a_step_over_a_call_stops_in_a_later_copy(debugger, scene):
    scene("Reloads", at("reload", "Values", hitCount=2))
    debugger.data("set_breakpoint", **at("plug", "Values"))
    report = debugger.data("step_over", timeoutMs=PATIENT)
    assert_stopped_at(report, "plug", "Values")
    assert values(report)["n"] == "2"
    assert_stopped_at(debugger.data("step_out", timeoutMs=PATIENT), "reload", "Values")
