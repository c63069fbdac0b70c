"""Many steps in one call, brief reports, and running to a line."""

import json

import pytest

from tests.support.till import PATIENT, assert_stopped_at, at, values


def test_twenty_steps_leave_a_trail_of_what_changed(debugger, relay):
    relay("sum", at("sum", "Relay"))
    reply = debugger.call("step_over", count=20, timeoutMs=PATIENT)
    trail = reply["data"]["trail"]
    assert len(trail) == 20
    assert trail[0].startswith(f"Relay.Plain.Sum Plain.cs:{at('sum', 'Relay')['line']}: var title")
    assert [each.partition("=> ")[2] for each in trail if "total += square" in each] == [
        f"total = {total}" for total in (1, 5, 14)
    ]
    assert len(json.dumps(reply)) < 6000


def test_steps_end_early_at_a_breakpoint_or_the_exit(debugger, relay):
    relay("sum", at("sum", "Relay"), at("add", "Relay"))
    report = debugger.data("step_over", count=50, timeoutMs=PATIENT)
    assert_stopped_at(report, "add", "Relay")
    assert report["notes"] == [f"Ended after {len(report['trail'])} of 50 steps: a breakpoint was reached."]


def test_a_brief_report_has_only_what_is_new(debugger, relay):
    relay("sum", at("add", "Relay"))
    report = debugger.data("step_over", brief=True, timeoutMs=PATIENT)
    assert (values(report), "stack" in report) == ({"total": "1"}, False)
    debugger.data("remove_breakpoint", **at("add", "Relay"))
    assert "stack" in debugger.data("step_out", brief=True, timeoutMs=PATIENT)


def test_continue_runs_to_a_line_once(debugger, relay):
    relay("sum", at("sum", "Relay"), at("add", "Relay", condition="i > 100"))
    report = debugger.data("continue", line=at("add", "Relay")["line"], timeoutMs=PATIENT)
    assert_stopped_at(report, "add", "Relay")
    assert (values(report)["i"], report["changed"]) == ("1", ["title", "total"])
    assert "no code" in debugger.error("continue", "InvalidArgument", line=5000)["message"]
    report = debugger.data("continue", **at("total", "Relay"), timeoutMs=PATIENT)
    assert values(report)["total"] == "385"
    assert len(debugger.data("list_breakpoints")["breakpoints"]) == 2


@pytest.mark.parametrize("major", [8, 10])
def test_a_step_after_a_pause_stays_in_a_loop_of_one_line(debugger, relay, major):
    relay("spin", at("spin", "Relay"), major=major)
    debugger.data("remove_breakpoint", **at("spin", "Relay"))
    debugger.data("continue", timeoutMs=300)
    debugger.data("pause", timeoutMs=PATIENT)
    report = debugger.data("step_over", timeoutMs=20_000)
    assert_stopped_at(report, "spin", "Relay")
    assert report["reason"] == "step"
