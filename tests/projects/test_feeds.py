"""Fetching from feeds. The oracle is `dotnet restore`, with the same nuget.config and the same loopback feeds."""

import json
import re
import shutil
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.debian import debian_package
from tests.support.dotnet import run_dotnet, sdk_folder
from tests.support.feed import Feed, credentials, library, mapping, nupkg, own_folders, write_config, write_project
from tests.support.golden import ROOT
from tests.support.packages import fsharp_core_package

FIND = "find_assembly_by_nuget_package"
SECRET = "s3cret;pass"


def test_the_same_source_version_and_assets_as_a_restore(tmp_path, monkeypatch):
    real = [fsharp_core_package(), *(sdk_folder(8) / "FSharp/library-packs").glob("FSharp.Core.*.nupkg")]
    real += debian_package("nupkg-newtonsoft.json.6.0.8").rglob("*.nupkg")
    wanted = {
        "FSharp.Core": "8.*",
        "Newtonsoft.Json": "6.0.8",
        "NUnit": "2.6.4",
        "Corp.Exact": "1.0.0.0",
        "Corp.Tools.Long": "[1.1,2.0)",
        "Corp.Short": "1.00+build",
        "Nested": "1.0.0",
        "Users": "1.0.0-rc.1",
    }
    everywhere = [library(name, "1.0.0", None, ("net8.0", "net10.0", "net48")) for name in ("Corp.Exact", "Corp.Short")]
    everywhere += [library("Corp.Tools.Long", each) for each in ("1.0.0", "1.2.0", "1.3.0")]
    repository = tmp_path / "my repo"
    (flat := repository / "flat").mkdir(parents=True)
    shutil.copy(next(debian_package("nupkg-nunit.2.6.4").rglob("*.nupkg")), flat)
    (nested := tmp_path / "nested/nested/1.0.0").mkdir(parents=True)
    (nested / "nested.1.0.0.nupkg").write_bytes(library("Nested", "1.0.0"))
    zipfile.ZipFile(nested / "nested.1.0.0.nupkg").extract("Nested.nuspec", nested)
    (nested / "Nested.nuspec").rename(nested / "nested.nuspec")
    (nested / "nested.1.0.0.nupkg.sha512").touch()
    with ExitStack() as stack:
        logins = {"by file": f"ann:{SECRET}", "variable": "bob:other"}
        feeds = {name: Feed(*everywhere, login=logins.get(name)) for name in ("by file", "variable", "off", "stale")}
        feeds |= {"public": Feed(*real, *everywhere), "users": Feed(library("Users", "1.0.0-RC.1"))}
        for each in feeds.values():
            stack.enter_context(each)
        variables = own_folders(tmp_path) | {"TOKEN": SECRET, "NESTED": str(tmp_path / "nested")}
        variables["NuGetPackageSourceCredentials_variable"] = "Username=bob;Password=other"
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        user = tmp_path / "home/.nuget/NuGet"
        write_config(user, {"users": feeds["users"], "public": feeds["stale"], "off": feeds["off"]})
        (user / "nuget.config").replace(user / "NuGet.Config")
        above = {"by file": feeds["by file"], "variable": feeds["variable"], "nested": "%NESTED%"}
        write_config(tmp_path, above, credentials("by_x0020_file", "ann", "%TOKEN%"), clear=False)
        patterns = {"public": ["*"], "off": ["*"], "by file": ["Corp.*", "corp.exact"], "flat": ["NUnit"]}
        patterns |= {"variable": ["Corp.Tools.*", "Corp.Exac*"], "nested": ["Nested"], "users": ["Users"]}
        more = mapping(**patterns) + credentials("variable", "bob", "outdated")
        more += '<disabledPackageSources><add key="off" value="false"/></disabledPackageSources>'
        write_config(repository, {"public": feeds["public"], "flat": "./flat"}, more, clear=False)
        write_project(repository, wanted, "net8.0")
        with connect(cwd=repository) as server:
            found = {name: server.data(FIND, packageId=name, version=each) for name, each in wanted.items()}
        assert not (tmp_path / "packages").exists()
        run_dotnet("restore", "--disable-build-servers", cwd=repository, major=8)
        assert feeds["off"].requests == feeds["stale"].requests == []

    names = {each.index: name for name, each in feeds.items()} | {str(flat): "flat", variables["NESTED"]: "nested"}
    restored = {}
    for key, entry in json.loads((repository / "obj/project.assets.json").read_text())["targets"]["net8.0"].items():
        source = json.loads((tmp_path / "packages" / key.lower() / ".nupkg.metadata").read_text())["source"]
        restored[key.partition("/")[0]] = names[source], f"{key.lower()}/{next(iter(entry['runtime']))}"
    assert restored == {
        name: (each["source"], Path(each["foundAssembly"]).relative_to(each["cacheRoot"]).as_posix())
        for name, each in found.items()
    }
    assert len({source for source, _ in restored.values()}) == 6


