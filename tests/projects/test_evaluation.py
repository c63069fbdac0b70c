"""MSBuild's evaluation, the XML reader's agreement with it, and the reasons for using one or the other."""

import shutil
from pathlib import Path

import pytest

from tests.support.client import connect
from tests.support.dotnet import dotnet_environment

PROJECTS = ["central/App", "central/Lib", "artifacts/src/Multi", "artifacts/src/Single", "classic/Old", "odd/Web"]
SIMPLE = (
    '<Project Sdk="Microsoft.NET.Sdk">'
    "<PropertyGroup><TargetFramework>net10.0</TargetFramework>{}</PropertyGroup>{}</Project>"
)


def simple_project(folder, properties="", rest=""):
    (folder / "App.csproj").write_text(SIMPLE.format(properties, rest), encoding="utf-8")
    return folder / "App.csproj"


@pytest.mark.parametrize("project", PROJECTS)
@pytest.mark.parametrize(
    ("tool", "key"), [("analyze_project", "Evaluation"), ("get_project_output_paths", "evaluation")]
)
def test_the_xml_reader_agrees_with_msbuild(project_server, xml_project_server, project, tool, key):
    evaluated, read = (each.data(tool, projectFilePath=project) for each in (project_server, xml_project_server))
    assert evaluated.pop(key) == {"Mode": "msbuild", "Reason": None}
    assert read.pop(key) == {"Mode": "xml", "Reason": "disabled"}
    assert read == evaluated


def test_what_the_fixtures_mean(xml_project_server, projects):
    def packages(project):
        listed = xml_project_server.data("analyze_project", projectFilePath=project)["PackageReferences"]
        return [(each["Name"], each["Version"], each.get("TargetFrameworks"), each["IsResolved"]) for each in listed]

    assert packages("central/Lib") == [
        ("Acme.Text", "1.9.0", ["net10.0"], True),
        ("Acme.All", "[1.0,2.0)", ["net10.0"], True),
        ("Acme.InBox", "1.0.0", None, True),
        ("Acme.Text", "1.0.0", ["net48"], True),
    ]
    assert [each[3] for each in packages("classic/Old")] == [True, True, False]
    old = xml_project_server.data("resolve_package_references", projectFilePath="classic/Old", packageName="acme.text")
    assert old["packages"][0]["AssemblyPaths"] == [
        str(projects / "classic/packages/Acme.Text.1.0.0/lib/net45/Acme.Text.dll")
    ]
    paths = xml_project_server.data(
        "get_project_output_paths", projectFilePath="artifacts/src/Multi", configuration="Release"
    )
    assert [Path(each).relative_to(projects).as_posix() for each in paths["outputPaths"]] == [
        "artifacts/out/bin/Multi/release_net10.0",
        "artifacts/out/bin/Multi/release_netstandard2.1",
    ]


def test_global_json_is_honoured_and_the_fallback_says_why(server, tmp_path):
    (tmp_path / "global.json").write_text('{"sdk": {"version": "3.1.100", "rollForward": "disable"}}')
    reply = server.data("analyze_project", projectFilePath=simple_project(tmp_path))
    assert reply["Evaluation"] == {"Mode": "xml", "Reason": "global.json asks for SDK 3.1.100, which is not installed."}
    assert reply["TargetFramework"] == "net10.0"


@pytest.mark.parametrize(
    ("variable", "value", "reason"),
    [("CLRSCOPE_DOTNET_ROOT", "absent", "No .NET SDK"), ("CLRSCOPE_MSBUILD_SECONDS", "0", "did not finish")],
)
def test_other_reasons_to_fall_back(tmp_path, variable, value, reason):
    with connect(env={variable: value}) as server:
        reply = server.data("get_project_output_paths", projectFilePath=simple_project(tmp_path), configuration="Debug")
    assert reason in reply["evaluation"]["Reason"]
    assert reply["outputPaths"] == [str(tmp_path / "bin" / "Debug" / "net10.0")]


