"""Live: where breakpoints bind, when they stop, and why they do not bind."""

import shutil
from pathlib import Path

import pytest

from tests.support.builds import build, built_dll
from tests.support.till import PATIENT, assert_stopped_at, at, values


def test_condition_hit_count_and_log_message(debugger, launch):
    logging = {**at("pass"), "line": at("pass")["line"] - 1, "logMessage": "{{i}}={i} total={total} {nothing}"}
    report = launch("loop", logging, at("pass", condition="label != null && label.Length > 1", hitCount=2))
    assert values(report)["i"] == "3"
    assert [line.partition(" <")[0] for line in report["output"].split("\n")] == [
        "{i}=1 total=0",
        "{i}=2 total=1",
        "{i}=3 total=3",
    ]
    assert "'nothing' does not exist" in report["output"]
    assert values(debugger.data("continue", timeoutMs=PATIENT))["i"] == "5"
    assert [each["hits"] for each in debugger.data("list_breakpoints")["breakpoints"]] == [5, 3]


@pytest.mark.parametrize(("condition", "cause"), [("totl > 1", "totl"), ("total", "'int' to 'bool'")])
def test_a_broken_condition_stops_and_says_so(launch, condition, cause):
    report = launch("loop", at("pass", condition=condition))
    assert values(report)["i"] == "1"
    assert cause in report["notes"][0]


def test_a_step_survives_breakpoints_that_do_not_stop(debugger, launch):
    logs = [at("call", logMessage="before"), at("double", logMessage="inside"), at("print", logMessage="after")]
    launch("basket", at("add"), *logs)
    first = debugger.data("step_over", timeoutMs=PATIENT)
    second = debugger.data("step_over", timeoutMs=PATIENT)
    assert_stopped_at(first, "call")
    assert_stopped_at(second, "print")
    assert (first["reason"], second["reason"]) == ("step", "step")
    end = debugger.data("continue", timeoutMs=PATIENT)
    assert [each["output"] for each in (first, second, end)] == ["before", "inside\nafter", "total 6"]


def test_a_step_over_await_survives_a_false_condition(debugger, launch):
    launch("async", at("await"), at("resumed", condition="fee < 0"))
    assert_stopped_at(debugger.data("step_over", timeoutMs=PATIENT), "resumed")


def test_pause_wins_over_a_busy_log_breakpoint(debugger, launch):
    launch("tick", at("tick", logMessage="{ticks}"), at("sleep"))
    debugger.data("remove_breakpoint", **at("sleep"))
    for _ in range(5):
        debugger.data("continue", timeoutMs=50)
        assert debugger.data("pause", timeoutMs=PATIENT)["reason"] == "pause"


@pytest.mark.parametrize(
    ("symbol", "marker", "function"),
    [
        ("Checkout.Lane.set", "lane", "Till.Checkout.Lane.set"),
        ("Till.Checkout.get_Lane", "lane", "Till.Checkout.Lane.get"),
        ("Checkout.Round(decimal)", "round-decimal", "Till.Checkout.Round"),
        ("Round", "round-int", "Till.Checkout.Round"),
    ],
)
def test_symbols(launch, symbol, marker, function):
    report = launch("members", {"symbol": symbol})
    assert_stopped_at(report, marker)
    assert report["location"]["function"] == function


def test_any_spelling_of_a_file_binds_and_a_slide_is_reported(debugger, launch):
    launch("basket", stopAtEntry=True)
    source = build("Till") / "Program.cs"
    for file in (
        source,
        "Till/Program.cs",
        "program.cs",
        source.parent / "bin" / ".." / source.name,
        "Till\\Program.cs",
    ):
        made = debugger.data("set_breakpoint", file=file, line=at("comment")["line"])
        assert (made["verified"], made["file"]) == (True, str(source)), made
        assert (made["line"], made["requestedLine"]) == (at("add")["line"], at("comment")["line"])
    assert len(debugger.data("continue", timeoutMs=PATIENT)["hitBreakpointIds"]) == 5
    assert debugger.data("remove_breakpoint", **at("add"))["removedIds"]
    debugger.error("remove_breakpoint", "BreakpointNotFound", id=999_999)