@pytest.fixture(scope="module")
def home(isolated_environment, tmp_path_factory):
    return tmp_path_factory.mktemp("feeds")


@pytest.fixture(scope="module")
def fetcher(home):
    """A server whose workspace is `home`/repository. Each test writes the nuget.config there."""
    write_config(home / "repository", {})
    variables = own_folders(home) | {"CLRSCOPE_FEED_SECONDS": 2, "CLRSCOPE_LOG": home / "log"}
    with connect(cwd=home / "repository", env=variables) as session:
        yield session


@pytest.fixture
def serve(home):
    with ExitStack() as stack:

        def start(*packages, login=None, more=""):
            feed = stack.enter_context(Feed(*packages, login=login))
            write_config(home / "repository", {"main": feed}, more)
            return feed

        yield start


def test_what_a_restore_refuses_is_refused_and_no_more(fetcher, home, tmp_path, monkeypatch):
    """A project for each case, with a nuget.config of its own below one that it clears."""
    for name, value in own_folders(tmp_path).items():
        monkeypatch.setenv(name, value)
    disabling = '<disabledPackageSources><add key="{}" value="true"/></disabledPackageSources>'
    cases = {
        "Http": ("", "NU1302", "plain http"),
        "Unmapped": (mapping(main=["Other*"]), "NU1100", "packageSourceMapping"),
        "Disabled": (disabling.format("main"), "NU1100", "No nuget"),
        "DisabledInAnotherCase": (disabling.format("MAIN"), None, None),
        "LoginInAnotherCase": (credentials("MAIN", "ann", SECRET), "NU1301", "wants credentials"),
        "Anonymous": ("", "NU1301", "wants credentials"),
        "Encrypted": (credentials("main", "ann", SECRET, "Password"), "NU1301", "encrypted"),
        "Absent": ("", "NU1101", "There is no package"),
        "Unlisted": ("", None, None),
        "Redirected": (credentials("main", "ann", SECRET), None, None),
    }
    packages = {name: library(name, "1.0.0") for name in cases}
    with ExitStack() as stack:
        cleared, storage = (stack.enter_context(Feed(*packages.values())) for _ in range(2))
        write_config(tmp_path, {"cleared": cleared})
        feeds = {}
        for name, (more, code, _) in cases.items():
            login = f"ann:{SECRET}" if code == "NU1301" or name == "Redirected" else None
            feeds[name] = stack.enter_context(Feed(*[packages[name]] * (name != "Absent"), login=login))
            write_config(tmp_path / name, {"main": feeds[name]}, more)
            write_project(tmp_path / name, {name: "1.0.0"}, settings="<PackageId>User</PackageId>")
        (config := tmp_path / "Http/nuget.config").write_text(config.read_text().replace('"true"', '"false"'))
        feeds["Unlisted"].unlisted.add(("unlisted", "1.0.0"))
        feeds["Redirected"].on_download = lambda request, _: request.answer(302, Location=storage.base + request.path)
        listed = "".join(f'<Project Path="{name}/{name}.csproj"/>' for name in cases)
        (tmp_path / "All.slnx").write_text(f"<Solution>{listed}</Solution>")
        printed = run_dotnet("restore", "--disable-build-servers", cwd=tmp_path, check=False).stdout
        refused = dict(re.findall(r"(\w+)\.csproj : error (NU\d+)", printed))
        assert refused == {name: code for name, (_, code, _) in cases.items() if code}, printed
        for name, (_, _, cause) in cases.items():
            shutil.copy(tmp_path / name / "nuget.config", home / "repository")
            if name in refused:
                code = "FeedUnavailable" if refused[name].startswith("NU13") else "PackageNotFound"
                assert cause in fetcher.error(FIND, code, packageId=f"{name}@1.0.0")["message"]
            else:
                assert fetcher.data(FIND, packageId=f"{name}@1.0.0")["source"] == "main"
                assert (tmp_path / "packages" / name.lower() / "1.0.0").is_dir()
    assert cleared.requests == feeds["Unmapped"].requests == feeds["Disabled"].requests == []
    assert [header for _, header in storage.requests] == [None, None]


