"""A process that cleans up after the server, however the server ends: its input ends only when the server has.

Each line is a JSON array of a kind and what it is about. `children.py` writes them.
"""

import contextlib
import json
import os
import shutil
import signal
import sys
from collections.abc import Iterable

_GRACE_SECONDS = 5


def end_group(pid: int) -> None:
    """Kills what is left of a child's group, which its descendants inherit, even after the child has gone."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def end_tree(pid: int) -> None:
    """Kills a process that we started, and its descendants."""
    import psutil  # Late, so that the guardian is small while it waits.

    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                process.kill()


def _end_after_grace(pids: Iterable[int]) -> None:
    import psutil

    waiting = []
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            waiting.append(psutil.Process(pid))
    for process in psutil.wait_procs(waiting, _GRACE_SECONDS)[1]:
        end_tree(process.pid)


def _guard() -> None:
    is_given_time: dict[int, bool] = {}
    folders: list[str] = []
    for kind, subject in map(json.loads, sys.stdin.buffer):
        if kind == "folder":
            folders.append(subject)
        elif kind == "ended":
            is_given_time.pop(subject, None)
        else:
            is_given_time[subject] = kind == "endsByItself"
    for pid in (pid for pid, has_time in is_given_time.items() if not has_time):
        end_tree(pid)
        end_group(pid)
    if slow := [pid for pid, has_time in is_given_time.items() if has_time]:
        _end_after_grace(slow)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _guard()
