"""The one way to start a child process: never through a shell, logged, and ended with its descendants."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

import psutil

from clrscope.handlers.base import log

Stream = int | IO[bytes] | None
Pipes = TypeVar("Pipes", bound=asyncio.SubprocessProtocol)


@dataclass(frozen=True)
class Child:
    """Starting one raises OSError if the program cannot run."""

    command: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str] | None = None
    stdin: Stream = subprocess.DEVNULL
    stdout: Stream = subprocess.PIPE
    stderr: Stream = None
    has_own_group: bool = False
    """Its descendants inherit the group, which `end_group` ends even after the child has gone."""

    def start(self) -> subprocess.Popen[bytes]:
        process: subprocess.Popen[bytes] = subprocess.Popen(self.command, **self._options())
        self._log(process.pid)
        return process

    async def start_on_loop(self, pipes: Callable[[], Pipes]) -> tuple[asyncio.SubprocessTransport, Pipes]:
        started = await asyncio.get_running_loop().subprocess_exec(pipes, *self.command, **self._options())
        self._log(started[0].get_pid())
        return started

    def _options(self) -> dict[str, Any]:
        streams = {"stdin": self.stdin, "stdout": self.stdout, "stderr": self.stderr}
        return {"cwd": self.cwd, "env": self.env, "start_new_session": self.has_own_group, **streams}

    def _log(self, pid: int) -> None:
        log.children.info("%d started in %s: %s", pid, self.cwd or ".", [str(each) for each in self.command])


def log_exit(pid: int, exit_code: int | None) -> None:
    log.children.info("%d ended with %s", pid, exit_code)


def end_group(pid: int) -> None:
    """Kills what is left of the group of a child with `has_own_group`."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def end_tree(pid: int) -> None:
    """Kills a process that we started, and its descendants."""
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                process.kill()
