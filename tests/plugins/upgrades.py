import pytest

from tests.support.client import connect
from tests.support.upgrades import build_diagnostics, mail_packages, mail_users


@pytest.fixture(scope="session")
def mail_feed(isolated_environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mail-feed")
    for name, content in mail_packages().items():
        (folder / f"{name}.nupkg").write_bytes(content)
    return folder


@pytest.fixture(scope="session")
def built_mail_users(mail_feed, tmp_path_factory):
    """The repository, and the obsolete warnings that its build gave."""
    repository = mail_users(tmp_path_factory.mktemp("mail"), mail_feed)
    errors, warnings = build_diagnostics(repository, major=8)
    assert not errors
    return repository, warnings


@pytest.fixture(scope="session")
def upgrade_server(built_mail_users):
    """A server whose workspace uses Mail 1.0.0 on net8.0."""
    with connect(cwd=built_mail_users[0]) as session:
        yield session
