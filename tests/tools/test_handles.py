"""Handles across restarts, rebuilds, other servers and a damaged state folder."""

import hashlib
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.client import connect
from tests.support.golden import GOLDEN
from tests.support.raw_server import CLRSCOPE, RawServer


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def copies(shop, tmp_path):
    return [tmp_path / shutil.copy(shop, tmp_path / f"Copy{number}.dll") for number in range(12)]


def serving(state):
    return connect(env={"CLRSCOPE_STATE_DIR": state})


def opened(server, path, **more):
    return server.data("open_assembly", assemblyPath=path, **more)["handle"]


def stored(state):
    return {entry["id"] for entry in json.loads((state / "handles.json").read_text())["handles"]}


def test_a_handle_survives_a_restart_and_goes_stale_on_a_rebuild(shop, copies, state):
    core = shop.with_name("Shop.Core.dll")
    with serving(state) as server:
        handle = opened(server, copies[0], additionalAssemblies=[core])
    with serving(state) as server:
        hierarchy = server.data("get_type_hierarchy", assemblyHandle=handle, typeName="OrderRepository")
        assert hierarchy["AllInterfaces"] == ["System.IDisposable"]
        os.utime(copies[0], (1, 1))
        error = server.error("get_assembly_info", "StaleAssemblyHandle", assemblyHandle=handle)
        assert error["recommendedParams"] == {"assemblyPath": str(copies[0]), "additionalAssemblies": [str(core)]}
        assert opened(server, copies[0], additionalAssemblies=[core]) != handle
        copies[0].unlink()
        error = server.error("get_assembly_info", "StaleAssemblyHandle", assemblyHandle=handle)
        assert error["details"] == {"missingFiles": [str(copies[0])]}
        server.error("get_assembly_info", "UnknownAssemblyHandle", assemblyHandle="asm_000000000000")


def test_the_handle_is_the_documented_digest(server, copies):
    os.utime(copies[0], (0, 0))
    line = f"{copies[0]}|621355968000000000|{copies[0].stat().st_size}"
    assert opened(server, copies[0]) == "asm_" + hashlib.sha256(line.encode()).hexdigest()[:12]


def test_a_file_of_format_version_1_opens_whole_under_either_variable(copies, state):
    os.utime(copies[0], (1_700_000_000, 1_700_000_000))
    document = json.loads((GOLDEN / "state" / "handles.v1.json").read_text())
    document["handles"][0]["files"][0].update(path=str(copies[0]), length=copies[0].stat().st_size)
    state.mkdir()
    (state / "handles.json").write_text(json.dumps(document), encoding="utf-8-sig")
    with connect(env={"CLRSCOPE_STATE_DIR": "", "SHERLOCK_STATE_DIR": state}) as server:
        assert server.data("get_assembly_info", assemblyHandle="asm_0123456789ab")["name"] == "Shop"
        added = opened(server, copies[1])
    assert stored(state) == {"asm_0123456789ab", "asm_ba9876543210", added}


def test_two_servers_share_a_state_folder(copies, state):
    with serving(state) as first, serving(state) as second, ThreadPoolExecutor(4) as pool:
        handles = list(pool.map(opened, [first, second] * 6, copies))
        assert second.data("get_assembly_info", assemblyHandle=handles[0])["location"] == str(copies[0])
    assert stored(state) == set(handles)


def test_a_damaged_file_keeps_its_whole_entries_and_is_set_aside(copies, state):
    with serving(state) as server:
        _, newest = opened(server, copies[0]), opened(server, copies[1])
        damaged = (state / "handles.json").read_bytes()[:-60]
        (state / "handles.json").write_bytes(damaged)
        (state / "handles.tmp").write_text("left by a kill during a write")
        server.data("get_assembly_info", assemblyHandle=newest)
        added = opened(server, copies[2])
    assert stored(state) == {newest, added}
    assert [path.read_bytes() for path in state.glob("handles.damaged-*")] == [damaged]


@pytest.mark.parametrize("obstacle", ["a file in the folder's place", "a newer format"])
def test_a_handle_that_cannot_be_stored_still_works_and_says_so(copies, state, obstacle):
    blocker = state if "place" in obstacle else state / "handles.json"
    blocker.parent.mkdir(exist_ok=True)
    blocker.write_text('{"version": 2}')
    with serving(state) as server:
        data = server.data("open_assembly", assemblyPath=copies[0])
        assert "until this server stops" in data["note"]
        server.data("get_assembly_info", assemblyHandle=data["handle"])
    assert blocker.read_text() == '{"version": 2}'


def killed_while_writing(copies, state):
    """The handles that a server gave out before it was killed, and whether the kill cut a write short."""
    draft, given = state / "handles.tmp", set()
    with RawServer() as server:
        given.add(server.envelope("open_assembly", assemblyPath=copies[0])["data"]["handle"])
        for path in copies * 20:
            server.start("tools/call", {"name": "open_assembly", "arguments": {"assemblyPath": path}})
        given.update(server.receive()["result"]["structuredContent"]["data"]["handle"] for _ in range(3))
        any(draft.exists() for _ in range(200_000))
        server.process.kill()
        server.process.wait()
    return given, draft.exists()


def test_a_kill_during_a_write_loses_no_handle(copies, state, monkeypatch):
    monkeypatch.setenv("CLRSCOPE_STATE_DIR", str(state))
    given, was_writing = set(), False
    for _ in range(25):
        more, was_writing = killed_while_writing(copies, state)
        given |= more
        assert stored(state) >= given
        if was_writing:
            break
    assert was_writing
    with serving(state) as server:
        assert {server.data("get_assembly_info", assemblyHandle=each)["name"] for each in given} == {"Shop"}
        assert "note" not in server.data("open_assembly", assemblyPath=copies[-1])  # The lock died with its holder.


def bound_by_permissions():
    """The server's command. Root would write to a read-only folder, unless it gives up that right."""
    if os.geteuid():
        return CLRSCOPE
    if not shutil.which("setpriv"):
        pytest.skip("as root, this needs setpriv from util-linux")
    return ("setpriv", "--bounding-set=-dac_override", *CLRSCOPE)


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's permissions and resource limits")
@pytest.mark.parametrize("obstacle", ["a read-only folder", "a full disk"])
def test_a_failed_write_keeps_the_stored_handles(copies, state, monkeypatch, obstacle):
    with serving(state) as server:
        kept = opened(server, copies[0])
    before = (state / "handles.json").read_bytes()
    monkeypatch.setenv("CLRSCOPE_STATE_DIR", str(state))
    with RawServer(bound_by_permissions()) as server:
        if "disk" in obstacle:
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (len(before), len(before)))
        else:
            state.chmod(0o555)
        added = server.envelope("open_assembly", assemblyPath=copies[1])["data"]
        assert "until this server stops" in added["note"]
        for handle in (kept, added["handle"]):
            assert server.envelope("get_assembly_info", assemblyHandle=handle)["data"]["name"] == "Shop"
    state.chmod(0o755)
    assert (state / "handles.json").read_bytes() == before
