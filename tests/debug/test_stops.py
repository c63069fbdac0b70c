"""Live: stop reports, stepping and exceptions."""

import time

import pytest

from tests.support.till import PATIENT, assert_stopped_at, at, on_runtime, values


@pytest.mark.parametrize("major", [10, 8])
def test_break_read_step_read_is_two_calls(debugger, launch, major):
    first = launch("basket", at("add"), **on_runtime(major))
    assert_stopped_at(first, "add")
    assert (first["reason"], first["location"]["function"]) == ("breakpoint", "Till.Program.Basket")
    assert f">{at('add')['line']}:         total += prices[2]; // @add" in first["source"]
    assert values(first) == {
        "prices": "Count = 3 [1, 2, 3]",
        "stock": 'Count = 2 {"tea": 4, "café": 5}',
        "greeting": '"héllo 世界 🙂"',
        "total": "0",
    }
    second = debugger.data("step_over", timeoutMs=PATIENT)
    assert_stopped_at(second, "call")
    assert (second["reason"], values(second)["total"], second["changed"]) == ("step", "3", ["total"])
    assert debugger.data("status") == second


def test_into_out_and_on_to_the_exit(debugger, launch):
    launch("basket", at("call"))
    inside = debugger.data("step_into", timeoutMs=PATIENT)
    assert [each["function"].rpartition(".")[2] for each in inside["stack"]] == ["Twice", "Basket", "Main"]
    assert debugger.data("evaluate", expression="total", frameId=inside["stack"][1]["frameId"])["value"] == "3"
    assert len(debugger.data("stack_trace")["frames"]) == 3
    assert_stopped_at(debugger.data("step_out", timeoutMs=PATIENT), "call")
    assert debugger.data("list_breakpoints")["breakpoints"][0]["hits"] == 1
    end = debugger.data("continue", timeoutMs=PATIENT)
    assert (end["state"], end["exitCode"], end["output"]) == ("exited", 0, "total 6")
    assert debugger.data("status")["output"] == ""
    debugger.error("step_over", "ProgramExited")


def test_stop_at_entry(launch):
    report = launch("basket", stopAtEntry=True)
    assert_stopped_at(report, "entry")
    assert report["reason"] == "entry"


def test_symbol_in_an_async_method_and_stepping_over_await(debugger, launch):
    report = launch("async", {"symbol": "Till.Checkout.PayAsync"})
    assert_stopped_at(report, "pay")
    assert report["location"]["function"] == "Till.Checkout.PayAsync"
    for _ in range(3):
        report = debugger.data("step_over", timeoutMs=PATIENT)
    assert_stopped_at(report, "resumed")
    assert values(report)["fee"] == "2"
    assert not any(each["function"].startswith("System.") for each in report["stack"])
    after = debugger.data("step_over", timeoutMs=PATIENT)
    assert (values(after)["paid"], after["changed"]) == ("22", ["paid"])


def test_a_lambda_has_the_name_of_its_method(launch):
    assert launch("members", at("lambda"))["location"]["function"] == "Till.Checkout.UseMembers (lambda)"


def test_a_sleeping_getter_neither_delays_nor_breaks_the_report(debugger, launch):
    # Had the getter run, netcoredbg would have given <error> and lost the locals.
    report = launch("slow", at("slow"))
    assert values(report)["sleeper"] == "Sleeper { Before = 1, After = 2 }"
    members = debugger.data("variables", variablesReference=report["locals"][0]["variablesReference"])
    assert values(members) == {"Before": "1", "Slow": "<getter not run>", "After": "2"}
    assert values(debugger.data("step_over", timeoutMs=PATIENT))["count"] == "1"


def test_unhandled_exception_with_its_inner_exception(debugger, launch):
    report = launch("crash")
    assert_stopped_at(report, "outer")
    exception = report["exception"]
    assert (report["reason"], exception["stage"]) == ("exception", "unhandled")
    assert (exception["type"], exception["message"]) == ("System.InvalidOperationException", "payment failed")
    (inner,) = exception["innerExceptions"]
    assert (inner["type"], inner["message"]) == ("System.FormatException", "bad card №7")
    assert inner["stackTrace"][0].endswith(f"Checkout.cs:{at('inner')['line']}")
    assert debugger.data("evaluate", expression="$exception.InnerException")["type"] == "System.FormatException"
    assert debugger.data("continue", timeoutMs=PATIENT)["exitCode"] != 0


@pytest.mark.parametrize(
    ("wanted", "marker"),
    [
        ("all", "first"),
        ("ArgumentException", "second"),
        ("System.TimeoutException", "third"),
        ("user-unhandled", "third"),
    ],
)
def test_exception_breakpoints_take_short_names_and_base_types(launch, wanted, marker):
    assert_stopped_at(launch("catch", {"exception": wanted}), marker)


def test_references_from_an_earlier_stop_are_refused(debugger, launch):
    first = launch("basket", at("add"))
    debugger.data("step_over", timeoutMs=PATIENT)
    debugger.error("variables", "StaleReference", variablesReference=first["locals"][0]["variablesReference"])
    debugger.error("evaluate", "StaleReference", expression="total", frameId=first["stack"][0]["frameId"])
    scope = debugger.data("scopes")["scopes"][0]
    assert values(debugger.data("variables", variablesReference=scope["variablesReference"]))["total"] == "3"


def test_running_out_of_time_is_no_error(debugger, launch):
    launch("tick", at("sleep"))
    debugger.data("remove_breakpoint", **at("sleep"))
    assert debugger.data("continue", timeoutMs=0)["state"] == "running"
    for tool in ("variables", "step_over", "stack_trace"):
        debugger.error(tool, "NotStopped")
    assert debugger.data("threads")["total"] >= 1
    debugger.error("pause", "InvalidArgument", threadId=1)
    paused = debugger.data("pause", timeoutMs=PATIENT)
    assert (paused["reason"], paused["location"]["function"]) == ("pause", "Till.Program.Tick")
    assert debugger.data("pause")["location"] == paused["location"]
    (current,) = [each for each in debugger.data("threads")["threads"] if each["current"]]
    assert current["location"] == paused["location"]
    stepped = debugger.data("step_over", timeoutMs=PATIENT)  # From inside Thread.Sleep.
    assert (stepped["reason"], stepped["stack"][0]["function"]) == ("step", "Till.Program.Tick")
    assert stepped["location"]["line"] != paused["location"]["line"]
    assert debugger.data("continue", timeoutMs=200)["state"] == "running"


def test_output_is_bounded_and_survives_invalid_utf8(debugger, launch):
    reports = [launch("flood", at("return"))]
    deadline = time.monotonic() + PATIENT / 1000
    while (last := debugger.data("output", lines=2))["totalLines"] < 12_001:  # It can trail the stop.
        assert time.monotonic() < deadline
    assert (last["lines"], last["droppedLines"]) == (["line 11999", "bad\ufffd"], 2_001)
    reports.append(debugger.data("status"))
    assert all(len(each["output"]) <= 4_000 for each in reports)
    assert sum(each.get("outputOmittedLines", 0) for each in reports) > 11_000


def test_output_that_netcoredbg_loses_at_an_exit_is_owned_up_to(launch):
    report = launch("flood")
    assert report["output"].endswith("bad\ufffd") or "lost the end" in report["notes"][0]
