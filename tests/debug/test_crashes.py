"""Exception stops, whoever threw, and stack overflows."""

import pytest

from tests.support.till import PATIENT, assert_stopped_at, at, values

BOTH = pytest.mark.parametrize("major", [8, 10])
USER_UNHANDLED = {"exception": "user-unhandled"}


@BOTH
@pytest.mark.parametrize("scene", ["index", "index-async", "overtake"])
def test_a_throw_inside_the_framework_has_the_user_s_locals(debugger, relay, scene, major):
    report = relay(scene, major=major)
    assert_stopped_at(report, scene, "Relay")
    assert (report["exception"]["stage"], values(report)["n"]) == ("unhandled", "7")
    assert debugger.data("evaluate", expression="n")["value"] == "7"
    assert debugger.data("continue", timeoutMs=PATIENT)["state"] == "exited"


@BOTH
def test_code_that_threw_is_no_caller_of_a_handler(debugger, relay, major):
    def stack(report):
        return [each["line"] for each in report["stack"] if each["file"]]

    line = {each: at(each, "Relay")["line"] for each in ("rethrow", "descend", "wrap", "main-wrap")}
    below = [line["wrap"] - 1, line["main-wrap"]]
    assert stack(relay("wrap", at("rethrow", "Relay"), major=major)) == [line["rethrow"], line["descend"], *below]
    debugger.data("remove_breakpoint", **at("rethrow", "Relay"))
    report = debugger.data("continue", timeoutMs=PATIENT)
    assert stack(report) == [line["wrap"], line["main-wrap"]]
    assert (report["exception"]["stage"], values(report)["attempt"]) == ("unhandled", "2")


def test_a_task_that_failed_before_it_was_awaited_stops_at_the_await(relay):
    report = relay("unawaited")
    assert_stopped_at(report, "await-later", "Relay")
    assert "pending" in values(report)
    assert report["exception"]["stackTrace"][0].startswith("Relay.Crashes.Fail at ")


@BOTH
def test_user_unhandled_stops_once_for_each_request_that_fails(debugger, relay, major):
    report = relay("web /handled /late /nested /sync", USER_UNHANDLED, major=major)
    assert "/handled 200" in report["output"]
    for marker, variables in (("late", {"attempt": "4"}), ("index-async", {"n": "7"}), ("sync", {})):
        assert_stopped_at(report, marker, "Relay")
        assert report["exception"]["stage"] == "user-unhandled"
        assert values(report).items() >= variables.items()
        report = debugger.data("continue", timeoutMs=PATIENT)
    assert (report["state"], report["exitCode"]) == ("exited", 0)


def test_a_flood_of_caught_exceptions_is_only_sampled_and_says_so(relay):
    report = relay("flood 40", USER_UNHANDLED)
    assert (report["state"], report["output"]) == ("exited", "caught 40")
    assert "InvalidOperationException is thrown so often" in report["notes"][0]


@BOTH
def test_frames_without_symbols_are_shown(relay, major):
    report = relay("vendor", major=major)
    assert values(report)["text"] == '"x"'
    assert any(each["function"].startswith("Vendor.Fields.") for each in report["stack"])
    trace = [each.partition(" at ")[0] for each in report["exception"]["stackTrace"]]
    assert trace[trace.index("Relay.Plain.Parse") - 1] == "Vendor.Fields.Number"


@BOTH
def test_a_step_that_cannot_enter_says_so(debugger, relay, major):
    relay("vendor-step", at("vendor", "Relay"), major=major)
    report = debugger.data("step_into", timeoutMs=PATIENT)
    assert report["notes"] == ["The step did not enter Vendor.Fields.Number: there are no symbols for that code."]


@BOTH
@pytest.mark.parametrize(("scene", "cycle"), [("overflow", ["Rec"]), ("ping", ["Ping", "Pong"])])
def test_a_stack_overflow_names_its_cycle(relay, scene, cycle, major):
    report = relay(scene, major=major)
    assert (report["state"], report["exception"]["type"]) == ("exited", "System.StackOverflowException")
    trace = report["exception"]["stackTrace"]
    found = {(each.partition(" at ")[0], int(each.rpartition(":")[2])) for each in trace[: len(cycle)]}
    assert found == {(f"Relay.Plain.{name}", at(name.lower(), "Relay")["line"]) for name in cycle}
    assert trace[len(cycle) + 1].startswith("Relay.Plain.Scene at ")
    assert (report["location"]["function"], report["location"]["line"]) in found


def test_an_overflow_in_async_code_is_found_although_its_trace_is_long(relay):
    report = relay("deepen")
    assert (report["state"], report["exception"]["type"]) == ("exited", "System.StackOverflowException")
    assert (report["location"]["function"], report["location"]["line"]) == (
        "Relay.Crashes.Deepen",
        at("deepen", "Relay")["line"],
    )
    assert report["exception"]["message"].startswith("Stack overflow: Relay.Crashes.Deepen -> Relay.Crashes.Deepen,")
