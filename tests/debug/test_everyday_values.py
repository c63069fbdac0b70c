"""Live: how values read. Numbers are compared with what the program prints, the rest with the fixture's source."""

import pytest

from tests.support.builds import built_dll
from tests.support.till import PATIENT, assert_stopped_at, at, values

ON_BOTH = pytest.mark.parametrize("major", [10, 8])
AGES = 'Count = 2 {"a": 1, "b": 2}'
NAMES = 'Count = 2 {1: "a", 2: "b"}'
SCENES = {
    "Buffers": {
        "span": "Count = 2 [4, 5]",
        "letters": '"world"',
        "stack": "Count = 2 [7, 8]",
        "nothing": "Count = 0",
        **dict.fromkeys(("memory", "segment", "sequence"), "Count = 2 [2, 3]"),
        "slice": '"hello"',
        "stream": "Count = 3 [1, 2, 3]",
        "writer": "Count = 1 [9]",
        "pointer": "<pointer to 3>",
        "own": "OfThisFile { Number = 1 }",
        "inline": "Count = 3 [4, …]",
        "builder": '"first chunk, 16c and the second"',
    },
    "Collections": {
        "keys": 'Count = 2 ["b", "a"]',
        **dict.fromkeys(("numbers", "stack", "pile"), "Count = 2 [2, 1]"),
        **dict.fromkeys(("sorted", "sortedList", "sortedMap"), AGES),
        **dict.fromkeys(("sortedSet", "linked", "list", "line"), "Count = 3 [1, 2, 3]"),
        **dict.fromkeys(("concurrent", "map"), NAMES),
        **dict.fromkeys(("queue", "set", "sortedItems"), "Count = 2 [1, 2]"),
        "bag": "Count = 1 [5]",
        "blocking": "Count = 1 [6]",
        "frozen": 'Count = 1 {1: "a"}',
        "frozenSet": 'Count = 1 ["x"]',
        "priorities": 'Count = 1 [("only", 1)]',
        "group": "Key = 1, Count = 2 [1, 3]",
    },
    "Objects": {
        "document": '{"a": [1, 2], "b": "é"}',
        "element": "[1, 2]",
        "undefined": "undefined",
        "parsed": 'Count = 1 {"a": 1}',
        "built": 'Count = 2 {"n": 1, "list": Count = 2 ["x", true]}',
        "done": "Task { RanToCompletion, Result = 42 }",
        "pending": "Task { WaitingForActivation }",
        "failed": "Task { Faulted, FormatException: bad }",
        "cancelled": "Task { Canceled }",
        "valueTask": "ValueTask { RanToCompletion, Result = 7 }",
        "type": "typeof(System.Collections.Generic.List`1[System.Int32])",
        "lazy": "Lazy { no value yet }",
        "version": "1.2.3",
        "ticket": "number 7 of Zoë, 2 tags",
        "urgent": "number 9 of Zoë, 2 tags",
        "computed": "Computed { Count = 4 }",
        "counter": "{Counter}",
        "boxed": "Crate { Gate = {Random} }",
    },
    "Web": {
        "context": "GET /orders/7?full=1, StatusCode = 201",
        "headers": 'Count = 3 {"Accept": "text/plain", "Host": "shop", "X-Tenant": "acme"}',
        "path": '"/orders/7"',
        "query": 'Count = 1 {"full": "1"}',
        "two": 'Count = 2 ["a", "b"]',
        "mock": "POST /mock, StatusCode = 200",
    },
}


def _children(debugger, listing, name, **options):
    variable = next(each for each in listing.get("locals") or listing["variables"] if each["name"] == name)
    return debugger.data("variables", variablesReference=variable["variablesReference"], **options)


@ON_BOTH
@pytest.mark.parametrize("name", SCENES)
def test_a_report_shows_what_is_inside(debugger, scene, name, major):
    shown = values(scene(name, major=major))
    assert {each: shown[each] for each in SCENES[name]} == SCENES[name]
    if name == "Objects":
        assert debugger.data("continue", timeoutMs=PATIENT)["output"] == "UserCodeRuns=0"


def test_evaluate_runs_what_a_report_may_not(debugger, scene):
    scene("Objects")
    shown = [debugger.data("evaluate", expression=each)["value"] for each in ("query", "endless", "computed")]
    assert shown == ["Count = 2 [20, 30]", "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …]", "run 1 and 8"]
    results = debugger.data("evaluate", expressions=["rune", "(object)rune", "address"])["results"]
    assert [each["value"] for each in results] == ["U+00E9 'é'", "U+00E9 'é'", "IPAddress { 10.0.0.7 }"]
    table = debugger.data("evaluate", expression='new System.Collections.Hashtable { ["k"] = 1 }')
    assert table["value"] == 'Count = 1 [("k", 1)]'
    scene("Buffers")
    assert debugger.data("evaluate", expression="inline")["value"] == "Count = 3 [4, 0, 6]"


