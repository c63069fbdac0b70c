"""explain_stack_trace on real crashes. The right answers are the markers in the fixture's source."""

import json
import re
from pathlib import Path

import pytest

from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.crashes import crash, deployed_without_pdbs, marked, run_to_its_crash

MAIN = ("Program.<top-level statements>", "Task <Main>$(string[] args)", None)
PARSE = ("Crashes.Library.Prices.Parse", "int Parse(string text)", None)
LOAD = ("Crashes.Orders.LoadAsync", "Task<int> LoadAsync(string id)")
TOTAL = ("Crashes.Orders.Total", "int Total(int factor)")
LID = "Crashes.Box<T>.Lid"
FRAMES = {
    "overloads": [
        ("parse", *PARSE),
        ("parse-ref", PARSE[0], "int Parse(string text, ref int count, params int[][] more)", None),
        ("sum", "Crashes.Library.Prices.Sum", "int Sum(List<string> items)", None),
    ],
    "async": [
        ("load-int", LOAD[0], "Task<int> LoadAsync(int id)", None),
        ("async-lambda", *LOAD, "lambda"),
        ("load-string", *LOAD, None),
    ],
    "lambdas": [
        ("scale", *TOTAL, "local function Scale"),
        ("total", *TOTAL, "lambda"),
        ("amounts", "Crashes.Orders.Amounts", "IEnumerable<int> Amounts(Func<int, int> change)", None),
        ("total", *TOTAL, None),
    ],
    "members": [
        ("operator", f"{LID}.operator +", "int operator +(Box<T>.Lid lid, int more)", None),
        (
            "extension",
            "Crashes.LidExtensions.Doubled",
            "extension<T>(Box<T>.Lid lid) { int Doubled { get; } }",
            "get accessor",
        ),
        ("generic", f"{LID}.Pick", "int Pick<U>(T? first, U second)", None),
        ("explicit", f"{LID}.CompareTo", "int IComparable<string>.CompareTo(string? other)", None),
        ("indexer", f"{LID}.this[]", "int this[int index] { get; }", "get accessor"),
        ("constructor", f"{LID}.Lid", "Lid(int size)", None),
    ],
}


@pytest.fixture
def explain(decompiling_server):
    def call(trace, assembly=None, **arguments):
        assembly = assembly or built_dll("Crashes")
        return decompiling_server.data("explain_stack_trace", stackTrace=trace, assemblyPath=assembly, **arguments)

    return call


def user_frames(data):
    return [frame for frame in data["frames"] if frame["isUserCode"]]


def without_lines(trace):
    return re.sub(r" in \S+:line [0-9]+", "", trace)


@pytest.mark.parametrize("configuration", ["Debug", "Release"])
@pytest.mark.parametrize("scenario", FRAMES)
def test_each_user_frame_has_its_name_overload_and_source(explain, scenario, configuration):
    frames = user_frames(explain(crash(scenario, configuration), built_dll("Crashes", configuration)))
    expected = [*FRAMES[scenario], (f"main-{scenario}", *MAIN)]
    assert [(each["name"], each["signature"], each.get("part")) for each in frames] == [row[1:] for row in expected]
    for frame, (marker, *_) in zip(frames, expected, strict=True):
        name, line, statement = marked(marker)
        assert Path(frame["file"]).name == name
        if marker == "main-async":
            continue  # The runtime itself gives another arm's line for an await in a switch expression.
        assert (frame["line"], frame.get("note")) == (line, None)
        assert frame["lines"]["start"] <= line <= frame["lines"]["end"]
        shown = frame["source"]["text"].split("\n")[line - frame["source"]["startLine"]].strip()
        assert frame["statement"] == shown
        assert shown in (statement, statement.partition(" // @")[0])


def test_inner_and_aggregate_exceptions_keep_their_own_frames(explain):
    data = explain(crash("aggregate"))
    assert [(each["type"], each["innerOf"]) for each in data["exceptions"]] == [
        ("System.AggregateException", None),
        ("System.ApplicationException", 0),
        ("System.FormatException", 1),
        ("System.TimeoutException", 0),
    ]
    assert data["exceptions"][3]["message"] == "Too slow."
    expected = [(2, "parse"), (2, "wrapped-try"), (1, "wrapped-throw"), (1, "several-try"), (0, "several-throw")]
    expected += [(0, "main-aggregate"), (3, "direct"), (3, "several-try")]
    assert [(each["exception"], each["line"]) for each in user_frames(data)] == [
        (exception, marked(marker)[1]) for exception, marker in expected
    ]


def test_a_field_initialiser_is_shown_for_the_constructor_that_runs_it(explain):
    frame = user_frames(explain(crash("initialiser")))[1]
    assert (frame["memberName"], frame["line"], frame["statement"]) == (".cctor", *marked("initialiser")[1:])


def test_a_message_of_two_lines_is_not_taken_for_a_frame(explain):
    assert explain(crash("async"))["exceptions"][0]["message"] == "No order 5.\nLook at Orders.Find(id) instead."


