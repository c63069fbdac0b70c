import shutil

import pytest

from tests.support.golden import ROOT


@pytest.fixture
def checkout(tmp_path):
    """A copy of what the generator reads and writes."""
    for folder in ("specs", "generated", "handlers", "docs", ".claude-plugin"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("README.md", "pyproject.toml", "server.json", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path)
    return tmp_path
