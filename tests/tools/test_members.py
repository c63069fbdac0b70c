"""Filters, order, inheritance and search."""

import pytest

CORE = "System.Private.CoreLib"


def names(server, shop, **arguments):
    members = server.data("get_type_members", assemblyPath=shop, **{"typeName": "Order", **arguments})["members"]
    return [member["name"] for member in members]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"kinds": "methods|Events"}, ["Changed", "Add", "Add", "Rush"]),
        ({"kinds": ["property"], "sortOrder": "desc"}, ["Name", "Item", "Id"]),
        ({"includeInstance": False}, ["MaxBatch"]),
        ({"kinds": "field", "includePublic": False, "includeNonPublic": True}, ["lines"]),
        ({"kinds": "field", "includeNonPublic": True, "sortBy": "access"}, ["MaxBatch", "lines"]),
        ({"nameContains": "ru"}, ["Rush"]),
        ({"nameContains": "ru", "caseSensitive": True}, []),
        ({"kinds": "method", "skip": 1, "take": 1}, ["Add"]),
        ({"typeName": "Signatures", "hasAttributeContains": "dllimport"}, ["ProcessId"]),
    ],
)
def test_filters(server, shop, arguments, expected):
    assert names(server, shop, **arguments) == expected


def test_an_unknown_kind_is_refused(server, shop):
    error = server.error("get_type_members", "InvalidArgument", assemblyPath=shop, typeName="Order", kinds="methd")
    assert error["recommendedParams"]["candidates"] == ["method"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"typeName": "Order", "nameContains": "lines"}, "includeNonPublic"),
        ({"typeName": "OrderRepository", "nameContains": "All"}, "includeInherited"),
    ],
)
def test_an_empty_answer_says_why(server, shop, arguments, advice):
    data = server.data("get_type_members", assemblyPath=shop, **arguments)
    assert data["members"] == []
    assert advice in data["note"]


def test_an_override_hides_the_member_above_it(server):
    found = server.data(
        "get_type_members", assemblyPath=CORE, typeName="MemoryStream", nameContains="ReadByte", includeInherited=True
    )
    assert [(each["signature"], each.get("declaringType")) for each in found["members"]] == [
        ("public override int ReadByte()", None)
    ]


def test_an_interface_inherits_from_interfaces(server):
    found = server.data(
        "get_type_members", assemblyPath=CORE, typeName="IDictionary<,>", nameContains="Add", includeInherited=True
    )
    assert [each["signature"] for each in found["members"]] == [
        "void Add(TKey key, TValue value)",
        "void Add(KeyValuePair<TKey, TValue> item)",
    ]


def test_analyze_method_includes_inherited_overloads_and_names_a_hidden_one(server, shop):
    overloads = server.data("analyze_method", assemblyPath=CORE, typeName="MemoryStream", methodName="ReadExactly")
    assert {each["declaringType"] for each in overloads["overloads"]} == {"System.IO.Stream"}
    error = server.error(
        "analyze_method", "MemberNotFound", assemblyPath=shop, typeName="OrderRepository", methodName="Flush"
    )
    assert error["recommendedParams"] == {"includeNonPublic": True}


@pytest.mark.parametrize("fragment", ["a", "Er", "op_", "e"])
def test_search_finds_what_the_member_lists_hold(server, shop, fragment):
    expected = []
    for listed in server.all_pages("get_types_from_assembly", "types", assemblyPath=shop):
        members = server.all_pages("get_type_members", "members", assemblyPath=shop, typeName=listed["FullName"])
        named = [each for each in members if fragment.lower() in each["name"].lower() and each["kind"] != "constructor"]
        expected += [(listed["FullName"], each["name"]) for each in named]
    hits = server.all_pages(
        "search_members", "results", assemblyPath=shop, nameContains=fragment, memberKinds="method,property,field,event"
    )
    assert sorted((hit["declaringType"], hit["name"]) for hit in hits) == sorted(expected)
    assert expected


def test_search_puts_exact_names_first_and_finds_types(server, shop):
    hits = server.data("search_members", assemblyPath=shop, nameContains="order")["results"]
    assert hits[0] == {"declaringType": "Shop", "memberKind": "type", "name": "Order", "signature": "class Shop.Order"}
