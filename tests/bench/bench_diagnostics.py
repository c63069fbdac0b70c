"""What diagnose_process takes, and what its sampling costs the program."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import psutil

from tests.bench.rows import Row
from tests.support.clinic import patient, rounds_of
from tests.support.raw_server import RawServer

_MAX_RUNS = 3
_OBJECTS = 5_000_000
_WATCH_SECONDS = 1
_RATE_SECONDS = 3


def _hang(fault, start):
    with patient(fault) as process, RawServer() as server:
        seconds, answer = server.timed("diagnose_process", question="hang", processId=process.pid)
    assert answer["finding"].startswith(start), answer
    return seconds


def _memory():
    with patient("crowd", env={"CLINIC_VISITORS": str(_OBJECTS)}) as process, RawServer() as server:
        seconds, answer = server.timed(
            "diagnose_process", question="memory", processId=process.pid, seconds=_WATCH_SECONDS
        )
        assert any(line.startswith(f"Clinic.Visitor: {_OBJECTS:,} in") for line in answer["lines"]), answer
        return seconds - _WATCH_SECONDS, answer["pausedMs"] / 1000, server.peak_mib()


def _rate(process):
    started, before = time.perf_counter(), rounds_of(process)
    time.sleep(_RATE_SECONDS)
    return (rounds_of(process) - before) / (time.perf_counter() - started)


def _slowdown():
    """How much longer a round of a hot loop takes while it is sampled."""
    with patient("hot") as process, RawServer() as server, ThreadPoolExecutor() as pool:
        alone, threads = _rate(process), psutil.Process(process.pid).num_threads
        before = threads()
        reply = pool.submit(
            server.timed, "diagnose_process", question="cpu", processId=process.pid, seconds=_RATE_SECONDS + 1
        )
        while threads() <= before and not reply.done():  # The sampler is a thread.
            time.sleep(0.01)
        sampled = _rate(process)
        assert reply.result()[1]["standsOut"]
    return 100 * (alone / sampled - 1)


def measure(options):
    runs = range(min(options.runs, _MAX_RUNS))
    _hang("deadlock", "Deadlock")  # Builds the reader, once for each machine.
    yield Row("hang, a deadlock", median(_hang("deadlock", "Deadlock") for _ in runs), "s", 5)
    yield Row("hang, a stuck await, from two dumps", median(_hang("await", "Stuck await") for _ in runs), "s", 5)
    seconds, paused, peak = map(median, zip(*(_memory() for _ in runs), strict=True))
    yield Row(f"memory, {_OBJECTS:,} objects, beyond its watching time", seconds, "s", 30)
    yield Row("The program was paused for", paused, "s")
    yield Row("The server's peak memory", peak, "MiB", 400)
    yield Row("cpu slows a hot loop by", median(_slowdown() for _ in runs), "%", 10)
