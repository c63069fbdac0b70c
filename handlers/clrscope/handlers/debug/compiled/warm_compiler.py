"""Keeps the SDK's compiler server running between builds with probes, of which one follows each changed condition.

A server that a build starts is ended with that build, like all that our children leave behind.
"""

import subprocess
import threading

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.toolchain.children import Child, end_tree, log_exit
from clrscope.handlers.toolchain.csharp import find_sdk
from clrscope.handlers.toolchain.dotnet import EXECUTABLE
from clrscope.handlers.toolchain.processes import dotnet_variables


class WarmCompiler:
    def __init__(self, _: Services) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        """It ends by itself when it has been idle for long, and at once if the user's own is running. Blocks."""
        with self._lock, falling_back(OSError):
            if (self._process is None or self._process.poll() is not None) and (sdk := find_sdk()):
                dotnet, nowhere = sdk.parents[1] / EXECUTABLE, subprocess.DEVNULL
                command = [dotnet, sdk / "Roslyn" / "bincore" / "VBCSCompiler.dll"]
                self._process = Child(command, sdk, dotnet_variables(dotnet), stdout=nowhere, stderr=nowhere).start()
                threading.Thread(target=_await_exit, args=[self._process], daemon=True).start()

    def close(self) -> None:
        if self._process and self._process.poll() is None:
            end_tree(self._process.pid)


def _await_exit(process: subprocess.Popen[bytes]) -> None:
    log_exit(process.pid, process.wait())
