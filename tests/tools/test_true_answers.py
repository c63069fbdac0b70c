"""Answers that would mislead if they were merely empty or plain: obsolete marks, advice, templates and modules."""

import re
from pathlib import Path

import pytest

from tests.support.builds import built_dll
from tests.support.compiler import compile_library


@pytest.fixture
def desk(server):
    return lambda tool, **arguments: server.data(tool, assemblyPath=built_dll("Desk"), **arguments)


def marks(value):
    if isinstance(value, dict):
        return {value.get("obsolete") or value.get("Obsolete"), *marks(list(value.values()))} - {None}
    return {mark for each in value for mark in marks(each)} if isinstance(value, list) else set()


DROP, MEMO = "error: Use Close", "warning: Use Ticket"


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("get_type_members", {"typeName": "Ticket"}, {DROP, "on set, warning DESK1: Ranks are computed"}),
        ("get_type_members", {"typeName": "Memo"}, {MEMO}),
        ("get_type_methods", {"typeName": "Ticket"}, {DROP}),
        ("get_all_type_members", {"typeName": "Memo"}, {MEMO}),
        ("analyze_type", {"typeName": "Ticket", "includeProperties": False}, {DROP}),
        ("analyze_method", {"typeName": "Ticket", "methodName": "Drop"}, {DROP}),
        ("get_types_from_assembly", {}, {MEMO}),
        ("get_type_info", {"typeName": "Memo"}, {MEMO}),
        ("search_members", {"nameContains": "Promote"}, {f"with its type, {MEMO}"}),
        ("find_implementations_of", {"typeName": "Item"}, {MEMO}),
        ("find_methods_returning", {"typeName": "Ticket"}, {f"with its type, {MEMO}"}),
    ],
)
def test_each_listing_marks_what_is_obsolete(desk, tool, arguments, expected):
    assert marks(desk(tool, **arguments)) == expected


def test_the_frameworks_marks_and_not_the_compilers(server):
    abort = server.data(
        "get_type_members", assemblyPath="System.Private.CoreLib", typeName="Thread", nameContains="Abort"
    )
    assert all(each["obsolete"].startswith("warning SYSLIB0006: Thread.") for each in abort["members"])
    assert "Obsolete" not in server.data("get_type_info", assemblyPath="System.Private.CoreLib", typeName="Span<T>")


@pytest.mark.parametrize(
    ("assembly", "arguments", "switches"),
    [
        ("System.Threading.Channels", {"typeName": "Channel<T>"}, ["includeInherited"]),
        ("System.Net.Http", {"typeName": "HttpClient", "nameContains": "Dispose"}, ["includeInherited"]),
        ("System.Net.Http", {"typeName": "HttpClient", "nameContains": "_handler"}, []),
        ("System.Net.Http", {"typeName": "HttpClient", "nameContains": "CheckDisposed"}, ["includeNonPublic"]),
        (
            "System.Net.Http",
            {"typeName": "HttpClient", "nameContains": "MemberwiseClone"},
            ["includeInherited", "includeNonPublic"],
        ),
    ],
)
def test_the_advice_of_an_empty_member_list_works(server, assembly, arguments, switches):
    empty = server.data("get_type_members", assemblyPath=assembly, **arguments)
    assert (empty["total"], re.findall(r"(\w+)=true", empty["note"])) == (0, switches)
    again = server.data("get_type_members", assemblyPath=assembly, **arguments, **dict.fromkeys(switches, True))
    assert bool(again["total"]) == bool(switches)


def test_a_member_of_a_razor_file_is_located_there(desk):
    for member, lines in (("Count", (10, 14)), ("Name", (8, 8))):
        data = desk("get_member_source", typeName="Hello", memberName=member)
        (overload,) = data["overloads"]
        assert (Path(overload["document"]).name, *overload["lines"].values()) == ("Hello.razor", *lines)
        assert member in data["source"]


@pytest.mark.parametrize("member", ["Size", "Room"])
def test_inheritdoc_takes_a_parameters_text(desk, member):
    docs = desk("get_xml_docs_for_member", typeName="Ticket", memberName=member)["docs"]
    assert (docs["Summary"], docs["Params"]) == ("How many lines it may hold.", [])


def test_an_example_keeps_its_lines(desk):
    docs = desk("get_xml_docs_for_member", typeName="Ticket", memberName="Add(string)")["docs"]
    assert docs["Example"] == '// Greet first.\nif (isNew)\n    ticket.Add("Hello");'


def test_types_in_another_module_and_an_assembly_with_none_public(server, tmp_path):
    (tmp_path / "Part.cs").write_text("public class Part { public class Inner {} }")
    (tmp_path / "Main.cs").write_text("class Whole {}")
    part = compile_library(tmp_path / "Part.netmodule", [tmp_path / "Part.cs"], "-t:module")
    main = compile_library(tmp_path / "Main.dll", [tmp_path / "Main.cs"], f"-addmodule:{part}")
    for name in ("Part", "Part.Inner"):
        error = server.error("get_type_info", "DependencyResolutionFailed", assemblyPath=main, typeName=name)
        assert "Part.netmodule" in error["message"]
        assert server.data("get_type_info", typeName=name, **error["recommendedParams"])["Accessibility"] == 0
    assert "Part.netmodule" in server.data("get_types_from_assembly", assemblyPath=main)["note"]
    alone = compile_library(tmp_path / "Alone.dll", [tmp_path / "Main.cs"])
    miss = server.data("search_members", assemblyPath=alone, nameContains="Absent", includeNonPublic=True)
    assert "includeNonPublic" not in miss.get("note", "")


@pytest.mark.parametrize("evaluation", ["project_server", "xml_project_server"])
def test_every_kind_of_reference_is_shown_as_what_it_is(request, evaluation, tmp_path):
    (tmp_path / "Old.dll").touch()
    (tmp_path / "App.csproj").write_text(
        r"""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
        <ItemGroup>
          <Reference Include="Old, Version=1.0.0.0"><HintPath>.\Old.dll</HintPath></Reference>
          <Reference Include="lib\Gone.dll" />
          <FrameworkReference Include="Microsoft.AspNetCore.App" />
          <Analyzer Include="Rules.dll" />
          <ProjectReference Include="Gen\Gen.csproj" OutputItemType="Analyzer" ReferenceOutputAssembly="false" />
          <ProjectReference Include="Lib\Lib.csproj" />
        </ItemGroup></Project>"""
    )
    data = request.getfixturevalue(evaluation).data("analyze_project", projectFilePath=tmp_path)
    assert [(each["Name"], Path(each["FullPath"]), "IsMissing" in each) for each in data["References"]] == [
        ("Old", tmp_path / "Old.dll", False),
        ("Gone", tmp_path / "lib" / "Gone.dll", True),
    ]
    assert data["FrameworkReferences"] == ["Microsoft.AspNetCore.App"]
    assert [each["Name"] for each in data["Analyzers"]] == ["Rules"]
    assert [(each["Name"], each.get("Kind")) for each in data["ProjectReferences"]] == [
        ("Gen", "analyzer"),
        ("Lib", None),
    ]
