import re
import shutil
from pathlib import Path

import pytest

from tests.support.builds import built_dll, source_folder


@pytest.fixture(scope="session")
def calls():
    """The path of Calls.dll, the fixture for relationships and IL."""
    return built_dll("Calls")


@pytest.fixture
def calls_copy(calls, tmp_path):
    """Calls.dll in a copy of its output folder, for a test to damage."""
    return Path(shutil.copytree(calls.parent, tmp_path / "out")) / calls.name


@pytest.fixture(scope="session")
def marked_lines():
    """For a fixture, the file name and line of each `@marker` comment."""

    def read(fixture):
        return {
            found[1]: (path.name, number)
            for path in source_folder(fixture).iterdir()
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
            if (found := re.search(r"(?://|') @(\w+)$", line))
        }

    return read
