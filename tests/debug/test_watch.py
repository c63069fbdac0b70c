"""launch_watch with the real dotnet watch and the real adapter."""

import socket

import psutil
import pytest

from tests.support.builds import copy_fixture
from tests.support.client import connect
from tests.support.dotnet import dotnet_environment
from tests.support.till import BUILD, assert_gone, assert_stopped_at, at, edit, values


@pytest.fixture
def project(tmp_path):
    return copy_fixture("Watched", tmp_path / "mein Büro")


def family_of(report):
    watcher = psutil.Process(report["watch"]["watcherProcessId"])
    return [watcher, *watcher.children(recursive=True)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.parametrize("major", [8, 10])
def test_three_edits_in_a_row(netcoredbg, project, major):
    source, port = project / "Program.cs", free_port()

    def assert_serves(report, edition, starts):
        """From before Main's first line to after it has taken the port."""
        assert_stopped_at(report, "start", "Watched")
        assert (report["watch"]["starts"], report["watch"]["reconnecting"]) == (starts, False)
        assert "buildErrors" not in report["watch"]
        report = session.data("continue", timeoutMs=BUILD)
        assert_stopped_at(report, "serving", "Watched")
        assert values(report)["edition"] == f'"{edition}"'
        socket.create_connection(("127.0.0.1", port)).close()
        assert report["watch"]["appProcessId"] == report["processId"]
        return psutil.Process(report["processId"])

    with connect(env=dotnet_environment(major)) as session:
        breakpoints = [at("start", "Watched"), at("serving", "Watched", condition="edition.Length > 0")]
        arguments = {"args": ["--", "serve", str(port)], "breakpoints": breakpoints, "timeoutMs": BUILD}
        first = assert_serves(session.data("launch_watch", projectPath=project, **arguments), "first", 1)
        assert f"net{major}.0" in first.exe()

        edit(source, '"first"', '"second"')  # While it is stopped.
        second = assert_serves(session.data("status", timeoutMs=BUILD), "second", 2)
        assert_gone([first])

        assert session.data("continue", timeoutMs=0)["state"] == "running"
        edit(source, '"second"', "unknown")  # While it runs.
        report = session.data("status", timeoutMs=BUILD)
        assert (report["state"], report["watch"]["phase"]) == ("exited", "buildFailed")
        [error] = report["watch"]["buildErrors"]
        assert f"Program.cs({at('start', 'Watched')['line']},15): error CS0103" in error
        assert report["watch"]["appProcessId"] is None
        assert_gone([second])

        edit(source, "unknown", '"third"')
        report = session.data("status", timeoutMs=BUILD)
        assert_serves(report, "third", 3)

        family = family_of(report)
        assert session.data("stop_watch")["outcome"] == "terminated"
        assert_gone(family)
        assert session.data("list_sessions")["sessions"] == []


def test_a_broken_start_a_profile_a_restart_and_the_end_of_the_server(netcoredbg, project):
    edit(project / "Program.cs", '"first"', "unknown")
    with connect() as session:
        report = session.data("launch_watch", projectPath=project, launchProfile="French", timeoutMs=BUILD)
        assert (report["sessionId"], report["watch"]["phase"]) == ("watched", "buildFailed")

        edit(project / "Program.cs", "unknown", '"mended"')
        report = session.data("status", timeoutMs=BUILD)
        assert (report["state"], report["watch"]["phase"]) == ("exited", "waitingForEdit")
        assert "Bonjour from the mended edition" in report["output"]
        assert "clrscope-" not in report["output"]

        earlier = family_of(report)
        session.data("set_breakpoint", **at("start", "Watched"))
        report = session.data("restart", timeoutMs=BUILD)
        assert_stopped_at(report, "start", "Watched")
        assert_gone(earlier)
        family = family_of(report)
    assert_gone(family)


def test_a_server_after_an_edit_above_its_breakpoint_and_a_watcher_that_dies(debugger, project):
    serving = at("serving", "Watched", logMessage="edition={edition}")
    arguments = {"args": ["--", "serve", "0"], "breakpoints": [at("start", "Watched"), serving], "timeoutMs": BUILD}
    report = debugger.data("launch_watch", projectPath=project, **arguments)
    debugger.data("remove_breakpoint", id=report["hitBreakpointIds"][0])
    debugger.data("continue", timeoutMs=0)
    edit(project / "Program.cs", 'var edition = "first"', '// Two\n// lines\nvar edition = "second"')
    report = debugger.data("status", timeoutMs=BUILD)  # Nothing will stop it, so this must not wait for a stop.
    assert (report["state"], report["watch"]["phase"], report["watch"]["starts"]) == ("running", "attached", 2)
    [moved] = debugger.data("list_breakpoints")["breakpoints"]
    assert (moved["line"], moved["verified"]) == (serving["line"] + 2, True)
    assert f"from {serving['line']} to {moved['line']}" in report["notes"][0]

    family = family_of(report)
    family[0].kill()
    report = debugger.data("status", timeoutMs=BUILD)
    assert (report["state"], report["watch"]["phase"]) == ("exited", "ended")
    assert "restart" in report["watch"]["problem"]
    assert_gone(family)


def test_what_is_refused_before_anything_starts(server, project, shop):
    server.error("launch_watch", "ProgramNotFound", projectPath=project / "Other.csproj")
    server.error("launch_watch", "InvalidProgram", projectPath=shop)
    server.error("launch_watch", "LaunchProfileNotFound", projectPath=project, launchProfile="german")
    server.error("launch_watch", "InvalidArgument", projectPath=project, args=["--quiet"])
    server.error("stop_watch", "SessionNotFound", sessionId="watched")


def test_a_project_that_cannot_run(debugger, project):
    edit(project / "Watched.csproj", ">Exe<", ">Library<")
    assert "library" in debugger.error("launch_watch", "InvalidProgram", projectPath=project)["message"]
    edit(project / "Watched.csproj", "</Project>", "")
    assert "MSB4025" in debugger.error("launch_watch", "BuildFailed", projectPath=project)["message"]


def test_stop_watch_leaves_another_kind_of_session_alone(debugger, launch):
    launch("basics", stopAtEntry=True)
    debugger.error("stop_watch", "InvalidArgument")
    assert debugger.data("status")["state"] == "stopped"