def test_without_line_numbers_the_calls_are_found_and_look_alikes_are_listed(explain):
    _, by_reference, ambiguous, main = user_frames(explain(without_lines(crash("overloads"))))
    assert "line" not in by_reference
    assert by_reference["callLines"] == [marked("parse-ref")[1]]
    assert ambiguous["candidates"] == ["int Sum(List<int> items)", "int Sum(List<string> items)"]
    assert "signature" not in ambiguous
    assert main["callLines"] == [marked("main-overloads")[1]]


@pytest.mark.parametrize("scenario", ["async", "lambdas", "members"])
def test_a_deployment_with_no_pdb_gives_decompiled_text(explain, tmp_path, scenario):
    dll = deployed_without_pdbs(tmp_path / "app")
    frames = user_frames(explain(run_to_its_crash(dll, scenario), dll.parent))
    assert [(each["name"], each["signature"], each.get("part")) for each in frames] == [
        *(row[1:] for row in FRAMES[scenario]),
        MAIN,
    ]
    assert {each["source"]["origin"] for each in frames} == {"decompiled"}
    assert all("no Crashes.pdb" in each["note"] for each in frames)
    thrower = {"async": "throw new InvalidOperationException", "lambdas": "amount * factor", "members": "throw new Not"}
    assert thrower[scenario] in frames[0]["source"]["text"]


def test_il_offsets_from_a_deployment_become_lines_with_the_builds_pdb(explain, tmp_path):
    dll = deployed_without_pdbs(tmp_path / "app", "Debug")
    config = dll.with_suffix(".runtimeconfig.json")
    options = json.loads(config.read_text())
    options["runtimeOptions"]["configProperties"]["Switch.System.Diagnostics.StackTrace.ShowILOffsets"] = True
    config.write_text(json.dumps(options))
    trace = run_to_its_crash(dll, "lambdas")
    assert ":line" not in trace
    lines = [each["line"] for each in user_frames(explain(trace))]
    assert lines[:-1] == [marked(marker)[1] for marker, *_ in FRAMES["lambdas"]]


@pytest.mark.parametrize("configuration", ["Debug", "Release"])
def test_a_stack_overflow(explain, configuration):
    trace = crash("overflow", configuration)
    data = explain(trace, built_dll("Crashes", configuration))
    assert data["exceptions"][0]["type"] == "System.StackOverflowException"
    assert data["total"] == trace.count("   at ")
    first, second, *_ = data["frames"]
    assert (first["signature"], first["repeats"]) == ("int Forever(int depth)", int(re.search("[0-9]+", trace)[0]))
    assert (second["name"], second.get("repeats")) == (MAIN[0], None)


def test_a_trace_from_another_build_is_not_passed_off_as_this_ones(explain):
    trace = crash("overloads").replace(f":line {marked('parse')[1]}\n", ":line 999\n").replace("Int32& ", "Int64& ")
    moved, changed, *_ = user_frames(explain(trace))
    assert "another build" in moved["note"]
    assert "statement" not in moved
    assert "another build" in changed["note"]
    assert "source" not in changed


def test_source_is_bounded_and_frames_are_paged(explain, decompiling_server):
    frame = user_frames(explain(crash("inner"), maxLines=2))[1]
    assert frame["source"]["truncated"]
    assert [line.strip() for line in frame["source"]["text"].split("\n")] == ["{", marked("wrapped-try")[2]]
    handle = decompiling_server.data("open_assembly", assemblyPath=built_dll("Crashes"))["handle"]
    paged = decompiling_server.all_pages(
        "explain_stack_trace", "frames", stackTrace=crash("aggregate"), assemblyHandle=handle, maxItems=4
    )
    assert paged == explain(crash("aggregate"))["frames"]


def test_the_wrong_assembly_is_pointed_out(explain, shop):
    data = explain(crash("inner"), shop)
    assert not user_frames(data)
    assert "No frame of this page is in Shop.dll" in data["note"]


def test_names_survive_a_missing_decompiler(tmp_path):
    dll = deployed_without_pdbs(tmp_path / "app")
    with connect(env={"CLRSCOPE_DECOMPILER": tmp_path / "none.dll"}) as session:
        frame = user_frames(session.data("explain_stack_trace", stackTrace=crash("inner"), assemblyPath=dll))[0]
    assert frame["signature"] == PARSE[1]
    assert "source" not in frame
    assert "CLRSCOPE_DECOMPILER" in frame["note"]


@pytest.mark.parametrize(
    "text",
    [
        "It broke at 10:42 (twice).",
        "System.TimeoutException: Too slow.",
        "    var total = orders.Sum(x);\n    return Math.Abs(total)",
        "java.lang.NullPointerException\n\tat com.shop.Order.add(Order.java:12)",
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    os.stat(name)',
    ],
)
def test_text_with_no_trace_is_an_error(server, text):
    server.error("explain_stack_trace", "NoStackTrace", stackTrace=text, assemblyPath=built_dll("Crashes"))


def test_a_folder_with_no_assemblies(server, tmp_path):
    server.error("explain_stack_trace", "AssemblyNotFound", stackTrace=crash("inner"), assemblyPath=tmp_path)
