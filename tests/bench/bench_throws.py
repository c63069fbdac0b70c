"""A program that throws and catches all the time. It takes minutes, so both sides run at once, and only once."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.dap_tape import read_frame, write_frame
from tests.support.raw_server import RawServer
from tests.support.till import PATIENT

_THROWS = 10_000


def _flood():
    """Its Main is async, so clrscope looks at throws: the slowest case."""
    with RawServer() as server:
        seconds, report = server.timed("launch", program=built_dll("Relay"), args=["flood", str(_THROWS)])
        while report["state"] == "running":
            more, report = server.timed("status", timeoutMs=PATIENT)
            seconds += more
    assert (report["state"], report["output"]) == ("exited", f"caught {_THROWS}")
    return seconds


def _plain_flood(adapter):
    """netcoredbg's own launch, with no exception filter."""
    launch = {"program": str(built_dll("Relay")), "args": ["flood", str(_THROWS)]}
    requests = {"initialize": {"adapterID": "coreclr"}, "launch": launch, "configurationDone": {}}
    started = time.perf_counter()
    with subprocess.Popen([adapter, "--interpreter=vscode"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number, (command, arguments) in enumerate(requests.items(), 1):
            request = {"seq": number, "type": "request", "command": command, "arguments": arguments}
            write_frame(process.stdin, json.dumps(request).encode())
        while (message := json.loads(read_frame(process.stdout))).get("event") != "exited":
            assert message.get("success", True), message
        assert message["body"]["exitCode"] == 0
        return time.perf_counter() - started


def measure(options):
    if (adapter := find_netcoredbg()) is None:
        print("The throws suite is skipped: netcoredbg was not found.", file=sys.stderr)
        return
    built_dll("Relay")
    with ThreadPoolExecutor() as pool:
        plain, ours = pool.submit(_plain_flood, adapter), pool.submit(_flood)
    yield Row(f"{_THROWS:,} caught exceptions, netcoredbg's own launch", plain.result(), "s")
    yield Row(f"{_THROWS:,} caught exceptions", ours.result(), "s")
    yield Row(f"{_THROWS:,} caught exceptions, ratio", ours.result() / plain.result(), "x", 2)
