"""The two tiers of debugging tests: live on the real adapter, and replayed from its recordings."""

import os
import shutil

import pytest
from filelock import FileLock

from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.support.builds import WORKSPACE, built_dll
from tests.support.client import connect
from tests.support.dap_tape import recorded_text, stand_in
from tests.support.dotnet import runtime_folder
from tests.support.examples import spec
from tests.support.golden import GOLDEN
from tests.support.till import PATIENT, ticking

_NO_ADAPTER = "netcoredbg was not found; run `clrscope setup` or set CLRSCOPE_NETCOREDBG"


def pytest_terminal_summary(terminalreporter):
    if count := sum(_NO_ADAPTER in str(each.longrepr) for each in terminalreporter.stats.get("skipped", ())):
        terminalreporter.write_line(f"{count} live debugger tests were skipped: {_NO_ADAPTER}", yellow=True)


def pytest_addoption(parser):
    parser.addoption("--record-debugger", action="store_true", help="record golden/dap/ again, and its examples")


def _example_name(item):
    """`launch.2` for that golden test. A test that is parametrized by a tool's name gets its first example."""
    texts = [value for value in getattr(getattr(item, "callspec", None), "params", {}).values() if type(value) is str]
    named = [text if "." in text else f"{text}.1" for text in texts if text.partition(".")[0] in spec().tools]
    return next(iter(named), None)


def _is_recorded(item):
    if getattr(item, "originalname", None) != "test_example" or not (name := _example_name(item)):
        return False
    tool, _, number = name.partition(".")
    return (spec().tools[tool].examples[int(number) - 1].needs or "").startswith("recorded_debugger")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--record-debugger"):
        config.option.update_golden = True
        items[:] = filter(_is_recorded, items)
    for item in items:
        # In about one launch of 400, a call into the program waits for a lock that a suspended thread holds.
        if "netcoredbg" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def netcoredbg():
    """The real adapter. Without one the test is skipped, or fails under CLRSCOPE_REQUIRE_DEBUGGER=1."""
    if found := find_netcoredbg():
        return found
    return (pytest.fail if os.environ.get("CLRSCOPE_REQUIRE_DEBUGGER") == "1" else pytest.skip)(_NO_ADAPTER)


@pytest.fixture(scope="session")
def till():
    return built_dll("Till")


@pytest.fixture(scope="session")
def live_server(netcoredbg, isolated_environment):
    WORKSPACE.mkdir(parents=True, exist_ok=True)
    with connect(cwd=WORKSPACE) as session:
        yield session


@pytest.fixture
def debugger(live_server):
    """A server on the real adapter, whose sessions and breakpoints are gone after the test."""
    yield live_server
    for session in live_server.data("list_sessions")["sessions"]:
        live_server.data("terminate_session", sessionId=session["sessionId"])
    for pending in live_server.data("list_breakpoints")["breakpoints"]:
        live_server.data("remove_breakpoint", id=pending["id"])


@pytest.fixture
def launch(debugger, till):
    """Runs a scene of Till with these breakpoints until it stops or exits."""

    def run(scene, *breakpoints, program=till, **options):
        arguments = {"args": [scene], "breakpoints": breakpoints, "timeoutMs": PATIENT, **options}
        return debugger.data("launch", program=program, **arguments)

    return run


@pytest.fixture
def recorded_debugger(request, tmp_path):
    """For a spec example: a fresh server whose adapter replays that example's conversation, or records it."""
    tape = GOLDEN / "dap" / f"{_example_name(request.node)}.jsonl"
    is_recording = request.config.getoption("--record-debugger")
    assert is_recording or tape.is_file(), f"{tape} is missing; run pytest --record-debugger"
    mode = {"adapter": request.getfixturevalue("netcoredbg")} if is_recording else {"tape": tape}
    paths = {"<workspace>": WORKSPACE, "<runtime>": runtime_folder(), "<cache>": cache_folder()}
    with connect(cwd=WORKSPACE, env=stand_in(tmp_path, paths, **mode)) as session:
        session.volatile_keys |= {"processId", "threadId"}
        yield session
    if is_recording:
        tape.parent.mkdir(exist_ok=True)
        tape.write_text(recorded_text(tmp_path), encoding="utf-8", newline="\n")


@pytest.fixture
def recorded_debugger_and_ticker(request, till):
    """Also runs Till under the name Ticker. The lock keeps that name unique on the machine."""
    folder = WORKSPACE / "Ticker"
    with FileLock(cache_folder() / "ticker.lock"):
        folder.mkdir(exist_ok=True)
        for suffix in (".dll", ".pdb", ".runtimeconfig.json"):
            shutil.copy(till.with_suffix(suffix), folder / f"{'Till' if suffix == '.pdb' else 'Ticker'}{suffix}")
        with ticking(folder / "Ticker.dll", os.environ):
            yield request.getfixturevalue("recorded_debugger")
