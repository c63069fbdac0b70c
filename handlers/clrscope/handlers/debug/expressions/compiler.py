"""The process that keeps the SDK's C# compiler warm. Its source is in `roslyn/`."""

import asyncio
import base64
import contextlib
import json
import subprocess
import threading
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.stops.bridge import ObstacleError, require_sdk_for_expressions
from clrscope.handlers.toolchain.children import Child, end_tree, log_exit
from clrscope.handlers.toolchain.csharp import Compilation, compiled, major_of
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, version_folders
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

_SOURCES = Path(__file__).parent / "roslyn"
_ROSLYN = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")
_REFERENCES = (
    "System.Collections",
    "System.Collections.Immutable",
    "System.Console",
    "System.Linq",
    "System.Memory",
    "System.Private.CoreLib",
    "System.Reflection.Metadata",
    "System.Runtime",
    "System.Security.Cryptography",
    "System.Text.Encoding.Extensions",
    "System.Text.Json",
    "System.Text.RegularExpressions",
    "System.Threading",
)
_SECONDS = 60


class Input(NamedTuple):
    name: str
    is_reference: bool


class Compiled(NamedTuple):
    image: bytes
    inputs: list[Input]
    has_calls: bool
    stands_for: str | None
    """The expression's type, if its result had to be another: an array for a span, a long for a nint."""


class CompileError(ToolError):
    def __init__(self, reply: dict[str, Any]) -> None:
        code = ErrorCode.UNSUPPORTED_EXPRESSION if reply["isSyntax"] else ErrorCode.EVALUATION_FAILED
        super().__init__(code, " ".join(reply["errors"]))
        self.unknown_name: str | None = reply["unknownName"]


class Compiler:
    def __init__(self, services: Services) -> None:
        self._programs = services.get(Programs)
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    async def compile(self, request: dict[str, Any]) -> Compiled:
        """Takes a `Request` of roslyn/Program.cs. Raises CompileError or ObstacleError."""
        reply = await asyncio.to_thread(self._exchange, request)
        if reply["errors"]:
            raise CompileError(reply)
        inputs = [Input(each["name"], each["isReference"]) for each in reply["inputs"]]
        return Compiled(base64.b64decode(reply["image"] or ""), inputs, reply["hasCalls"], reply["standsFor"])

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        with self._turn:
            process = self._running()
            limit = threading.Timer(_SECONDS, end_tree, [process.pid])
            limit.daemon = True
            limit.start()
            try:
                with contextlib.suppress(OSError, ValueError):
                    requests = cast(IO[bytes], process.stdin)
                    requests.write(json.dumps(request).encode("ascii") + b"\n")
                    requests.flush()
                    return cast(dict[str, Any], json.loads(cast(IO[bytes], process.stdout).readline()))
            finally:
                limit.cancel()
            self.close()
            raise ObstacleError(f"the C# compiler crashed, or took over {_SECONDS} s.", "Try a simpler expression.")

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is None:
            return self._process
        sdk = require_sdk_for_expressions()
        root, roslyn = sdk.parents[1], sdk / "Roslyn" / "bincore"
        runtimes = version_folders(root / "shared" / "Microsoft.NETCore.App")
        runtime = next((each for each in runtimes if major_of(each) == major_of(sdk)), runtimes[0])
        libraries = [roslyn / name for name in _ROSLYN]
        compilation = Compilation("ClrScope.Compiler", "exe", _SOURCES, runtime, _REFERENCES, libraries)
        host = compiled(compilation, self._programs, Monitor())
        # The compiler's own settings suit one large build: a heap for each core, and no quick first compilation.
        env = dotnet_variables(root / EXECUTABLE) | {"DOTNET_gcServer": "0", "DOTNET_TieredCompilation": "1"}
        env |= {"DOTNET_gcConcurrent": "0", "DOTNET_TieredPGO": "0", "DOTNET_STARTUP_HOOKS": ""}
        config = roslyn / "csc.runtimeconfig.json"
        command = [root / EXECUTABLE, "exec", "--runtimeconfig", config, host, roslyn]
        self._process = Child([str(each) for each in command], env=env, stdin=subprocess.PIPE).start()
        return self._process

    def close(self) -> None:
        if process := self._process:
            self._process = None
            if process.poll() is None:
                end_tree(process.pid)
            with contextlib.suppress(OSError), process:
                log_exit(process.pid, process.wait())
