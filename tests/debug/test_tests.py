"""Live: from a test's name to its failure, through the SDK's own VSTest console and test host."""

import pytest

from tests.support.builds import built_dll, copy_fixture
from tests.support.client import connect
from tests.support.dotnet import dotnet_environment
from tests.support.till import PATIENT, assert_stopped_at, at, values


@pytest.fixture
def run_test(debugger):
    return lambda test, **options: debugger.data(
        "launch", program=built_dll("Checks"), test=test, timeoutMs=PATIENT, **options
    )


def _outcomes(report):
    assert report["state"] == "exited", report
    return {each["name"].removeprefix("Checks."): each["outcome"] for each in report["tests"]["results"]}


@pytest.mark.parametrize("major", [8, 10])
def test_one_call_leads_to_the_locals_at_the_failing_assertion(netcoredbg, major):
    with connect(env=dotnet_environment(major)) as server:
        report = server.data("launch", program=built_dll("Checks", major=major), test="AddsTax", timeoutMs=PATIENT)
        assert_stopped_at(report, "assertion", "Checks")
        assert (values(report)["gross"], report["exception"]["message"]) == ("105", "Expected 110, but got 105")
        last = server.data("continue", timeoutMs=PATIENT)
    failure = {
        "name": "Checks.PriceTests.AddsTax",
        "outcome": "failed",
        "message": "Expected 110, but got 105",
        "at": [f"PriceTests.cs:{at('assertion', 'Checks')['line']}"],
    }
    assert (last["tests"], last["exitCode"]) == ({"passed": 0, "failed": 1, "skipped": 0, "results": [failure]}, 1)


def test_a_class_stops_once_for_each_failure_and_never_for_an_expected_exception(debugger, run_test):
    stops, report = {}, run_test("PriceTests")
    while report["state"] == "stopped":
        assert report["location"]["line"] not in stops
        stops[report["location"]["line"]] = values(report)
        report = debugger.data("continue", timeoutMs=PATIENT)
    wanted = {"assertion": "gross=105", "async assertion": "gross=210", "share": "people=0", "async share": "people=0"}
    wanted["in catch"] = 'reason="DivideByZeroException"'
    assert set(stops) == {at(marker, "Checks")["line"] for marker in wanted}
    for marker, local in wanted.items():
        name, value = local.split("=")
        assert stops[at(marker, "Checks")["line"]][name] == value
    assert [report["tests"][key] for key in ("passed", "failed", "skipped")] == [2, 5, 2]
    assert _outcomes(report)["PriceTests.RefusesNobody"] == "passed"


def test_one_row_and_a_row_that_does_not_exist(debugger, run_test):
    assert _outcomes(run_test('Shares(2,"a,b")')) == {'PriceTests.Shares(people: 2, label: "a,b")': "passed"}
    report = run_test('PriceTests.Shares(people: 0, label: "(none) & more")', breakpoints=[at("divide", "Checks")])
    assert (report["reason"], values(report)["people"]) == ("breakpoint", "0")
    miss = debugger.error("launch", "TestNotFound", program=built_dll("Checks"), test="Shares(7)", timeoutMs=PATIENT)
    assert 'Checks.PriceTests.Shares(2, "a,b")' in miss["recommendedParams"]["candidates"]


def test_inherited_tests_and_a_failing_constructor(run_test):
    assert _outcomes(run_test("PriceTests.Nested")) == {"PriceTests+Nested.IsFree": "passed"}
    report = run_test("BrokenSetUp.IsFree")
    assert_stopped_at(report, "set-up", "Checks")
    assert values(report)["setting"] == '"ten"'


@pytest.mark.parametrize(
    ("test", "code", "first"),
    [
        ("AddTax", "TestNotFound", "Checks.PriceTests.AddsTax"),
        ("Other.Rounds", "TestNotFound", "Checks.PriceTests.Rounds"),
        ("IsFree", "AmbiguousTest", "Checks.BrokenSetUp.IsFree"),
    ],
)
def test_a_miss_lists_the_nearest(debugger, test, code, first):
    error = debugger.error("launch", code, program=built_dll("Checks"), test=test)
    assert error["recommendedParams"]["candidates"][0] == first


def test_the_workspace_knows_an_unbuilt_test_and_restart_runs_the_fix(netcoredbg, tmp_path):
    source = copy_fixture("Checks", tmp_path) / "PriceTests.cs"
    with connect(cwd=tmp_path, env={"CLRSCOPE_BUILD_WAIT_SECONDS": 600}) as server:
        assert "that are not built" in server.error("launch", "TestNotFound", test="AddTax")["message"]
        assert_stopped_at(server.data("launch", test="PriceTests.AddsTax", timeoutMs=PATIENT), "assertion", "Checks")
        source.write_text(source.read_text().replace("net / 20", "net / 10"))
        report = server.data("restart", rebuild=True, timeoutMs=PATIENT)
        assert (_outcomes(report), report["exitCode"]) == ({"PriceTests.AddsTax": "passed"}, 0)
