"""A bare JSON-RPC client, for timing any MCP server and for sending what a real client would not."""

import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

CLRSCOPE = (sys.executable, "-m", "clrscope")


class RawServer:
    """A fresh server process that has finished its handshake."""

    def __init__(self, command=CLRSCOPE, cwd=None, protocol="2025-11-25"):
        started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd)
        self._ids = itertools.count(1)
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": protocol, "capabilities": {}, "clientInfo": client})
        self.startup_seconds = time.perf_counter() - started
        self.send({"method": "notifications/initialized"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}, default=os.fspath).encode() + b"\n")
        self.process.stdin.flush()

    def start(self, method, params):
        number = next(self._ids)
        self.send({"id": number, "method": method, "params": params})
        return number

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, params):
        number = self.start(method, params)
        while (reply := self.receive()).get("id") != number:
            pass
        return reply["result"]

    def envelope(self, tool, /, **arguments):
        return json.loads(self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"])

    def timed(self, tool, /, **arguments):
        """The seconds that a successful call took, and its data."""
        started = time.perf_counter()
        envelope = self.envelope(tool, **arguments)
        assert "data" in envelope, envelope
        return time.perf_counter() - started, envelope["data"]

    def peak_mib(self):
        status = Path(f"/proc/{self.process.pid}/status")
        if status.exists():
            return next(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line) / 1024
        memory = psutil.Process(self.process.pid).memory_info()
        return getattr(memory, "peak_wset", memory.rss) / 2**20
