"""Live: a launched program gets exactly what it was given, and all that it prints comes back."""

import json
import os
import shutil

import psutil
import pytest

from tests.support.builds import built_dll
from tests.support.dotnet import dotnet_root
from tests.support.till import PATIENT, apphost_of, assert_gone, assert_stopped_at, at, ticking, values

both_runtimes = pytest.mark.parametrize("major", [8, 10])


@pytest.fixture
def parrot(debugger):
    def run(*args, major=10, env=(), **options):
        options = {"program": apphost_of(built_dll("Parrot", major=major)), "timeoutMs": PATIENT, **options}
        return debugger.data("launch", args=args, env={"DOTNET_ROOT": dotnet_root(major), **dict(env)}, **options)

    return run


@both_runtimes
def test_arguments_folder_and_output_arrive_exactly_whatever_the_code_page(parrot, tmp_path, major):
    args = ["C:\\my files\\", "\\\\host\\share", 'a\\"b', "", " ", "$HOME %PATH% *", "Größe 世界 🙂"]
    (folder := tmp_path / "Büro 世界").mkdir()
    # .NET takes the console's encoding from this, as it does from the code page on Windows.
    report = parrot("arguments", *args, major=major, cwd=folder, env={"LC_ALL": "de_DE.ISO-8859-1"})
    assert report["output"].split("\n") == [*(f"[{each}]" for each in args), "in Büro 世界", "hooks: "]


@both_runtimes
def test_input_line_by_line(debugger, parrot, major):
    report = parrot("input", major=major)
    assert (report["state"], report["waitingForInput"], report["output"]) == ("running", True, "> ")
    report = debugger.data("continue", input="Größe", timeoutMs=PATIENT)
    assert (report["waitingForInput"], report["output"]) == (True, "Größe has 5\n> ")
    debugger.data("set_breakpoint", **at("heard", "Parrot"))
    report = debugger.data("continue", input="", timeoutMs=PATIENT)
    if report["state"] == "running":  # With a breakpoint, a wait for input may end a call a second after it began.
        report = debugger.data("status", timeoutMs=PATIENT)
    assert (values(report)["line"], "waitingForInput" in report) == ('""', False)
    report = debugger.data("continue", endInput=True, timeoutMs=PATIENT)
    assert (report["exitCode"], report["output"]) == (0, " has 0\n> bye")


def test_all_input_at_once_and_again_after_a_restart(debugger, parrot):
    wanted = "> a has 1\n> bc has 2\n> bye"
    assert parrot("input", stdin="a\r\nbc")["output"] == wanted
    debugger.data("set_breakpoint", **at("scene", "Parrot"))
    debugger.data("restart", timeoutMs=PATIENT)
    assert "has ended" in debugger.error("continue", "InvalidArgument", input="d")["message"]
    assert debugger.data("continue", timeoutMs=PATIENT)["output"] == wanted


@both_runtimes
def test_a_program_that_switches_startup_hooks_off(debugger, parrot, tmp_path, major):
    dll = shutil.copytree(built_dll("Parrot", major=major).parent, tmp_path / "app") / "Parrot.dll"
    settings = json.loads(dll.with_suffix(".runtimeconfig.json").read_text())
    settings["runtimeOptions"]["configProperties"]["System.StartupHookProvider.IsSupported"] = False
    dll.with_suffix(".runtimeconfig.json").write_text(json.dumps(settings))
    report = parrot("input", major=major, program=apphost_of(dll), breakpoints=[at("scene", "Parrot")])
    assert_stopped_at(report, "scene", "Parrot")
    assert debugger.data("continue", timeoutMs=PATIENT)["waitingForInput"]


def test_a_burst_before_the_exit_is_whole_and_in_order_and_pages_back(debugger, parrot):
    report = parrot("burst")
    assert (report["exitCode"], report["output"].rpartition("\n")[2]) == (7, "line 9000")
    page = debugger.data("output", lines=1000)
    lines = page["lines"]
    while page["firstLine"] > 1:
        page = debugger.data("output", lines=1000, before=page["firstLine"])
        lines[:0] = page["lines"]
    assert lines == [f"line {number}" for number in range(1, 9001)]


@both_runtimes
def test_a_web_application_logs_once(debugger, parrot, major):
    output = parrot("log", major=major)["output"]
    assert (output.count("The shelf is empty"), output.count("A trace for the debugger")) == (1, 1)


def test_a_dll_in_capitals_with_a_temporary_folder_of_its_own(parrot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")  # Short, since a socket's path must be.
    app = shutil.copytree(built_dll("Parrot").parent, folder / "app", ignore=shutil.ignore_patterns("*.deps.json"))
    program = (app / "Parrot.dll").rename(app / "Parrot.DLL")
    report = parrot("arguments", program=program, env={"TMPDIR": folder}, breakpoints=[at("scene", "Parrot")])
    assert_stopped_at(report, "scene", "Parrot")


def test_attach_with_another_temporary_folder_and_a_death_that_nobody_reaps(debugger, till, tmp_path_factory):
    with ticking(till, {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("t"))}) as process:
        report = debugger.data("attach", processId=process.pid, breakpoints=[at("sleep")], timeoutMs=PATIENT)
        assert_stopped_at(report, "sleep")
        process.kill()
        process.stdout.read()  # Ends when it has died. It is reaped only after this block.
        assert_gone([psutil.Process(process.pid)] if os.name == "posix" else [])
        assert debugger.data("status")["state"] == "exited"
