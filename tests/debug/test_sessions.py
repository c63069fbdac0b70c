"""Live: starting, attaching, several sessions at once, and what is left behind."""

import http.client
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.builds import built_dll, copy_fixture
from tests.support.raw_server import RawServer
from tests.support.till import PATIENT, apphost_of, assert_gone, assert_stopped_at, at, ticking, values


def _get(address, path):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=PATIENT / 1000)
    try:
        connection.request("GET", path)
        return connection.getresponse().read().decode()
    finally:
        connection.close()


def test_an_api_and_a_worker_at_the_same_time(debugger, launch):
    breakpoints = [at("listening", "Till.Api"), at("request", "Till.Api")]
    api = launch("--urls=http://127.0.0.1:0", *breakpoints, program=built_dll("Till.Api"))
    assert api["location"]["function"] == "Program.Main"
    worker = launch("tick", at("sleep"))
    assert (api["sessionId"], worker["sessionId"]) == ("api", "till")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(debugger.data, "continue", sessionId="api", timeoutMs=PATIENT)
        # That call now waits for a request, and must not hold these up.
        assert values(debugger.data("continue", timeoutMs=PATIENT))["ticks"] == "1"
        assert not waiting.done()
        response = pool.submit(_get, values(api)["address"].strip('"'), "/price/tea")
        assert_stopped_at(waiting.result(), "request", "Till.Api")
        assert values(waiting.result())["price"] == "30"
        debugger.data("select_session", sessionId="api")
        debugger.data("set_variable", name="price", value=31)
        debugger.data("continue", timeoutMs=0)
        assert response.result() == "tea costs 31"
    listed = debugger.data("list_sessions")["sessions"]
    assert [(each["state"], each["selected"]) for each in listed] == [("running", True), ("stopped", False)]
    assert debugger.data("terminate")["selectedSessionId"] == "till"
    assert_stopped_at(debugger.data("status"), "sleep")


def test_ids_are_made_unique(debugger, launch, till):
    assert [launch("basket", at("add"))["sessionId"] for _ in range(2)] == ["till", "till-2"]
    debugger.error("launch", "InvalidArgument", program=till, sessionId="till")
    missing = debugger.error("status", "SessionNotFound", sessionId="api")
    assert missing["recommendedParams"]["candidates"] == ["till", "till-2"]


@pytest.mark.parametrize("configuration", ["Debug", "Release"])
def test_attach_pause_detach_leaves_the_program_running(debugger, configuration):
    with ticking(built_dll("Till", configuration), os.environ) as process:
        assert debugger.data("attach", processId=process.pid)["state"] == "running"
        debugger.error("attach", "InvalidArgument", processId=process.pid)
        debugger.error("restart", "InvalidArgument")
        paused = debugger.data("pause", timeoutMs=PATIENT)
        assert paused["location"]["function"] == "Till.Program.Tick"
        assert debugger.data("terminate")["outcome"] == "detached"
        last = int(values(paused)["ticks"]) if configuration == "Debug" else 100
        assert any(int(line) > last + 2 for line in process.stdout)


def test_the_exit_code_of_an_attached_program_is_unknown(debugger, till):
    with ticking(till, os.environ) as process:
        assert_stopped_at(
            debugger.data("attach", processId=process.pid, breakpoints=[at("sleep")], timeoutMs=PATIENT), "sleep"
        )
        debugger.data("remove_breakpoint", **at("sleep"))
        debugger.data("continue", timeoutMs=0)
        process.kill()
        process.wait()
        report = debugger.data("status", timeoutMs=PATIENT)
        assert (report["state"], report["exitCode"]) == ("exited", None)


def test_arguments_environment_and_folder_reach_an_apphost(launch, till, tmp_path):
    apphost = apphost_of(till)
    args = ["echo", "two words", "", 'a"b', "é"]
    report = launch("", program=apphost, args=args, env={"TILL_SHIFT": "día", "TILL_NUMBER": 7}, cwd=tmp_path)
    printed = [
        *(f"[{each}]" for each in args[1:]),
        "TILL_SHIFT=día",
        "TILL_NUMBER=7",
        "ASPNETCORE_URLS=",
        tmp_path.name,
    ]
    assert (report["output"].split("\n"), report["exitCode"]) == (printed, 3)


def test_launch_profile(debugger, till):
    report = debugger.data(
        "launch", program=till, launchProfile="night shift", env={"TILL_NUMBER": "8"}, timeoutMs=PATIENT
    )
    assert report["output"].split("\n")[:5] == [
        "[two words]",
        "[http://example.test/a]",
        "TILL_SHIFT=night",
        "TILL_NUMBER=8",
        "ASPNETCORE_URLS=http://127.0.0.1:5999",
    ]


def test_a_project_is_built_and_rebuilt(debugger, launch, tmp_path):
    folder = copy_fixture("Till", tmp_path)
    source = folder / "Program.cs"
    text = source.read_text(encoding="utf-8")
    assert values(launch("basket", at("print"), program=folder / "Till.csproj"))["total"] == "6"
    source.write_text(text.replace("amount * 2", "amount * missing"), encoding="utf-8")
    (error,) = debugger.error("restart", "BuildFailed", rebuild=True)["details"]["errors"]
    assert f"Program.cs({at('double')['line']}," in error
    assert "CS0103" in error
    source.write_text(text.replace("amount * 2", "amount * 5"), encoding="utf-8")
    assert values(debugger.data("restart", rebuild=True, timeoutMs=PATIENT))["total"] == "15"


def _start_time(process):
    return process.create_time()


def _family(report):
    program = psutil.Process(report["processId"])
    adapter = max((each for each in program.parent().children() if "netcoredbg" in each.name()), key=_start_time)
    return [adapter, program, psutil.Process(int(values(report)["childId"]))]


def test_terminate_ends_the_children_too(debugger, launch):
    family = _family(launch("parent", at("started")))
    assert debugger.data("terminate")["outcome"] == "terminated"
    assert_gone(family)


def test_a_dead_adapter_is_reported_and_cleaned_up_after(debugger, launch):
    family = _family(launch("parent", at("started")))
    debugger.data("continue", timeoutMs=0)
    family[0].kill()
    report = debugger.data("status", timeoutMs=PATIENT)
    assert (report["state"], report["exitCode"]) == ("exited", None)
    assert "debugger ended unexpectedly" in report["notes"][0]
    assert_gone(family)
    assert_stopped_at(debugger.data("restart", timeoutMs=PATIENT), "started")


@pytest.mark.parametrize("ending", ["stdin", "SIGTERM"])
def test_when_the_server_ends_launched_programs_do_and_attached_ones_run_on(netcoredbg, till, ending):
    if ending == "SIGTERM" and sys.platform == "win32":
        pytest.skip("Windows has no SIGTERM")
    with ticking(till, os.environ) as attached, RawServer() as server:
        _, held = server.timed("attach", processId=attached.pid, breakpoints=[at("sleep")], timeoutMs=PATIENT)
        _, report = server.timed(
            "launch", program=till, args=["parent"], breakpoints=[at("started")], timeoutMs=PATIENT
        )
        family = _family(report)
        server.start("tools/call", {"name": "continue", "arguments": {"timeoutMs": PATIENT}})
        server.process.stdin.close() if ending == "stdin" else server.process.send_signal(signal.SIGTERM)
        server.process.wait(60)
        assert_gone(family)
        assert any(int(line) > int(values(held)["ticks"]) + 2 for line in attached.stdout)
