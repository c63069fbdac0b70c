"""Finding and fetching ILSpy's engine. dotnet restore only ever sees local folders."""

import zipfile

import pytest

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.toolchain import ilspy
from clrscope.handlers.toolchain.ilspy import FILE_NAME, PACKAGE, VERSION, fetch_engine, find_engine
from clrscope.handlers.toolchain.processes import Programs
from tests.support.dotnet import omnisharp_folder


@pytest.fixture
def real_engine():
    return (omnisharp_folder() / FILE_NAME).read_bytes()


@pytest.fixture
def home(real_engine, tmp_path, monkeypatch):
    """A machine with no engine."""
    for name in ("CLRSCOPE_CACHE_DIR", "NUGET_PACKAGES", "DOTNET_CLI_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("CLRSCOPE_DECOMPILER", raising=False)
    return tmp_path


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


def fetch():
    steps = []
    return fetch_engine(Programs(Services()), Monitor(lambda *report: steps.append(report[2]))), steps


def test_the_order_of_places(home, monkeypatch):
    assert find_engine() is None
    store = home / "DOTNET_CLI_HOME" / ".dotnet" / "tools" / ".store" / "ilspycmd"
    tool = touch(store / VERSION / "ilspycmd" / VERSION / "tools" / "net8.0" / "any" / FILE_NAME)
    versions = home / "NUGET_PACKAGES" / PACKAGE.lower()
    touch(versions / "5.0.0" / "lib" / "netstandard2.0" / FILE_NAME)
    touch(versions / "5.0.0" / "unsupported.nupkg.sha512")
    package = touch(versions / VERSION / "lib" / "netstandard2.0" / FILE_NAME)
    assert find_engine() == (tool, "ilspycmd")
    touch(versions / VERSION / "complete.nupkg.sha512")
    assert find_engine() == (package, "NuGet")
    monkeypatch.setenv("CLRSCOPE_DECOMPILER", str(tool.parent))
    assert find_engine() == (tool, "CLRSCOPE_DECOMPILER")
    tool.unlink()
    with pytest.raises(ToolError, match="CLRSCOPE_DECOMPILER names"):
        find_engine()


def test_restore_uses_the_feeds_of_nuget_config(home, real_engine, monkeypatch):
    (feed := home / "my feed").mkdir()
    with zipfile.ZipFile(feed / f"{PACKAGE}.{VERSION}.nupkg", "w") as package:
        metadata = f"<id>{PACKAGE}</id><version>{VERSION}</version><authors>a</authors><description>d</description>"
        package.writestr(f"{PACKAGE}.nuspec", f"<package><metadata>{metadata}</metadata></package>")
        package.writestr(f"lib/netstandard2.0/{FILE_NAME}", real_engine)
    sources = f'<packageSources><clear/><add key="mine" value="{feed}"/></packageSources>'
    touch(home / "CLRSCOPE_CACHE_DIR" / "nuget.config").write_text(f"<configuration>{sources}</configuration>")
    monkeypatch.delenv("CLRSCOPE_DECOMPILER_FEED")
    engine, steps = fetch()
    assert (engine.origin, engine.path.read_bytes()) == ("NuGet", real_engine)
    assert steps == [f"Fetching {PACKAGE} {VERSION} with dotnet restore"]
    assert fetch() == (engine, [])


def test_conda_forge_comes_next_and_its_copy_is_checked(home, real_engine):
    engine, steps = fetch()
    assert (engine.origin, engine.path.read_bytes()) == ("conda-forge", real_engine)
    assert steps[-1].endswith("from conda-forge")
    assert not list((home / "CLRSCOPE_CACHE_DIR").glob("conda/*/conda-meta/dotnet*"))
    engine.path.unlink()  # It is a hard link into conda's own cache.
    engine.path.write_bytes(real_engine + b"changed")
    assert find_engine() is None


def test_when_both_fail_the_error_gives_both_reasons(home, monkeypatch):
    def unreachable(*_, **__):
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, "conda-forge is down.")

    monkeypatch.setattr(ilspy, "install_from_conda_forge", unreachable)
    with pytest.raises(ToolError, match=rf"NU1101.*{PACKAGE}.*conda-forge is down"):
        fetch()
