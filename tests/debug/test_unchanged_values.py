"""Live: a step asks again about a string's length or an array's size only if it may have changed."""

import pytest

from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.till import PATIENT, at, values

WAYS = ("assigned", "aliased", "shared", "hoisted", "repeated", "filtered")


@pytest.mark.parametrize("major", [10, 8])
def test_a_change_behind_a_nul_is_seen(debugger, scene, major):
    report, shown, printed = scene("Tails", *(at(each, "Values") for each in WAYS), major=major), [], []
    while report["state"] == "stopped":
        line = next(each for each in report["source"] if each.startswith(">"))
        shown += [values(report)["text"]] if "Tell(text)" in line else []
        is_in_caller = report["location"]["function"] == "Scenes.Tails"
        report = debugger.data("continue" if is_in_caller else "step_over", timeoutMs=PATIENT)
        printed += report["output"].splitlines()
    assert len(printed) == 15
    assert shown == printed


def test_what_has_not_changed_is_not_asked_again(netcoredbg, tmp_path):
    def step():
        before = len(log.read_text(encoding="utf-8"))
        shown = values(server.data("step_over", timeoutMs=PATIENT))
        return shown, log.read_text(encoding="utf-8")[before:]

    log = tmp_path / "log"
    with connect(env={"CLRSCOPE_LOG": log}) as server:
        launch = {"args": ["Parts"], "breakpoints": [at("parts", "Values")], "timeoutMs": PATIENT}
        first = values(server.data("launch", program=built_dll("Values"), **launch))
        assert (first["label"], first["texts"]) == ('Label { Text = "a" }', r'Count = 1 ["b\0"]')
        shown, requests = step()
        assert shown == first
        assert not [each for each in ("title.get_Length", "Text.get_Length", "bytes[8192]") if each in requests]
        step()
        shown, requests = step()
        assert (shown["label"], shown["bytes"][:16]) == (r'Label { Text = "d\0" }', "Count = 50000000")
        assert "bytes[8192]" in requests
