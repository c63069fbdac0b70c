"""Calls that are sent together, as agents send them."""

import json

import pytest

from tests.support.till import PATIENT, assert_stopped_at, at, values


def send(server, tool, **arguments):
    return server.portal.start_task_soon(server.client.call_tool, tool, arguments)


def together(server, *calls):
    sent = [send(server, tool, **arguments) for tool, arguments in calls]
    replies = [json.loads(each.result(120).content[0].text) for each in sent]
    assert all(each["kind"] != "error" for each in replies), replies
    return [each["data"] for each in replies]


@pytest.mark.parametrize("major", [8, 10])
def test_each_continue_advances_the_loop(debugger, relay, major):
    relay("sum", at("add", "Relay"), major=major)
    reports = together(debugger, *[("continue", {"timeoutMs": PATIENT})] * 3)
    assert [values(each)["i"] for each in reports] == ["2", "3", "4"]
    _, total = together(debugger, ("step_over", {"timeoutMs": PATIENT}), ("evaluate", {"expression": "total"}))
    assert total["value"] == str(1 + 4 + 9 + 16)


def test_a_breakpoint_goes_to_the_session_launched_with_it(debugger, relay):
    old = relay("sum", at("sum", "Relay"))
    program = debugger.data("list_sessions")["sessions"][0]["program"]
    launch = {"program": program, "args": ["sum"], "breakpoints": [at("sum", "Relay")], "timeoutMs": PATIENT}
    new, added, report = together(
        debugger, ("launch", launch), ("set_breakpoint", at("total", "Relay")), ("continue", {"timeoutMs": PATIENT})
    )
    assert added["sessionId"] == new["sessionId"] != old["sessionId"]
    assert_stopped_at(report, "total", "Relay")


def test_a_waiting_call_holds_up_neither_another_session_nor_a_pause(debugger, relay):
    other = relay("sum", at("add", "Relay"))["sessionId"]
    relay("spin", at("spin", "Relay"))
    debugger.data("remove_breakpoint", **at("spin", "Relay"))
    waiting = send(debugger, "continue", timeoutMs=600_000)
    assert values(debugger.data("continue", sessionId=other, timeoutMs=PATIENT))["i"] == "2"
    assert debugger.data("status")["state"] == "running"
    assert not waiting.done()
    assert debugger.data("pause", timeoutMs=PATIENT)["reason"] == "pause"
    assert waiting.result(60).structured_content["data"]["reason"] == "pause"
