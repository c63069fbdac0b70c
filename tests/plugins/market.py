import shutil

import pytest

from tests.support.client import connect
from tests.support.market import built_market, market_environment


@pytest.fixture(scope="session")
def market(isolated_environment):
    """A server that was started in the built Market solution."""
    with connect(cwd=built_market(), env=market_environment()) as session:
        yield session


@pytest.fixture
def market_copy(tmp_path):
    """The built solution, moved to where a test may edit it."""
    return shutil.copytree(built_market(), tmp_path / "mes dépôts" / "Market")
