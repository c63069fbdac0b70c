"""Where references come from, and what is left of an answer when they are missing."""

import json
import shutil

import pytest

from tests.support.assemblies import ASP_NET, python_runtime
from tests.support.client import connect
from tests.support.dotnet import reference_pack, runtime_folder, sdk_folder


@pytest.fixture
def alone(shop, tmp_path):
    """Shop.dll without Shop.Core.dll, in a project's output folder."""
    folder = tmp_path / "bin" / "Debug" / "net10.0"
    folder.mkdir(parents=True)
    return folder / shutil.copy(shop, folder)


def interfaces(server, path, **more):
    return server.data("get_type_hierarchy", assemblyPath=path, typeName="OrderRepository", **more)


def test_a_missing_dependency_still_gives_the_files_own_contents(server, shop, alone):
    whole, partial = (server.data("get_types_from_assembly", assemblyPath=path) for path in (shop, alone))
    assert partial["types"] == whole["types"]
    assert partial["unresolved"] == ["Shop.Core"]
    assert "unresolved" not in whole
    members = server.data("get_type_members", assemblyPath=alone, typeName="Order", nameContains="Rush")["members"]
    assert members[0]["signature"] == "public void Rush(Priority priority = (Priority)2)"
    assert interfaces(server, alone)["InheritanceChain"] == ["Shop.Core.Repository<Shop.Order>"]


def test_enum_arguments_of_any_width_decode_without_their_assembly(server, shop, alone):
    whole, partial = (
        server.data("get_type_attributes", assemblyPath=path, typeName="Order")["attributes"][-1]
        for path in (shop, alone)
    )
    assert partial["ConstructorArguments"] == whole["ConstructorArguments"] == [2, ["money", "legal"]]
    assert partial["NamedArguments"]["Wide"] == 2**40
    assert (partial["AllowMultiple"], whole["AllowMultiple"]) == (None, True)


def test_a_dependency_that_is_dropped_in_is_noticed(server, shop, alone):
    assert interfaces(server, alone)["AllInterfaces"] == []
    shutil.copy(shop.with_name("Shop.Core.dll"), alone.parent)
    assert interfaces(server, alone)["AllInterfaces"] == ["System.IDisposable"]


def test_a_damaged_dependency_counts_as_unresolved(server, alone):
    alone.with_name("Shop.Core.dll").write_bytes(b"MZ and no more")
    assert interfaces(server, alone)["unresolved"] == ["Shop.Core"]


def test_additional_assemblies_supply_references(server, shop, alone):
    for more in (shop.with_name("Shop.Core.dll"), shop.parent):
        assert interfaces(server, alone, additionalAssemblies=[more])["AllInterfaces"] == ["System.IDisposable"]


def test_the_assets_file_supplies_package_assemblies_and_their_docs(server, shop, alone, tmp_path):
    package = tmp_path / "cache" / "shop.core" / "1.0.0" / "lib" / "net10.0"
    package.mkdir(parents=True)
    for name in ("Shop.Core.dll", "Shop.Core.xml"):
        shutil.copy(shop.with_name(name), package)
    assets = json.loads((shop.parents[3] / "obj" / "project.assets.json").read_text())
    assets["targets"] = {
        "net10.0": {"Shop.Core/1.0.0": {"type": "package", "compile": {"lib/net10.0/Shop.Core.dll": {}}}}
    }
    assets["libraries"] = {"Shop.Core/1.0.0": {"type": "package", "path": "shop.core/1.0.0"}}
    assets["packageFolders"] = {str(tmp_path / "cache"): {}}
    (tmp_path / "obj").mkdir()
    (tmp_path / "obj" / "project.assets.json").write_text(json.dumps(assets))
    assert interfaces(server, alone)["AllInterfaces"] == ["System.IDisposable"]
    shutil.copy(shop.with_name("Shop.Core.dll"), alone.parent)
    docs = server.data("get_xml_docs_for_type", assemblyPath=alone, typeName="Moved")["docs"]
    assert docs["Summary"] == "Once lived in Shop, which now forwards it."


