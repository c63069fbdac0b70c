import pytest

from tests.support.builds import build


@pytest.fixture(scope="session")
def rule_versions():
    """`left` and `right` for the two versions of the ApiRules fixture."""
    folder = build("ApiRules")
    return {side: folder / name / "bin/Debug/net10.0/Rules.dll" for side, name in (("left", "Old"), ("right", "New"))}
