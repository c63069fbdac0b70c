"""The threads and pending awaits of one dump, and how to word them."""

from collections import defaultdict
from collections.abc import Iterator

from clrscope.handlers.diagnostics.code import Code, short_type
from clrscope.handlers.diagnostics.facts import Chain, Reading, Thread, Threads
from clrscope.handlers.diagnostics.report import Evidence, counted, one_line
from clrscope.handlers.resolve.context import Context

_IDS_SHOWN = 4
_HOUSEKEEPING = ("System.Threading.", "System.GC.")
_AWAITED = {
    "finished": "a task that has finished, but it has not been resumed",
    "delay": "a timer",
    "cancellation": "a cancellation",
    "forever": "an endless Task.Delay",
    "running": "a task that is running",
    "queued": "a task that no thread has begun",
    "unstarted": "a task that was never started",
    "sourceless": "a task that no TaskCompletionSource is left to complete",
    "ring": "itself, through a ring of awaits",
}


class Snapshot:
    def __init__(self, reading: Reading[Threads], context: Context) -> None:
        self.facts = reading.facts
        self.paused_seconds = reading.paused_seconds
        self.code = Code(reading, context)
        self.threads = {each.id: each for each in self.facts.threads}
        self.workers = [each for each in self.facts.threads if self.is_in(each, "WorkerThread.WorkerThreadStart")]
        for thread in self.facts.threads:
            self.code.correct_lock_statement(thread.stack)
        self._chains = {end: chain for chain in self.facts.chains for end in chain.ends}

    def is_in(self, thread: Thread, method: str) -> bool:
        return any(self.code.raw_name(each).endswith(method) for each in thread.stack)

    def is_idle(self, worker: Thread) -> bool:
        return not self.is_in(worker, "ThreadPoolWorkQueue.Dispatch")

    def holder_of(self, thread: Thread) -> Thread | None:
        return self.threads.get(thread.wait.holder or 0) if thread.wait else None

    def chain_of(self, thread: Thread) -> Chain | None:
        return self._chains.get(thread.wait.target) if thread.wait and thread.wait.kind == "task" else None

    def cycles(self) -> Iterator[list[Thread]]:
        """Threads of which each waits for the next."""
        seen: set[int] = set()
        for start in self.facts.threads:
            path: list[Thread] = []
            thread: Thread | None = start
            while thread and thread.id not in seen:
                seen.add(thread.id)
                path.append(thread)
                thread = self.holder_of(thread)
            if thread in path:
                yield path[path.index(thread) :]

    def thread_text(self, *threads: Thread) -> str:
        names = {each.name for each in threads}
        name = f' "{one_line(only, 40)}"' if len(names) == 1 and (only := names.pop()) else ""
        ids = ", ".join(str(each.id) for each in threads[:_IDS_SHOWN]) + ", …" * (len(threads) > _IDS_SHOWN)
        return f"thread {ids}{name}" if len(threads) == 1 else f"{len(threads)} threads{name} ({ids})"

    def object_text(self, address: int) -> str:
        """By the field that holds it. Two that would read the same are numbered."""
        text = self._unnumbered(address)
        same = [each for each in self.facts.objects if self._unnumbered(each) == text]
        return text if len(same) == 1 else f"{text} #{same.index(address) + 1}"

    def _unnumbered(self, address: int) -> str:
        held = self.facts.objects[address]
        if not held.steps:
            return f"an unreachable {short_type(held.type.name)}"
        link = self.code.holder(held.steps)
        name = self.code.link_text(link).removeprefix("static ")
        is_direct = link is held.steps[-1].link and link.kind in ("static", "field")
        return name if is_direct else f"a {short_type(held.type.name)} in {name}"

    def target_text(self, thread: Thread) -> str:
        assert thread.wait
        if thread.wait.kind == "join":
            return f"the end of thread {thread.wait.holder}"
        if thread.wait.kind == "task":
            return "a task" + (f" that thread {thread.wait.holder} runs" if thread.wait.holder else "")
        return f"{thread.wait.kind} {self.object_text(thread.wait.target)}"

    def awaited_text(self, chain: Chain) -> str:
        if chain.kind == "semaphore":
            return f"semaphore {self.object_text(chain.source)}, which has no free slot"
        if chain.kind == "source" and self.facts.objects[chain.source].steps:
            return f"the task of {self.object_text(chain.source)}, which has not been completed"
        if "Sockets." in chain.type or "Channels." in chain.type:
            return "a socket" if "Sockets." in chain.type else "a channel"
        return _AWAITED.get("sourceless" if chain.kind == "source" else chain.kind) or f"a {short_type(chain.type)}"

    def evidence(self) -> list[Evidence]:
        return [self._stacks(), self._awaits(), self._pool()]

    def _state(self, thread: Thread) -> str:
        if not thread.wait:
            return ""
        if thread.wait.kind == "lock" and thread.wait.holder is not None:
            holder = self.holder_of(thread)
            return f", waiting for {self.target_text(thread)}, held by " + (
                self.thread_text(holder) if holder else "a thread that has ended"
            )
        if (chain := self.chain_of(thread)) and not thread.wait.holder:
            inner = f"{self.code.site(chain.frames)}, which awaits " if chain.frames else ""
            return f", blocked on {inner}{self.awaited_text(chain)}"
        return f", waiting for {self.target_text(thread)}"

    def _stacks(self) -> Evidence:
        holders = {each.wait.holder for each in self.facts.threads if each.wait}
        groups: dict[tuple[int, str], list[Thread]] = defaultdict(list)
        for thread in self.facts.threads:
            is_user = bool(self.code.user_place(thread.stack))
            is_runtimes = all(self.code.raw_name(each).startswith(_HOUSEKEEPING) for each in thread.stack)
            if thread.id in holders or not (is_runtimes or (thread in self.workers and self.is_idle(thread))):
                rank = 0 if thread.id in holders else 1 if thread.wait and is_user else 2 if is_user else 3
                text = "\n".join([f"{self._state(thread)}:", *self.code.stack_lines(thread.stack)])
                groups[rank, text].append(thread)
        ordered = sorted(groups.items(), key=lambda each: (each[0][0], -len(each[1])))
        entries = [self.thread_text(*threads) + text for (_, text), threads in ordered]
        return Evidence("Threads, innermost frame first:", "stacks", entries)

    def _awaits(self) -> Evidence:
        counts: dict[tuple[bool, str], int] = defaultdict(int)
        for chain in (each for each in self.facts.chains if each.frames):
            text = "\n".join([f"{self.awaited_text(chain)}:", *self.code.stack_lines(chain.frames)])
            counts[not self.code.user_place(chain.frames), text] += chain.count
        entries = [f"{counted(counts[key], 'chain')} awaiting {key[1]}" for key in sorted(counts, key=lambda k: k[0])]
        return Evidence("Pending awaits, innermost first:", "await chains", entries)

    def _pool(self) -> Evidence:
        idle = sum(map(self.is_idle, self.workers))
        text = f"Thread pool: {counted(len(self.workers), 'worker')}, {idle} idle, {self.facts.queued_work:,} queued."
        return Evidence("", "lines", [text])