@pytest.mark.parametrize(
    ("locate", "kind", "packs"),
    [
        (lambda: runtime_folder() / "System.Linq.dll", "appLocal", []),
        (lambda: reference_pack() / "System.Text.Json.dll", "referencePack", ["Microsoft.NETCore.App.Ref"]),
        (lambda: sdk_folder() / "Sdks/Microsoft.NET.Sdk/tools/net472/Microsoft.NET.HostModel.dll", "hostRuntime", []),
    ],
)
def test_the_framework_is_reported(server, locate, kind, packs):
    resolution = server.data("get_assembly_info", assemblyPath=locate())["frameworkResolution"]
    assert (resolution["kind"], [pack["name"] for pack in resolution["packs"]]) == (kind, packs)


def test_a_class_library_finds_the_asp_net_pack_by_its_references(server, tmp_path):
    path = shutil.copy(runtime_folder(ASP_NET) / "Microsoft.AspNetCore.Mvc.ViewFeatures.dll", tmp_path)
    hierarchy = server.data("get_type_hierarchy", assemblyPath=path, typeName="Controller")
    assert hierarchy["InheritanceChain"] == ["Microsoft.AspNetCore.Mvc.ControllerBase", "System.Object"]


def test_inspection_needs_no_dotnet(tmp_path):
    with connect(env={"CLRSCOPE_DOTNET_ROOT": tmp_path}) as server:
        info = server.data("get_assembly_info", assemblyPath=python_runtime())
        found = server.data("get_type_members", assemblyPath=python_runtime(), typeName="PyObject", nameContains="Repr")
    assert info["frameworkResolution"]["kind"] == "none"
    assert "netstandard" in info["unresolved"]
    assert [member["signature"] for member in found["members"]] == ["public string? Repr()"]


def test_a_facade_lists_and_follows_its_forwarders(server):
    listing = server.data("get_types_from_assembly", assemblyPath="System.Runtime", maxItems=1)
    assert "facade" in listing["note"]
    assert listing["types"][0]["ForwardedTo"] == "System.Private.CoreLib"
    assert listing["totalTypeCount"] > 500
    assert (
        server.data("get_type_info", assemblyPath="mscorlib", typeName="string")["AssemblyName"]
        == "System.Private.CoreLib"
    )


def test_a_forwarded_type_and_its_nested_type(server, shop, alone):
    for name in ("Moved", "Moved.Along"):
        assert server.data("get_type_info", assemblyPath=shop, typeName=name)["AssemblyName"] == "Shop.Core"
    error = server.error("get_type_info", "DependencyResolutionFailed", assemblyPath=alone, typeName="Moved")
    assert error["details"] == {"unresolvedDependencies": ["Shop.Core"]}


def test_a_type_of_a_dependency_points_to_its_assembly(server, shop):
    error = server.error("get_type_info", "TypeNotFound", assemblyPath=shop, typeName="Repository")
    assert error["recommendedParams"]["assemblyPath"] == str(shop.with_name("Shop.Core.dll"))


@pytest.mark.parametrize(
    ("facade", "name"),
    [
        ("Microsoft/*/net461/lib/System.ComponentModel.TypeConverter.dll", "System.ComponentModel.ArrayConverter"),
        ("TestHostNetFramework/netstandard.dll", "System.Runtime.Serialization.DataMemberAttribute"),
    ],
)
def test_a_dotnet_framework_facade_does_not_loop_through_the_host_runtimes(server, facade, name):
    info = server.data("get_type_info", assemblyPath=next(sdk_folder().glob(facade)), typeName=name)
    assert info["FullName"] == name


def test_a_type_that_the_host_runtime_only_forwards_back_is_missing_not_damaged(server):
    path = sdk_folder() / "Sdks/Microsoft.NET.Sdk.Publish/tools/net472/System.Security.Cryptography.ProtectedData.dll"
    listed = server.data("get_types_from_assembly", assemblyPath=path)["types"]
    assert {each["ForwardedTo"] for each in listed} == {"System.Security"}
    server.error("get_type_info", "DependencyResolutionFailed", assemblyPath=path, typeName="ProtectedData")
