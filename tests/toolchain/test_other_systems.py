"""What Windows, macOS and other ways of installing .NET do, imitated."""

import os
import shutil
import ssl
import sys
from types import SimpleNamespace

import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import read_file, stamp_of
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.cli import findings
from clrscope.handlers.server.arguments import checked_arguments
from clrscope.handlers.toolchain import dotnet
from clrscope.handlers.toolchain.ilspy import require_runtime
from clrscope.handlers.toolchain.netcoredbg import require_netcoredbg
from tests.support.assemblies import open_assembly, python_runtime
from tests.support.dotnet import dotnet_root, run_dotnet, runtime_folder, sdk_folder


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


@pytest.mark.quick
@pytest.mark.parametrize("colon", [":", "%3A", "%3a"])
def test_a_uri_with_a_drive_becomes_a_windows_path(colon, monkeypatch):
    if sys.platform != "win32":
        monkeypatch.setattr("urllib.request.url2pathname", pytest.importorskip("nturl2path").url2pathname)
    given = {"assemblyPath": f"file:///c{colon}/my%20src/App.dll"}
    path = checked_arguments(catalogue().tools["get_assembly_info"], given)["assemblyPath"]
    assert path.lower() == r"c:\my src\app.dll"


@pytest.mark.quick
def test_a_download_on_a_mac_trusts_the_keychain(mirror, monkeypatch):
    """python.org's Python for macOS comes with no root certificates."""
    contexts = []
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("truststore.SSLContext", lambda kind: contexts.append(kind) or ssl.SSLContext(kind))
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    assert require_netcoredbg(Monitor()).is_file()
    assert contexts


@pytest.mark.parametrize("has_pack", [False, True])
def test_dotnet_framework_is_found_with_only_the_variables_that_clients_pass_on(has_pack, monkeypatch, tmp_path):
    pack = tmp_path / "Program Files (x86)/Reference Assemblies/Microsoft/Framework/.NETFramework/v4.7.2"
    runtime = tmp_path / "Windows/Microsoft.NET/Framework64/v4.0.30319"
    (runtime / "WPF").mkdir(parents=True)
    shutil.copy(python_runtime(), runtime / "WPF" / "PresentationCore.dll")
    for folder in (runtime, pack)[: 1 + has_pack]:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(sdk_folder() / "ref" / "mscorlib.dll", folder)
    for name in ("PROGRAMFILES", "PROGRAMFILES(X86)"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path / "Windows"))
    tools = sdk_folder() / "Sdks/Microsoft.NET.Sdk/tools/net472"
    scope = open_assembly(tools / "Microsoft.NET.Build.Tasks.dll").scope
    assert scope.framework.kind == ("referencePack" if has_pack else "hostRuntime")
    assert scope.find("mscorlib").path.parent == (pack if has_pack else runtime)
    assert scope.find("PresentationCore").path.parent == runtime / "WPF"


def test_the_decompiler_takes_only_a_runtime_of_pythons_architecture(real_root, bare_machine, monkeypatch):
    own, real = dotnet.python_architecture(), runtime_folder()
    other = "x64" if own == "arm64" else "arm64"
    foreign = bare_machine / "foreign" / real.relative_to(real_root)
    foreign.mkdir(parents=True)
    (foreign / "System.Private.CoreLib.dll").touch()
    deps = "Microsoft.NETCore.App.deps.json"
    (foreign / deps).write_bytes((real / deps).read_bytes().replace(f"-{own}".encode(), f"-{other}".encode()))
    monkeypatch.setenv("DOTNET_ROOT", str(bare_machine / "foreign"))
    with pytest.raises(ToolError, match=f"Python is {own}, and the .NET in .*foreign is {other}"):
        require_runtime()
    assert findings.decompiler().state == "broken"
    monkeypatch.setenv(f"DOTNET_ROOT_{other.upper()}", str(real_root))
    assert require_runtime().parent == real.parent
