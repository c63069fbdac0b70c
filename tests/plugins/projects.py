import shutil

import pytest

from tests.support.builds import WORKSPACE, copy_fixture
from tests.support.client import connect
from tests.support.packages import restore, sample_cache


@pytest.fixture(scope="session")
def package_server(isolated_environment):
    """A server whose NuGet cache holds the sample packages."""
    cache = sample_cache()
    with connect(cwd=WORKSPACE, env={"NUGET_PACKAGES": cache}) as session:
        session.placeholders[cache] = "<packages>"
        yield session


@pytest.fixture(scope="session")
def projects(isolated_environment, tmp_path_factory):
    """The Projects fixture, with `central` restored from the sample feed. Treat it as read-only."""
    folder = copy_fixture("Projects", tmp_path_factory.mktemp("projects") / "mes dépôts")
    restore(folder / "central" / "All.slnx", sample_cache().with_name("feed"), sample_cache())
    shutil.copytree(sample_cache() / "acme.text" / "1.0.0", folder / "classic" / "packages" / "Acme.Text.1.0.0")
    return folder


def _project_session(projects, evaluation):
    variables = {"NUGET_PACKAGES": sample_cache(), "CLRSCOPE_PROJECT_EVALUATION": evaluation}
    with connect(cwd=projects, env=variables) as session:
        session.placeholders |= {sample_cache(): "<packages>", projects: "<projects>"}
        yield session


@pytest.fixture(scope="session")
def project_server(projects):
    """A server that works in the `projects` folder, with the sample packages as its cache."""
    yield from _project_session(projects, "auto")


@pytest.fixture(scope="session")
def xml_project_server(projects):
    """The same, with MSBuild switched off."""
    yield from _project_session(projects, "off")