def test_no_target_runs_and_a_configuration_stays_one_value(server, tmp_path):
    target = '<Target Name="Touch"><WriteLinesToFile File="touched" Lines="x"/></Target>'
    (tmp_path / "Directory.Build.rsp").write_text("-target:Touch")
    project = simple_project(tmp_path, rest=target)
    reply = server.data("get_project_output_paths", projectFilePath=project, configuration="My Own,AssemblyName=Other")
    assert reply["evaluation"]["Mode"] == "msbuild"
    assert reply["outputs"][0]["assemblyPath"] == str(tmp_path / "bin/My Own,AssemblyName=Other/net10.0/App.dll")
    assert not (tmp_path / "touched").exists()


def test_an_edited_import_ends_the_cached_answer(server, tmp_path):
    project = simple_project(tmp_path, rest='<Import Project="name.props"/>')
    for name in ("First", "Second"):
        (tmp_path / "name.props").write_text(
            f"<Project><PropertyGroup><AssemblyName>{name}</AssemblyName></PropertyGroup></Project>"
        )
        reply = server.data("get_project_output_paths", projectFilePath=project, configuration="Debug")
        assert Path(reply["outputs"][0]["assemblyPath"]).stem == name


def test_what_the_xml_reader_cannot_evaluate_is_named(xml_project_server, tmp_path):
    doubling = "<A>x</A>" + "<A>$(A)$(A)</A>" * 64
    project = simple_project(tmp_path, doubling + "\n<Year>$([System.DateTime]::Now.Year)</Year>")
    skipped = xml_project_server.data("analyze_project", projectFilePath=project)["Evaluation"]["Skipped"]
    assert skipped == ["App.csproj line 1: $(A)$(A)", "App.csproj line 2: $([System.DateTime]::Now.Year)"]


def test_a_wrong_path_suggests_the_right_one(project_server, projects, tmp_path):
    misspelt = project_server.error("analyze_project", "ProjectNotFound", projectFilePath="central/App/Ap.csproj")
    assert misspelt["recommendedParams"]["candidates"] == [str(projects / "central" / "App" / "App.csproj")]
    solution = project_server.error("analyze_project", "InvalidArgument", projectFilePath="central/All.slnx")
    assert solution["alternativeTools"] == ["analyze_solution"]
    shutil.copy(simple_project(tmp_path), tmp_path / "Other.fsproj")
    assert (
        len(
            project_server.error("analyze_project", "InvalidArgument", projectFilePath=tmp_path)["recommendedParams"][
                "candidates"
            ]
        )
        == 2
    )


def test_the_oldest_sdk_that_can_evaluate(projects, xml_project_server):
    arguments = {"projectFilePath": projects / "artifacts/src/Multi", "configuration": "Release"}
    with connect(env=dotnet_environment(8)) as server:
        reply = server.data("get_project_output_paths", **arguments)
    assert reply["evaluation"]["Mode"] == "msbuild"
    assert reply["outputs"] == xml_project_server.data("get_project_output_paths", **arguments)["outputs"]


@pytest.mark.parametrize(
    "path",
    [
        "$([System.String]::Copy('extra').ToUpperInvariant().ToLowerInvariant().PadRight(5)).props",
        "extra$(MSBuildRuntimeType.Substring(4)).props",
        "$(MSBuildRuntimeType)/../extra.props",
    ],
)
def test_an_edit_to_an_import_whose_path_is_computed_is_seen(server, tmp_path, path):
    (tmp_path / "Core").mkdir()
    project = simple_project(tmp_path, rest=f'<Import Project="{path}" Condition="Exists(\'{tmp_path}\')" />')
    for name in ("Before", "After"):
        extra = f"<Project><PropertyGroup><RootNamespace>{name}</RootNamespace></PropertyGroup></Project>"
        (tmp_path / "extra.props").write_text(extra)
        assert server.data("analyze_project", projectFilePath=project)["RootNamespace"] == name
