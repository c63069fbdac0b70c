"""Tokens, the size limit, and the cache."""

import json
import shutil

import pytest

from tests.support.assemblies import open_assembly
from tests.support.dotnet import sdk_folder

CORE = "System.Private.CoreLib"


def test_pages_join_up_whatever_their_size(server, shop):
    whole = server.data("get_types_from_assembly", assemblyPath=shop, maxItems=1000)
    assert whole["nextToken"] is None
    for size in (0, 7):
        assert server.all_pages("get_types_from_assembly", "types", assemblyPath=shop, maxItems=size) == whole["types"]


def test_a_token_may_be_used_with_another_page_size(server, shop):
    token = server.data("get_types_from_assembly", assemblyPath=shop, maxItems=2)["nextToken"]
    page = server.data("get_types_from_assembly", assemblyPath=shop, maxItems=1, skip=9, continuationToken=token)
    assert page["types"] == server.data("get_types_from_assembly", assemblyPath=shop, skip=2, maxItems=1)["types"]


@pytest.mark.parametrize("token", ["nonsense", "é", "MTIz", "LTE6YWJj"])
def test_a_malformed_token(server, shop, token):
    server.error("get_types_from_assembly", "InvalidContinuationToken", assemblyPath=shop, continuationToken=token)


def test_a_token_dies_with_its_query_and_its_file(server, shop, tmp_path):
    path = shutil.copy(shop, tmp_path)
    query = {"assemblyPath": path, "nameContains": "e", "maxItems": 1}
    query["continuationToken"] = server.data("search_members", **query)["nextToken"]
    server.data("search_members", **query)
    server.error("search_members", "InvalidContinuationToken", **{**query, "nameContains": "a"})
    shutil.copy(shop.with_name("Shop.Core.dll"), path)
    assert "stale" in server.error("search_members", "InvalidContinuationToken", **query)["message"]


def test_a_page_shrinks_to_fit_and_continues(server):
    query = {"assemblyPath": CORE, "typeName": "Convert", "projection": "full", "maxItems": 10_000}
    first = server.call("get_type_members", **query)
    assert 40_000 < len(json.dumps(first, separators=(",", ":"))) <= 50_000
    assert first["data"]["pagination"]["hasMore"]
    assert len(server.all_pages("get_type_members", "members", **query)) == first["data"]["total"]


def test_a_type_with_hundreds_of_members_or_nested_types_still_answers(server):
    compiler = sdk_folder() / "Roslyn" / "bincore" / "Microsoft.CodeAnalysis.CSharp.dll"
    query = {"assemblyPath": compiler, "typeName": "Microsoft.CodeAnalysis.CSharp.SyntaxFactory"}
    total = server.data("get_all_type_members", **query)["memberCounts"]["methods"]
    assert len(server.all_pages("get_all_type_members", "methods", **query)) == total > 800
    linq = {"assemblyPath": "System.Linq", "typeName": "Enumerable"}
    info = server.data("get_type_info", **linq)
    nested = server.all_pages("get_nested_types", "nested", **linq)
    assert len(info["NestedTypes"]) + info["NestedTypesOmitted"] == len(nested)


def test_a_rebuild_is_seen_even_if_it_keeps_the_size_and_time(server, shop, tmp_path):
    path, edited = tmp_path / "Shop.dll", tmp_path / "edited"
    shutil.copy2(shop, path)
    query = {"assemblyPath": path, "nameContains": "MaxBat"}
    assert server.data("search_members", **query)["results"][0]["name"] == "MaxBatch"
    edited.write_bytes(shop.read_bytes().replace(b"MaxBatch", b"MaxBatcx"))
    shutil.copystat(shop, edited)
    edited.replace(path)
    assert server.data("search_members", **query)["results"][0]["name"] == "MaxBatcx"
    path.unlink()
    server.error("search_members", "AssemblyNotFound", **query)


def test_an_assembly_with_more_attributes_than_fit_continues(server):
    query = {"assemblyPath": sdk_folder() / "DotnetTools/dotnet-format/Microsoft.CodeAnalysis.Workspaces.dll"}
    first = server.data("get_assembly_info", **query, projection="full")
    second = server.data("get_assembly_info", **query, projection="full", continuationToken=first["nextToken"])
    assert "nextToken" not in second
    assert len(first["attributes"] + second["attributes"]) == len(open_assembly(query["assemblyPath"]).attributes)
