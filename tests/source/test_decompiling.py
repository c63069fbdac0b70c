"""decompile_member and decompile_type, with the real engine."""

import shutil
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from clrscope.handlers.metadata.bundles import MARKER
from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.compiler import compile_library
from tests.support.dotnet import omnisharp_folder, reference_pack


@pytest.fixture
def decompile(decompiling_server):
    def call(dll, type_name, member, **arguments):
        return decompiling_server.data(
            "decompile_member", assemblyPath=dll, typeName=type_name, memberName=member, **arguments
        )

    return call


@contextmanager
def own_server(**env):
    """A session, and a function that lists its workers."""
    omnisharp_folder()
    before = set(psutil.Process().children())
    with connect(env=env) as session:
        (server,) = set(psutil.Process().children()) - before
        yield session, lambda: [each for each in server.children() if "ilspy" in " ".join(each.cmdline())]


def bodies(member):
    return {"assemblyPath": built_dll("Cuts"), "typeName": "Bodies", "memberName": member}


def test_a_third_party_async_method_has_await(decompile):
    data = decompile(omnisharp_folder() / "Newtonsoft.Json.dll", "JObject", "LoadAsync")
    assert len(data["overloads"]) == 2
    assert "static async Task<JObject> LoadAsync(" in data["source"]
    assert "await reader.ReadAsync(cancellationToken)" in data["source"]
    assert "MoveNext" not in data["source"]


def test_parameter_types_pick_one_overload(decompile):
    data = decompile(built_dll("Cuts"), "Bodies", "Twin", parameterTypes="long")
    assert data["source"] == "public int Twin(long a)\n{\n    return 2;\n}"


@pytest.mark.parametrize(
    ("type_name", "member", "expected"),
    [
        ("Bodies", "Sum", "int runningTotal = 0;"),  # The name is the PDB's.
        ("Bodies", "Lazily", "yield return Local();"),
        ("Bodies", "Greeting", 'public static readonly string Greeting = "hello";'),
        ("Bodies", "Items", "public List<int> Items { get; } = new List<int>(5);"),
        ("Bodies", "get_Items", "public List<int> Items { get; }"),
        ("Bodies", "first", "private int first = 1;"),
        ("Bodies", "Opened", "public event Action? Opened;"),
        ("Bodies", ".cctor", '"hello"'),
        ("Extensions", "IsBlank", "text.Trim().Length == 0"),
        ("Extensions", "Twice", "return text + text;"),
    ],
)
def test_kinds_of_member(decompile, type_name, member, expected):
    source = decompile(built_dll("Cuts"), type_name, member)["source"]
    assert expected in source
    assert "int second" not in source


def test_an_extension_blocks_members_appear_once_with_their_code(decompiling_server):
    source = decompiling_server.data("decompile_type", assemblyPath=built_dll("Cuts"), typeName="Extensions")["source"]
    assert "return text + text;" in source
    assert "throw null" not in source


def test_a_later_page_needs_no_worker():
    arguments = {"assemblyPath": built_dll("Cuts"), "typeName": "Bodies"}
    with own_server() as (session, workers):
        page = session.data("decompile_type", **arguments, maxLines=50)
        (worker,) = workers()
        worker.suspend()  # A page that asked it would never come.
        try:
            pages = [page]
            while token := pages[-1]["continuationToken"]:
                pages.append(session.data("decompile_type", **arguments, maxLines=60, continuationToken=token))
        finally:
            worker.resume()
        whole = session.data("decompile_type", **arguments, noCache=True)
        assert workers() == [worker]
    assert [each["startLine"] for each in pages[:3]] == [1, 51, 111]
    assert "\n".join(each["source"] for each in pages) == whole["source"]
    assert whole["totalLines"] == whole["lineCount"] == sum(each["lineCount"] for each in pages)
    assert not psutil.wait_procs([worker], timeout=60)[1], "the worker outlived the server"


