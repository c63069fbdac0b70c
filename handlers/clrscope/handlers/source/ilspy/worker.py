"""The worker's main program: `worker ENGINE RUNTIME`. It answers each line of JSON on stdin with one on stdout."""

import json
import os
import queue
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any


def _load(engine: Path, runtime: Path) -> None:
    import pythonnet

    options = {
        "framework": {"name": runtime.parent.name, "version": runtime.name},
        # Without ICU, and without the collector's large first generation, which would triple the memory.
        "configProperties": {"System.Globalization.Invariant": True, "System.GC.Gen0Size": 16 * 2**20},
    }
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "worker.runtimeconfig.json")
        config.write_text(json.dumps({"runtimeOptions": options}), encoding="utf-8")
        pythonnet.load("coreclr", runtime_config=str(config), dotnet_root=str(runtime.parents[2]))
    import clr

    for assembly in ("System.Reflection.Metadata", "System.Collections.Immutable", str(engine)):
        clr.AddReference(assembly)


def _read_requests(requests: "queue.SimpleQueue[bytes]") -> None:
    """On its own thread, so that the worker ends with the server even in the middle of a request."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def _describe(error: BaseException) -> str:
    """A .NET exception's text goes on with its stack."""
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0].strip()}"[:500]


def main() -> None:
    # Whatever the runtime prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)

    def answer(**values: Any) -> None:
        print(json.dumps(values), file=answers, flush=True)

    try:
        _load(Path(sys.argv[1]), Path(sys.argv[2]))
        from clrscope.handlers.source.ilspy.engine import Engine
    except Exception as error:
        answer(error=_describe(error))
        return
    # Started late: on Windows, loading a native library waits for a read of stdin that is under way.
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    answer()
    engine = Engine()
    while True:
        request = json.loads(requests.get())
        try:
            answer(**engine.decompile(**request))
        except Exception as error:
            answer(error=_describe(error))


if __name__ == "__main__":
    main()
