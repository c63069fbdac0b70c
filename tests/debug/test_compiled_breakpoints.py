"""Live: breakpoints that are built into the program. One build holds them all, and each test runs a scene of it."""

import pytest

from tests.support.builds import build, built_dll, copy_fixture
from tests.support.client import connect
from tests.support.dotnet import dotnet_environment, run_dotnet
from tests.support.till import PATIENT, assert_stopped_at, at, values

BUILDING = {"CLRSCOPE_BUILD_WAIT_SECONDS": 600}
LOGGED = {
    "top level": "scene",
    "statement": "n",
    "if": "n",
    "else if": "n",
    "else": "n",
    "one line": "i",
    "while": "left",
    "do": "left",
    "case": "left",
    "defined": "left",
    "span": "word",
    "constructor": "start",
    "property": "size",
    "setter": "value",
    "expression body": "n",
    "void body": "n",
    "async body": "n",
    "lambda": "x",
    "void lambda": "x",
    "in a string": "x",
    "guarded arm": "n",
    "arm": "s",
    "last arm": "thing",
    "local function": "k + total",
    "async": "round",
    "iterator": "i",
}
"""For each kind of place, the expression whose value the program prints there."""
REFUSED = {"field": "has no statement", "undefined": "left out of this build by #if", "end": "a return would skip"}
TEXT = 'a "quote", \\n, */ // {{braces}} $"'


def compiled(marker, fixture="Probed", **options):
    return at(marker, fixture, compiled=True, **options)


BREAKPOINTS = {
    **{name: compiled(name, logMessage=f"LOG {name} {{{value}}}") for name, value in LOGGED.items()},
    "library": compiled("library", "Probed.Core", logMessage="LOG library {net}"),
    "symbol": {"symbol": "Tax.Round", "compiled": True, "logMessage": "LOG symbol {cents}"},
    **{name: compiled(name, logMessage="LOG") for name in REFUSED},
    "pass": compiled("pass", condition="pass is > 0 and var p && p % 2 == 1", hitCount=499_999),
    "next pass": compiled("next pass", logMessage="pass {pass}"),
    "total": compiled("total", logMessage=TEXT + " {total:N0} {new[] { 1, 2 }} {1 / (count - count)}"),
    "item": compiled("item", logMessage="item {worker} {item}"),
    "worker": compiled("worker"),
    "order": compiled("order", condition="!IsLarge(order) && order.Customer.Length == 2"),
    "price": compiled("price", condition="order.Id == 1"),
    "band": compiled("band", condition="high > 0"),
    "sum": compiled("sum", condition="each.Id == 2"),
}
IDS = {name: number for number, name in enumerate(BREAKPOINTS, 1)}


def files_of(project):
    folders = (project, project.with_name("Probed.Core"))
    return {path: path.stat().st_mtime_ns for folder in folders for path in (folder, *folder.rglob("*"))}


class Probed:
    def __init__(self, server, major):
        self.server, self.major, self.project = server, major, build("Probed", major=major)
        self.files = files_of(self.project)
        server.data("launch", program=self.project, breakpoints=list(BREAKPOINTS.values()), timeoutMs=0)

    def run(self, scene):
        self.server.data("restart", timeoutMs=0)
        return self.go("continue", input=scene)

    def go(self, tool, **arguments):
        return self.server.data(tool, timeoutMs=PATIENT, **arguments)

    def state(self, name):
        return next(each for each in self.server.data("list_breakpoints")["breakpoints"] if each["id"] == IDS[name])

    def log(self, name):
        page = self.server.data("output", breakpointId=IDS[name], lines=10_000)
        lines = page["lines"]
        while page["firstLine"] > 1:
            page = self.server.data("output", breakpointId=IDS[name], lines=10_000, before=page["firstLine"])
            lines = page["lines"] + lines
        return lines


@pytest.fixture(scope="module", params=[8, 10])
def probed(request, netcoredbg, isolated_environment):
    with connect(env=dotnet_environment(request.param) | BUILDING) as server:
        yield Probed(server, request.param)


