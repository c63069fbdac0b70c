"""Arguments as agents really send them."""

import json

import pytest

from tests.support.client import connect


def test_numbers_booleans_nulls_and_choices_in_other_forms(server, shop):
    query = {"assemblyPath": shop, "typeName": "Order"}
    clean = server.data("get_type_members", **query, maxItems=2, includeNonPublic=True, projection="full")
    loose = {"maxItems": "2", "includeNonPublic": "True", "projection": " FULL ", "nameContains": None, "skip": 0.0}
    assert server.data("get_type_members", **query, **loose)["members"] == clean["members"]


@pytest.mark.parametrize(
    "spell",
    ['"{}"'.format, " {} ".format, lambda path: path.as_uri(), lambda path: path.parent / ".." / "net10.0" / path.name],
)
def test_spellings_of_a_path(server, shop, spell):
    assert server.data("get_assembly_info", assemblyPath=spell(shop))["location"] == str(shop)


def test_relative_home_and_backslash_paths(shop):
    with connect(cwd=shop.parent.parent, env={"HOME": shop.parent, "USERPROFILE": shop.parent}) as server:
        for path in ("~/Shop.dll", "net10.0/Shop.dll", "net10.0\\Shop.dll"):
            assert server.data("get_assembly_info", assemblyPath=path)["location"] == str(shop)


@pytest.mark.parametrize("spell", [json.dumps, ",".join, list])
def test_spellings_of_an_array(server, shop, spell):
    more = [str(shop.with_name("Shop.Core.dll")), "System.Linq"]
    opened = server.data("open_assembly", assemblyPath=shop, additionalAssemblies=spell(more))
    assert len(opened["additionalAssemblies"]) == 2


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"typeName": None}, "InvalidArgument", ["typeName"]),
        ({"typeName": ""}, "InvalidArgument", ["typeName", "empty"]),
        ({"typeName": None, "type_name": "Order"}, "InvalidArgument", ["type_name", "Did you mean 'typeName'"]),
        ({"maxItems": "many"}, "InvalidArgument", ["maxItems", "integer"]),
        ({"maxItems": True}, "InvalidArgument", ["maxItems"]),
        ({"projection": "brief"}, "InvalidProjection", ["summary, full"]),
        ({"assemblyHandle": "asm_0"}, "InvalidArgument", ["not both"]),
        ({"nameContains": "x" * 1_100_000}, "LimitExceeded", ["limit"]),
    ],
)
def test_a_bad_argument_is_named(server, shop, arguments, code, words):
    error = server.error("get_type_members", code, **{"assemblyPath": shop, "typeName": "Order", **arguments})
    assert [word for word in words if word not in error["message"]] == []
