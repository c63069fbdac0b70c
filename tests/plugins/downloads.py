import pytest

from tests.support.mirror import Mirror


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """A machine with no netcoredbg and an empty cache, whose download goes to a loopback server."""
    monkeypatch.setenv("CLRSCOPE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("CLRSCOPE_NETCOREDBG", "CLRSCOPE_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    with Mirror(monkeypatch) as server:
        yield server
        server.shutdown()
