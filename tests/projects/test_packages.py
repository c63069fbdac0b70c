"""The package tools, on caches and assets files that a real restore wrote."""

import json
import shutil
from pathlib import Path

import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.projects.assets import Assets
from clrscope.handlers.projects.nuget_cache import package_ids, package_versions, packages_folder
from tests.support.client import connect
from tests.support.debian import debian_package
from tests.support.dotnet import omnisharp_folder, run_dotnet
from tests.support.packages import fsharp_core_package, restore, sample_cache

FIND = "find_assembly_by_nuget_package"


def in_cache(path):
    return Path(path).relative_to(sample_cache()).as_posix()


def write_project(folder, framework, items):
    folder.mkdir(exist_ok=True)
    (folder / "App.csproj").write_text(
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>{framework}</TargetFramework>'
        f"<NuGetAudit>false</NuGetAudit></PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    )
    return folder / "App.csproj"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"packageId": "acme.TEXT"}, "acme.text/2.0.0-rc.1/lib/net10.0/Acme.Text.dll"),
        ({"packageId": "Acme.Text", "version": "1.*"}, "acme.text/1.10.0/lib/net8.0/Acme.Text.dll"),
        ({"packageId": "Acme.Text@1.10", "tfm": "net6.0"}, "acme.text/1.10.0/lib/netstandard2.0/Acme.Text.dll"),
        ({"packageId": "Acme.Split"}, "acme.split/1.0.0/lib/net8.0/Acme.Split.dll"),
        ({"packageId": "Acme.Split", "tfm": "net48"}, "acme.split/1.0.0/ref/netstandard2.0/Acme.Split.dll"),
        ({"packageId": "Acme.InBox"}, "acme.inbox/1.0.0/lib/net462/Acme.InBox.dll"),
    ],
)
def test_the_assembly_that_is_chosen(package_server, arguments, expected):
    assert in_cache(package_server.data(FIND, **arguments)["foundAssembly"]) == expected


def test_ref_and_other_assemblies_are_named(package_server):
    found = package_server.data(FIND, packageId="Acme.Split")
    assert in_cache(found["referenceAssembly"]) == "acme.split/1.0.0/ref/netstandard2.0/Acme.Split.dll"
    assert found["otherAssemblies"] == ["Acme.Helper.dll"]


def test_each_way_to_miss_says_what_is_there(package_server):
    assert "_._" in package_server.error(FIND, "AssemblyNotFound", packageId="Acme.InBox", tfm="net8.0")["message"]
    too_old = package_server.error(FIND, "AssemblyNotFound", packageId="Acme.Text", version="1.0.0", tfm="net40")
    assert too_old["details"]["availableTfms"] == ["netstandard2.0", "net45"]
    meta = package_server.error(FIND, "AssemblyNotFound", packageId="Acme.All")
    assert meta["recommendedParams"]["candidates"] == ["Acme.Split"]
    misspelt = package_server.error(FIND, "PackageNotFound", packageId="Acme.Txet")
    assert misspelt["recommendedParams"]["candidates"][0] == "acme.text"


@pytest.mark.parametrize(
    "package_id", ["..", "../feed", "acme.text/../acme.text", "/tmp", "C:\\x", ".", "a\0b", "a" * 300]
)
def test_an_id_cannot_lead_out_of_the_cache(package_server, package_id):
    package_server.error(FIND, "InvalidArgument", packageId=package_id)
    assert package_versions(package_id, sample_cache()) == []


def test_neither_can_a_version_or_a_framework(package_server):
    package_server.error(FIND, "VersionNotFound", packageId="Acme.Text", version="../acme.split/1.0.0")
    package_server.error(FIND, "AssemblyNotFound", packageId="Acme.Split", tfm="../ref/netstandard2.0")


def test_ids_and_versions_are_listed():
    assert package_ids("ACME.", sample_cache()) == ["acme.all", "acme.inbox", "acme.split", "acme.text"]
    assert package_versions("Acme.Text", sample_cache()) == ["2.0.0-rc.1", "1.10.0", "1.9.0", "1.0.0"]


