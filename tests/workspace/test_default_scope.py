"""Every inspection tool, asked in a repository with a name and no path."""

import json
import shutil
from pathlib import Path

import mcp_types as types
import pytest

from tests.support.client import connect
from tests.support.dotnet import omnisharp_folder
from tests.support.examples import spec
from tests.support.market import built_market, market_environment

PATH_ARGUMENTS = {"assemblyPath", "within", "projectFilePath", "solutionFilePath", "workingDirectory"}
ORDER = {"typeName": "Order"}
ADD = {**ORDER, "memberName": "Add", "parameterTypes": "string, int"}
ADD_METHOD = {**ORDER, "methodName": "Add"}
TRACE = "System.InvalidOperationException: The order is full\n   at Market.Domain.Order.Add(String sku, Int32 count)"
# Each with a text that only the right answer holds.
ANSWERS = {
    "analyze_assembly": ({}, "Market.Infra.SqlStore"),
    "analyze_method": (ADD_METHOD, "sku"),
    "analyze_project": ({}, "Market.Infra"),
    "analyze_solution": ({}, "Market.Tests"),
    "analyze_type": (ORDER, "Archive"),
    "check_upgrade_impact": ({"left": "Acme.Money@1.2.0", "right": "Acme.Money@1.2.0"}, "Market.Domain"),
    "decompile_member": (ADD, "The order is full"),
    "decompile_type": ({"typeName": "Pricing"}, "count * 100"),
    "describe_workspace": ({}, "src/Market.Cli exe net8.0 -> Market.Domain"),
    "explain_error": ({"text": "The order is full"}, "src/Market.Domain/Order.cs"),
    "explain_stack_trace": ({"stackTrace": TRACE}, "Order.cs"),
    "find_assembly_by_class_name": ({"className": "Pricing"}, "Market.Domain.dll"),
    "find_assembly_by_file_name": ({"assemblyFileName": "Market.Cli.dll"}, "Market.Cli.dll"),
    "find_callers": (ADD, "Market.Tests.OrderTests"),
    "find_deps_json_dependencies": ({}, "Acme.Money"),
    "find_ef_entities": ({}, "Market.Web.MarketContext"),
    "find_endpoints": ({}, "api/samples/{count}"),
    "find_extension_methods_for": ({"typeName": "IServiceCollection"}, "AddInfra"),
    "find_handlers": ({}, "Market.Web.RefundHandler"),
    "find_implementations_of": ({"typeName": "IStore"}, "Market.Infra.SqlStore"),
    "find_methods_returning": ({"typeName": "Task<Order>"}, "Place"),
    "find_missing_references": ({}, "Market.Web.dll"),
    "find_references_to": (ORDER, "Market.Web.MarketContext"),
    "find_service_registrations": ({}, "Market.Infra.InfraServices.AddInfra"),
    "find_symbol": ({"query": "Money"}, "Acme.Money@1.2.0"),
    "find_usages": ({"symbol": "Checkout.Place"}, "POST /orders/{sku}"),
    "get_all_type_members": (ORDER, "MaxLines"),
    "get_assembly_info": ({}, "Market.Web, Version"),
    "get_generic_type_info": ({"typeName": "IStore"}, "Market.Domain.IStore<T>"),
    "get_member_attributes": (
        {"typeName": "OrderTests", "memberKind": "method", "memberName": "Adds"},
        "FactAttribute",
    ),
    "get_member_source": (ADD, "Adds some of an article"),
    "get_method_calls": (ADD_METHOD, "Acme.Money.Plus"),
    "get_method_il": (ADD_METHOD, "ldstr"),
    "get_nested_types": (ORDER, "Line"),
    "get_package_graph": ({}, "Acme.Money"),
    "get_parameter_attributes": (
        {"typeName": "Path", "methodName": "GetFileName", "parameterTypes": "string", "parameterIndex": 0},
        "System.IO.Path",
    ),
    "get_project_output_paths": ({}, "Market.Web.dll"),
    "get_type_attributes": ({"typeName": "SamplesController"}, "api/samples"),
    "get_type_constructors": ({"typeName": "Checkout"}, "IStore<Order> store"),
    "get_type_events": ({"typeName": "Reports"}, "Printed"),
    "get_type_fields": (ORDER, "MaxLines"),
    "get_type_hierarchy": ({"typeName": "IStore"}, "MemoryStore"),
    "get_type_info": ({"typeName": "Leftover"}, "Market.Domain.Leftover"),
    "get_type_members": ({"typeName": "HttpClient", "nameContains": "Patch"}, "PatchAsync"),
    "get_type_methods": ({"typeName": "Money"}, "Plus"),
    "get_type_properties": (ORDER, "Total"),
    "get_types_from_assembly": ({}, "Market.Tests.OrderTests"),
    "get_xml_docs_for_member": (ADD, "Adds some of an article"),
    "get_xml_docs_for_type": (ORDER, "What a customer buys"),
    "open_assembly": ({}, "Market.Tests.dll"),
    "resolve_package_references": ({}, "Market.Web itself references no package"),
    "search_members": ({"nameContains": "AddRateLimiter"}, "RateLimiterServiceCollectionExtensions"),
    "search_strings": ({"textContains": "is full"}, "Market.Domain.Order"),
    "show_api": ({"symbol": "Order"}, "public void Add(string sku, int count)"),
    "show_source": ({"symbol": "Pricing.Of"}, "new(count * 100)"),
}
TESTED_WITH_A_FEED = {"plan_upgrade"}


