"""Which files find_missing_references takes to be loaded, against what the host really loads."""

import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from clrscope.handlers.analysis.binary_breaks.hosting import runtime_identifiers
from clrscope.handlers.analysis.binary_breaks.shared_frameworks import roll_forward
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.projects.runtime_files import SharedFramework
from tests.support.dotnet import omnisharp_folder, run_dotnet, runtime_folder, sdk_folder

TOOL = "find_missing_references"


@pytest.fixture
def program(upgrade, tmp_path):
    return Path(shutil.copytree(upgrade.program, tmp_path / "program"))


@contextmanager
def edited(path):
    document = json.loads(path.read_text())
    yield document
    path.write_text(json.dumps(document))


@contextmanager
def deps_entry(program, name):
    """A library's entries under `targets` and under `libraries`."""
    with edited(program / "App.deps.json") as deps:
        (key,) = (each for each in deps["libraries"] if each.startswith(name))
        yield next(iter(deps["targets"].values()))[key], deps["libraries"][key]


def deleted(program):
    (program / "Extra.dll").unlink()


def not_in_deps(program):
    with deps_entry(program, "Extra") as (target, _):
        del target["runtime"]


def damaged(program):
    (program / "Extra.dll").write_bytes(b"not an assembly")


def too_old(program):
    path = program / "Extra.dll"
    table = open_module(path).tables[TableId.Assembly]
    row = b"".join(table[column][1].to_bytes(size, "little") for column, size in (("HashAlgorithm", 4), ("Major", 2)))
    row += bytes(6)
    assert path.read_bytes().count(row) == 1
    path.write_bytes(path.read_bytes().replace(row, row[:4] + bytes(8)))


def only_for(program, rid):
    relative = f"runtimes/{rid}/lib/net10.0/Extra.dll"
    (program / relative).parent.mkdir(parents=True)
    (program / "Extra.dll").rename(program / relative)
    with deps_entry(program, "Extra") as (target, _):
        del target["runtime"]
        target["runtimeTargets"] = {relative: {"rid": rid, "assetType": "runtime"}}


def with_older_copy_of_a_framework_assembly(program):
    shutil.copy(runtime_folder(major=8) / "System.Console.dll", program)
    with deps_entry(program, "Extra") as (target, _):
        target["runtime"]["System.Console.dll"] = {"assemblyVersion": "8.0.0.0", "fileVersion": "8.0.0.0"}


def on_asp_net_core(program):
    with edited(program / "App.runtimeconfig.json") as config:
        config["runtimeOptions"]["framework"]["name"] = "Microsoft.AspNetCore.App"


@pytest.mark.parametrize(
    ("change", "kind", "certainty", "words"),
    [
        (deleted, "missingAssembly", "certain", "deps.json lists it"),
        (not_in_deps, "missingAssembly", "certain", "Extra.dll is in the folder"),
        (damaged, "unreadableAssembly", "certain", "not valid"),
        (too_old, "versionTooLow", "certain", "there as 0.0.0.0"),
        (lambda program: only_for(program, "haiku"), "missingAssembly", "platformSpecific", "only for haiku"),
    ],
)
def test_an_assembly_that_does_not_load(server, upgrade, program, change, kind, certainty, words):
    assert server.data(TOOL, assemblyPath=program)["problems"] == []
    change(program)
    thrown = {case: outcome for case, outcome in upgrade.outcomes(program).items() if outcome != "ok"}
    thrown.pop("OnlyByReflection", None)
    (problem,) = server.data(TOOL, assemblyPath=program)["problems"]
    assert (problem["problem"], problem["certainty"], problem["reference"]) == (kind, certainty, "Extra")
    assert words in problem["reason"]
    assert problem["neededBy"] == [{"assembly": "App", "wantsVersion": "1.0.0.0"}]
    assert {site["member"]: problem["exception"] for site in problem["sites"]} == {
        f"void {case}()": exception for case, exception in thrown.items()
    }


@pytest.mark.parametrize(
    ("change", "resolved_by"),
    [
        (lambda program: only_for(program, runtime_identifiers()[1]), "depsJson"),
        (with_older_copy_of_a_framework_assembly, "depsJson"),
        (on_asp_net_core, "depsJson"),
        (lambda program: (program / "App.deps.json").unlink(), "folder"),
    ],
)
def test_an_assembly_that_loads(server, upgrade, program, change, resolved_by):
    change(program)
    assert set(upgrade.outcomes(program).values()) == {"ok"}
    reply = server.data(TOOL, assemblyPath=program)
    assert (reply["resolvedBy"], reply["assembliesChecked"], reply["problems"]) == (resolved_by, 3, [])


