"""Live: breakpoints on every implementation, on a route and on the writes to a member."""

import re

import pytest

from tests.support.builds import built_dll
from tests.support.till import PATIENT, assert_stopped_at, at, values


def line_of(marker):
    return at(marker, "Depot.Core" if marker in ("post", "count-initial", "count-clear", "code") else "Depot")["line"]


def traced(report, message):
    """The line of each trace with that message, in order."""
    return [int(line) for line in re.findall(rf"^\[.+:(\d+)\] {message}$", report["output"], re.MULTILINE)]


def states(debugger):
    return debugger.data("list_breakpoints")["breakpoints"]


@pytest.fixture
def depot(launch):
    return lambda scene, *breakpoints, **options: launch(scene, *breakpoints, program=built_dll("Depot"), **options)


def test_an_interface_or_virtual_method_traces_every_implementation(debugger, depot):
    report = depot(
        "carriers",
        {"symbol": "Depot.ICarrier.Quote", "logMessage": "weight {weight}"},
        {"symbol": "Post.Quote", "logMessage": "virtual"},
        {"symbol": "IDisposable.Dispose", "logMessage": "disposed"},
        {"symbol": "ITracker.Find", "logMessage": "key {key}"},
        {"symbol": "IUnused.Never"},
    )
    assert report["state"] == "exited"
    assert [traced(report, f"weight {n}") for n in (1, 2, 3)] == [[line_of(m)] for m in ("post", "express", "bicycle")]
    assert traced(report, "virtual") == [line_of("post"), line_of("express")]
    assert report["output"].endswith("\ndisposed\nkey 7")
    group, *_, unused = states(debugger)
    assert (len(group["locations"]), group["hits"]) == (3, 3)
    assert not unused["verified"]
    assert "Nothing in the program's own assemblies implements" in unused["message"]


def test_a_group_has_one_condition_and_is_removed_as_one(debugger, depot):
    report = depot("carriers", {"symbol": "ICarrier.Quote", "condition": "weight > 1"})
    assert_stopped_at(report, "express", "Depot")
    debugger.data("remove_breakpoint", id=report["hitBreakpointIds"][0])
    assert debugger.data("continue", timeoutMs=PATIENT)["state"] == "exited"


def test_writes_are_traced_at_each_statement_that_stores(debugger, depot):
    names = ("Count", "Label", "Size", "Code", "Opened")
    report = depot("writes", *({"writesTo": f"Depot.Shelf.{name}", "logMessage": name} for name in names))
    expected = {
        "Count": ["count-initial", "count-add", "count-lambda", "count-lambda", "count-block", "count-clear"],
        "Label": ["label-initial", "label-late"],
        "Size": ["size-new", "size-part"],
    }
    assert {name: traced(report, name) for name in expected} == {k: list(map(line_of, v)) for k, v in expected.items()}
    count, label, size, code, opened = states(debugger)
    assert (
        count["message"]
        == f"A write through the reference taken at Writes.cs:{line_of('count-reference')} does not stop."
    )
    assert "message" not in label
    assert "message" not in size
    assert (code["line"], code["hits"]) == (line_of("code"), 1)
    assert "whether or not the write follows" in opened["message"]


def test_a_write_in_a_generic_lambda_binds(depot):
    report = depot("writes", {"writesTo": "Bin<T>.Seen"})
    assert_stopped_at(report, "seen", "Depot")
    assert values(report)["each"] == "1"


def test_a_write_set_in_a_session_stops_before_the_store(debugger, depot):
    depot("writes", at("count-add", "Depot"))
    assert debugger.data("set_breakpoint", writesTo="Shelf.Label")["verified"]
    assert_stopped_at(debugger.data("continue", timeoutMs=PATIENT), "label-late", "Depot")
    assert debugger.data("evaluate", expression="shelf.Label")["value"] == '"new"'
    for target, cause in [
        ({"writesTo": "Shelf.Limit"}, "constant"),
        ({"writesTo": "Shelf.Twice"}, "not an auto-property"),
        ({"writesTo": "Shelf.Cont"}, "Candidates: Count"),
        ({"writesTo": "Shelve.Count"}, "Candidates: Shelf"),
        ({"writesTo": "Count"}, "a type and its member"),
        ({"writesTo": "Person.Nobody"}, "No statement"),
        ({"route": "DELETE /orders/7"}, "GET /orders/{id}"),
        ({"route": "{{{:(}"}, "No endpoint answers"),
    ]:
        state = debugger.data("set_breakpoint", **target)
        assert not state["verified"]
        assert cause in state["message"]


REQUESTS = [
    "GET /orders/7?full=1",
    "GET /Orders/latest/",
    "POST /orders",
    "PUT /orders/latest",
    "GET /api/parcels/3",
    "GET /api/parcels/x3",
    "GET /api/parcels/3000000000",
    "DELETE /api/parcels/3",
    "DELETE /api/parcels/x",
    "GET /files/a.b.c",
    "GET /files/a/b.c",
    "GET /files/a.",
    "GET /files",
    "GET /pages",
    "GET /pages/9",
    "GET /pages/10",
]


def test_a_url_binds_to_the_handler_that_the_framework_runs(debugger, depot):
    """The application is the oracle: each handler answers with the marker on its own first line."""
    report = depot("web", *({"route": each, "logMessage": "hit"} for each in REQUESTS), args=["web", *REQUESTS])
    answers = re.findall(r"^answer ?(.*)$", report["output"], re.MULTILINE)
    assert len(set(answers)) == 11
    bound = states(debugger)
    assert [each.get("line") for each in bound] == [line_of(answer) if answer else None for answer in answers]
    assert [each["hits"] for each in bound] == [answers.count(answer) if answer else 0 for answer in answers]


def test_a_template_stops_in_its_handler(debugger, depot):
    routes = [{"route": "GET /orders/{id}"}, {"route": "get api/parcels/{id}"}]
    requests = ["GET /orders/latest", "GET /api/parcels/x", "GET /orders/7", "GET /api/parcels/8"]
    minimal = depot("web", *routes, args=["web", *requests])
    assert_stopped_at(minimal, "order", "Depot")
    assert values(minimal)["id"] == '"7"'
    controller = debugger.data("continue", timeoutMs=PATIENT)
    assert_stopped_at(controller, "parcel", "Depot")
    assert values(controller)["id"] == "8"
    any_method = debugger.data("set_breakpoint", route="http://localhost:5000/orders/7")
    assert [each["line"] for each in any_method["locations"]] == [line_of("order"), line_of("order-put")]