def test_no_inspection_tool_is_left_out(market):
    listed = market.run("list_tools").tools
    takes_a_path = {each.name for each in listed if PATH_ARGUMENTS & each.input_schema["properties"].keys()}
    inspects = {name for name in takes_a_path if spec().tools[name].group != "debug"}
    assert inspects - TESTED_WITH_A_FEED == ANSWERS.keys()


@pytest.mark.parametrize("tool", ANSWERS)
def test_it_answers_with_no_path(market, tool):
    arguments, text = ANSWERS[tool]
    if tool.startswith("decompile"):
        omnisharp_folder()
    data = market.data(tool, **arguments)
    assert text in json.dumps(data)
    assert not {"stale", "unreadable", "unresolved"} & data.keys()


@pytest.mark.parametrize(
    ("name", "full_name", "home"),
    [
        ("Order", "Market.Domain.Order", "Market.Domain"),  # The package has one too.
        ("Acme.Order", "Acme.Order", "Acme.Money"),
        ("Money", "Acme.Money", "Acme.Money"),
        ("MemoryStore", "MemoryStore", "Market.Cli"),
        ("Program, Market.Web", "Program", "Market.Web"),
        ("WebApplication", "Microsoft.AspNetCore.Builder.WebApplication", "Microsoft.AspNetCore"),
    ],
)
def test_projects_then_packages_then_the_framework(market, name, full_name, home):
    data = market.data("get_type_members", typeName=name)
    assert (data["typeName"], Path(data["assemblyPath"]).stem) == (full_name, home)


def test_real_ambiguity_lists_the_candidates(market):
    error = market.error("get_type_info", "AmbiguousTypeName", typeName="Settings")
    assert error["recommendedParams"]["candidates"] == ["Market.Domain.Settings", "Market.Infra.Settings"]


@pytest.mark.parametrize(
    ("scope", "total"), [("src/Market.Cli", 0), ("Market.Cli", 0), ("net8.0", 0), ("Market.Web", 1), ("net10.0", 1)]
)
def test_a_project_sees_its_own_framework(market, scope, total):
    assert (
        market.data("get_type_members", assemblyPath=scope, typeName="Enumerable", nameContains="CountBy")["total"]
        == total
    )


def test_an_api_that_some_projects_lack_says_so(market):
    data = market.data("get_type_members", typeName="Enumerable", nameContains="CountBy")
    assert "Market.Cli targets net8.0" in data["otherVersions"]


@pytest.mark.parametrize("more", [".", "Market.slnx", "src"])
@pytest.mark.parametrize("first", ["src/Market.Domain/bin/Debug/net8.0", "src/Market.Web/bin/Debug/net10.0"])
def test_a_dll_with_the_repository_finds_each_caller_once(market, first, more):
    scope = {"assemblyPath": f"{first}/Market.Domain.dll", "additionalAssemblies": [more]}
    found = market.data("find_callers", **scope, typeName="Checkout", memberName="Place")["results"]
    assert sorted((Path(each["file"]).parent.name, each["line"]) for each in found) == [
        ("Market.Cli", 3),
        ("Market.Web", 8),
    ]


