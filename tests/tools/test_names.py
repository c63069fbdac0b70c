"""Type and member names as people and agents write them."""

import pytest

from tests.support.builds import built_dll

CORE = "System.Private.CoreLib"
LIST = "System.Collections.Generic.List<T>"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        *((each, LIST) for each in ("List", "List<T>", "List<>", "List`1", "list<int>", " Generic.List<string?> ")),
        ("System.Collections.Generic.List`1[[System.Int32, mscorlib]]", LIST),
        ("List<Dictionary<string, (int A, int B)>>", LIST),
        ("T:System.Collections.Generic.List`1", LIST),
        *((each, f"{LIST}+Enumerator") for each in ("List<T>.Enumerator", "List`1+Enumerator", f"{LIST}+Enumerator")),
        *((each, "System.String") for each in ("string", "global::System.String", "System.String, mscorlib")),
        ("Task", "System.Threading.Tasks.Task"),
        ("Task<>", "System.Threading.Tasks.Task<TResult>"),
        ("Func<,,>", "System.Func<T1, T2, TResult>"),
    ],
)
def test_spellings_of_a_type(server, given, expected):
    assert server.data("get_generic_type_info", assemblyPath=CORE, typeName=given)["TypeName"] == expected


def test_every_listed_name_leads_back_to_its_type(server, shop):
    def names(info):
        yield info["FullName"]
        for nested in info["NestedTypes"]:
            yield from names(nested)

    listed = server.all_pages("get_types_from_assembly", "types", assemblyPath=shop, projection="full")
    for name in {name for info in listed for name in names(info)}:
        assert server.data("get_type_info", assemblyPath=shop, typeName=name)["FullName"] == name


def test_each_candidate_of_an_ambiguous_name_is_usable(server):
    error = server.error("get_type_info", "AmbiguousTypeName", assemblyPath=CORE, typeName="Func")
    assert len(error["recommendedParams"]["candidates"]) == 17
    for name in error["recommendedParams"]["candidates"]:
        assert server.data("get_type_info", assemblyPath=CORE, typeName=name)["FullName"] == name


def test_case_sensitivity(server, shop):
    server.data("get_type_members", assemblyPath=shop, typeName="order")
    error = server.error("get_type_members", "TypeNotFound", assemblyPath=shop, typeName="order", caseSensitive=True)
    assert error["recommendedParams"]["candidates"][0] == "Shop.Order"


@pytest.mark.parametrize(
    ("member", "types", "expected"),
    [
        ("IndexOf", "char,int", "int IndexOf(char value, int startIndex)"),
        ("IndexOf", ["System.Char", "Int32"], "int IndexOf(char value, int startIndex)"),
        ("Trim", "", "string Trim()"),
        ("Join", "string, IEnumerable<string>", "string Join(string? separator, IEnumerable<string?> values)"),
        (".ctor", "char c, int count", "String(char c, int count)"),
        ("this", None, "char this[int index] { get; }"),
        ("Trim(char)", None, "string Trim(char trimChar)"),
        ("System.String.Trim(System.Char)", None, "string Trim(char trimChar)"),
        ("String.Trim", "", "string Trim()"),
        ("System.String..ctor", "char,int", "String(char c, int count)"),
        ("implicit operator ReadOnlySpan<char>", None, "implicit operator ReadOnlySpan<char>(string? value)"),
        ("operator ==", None, "bool operator ==(string? a, string? b)"),
        (
            "Concat",
            "Generic.IEnumerable{System.String}",
            "string Concat(IEnumerable<string?> values)",
        ),
        (
            "Split",
            "char separator = ',', StringSplitOptions options = StringSplitOptions.None",
            "string[] Split(char separator, StringSplitOptions options = StringSplitOptions.None)",
        ),
        ("M:System.String.Trim(System.Char)", None, "string Trim(char trimChar)"),
    ],
)
def test_picking_an_overload(server, member, types, expected):
    docs = server.data(
        "get_xml_docs_for_member", assemblyPath=CORE, typeName="string", memberName=member, parameterTypes=types
    )
    assert [each["signature"] for each in docs["overloads"]] == [expected]


@pytest.mark.parametrize("types", ["string,out Money", "string?, Shop.Money&", "string,Money"])
def test_a_reference_parameter_may_be_marked_or_not(server, shop, types):
    arguments = {"typeName": "Money", "memberKind": "method", "memberName": "TryParse", "parameterTypes": types}
    assert server.data("get_member_attributes", assemblyPath=shop, **arguments)["signature"].startswith("bool TryParse")


def test_a_wrong_overload_lists_the_real_ones(server, shop):
    arguments = {"typeName": "Order", "memberName": "Add", "parameterTypes": "int"}
    error = server.error("get_xml_docs_for_member", "OverloadNotFound", assemblyPath=shop, **arguments)
    assert error["recommendedParams"]["overloads"] == ["void Add(string sku)", "void Add(string sku, int count)"]


@pytest.mark.parametrize(
    ("type_name", "member", "home"),
    [
        ("System.Threading.Tasks.Task", "Result", "System.Threading.Tasks.Task<TResult>"),
        ("string", "AsMemory", "System.MemoryExtensions"),
    ],
)
def test_a_member_of_a_namesake_or_an_extension_is_pointed_to(server, type_name, member, home):
    error = server.error("get_method_il", "MethodNotFound", assemblyPath=CORE, typeName=type_name, methodName=member)
    assert error["recommendedParams"]["typeName"] == home
    server.data("get_method_il", assemblyPath=CORE, typeName=home, methodName=member)


def test_a_member_of_another_kind_is_said_to_be_one(server):
    error = server.error("analyze_method", "MemberNotFound", assemblyPath=CORE, typeName="string", methodName="Length")
    assert "property" in error["suggestion"]


def test_another_types_name_before_a_member_is_not_dropped(server):
    server.error("get_method_il", "MethodNotFound", assemblyPath=CORE, typeName="string", methodName="Guid.ToString")


def test_top_level_statements_are_main_and_hold_their_local_functions(server):
    program = {"assemblyPath": built_dll("WebShop"), "typeName": "Program"}
    assert "builder.Services.AddShop();" in server.data("get_member_source", **program, memberName="Main")["source"]
    error = server.error("get_member_source", "MemberNotFound", **program, memberName="Local")
    assert "local function, whose code is part of <Main>$" in error["suggestion"]


def test_no_candidates_are_recommended_when_there_are_none(server, shop):
    no_type = server.error("get_type_info", "TypeNotFound", assemblyPath=shop, typeName="Zzqq")
    no_member = server.error("analyze_method", "MemberNotFound", assemblyPath=shop, typeName="Order", methodName="Zzqq")
    assert "candidates" not in str([no_type, no_member])


@pytest.mark.parametrize("fragment", ["Order.Add", "Add*"])
def test_a_search_for_more_than_a_name_says_why_it_is_empty(server, shop, fragment):
    assert "simple name" in server.data("search_members", assemblyPath=shop, nameContains=fragment)["note"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("search_members", {"nameContains": "Add"}), ("find_implementations_of", {"typeName": "IEnumerable<>"})],
)
def test_a_search_says_where_forwarded_types_live(server, tool, arguments):
    data = server.data(tool, assemblyPath="System.Collections", **arguments)
    assert data["total"] > 0
    assert CORE in data["note"]
