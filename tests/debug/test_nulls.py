"""Live: what a stop report says was null. The expected answers are read off the fixture's source."""

import pytest

from tests.support.builds import built_dll
from tests.support.till import PATIENT, assert_stopped_at, at

NAMED = {
    "Local": "missing",
    "Argument": "right",
    "Chain": "person.Boss.Boss",
    "Property": "second.Name",
    "PlainGetter": "person.Friend",
    "OwnField": "this.Boss",
    "Static": "Person.Nobody",
    "Element": "people[i + 1]",
    "ListElement": "people[1]",
    "ArrayStore": "people",
    "Loop": "numbers",
    "Unbox": "none",
    "Guarded": "used",
    "FirstOfTwo": "first",
    "ArgumentBeforeReceiver": "argument",
    "Captured": "outer.Boss",
    "BeforeCall": "person.Boss",
    "Rethrown": "other",
    "Generic": "other",
    "Zero": "person",
    "InStruct": "pair.Item2",
    "Delegate": "missing",
    "Async": "person.Boss.Name",
    "AsyncLambda": "outer.Boss.Boss",
    "Keyed": 'people["ann"]',
    "Awaited": "(await Task.FromResult(null))",
    "OnlyCall": "person.Counted",
}
LISTED = {
    # In the first two, what is null now was not when it was dereferenced.
    "Changed": ["person.Boss", "other"],
    "Reassigned": ["person", "other"],
    "TwoCalls": ["person.Counted", "person.Counted.Find()"],
    "InSwitch": ["(person.Boss or person)", "(person.Boss or person).Name"],
    "ExplicitOrCall": ["Nulls.Ann()"],
    "Explicit": None,
}
THROWN = {"exception": "NullReferenceException"}


def first_exceptions(debugger, launch, names):
    """Each method's first stop, and how many of the counted getters had run when it ended."""
    report = launch("nulls", THROWN, program=built_dll("Depot"), args=["nulls", *names])
    found, getters = {}, {}
    while True:
        getters |= {line.split()[0]: int(line.split()[2]) for line in report["output"].splitlines()}
        if report["state"] != "stopped":
            return found, getters
        # An await throws it again, in the caller.
        origin = next(
            (each for each in report["exception"]["stackTrace"] if " at " in each), report["location"]["function"]
        )
        found.setdefault(origin.partition(" at ")[0], report["exception"])
        report = debugger.data("continue", timeoutMs=PATIENT)


def test_the_null_is_named_without_running_a_getter(debugger, launch):
    found, getters = first_exceptions(debugger, launch, NAMED)
    assert dict(zip(NAMED, (each.get("nullExpression", each) for each in found.values()), strict=True)) == NAMED
    assert not any("nullCandidates" in each or "nullNote" in each for each in found.values())
    assert getters["OnlyCall"] == 1


def test_several_are_listed_and_none_is_guessed(debugger, launch):
    found, getters = first_exceptions(debugger, launch, LISTED)
    assert [each.get("nullCandidates") for each in found.values()] == list(LISTED.values())
    assert not any("nullExpression" in each for each in found.values())
    assert "on purpose" in found["Depot.Nulls.Explicit"]["nullNote"]
    assert getters["Explicit"] == 1


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("crash-thread", "person.Boss.Boss"),
        ("crash", "person.Boss.Boss"),
        ("crash-async", "person.Boss.Name"),
        ("crash-wrapped", "person.Boss.Name"),
        ("crash-earlier", "left"),
    ],
)
def test_an_unhandled_exception_needs_no_breakpoint(launch, scene, expected):
    """All but the first are thrown again. The last is not the latest that its line threw."""
    exception = launch(scene, program=built_dll("Depot"))["exception"]
    assert (exception["stage"], exception.get("nullExpression")) == ("unhandled", expected), exception


def test_after_many_throws_the_candidates_come_from_the_trace(launch):
    exception = launch("many", program=built_dll("Depot"), args=["many", "50"])["exception"]
    assert exception["nullCandidates"] == ["person", "person.Boss", "person.Boss.Name"]
    assert "exception breakpoint" in exception["nullNote"]


def test_a_caught_exception_does_not_disturb_a_step(debugger, launch):
    launch("step", at("step-from", "Depot"), program=built_dll("Depot"))
    assert_stopped_at(debugger.data("step_over", timeoutMs=PATIENT), "step-to", "Depot")


def test_optimised_code_is_not_guessed_at(launch):
    exception = launch("crash-thread", program=built_dll("Depot", "Release"))["exception"]
    assert "nullExpression" not in exception
    assert "optimised" in exception["nullNote"]