def test_a_real_package_with_no_library_says_what_it_holds(fetcher, serve):
    feed = serve(next(sdk_folder().parents[1].glob("templates/*/microsoft.dotnet.common.itemtemplates.*.nupkg")))
    (name,) = feed.packages
    assert "content/" in fetcher.error("show_api", "AssemblyNotFound", symbol="A", within=f"{name}@latest")["message"]


def test_a_fetched_package_is_never_run(fetcher, serve):
    serve(library("A", "1.0.0"))
    error = fetcher.error("invoke", "InvalidAssembly", assembly="A@1.0.0", type="Entity", method="ToString")
    assert "not restored" in error["message"]


@pytest.mark.quick
def test_each_tool_that_can_fetch_is_annotated_and_on_the_security_page():
    catalogue = json.loads((ROOT / "generated/clrscope/generated/catalogue.json").read_bytes())
    fetching = [each for each in catalogue["tools"].values() if "FeedUnavailable" in each["errors"]]
    assert {each["annotations"]["openWorldHint"] for each in fetching} == {True}
    page = (ROOT / "docs/security.md").read_text(encoding="utf-8")
    listed = page.partition("### Tools that can fetch a package")[2].partition("\n## ")[0]
    assert set(re.findall(r"`([a-z]+_[a-z_]+|invoke)`", listed)) == {each["name"] for each in fetching}


def test_latest_is_the_newest_listed_stable_version(fetcher, serve):
    feed = serve(*(library("A", each) for each in ("1.9.0", "1.10.0", "2.0.0", "3.0.0-rc.1")))
    feed.unlisted.add(("a", "2.0.0"))
    assert fetcher.data(FIND, packageId="A@latest")["resolvedVersion"] == "1.10.0"
    feed.add(library("A", "4.0.0"))
    assert "4.0.0" in fetcher.data("get_assembly_info", assemblyPath="A@latest")["location"]
    missing = fetcher.error(FIND, "VersionNotFound", packageId="A@5.0")
    assert missing["recommendedParams"]["candidates"][:2] == ["4.0.0", "3.0.0-rc.1"]
    assert "B@latest" in fetcher.error("show_api", "AssemblyNotFound", symbol="C", within="B")["suggestion"]
    assert "(main)" in fetcher.error(FIND, "PackageNotFound", packageId="B@1.0")["message"]


def test_what_was_fetched_needs_no_feed_again(fetcher, serve):
    feed = serve(library("A", "1.0.0"))
    fetcher.data(FIND, packageId="A@1.0.0")
    feed.requests.clear()
    fetcher.data(FIND, packageId="a@1.0")
    assert feed.requests == []