def test_those_that_cannot_bind_say_why(debugger, launch):
    launch("members", stopAtEntry=True)
    for target, cause in [
        (at("end"), "has no code at or after"),
        (at("hidden"), "[DebuggerStepThrough]"),
        ({"file": "Chekout.cs", "line": 11}, "Checkout.cs"),
        ({"file": build("Till.Api") / "Program.cs", "line": 35}, "not among the source files"),
        ({"symbol": "Checkout.PayAsnc"}, "Candidates: PayAsync"),
        ({"symbol": "Chekout.PayAsync"}, "Candidates: Checkout"),
        ({"symbol": "Checkout.Round(long)"}, "No overload"),
    ]:
        made = debugger.data("set_breakpoint", **target)
        assert not made["verified"], made
        assert cause in made["message"]
    assert "No loaded module" in debugger.data("set_breakpoint", exception="FormatExeption")["message"]
    end = debugger.data("continue", timeoutMs=PATIENT)
    assert (end["state"], len(end["breakpoints"])) == ("exited", 8)


@pytest.mark.parametrize(
    ("pdb", "cause"),
    [(None, "There is no Till.pdb"), (b"Microsoft C/C++ MSF 7.00\r\n", "Windows PDB"), ("other", "another build")],
)
def test_a_missing_or_wrong_pdb_is_named(launch, till, tmp_path, pdb, cause):
    copy = Path(shutil.copytree(till.parent, tmp_path / "copy"))
    (copy / "Till.pdb").unlink()
    if pdb:
        other = built_dll("Till.Api").with_suffix(".pdb")
        (copy / "Till.pdb").write_bytes(other.read_bytes() if pdb == "other" else pdb)
    report = launch("basket", at("add"), {"symbol": "Program.Twice"}, program=copy / till.name)
    assert report["state"] == "exited"
    assert [cause in each["message"] for each in report["breakpoints"]] == [True, True]


def test_release_build(debugger, launch):
    report = launch("basket", at("call"), program=built_dll("Till", "Release"))
    assert_stopped_at(report, "call")
    assert values(report)["total"] == "3"
    assert "Release build" not in report["output"]


@pytest.fixture(scope="module")
def mapped():
    """Built with PathMap, and with its PDB embedded."""
    return built_dll("Till", DebugType="embedded", MapPaths="true")


@pytest.mark.parametrize("is_absolute", [True, False])
def test_path_map_and_embedded_pdb(launch, mapped, is_absolute):
    source = mapped.parents[3] / "Program.cs"
    assert not mapped.with_suffix(".pdb").exists()
    assert str(source.parent).encode() not in mapped.read_bytes()
    report = launch("basket", {**at("double"), "file": source if is_absolute else source.name}, program=mapped)
    assert_stopped_at(report, "double")
    assert {each["file"] for each in report["stack"]} == {str(source)}


def test_a_moved_build_binds_and_an_edited_file_gets_a_warning(launch, mapped, tmp_path):
    folder = Path(shutil.copytree(mapped.parents[3], tmp_path / "a földer" / "Till"))
    with (folder / "Program.cs").open("a") as source:
        source.write("// edited\n")
    program = folder / mapped.relative_to(mapped.parents[3])
    report = launch("basket", {**at("add"), "file": folder / "Program.cs"}, program=program)
    assert report["location"]["file"] == str(folder / "Program.cs")
    assert "has changed since Till.dll was built" in report["breakpoints"][0]["message"]


def test_a_module_that_is_not_loaded_yet(debugger, launch, till, shop, tmp_path):
    copy = Path(shutil.copytree(till.parent, tmp_path / "copy"))
    for suffix in (".dll", ".pdb"):
        shutil.copy(shop.with_suffix(suffix), copy)
    launch("basket", stopAtEntry=True, program=copy / till.name)
    made = debugger.data("set_breakpoint", file="Orders.cs", line=1)
    assert (made["verified"], made["message"]) == (
        False,
        "Shop.dll is not loaded yet. The breakpoint binds when it is.",
    )


def test_breakpoints_wait_for_the_next_session_and_survive_a_restart(debugger, launch):
    made = debugger.data("set_breakpoint", **at("pass", hitCount=2))
    assert (made["sessionId"], made["verified"]) == (None, False)
    debugger.error("launch", "ProgramNotFound", program="nothing.dll")
    first = launch("loop")
    again = debugger.data("restart", timeoutMs=PATIENT)
    assert values(first)["i"] == values(again)["i"] == "2"
    assert (again["sessionId"], again["hitBreakpointIds"]) == (first["sessionId"], [made["id"]])
    assert again["processId"] != first["processId"]


def test_a_breakpoint_set_after_the_exit_applies_to_the_next_launch(debugger, launch):
    assert launch("basket")["state"] == "exited"
    debugger.data("set_breakpoint", **at("double"))
    assert_stopped_at(launch("basket"), "double")
