import pytest

from tests.support.builds import WORKSPACE
from tests.support.client import connect
from tests.support.packages import sample_cache


@pytest.fixture(scope="session")
def package_server(isolated_environment):
    """A server whose NuGet cache holds the sample packages."""
    cache = sample_cache()
    with connect(cwd=WORKSPACE, env={"NUGET_PACKAGES": cache}) as session:
        session.placeholders[cache] = "<packages>"
        yield session
