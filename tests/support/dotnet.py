"""The .NET SDKs and real applications that tests use, installed on first need."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from clrscope.handlers.toolchain.conda import install_from_conda_forge
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, dotnet_roots, version_folders

SDK_VERSIONS = {10: "10.0.100", 8: "8.0.408"}
OMNISHARP = ("omnisharp-roslyn", "1.39.15")
QUICK_TIER = "CLRSCOPE_TEST_QUICK"
"""Set while only quick tests run."""
ONE_SDK = "CLRSCOPE_TEST_SDK"
"""Set to a major version, it skips the tests that run another."""
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SKIP_FIRST_TIME_EXPERIENCE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
    "MSBUILDDISABLENODEREUSE": "1",
}


@cache
def dotnet_root(major=10):
    """An installation whose newest SDK is of this major version, with its reference packs."""
    assert not os.environ.get(QUICK_TIER), "a quick test must not need .NET"
    for root in dotnet_roots():
        newest = [folder.name for folder in version_folders(root / "sdk")[:1]]
        has_packs = all(
            any(root.glob(f"packs/Microsoft.{name}.App.Ref/{major}.*")) for name in ("NETCore", "AspNetCore")
        )
        if newest and newest[0].startswith(f"{major}.") and has_packs:
            return root
    prefix = install_from_conda_forge("dotnet", SDK_VERSIONS[major])
    return prefix / ("dotnet" if sys.platform == "win32" else "lib/dotnet")


def dotnet_environment(major=10):
    """Variables that make a child process, the server included, use that installation alone."""
    if (only := os.environ.get(ONE_SDK, str(major))) != str(major):
        pytest.skip(f"runs .NET {major}, and {ONE_SDK} is {only}")
    root = str(dotnet_root(major))
    return {
        **QUIET,
        "DOTNET_ROOT": root,
        "CLRSCOPE_DOTNET_ROOT": root,
        "PATH": root + os.pathsep + os.environ["PATH"],
    }


def run_dotnet(*arguments, major=10, cwd=None, stdin=None, check=True):
    result = subprocess.run(
        [str(dotnet_root(major) / EXECUTABLE), *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **dotnet_environment(major)},
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=900,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def _newest(parent, major):
    return next(folder for folder in version_folders(parent) if folder.name.startswith(f"{major}."))


def runtime_folder(framework="Microsoft.NETCore.App", major=10):
    return _newest(dotnet_root(major) / "shared" / framework, major)


def reference_pack(framework="Microsoft.NETCore.App", major=10):
    return _newest(dotnet_root(major) / "packs" / f"{framework}.Ref", major) / "ref" / f"net{major}.0"


def sdk_folder(major=10):
    return _newest(dotnet_root(major) / "sdk", major)


@cache
def omnisharp_folder():
    """A real application, with PDBs, MediatR handlers and ILSpy's engine."""
    prefix = install_from_conda_forge(*OMNISHARP)
    return Path(next(prefix.rglob("OmniSharp.dll"))).parent