def test_a_dependency_is_fetched_when_a_type_needs_it(fetcher, serve):
    shop = {"lib/net10.0/Shop.dll": built_dll("Shop").read_bytes()}
    feed = serve(
        nupkg("Shop", "1.0.0", shop, {"Unneeded": "1.0", "Shop.Parts": "1.0"}),
        nupkg("Shop.Parts", "1.0.0", {"build/Shop.Parts.targets": "<Project/>"}, {"Shop.Core": "[1.1, 3.0)"}),
        library("Unneeded", "1.0.0"),
        *(library("Shop.Core", each) for each in ("1.0.0", "1.2.0", "2.0.0")),
    )
    assert "unresolved" not in fetcher.data("get_assembly_info", assemblyPath="Shop@1.0.0")
    assert feed.downloads == ["shop.1.0.0.nupkg"]
    paths = ("Shop@1.0.0", built_dll("Shop"))
    fetched, built = (fetcher.data("get_type_hierarchy", assemblyPath=each, typeName="Order") for each in paths)
    assert fetched == built
    assert feed.downloads[1:] == ["shop.parts.1.0.0.nupkg", "shop.core.1.2.0.nupkg"]
    empty = fetcher.error(FIND, "AssemblyNotFound", packageId="Shop.Parts@1.0")
    assert "build/" in empty["message"]
    fetcher.data("get_assembly_info", assemblyPath=empty["suggestion"].rpartition(" ")[2].rstrip("."))


def test_a_package_file_and_a_folder_are_read_again_when_repacked(fetcher, home):
    write_config(home / "repository", {"local": home / "local"})
    (home / "local").mkdir()
    for tfm in ("net6.0", "net8.0"):
        (home / "local/A.1.0.0.nupkg").write_bytes(library("A", "1.0.0", None, [tfm]))
        for path in ("A@1.0.0", "../local/A.1.0.0.nupkg"):
            assert Path(fetcher.data("get_assembly_info", assemblyPath=path)["location"]).parent.name == tfm
    fetcher.data("compare_api_surface", left="../local/A.1.0.0.nupkg", right="A@latest")
    (home / "local/A.1.0.0.nupkg").write_bytes(library("A", "1.0.0")[:-30])
    error = fetcher.error("get_assembly_info", "InvalidAssembly", assemblyPath="../local/A.1.0.0.nupkg")
    assert "not a whole zip" in error["message"]


def test_an_id_that_is_not_mapped_is_not_asked_for(fetcher, serve):
    feed = serve(library("A", "1.0.0"), more=mapping(main=["B*"]))
    assert "packageSourceMapping" in fetcher.error(FIND, "PackageNotFound", packageId="A@1.0.0")["message"]
    assert feed.requests == []


