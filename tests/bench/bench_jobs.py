"""What an agent pays for whole jobs on the lean profile, beside the shell. A reply must hold the job's answer."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from tests.bench.rows import Row
from tests.support.builds import build
from tests.support.dotnet import reference_pack
from tests.support.feed import Feed, write_config
from tests.support.market import built_market, market_environment
from tests.support.raw_server import CLRSCOPE, RawServer
from tests.support.upgrades import build_diagnostics, mail_packages, mail_users

_PROJECTS = 40


class Job(NamedTuple):
    name: str
    tool: str
    arguments: dict
    facts: list[str]
    grep: tuple = ()
    """The arguments of the best grep that we know, for someone who knows where to look."""


def _market_jobs():
    net8, net10 = reference_pack(major=8), reference_pack()
    asp = next(market_environment()["CLRSCOPE_DOTNET_ROOT"].glob("packs/Microsoft.AspNetCore.App.Ref/10.*/ref/net10.0"))
    sources = ("--include=*.cs", "--exclude-dir=obj", "-rnw")
    return [
        Job(
            "The overloads of an HttpClient method, with docs",
            "show_api",
            {"symbol": "HttpClient.GetStringAsync"},
            ["GetStringAsync(Uri? requestUri, CancellationToken cancellationToken)", "param requestUri"],
            ("-A1", "HttpClient.GetStringAsync", net10 / "System.Net.Http.xml"),
        ),
        Job(
            "The namespace of AddRateLimiter",
            "find_symbol",
            {"query": "AddRateLimiter"},
            ["using Microsoft.AspNetCore.Builder;"],
            ("-rh", "--include=*.xml", r'name="M:.*\.AddRateLimiter(', asp),
        ),
        Job(
            "Is this API in net8.0?",
            "find_symbol",
            {"query": "Enumerable.Chunk", "within": "net8.0"},
            ["Chunk<TSource>(", "net8.0"],
            ("-rh", "--include=*.xml", 'name="M:System.Linq.Enumerable.Chunk', net8),
        ),
        Job(
            "Callers and implementers in five projects",
            "find_usages",
            {"symbol": "IStore.Save"},
            ["17: Checkout.Place", "SqlStore.Save", "MemoryStore.Save"],
            (*sources, "Save"),
        ),
        Job(
            "What a change to a method reaches",
            "find_usages",
            {"symbol": "Pricing.Of", "depth": 5},
            ["POST /orders/{sku}", "OrderTests"],
        ),
        Job("An API to compress", "find_symbol", {"query": "compress"}, ["GZipStream"]),
        Job("Unused code", "describe_workspace", {"topic": "unused"}, ["AlsoDead", "Leftover"]),
        Job(
            "Where the framework throws a message",
            "explain_error",
            {"text": "Sequence contains no elements"},
            ["Enumerable.First"],
        ),
    ]


def _many_projects(root):
    """Each references the three before it."""
    for number in range(_PROJECTS):
        before = range(max(0, number - 3), number)
        references = "".join(f'  <ProjectReference Include="../Part{n}/Part{n}.csproj" />\n' for n in before)
        (root / f"Part{number}").mkdir(parents=True)
        (root / f"Part{number}" / f"Part{number}.csproj").write_text(
            '<Project Sdk="Microsoft.NET.Sdk">\n<PropertyGroup><TargetFramework>net10.0</TargetFramework>'
            f"</PropertyGroup>\n<ItemGroup>\n{references}</ItemGroup></Project>"
        )
    return root


def _rows(folder, *jobs):
    with RawServer((*CLRSCOPE, "--profile", "lean"), cwd=folder) as server:
        for job in jobs:
            text = server.request("tools/call", {"name": job.tool, "arguments": job.arguments})["content"][0]["text"]
            answer = json.dumps(json.loads(text)["data"], ensure_ascii=False)
            assert all(fact in answer for fact in job.facts), (job, text)
            yield Row(f"{job.name}: one call of {job.tool}", len(text), "characters", 4000)
            if job.grep:
                found = subprocess.run(["grep", *job.grep], cwd=folder, capture_output=True, text=True, check=True)
                yield Row("The same with grep", len(found.stdout), "characters")


def _package_jobs(home):
    packages = mail_packages()
    (home / "feed").mkdir()
    for name, content in packages.items():
        (home / "feed" / f"{name}.nupkg").write_bytes(content)
    build_diagnostics(repository := mail_users(home, home / "feed"), major=8)
    upgrade = {"framework": "net10.0"}
    yield from _rows(repository, Job("From net8.0 to net10.0", "plan_upgrade", upgrade, ["X509CertificateLoader"]))
    with Feed(packages["Mail.2.0.0"]) as feed:
        write_config(home / "empty", {"main": feed})
        asked = {"symbol": "Client", "within": "Mail@latest"}
        yield from _rows(home / "empty", Job("A package that is not installed", "show_api", asked, ["Download("]))


def measure(options):
    with patch.dict(os.environ, {name: str(value) for name, value in market_environment().items()}):
        yield from _rows(built_market(), *_market_jobs())
    yield from _rows(build("Desk"), Job("An embedded resource", "show_source", {"symbol": "Welcome.txt"}, ["Dear"]))
    with tempfile.TemporaryDirectory() as temporary:
        grep = ("-r", "--include=*.csproj", "ProjectReference")
        graph = Job(f"The graph of {_PROJECTS} projects", "describe_workspace", {}, ["Part0", "Part39"], grep)
        yield from _rows(_many_projects(Path(temporary, "many")), graph)
        yield from _package_jobs(Path(temporary))
