import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import CancelledError, Monitor
from clrscope.handlers.toolchain import archives, netcoredbg
from clrscope.handlers.toolchain.netcoredbg import EXECUTABLE, find_netcoredbg, require_netcoredbg
from tests.support.mirror import RELEASE_FILES, tar_of, zip_of

pytestmark = pytest.mark.quick


def failure(code):
    with pytest.raises(ToolError) as caught:
        require_netcoredbg(Monitor())
    assert caught.value.code == code
    assert "CLRSCOPE_NETCOREDBG" in caught.value.suggestion
    assert find_netcoredbg() is None
    return caught.value.message


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_no_test_may_download_the_real_release(monkeypatch):
    monkeypatch.delenv("CLRSCOPE_NETCOREDBG", raising=False)
    assert netcoredbg.download_obstacle().code == ErrorCode.DEBUGGER_NOT_FOUND


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_downloads_once_with_progress(mirror, pack):
    mirror.publish(pack(RELEASE_FILES))
    reports = []
    assert find_netcoredbg() is None
    path = require_netcoredbg(Monitor(lambda *report: reports.append(report)))
    assert path.read_bytes() == b"adapter"
    assert os.access(path, os.X_OK)
    assert (path.parent / "ManagedPart.dll").read_bytes() == b"managed"
    assert reports[0][1:] == (len(mirror.content), "Downloading adapter.archive")
    assert require_netcoredbg(Monitor()) == find_netcoredbg() == path
    assert mirror.requests == ["/release/adapter.archive"]


def test_callers_at_the_same_time_share_one_download(mirror):
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(require_netcoredbg, [Monitor() for _ in range(4)]))
    assert paths == {find_netcoredbg()}
    assert len(mirror.requests) == 1


def test_the_variable_comes_before_the_path_and_the_path_before_the_cache(mirror, monkeypatch, tmp_path):
    require_netcoredbg(Monitor())
    for name in ("bin", "chosen"):
        (tmp_path / name).mkdir()
        (tmp_path / name / EXECUTABLE).touch(0o755)
    assert find_netcoredbg() == tmp_path / "bin" / EXECUTABLE
    for chosen in (tmp_path / "chosen", tmp_path / "chosen" / EXECUTABLE):
        monkeypatch.setenv("CLRSCOPE_NETCOREDBG", str(chosen))
        assert find_netcoredbg() == tmp_path / "chosen" / EXECUTABLE


@pytest.mark.parametrize(
    ("name", "value"),
    [("CLRSCOPE_OFFLINE", "1"), ("CLRSCOPE_NETCOREDBG_MIRROR", "off"), ("CLRSCOPE_NETCOREDBG", "not-there")],
)
def test_settings_that_rule_out_a_download(mirror, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert name in failure(ErrorCode.DEBUGGER_NOT_FOUND)
    assert mirror.requests == []


def test_a_platform_with_no_build(mirror, monkeypatch):
    monkeypatch.setattr(netcoredbg, "this_platform", lambda: ("haiku", "arm64"))
    assert "no build for haiku arm64" in failure(ErrorCode.DEBUGGER_NOT_FOUND)


@pytest.mark.parametrize(
    ("fault", "value", "expected"),
    [("status", 404, "404"), ("cut_at", 20, "closed after 20 of"), ("content", b"other bytes", "SHA-256")],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(mirror, tmp_path, fault, value, expected):
    good = getattr(mirror, fault)
    setattr(mirror, fault, value)
    assert expected in failure(ErrorCode.DOWNLOAD_FAILED)
    assert files_under(tmp_path) == []
    setattr(mirror, fault, good)
    assert require_netcoredbg(Monitor()).is_file()


def test_a_cancelled_download_leaves_nothing_and_can_be_repeated(mirror, tmp_path):
    monitor = Monitor(lambda *_: monitor.cancel())
    with pytest.raises(CancelledError):
        require_netcoredbg(monitor)
    assert files_under(tmp_path) == []
    assert require_netcoredbg(Monitor()).is_file()


def test_what_a_killed_process_left_is_replaced(mirror):
    folder = require_netcoredbg(Monitor()).parent.parent
    (folder.rename(f"{folder}.partial") / "netcoredbg" / "stray").touch()
    assert find_netcoredbg() is None
    assert {path.name for path in require_netcoredbg(Monitor()).parent.iterdir()} == {EXECUTABLE, "ManagedPart.dll"}


@pytest.mark.parametrize("pack", [tar_of, zip_of])
@pytest.mark.parametrize("name", ["../escaped", "netcoredbg/../../escaped", "..\\escaped", "{tmp}/escaped", "C:x"])
def test_names_that_leave_the_folder_are_refused(mirror, tmp_path, pack, name):
    mirror.publish(pack({**RELEASE_FILES, name.format(tmp=tmp_path): b"x"}))
    assert "outside" in failure(ErrorCode.DOWNLOAD_FAILED)
    assert files_under(tmp_path) == []


def test_links_are_refused(mirror, tmp_path):
    mirror.publish(tar_of({"netcoredbg": str(tmp_path), **RELEASE_FILES}))
    assert "neither a file nor a folder" in failure(ErrorCode.DOWNLOAD_FAILED)
    assert files_under(tmp_path) == []


@pytest.mark.parametrize("limit", ["_MAX_ARCHIVE_BYTES", "MAX_DECOMPRESSED_BYTES"])
def test_sizes_are_bounded(mirror, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 10)
    assert "than 10 bytes" in failure(ErrorCode.DOWNLOAD_FAILED)


def test_each_kind_of_mac_has_its_own_release(monkeypatch):
    asked = []

    def download(address, *_):
        asked.append(address.split("/")[-2:])
        raise OSError

    monkeypatch.setattr("clrscope.handlers.toolchain.archives.download", download)
    monkeypatch.setattr("clrscope.handlers.toolchain.netcoredbg.find_netcoredbg", lambda: None)
    for name in ("NETCOREDBG", "NETCOREDBG_MIRROR", "OFFLINE"):
        monkeypatch.delenv(f"CLRSCOPE_{name}", raising=False)
    for machine in ("arm64", "x64"):
        monkeypatch.setattr(
            "clrscope.handlers.toolchain.netcoredbg.this_platform", lambda each=machine: ("darwin", each)
        )
        with pytest.raises(ToolError):
            require_netcoredbg(Monitor())
    assert asked == [["3.2.0-1092", "netcoredbg-osx-arm64.zip"], ["3.1.3-1062", "netcoredbg-osx-amd64.tar.gz"]]
