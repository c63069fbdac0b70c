"""Handles across restarts, rebuilds, other servers and a damaged state folder."""

import hashlib
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import connect
from tests.support.golden import GOLDEN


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