@ON_BOTH
def test_numbers_read_as_the_program_prints_them(debugger, scene, major):
    report = scene("Numbers", major=major)
    shown = values(report)
    for name in ("doubles", "floats"):
        shown[name] = " ".join(values(_children(debugger, report, name, count=100)).values())
    printed = dict(line.split("=") for line in debugger.data("output", lines=100)["lines"])
    assert (printed.pop("pointer"), shown["pointer"]) == (str(2**63 - 1), "-1 (low 32 bits)")
    assert {name: shown[name] for name in printed} == printed
    assert shown["point"] == f"Point {{ X = {printed['sum']}, Y = {printed['close']}, Z = null }}"


def test_no_character_is_lost(debugger, scene):
    report = scene("Texts")
    shown = values(report)
    assert (shown["nul"], shown["zero"], shown["halved"]) == (r'"a\0b"', r"'\0'", r'"a\ud83d"')
    assert shown["units"] == r"Count = 3 ['a', '\ud83d', '\ude00']"
    assert values(_children(debugger, report, "held")) == {"[0]": r'"a\0b"'}


def test_a_request_leads_to_its_headers(debugger, scene):
    request = _children(debugger, _children(debugger, scene("Web"), "context"), "Request")
    assert values(request)["RouteValues"] == 'Count = 1 {"id": "7"}'
    assert values(_children(debugger, request, "Headers", start=2)) == {'["X-Tenant"]': '"acme"'}


def _own_frames(debugger):
    return [each["function"] for each in debugger.data("stack_trace", depth=50)["frames"] if each.get("line")]


def test_f_sharp_values_and_frames(debugger, launch):
    report = launch("", at("look", "Values.FSharp"), program=built_dll("Values.FSharp"))
    assert_stopped_at(report, "look", "Values.FSharp")
    assert values(report) == {
        "numbers": "Count = 3 [1, 2, 3]",
        "many": "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, …]",
        "empty": "Count = 0",
        "some": 'Some("x")',
        "none": "None",
        "quick": "ValueSome(4)",
        "failed": 'Error("no")',
        "item": 'Item { Name = "tea", Price = 2.5 }',
        "shapes": "Count = 3 [Circle(1), Box(2, 3), Nothing]",
        "colour": "Green",
        "key": "Id(7)",
        "ages": 'Count = 3 {"a": 1, "b": 2, "c": 3}',
        "tags": "Count = 2 [1, 2]",
    }
    page = _children(debugger, report, "many", start=50, count=2)
    assert (values(page), page["nextStart"]) == ({"[50]": "51", "[51]": "52"}, 52)
    frames = _own_frames(debugger)
    assert not [each for each in frames if "@" in each or "$" in each]
    assert {"Shop.look", "Shop.each", "Shop.work", "Shop.steps", "Shop (top level)"} <= set(frames)


def test_f_sharp_locals(debugger, launch):
    stops = [at(each, "Values.FSharp") for each in ("shadowed", "add", "fetch")]
    shown = values(launch("", *stops, program=built_dll("Values.FSharp")))
    assert (shown["seed"], shown["x"]) == ("1", "2")
    assert shown["name"].startswith("<unavailable: netcoredbg loses it")
    report = debugger.data("continue", timeoutMs=PATIENT)
    assert (values(report), report.get("notes")) == ({"count": "3", "total": "30", "label": '"30"'}, None)
    assert values(debugger.data("continue", timeoutMs=PATIENT)) == {"count": "4", "total": "40"}
    # FSharp.Core throws, and has its symbols embedded.
    report = debugger.data("continue", timeoutMs=PATIENT)
    assert_stopped_at(report, "first", "Values.FSharp")
    assert (values(report)["items"], report["stack"][0]["file"].endswith("list.fs")) == ("Count = 0", True)
    assert "Release build" not in "".join(debugger.data("output")["lines"])


def test_visual_basic_frames_and_locals(debugger, launch):
    launch("", at("show", "Values.Basic"), program=built_dll("Values.Basic"))
    written = ["Shop.Program (lambda)", "Shop.Program.Work", "Shop.Program.Steps", "Shop.Program.Main"]
    assert list(dict.fromkeys(_own_frames(debugger))) == written
    report = debugger.data("continue", **at("add", "Values.Basic"), timeoutMs=PATIENT)
    assert report["location"]["function"] == "Shop.Till.Add"
    assert values(report).keys() == {"this", "count", "label", "total", "shown"}
    assert values(report).items() >= {"this": "Till { rate = 10 }", "count": "3", "total": "31"}.items()
    report = debugger.data("continue", **at("tally", "Values.Basic"), timeoutMs=PATIENT)
    assert values(report).items() >= {"seed": "5", "doubled": "8", "kept": '"kept"', "item": "7"}.items()
