"""`python -m tests.wine [pytest arguments]` runs tests on Windows Python and Windows .NET, under Wine on Debian."""

import asyncio
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler

from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.toolchain.conda import COMPLETE, conda_prefix
from tests.support.dotnet import OMNISHARP, ONE_SDK, SDK_VERSIONS, dotnet_root
from tests.support.golden import ROOT

SUITES = (
    *(
        f"tests/{name}"
        for name in ("metadata", "types", "tools", "analysis", "workspace", "projects", "source", "server")
    ),
    *("tests/toolchain", "tests/debug/test_invoke.py"),
)
_DESELECTED = (
    # Everything is fetched on the Linux side, since Wine's certificate checks fail behind a proxy.
    "tests/toolchain/test_ilspy.py::test_conda_forge_comes_next_and_its_copy_is_checked",
    "tests/tools/test_spellings.py::test_a_path[diagnose_process.dump]",
    # Under Wine 8 the fixture's own runtime dies or hangs in these, before clrscope is asked.
    "tests/analysis/test_binary_breaks.py::test_the_swap_really_breaks_the_program",
    "tests/analysis/test_binary_breaks.py::test_find_missing_references_predicts_each_exception_and_no_other",
    "tests/analysis/test_binary_breaks.py::test_check_upgrade_impact_predicts_each_exception_and_no_other",
    "tests/analysis/test_explain_stack_trace.py::test_a_field_initialiser_is_shown_for_the_constructor_that_runs_it",
    "tests/analysis/test_explain_stack_trace.py::test_a_stack_overflow",
    "tests/analysis/test_framework_patterns.py::test_omnisharps_handlers_equal_reflections",
    "tests/analysis/test_missing_assemblies.py::test_an_assembly_that_does_not_load",
    "tests/debug/test_invoke.py::test_failures_while_running[Unruly.Overflow",
)
_PYTHON_VERSION = "3.12"
"""The first whose `stat` and `fstat` disagree on Windows."""
_PREFIX = cache_folder() / "wine"
_DRIVE = _PREFIX / "drive_c"
_PYTHON = _DRIVE / "python"
_PYTEST = "import ctypes, sys, pytest; ctypes.windll.user32.GetDesktopWindow(); sys.exit(pytest.main())"
"""Wine's desktop keeps the stderr of whoever first needs it. If that were a test's child, its pipe would never end."""
_PASSED_ON = ("HOME", "PATH", "USER")


def _environment():
    """Little of the host's, whose paths would mean something else on Windows."""
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(_PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,winemenubuilder.exe,winebus.sys,wineusb.sys=d",
        "DOTNET_EnableWriteXorExecute": "0",
        "CLRSCOPE_CACHE_DIR": r"C:\cache",
        "DOTNET_TieredPGO": "0",
        ONE_SDK: "10",
        "PYTHONPYCACHEPREFIX": r"C:\bytecode",
    }


def _run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def _install_wine():
    if not (shutil.which("wine") and shutil.which("ld")):
        as_root = ["sudo"] if os.geteuid() else []
        _run(*as_root, "apt-get", "update")
        _run(*as_root, "apt-get", "install", "--yes", "--no-install-recommends", "wine", "wine64", "binutils")


def _make_prefix():
    library = _DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    if not (_PREFIX / COMPLETE).exists():
        _PREFIX.mkdir(parents=True, exist_ok=True)
        _run("wine", "winecfg", "/v", "win10", env=_environment())
        if not library.exists():  # Rust's standard library, and so pydantic, imports it. Wine 8 has none.
            with tempfile.TemporaryDirectory() as folder:
                exports = Path(folder, "exports.def")
                exports.write_text(f"LIBRARY {library.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
                _run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports)
        (_PREFIX / COMPLETE).touch()


def _windows_prefix(package, version):
    return _DRIVE / "cache" / conda_prefix(package, version).relative_to(cache_folder())


def _lend_dotnet_8():
    """The tests that only read its assemblies can take those for Linux."""
    folder = _windows_prefix("dotnet", SDK_VERSIONS[8])
    if not (folder / COMPLETE).exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "dotnet").symlink_to(dotnet_root(8))
        (folder / COMPLETE).touch()


async def _install_conda_packages():
    folders = {("python", _PYTHON_VERSION): _PYTHON}
    for package in (("dotnet", SDK_VERSIONS[10]), OMNISHARP):
        folders[package] = _windows_prefix(*package)
    for (name, version), folder in folders.items():
        if not (folder / COMPLETE).exists():
            print(f"Fetching {name} {version} for Windows", flush=True)
            records = await rattler.solve(["conda-forge"], [f"{name}={version}"], platforms=["win-64", "noarch"])
            wanted = [each for each in records if (name, version) != OMNISHARP or each.name.normalized == name]
            await rattler.install(wanted, folder, platform=rattler.Subdir("win-64"), show_progress=False)
            (folder / COMPLETE).touch()
    (_PYTHON / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # Its queries never return under Wine 8.


def _install_wheels():
    packages = _PYTHON / "Lib" / "site-packages"
    installed, wanted = packages / COMPLETE, hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not installed.exists() or installed.read_text() != wanted:
        platform = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON_VERSION)
        _run(sys.executable, "-m", "uv", "pip", "install", "-q", *platform, "--target", packages, "-e", f"{ROOT}[dev]")
        installed.write_text(wanted)
    (packages / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2\n")  # Wine 8 aborts on a call of it.
    for pointer in packages.glob("*clrscope.pth"):
        pointer.write_text("".join(f"Z:{ROOT / folder}\n" for folder in ("generated", "handlers")))


def main(arguments):
    _install_wine()
    _make_prefix()
    asyncio.run(_install_conda_packages())
    _lend_dotnet_8()
    _install_wheels()
    names_tests = any(each.startswith("tests") for each in arguments)
    command = ["wine", r"C:\python\python.exe", "-c", _PYTEST, *(f"--deselect={each}" for each in _DESELECTED)]
    command += arguments
    command += () if names_tests else SUITES
    # Under Wine 8, Python cannot start with a file as its output.
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=_environment(), bufsize=0, **streams) as tests:
        while printed := tests.stdout.read(4096):
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
