import pytest
from filelock import FileLock

from tests.support.builds import WORKSPACE


@pytest.fixture
def recorded_debugger_for_watch(request):
    """dotnet watch, the build and the app are real. The lock keeps two watchers out of one folder."""
    with FileLock(WORKSPACE / "watch.lock"):
        session = request.getfixturevalue("recorded_debugger")
        session.volatile_keys |= {"watcherProcessId", "appProcessId", "output"}
        yield session
        for each in session.data("list_sessions")["sessions"]:
            session.data("terminate_session", sessionId=each["sessionId"])
