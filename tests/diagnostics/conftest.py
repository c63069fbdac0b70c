import pytest

from tests.support.builds import build
from tests.support.client import connect
from tests.support.dotnet import dotnet_environment


@pytest.fixture(scope="session", params=[8, 10], ids=["net8", "net10"])
def major(request):
    return request.param


@pytest.fixture(scope="session")
def clinic(major, isolated_environment):
    """A server in the fixture's folder that has only the patient's version of .NET, to build and run its reader too."""
    with connect("--profile", "lean", cwd=build("Clinic", "Release", major), env=dotnet_environment(major)) as session:
        yield session
