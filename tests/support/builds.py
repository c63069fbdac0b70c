"""Compiles the C# under tests/fixtures/ and tests/oracle/ with the real SDK, outside the checkout."""

import hashlib
import json
import re
import shutil
from functools import cache
from pathlib import Path

from filelock import FileLock

from clrscope.handlers.base.settings import cache_folder
from tests.support.dotnet import run_dotnet, sdk_folder

TESTS = Path(__file__).parent.parent
WORKSPACE = cache_folder() / "test-builds" / hashlib.sha256(bytes(TESTS)).hexdigest()[:12]
"""Holds a copy of each source folder, with its bin/ and obj/. Spec examples run with this as their folder."""

_NO_FEEDS = "<configuration><packageSources><clear/></packageSources></configuration>"


def source_folder(name):
    """None if no fixture or oracle has that name."""
    folders = (TESTS / kind / name for kind in ("fixtures", "oracle"))
    return next((folder for folder in folders if re.fullmatch(r"\w[\w.-]{0,60}", name) and folder.is_dir()), None)


def _sources(name):
    """The folder's files, and those of sibling folders that its projects refer to."""
    folder = source_folder(name)
    files = {Path(name) / path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for relative, content in list(files.items()):
        if relative.suffix.endswith("proj") and len(relative.parts) == 2:
            for sibling in re.findall(rb'Include="\.\./([^/"]+)/', content):
                files |= _sources(sibling.decode())
    return files


def copy_fixture(name, destination):
    """Sources only, under `destination`, for a test that edits or builds its own copy."""
    destination.mkdir(parents=True, exist_ok=True)
    (destination / "nuget.config").write_text(_NO_FEEDS)
    for relative, content in _sources(name).items():
        path = destination / relative
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return destination / name


@cache
def build(name, configuration="Debug", major=10, **properties):
    """The fixture's folder, built. Any variant has a workspace of its own. Treat it as read-only."""
    variant = [configuration, major, sorted(properties.items())]
    is_default = variant == ["Debug", 10, []]
    workspace = WORKSPACE if is_default else WORKSPACE.with_suffix("." + _digest(json.dumps(variant).encode()))
    workspace.mkdir(parents=True, exist_ok=True)
    digest = _digest(repr((sorted(_sources(name).items()), sdk_folder(major))).encode())
    built = workspace / f"{name}.built"
    if not built.is_file() or built.read_text() != digest:
        with FileLock(workspace / "build.lock"):
            if not built.is_file() or built.read_text() != digest:
                shutil.rmtree(workspace / name, ignore_errors=True)
                switches = [f"-p:{key}={value}" for key, value in properties.items()]
                folder = copy_fixture(name, workspace)
                run_dotnet(
                    "build",
                    "-c",
                    configuration,
                    "--disable-build-servers",
                    *switches,
                    major=major,
                    cwd=folder,
                )
                built.write_text(digest)
    return workspace / name


def built_dll(name, configuration="Debug", major=10, **properties):
    return build(name, configuration, major, **properties) / "bin" / configuration / f"net{major}.0" / f"{name}.dll"


def run_oracle(name, *arguments, stdin=None):
    """Runs a program of tests/oracle/ and parses each line that it prints as JSON."""
    output = run_dotnet(built_dll(name), *arguments, stdin=None if stdin is None else json.dumps(stdin)).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def _digest(content):
    return hashlib.sha256(content).hexdigest()[:12]
