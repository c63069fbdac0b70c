"""The one way to start a child process: never through a shell, logged, and ended with its descendants.

No child outlives the server. Where the server gets no chance to end it, `guardian.py` does.
"""

import asyncio
import json
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar

from clrscope.handlers.base import log
from clrscope.handlers.toolchain import guardian
from clrscope.handlers.toolchain.guardian import end_group as end_group
from clrscope.handlers.toolchain.guardian import end_tree as end_tree

Stream = int | IO[bytes] | None
Pipes = TypeVar("Pipes", bound=asyncio.SubprocessProtocol)

# A group of its own, or on Windows a hidden console of its own, whose code page it may change.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART: dict[str, Any] = {"start_new_session": True}
_telling = threading.Lock()


@dataclass(frozen=True)
class Child:
    """Starting one raises OSError if the program cannot run. Call `log_exit` when it has ended."""

    command: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str] | None = None
    stdin: Stream = subprocess.DEVNULL
    stdout: Stream = subprocess.PIPE
    stderr: Stream = None
    ends_by_itself: bool = False
    """It has work to finish once the server has gone, as a debugger must detach, so it is killed only if it stays."""

    def start(self) -> subprocess.Popen[bytes]:
        process: subprocess.Popen[bytes] = subprocess.Popen(self.command, **self._options())
        self._note_start(process.pid)
        return process

    async def start_on_loop(self, pipes: Callable[[], Pipes]) -> tuple[asyncio.SubprocessTransport, Pipes]:
        started = await asyncio.get_running_loop().subprocess_exec(pipes, *self.command, **self._options())
        if started[0].get_returncode() is None:
            self._note_start(started[0].get_pid())
        return started

    def _options(self) -> dict[str, Any]:
        streams = {"stdin": self.stdin, "stdout": self.stdout, "stderr": self.stderr}
        return {"cwd": self.cwd, "env": self.env, **streams, **_APART}

    def _note_start(self, pid: int) -> None:
        _tell_guardian("endsByItself" if self.ends_by_itself else "started", pid)
        log.children.info("%d started in %s: %s", pid, self.cwd or ".", [str(each) for each in self.command])


def log_exit(pid: int, exit_code: int | None) -> None:
    """Also ends what the child left behind."""
    end_group(pid)
    _tell_guardian("ended", pid)
    log.children.info("%d ended with %s", pid, exit_code)


def remove_after_server(folder: Path) -> None:
    _tell_guardian("folder", str(folder))


def _tell_guardian(kind: str, subject: int | str) -> None:
    with _telling, log.falling_back(OSError):
        orders = _guardian().stdin
        assert orders
        orders.write(json.dumps([kind, subject]).encode("ascii") + b"\n")


@cache
def _guardian() -> subprocess.Popen[bytes]:
    # -P keeps the script's neighbours off the import path. It holds none of the client's pipes, nor any folder.
    command, nowhere = [sys.executable, "-P", guardian.__file__], subprocess.DEVNULL
    root = Path(sys.executable).anchor
    return subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, cwd=root, **_APART)
