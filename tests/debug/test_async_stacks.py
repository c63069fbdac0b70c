"""The logical callers of async code. The fixture's own marked lines are the expected values."""

import pytest

from tests.support.till import PATIENT, at, values

BOTH = pytest.mark.parametrize("major", [8, 10])


def line(marker):
    return at(marker, "Relay")["line"]


def own_frames(frames):
    return [(each["function"].rpartition(".")[2], each["line"], "awaiting" in each) for each in frames if each["file"]]


@BOTH
def test_callers_await_and_a_finished_callee_is_none(debugger, relay, major):
    report = relay(
        "chain", *(at(each, "Relay") for each in ("inner-before", "inner-after", "outer-after")), major=major
    )
    top, main = ("Top", line("top-await"), False), ("Main", line("main"), True)
    assert own_frames(report["stack"])[1:] == [("Outer", line("outer-await"), False), top, main]

    report = debugger.data("continue", timeoutMs=PATIENT)
    awaiting = [("Outer", line("outer-await"), True), ("Top", line("top-await"), True), main]
    assert own_frames(report["stack"]) == [("Inner", line("inner-after"), False), *awaiting]
    frames = debugger.data("stack_trace")["frames"]
    assert frames == report["stack"]
    outer, top = (values(debugger.data("variables", frameId=each["frameId"])) for each in frames[1:3])
    assert (outer["given"], outer["items"]) == ("2", "Count = 2 [2, 5]")
    assert top == {"seed": "1", "label": '"top"', "result": "<unassigned>"}

    report = debugger.data("continue", timeoutMs=PATIENT)
    assert own_frames(report["stack"]) == [("Outer", line("outer-after"), False), *awaiting[1:]]
    physical = debugger.data("stack_trace", physical=True, depth=100)["frames"]
    assert [name for name, *_ in own_frames(physical)] == ["Outer", "Inner"]


@BOTH
def test_callers_are_still_known_after_a_step_over_the_first_await(debugger, relay, major):
    relay("chain", at("inner-before", "Relay"), major=major)
    report = debugger.data("step_over", count=line("inner-after") - line("inner-before"), timeoutMs=PATIENT)
    assert own_frames(report["stack"])[:3] == [
        ("Inner", line("inner-after"), False),
        ("Outer", line("outer-await"), True),
        ("Top", line("top-await"), True),
    ]


@BOTH
def test_a_chain_of_five_below_a_web_handler(debugger, relay, major):
    frames = own_frames(relay("web /five", at("fifth", "Relay"), major=major)["stack"])
    markers = ("fifth", "fourth", "third", "second", "first", "handler")
    assert [each[1:] for each in frames] == [(line(each), each != "fifth") for each in markers]
    ids = [each["frameId"] for each in debugger.data("stack_trace")["frames"] if each["file"]]
    fourth, second, handler = (values(debugger.data("variables", frameId=ids[index])) for index in (1, 3, 5))
    assert (fourth["tag"], second["width"], handler["route"]) == ('"generic"', "2", '"/five"')
    assert '"/five"' in second["this"]


def test_two_threads_in_one_method_each_get_their_own_caller(debugger, relay):
    reports = [relay("twins", at("meet", "Relay")), debugger.data("continue", timeoutMs=PATIENT)]
    callers = {values(each)["side"]: own_frames(each["stack"])[1][0] for each in reports}
    assert callers == {'"left"': "Left", '"right"': "Right"}


@pytest.mark.parametrize(
    ("scene", "callee", "caller"),
    [("stream", "produce", "consume"), ("offload", "compute", "offload"), ("each", "item", "each")],
)
def test_an_iterator_a_task_s_delegate_and_a_parallel_loop_have_callers(relay, scene, callee, caller):
    awaiting = [each for each in own_frames(relay(scene, at(callee, "Relay"))["stack"]) if each[2]]
    assert (awaiting[0][0].lower(), awaiting[0][1]) == (caller, line(caller))
    assert awaiting[-1][0] == "Main"