@pytest.fixture
def own_probed(netcoredbg, isolated_environment):
    """For a test that changes the breakpoints."""
    with connect(env=dotnet_environment(10) | BUILDING) as server:
        yield Probed(server, 10)


def assert_hit(report, marker):
    assert_stopped_at(report, marker, "Probed")
    assert (report["reason"], report["hitBreakpointIds"]) == ("breakpoint", [IDS[marker]])
    assert f"// @{marker}" in next(line for line in report["source"] if line.startswith(">"))
    assert not any("ClrScope" in frame["function"] for frame in report["stack"])
    assert "notes" not in report


def test_each_kind_of_place_logs_what_the_program_prints_and_changes_nothing(probed):
    dll = built_dll("Probed", major=probed.major)
    ordinary = run_dotnet(dll, "places", major=probed.major, cwd=probed.project).stdout.splitlines()
    report = probed.run("places")
    lines = report["output"].splitlines()
    assert (report["exitCode"], [line for line in lines if not line.startswith("LOG")]) == (0, ordinary)
    markers = sorted([*LOGGED, "library", "symbol"], key=len, reverse=True)
    marked = {line: marker for line in ordinary for marker in reversed(markers) if line.startswith(f"{marker} ")}
    assert set(marked.values()) == set(markers)
    assert lines == [each for line in ordinary for each in ([f"LOG {line}", line] if line in marked else [line])]
    assert files_of(probed.project) == probed.files


def test_a_place_that_cannot_take_a_probe_says_why(probed):
    for name, reason in REFUSED.items():
        state = probed.state(name)
        assert not state["verified"]
        assert reason in state["message"]


def test_a_hot_loop_stops_on_the_right_pass_and_its_flood_keeps_both_ends(probed):
    report = probed.run("loop")
    assert_hit(report, "pass")
    assert values(report)["pass"] == "999997"
    assert values(probed.go("continue"))["pass"] == "999999"
    last = probed.go("continue")
    assert (probed.state("pass")["passes"], probed.state("pass")["hits"]) == (1_000_000, 500_000)
    assert last["output"].splitlines()[-1].startswith(("total 499999500000", TEXT[:9]))
    assert "logged 1,000,000 lines" in probed.state("next pass")["message"]
    gap = f"… 996,000 lines logged at Loops.cs:{at('next pass', 'Probed')['line']} are left out …"
    ends = [[f"pass {each}" for each in part] for part in (range(2_000), range(998_000, 1_000_000))]
    assert probed.log("next pass") == [*ends[0], gap, *ends[1]]
    failure = "<System.DivideByZeroException: Attempted to divide by zero.>"
    assert probed.log("total") == [f'a "quote", \\n, */ // {{braces}} $" 499,999,500,000 [1, 2] {failure}']


def test_threads_log_whole_lines_and_each_stops_once(probed):
    workers, report = [], probed.run("threads")
    while report["state"] == "stopped":
        assert_hit(report, "worker")
        workers.append(values(report)["worker"])
        report = probed.go("continue")
    assert sorted(workers) == ["0", "1", "2", "3"]
    lines = probed.log("item")
    assert len(lines) == 2_000
    for worker in range(4):
        assert [each for each in lines if each.startswith(f"item {worker} ")] == [
            f"item {worker} {n}" for n in range(500)
        ]


