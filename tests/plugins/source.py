import pytest

from tests.support.dotnet import omnisharp_folder


@pytest.fixture(scope="session")
def decompiling_server(server):
    """The shared server, once conda-forge's copy of ILSpy is where it will be found."""
    omnisharp_folder()
    return server
