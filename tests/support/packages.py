"""Sample NuGet packages, in a folder feed and in a cache that a real restore filled from it."""

import hashlib
import shutil
import zipfile
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.support.builds import WORKSPACE, built_dll
from tests.support.dotnet import run_dotnet, sdk_folder

SAMPLES = {
    # (id, version): files, and dependencies by framework
    ("Acme.Text", "1.0.0"): (["lib/net45/Acme.Text.dll", "lib/netstandard2.0/Acme.Text.dll"], {}),
    ("Acme.Text", "1.10.0"): (["lib/netstandard2.0/Acme.Text.dll", "lib/net8.0/Acme.Text.dll"], {}),
    ("Acme.Text", "1.9.0"): (["lib/netstandard2.0/Acme.Text.dll"], {}),
    ("Acme.Text", "2.0.0-RC.1"): (["lib/net10.0/Acme.Text.dll"], {}),
    ("Acme.Split", "1.0.0"): (
        ["ref/netstandard2.0/Acme.Split.dll", "lib/net8.0/Acme.Helper.dll", "lib/net8.0/Acme.Split.dll"],
        {"netstandard2.0": {}, "net8.0": {"Acme.Text": "1.9.0"}},
    ),
    ("Acme.InBox", "1.0.0"): (["lib/net462/Acme.InBox.dll", "lib/netcoreapp2.1/_._"], {}),
    ("Acme.All", "1.0.0"): ([], {"netstandard2.0": {"Acme.Split": "1.0.0"}}),
    ("Shop.Core", "1.0.0"): (["lib/net10.0/Shop.Core.dll"], {}),
    ("Shop", "1.2.3"): (["lib/net10.0/Shop.dll"], {"net10.0": {"Shop.Core": "1.0.0"}}),
}


def _write_package(feed, package_id, version, files, dependencies):
    groups = "".join(
        f'<group targetFramework="{tfm}">'
        + "".join(f'<dependency id="{name}" version="{needed}"/>' for name, needed in group.items())
        + "</group>"
        for tfm, group in dependencies.items()
    )
    nuspec = (
        '<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd"><metadata>'
        f"<id>{package_id}</id><version>{version}</version><authors>tests</authors><description>A sample.</description>"
        f"<dependencies>{groups}</dependencies></metadata></package>"
    )
    assembly = built_dll("Shop").with_name("Shop.dll" if package_id == "Shop" else "Shop.Core.dll").read_bytes()
    with zipfile.ZipFile(feed / f"{package_id}.{version}.nupkg", "w") as archive:
        archive.writestr(f"{package_id}.nuspec", nuspec)
        for name in files:
            archive.writestr(name, assembly if name.endswith(".dll") else b"")


def fsharp_core_package():
    return next((sdk_folder() / "FSharp" / "library-packs").glob("FSharp.Core.*.nupkg"))


def restore(project, feed, packages):
    run_dotnet("restore", project, "--source", feed, "--packages", packages, "--disable-build-servers")


def _fill(folder):
    feed = folder / "feed"
    feed.mkdir(parents=True)
    shutil.copy(fsharp_core_package(), feed)
    versions = {"FSharp.Core": [fsharp_core_package().stem.removeprefix("FSharp.Core.")]}
    for (package_id, version), content in SAMPLES.items():
        _write_package(feed, package_id, version, *content)
        versions.setdefault(package_id, []).append(version)
    downloads = "".join(
        f'<PackageDownload Include="{package_id}" Version="{";".join(f"[{each}]" for each in listed)}"/>'
        for package_id, listed in versions.items()
    )
    (folder / "All.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>'
        f"<ItemGroup>{downloads}</ItemGroup></Project>"
    )
    restore(folder / "All.csproj", feed, folder / "packages")


@cache
def sample_cache():
    """The feed is its sibling `feed`. Treat both as read-only."""
    digest = hashlib.sha256(Path(__file__).read_bytes() + bytes(sdk_folder())).hexdigest()[:12]
    folder = WORKSPACE.with_suffix(f".packages-{digest}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            _fill(folder)
            (folder / "complete").touch()
    return folder / "packages"