def test_nuget_config_can_move_the_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("NUGET_PACKAGES")
    config = r'<configuration><config><add key="globalPackagesFolder" value="..\cache"/></config></configuration>'
    (tmp_path / "repo" / "src").mkdir(parents=True)
    (tmp_path / "repo" / "NuGet.Config").write_text(config, encoding="utf-16")
    assert packages_folder(tmp_path / "repo" / "src") == tmp_path / "cache"


def test_a_package_stands_for_an_assembly_path_and_finds_its_dependencies(package_server):
    info = package_server.data("get_assembly_info", assemblyPath="shop@1.2.3")
    assert in_cache(info["location"]) == "shop/1.2.3/lib/net10.0/Shop.dll"
    assert "Shop.Core@1.0.0.0" in info["referencedAssemblies"]
    assert "unresolved" not in info
    older = package_server.data("get_assembly_info", assemblyPath="Acme.Text@1.0.0/net48")
    assert in_cache(older["location"]) == "acme.text/1.0.0/lib/net45/Acme.Text.dll"
    package_server.error("get_assembly_info", "VersionNotFound", assemblyPath="Shop@9.0")
    bare = package_server.error("get_assembly_info", "AssemblyNotFound", assemblyPath="Acme.Text")
    assert "Acme.Text@2.0.0-rc.1" in bare["suggestion"]


def test_real_packages_resolve_as_the_restore_did(tmp_path):
    feed, cache = tmp_path / "feed", tmp_path / "cache"
    feed.mkdir()
    shutil.copy(next(debian_package("nupkg-newtonsoft.json.6.0.8").rglob("*.nupkg")), feed)
    shutil.copy(fsharp_core_package(), feed)
    items = '<PackageReference Include="Newtonsoft.Json" Version="6.0.8"/>'
    items += '<PackageReference Include="FSharp.Core" Version="*"/>'
    project = write_project(tmp_path / "App", "net10.0", items)
    restore(project, feed, cache)
    restored = json.loads((project.parent / "obj" / "project.assets.json").read_text())["targets"]["net10.0"]
    expected = {
        key.partition("/")[0]: cache / key.lower() / next(iter(entry["compile"])) for key, entry in restored.items()
    }
    assert [path.parent.name for path in expected.values()] == ["netstandard2.1", "net45"]

    with connect(env={"NUGET_PACKAGES": cache}) as server:
        found = {name: server.data(FIND, packageId=name, tfm="net10.0") for name in expected}
        assert {name: Path(each["foundAssembly"]) for name, each in found.items()} == expected
        assert "NU1701" in found["Newtonsoft.Json"]["note"]
        references = server.data("resolve_package_references", projectFilePath=project)["packages"]
        assert {each["Name"]: Path(*each["AssemblyPaths"]) for each in references} == expected
        graph = server.data("get_package_graph", projectPath=project, projection="full")["packages"]
        assert {each["id"]: Path(*each["compileAssemblies"]) for each in graph} == expected
        for path, name in (("Newtonsoft.Json@6.0.8", "JsonConvert"), ("FSharp.Core@latest", "ListModule")):
            assert server.data("get_type_info", assemblyPath=path, typeName=name)["Name"] == name


def test_a_built_program_and_its_graph(package_server, tmp_path):
    project = write_project(tmp_path / "App", "net10.0", '<PackageReference Include="Shop" Version="1.0"/>')
    restore(project, sample_cache().with_name("feed"), sample_cache())
    run_dotnet("build", project, "--no-restore", "--disable-build-servers")
    # A library's packages are not copied beside it, so the cache is where they are.
    listed = package_server.data("find_deps_json_dependencies", projectFilePath=project)["dependencies"]
    shop = next(each for each in listed if each["Name"] == "Shop")
    assert (in_cache(shop["AssemblyPath"]), shop["Dependencies"]) == ("shop/1.2.3/lib/net10.0/Shop.dll", ["Shop.Core"])
    graph = package_server.data("get_package_graph", assemblyPath=project.parent / "bin/Debug/net10.0/App.dll")
    assert [(each["id"], each["direct"]) for each in graph["packages"]] == [("Shop", True), ("Shop.Core", False)]

    def resolved():
        [package] = package_server.data("resolve_package_references", projectFilePath=project)["packages"]
        return package["Version"], package.get("ResolvedVersion"), package["IsResolved"]

    assert resolved() == ("1.0", "1.2.3", True)
    project.write_text(project.read_text().replace('"1.0"', '"2.0"'))
    assert resolved() == ("2.0", None, False)
    assert "dotnet restore" in package_server.data("get_package_graph", projectPath=project)["note"]


