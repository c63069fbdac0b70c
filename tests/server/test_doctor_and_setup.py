"""The two commands run in this process, where the loopback mirror's digest is the pinned one."""

import re
import sys

import pytest

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.cli import setup as setup_command
from clrscope.handlers.cli.main import main
from clrscope.handlers.toolchain import conda, dotnet
from clrscope.handlers.toolchain.diagnostics import fetch_diagnostics
from tests.support.dotnet import dotnet_root, omnisharp_folder, sdk_folder
from tests.support.examples import spec
from tests.support.mirror import tar_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in adapter is a shell script")

ADAPTER = b"#!/bin/sh\necho 'NET Core debugger 9.9 (stand-in)'\n"


@pytest.fixture(scope="module")
def installed():
    """Found before any test hides them."""
    found = {"root": dotnet_root(), "sdk": sdk_folder().name, "ilspy": omnisharp_folder()}
    return found | {"diagnostics": fetch_diagnostics(Monitor())}


@pytest.fixture
def bare(installed, mirror, monkeypatch, tmp_path):
    """A machine with nothing installed."""
    for name in ("CLRSCOPE_DOTNET_ROOT", "DOTNET_ROOT", "CLRSCOPE_DECOMPILER", "DOTNET_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NUGET_PACKAGES", str(tmp_path / "packages"))
    monkeypatch.setattr(dotnet, "_POSIX_ROOTS", ())
    mirror.publish(tar_of({"netcoredbg/netcoredbg": ADAPTER}))
    return mirror


@pytest.fixture
def run(capsys):
    def command(*arguments):
        code = main(list(arguments))
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return command


def states(report):
    return {name: state for state, name in re.findall(r"^(ok|missing|broken) +(.+?)  ", report, re.MULTILINE)}


def test_doctor_on_a_bare_machine_names_each_gap_and_fetches_nothing(bare, run):
    code, report = run("doctor")
    gaps = [".NET runtime", ".NET SDK", "Reference packs", "ILSpy", "netcoredbg", "Diagnostics", "NuGet cache"]
    assert (code, states(report)) == (0, {**dict.fromkeys(gaps, "missing"), "Cache folder": "ok"})
    assert report.count("Fix: ") == report.count("Needed for: ") == len(gaps)
    tools = spec().tools
    debugging = sum(tool.group == "debug" for tool in tools.values())
    assert f"{len(tools) - debugging - 2} of {len(tools)} tools are ready" in report
    assert "Needed for: decompile_member, decompile_type;" in report
    assert bare.requests == []


def test_doctor_with_everything(bare, installed, run, monkeypatch, tmp_path):
    monkeypatch.setenv("DOTNET_ROOT", str(installed["root"]))
    monkeypatch.setenv("CLRSCOPE_DECOMPILER", str(installed["ilspy"]))
    (tmp_path / "packages" / "some.package").mkdir(parents=True)

    async def link(package, version, prefix, alone):
        prefix.mkdir()
        (prefix / "libexec").symlink_to(installed["diagnostics"].parent)

    monkeypatch.setattr(conda, "_install", link)
    report = run("doctor")[1]
    assert re.search(r"debug +1 of", report)
    assert "Needed for: diagnose_process." in report
    assert run("setup")[0] == 0
    code, report = run("doctor")
    assert (code, set(states(report).values())) == (0, {"ok"})
    assert f"{len(spec().tools)} of {len(spec().tools)} tools are ready" in report
    assert all(text in report for text in (installed["sdk"], "NET Core debugger 9.9", "1 package in"))


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("CLRSCOPE_NETCOREDBG", "netcoredbg"),
        ("CLRSCOPE_DECOMPILER", "ILSpy"),
        ("CLRSCOPE_DOTNET_ROOT", ".NET runtime"),
        ("CLRSCOPE_CACHE_DIR", "Cache folder"),
    ],
)
def test_a_setting_that_leads_nowhere_is_broken(bare, run, monkeypatch, tmp_path, variable, name):
    (tmp_path / "file").touch()
    monkeypatch.setenv(variable, str(tmp_path / "file" / "nothing"))
    code, report = run("doctor")
    assert (code, states(report)[name]) == (1, "broken")
    assert variable in report


def test_an_adapter_that_does_not_run_is_broken(bare, run):
    bare.publish(tar_of({"netcoredbg/netcoredbg": b"#!/bin/sh\necho 'missing libc' >&2\nexit 1\n"}))
    code, printed = run("setup", "netcoredbg")
    assert code == 1
    assert "does not run: missing libc" in printed
    assert states(run("doctor")[1])["netcoredbg"] == "broken"


def test_setup_shows_progress_and_can_be_repeated(bare, run):
    code, printed = run("setup", "netcoredbg")
    assert code == 0
    assert re.search(r"netcoredbg: Downloading adapter.archive, \d+% of", printed)
    code, printed = run("setup", "netcoredbg")
    assert (code, "Downloading" in printed, len(bare.requests)) == (0, False, 1)


def test_setup_can_be_interrupted(bare, run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(setup_command._Progress, "__call__", interrupt)
        assert run("setup", "netcoredbg")[0] == 130
    assert states(run("doctor")[1])["netcoredbg"] == "missing"
    assert run("setup", "netcoredbg")[0] == 0


def test_offline_setup_reports_every_part_and_fetches_none(bare, run, monkeypatch):
    monkeypatch.setenv("CLRSCOPE_OFFLINE", "1")
    code, printed = run("setup")
    assert code == 1
    assert "Still missing: dotnet, ilspy, netcoredbg, diagnostics." in printed
    assert printed.count("CLRSCOPE_OFFLINE forbids") == 4
    assert bare.requests == []


def test_a_fetched_sdk_is_found_afterwards(bare, installed, run, monkeypatch):
    async def link(package, version, prefix, alone):
        (prefix / "lib").mkdir(parents=True)
        (prefix / "lib" / "dotnet").symlink_to(installed["root"])

    monkeypatch.setattr(conda, "_install", link)
    assert run("setup", "dotnet")[0] == 0
    found = states(run("doctor")[1])
    assert found[".NET runtime"] == found[".NET SDK"] == found["Reference packs"] == "ok"


def test_an_unknown_part(bare, run):
    code, printed = run("setup", "ilspi")
    assert code == 1
    assert "dotnet, ilspy, netcoredbg" in printed