def test_a_dll_alone_keeps_its_meaning(market):
    dll = "src/Market.Web/bin/Debug/net10.0/Market.Web.dll"
    market.error("get_type_info", "TypeNotFound", assemblyPath=dll, typeName="OrderTests")
    found = market.data("find_callers", assemblyPath=dll, **ADD)["results"]
    assert [each["declaringType"] for each in found] == ["Market.Web.SamplesController"]
    registered = market.data("find_service_registrations", assemblyPath=dll, serviceType="IStore")["results"]
    assert [each["implementation"] for each in registered] == ["Market.Infra.SqlStore"]


def test_search_members_covers_a_whole_handle(market):
    framework = next((market_environment()["CLRSCOPE_DOTNET_ROOT"] / "shared/Microsoft.AspNetCore.App").glob("10.*"))
    scope = {"assemblyPath": framework / "Microsoft.AspNetCore.dll", "additionalAssemblies": [framework]}
    handle = market.data("open_assembly", **scope)["handle"]
    assert market.data("search_members", assemblyHandle=handle, nameContains="AddRateLimiter")["total"] == 2


def test_a_framework_type_is_found_by_its_class_name(market):
    assert (
        Path(market.data("find_assembly_by_class_name", className="HttpClient")["foundAssembly"]).stem
        == "System.Net.Http"
    )


def test_an_output_that_rests_on_the_solutions_folder(market):
    debug, _ = market.data("get_project_output_paths", projectFilePath="Market.Cli")["outputs"]
    assert (Path(debug["assemblyPath"]), debug["isBuilt"]) == (built_market() / "out/net8.0/Market.Cli.dll", True)


def test_restored_but_not_built(market_copy):
    for folder in (*market_copy.glob("*/*/bin"), *market_copy.glob("*/*/obj/Debug"), market_copy / "out"):
        shutil.rmtree(folder)
    with connect(cwd=market_copy, env=market_environment()) as session:
        for name in ("Money", "WebApplication", "HttpClient"):
            data = session.data("get_type_info", typeName=name)
            assert len(data["stale"]["notBuilt"]) == 5
        assert "`dotnet build Market.slnx`" in data["stale"]["advice"]
        error = session.error("get_type_info", "TypeNotFound", typeName="Checkout")
        assert "not built" in error["message"]
        assert "restored but not built" in session.data("describe_workspace")["lines"][0]


def test_with_no_project_the_newest_framework_answers(tmp_path):
    (tmp_path / "main.py").touch()
    with connect(cwd=tmp_path, env=market_environment()) as session:
        assert session.data("get_type_members", typeName="Enumerable", nameContains="CountBy")["total"] == 1
        assert "No .NET project was found" in session.error("describe_workspace", "ProjectNotFound")["message"]
        assert "No .NET project was found" in session.data("find_endpoints")["note"]
        assert "No .NET project was found" in session.error("get_type_info", "TypeNotFound", typeName="Cart")["message"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_flag_then_the_variable_then_the_roots(tmp_path, mode):
    for name in ("Flag", "Variable", "Root", "Folder"):
        (tmp_path / f"{name} é").mkdir()
        (tmp_path / f"{name} é" / f"{name}.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk" />')

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=(tmp_path / "Root é").as_uri())])

    variable = {"CLRSCOPE_WORKSPACE": tmp_path / "Variable é"}
    starts = {"Root": ((), {})}
    if mode == "auto":
        starts |= {"Flag": (("--workspace", "../Flag é"), variable), "Variable": ((), variable)}
    for name, (flags, env) in starts.items():
        with connect(*flags, env=env, cwd=tmp_path / "Folder é", mode=mode, list_roots_callback=roots) as session:
            lines = session.data("describe_workspace", within=f"{name}.csproj")["lines"]
            assert lines == session.data("describe_workspace")["lines"]
            assert lines[1] == f"{name}.csproj"
