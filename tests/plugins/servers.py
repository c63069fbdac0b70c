import pytest

from tests.support.builds import WORKSPACE, built_dll
from tests.support.client import connect
from tests.support.dotnet import QUICK_TIER, dotnet_environment


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(request, tmp_path_factory):
    """Keeps the user's own handles, packages and .NET installations out of every test and server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLRSCOPE_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        patch.setenv("NUGET_PACKAGES", str(tmp_path_factory.mktemp("packages")))
        # Real PDBs name real source hosts, and dotnet restore would ask NuGet's feed for the decompiler.
        patch.setenv("CLRSCOPE_SOURCE_FETCH", "off")
        patch.setenv("CLRSCOPE_DECOMPILER_FEED", str(tmp_path_factory.mktemp("empty-feed")))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Or each server compiles every module again.
        # A small build ends before optimised code pays for itself. This saves a third of its CPU time.
        for name, value in {"TieredPGO": "0", "TC_CallCountThreshold": "0x2000", "gcServer": "0"}.items():
            patch.setenv(f"DOTNET_{name}", value)
        is_quick = all(item.get_closest_marker("quick") for item in request.session.items)
        without_dotnet = {QUICK_TIER: "1", "CLRSCOPE_DOTNET_ROOT": str(tmp_path_factory.mktemp("no-dotnet"))}
        for name, value in (without_dotnet if is_quick else dotnet_environment()).items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def server(isolated_environment):
    """A real server over stdio, shared by tests that leave its state as it was."""
    WORKSPACE.mkdir(parents=True, exist_ok=True)
    with connect(cwd=WORKSPACE) as session:
        yield session


@pytest.fixture
def own_server():
    """For a test that changes the server's state."""
    with connect(cwd=WORKSPACE) as session:
        yield session


@pytest.fixture
def core_server():
    with connect("--profile", "core", cwd=WORKSPACE) as session:
        yield session


@pytest.fixture(scope="session")
def shop():
    """The path of Shop.dll, the fixture for types, members and docs."""
    return built_dll("Shop")


@pytest.fixture
def default_options_server():
    """With none of the test environment's restrictions, so only for calls that fetch nothing."""
    with connect(env={"CLRSCOPE_SOURCE_FETCH": "", "SHERLOCK_SOURCE_FETCH": ""}) as session:
        yield session
