"""A generated solution, really built, whose every bin/ folder holds the same 30 MB of libraries."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

import psutil

from tests.support.builds import WORKSPACE
from tests.support.dotnet import run_dotnet, sdk_folder

FILES_PER_PROJECT = 20
_SHARED_BYTES = 30 * 2**20
_METHOD = """
    /// <summary>Adds up the amounts that are above the limit.</summary>
    public decimal Step{step}(IEnumerable<decimal> amounts, decimal limit)
    {{
        var total = amounts.Where(each => each > limit).Sum();
        return total > {step} ? total : {rest};
    }}
"""


def _shared_libraries():
    chosen, size = [], 0
    for path in (each for name in ("NuGet.*.dll", "Microsoft.*.dll") for each in sorted(sdk_folder().glob(name))):
        if size < _SHARED_BYTES:
            chosen.append(path)
            size += path.stat().st_size
    return chosen


def _write_project(folder, number):
    """Each references P0. `P0.C<n>.Step0` has a caller in each of the others."""
    folder.mkdir()
    reference = '<ItemGroup><ProjectReference Include="../P0/P0.csproj" /></ItemGroup>' if number else ""
    (folder / f"P{number}.csproj").write_text(f'<Project Sdk="Microsoft.NET.Sdk">{reference}</Project>')
    for index in range(FILES_PER_PROJECT):
        first = f"new P0.C{index}().Step0(amounts, 0)" if number else "0"
        methods = "".join(_METHOD.format(step=step, rest="limit" if step else first) for step in range(12))
        (folder / f"C{index}.cs").write_text(f"namespace P{number};\n\npublic class C{index}\n{{{methods}}}\n")


def _generate(root, count):
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    references = "".join(f'<Reference Include="{path}" />' for path in _shared_libraries())
    (root / "Directory.Build.props").write_text(
        "<Project><PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>"
        "<RunAnalyzers>false</RunAnalyzers><SatelliteResourceLanguages>en</SatelliteResourceLanguages>"
        "<CreateHardLinksForCopyLocalIfPossible>true</CreateHardLinksForCopyLocalIfPossible></PropertyGroup>"
        f"<ItemGroup>{references}</ItemGroup></Project>"
    )
    (root / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
    for number in range(count):
        _write_project(root / f"P{number}", number)
    listed = "".join(f'<Project Path="P{number}/P{number}.csproj" />' for number in range(count))
    (root / "All.slnx").write_text(f"<Solution>{listed}</Solution>")


def _build(root):
    """With a compiler server of its own, which is five times quicker."""
    pipe = f"bench-{os.getpid()}-{uuid.uuid4().hex[:8]}"
    try:
        run_dotnet("build", "-m:1", "-p:UseSharedCompilation=true", f"-p:SharedCompilationId={pipe}", cwd=root)
    finally:
        for process in psutil.process_iter(["cmdline"]):
            if f"-pipename:{pipe}" in (process.info["cmdline"] or ()):
                process.terminate()


def built_solution(count):
    """Kept between runs, since the first build takes minutes."""
    digest = hashlib.sha256(Path(__file__).read_bytes() + bytes(sdk_folder())).hexdigest()[:12]
    root = WORKSPACE.parent / f"solution-{count}-{digest}"
    if not (root / ".complete").exists():
        _generate(root, count)
        _build(root)
        (root / ".complete").touch()
    return root
