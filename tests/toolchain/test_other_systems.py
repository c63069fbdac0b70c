"""What Windows, macOS and other ways of installing .NET do, imitated."""

import os
import sys
from types import SimpleNamespace

import pytest

from clrscope.handlers.base.files import read_file, stamp_of
from clrscope.handlers.toolchain import dotnet
from tests.support.dotnet import dotnet_root, run_dotnet


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """With no .NET anywhere."""
    for name in list(os.environ):
        if name.startswith(("DOTNET_ROOT", "CLRSCOPE_DOTNET_ROOT", "PROGRAMFILES")):
            monkeypatch.delenv(name)
    for name in ("PATH", "HOME", "USERPROFILE", "CLRSCOPE_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(dotnet, "_POSIX_ROOTS", ())
    monkeypatch.setattr(dotnet, "_REGISTRATIONS", tmp_path)
    assert dotnet.dotnet_roots() == []
    return tmp_path


def installation(folder):
    (folder / "shared").mkdir(parents=True)
    return folder


@pytest.mark.quick
def test_a_file_stays_current_where_fstat_has_another_ctime_as_on_windows(monkeypatch, tmp_path):
    real = os.fstat

    def fstat(descriptor):
        status = real(descriptor)
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | {"st_ctime_ns": status.st_ctime_ns + 1_000})

    (path := tmp_path / "App.dll").write_bytes(b"MZ")
    monkeypatch.setattr(os, "fstat", fstat)
    assert read_file(path) == (b"MZ", stamp_of(path))


@pytest.mark.quick
@pytest.mark.parametrize(("own", "other"), [("x64", "arm64"), ("arm64", "x64")])
def test_variables_and_registrations_are_read_own_architecture_first(own, other, bare_machine, monkeypatch):
    monkeypatch.setattr(dotnet, "python_architecture", lambda: own)
    roots = [installation(bare_machine / f"root {number}") for number in range(6)]
    monkeypatch.setenv(f"DOTNET_ROOT_{own.upper()}", str(roots[0]))
    monkeypatch.setenv("DOTNET_ROOT", str(roots[1]))
    (bare_machine / f"install_location_{own}").write_text(f"{roots[2]}\n")
    (bare_machine / "install_location").write_text(str(roots[3]))
    monkeypatch.setenv(f"DOTNET_ROOT_{other.upper()}", str(roots[4]))
    (bare_machine / f"install_location_{other}").write_text(f"{roots[5]}\r\n")
    assert dotnet.dotnet_roots() == roots


@pytest.fixture
def real_root():
    return dotnet_root()


def test_a_wrapper_script_on_the_path_leads_to_its_installation(real_root, bare_machine):
    if sys.platform == "win32":
        (bare_machine / "dotnet.cmd").write_text(f'@"{real_root / "dotnet.exe"}" %*\n')
    else:
        (bare_machine / "dotnet").write_text(f'#!/bin/sh\nexec "{real_root / "dotnet"}" "$@"\n')
        (bare_machine / "dotnet").chmod(0o755)
    assert dotnet.dotnet_roots() == [real_root.resolve()]


def test_the_package_cache_follows_dotnet_cli_home_as_nugets_does(monkeypatch, tmp_path):
    monkeypatch.delenv("NUGET_PACKAGES")
    monkeypatch.setenv("DOTNET_CLI_HOME", str(tmp_path))
    listed = run_dotnet("nuget", "locals", "global-packages", "--list", cwd=tmp_path).stdout
    assert listed.partition("global-packages: ")[2].strip().rstrip(os.sep) == str(dotnet.default_packages_folder())
