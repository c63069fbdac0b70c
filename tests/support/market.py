"""The Market solution: five projects, .NET 8 and 10, and a package, on a machine that has both frameworks."""

import hashlib
import shutil
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.support.builds import WORKSPACE, copy_fixture, source_folder
from tests.support.dotnet import dotnet_root, reference_pack, run_dotnet, sdk_folder


def _home():
    files = sorted(path for path in source_folder("Market").rglob("*") if path.is_file())
    content = b"".join(path.read_bytes() for path in (*files, Path(__file__))) + bytes(sdk_folder())
    return WORKSPACE.with_suffix(f".market-{hashlib.sha256(content).hexdigest()[:12]}")


def market_environment():
    """Variables that give a server an installation with .NET 8 and 10, and the solution's packages."""
    home = built_market().parent
    return {"CLRSCOPE_DOTNET_ROOT": home / "dotnet", "NUGET_PACKAGES": home / "packages"}


def run_in_market(*arguments, cwd):
    """`dotnet ARGUMENTS` in the solution or a copy of it."""
    home, version = _home(), reference_pack(major=8).parent.parent.name
    settings = [f"-p:NetCoreTargetingPackRoot={home / 'dotnet' / 'packs'}", f"-p:Net8Packs={version}"]
    settings += [f"-p:RestoreSources={home / 'feed'}", f"-p:RestorePackagesPath={home / 'packages'}"]
    settings += ["-p:DisableTransitiveFrameworkReferenceDownloads=true"]  # Windows would want its desktop pack.
    return run_dotnet(*arguments, "--disable-build-servers", *settings, cwd=cwd)


def _link(link, target):
    if sys.platform != "win32":
        link.symlink_to(target)
    elif target.is_dir():  # A symbolic link takes a privilege there.
        shutil.copytree(target, link, copy_function=shutil.copyfile)
    else:
        shutil.copy(target, link)


def _fill(home):
    for major in (8, 10):
        for version in (each for kind in ("packs", "shared") for each in dotnet_root(major).glob(f"{kind}/*/*")):
            link = home / "dotnet" / version.relative_to(dotnet_root(major))
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                _link(link, version)
    for part in dotnet_root().iterdir():  # The host and the SDK, for the decompiler and MSBuild.
        if not (home / "dotnet" / part.name).exists():
            _link(home / "dotnet" / part.name, part)
    (home / "feed").mkdir()
    root = copy_fixture("Market", home)
    run_in_market("pack", "vendor/Acme.Money", "-o", home / "feed", cwd=root)
    shutil.rmtree(root / "vendor")
    run_in_market("build", cwd=root)


@cache
def built_market():
    """Treat it as read-only."""
    home = _home()
    home.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{home}.lock"):
        if not (home / "complete").exists():
            shutil.rmtree(home, ignore_errors=True)
            _fill(home)
            (home / "complete").touch()
    return home / "Market"
