"""What is refused before any adapter is needed."""

import os
import subprocess
import sys

import pytest

from tests.support.builds import copy_fixture
from tests.support.client import connect
from tests.support.till import ticking


def test_launch_checks_what_netcoredbg_does_not(server, till, shop, tmp_path):
    missing = server.error("launch", "ProgramNotFound", program=till.with_name("Til.dll"))
    assert str(till) in missing["recommendedParams"]["similarFiles"]
    server.error("launch", "ProgramNotFound", program=tmp_path)
    server.error("launch", "InvalidProgram", program=shop)
    server.error("launch", "InvalidProgram", program=sys.executable)
    (tmp_path / "Text.dll").write_text("text")
    server.error("launch", "InvalidAssembly", program=tmp_path / "Text.dll")
    for bad in ({"cwd": tmp_path / "none"}, {"args": ["a\0"]}, {"env": {"A=B": "c"}}, {"breakpoints": [{"line": 3}]}):
        server.error("launch", "InvalidArgument", program=till, **bad)
    unknown = server.error("launch", "LaunchProfileNotFound", program=till, launchProfile="IIS Express")
    assert unknown["recommendedParams"]["candidates"] == ["Night shift"]
    assert server.data("list_sessions")["sessions"] == []


@pytest.mark.parametrize("content", ['{"profiles": {', '{"profiles": []}'])
def test_damaged_launch_settings_are_to_be_repaired(server, tmp_path, content):
    project = copy_fixture("Watched", tmp_path)
    (project / "Properties" / "launchSettings.json").write_text(content)
    error = server.error("launch_watch", "LaunchProfileNotFound", projectPath=project, launchProfile="any")
    assert "launchSettings.json" in error["message"]
    assert "Repair" in error["suggestion"]


@pytest.mark.parametrize(
    "target", [{}, {"file": "A.cs"}, {"symbol": "A.B", "line": 1}, {"symbol": "A", "exception": "all"}]
)
def test_a_breakpoint_takes_one_target(server, target):
    server.error("set_breakpoint", "InvalidArgument", **target)


def test_a_condition_that_can_never_work_is_refused_at_once(server):
    server.error("set_breakpoint", "UnsupportedExpression", symbol="A.B", condition="total = 3")
    server.error("set_breakpoint", "UnsupportedExpression", symbol="A.B", logMessage="{total +}")
    assert server.data("list_breakpoints")["breakpoints"] == []


def test_attach_says_why_a_process_does_not_fit(server, till):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert "not a .NET process" in server.error("attach", "ProcessNotFound", processId=other.pid)["message"]
        other.communicate(b"\n")
    assert "does not exist" in server.error("attach", "ProcessNotFound", processId=other.pid)["message"]
    server.error("attach", "InvalidArgument")
    with ticking(till, os.environ) as process:
        listed = server.error("attach", "ProcessNotFound", processName="Tilt")["recommendedParams"]["processes"]
        assert {"processId": process.pid, "name": "Till", "assembly": str(till)} in listed


def test_without_an_adapter_launch_explains_and_inspection_works(till, tmp_path):
    with connect(env={"CLRSCOPE_NETCOREDBG": tmp_path / "none"}) as session:
        session.error("launch", "DebuggerNotFound", program=till)
        session.error("continue", "SessionNotFound")
        assert session.data("get_type_info", assemblyPath=till, typeName="Checkout")
