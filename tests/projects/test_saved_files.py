"""Solutions, and files as Visual Studio and people save them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clrscope.handlers.base.files import Watch
from clrscope.handlers.projects.msbuild.xml_reader import read_project_xml
from tests.support.dotnet import run_dotnet

FILTER = {"solution": {"path": "Old.sln", "projects": ["Old\\Old.csproj"]}}
SUFFIXES = (".sln", ".slnx", ".slnf", ".csproj", ".props", ".config", ".json")


def commented(text, path):
    if path.suffix == ".sln":
        return text.replace("Global\n", "# Project(\nGlobal\n", 1)
    if path.suffix in (".json", ".slnf"):
        return "// saved by hand\n" + text.replace("{", '{ /* "a": [ */', 1).rstrip().removesuffix("}") + ",}"
    return re.sub(r"(</\w+>\s*)$", r'<!-- <PackageReference Include="No" /> é -->\1', text)


def in_other_case(text, _):
    swaps = {"PackageReference": "packagereference", "TargetFramework>": "targetFrameWork>", ' Version="': ' version="'}
    swaps |= {"Lib\\Lib.csproj": "LIB\\lib.CSPROJ", "Old\\Old.csproj": "old\\OLD.csproj", "$(Company)": "$(COMPANY)"}
    return re.sub("|".join(map(re.escape, swaps)), lambda match: swaps[match[0]], text)


FORMS = {
    "utf-8 with a mark": lambda text, _: text.encode("utf-8-sig"),
    "utf-16": lambda text, _: text.encode("utf-16"),
    "utf-16 big-endian": lambda text, _: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 with no mark": lambda text, _: text.encode("utf-16-le"),
    "crlf": lambda text, _: text.replace("\n", "\r\n").encode(),
    "blank lines and spaces": lambda text, _: ("\n\n" + text.replace("\n", " \t\n\n")).encode(),
    "comments": lambda text, path: commented(text, path).encode(),
    "ansi": lambda text, path: commented(text, path).encode("cp1252"),
    "other case": lambda text, path: in_other_case(text, path).encode(),
    "backslashes": lambda text, _: re.sub(r'Path="\w+/', lambda match: match[0][:-1] + "\\", text).encode(),
}


def answers(server, root):
    calls = [
        ("analyze_solution", {"solutionFilePath": root / each})
        for each in ("central", "classic/Old.sln", "classic/Part.slnf")
    ]
    calls += [
        ("analyze_project", {"projectFilePath": root / each}) for each in ("central/App", "central/Lib", "classic/Old")
    ]
    found = [server.data(tool, **arguments) for tool, arguments in calls]
    found.append(server.data("get_package_graph", projectPath=root / "central/App", projection="full")["packages"])
    # RelativePath is as written.
    return re.sub(r'"RelativePath": "[^"]*"', "", json.dumps(found))


@pytest.mark.parametrize("form", FORMS)
def test_saved_files_read_the_same_as_clean_ones(xml_project_server, projects, tmp_path, form):
    root = shutil.copytree(projects, tmp_path / "Мои проекты (1)")
    (root / "classic" / "Part.slnf").write_text(json.dumps(FILTER, indent=2))
    clean = answers(xml_project_server, root)
    changed = 0
    for path in (each for each in root.rglob("*") if each.suffix in SUFFIXES):
        before = path.read_bytes()
        path.write_bytes(FORMS[form](before.decode("utf-8-sig"), path))
        changed += path.read_bytes() != before
    assert changed
    # Where the file system ignores case, a path keeps the case in which it was written.
    fold = str.lower if form == "other case" and (root / "CLASSIC").exists() else str
    assert fold(answers(xml_project_server, root)) == fold(clean)


@pytest.mark.parametrize("solution", ["central/All.slnx", "classic/Old.sln"])
def test_a_solution_lists_what_dotnet_sln_lists(project_server, projects, solution):
    folder = (projects / solution).parent
    listed = run_dotnet("sln", projects / solution, "list").stdout.strip().split("\n")[2:]
    found = project_server.data("analyze_solution", solutionFilePath=solution)["projects"]
    assert len(found) == 2
    assert {Path(each["FullPath"]) for each in found} == {(folder / each.strip()).resolve() for each in listed}


def test_a_filter_keeps_only_its_projects(server, projects, tmp_path):
    (tmp_path / "Part.slnf").write_text(
        json.dumps({"solution": {**FILTER["solution"], "path": str(projects / "classic/Old.sln")}})
    )
    [project] = server.data("analyze_solution", solutionFilePath=tmp_path)["projects"]
    assert (project["Name"], project["ProjectGuid"]) == ("Old", "5A0D9C3E-7B1F-4C57-8E44-2D6B9F0A1C11")


@pytest.mark.quick
def test_a_large_solution_is_paged_and_missing_projects_are_marked(server, tmp_path):
    (tmp_path / "Big.slnx").write_text(
        "<Solution>" + "".join(f'<Project Path="p{n}/p{n}.csproj"/>' for n in range(900)) + "</Solution>"
    )
    found = server.all_pages("analyze_solution", "projects", solutionFilePath=tmp_path)
    assert [(each["Name"], each["IsMissing"]) for each in found] == [(f"p{n}", True) for n in range(900)]


HEADER = "Microsoft Visual Studio Solution File, Format Version 12.00\n"
ENTITIES = '<?xml version="1.0"?>\n<!DOCTYPE Project [<!ENTITY a "aaaa">]>\n<Project>&a;</Project>'
TOOLS = {
    "sln": ("analyze_solution", "solutionFilePath", "InvalidProjectFile"),
    "csproj": ("analyze_project", "projectFilePath", "InvalidProjectFile"),
    "deps": ("find_deps_json_dependencies", "projectFilePath", "InvalidProjectFile"),
    "assets": ("get_package_graph", "projectPath", "InvalidAssetsFile"),
}


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.sln", "not a solution", 1),
        ("a.sln", HEADER + '\nProject("{x}") = "Cut', 3),
        ("a.sln", HEADER + 'Project("{x}") = "A", "A.csproj", "{y}"\n', 2),
        ("a.sln", HEADER + "Global\n<<<<<<< HEAD\n", 3),
        ("a.slnx", "<Solution>\n<Project/>\n</Solution>", 2),
        ("a.slnf", '{"solution":\n{"path": "absent.sln",\n"projects": []}}', 2),
        ("a.csproj", "<Project>\r\n<PropertyGroup>\r\n</Project>", 3),
        ("a.csproj", "", 1),
        ("a.csproj", "\n<Solution/>", 2),
        ("a.csproj", ENTITIES, 2),
        ("a.csproj", "<Project>\n" + "<a>" * 5000, 2),
        ("a.deps.json", '{\n// note\n"targets": oops}', 3),
        ("project.assets.json", '{"version": 3,\n"targets": {', 2),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(xml_project_server, tmp_path, name, content, line):
    (tmp_path / name).write_bytes(content.encode())
    tool, argument, code = next(each for kind, each in TOOLS.items() if kind in name)
    error = xml_project_server.error(tool, code, **{argument: tmp_path / name})
    assert error["message"].startswith(f"{tmp_path / name}, line {line}: ")


@pytest.mark.quick
def test_a_malformed_import_is_named_when_msbuild_fails_too(server, tmp_path):
    (tmp_path / "App.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk"/>')
    (tmp_path / "Directory.Build.props").write_text("<Project>\n<A></B>")
    error = server.error("analyze_project", "InvalidProjectFile", projectFilePath=tmp_path)
    assert error["details"] == {"path": str(tmp_path / "Directory.Build.props"), "line": 2}


PIECES = [
    "$(",
    ")",
    "(",
    "'",
    "A",
    "[MSBuild]::",
    "NormalizePath",
    "GetPathOfFileAbove",
    ".Replace",
    ".Trim",
    ",",
    "!",
    " ",
]
PIECES += [
    "==",
    "&lt;",
    "and",
    "or",
    "Exists",
    "1.0",
    "%00",
    "%",
    "@(",
    ";",
    "..",
    "\\",
    "[System.IO.Path]::Combine",
    "`",
]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(text=st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@pytest.mark.quick
def test_any_expression_is_evaluated_or_skipped(tmp_path_factory, text):
    project = tmp_path_factory.getbasetemp() / "expression.csproj"
    project.write_text(
        f'<Project><PropertyGroup><A>{text}</A><OutDir Condition="{text}">$(A)</OutDir><B>b</B></PropertyGroup>'
        f'<Import Project="{text}"/><ItemGroup><ProjectReference Include="{text}"/></ItemGroup></Project>'
    )
    assert read_project_xml(project, {}, Watch()).get("B") == "b"
