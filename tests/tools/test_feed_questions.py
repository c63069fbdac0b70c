"""Searching the feeds and listing newer versions. The oracles are `dotnet package search` and `dotnet list package`."""

import json
import re
from types import SimpleNamespace

import pytest

from tests.support.client import connect
from tests.support.dotnet import run_dotnet
from tests.support.feed import Feed, library, mapping, nupkg, own_folders, write_config, write_project

VERSIONS = {
    "Json": ["1.0.0", "1.9.0", "1.10.0", "2.0.0", "3.0.0-rc.1"],
    "Json.Schema": ["1.0.0"],
    "Preview": ["1.0.0-beta.1", "1.0.0"],
    "Below": ["1.0.0", "2.0.0"],
}


@pytest.fixture(scope="module")
def repository(isolated_environment, tmp_path_factory):
    """Restored. The project Private has a feed of its own, with another Json."""
    home = tmp_path_factory.mktemp("feed-questions")
    root, variables = home / "repository", own_folders(home)
    packages = [
        library(name, each, {"Below": "1.0"} if name == "Preview" else None)
        for name, versions in VERSIONS.items()
        for each in versions
    ]
    with (
        Feed(*packages) as public,
        Feed(library("Json", "1.0.0"), library("Json", "1.5.0")) as private,
        pytest.MonkeyPatch.context() as patch,
    ):
        public.unlisted.add(("json", "2.0.0"))
        write_config(root, {"public": public})
        write_config(root / "Private", {"private": private})
        write_project(root / "App", {"Json": "1.0.0", "Json.Schema": "1.*", "Preview": "1.0.0-beta.1"})
        write_project(root / "Tool", {"Json": "1.9"})
        write_project(root / "Private", {"Json": "1.0.0"})
        listed = "".join(f'<Project Path="{name}/{name}.csproj"/>' for name in ("App", "Tool", "Private"))
        (root / "All.slnx").write_text(f"<Solution>{listed}</Solution>")
        for name, value in variables.items():
            patch.setenv(name, value)
        run_dotnet("restore", "--disable-build-servers", cwd=root)
        with connect(cwd=root) as server:
            yield SimpleNamespace(root=root, public=public, server=server)


@pytest.fixture
def rewrite_config(repository):
    yield lambda sources, more="": write_config(repository.root, sources, more)
    write_config(repository.root, {"public": repository.public})


def test_no_feed_is_asked_unless_that_is_asked_for(repository):
    repository.public.requests.clear()
    repository.server.data("describe_workspace", topic="packages")
    repository.server.data("find_symbol", query="JsonSchema")
    assert repository.public.requests == []


def test_newer_versions_are_those_that_the_sdk_lists(repository):
    arguments = ("list", "package", "--outdated", "--no-restore", "--format", "json")
    # Given a solution, it overlooks the nuget.config of a project, which a restore follows.
    folders = (repository.root / name for name in ("App", "Tool", "Private"))
    projects = [json.loads(run_dotnet(*arguments, cwd=each).stdout)["projects"][0] for each in folders]
    expected = [
        f"{each['id']} {each['resolvedVersion']} -> {each['latestVersion']}: {re.split('[/.]', project['path'])[-2]}"
        for project in projects
        for each in project["frameworks"][0]["topLevelPackages"]
    ]
    assert len(expected) == 4
    assert sorted(repository.server.data("describe_workspace", topic="outdated")["lines"]) == sorted(expected)


def test_a_search_finds_what_the_sdk_finds(repository):
    printed = run_dotnet("package", "search", "schema", "--format", "json", cwd=repository.root).stdout
    (hit,) = json.loads(printed)["searchResult"][0]["packages"]
    (line,) = repository.server.data("find_symbol", query="schema", feeds=True)["lines"]
    assert line == f"{hit['id']}@{hit['latestVersion']} (referenced: 1.0.0) // A sample."
    assert "No package on public" in repository.server.data("find_symbol", query="yaml", feeds=True)["note"]
    assert "lines" not in repository.server.data("find_symbol", query="schema", feeds=True, within="Private")


def test_a_search_reads_folders_and_follows_the_mapping(repository, rewrite_config, tmp_path):
    for name in ("Json.Schema", "Json.Patch"):
        (tmp_path / f"{name}.9.0.0.nupkg").write_bytes(nupkg(name, "9.0.0", {}, description="Two\nlines"))
    rewrite_config({"public": repository.public, "local": tmp_path}, mapping(public=["*"], local=["Json.Patch"]))
    lines = repository.server.data("find_symbol", query="json.", feeds=True)["lines"]
    assert [each.split()[0] for each in lines] == ["Json.Patch@9.0.0", "Json.Schema@1.0.0"]
    assert lines[0].endswith("// Two lines")


def test_a_feed_that_cannot_answer_is_never_taken_for_an_empty_one(repository, rewrite_config):
    questions = {"find_symbol": {"query": "schema", "feeds": True}, "describe_workspace": {"topic": "outdated"}}
    with Feed() as down:
        pass
    for tool, arguments in questions.items():
        rewrite_config({"down": down, "public": repository.public})
        assert "could not be reached" in repository.server.data(tool, within="App", **arguments)["note"]
        for sources, cause in (({"down": down}, "could not be reached"), ({}, "No nuget.config enables")):
            rewrite_config(sources)
            assert cause in repository.server.error(tool, "FeedUnavailable", within="App", **arguments)["message"]
