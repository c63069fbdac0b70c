"""A NuGet feed on loopback, which the SDK's own client accepts too, and the packages and configs to go with it."""

import base64
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

from tests.support.builds import built_dll


def nupkg(package_id, version, files, dependencies=None, description="A sample."):
    """`files` are contents by name, and `dependencies` are ranges by id."""
    needed = "".join(f'<dependency id="{name}" version="{each}"/>' for name, each in (dependencies or {}).items())
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            f"{package_id}.nuspec",
            '<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd"><metadata>'
            f"<id>{package_id}</id><version>{version}</version><authors>tests</authors>"
            f"<description>{description}</description><dependencies>{needed}</dependencies></metadata></package>",
        )
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def library(package_id, version, dependencies=None, folders=("netstandard2.0",)):
    assembly = built_dll("Shop").with_name("Shop.Core.dll").read_bytes()
    return nupkg(package_id, version, {f"lib/{each}/{package_id}.dll": assembly for each in folders}, dependencies)


def mapping(**patterns):
    sources = (
        f'<packageSource key="{name}">'
        + "".join(f'<package pattern="{each}"/>' for each in listed)
        + "</packageSource>"
        for name, listed in patterns.items()
    )
    return f"<packageSourceMapping>{''.join(sources)}</packageSourceMapping>"


def credentials(name, user, password, key="ClearTextPassword"):
    values = f'<add key="Username" value="{user}"/><add key="{key}" value="{password}"/>'
    return f"<packageSourceCredentials><{name}>{values}</{name}></packageSourceCredentials>"


def own_folders(folder):
    """Keeps the user's nuget.config and caches out of it."""
    write_config(folder / "home/.nuget/NuGet", {})
    (folder / "home/.nuget/NuGet/nuget.config").rename(folder / "home/.nuget/NuGet/NuGet.Config")
    names = {"CLRSCOPE_CACHE_DIR": "cache", "NUGET_PACKAGES": "packages", "NUGET_HTTP_CACHE_PATH": "http"}
    homes = {"DOTNET_CLI_HOME": "home", "APPDATA": "home/.nuget"}
    return {name: str(folder / each) for name, each in (names | homes).items()}


def write_project(folder, packages, framework="net10.0", settings=""):
    """Named after its folder. `packages` are versions by id."""
    items = "".join(f'<PackageReference Include="{name}" Version="{each}"/>' for name, each in packages.items())
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{folder.name}.csproj").write_text(
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>{framework}</TargetFramework>{settings}'
        "<NuGetAudit>false</NuGetAudit><DisableImplicitLibraryPacksFolder>true</DisableImplicitLibraryPacksFolder>"
        f"</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    )


def write_config(folder, sources, more="", clear=True):
    """`sources` are feeds, folders or addresses by name."""
    listed = "".join(
        f'<add key="{name}" value="{each.index if isinstance(each, Feed) else each}" allowInsecureConnections="true"/>'
        for name, each in sources.items()
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "nuget.config").write_text(
        f"<configuration><packageSources>{'<clear/>' * clear}{listed}</packageSources>{more}</configuration>"
    )


class Feed(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, *packages, login=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base = f"http://127.0.0.1:{self.server_port}"
        self.index = f"{self.base}/v3/index.json"
        self.login = login and "Basic " + base64.b64encode(login.encode()).decode()
        self.packages = {}
        self.unlisted = set()
        self.requests = []
        """Each path, with its Authorization header."""
        self.on_download = None
        """Answers in place of the feed: a function of the request handler and the package's bytes."""
        for each in packages:
            self.add(each.read_bytes() if isinstance(each, Path) else each)

    def add(self, content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            nuspec = ElementTree.fromstring(archive.read(next(n for n in archive.namelist() if n.endswith(".nuspec"))))
        name, version, about = (nuspec.findtext(f".//{{*}}{key}") for key in ("id", "version", "description"))
        self.packages.setdefault(name.lower(), {})[version.lower()] = name, about, content

    @property
    def downloads(self):
        return [path.rpartition("/")[2] for path, _ in self.requests if path.endswith(".nupkg")]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that gives up is part of some tests."""

    def document(self, kind, package_id, query):
        versions = self.packages.get(package_id)
        if kind == "v3":
            types = {"PackageBaseAddress/3.0.0": "flat/", "RegistrationsBaseUrl/3.6.0": "about/"}
            types["SearchQueryService/3.0.0-beta"] = "search"
            return {
                "version": "3.0.0",
                "resources": [{"@id": f"{self.base}/{v}", "@type": k} for k, v in types.items()],
            }
        if kind == "search":
            newest = (list(each.items())[-1] for each in self.packages.values())
            hits = ({"id": name, "version": version, "description": about} for version, (name, about, _) in newest)
            return {"data": [each for each in hits if query["q"][0].lower() in str(each).lower()]}
        if versions and kind == "about":
            entries = (
                {"id": name, "version": each, "listed": (package_id, each) not in self.unlisted}
                for each, (name, _, _) in versions.items()
            )
            leaves = [{"catalogEntry": each} for each in entries]
            return {"items": [{"lower": "0.0.0", "upper": "999.0.0", "items": leaves}]}
        return versions and {"versions": list(versions)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        feed, url = self.server, urlsplit(self.path)
        feed.requests.append((url.path, self.headers["Authorization"]))
        kind, package_id, version, *_ = [*url.path.split("/")[1:], "", ""]
        if feed.login and self.headers["Authorization"] != feed.login:
            return self.answer(401, **{"WWW-Authenticate": 'Basic realm="feed"'})
        if not url.path.endswith(".nupkg"):
            document = feed.document(kind, package_id, parse_qs(url.query))
            return self.answer(200, json.dumps(document).encode()) if document else self.answer(404)
        if version not in feed.packages.get(package_id, ()):
            return self.answer(404)
        content = feed.packages[package_id][version][2]
        return feed.on_download(self, content) if feed.on_download else self.answer(200, content)

    def answer(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