def test_killing_the_worker_costs_one_error():
    with own_server() as (session, workers), ThreadPoolExecutor(1) as pool:
        session.data("decompile_member", **bodies("Sum"))
        (worker,) = workers()
        worker.suspend()

        async def kill_once_it_has_the_request(*_):
            worker.kill()

        arguments = {**bodies("Raw"), "assemblyPath": str(built_dll("Cuts"))}
        call = pool.submit(
            session.run, "call_tool", "decompile_member", arguments, progress_callback=kill_once_it_has_the_request
        )
        text = call.result().content[0].text
        assert '"code":"DecompilationFailed"' in text
        assert "stopped unexpectedly" in text
        assert "not the end" in session.data("decompile_member", **bodies("Raw"))["source"]
        assert len(workers()) == 1


def test_the_time_limit():
    with own_server(CLRSCOPE_DECOMPILER_TIMEOUT="0.000001") as (session, workers):
        error = session.error(
            "decompile_type", "DecompilationFailed", assemblyPath="System.Linq", typeName="Enumerable"
        )
        assert "did not finish within" in error["message"]
        assert workers() == []


def test_a_rebuild_is_seen_and_long_lines_are_clipped(decompiling_server, tmp_path):
    file, dll = tmp_path / "Long.cs", tmp_path / "Long.dll"
    arguments = {"assemblyPath": dll, "typeName": "Long"}
    file.write_text('public class Long { public const string Text = "short"; }')
    compile_library(dll, [file])
    first = decompiling_server.data("decompile_type", **arguments, maxLines=1)
    fields = (f'public const string Text{number:02} = "{"x" * 3000}";' for number in range(40))
    file.write_text(f"public class Long {{ {' '.join(fields)} }}")
    compile_library(dll, [file])
    token = first["continuationToken"]
    decompiling_server.error("decompile_type", "InvalidContinuationToken", **arguments, continuationToken=token)
    page = decompiling_server.data("decompile_type", **arguments)
    assert page["truncated"]
    assert page["clippedLines"] == page["source"].count(" /* … 1036 more characters clipped */") > 20


def test_references_come_from_additional_assemblies(decompile, tmp_path, shop):
    dll = shutil.copy(shop, tmp_path)
    alone = decompile(dll, "Order", "Add", parameterTypes="string,int")
    assert alone["unresolved"] == ["Shop.Core"]
    assert "Priority.Low" not in alone["source"]
    helped = decompile(dll, "Order", "Add", additionalAssemblies=[shop.with_name("Shop.Core.dll")])
    assert "Priority.Low" in helped["source"]


def test_an_assembly_inside_a_bundle_resolves_its_neighbours(decompile, tmp_path, shop):
    start = len(b"\x7fELF") + 8 + len(MARKER)
    files, entries = b"", b""
    for path in (shop, shop.with_name("Shop.Core.dll")):
        entries += struct.pack("<QQBB", start + len(files), path.stat().st_size, 1, len(path.name)) + path.name.encode()
        files += path.read_bytes()
    manifest = struct.pack("<IIIB", 1, 0, 2, 0) + entries
    (tmp_path / "app").write_bytes(b"\x7fELF" + struct.pack("<Q", start + len(files)) + MARKER + files + manifest)
    assert "Priority.Low" in decompile(tmp_path / "app" / "Shop.dll", "Order", "Add")["source"]


def test_a_reference_assembly_says_that_it_has_no_code(decompile):
    assert "reference assembly" in decompile(reference_pack() / "System.Runtime.dll", "string", "IsNullOrEmpty")["note"]


def test_no_runtime_and_no_engine_say_what_to_do(tmp_path, shop):
    cases = [
        ({"CLRSCOPE_DOTNET_ROOT": tmp_path}, "needs a .NET runtime"),
        ({"CLRSCOPE_CACHE_DIR": tmp_path, "DOTNET_CLI_HOME": tmp_path, "CLRSCOPE_OFFLINE": 1}, "CLRSCOPE_OFFLINE"),
        ({"CLRSCOPE_DECOMPILER": shop}, "did not load as ILSpy's engine"),
    ]
    for env, reason in cases:
        with connect(env=env) as session:
            error = session.error("decompile_member", "DecompilerUnavailable", **bodies("Sum"))
            assert reason in error["message"]
            assert "get_method_il" in error["suggestion"]
            assert session.data("get_member_source", **bodies("Sum"))["origin"] == "local"
