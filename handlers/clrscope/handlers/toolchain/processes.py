"""Runs programs to their end, always with a time limit."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.turns import WorkTurns
from clrscope.handlers.toolchain.children import Child, end_tree, log_exit

MAX_CHILDREN_OF_A_KIND = min(max(os.cpu_count() or 1, 2), 4)
_POLL_SECONDS = 0.05
_MAX_OUTPUT_BYTES = 32 * 2**20


class Finished(NamedTuple):
    exit_code: int | None
    """None if it ran out of time and was ended."""
    stdout: str
    stderr: str


def dotnet_variables(dotnet: Path) -> dict[str, str]:
    """The environment for running this `dotnet` quietly, in English, and with no servers left behind."""
    return {
        **os.environ,
        "DOTNET_ROOT": str(dotnet.parent),
        "PATH": os.pathsep.join([str(dotnet.parent), os.environ.get("PATH", "")]),
        "DOTNET_NOLOGO": "1",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_UI_LANGUAGE": "en",
        "MSBUILDDISABLENODEREUSE": "1",
    }


class Programs:
    """Runs programs to their end. Any that are still running when the server stops are ended."""

    def __init__(self, _: Services) -> None:
        self._running: set[int] = set()
        self._turns = WorkTurns(MAX_CHILDREN_OF_A_KIND)

    def run(
        self,
        command: Sequence[str | Path],
        *,
        seconds: float,
        monitor: Monitor,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Finished:
        """Blocks. The time limit starts with the program. Raises OSError if it cannot start."""
        with (
            # By kind, such as `dotnet build`, so that an evaluation does not wait for long builds.
            self._turns.taken(tuple(command[:2]), monitor.check),
            # Files instead of pipes: a grandchild that keeps a pipe open would hold up the read.
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            child = Child(command, cwd, env, stdout=stdout, stderr=stderr).start()
            self._running.add(child.pid)
            deadline = time.monotonic() + seconds
            try:
                while child.returncode is None and time.monotonic() < deadline:
                    monitor.check()
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        child.wait(_POLL_SECONDS)
                return Finished(child.returncode, _text(stdout), _text(stderr))
            finally:
                if child.returncode is None:
                    end_tree(child.pid)
                    child.wait()
                log_exit(child.pid, child.returncode)
                self._running.discard(child.pid)

    def close(self) -> None:
        for pid in list(self._running):
            end_tree(pid)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MAX_OUTPUT_BYTES).decode("utf-8", "replace")
