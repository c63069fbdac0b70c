"""The kinds of file that users bring."""

import platform

import pytest

from tests.support.builds import built_dll
from tests.support.bundles import apphost, shop_bundle
from tests.support.debian import debian_package
from tests.support.dotnet import reference_pack


@pytest.mark.parametrize("mode", ["store", "compress"])
def test_a_bundle_names_its_assemblies_and_they_open(server, tmp_path, mode):
    bundle = shop_bundle(tmp_path, mode)
    error = server.error("get_assembly_info", "InvalidAssembly", assemblyPath=bundle)
    assert (error["details"]["reason"], set(error["details"]["assemblies"])) == (
        "bundle",
        {"Shop.dll", "Shop.Core.dll"},
    )
    inside = error["recommendedParams"]["assemblyPath"]
    handle = server.data("open_assembly", assemblyPath=inside)["handle"]
    hierarchy = server.data("get_type_hierarchy", assemblyHandle=handle, typeName="OrderRepository")
    assert hierarchy["AllInterfaces"] == ["System.IDisposable"]
    assert server.data("get_method_calls", assemblyPath=inside, typeName="Order", methodName="Add")["calls"]
    missing = server.error("get_assembly_info", "AssemblyNotFound", assemblyPath=bundle / "Shopp.dll")
    assert missing["recommendedParams"]["similarFiles"][0] == inside


def test_an_apphost_points_to_its_dll(server):
    error = server.error("get_assembly_info", "InvalidAssembly", assemblyPath=apphost())
    assert error["details"]["reason"] == "apphost"
    assert error["recommendedParams"] == {"assemblyPath": str(built_dll("Bundle"))}


def test_a_ready_to_run_image_has_this_machines_cpu(server, shop):
    cpu = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}[platform.machine().lower()]
    infos = (server.data("get_assembly_info", assemblyPath=path) for path in ("System.Private.CoreLib", shop))
    assert [(info["isReadyToRun"], info["architecture"]) for info in infos] == [(True, cpu), (False, "AnyCPU")]


def test_a_reference_assembly_has_its_types_and_says_it_has_no_code(server):
    path = reference_pack() / "System.Text.Json.dll"
    assert server.data("get_assembly_info", assemblyPath=path)["isReferenceAssembly"]
    listed = (server.all_pages("get_types_from_assembly", "types", assemblyPath=each) for each in (path, path.stem))
    ours, runtimes = ({each["FullName"] for each in types} for types in listed)
    assert ours == runtimes
    calls = server.data("get_method_calls", assemblyPath=path, typeName="JsonDocument", methodName="Parse")
    assert "reference assembly" in calls["note"]


def test_a_dotnet_framework_exe_with_no_reference_pack(server):
    path = next(debian_package("mono-4.0-gac").rglob("gacutil.exe"))
    resolution = server.data("get_assembly_info", assemblyPath=path)["frameworkResolution"]
    assert (resolution["kind"], resolution["missingFrameworks"]) == ("hostRuntime", [".NETFramework"])
    members = server.data("get_type_members", assemblyPath=path, typeName="Driver", includeInherited=True)["members"]
    assert {"public static int Main(string[] args)", "public virtual string? ToString()"} <= {
        m["signature"] for m in members
    }