def test_choosing_a_target(project_server):
    def graph(**arguments):
        reply = project_server.data("get_package_graph", projectPath="central/Lib/Lib.csproj", **arguments)
        return reply["targetFramework"], {each["id"]: each["version"] for each in reply["packages"]}

    assert graph(targetFramework=".NETFramework,Version=v4.8") == (
        "net48",
        {"Acme.InBox": "1.0.0", "Acme.Text": "1.0.0"},
    )
    assert graph(targetFramework="NET10.0")[1]["Acme.Split"] == "1.0.0"
    for wrong in ({"targetFramework": "net6.0"}, {"targetFramework": "net48", "runtimeIdentifier": "win-x64"}):
        error = project_server.error("get_package_graph", "TargetFrameworkNotFound", projectPath="central/Lib", **wrong)
        assert sorted(error["recommendedParams"]["candidates"]) == ["net10.0", "net48"]
    missing = project_server.error("get_package_graph", "AssetsFileNotFound", projectPath="artifacts/src/Single")
    assert Path(missing["details"]["assetsPath"]).parts[-4:] == ("out", "obj", "Single", "project.assets.json")
    project_server.error("get_package_graph", "InvalidArgument", projectPath="central/Lib", assemblyPath="Lib.dll")


def test_a_failed_restore_is_not_passed_off_as_a_graph(package_server, tmp_path):
    project = write_project(tmp_path / "App", "net10.0", '<PackageReference Include="Acme.Absent" Version="1.0"/>')
    run_dotnet("restore", project, "--source", sample_cache().with_name("feed"), "--disable-build-servers", check=False)
    assert "NU1101" in package_server.data("get_package_graph", projectPath=project)["note"]


def test_a_real_applications_deps_file(server):
    path = omnisharp_folder() / "OmniSharp.deps.json"
    listed = server.all_pages("find_deps_json_dependencies", "dependencies", projectFilePath=path)
    assert {f"{each['Name']}/{each['Version']}" for each in listed} == set(json.loads(path.read_text())["libraries"])
    assert next(each["AssemblyPath"] for each in listed if each["Name"] == "MediatR") == str(
        path.with_name("MediatR.dll")
    )


def with_one_value_replaced(value, replacement):
    """A copy for each place in the document."""
    yield replacement
    for key, child in value.items() if isinstance(value, dict) else ():
        yield from ({**value, key: changed} for changed in with_one_value_replaced(child, replacement))


@pytest.mark.parametrize("replacement", [None, ["\0"], "../\0"])
def test_an_assets_file_with_a_wrong_value_is_read_or_refused(projects, tmp_path, replacement):
    document = json.loads((projects / "central/App/obj/project.assets.json").read_text(encoding="utf-8"))
    document["project"]["frameworks"]["net10.0"].pop("packagesToPrune", None)  # Long, and never read.
    path, outcomes = tmp_path / "project.assets.json", set()
    for changed in with_one_value_replaced(document, replacement):
        path.write_text(json.dumps(changed))
        try:
            assets = Assets(path)
        except ToolError as error:
            outcomes.add(error.code)
            continue
        for target in assets.targets:
            assets.direct_dependencies(target)
            files = [
                file for each in assets.libraries(target) for file in each.files(each.compile, assets.package_folders)
            ]
            outcomes.update(file.is_relative_to(sample_cache()) for file in files)
    assert outcomes == {"InvalidAssetsFile", True}
