"""invoke with debug, on the real adapter."""

import json

import pytest

from tests.support.builds import built_dll
from tests.support.till import PATIENT, assert_stopped_at, at, values

FORMAT_NAME = {"type": "Text", "method": "FormatName", "args": ["Zoë", "Doe"]}


@pytest.fixture
def debug(debugger):
    return lambda **call: debugger.data("invoke", assembly=built_dll("Callee"), debug=True, timeoutMs=PATIENT, **call)


def result_in(report):
    assert report["state"] == "exited"
    return json.loads(report["output"].splitlines()[-1].removeprefix("invoke: "))


def test_stops_on_the_first_line_and_runs_on_to_the_result(debugger, debug):
    report = debug(**FORMAT_NAME)
    opening_brace = at("formatName", "Callee")["line"] - 1
    assert (report["location"]["function"], report["location"]["line"]) == ("Callee.Text.FormatName", opening_brace)
    assert values(report) == {"firstName": '"Zoë"', "lastName": '"Doe"', "name": "<unassigned>"}
    assert_stopped_at(debugger.data("step_over", timeoutMs=PATIENT), "formatName", "Callee")
    assert result_in(debugger.data("continue", timeoutMs=PATIENT)) == {"returnValue": "Doe, Zoë"}
    assert debugger.data("restart", timeoutMs=PATIENT)["location"]["line"] == opening_brace


def test_an_async_method_and_its_logs(debugger, debug):
    report = debug(type="Billing", method="ChargeAsync", args=[{"customer": "Al", "amounts": [1]}], ctorArgs=[1])
    assert report["location"]["function"] == "Callee.Billing.ChargeAsync"
    assert report["location"]["line"] == at("charge", "Callee")["line"] - 1
    report = debugger.data("continue", timeoutMs=PATIENT)
    assert "[Information] Callee.Billing: Charging Al" in report["output"]
    assert result_in(report)["returnValue"]["Amounts"] == [2]


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        ({"type": "Box<int>", "method": "With", "args": [2], "ctorArgs": [1]}, "other", "2"),
        ({"type": "Text", "method": "Kind", "args": ["x"]}, "value", '"x"'),
        ({"type": "Text", "method": "TrySplit", "args": ["a b", 1]}, "text", '"a b"'),
    ],
)
def test_the_first_line_of_generic_overloaded_and_by_reference_methods(debug, call, name, value):
    assert values(debug(**call))[name] == value


def test_a_breakpoint_takes_the_place_of_the_first_line(debugger, debug):
    debugger.data("set_breakpoint", **at("formatted", "Callee"))
    assert_stopped_at(debug(**FORMAT_NAME), "formatted", "Callee")
    report = debug(**FORMAT_NAME, breakpoints=[at("formatted", "Callee")])
    assert_stopped_at(report, "formatted", "Callee")
    assert values(report)["name"] == '"Doe, Zoë"'


def test_a_throw_stops_where_it_is_thrown(debugger, debug):
    report = debug(type="Calculator", method="Divide", args=[0], ctorArgs=[1], stopAtEntry=False)
    assert_stopped_at(report, "throw", "Callee")
    assert report["exception"]["type"] == "System.InvalidOperationException"
    assert result_in(debugger.data("continue", timeoutMs=PATIENT))["error"] == "Method threw"


def test_a_wrong_call_opens_no_session(debugger, debug):
    assert debug(type="Text", method="Format")["error"] == "Method not found"
    assert debugger.data("list_sessions")["sessions"] == []


def test_breakpoints_without_debug_are_refused(server):
    arguments = {"assembly": built_dll("Callee"), "breakpoints": [at("formatted", "Callee")], **FORMAT_NAME}
    assert server.error("invoke", "InvalidArgument", **arguments)["recommendedParams"] == {"debug": True}
