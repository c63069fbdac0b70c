"""Processes and dumps that cannot be read, and what is left behind."""

import os
import random
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.diagnostics import reading
from clrscope.handlers.diagnostics.hang import explain_hang
from clrscope.handlers.diagnostics.processes import find_process
from clrscope.handlers.resolve.context import Context
from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.clinic import ask, crash_dump, patient, place, rounds_of
from tests.support.dotnet import dotnet_root, runtime_folder
from tests.support.till import PATIENT

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX users, signals or links")


@pytest.fixture
def refusal(server):
    return lambda code, question="hang", **given: server.error("diagnose_process", code, question=question, **given)[
        "message"
    ]


@pytest.fixture(scope="module")
def idle():
    with patient() as process:
        yield process


def other_program(**options):
    return subprocess.Popen([shutil.which("cat") or sys.executable], stdin=subprocess.PIPE, **options)


def test_the_target_must_be_one_and_fit_the_question(refusal, idle):
    assert "Give one of" in refusal("InvalidArgument")
    assert "Give one of" in refusal("InvalidArgument", processId=idle.pid, dump="a.dmp")
    assert "reads a dump" in refusal("InvalidArgument", "crash", processId=idle.pid)
    assert "no session" in refusal("SessionNotFound", sessionId="none")
    assert "no file" in refusal("InvalidDump", dump="missing.dmp")


def test_a_process_that_is_not_dotnet_or_is_gone(refusal):
    with other_program() as other:
        assert "not a .NET process" in refusal("ProcessNotFound", processId=other.pid)
    assert "does not exist" in refusal("ProcessNotFound", processId=other.pid)


@posix
def test_a_process_of_another_user(refusal):
    if os.geteuid():
        pytest.skip("only root can start a process as another user")
    with other_program(user=65534, cwd="/") as other:
        assert "another user" in refusal("ProcessUnavailable", processId=other.pid)


def test_diagnostics_turned_off(refusal):
    with patient(env={"DOTNET_EnableDiagnostics": "0"}) as process:
        for question in ("hang", "cpu"):
            assert "no diagnostics port" in refusal("ProcessUnavailable", question, processId=process.pid)


@posix
def test_a_suspended_process(refusal, idle):
    psutil.Process(idle.pid).suspend()
    os.waitpid(idle.pid, os.WUNTRACED)
    try:
        assert "suspended" in refusal("ProcessUnavailable", processId=idle.pid)
    finally:
        psutil.Process(idle.pid).resume()


def test_a_process_that_exits_while_it_is_watched(server):
    with patient() as process, ThreadPoolExecutor() as pool:
        threads = psutil.Process(process.pid).num_threads
        before = threads()
        reply = pool.submit(server.call, "diagnose_process", question="cpu", processId=process.pid, seconds=120)
        while threads() <= before and not reply.done():  # The sampler is a thread.
            rounds_of(process)
        process.kill()
        assert "exited meanwhile" in reply.result()["message"]


def test_a_session_is_read_while_it_runs_and_refused_while_it_is_stopped(netcoredbg, own_server, server):
    launch = {"program": built_dll("Clinic", "Release"), "args": ["deadlock"], "sessionId": "clinic"}
    own_server.data("launch", **launch, stopAtEntry=True, timeoutMs=PATIENT)
    process_id = own_server.data("list_sessions")["sessions"][0]["processId"]
    refused = partial(own_server.error, "diagnose_process", "ProcessUnavailable", question="cpu")
    assert "stopped in the debugger" in refused(sessionId="clinic")["message"]
    assert "stopped in the debugger" in refused(processId=process_id)["message"]
    # To another server, the debugger is a stranger's.
    error = server.error("diagnose_process", "ProcessUnavailable", question="hang", processId=process_id)
    assert "stopped in a debugger" in error["message"]
    own_server.data("continue", timeoutMs=PATIENT)  # Until it reads its input.
    assert place("pay") in ask(own_server, "hang", sessionId="clinic")["finding"]


def test_by_name_with_its_own_temporary_folder_after_a_rebuild(server, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("w"), f"Ward{os.getpid()}"
    built = built_dll("Clinic", "Release")
    for suffix in (".dll", ".runtimeconfig.json"):
        shutil.copy(built.with_suffix(suffix), folder / f"{name}{suffix}")
    dll = folder / f"{name}.dll"
    with patient("hot", dll=dll, env={"TMPDIR": str(folder)}) as _:
        if sys.platform != "win32":  # Which locks a file that is loaded.
            dll.unlink()
            shutil.copy(built_dll("Clinic", "Release", 8), dll)
            shutil.copy(built_dll("Clinic", "Release", 8).with_suffix(".pdb"), folder)
        reply = ask(server, "cpu", processName=name, seconds=1)
    assert "Clinic.Work.Discount" in reply["text"]
    assert ".cs:" not in reply["text"]
    assert ("no Ward" if sys.platform == "win32" else "was rebuilt after") in reply["note"]


@posix
def test_a_dump_whose_runtime_is_gone_and_damaged_dumps(refusal, server, tmp_path):
    root, dump = tmp_path / "dotnet", tmp_path / "crash.dmp"
    shutil.copytree(dotnet_root() / "host", root / "host")
    shutil.copy(dotnet_root() / "dotnet", root)
    (root / "shared").mkdir()
    (root / "shared" / "Microsoft.AspNetCore.App").symlink_to(dotnet_root() / "shared" / "Microsoft.AspNetCore.App")
    shutil.copytree(runtime_folder(), root / "shared" / "Microsoft.NETCore.App" / "10.0.999")
    crash_dump(dump, root=root)
    whole = dump.read_bytes()
    for content in (
        b"",
        b"Unhandled exception.",
        random.Random(1).randbytes(5_000),
        whole[:4096],
        whole[: len(whole) // 2],
    ):
        (tmp_path / "bad.dmp").write_bytes(content)
        assert "damaged" in refusal("InvalidDump", "crash", dump=tmp_path / "bad.dmp")
    shutil.rmtree(root)
    assert "10.0.999" in refusal("DotnetNotFound", "crash", dump=dump)
    shutil.rmtree(tmp_path)


@posix
def test_a_dump_lies_in_a_private_folder_and_is_deleted(idle, monkeypatch):
    folders, run = [], reading._run_reader

    def noting_the_folder(subject, part, seconds, folder, context):
        folders.append((folder, stat.S_IMODE(folder.stat().st_mode)))
        return run(subject, part, seconds, folder, context)

    monkeypatch.setattr(reading, "_run_reader", noting_the_folder)
    assert not explain_hang(find_process(idle.pid, None), 1, Context(Services(), Monitor())).stands_out
    assert [(folder.exists(), mode) for folder, mode in folders] == [(False, 0o700)]


def test_no_dump_is_taken_on_a_full_disk(idle, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=psutil.Process(idle.pid).memory_info().rss)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(ToolError, match=r"MiB of disk, and \d+ MiB are free"):
        explain_hang(find_process(idle.pid, None), 1, Context(Services(), Monitor()))


def test_inspect_only_removes_the_tool():
    with connect("--profile", "lean", env={"CLRSCOPE_INSPECT_ONLY": "1"}) as session:
        assert "diagnose_process" not in {each.name for each in session.run("list_tools").tools}
        session.error("invoke_tool", "ToolNotFound", name="diagnose_process", arguments={"question": "hang"})