def test_credentials_stay_with_their_feed(fetcher, serve, home):
    feed = serve(library("A", "1.0.0"), login=f"ann:{SECRET}", more=credentials("main", "ann", SECRET))
    with Feed(library("A", "1.0.0")) as storage:
        feed.on_download = lambda request, _: request.answer(302, Location=storage.base + request.path)
        replies = [fetcher.data(FIND, packageId="A@1.0.0")]
        assert [header for _, header in storage.requests] == [None]
    for more, cause in (
        ("", "credential plugin"),
        (credentials("main", "eve", SECRET), "refused the credentials"),
        (credentials("main", "ann", SECRET, "Password"), "encrypted"),
    ):
        write_config(home / "repository", {"main": feed}, more)
        replies.append(fetcher.error(FIND, "FeedUnavailable", packageId="A@2.0.0"))
        assert cause in replies[-1]["message"]
    write_config(home / "repository", {"main": f"{feed.base.replace('//', '//eve:s3cret@')}/s3cret/index.json"})
    replies.append(fetcher.error(FIND, "FeedUnavailable", packageId="A@2.0.0"))
    everything = json.dumps(replies) + (home / "log").read_text()
    assert "s3cret" not in everything
    assert feed.login.split()[1] not in everything


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request, content: request.answer(200, content[:99], **{"Content-Length": len(content)}), "broke off"),
        (lambda request, content: request.answer(200, content[:99]), "not a whole zip"),
        (lambda request, _: request.answer(200, library("Other", "1.0.0")), "sent Other"),
        (lambda request, _: request.answer(200, **{"Content-Length": 2**30}), "limit"),
        (lambda request, _: request.answer(503), "HTTP 503"),
        (lambda request, _: request.answer(302, Location=request.path), "redirected"),
        (lambda *_: time.sleep(3), "sent nothing for 2 seconds"),
    ],
)
def test_a_failed_download_leaves_nothing(fetcher, serve, home, answer, cause):
    feed = serve(library("A", "1.0.0"))
    feed.on_download = answer
    before = set(home.glob("cache/**/*"))
    assert cause in fetcher.error(FIND, "FeedUnavailable", packageId="A@1.0.0")["message"]
    assert set(home.glob("cache/**/*")) == before
    feed.on_download = None
    fetcher.data(FIND, packageId="A@1.0.0")


def test_feeds_that_cannot_be_used_say_why(fetcher, serve, home):
    feed = serve(library("A", "1.0.0"))
    config = home / "repository/nuget.config"
    config.write_text(config.read_text().replace('"true"', '"false"'))
    assert "plain http" in fetcher.error(FIND, "FeedUnavailable", packageId="A@1.0.0")["message"]
    write_config(config.parent, {"old": f"{feed.base}/api/v2"})
    assert "protocol 2" in fetcher.error(FIND, "FeedUnavailable", packageId="A@1.0.0")["message"]
    config.write_text("<configuration>")
    fetcher.error(FIND, "InvalidProjectFile", packageId="A@1.0.0")
    assert feed.requests == []
    with Feed() as down:
        write_config(config.parent, {"down": down, "main": feed})
    unsure = fetcher.error(FIND, "FeedUnavailable", packageId="A@latest")
    assert ("could not be reached" in unsure["message"], unsure["recommendedParams"]) == (
        True,
        {"candidates": ["1.0.0"]},
    )
    assert fetcher.data(FIND, packageId="A@1.0.0")["source"] == "main"


@pytest.mark.parametrize("name", ["../escaped", "lib/%2e%2e/%2e%2e/escaped", "..\\escaped"])
def test_no_entry_leaves_its_folder(fetcher, serve, home, name):
    serve(nupkg("A", "1.0.0", {name: "text"}))
    assert "outside" in fetcher.error(FIND, "FeedUnavailable", packageId="A@1.0.0")["message"]
    assert not list(home.rglob("escaped"))


@pytest.mark.parametrize("ban", [{"CLRSCOPE_OFFLINE": "1"}, {"CLRSCOPE_FEED_HOSTS": "none"}])
def test_without_the_network_folders_still_work_and_the_cache_stays_bounded(tmp_path, ban):
    (tmp_path / "local").mkdir()
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        files = {"lib/net8.0/A.dll": b"", "filler": bytes(400_000)}
        (tmp_path / f"local/A.{version}.nupkg").write_bytes(nupkg("A", version, files))
    variables = own_folders(tmp_path) | ban | {"CLRSCOPE_PACKAGE_CACHE_MB": 1}
    with Feed(library("B", "1.0.0")) as feed, connect(cwd=tmp_path, env=variables) as server:
        write_config(tmp_path, {"main": feed, "local": "local"})
        assert next(iter(ban)) in server.error(FIND, "PackageNotFound", packageId="B@1.0.0")["message"]
        for version in ("1.0", "2.0", "1.0", "latest"):
            found = server.data(FIND, packageId="A", version=version)
        assert found["availableVersions"] == ["3.0.0", "1.0.0"]
        assert feed.requests == []
