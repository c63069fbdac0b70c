"""Why a process is hung.

A cycle of waits is a deadlock. Any other wait may be passing, so in a live process it counts only if a second dump
still shows it.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.diagnostics.facts import Chain, Reading, Thread, Threads
from clrscope.handlers.diagnostics.reading import Subject, read
from clrscope.handlers.diagnostics.report import Edge, Evidence, Report, counted
from clrscope.handlers.diagnostics.snapshot import Snapshot
from clrscope.handlers.diagnostics.waiting import is_waiting
from clrscope.handlers.resolve.context import Context

_CYCLE_LINKS_TOLD = 4
_OLDEST_GENERATION = 2
_POLL_SECONDS = 0.05


class _Suspect(NamedTuple):
    text: str
    marks: frozenset[Hashable]
    """It has lasted if an earlier suspect shares one."""


def explain_hang(subject: Subject, seconds: float, context: Context) -> Report:
    started = time.monotonic()
    now = Snapshot(read(subject, "threads", Reading[Threads], context), context)
    paused, suspects, notes = now.paused_seconds, _suspects(now), []
    if isinstance(subject, Path):
        notes += ["A dump shows one moment, so a wait that is no deadlock may have been passing."] * bool(suspects)
    elif (suspects or now.facts.is_collecting) and not any(now.cycles()):
        marks = {mark for each in suspects for mark in each.marks}
        while time.monotonic() - started < seconds + paused:
            context.monitor.check()
            time.sleep(_POLL_SECONDS)
        earlier, now = now, Snapshot(read(subject, "threads", Reading[Threads], context), context)
        paused += now.paused_seconds
        suspects = [each for each in _suspects(now, earlier) if each.marks & marks]
        notes += [f"It was the same in two dumps, at least {seconds:g} s apart."] * bool(suspects)
    cycles = list(now.cycles())
    findings = [*(_deadlock(now, each) for each in cycles), *dict.fromkeys(each.text for each in suspects)]
    evidence = [Evidence("Also:", "findings", findings[1:]), *now.evidence()]
    if now.facts.is_collecting:
        notes.append("It was caught in a garbage collection, so some awaits and names may be missing.")
    if now.facts.unlisted_chains:
        notes.append(f"{counted(now.facts.unlisted_chains, 'rarer await chain')} were not read.")
    nothing = "Nothing stands out: no deadlock, no starved pool, and no thread or await that is plainly stuck."
    edges = [edge for cycle in cycles for edge in _edges(now, cycle)]
    return Report(next(iter(findings), nothing), bool(findings), evidence, notes + now.code.notes(), paused, edges)


def _deadlock(now: Snapshot, cycle: list[Thread]) -> str:
    links = [
        f"{now.thread_text(thread)} waits at {now.code.site(thread.stack)} for {now.target_text(thread)}"
        + f", which thread {thread.wait.holder} holds" * (thread.wait.kind == "lock")
        for thread in cycle[:_CYCLE_LINKS_TOLD]
        if thread.wait
    ]
    rest = f"; and so on through {len(cycle)} threads" * (len(cycle) > _CYCLE_LINKS_TOLD)
    return f"Deadlock: {'; '.join(links)}{rest}."


def _edges(now: Snapshot, cycle: list[Thread]) -> Iterator[Edge]:
    for thread, holder in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
        waiter, other = (f"{now.thread_text(each)} at {now.code.site(each.stack)}" for each in (thread, holder))
        if thread.wait and thread.wait.kind == "lock":
            yield Edge(waiter, "waits for", now.target_text(thread))
            yield Edge(now.target_text(thread), "held by", other)
        else:
            yield Edge(waiter, "waits for", other)


def _suspects(now: Snapshot, earlier: Snapshot | None = None) -> list[_Suspect]:
    """The likeliest cause first."""
    locked = {thread.id for cycle in now.cycles() for thread in cycle}
    free = [each for each in now.facts.threads if each.id not in locked]
    awaits = (_stuck_await(now, earlier, each) for each in now.facts.chains if _may_never_end(now, each))
    return [*_starved_pool(now), *_held_locks(now, free), *_blocked(now, free), *awaits, *_spinning(now, free)]


def _grouped(threads: list[Thread], key: Callable[[Thread], Hashable]) -> list[list[Thread]]:
    groups: dict[Hashable, list[Thread]] = defaultdict(list)
    for each in threads:
        groups[key(each)].append(each)
    return sorted(groups.values(), key=len, reverse=True)


def _starved_pool(now: Snapshot) -> Iterator[_Suspect]:
    busy = [each for each in now.workers if not now.is_idle(each)]
    blocked = [each for each in busy if each.wait or is_waiting(now.code.raw_name(each.stack[0]))]
    if now.facts.queued_work and 2 * len(blocked) > len(now.workers):
        most = _grouped(blocked, lambda each: now.code.site(each.stack))[0]
        wait = most[0].wait
        how = " on a task (sync over async)" if wait and wait.kind == "task" else ""
        yield _Suspect(
            f"The thread pool is starved: {counted(now.facts.queued_work, 'work item')} queued while {len(most)} of "
            f"its {counted(len(now.workers), 'worker')} block{how} at {now.code.site(most[0].stack)}.",
            frozenset(["starved"]),
        )


def _held_locks(now: Snapshot, threads: list[Thread]) -> Iterator[_Suspect]:
    def is_locked_out(thread: Thread) -> bool:
        wait = thread.wait
        if wait and wait.kind == "semaphore":
            return now.facts.objects[wait.target].is_bounded
        return bool(wait and wait.kind == "lock")

    for waiters in _grouped(list(filter(is_locked_out, threads)), lambda each: each.wait):
        first, holder = waiters[0], now.holder_of(waiters[0])
        assert first.wait
        if holder:
            cause = f"which {now.thread_text(holder)} holds at {now.code.site(holder.stack)}"
        elif first.wait.holder is not None:
            cause = "which a thread that has ended never released"
        else:
            cause = "which has no free slot" if first.wait.kind == "semaphore" else "which readers hold"
        verb = "waits" if len(waiters) == 1 else "wait"
        text = f"{now.thread_text(*waiters)} {verb} at {now.code.site(first.stack)} for {now.target_text(first)}"
        holding = holder and (holder.id, now.code.identity(holder.stack))
        marks = frozenset((each.id, now.code.identity(each.stack), holding) for each in waiters)
        yield _Suspect(f"Blocked: {text}, {cause}.", marks)


def _blocked(now: Snapshot, threads: list[Thread]) -> Iterator[_Suspect]:
    blocking = [each for each in threads if _blocks_on_task(now, each)]
    for group in _grouped(blocking, lambda each: now.code.site(each.stack)):
        site, chain = now.code.site(group[0].stack), now.chain_of(group[0])
        verb = "blocks" if len(group) == 1 else "block"
        text = f"Sync over async: {now.thread_text(*group)} {verb} on a task at {site}"
        if chain and chain.frames:
            text += f", while {now.code.site(chain.frames)} awaits {now.awaited_text(chain)}"
        if chain and chain.kind == "finished":
            text += ". If it must resume on the blocked thread's SynchronizationContext, this is a deadlock"
        yield _Suspect(f"{text}.", frozenset([("blocks", now.code.user_place(group[0].stack) and site)]))


def _blocks_on_task(now: Snapshot, thread: Thread) -> bool:
    """Not a host's Run, nor the outermost method of a thread of its own: those wait for a program's whole life."""
    if not thread.wait or thread.wait.kind != "task" or now.is_in(thread, "HostingAbstractionsHostExtensions.Run"):
        return False
    chain = now.chain_of(thread)
    if chain and any(".WaitForShutdownAsync" in now.code.place(each).name for each in chain.frames):
        return False
    own = sum(now.code.place(each).is_user for each in thread.stack)
    return own > 1 or (own == 1 and (thread in now.workers or bool(chain and chain.kind == "finished")))


def _may_never_end(now: Snapshot, chain: Chain) -> bool:
    """Timers, sockets, channels and the signals inside libraries are what an idle program awaits."""
    code = now.code
    if not code.user_place(chain.frames):
        return False
    is_direct = code.place(chain.frames[0]).is_user
    if chain.kind == "source":
        steps = now.facts.objects[chain.source].steps
        return (
            not steps or code.is_user_link(code.holder(steps[-3:])) or (is_direct and steps[-1].link.kind == "element")
        )
    if chain.kind == "semaphore":
        return is_direct or now.facts.objects[chain.source].is_bounded
    if chain.kind == "forever":  # In Main, it keeps a program alive.
        return "<Main>" not in code.raw_name(chain.frames[0])
    return chain.kind in ("finished", "unstarted", "ring") or (chain.kind == "sourceless" and is_direct)


def _stuck_await(now: Snapshot, earlier: Snapshot | None, chain: Chain) -> _Suspect:
    """An await is the same if its task has the same address, or has been moved to an older generation."""
    place = (chain.kind, now.code.identity(chain.frames))
    ages = range(chain.generation + (chain.generation >= _OLDEST_GENERATION)) if earlier else [chain.generation]
    marks = frozenset([*((place, "at", each) for each in chain.ends), *((place, "aged", each) for each in ages)])
    calls = f" ({counted(chain.count, 'call')})" * (chain.count > 1)
    return _Suspect(f"Stuck await: {now.code.site(chain.frames)} awaits {now.awaited_text(chain)}{calls}.", marks)


def _spinning(now: Snapshot, threads: list[Thread]) -> Iterator[_Suspect]:
    for thread in threads:
        if thread.is_in_managed_code and (place := now.code.user_place(thread.stack)):
            text = f"Not blocked but busy: {now.thread_text(thread)} is running in {place}. question=cpu says more."
            yield _Suspect(text, frozenset([("runs", thread.id, place.name)]))
