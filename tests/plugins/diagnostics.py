import pytest

from tests.support.builds import build
from tests.support.client import connect
from tests.support.clinic import crash_dump


@pytest.fixture(scope="session")
def server_with_crash_dump(isolated_environment, tmp_path_factory):
    """Its folder holds clinic.dmp."""
    folder = tmp_path_factory.mktemp("crash")
    crash_dump(folder / "clinic.dmp")
    with connect(cwd=folder) as session:
        session.placeholders[build("Clinic", "Release", 10)] = "<clinic>"
        yield session
    (folder / "clinic.dmp").unlink()
