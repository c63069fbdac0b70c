"""The server's end of the worker: one request at a time, each with a time limit."""

import contextlib
import json
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any, cast

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.toolchain.children import Child, end_tree, log_exit

_POLL_SECONDS = 0.05


class WorkerStoppedError(Exception):
    """The worker is gone. The text completes the sentence "The decompiler ..."."""


class Worker:
    def __init__(self, engine: Path, runtime: Path) -> None:
        # -P keeps the working folder, which is the user's repository, off the import path.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(engine), str(runtime)]
        self._process = Child(command, stdin=subprocess.PIPE).start()
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_answers, daemon=True).start()

    def _read_answers(self) -> None:
        with cast(IO[bytes], self._process.stdout) as answers:
            for line in answers:
                self._answers.put(line)
        self._answers.put(b"")

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, request: dict[str, Any]) -> None:
        with contextlib.suppress(OSError, ValueError):  # `receive` reports a worker that has died.
            self._requests.write(json.dumps(request).encode("ascii") + b"\n")
            self._requests.flush()

    def receive(self, seconds: float, monitor: Monitor) -> dict[str, Any]:
        """Ends the worker unless it answers, since a late answer would be taken for the next request's."""
        try:
            return self._next_answer(seconds, monitor)
        except BaseException:
            self.end()
            raise

    def _next_answer(self, seconds: float, monitor: Monitor) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            monitor.check()
            with contextlib.suppress(queue.Empty):
                line = self._answers.get(timeout=_POLL_SECONDS)
                if not line.endswith(b"\n"):
                    self.end()
                    raise WorkerStoppedError(f"stopped unexpectedly, with exit code {self._process.returncode}")
                return cast(dict[str, Any], json.loads(line))
        raise WorkerStoppedError(f"did not finish within {seconds:g} seconds, and was stopped")

    def end(self) -> None:
        if self.is_running:
            end_tree(self._process.pid)
        log_exit(self._process.pid, self._process.wait())
        with contextlib.suppress(OSError):
            self._requests.close()
