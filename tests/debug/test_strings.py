"""Live: strings that netcoredbg prints wrongly or not at all, and what a step need not ask again."""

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
        assert not [each for each in ("(title)", "Text.get_Length", "bytes[8192]") if each in requests]
        step()
        shown, requests = step()
        assert (shown["label"], shown["bytes"][:16]) == (r'Label { Text = "d\0" }', "Count = 50000000")
        assert "bytes[8192]" in requests


@pytest.mark.parametrize("major", [10, 8])
def test_half_a_surrogate_pair_and_a_huge_string_are_read(debugger, scene, major):
    shown = values(scene("Halves", major=major))
    assert shown.pop("quotes") == '"' + '\\"' * 100 + '"… (length 5000000)'
    assert shown == {
        "emoji": '"😀"',
        **dict.fromkeys(("second", "anything"), r'"\ude00"'),
        "first": '"\\ud83dx\\0\ufffd"',
        "none": "null",
        **dict.fromkeys(("boxed", "maybe"), r"'\ude00'"),
        "plain": "'x'",
        "label": "<unassigned>",
    }
    answers = {
        "second + 1": r'"\ude001"',
        "(object)second[0]": r"'\ude00'",
        "maybe": r"'\ude00'",
        "quotes.Length": "5000000",
    }
    assert {each: debugger.data("evaluate", expression=each)["value"] for each in answers} == answers


def test_half_a_pair_in_a_member_is_named_as_the_cause_and_restart_reads_it(debugger, scene):
    assert "half of a surrogate pair" in " ".join(scene("Halves", at("half in a member", "Values"))["notes"])
    assert values(debugger.data("restart", timeoutMs=PATIENT))["label"] == r'Label { Text = "\ude00" }'
