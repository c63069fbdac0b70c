"""Calls that arrive together, and clients that send or take less than the protocol allows."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from clrscope.handlers.base.lazy import Deriving, lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.server.arguments import checked_arguments
from clrscope.handlers.toolchain.processes import MAX_CHILDREN_OF_A_KIND, Programs
from clrscope.handlers.types.library import Library
from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.dotnet import runtime_folder, sdk_folder
from tests.support.raw_server import RawServer


def _together(work, count=16):
    gate = threading.Barrier(count)
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(lambda _: (gate.wait(), work())[1], range(count)))


@pytest.mark.quick
def test_an_index_is_built_once():
    builds = []

    def slowly(_):
        builds.append(time.sleep(0.02))
        return object()

    class Indexed(Deriving):
        @lazy
        def index(self):
            return slowly(self)

    shared = Indexed()
    assert len(set(_together(lambda: (shared.index, shared.derived(slowly))))) == 1
    assert len(builds) == 2


def test_a_file_is_opened_once():
    library, path = Library(Services()), runtime_folder() / "System.Private.CoreLib.dll"
    assert len(set(map(id, _together(lambda: library.scope(path))))) == 1


def test_only_a_few_children_of_a_kind_run_at_once(tmp_path):
    script = tmp_path / "count.py"
    script.write_text(
        "import os, pathlib, time\n"
        "mine = pathlib.Path(f'{os.getpid()}.running'); mine.touch(); time.sleep(0.2)\n"
        "print(len(list(mine.parent.glob('*.running')))); mine.unlink()"
    )
    programs = Programs(Services())
    runs = _together(lambda: programs.run([sys.executable, script], seconds=60, monitor=Monitor(), cwd=tmp_path), 8)
    assert max(int(each.stdout) for each in runs) <= MAX_CHILDREN_OF_A_KIND < 8


def test_a_cheap_call_does_not_wait_behind_msbuild(tmp_path):
    with RawServer() as server:
        question = {"assemblyPath": built_dll("Shop"), "typeName": "Order"}
        server.timed("get_type_info", **question)
        for number in range(20):
            project = tmp_path / f"P{number}.csproj"
            project.write_text('<Project Sdk="Microsoft.NET.Sdk" />')
            server.start("tools/call", {"name": "analyze_project", "arguments": {"projectFilePath": project}})
        cheap = server.start("tools/call", {"name": "get_type_info", "arguments": question})
        assert server.receive()["id"] == cheap


@pytest.mark.quick
def test_progress_only_rises(monkeypatch):
    monkeypatch.setattr("clrscope.handlers.base.monitor._REPORT_INTERVAL_SECONDS", 0)
    sent = []
    monitor = Monitor(lambda done, total, _: sent.append((done, total)))
    for done, total in ((0, 80), (73, 80), (29, 30), (29, 30), (0, None), (5, None)):
        monitor.report(done, total)
        monitor.pulse(0)
    assert sent[:3:2] == [(0, 80), (73, 80)]
    assert [done for done, _ in sent] == sorted({done for done, _ in sent})
    assert len(sent) == 12
    assert all(done <= total for done, total in sent if total)


def test_a_client_hears_rising_progress_from_work_of_several_parts():
    heard = []

    async def listen(done, *_):
        heard.append(done)

    program = {"assemblyPath": str(sdk_folder() / "Roslyn" / "bincore" / "csc.dll")}
    with connect() as session:
        assert not session.run("call_tool", "find_missing_references", program, progress_callback=listen).is_error
    assert len(heard) > 1
    assert heard == sorted(set(heard))


@pytest.mark.parametrize("limit", [None, 12_000])
def test_links_count_toward_the_limit(limit):
    with connect(env={"CLRSCOPE_MAX_RESPONSE_CHARS": limit} if limit else {}) as session:
        core = str(runtime_folder() / "System.Private.CoreLib.dll")
        sizes = {}
        for count in (5, 60, 1000):
            text, *links = session.run(
                "call_tool", "get_types_from_assembly", {"assemblyPath": core, "maxItems": count}
            ).content
            sizes[count] = len(text.text) + sum(len(each.model_dump_json(exclude_none=True)) for each in links)
            assert len(links) == 5 or count > 5
        assert (limit or 50_000) / 2 < sizes[1000]
        assert max(sizes.values()) <= (limit or 50_000)


def test_each_bad_line_gets_an_answer(capfd):
    ping = json.dumps({"jsonrpc": "2.0", "id": "p", "method": "ping"})
    answers = {
        "not json": (None, -32700),
        ping[:-1]: (None, -32700),
        f"[{ping}]": ("p", -32600),
        "[]": (None, -32600),
        "42": (None, -32600),
        f"\ufeff{ping}": ("p", None),
        f"\r\n{ping}": ("p", None),
    }
    with RawServer() as server:
        for line, expected in answers.items():
            server.process.stdin.write(f"{line}\n".encode())
            server.process.stdin.flush()
            reply = server.receive()
            assert (reply["id"], reply.get("error", {}).get("code")) == expected, line
    assert capfd.readouterr().err.count("was refused") == 5


@pytest.mark.quick
@pytest.mark.parametrize("given", ["list 5", ["list", 5], '["list", 5]', "  'list'   \"5\" "])
@pytest.mark.parametrize(("tool", "program"), [("launch", "program"), ("launch_watch", "projectPath")])
def test_a_programs_arguments_may_be_one_string_or_hold_numbers(tool, program, given):
    assert checked_arguments(catalogue().tools[tool], {program: "App", "args": given})["args"] == ["list", "5"]


@pytest.mark.quick
def test_a_string_of_arguments_keeps_backslashes_and_quoted_spaces():
    checked = checked_arguments(catalogue().tools["launch"], {"program": "App", "args": r'--in "C:\my files\" #1'})
    assert checked["args"] == ["--in", "C:\\my files\\", "#1"]


def test_a_handle_with_an_endless_length_is_dropped(tmp_path):
    file = '{"path": "a.dll", "lastWriteTicks": 1, "length": 1e999}'
    (tmp_path / "handles.json").write_text(f'{{"version": 1, "handles": [{{"id": "asm_1", "files": [{file}]}}]}}')
    with connect(env={"CLRSCOPE_STATE_DIR": tmp_path}) as session:
        session.error("get_types_from_assembly", "UnknownAssemblyHandle", assemblyHandle="asm_1")
        assert session.data("open_assembly", assemblyPath=built_dll("Shop"))
