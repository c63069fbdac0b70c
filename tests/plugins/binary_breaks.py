from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.builds import build
from tests.support.dotnet import run_dotnet


class UpgradeFixture(NamedTuple):
    """A program, and two versions of its library."""

    folder: Path

    @property
    def program(self):
        return self.folder / "App/bin/Debug/net10.0"

    @property
    def swapped(self):
        """The program with the new library dropped in."""
        return self.folder / "Swapped"

    @property
    def versions(self):
        names = {"left": "Old", "right": "New"}
        return {side: self.folder / name / "bin/Debug/net10.0/Library.dll" for side, name in names.items()}

    def outcomes(self, program):
        """By case, `ok` or the exception that the real runtime throws."""
        return dict(line.split() for line in run_dotnet(program / "App.dll").stdout.splitlines())

    def case_at(self, site):
        """The case that the comment on a reported line names. The line itself if it has none."""
        line = Path(site["file"]).read_text().splitlines()[site["line"] - 1]
        return line.rpartition("// ")[2]


@pytest.fixture(scope="session")
def upgrade():
    return UpgradeFixture(build("Upgrade"))