def test_a_break_in_a_package_is_certain_only_if_the_program_leads_there(server, upgrade, program):
    shutil.copy(upgrade.versions["right"], program)
    with deps_entry(program, "Extra") as (_, library):
        library["type"] = "package"
    problems = server.all_pages(TOOL, "problems", assemblyPath=program)
    in_package = {
        each["sites"][0]["member"]: each["certainty"] for each in problems if each["neededBy"][0]["assembly"] == "Extra"
    }
    assert in_package == {"void Peek()": "certain", "void NeverCalled()": "possible"}


@pytest.mark.parametrize(
    ("version", "policy"), [("8.0.0", None), ("8.0.0", "Major"), ("99.0.0", "Major"), ("10.0.0", "LatestPatch")]
)
def test_the_framework_is_the_one_that_the_host_picks(server, program, version, policy):
    with edited(program / "App.runtimeconfig.json") as config:
        config["runtimeOptions"]["framework"]["version"] = version
        config["runtimeOptions"] |= {"rollForward": policy} if policy else {}
    starts = run_dotnet(program / "App.dll", check=False).returncode == 0
    certain = [
        each["problem"]
        for each in server.data(TOOL, assemblyPath=program)["problems"]
        if each["certainty"] == "certain"
    ]
    assert certain == ([] if starts else ["missingFramework"])


@pytest.mark.parametrize(
    ("version", "policy", "expected"),
    [
        ("8.0.0", None, "8.0.5"),
        ("8.0.6", None, "8.1.2"),
        ("8.0.6", "LatestPatch", None),
        ("8.0.0", "LatestMinor", "8.2.0"),
        ("7.0.0", "Minor", None),
        ("7.0.0", "Major", "8.0.5"),
        ("7.0.0", "LatestMajor", "9.0.1"),
        ("9.1.0", "Major", "10.0.0-rc.1"),
        ("8.0.1", "Disable", "8.0.1"),
    ],
)
def test_roll_forward(version, policy, expected):
    installed = [Path(each) for each in ("10.0.0-rc.1", "9.0.1", "8.2.0", "8.1.2", "8.0.5", "8.0.1")]
    found = roll_forward(SharedFramework("Microsoft.NETCore.App", version), policy, installed)
    assert (found and found.name) == expected


def test_a_folder_with_no_runtimeconfig(server, upgrade, program):
    (program / "App.runtimeconfig.json").unlink()
    shutil.copy(upgrade.versions["right"], program)
    deleted(program)
    reply = server.data(TOOL, assemblyPath=program, maxItems=100)
    assert reply["resolvedBy"] == "unhosted"
    assert {each["assembly"]: each["certainty"] for each in reply["problems"]} == {
        "Library": "certain",
        "Extra": "possible",
    }


def test_bad_input(server, program, tmp_path):
    server.error(TOOL, "AssemblyNotFound", assemblyPath=tmp_path)
    server.error(TOOL, "InvalidAssembly", assemblyPath=program / "App.pdb")
    error = server.error(TOOL, "InvalidArgument", assemblyPath=sdk_folder() / "Roslyn/bincore")
    assert "csc.dll" in [Path(each).name for each in error["recommendedParams"]["candidates"]]
    (program / "App.deps.json").write_text("{")
    assert "App.deps.json" in server.error(TOOL, "InvalidProjectFile", assemblyPath=program)["message"]


def test_the_compiler_is_healthy(server):
    reply = server.data(TOOL, assemblyPath=sdk_folder() / "Roslyn/bincore/csc.dll")
    assert (reply["assembliesChecked"], reply["problems"]) == (3, [])


def test_the_test_runner_is_healthy(server):
    reply = server.data(TOOL, assemblyPath=sdk_folder() / "vstest.console.dll")
    assert reply["assembliesChecked"] > 5
    assert reply["counts"]["certain"] == 0


def test_omnisharp_has_only_the_failure_that_it_dies_of(server, tmp_path):
    """conda-forge's 1.39.15 mixes two builds of Roslyn, and crashes as it starts."""
    crash = run_dotnet(omnisharp_folder() / "OmniSharp.dll", "--source", tmp_path, check=False)
    output = crash.stdout + crash.stderr
    problems = server.all_pages(TOOL, "problems", assemblyPath=omnisharp_folder())
    (certain,) = (each for each in problems if each["certainty"] == "certain")
    assert "CreateNonLockingLoader(" in certain["reference"]
    assert re.search(rf"{certain['exception']}: Method not found: .*CreateNonLockingLoader\(", output)
    assert f"at {certain['sites'][0]['type']}.CreateShadowCopyAnalyzerAssemblyLoader(" in output
    optional = {each["reference"] for each in problems if each["certainty"] == "optional"}
    assert {"Microsoft.Build", "SQLitePCLRaw.core"} <= optional
