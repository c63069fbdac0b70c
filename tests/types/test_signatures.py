"""Signatures against the fixture's own source text."""

import re

import pytest

from tests.support.builds import source_folder


def declared_in_source():
    owner = None
    for line in (source_folder("Shop") / "Signatures.cs").read_text(encoding="utf-8").splitlines():
        if declaration := re.match(r"public .*?(?:class|struct|interface) (\w+)", line):
            owner = declaration[1]
        code, marker, stated = line.partition(" //=")
        if marker and owner:
            yield owner, stated.strip() or re.split(r" \{| =>|;$", code.strip())[0]


@pytest.mark.parametrize(("owner", "expected"), list(declared_in_source()))
def test_a_member_reads_as_it_was_written(server, shop, owner, expected):
    members = server.data("get_type_members", assemblyPath=shop, typeName=owner, includeNonPublic=True)["members"]
    assert expected in [member["signature"] for member in members]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Order", "public class Order : IEntity<int>, IComparable<Order>"),
        ("Order.Line", "public sealed record Line : IEquatable<Order.Line>"),
        ("Money", "public readonly record struct Money : IEquatable<Money>"),
        ("IConverter", "public interface IConverter<in TFrom, out TTo> where TTo : class, new()"),
        ("Picker", "public delegate ref readonly T Picker<T>(in Key key, params int[] rest) where T : struct"),
        ("Cursor", "public ref struct Cursor"),
        ("Extensions", "public static class Extensions"),
        ("Box<T>.Inner<U>", "public class Inner<TOther>"),
    ],
)
def test_a_type_reads_as_it_was_written(server, shop, name, expected):
    assert server.data("get_type_info", assemblyPath=shop, typeName=name)["Declaration"] == expected


def test_accessors_backing_fields_and_clone_methods_are_not_members(server, shop):
    members = server.data("get_type_members", assemblyPath=shop, typeName="Line", includeNonPublic=True)["members"]
    assert "Sku" in [member["name"] for member in members]
    assert not [member for member in members if member["name"].startswith(("<", "get_", "set_"))]


def test_an_extension_block_lists_each_member_once(server, shop):
    members = server.data("get_type_members", assemblyPath=shop, typeName="Extensions")["members"]
    assert [member["name"] for member in members] == ["IsEmpty", "Page", "Second", "Twice"]
    hits = server.data("search_members", assemblyPath=shop, nameContains="IsEmpty")["results"]
    assert [(hit["declaringType"], hit["memberKind"]) for hit in hits] == [("Shop.Features.Extensions", "property")]


def test_values_that_json_cannot_carry_come_through(server, shop):
    def fields(path, name):
        return {f["name"]: f for f in server.data("get_type_fields", assemblyPath=path, typeName=name)["fields"]}

    double = fields("System.Private.CoreLib", "System.Double")
    assert [double[name]["constantValue"] for name in ("NaN", "PositiveInfinity", "NegativeInfinity", "Epsilon")] == [
        "NaN",
        "Infinity",
        "-Infinity",
        5e-324,
    ]
    own = fields(shop, "Signatures")
    assert own["LoneSurrogate"]["constantValue"] == "a\\ud800b"
    assert (own["Tenth"]["constantValue"], own["Largest"]["constantValue"]) == (0.1, 2**64 - 1)
    assert fields("System.Runtime", "decimal")["MaxValue"]["constantValue"] == "79228162514264337593543950335"