def test_steps_evaluate_and_other_breakpoints_work_around_probes(probed):
    def step(tool, marker):
        report = probed.go(tool)
        assert_stopped_at(report, marker, "Probed")
        return report

    server = probed.server
    assert_hit(probed.run("stops"), "price")
    assert server.data("evaluate", expression="Price(order)")["value"] == "10"
    assert probed.state("price")["passes"] == 1, "an evaluation is no pass"
    others = [{"exception": "NullReferenceException"}, at("is large", "Probed"), at("before order", "Probed")]
    others = [server.data("set_breakpoint", **each)["id"] for each in others]
    step("step_over", "priced")
    step("step_out", "order")
    # The next condition calls a method that has a breakpoint, and then throws.
    step("continue", "before order")
    assert values(step("step_over", "order"))["order"].startswith("Order { Id = 2")
    step("step_into", "price")
    step("continue", "before order")
    for each in others:
        server.data("remove_breakpoint", id=each)
    assert_hit(probed.go("step_over"), "order")
    assert "threw on 1 of its passes" in probed.state("order")["message"]
    assert "System.NullReferenceException" in probed.state("order")["message"]
    assert values(step("step_over", "after order"))["price"] == "30"
    report = probed.go("continue")
    assert_hit(report, "band")
    assert values(report)["high"] == "30"
    step("step_out", "after order")
    report = probed.go("continue")
    assert_hit(report, "sum")
    assert values(report)["each"].startswith("Order { Id = 2")
    assert probed.go("continue")["output"] == "6"


def test_an_ordinary_condition_counts_its_passes_and_restart_compiles_it(own_probed):
    probed = own_probed
    server, wanted = probed.server, at("item", "Probed", condition="worker == 2 && item == 499")
    server.data("remove_breakpoint", id=IDS["worker"])
    server.data("set_breakpoint", **at("item", "Probed", condition="item < 0"))
    server.data("restart", timeoutMs=0)
    report = server.data("continue", input="threads", timeoutMs=0)
    while "notes" not in report and report["state"] == "running":
        report = server.data("status", timeoutMs=500)
    assert "compiled: true" in report["notes"][0]
    assert (probed.state("item")["passes"] >= 100, probed.state("item")["hits"]) == (True, 0)

    state = server.data("set_breakpoint", **{**wanted, "condition": "itme == 1"}, compiled=True)
    assert (state["verified"], "restart applies it" in state["message"]) == (False, True)
    message = server.error("restart", "UnsupportedExpression")["message"]
    assert f"condition 'itme == 1' at Loops.cs:{wanted['line']} does not compile. CS0103" in message
    server.data("set_breakpoint", **wanted, compiled=True)
    tree = server.data("set_breakpoint", **compiled("tree", condition="x > 0"))
    assert "becomes an expression tree" in server.error("restart", "InvalidArgument")["message"]
    server.data("remove_breakpoint", id=tree["id"])
    report = probed.run("threads")
    assert_hit(report, "item")
    assert values(report)["item"] == "499"


def test_a_test_logs_with_no_debugger_and_its_build_is_reused_until_an_edit(tmp_path):
    project, temporary = copy_fixture("Checks", tmp_path / "solution"), tmp_path / "temp"
    temporary.mkdir()
    sources = set(project.parent.rglob("*"))
    env = BUILDING | {"CLRSCOPE_NETCOREDBG": tmp_path / "none"} | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary)

    def run_folders():
        return list(temporary.glob("clrscope-*/run"))

    with connect(env=env) as server:
        breakpoints = [compiled("assertion", "Checks", logMessage="gross={gross}")]
        report = server.data("launch", program=project, test="AddsTax", breakpoints=breakpoints, timeoutMs=PATIENT)
        assert ("gross=105" in report["output"].splitlines(), report["tests"]["failed"]) == (True, 1)
        [first] = run_folders()
        server.data("restart", timeoutMs=0)
        assert run_folders() == [first]
        source = project / "PriceTests.cs"
        source.write_text(source.read_text().replace("WithTax(100)", "WithTax(200)"))
        assert "gross=210" in server.data("restart", timeoutMs=PATIENT)["output"].splitlines()
        assert (len(run_folders()), first.exists()) == (1, False)
        server.data("terminate")
        assert not run_folders()
    assert not list(temporary.glob("clrscope-*"))
    assert set(project.parent.rglob("*")) == sources


def test_what_no_build_could_mend_is_refused_at_once(debugger):
    debugger.error("set_breakpoint", "InvalidArgument", exception="all", compiled=True)
    for condition in ("await Task.FromResult(true)", "pass > 1) { Environment.Exit(1); } if (true", '"open'):
        debugger.error("set_breakpoint", "UnsupportedExpression", **compiled("pass", condition=condition))
