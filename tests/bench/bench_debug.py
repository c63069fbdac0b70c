"""What clrscope adds to netcoredbg: its calls against the same requests from a bare client, with its own launch."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.dap_tape import read_frame, read_runs, recorded_text, stand_in, write_frame
from tests.support.raw_server import RawServer
from tests.support.till import PATIENT, at

_LIMIT = 1.5


def _through_clrscope(server):
    arguments = {"program": built_dll("Till"), "breakpoints": [at("add")], "timeoutMs": PATIENT}
    launch, first = server.timed("launch", **arguments)
    step, second = server.timed("step_over", timeoutMs=PATIENT)
    assert (first["reason"], second["changed"]) == ("breakpoint", ["total"])
    server.timed("terminate")
    return launch, step


def _requests(adapter):
    with tempfile.TemporaryDirectory() as folder:
        variables = stand_in(Path(folder), {}, adapter=adapter)
        with (
            mock.patch.dict(os.environ, {name: str(value) for name, value in variables.items()}),
            RawServer() as server,
        ):
            _through_clrscope(server)
        sent = [each for each in read_runs(recorded_text(Path(folder)))[0] if each["type"] == "request"]
    launch = {"command": "launch", "arguments": {"program": str(built_dll("Till"))}}
    return [each | launch if each["command"] == "attach" else each for each in sent]


def _straight(adapter, requests):
    marks, thread = [time.perf_counter()], None
    with subprocess.Popen([adapter, "--interpreter=vscode"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for request in requests:
            command, arguments = request["command"], request["arguments"]
            if command == "next":
                marks.append(time.perf_counter())
            arguments = {**arguments, "threadId": thread} if "threadId" in arguments else arguments
            write_frame(process.stdin, json.dumps({**request, "arguments": arguments}).encode())
            awaited = {"response", "stopped"} if command in ("configurationDone", "next") else {"response"}
            while awaited:
                message = json.loads(read_frame(process.stdout))
                # A value's type is read from the refusal of an expression.
                assert message.get("success", True) or command == "evaluate", message
                awaited.discard(message.get("event", "response"))
                thread = message["body"]["threadId"] if message.get("event") == "stopped" else thread
        marks.append(time.perf_counter())
    return marks[1] - marks[0], marks[2] - marks[1]


def measure(options):
    adapter = find_netcoredbg()
    if adapter is None:
        if os.environ.get("CLRSCOPE_REQUIRE_DEBUGGER") == "1":
            raise SystemExit("netcoredbg was not found")
        print("The debug suite is skipped: netcoredbg was not found.", file=sys.stderr)
        return
    requests = _requests(adapter)
    first, later, straight = [], [], []
    for _ in range(options.runs):
        with RawServer() as server:
            first.append(_through_clrscope(server))
            later.append(_through_clrscope(server))
        straight.append(_straight(adapter, requests))

    def median(samples, index):
        return statistics.median(each[index] for each in samples)

    for index, name in enumerate(("Launch to first stop report", "Step with its report")):
        yield Row(f"{name}, same requests straight to netcoredbg", median(straight, index) * 1000, "ms")
        yield Row(name, median(later, index) * 1000, "ms")
        yield Row(f"{name}, ratio", median(later, index) / median(straight, index), "x", _LIMIT)
        yield Row(f"{name}, ratio in a server's first session", median(first, index) / median(straight, index), "x")
