"""Runtime options take effect. The caches' own are in tests/server/test_caches.py."""

import json
import shutil

from tests.support.client import connect


def test_page_size_and_visibility(own_server, shop):
    query = {"assemblyPath": shop, "typeName": "Order", "kinds": "field"}
    assert own_server.data("get_type_members", **query)["total"] == 1
    own_server.data("update_runtime_options", defaultMaxItems=1, includeNonPublicByDefault=True)
    page = own_server.data("get_type_members", **query)
    assert (page["total"], page["count"]) == (2, 1)
    assert own_server.data("get_type_members", **query, includeNonPublic=False)["total"] == 1


def test_a_search_root_comes_before_a_project_of_that_name(own_server, shop, tmp_path):
    copy = shutil.copy(shop, tmp_path)
    assert own_server.data("get_assembly_info", assemblyPath="Shop.dll")["location"] == str(shop)
    own_server.data("update_runtime_options", addSearchRoots=[tmp_path])
    assert own_server.data("get_assembly_info", assemblyPath="Shop.dll")["location"] == copy


def test_search_roots(shop, tmp_path):
    with connect(cwd=tmp_path) as server:
        server.error("get_assembly_info", "AssemblyNotFound", assemblyPath="Shop.Core.dll")
        options = server.data("update_runtime_options", addSearchRoots=[shop.parent, tmp_path / "nowhere"])
        assert options["searchRoots"] == [str(shop.parent)]
        assert "nowhere" in options["note"]
        for name in ("Shop.Core.dll", "shop.core"):
            assert server.data("get_assembly_info", assemblyPath=name)["name"] == "Shop.Core"
        found = server.data("find_assembly_by_class_name", className="Money", workingDirectory=tmp_path)
        assert found["foundAssembly"] == str(shop)
        server.data("update_runtime_options", removeSearchRoots=[shop.parent])
        server.error("get_assembly_info", "AssemblyNotFound", assemblyPath="Shop.Core.dll")


def test_the_least_recently_used_handle_goes_first(shop, tmp_path):
    with connect(env={"CLRSCOPE_STATE_DIR": tmp_path}) as server:

        def opened(name):
            return server.data("open_assembly", assemblyPath=shutil.copy(shop, tmp_path / name))["handle"]

        server.data("update_runtime_options", maxAssemblyHandles=2)
        first, _ = opened("A.dll"), opened("B.dll")
        server.data("get_assembly_info", assemblyHandle=first)
        third = opened("C.dll")
    assert [each["id"] for each in json.loads((tmp_path / "handles.json").read_text())["handles"]] == [third, first]


def test_a_refused_update_changes_nothing(own_server):
    before = own_server.data("get_runtime_options")
    for bad in ({"sourceFetch": "sometimes"}, {"addSourceFetchHosts": ["https://example.com/"]}):
        own_server.error("update_runtime_options", "InvalidArgument", defaultMaxItems=3, projectEvaluation="off", **bad)
    assert own_server.data("get_runtime_options") == before


def test_variables_set_the_start_values_and_an_unknown_one_means_off():
    with connect(env={"SHERLOCK_PROJECT_EVALUATION": "XML", "CLRSCOPE_SOURCE_FETCH": "nevr"}) as server:
        options = server.data("get_runtime_options")
    assert (options["projectEvaluation"], options["sourceFetch"]) == ("off", "off")
