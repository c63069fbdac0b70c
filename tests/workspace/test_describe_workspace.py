"""describe_workspace, on the Market solution and on trees of bare project files."""

import json
import os
from pathlib import Path

import pytest

from tests.support.client import connect
from tests.support.usages import sections

TOPICS = {
    "projects": [
        "5 projects (Market.slnx). Unless said otherwise: library, net10.0, built.",
        "src/Market.Cli exe net8.0 -> Market.Domain",
        "src/Market.Web exe -> Market.Infra",
        "src/Market.Domain net8.0;net10.0",
        "src/Market.Infra -> Market.Domain",
        "tests/Market.Tests test -> Market.Infra",
    ],
    "packages": ["Referenced:", "Acme.Money 1.2.0: Market.Domain"],
    "endpoints": [
        "src/Market.Web/Features.cs",
        "  13: GET /api/samples/{count} SamplesController.Get",
        "src/Market.Web/Program.cs",
        "  8: POST /orders/{sku}",
        "  9: GET /health",
        "  10: POST /refunds",
    ],
    "services": [
        "src/Market.Infra/Stores.cs",
        "  42: scoped IStore<Order> = SqlStore",
        "src/Market.Web/Program.cs",
        "  6: transient Checkout",
    ],
    "entities": ["src/Market.Web/Features.cs", "  34: DbSet<Order> MarketContext.Orders"],
    "handlers": ["src/Market.Web/Features.cs", "  23: RefundHandler: request Refund -> bool"],
    "tests": ["Market.Tests.OrderTests", "  Adds", "  Saves"],
}


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic(market, topic):
    assert market.data("describe_workspace", topic=topic)["lines"] == TOPICS[topic]


def test_unused_leaves_out_what_frameworks_call(market):
    data = market.data("describe_workspace", topic="unused")
    dead, exposed = ({text for _, _, text in entries} for entries in sections(data).values())
    assert dead == {"Order.neverRead", "Order.Dead()", "Order.AlsoDead()", "class Leftover"}
    assert {"Order.Archive()", "Order.Forget()", "class Reports"} <= exposed
    assert not any(
        file.startswith(("src/Market.Web", "tests")) for each in sections(data).values() for file, _, _ in each
    )
    assert "Not seen: reflection" in data["note"]


def write_project(root, name, *items, framework="net10.0"):
    path = root / name / f"{Path(name).name}.csproj"
    path.parent.mkdir(parents=True)
    properties = f"<PropertyGroup><TargetFramework>{framework}</TargetFramework></PropertyGroup>"
    path.write_text(f'<Project Sdk="Microsoft.NET.Sdk">{properties}<ItemGroup>{"".join(items)}</ItemGroup></Project>')


def reference(name, attributes=""):
    return rf'<ProjectReference Include="..\{name}\{name}.csproj" {attributes} />'


@pytest.mark.quick
def test_an_analyzer_is_no_library_and_the_advice_builds_everything(server, tmp_path):
    analyzer = reference("Rules", 'OutputItemType="Analyzer" ReferenceOutputAssembly="false"')
    write_project(tmp_path, "Rules", framework="netstandard2.0")
    write_project(tmp_path, "Core", analyzer)
    write_project(tmp_path, "Fuzz", reference("Seeds"), reference("Core"))
    write_project(tmp_path, "Seeds")
    (tmp_path / "All.slnx").write_text(
        '<Solution><Project Path="Core/Core.csproj" /><Project Path="Rules/Rules.csproj" /></Solution>'
    )
    data = server.data("describe_workspace", within=tmp_path)
    assert [line.removeprefix(f"{tmp_path}{os.sep}") for line in data["lines"][1:]] == [
        "Core",
        "Fuzz -> Seeds, Core",
        "Rules analyzer or build step netstandard2.0",
        "Seeds",
    ]
    assert [Path(each.strip('"')).name for each in data["stale"]["advice"].split("`")[1::2]] == [
        "All.slnx",
        "Fuzz.csproj",
    ]
    diagram = server.data("describe_workspace", within=tmp_path, format="mermaid")["lines"]
    assert diagram == ["graph TD", 'n0["Core"]', 'n1["Fuzz"]', 'n2["Rules"]', 'n3["Seeds"]', "n1 --> n3 & n0"]


@pytest.mark.quick
def test_the_walk_and_a_large_graph(tmp_path):
    names = [f"Company.Product.Feature{number:02}" for number in range(45)]
    package = '<PackageReference Include="Acme.Log" Version="2.0.0" />'
    for number, name in enumerate(names):
        write_project(tmp_path, name, package, *map(reference, names[max(number - 4, 0) : number]))
    for hidden in ("node_modules/x/Template", ".git/Old", f"{names[0]}/bin/Copy"):
        write_project(tmp_path, hidden)
    with connect(cwd=tmp_path) as session:
        reply = session.call("describe_workspace")
        assert len(json.dumps(reply, separators=(",", ":"))) < 4_000
        assert reply["data"]["lines"][-1] == f"45 {names[-1]} -> 41, 42, 43, 44"
        assert session.data("describe_workspace", topic="packages")["lines"][1] == "Acme.Log 2.0.0: all"
        assert names[7] in session.data("describe_workspace", topic="packages", contains=names[7])["lines"][1]
        write_project(tmp_path, "src/Late")
        assert session.data("describe_workspace")["lines"][0].startswith("46 projects")


@pytest.mark.quick
def test_a_home_or_root_folder_is_not_walked(tmp_path):
    write_project(tmp_path, "App")
    with connect(cwd=tmp_path, env={"HOME": tmp_path, "USERPROFILE": tmp_path}) as session:
        for scope in ({}, {"within": tmp_path.anchor}):
            assert "home or root folder" in session.error("describe_workspace", "ProjectNotFound", **scope)["message"]
        assert session.data("describe_workspace", within="App")["lines"][1] == "App"
