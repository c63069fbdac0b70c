"""Live: values and expressions. What is expected comes from the fixture's Samples.cs."""

import re

import pytest

from tests.support.till import PATIENT, at, on_runtime, values

SHOWN = {
    "numbers": "Count = 3 [1, 2, 3]",
    "grid": "Count = 4 [1, 2, 3, 4]",
    "many": "Count = 500 [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …]",
    "empty": "Count = 0",
    "ages": 'Count = 2 {"a": 1, "c": 3}',
    "tags": 'Count = 2 ["x", "y"]',
    "queue": "Count = 3 [2, 3, 4]",
    "pile": "Count = 2 [2, 1]",
    "pair": '(1, "one")',
    "item": 'Item { Name = "tea", Price = 2.5 }',
    "items": 'Count = 1 [Item { Name = "tea", Price = 2.5 }]',
    "shape": "{ Width = 2 }",
    "label": "Box<int>.Label { Text = 3 }",
    "some": "5",
    "none": "null",
    "boxed": "42",
    "when": "2024-02-29T13:05:09Z",
    "maybeWhen": "2024-02-29T13:05:09Z",
    "offset": "2024-02-29T13:05:09+02:00",
    "span": "1.02:03:04.5",
    "id": "f1234567-89ab-cdef-8123-456789abcdef",
    "missing": "null",
    "essay": f'"{"é" * 200}"… (length 5000)',
    "letter": "'x'",
    "extras": "Bag | Receipt",
    "customer": 'Customer { Friend = null, Name = "Zoë", Seen = 2024-02-29T13:05:09Z, id = 7 }',
    "problem": "FormatException: kept",
}
ANSWERS = {
    "word.Length": "5",
    "numbers.Length": "3",
    "word.ToUpper().Length": "5",
    "word[1]": "'é'",
    "missing == null": "true",
    'missing == ""': "false",
    "customer != null": "true",
    "customer.Friend is not null": "false",
    "customer.Friend?.Name.Length ?? -1": "-1",
    "missing != null && missing.Length > 0": "false",
    "status == Status.Paid": "true",
    "status != Till.Status.Open": "true",
    "status > Status.Paid": "false",
    "(extras & Extras.Bag) == Extras.Bag": "true",
    "extras.HasFlag(Extras.Receipt)": "true",
    "some.Value + 1": "6",
    "none + 1": "null",
    "none.HasValue": "false",
    "maybeWhen.Value.Year": "2024",
    "next(1)": "2",
    "Math.Max(word.Length, 2)": "5",
    "string.IsNullOrEmpty(missing)": "true",
    "nameof(word)": '"word"',
    'some > 1 ? word + some : "no"': '"héllo5"',
    "ratio > 0.3": "true",
    "1 + 2 * 3 - 4": "3",
    "items[0].Price * 2": "5.0",
    'ages["c"]': "3",
    "grid[1, 0]": "3",
    "many.Count()": "500",
    "when < DateTime.Now": "true",
    "letter == 'x'": "true",
    "problem": "FormatException: kept",
    "problem.GetBaseException()": "FormatException: kept",
    'word.Replace("é", "a b").ToUpper()': '"HA BLLO"',
}
THROWS = {
    "customer.Broken": "System.InvalidOperationException",
    "many[900]": "System.ArgumentOutOfRangeException",
    "numbers[3]": "System.IndexOutOfRangeException",
    'ages["gone"]': "System.Collections.Generic.KeyNotFoundException",
    'int.Parse("x") + 1': "System.FormatException",
    "customer.Friend.Name": "System.NullReferenceException",
    "none.Value": "System.InvalidOperationException",
    "1 / many[0]": "System.DivideByZeroException",
}
FAILURES = ("wrd", "customer.Nme", "word.Nothing()", "word - 1", "when + item")


@pytest.fixture
def report(launch):
    return launch("values", at("values"))


def _evaluated(debugger, expression):
    reply = debugger.call("evaluate", expression=expression)
    return reply.get("data", {}).get("value", reply)


@pytest.mark.parametrize("major", [10, 8])
def test_values_show_their_contents_without_running_a_getter(debugger, launch, major):
    shown = values(launch("values", at("values"), **on_runtime(major)))
    expected = dict(SHOWN)
    if major == 8:  # There netcoredbg would give year 1 for a nullable that a getter returned.
        expected["customer"] = SHOWN["customer"].replace(SHOWN["when"], "<some DateTime>")
    assert _evaluated(debugger, "customer.Seen") == SHOWN["when"]
    assert {name: shown[name] for name in SHOWN} == expected
    assert _evaluated(debugger, "customer.Seen != null && maybeWhen.Value.Year == 2024") == "true"
    assert _evaluated(debugger, "Customer.GetterRuns") == "0"


def test_expressions(debugger, report):
    assert {each: _evaluated(debugger, each) for each in ANSWERS} == ANSWERS
    assert {each: debugger.data("evaluate", expression=each)["threw"]["type"] for each in THROWS} == THROWS
    for expression in FAILURES:
        assert not re.search(
            "0x8|8[0-9a-f]{7}", debugger.error("evaluate", "EvaluationFailed", expression=expression)["message"]
        )


def test_a_method_in_an_expression_runs_once(debugger, report):
    expressions = [
        "customer.Visit() + 0",
        "Math.Max(customer.Visit(), 0)",
        "customer.Visit().ToString().Length + 2",
        "many[customer.Visit()]",
        "Customer.GetterRuns + 1",
    ]
    assert [_evaluated(debugger, each) for each in expressions] == ["1", "2", "3", "4", "5"]


def test_variables_pages_and_runs_getters_only_when_asked(debugger, report):
    references = {each["name"]: each["variablesReference"] for each in report["locals"]}
    page = debugger.data("variables", variablesReference=references["many"], start=498, count=50)
    assert (values(page), page["total"], page["nextStart"]) == ({"[498]": "498", "[499]": "499"}, 500, None)
    assert debugger.data("variables", variablesReference=references["many"])["nextStart"] == 50
    assert values(debugger.data("variables", variablesReference=references["ages"], start=1)) == {'["c"]': "3"}
    assert values(debugger.data("variables", count=1)) == {"numbers": SHOWN["numbers"]}
    customer = {"variablesReference": references["customer"]}
    assert values(debugger.data("variables", **customer))["Title"] == "<getter not run>"
    assert values(debugger.data("variables", **customer, runGetters=True))["Title"] == '"run 1"'


def test_set_variable_changes_what_the_program_does(debugger, report):
    changes = {"word": '"néw"', "some": 8, "customer.Name": 'word + "!"', "many[0]": 9, "numbers[1]": "some.Value - 1"}
    for name, value in {**changes, "status": "Status.Refunded", "missing": '"found"'}.items():
        debugger.data("set_variable", name=name, value=value)
    assert values(debugger.data("status"))["word"] == '"néw"'
    assert (
        "cannot be set" in debugger.error("set_variable", "EvaluationFailed", name="letter", value='"text"')["message"]
    )
    assert debugger.data("continue", timeoutMs=PATIENT)["output"] == "néw 8 néw! 9 7 Refunded found"
