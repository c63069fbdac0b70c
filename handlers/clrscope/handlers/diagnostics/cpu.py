"""Where a process spends its processor time."""

from collections import Counter, defaultdict

import psutil

from clrscope.handlers.diagnostics.code import Code, Place
from clrscope.handlers.diagnostics.facts import Reading, Sample, Samples, Stack
from clrscope.handlers.diagnostics.processes import DotnetProcess
from clrscope.handlers.diagnostics.profiles import write_profile
from clrscope.handlers.diagnostics.reading import read
from clrscope.handlers.diagnostics.report import Evidence, Report, counted, lost_events_note
from clrscope.handlers.diagnostics.waiting import is_waiting
from clrscope.handlers.resolve.context import Context

_BUSY_CORES = 0.1
_LEAST_BUSY_SECONDS = 0.05
_HOT_SHARE = 0.15
_NOTABLE_COLLECTING = 0.1
_LISTED_SHARE = 0.005
_SAMPLER_FRAMES = ("System.Threading.Thread.PollGC", "System.Threading.Thread.<PollGC>")
"""Where the sampler stops a running thread."""


def explain_cpu(process: DotnetProcess, seconds: float, context: Context) -> Report:
    reading = read(process, "samples", Reading[Samples], context, seconds)
    facts, code = reading.facts, Code(reading, context)
    times = processor_times(facts, code)
    profile = _Profile(times, code)
    usage = f"{facts.used / facts.seconds:.0%} of a core for {facts.seconds:.1f} s"
    finding, stands_out = _finding(profile, facts, usage)
    if (collecting := facts.collecting / facts.seconds) >= _NOTABLE_COLLECTING:
        finding += f" Garbage collection held it for {collecting:.0%} of that time, so look at what it allocates."
    summary = (
        f"The process used {facts.used:.2f} s of processor time. The shares are of the {profile.total:.2f} s in "
        f"managed stacks; the rest is the collector, JIT and sampler. {counted(facts.threads, 'thread')} sampled."
    )
    evidence = [Evidence("", "lines", [summary]), *profile.evidence()]
    notes = lost_events_note(facts.lost_events) + code.notes()
    report = Report(finding, stands_out, evidence, notes, reading.paused_seconds)
    if times:
        named: Counter[tuple[str, ...]] = Counter()
        for stack, time in times.items():
            named[tuple(code.place(each).name for each in reversed(stack))] += round(time * 1e6)
        own = {code.place(each).name for stack in times for each in stack if code.place(each).is_user}
        report.speedscope, report.flame_graph = write_profile(process, named, own)
    return report


def processor_times(facts: Samples, code: Code) -> dict[Stack, float]:
    """Shares out the time that the system charged to each thread among the samples in which it may have run.

    The runtime flags a sample as managed if the thread was surely running, but .NET 10.0.0 flags none.
    """
    stacks = [_without_sampler(each, code) for each in facts.stacks]
    times: dict[Stack, float] = defaultdict(float)

    def share_out(seconds: float, samples: list[Sample]) -> None:
        count = sum(each.count for each in samples)
        for each in samples if seconds > 0 else ():
            times[stacks[each.stack]] += seconds * each.count / count

    is_flagged = any(sample.is_managed for each in facts.slices for sample in each.samples)
    timed_threads = any(each.used is not None for each in facts.slices)
    for each in facts.slices:
        interval = each.seconds / sum(sample.count for sample in each.samples)
        known = [sample for sample in each.samples if stacks[sample.stack]]
        sure = [sample for sample in known if sample.is_managed]
        unsure = [s for s in known if not s.is_managed and not is_waiting(code.raw_name(stacks[s.stack][0]))]
        sure_seconds = interval * sum(sample.count for sample in sure)
        used = each.used
        if used is None:
            used = sure_seconds if is_flagged or timed_threads else interval * sum(sample.count for sample in unsure)
        # A sleep that the JIT has inlined looks like native work of its caller, and would collect the clock's error.
        native = [s for s in unsure if not (sure and code.place(stacks[s.stack][0]).is_user)]
        managed_seconds = min(used, sure_seconds) if native else used
        share_out(managed_seconds, sure)
        share_out(used - managed_seconds, native)
    return times


def _without_sampler(stack: Stack, code: Code) -> Stack:
    return tuple(each for each in stack if not code.raw_name(each).startswith(_SAMPLER_FRAMES))


class _Profile:
    def __init__(self, times: dict[Stack, float], code: Code) -> None:
        self.code = code
        self.total = sum(times.values())
        self.own: dict[str, float] = defaultdict(float)
        self.inclusive: dict[str, float] = defaultdict(float)
        self.charged: dict[str, float] = defaultdict(float)
        """To the innermost method of the user's, with the libraries that it calls."""
        self.callees: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._places: dict[str, dict[Place, float]] = defaultdict(lambda: defaultdict(float))
        self._paths: dict[tuple[str, ...], dict[Stack, float]] = defaultdict(dict)
        for stack, seconds in times.items():
            self._add(stack, seconds / self.total)

    def _add(self, stack: Stack, share: float) -> None:
        places = [self.code.place(each) for each in stack]
        self.own[places[0].name] += share
        for name, place in {each.name: each for each in reversed(places)}.items():
            self.inclusive[name] += share
            self._places[name][place] += share
        first = next((index for index, each in enumerate(places) if each.is_user), None)
        self.charged[places[first or 0].name] += share
        if first:
            self.callees[places[first].name][places[first - 1].name] += share
        if first is not None:
            path = dict.fromkeys(
                each.name for each in places[max(first - 1, 0) :] if each.is_user or each is places[first - 1]
            )
            self._paths[tuple(path)][stack] = share

    def place(self, name: str) -> Place:
        """With its busiest line."""
        return max(self._places[name], key=self._places[name].__getitem__)

    def evidence(self) -> list[Evidence]:
        def row(name: str) -> str:
            return f"{self.own.get(name, 0):.1%} {self.inclusive[name]:.1%} {self.place(name)}"

        by_own = [name for name in _descending(self.own) if self.own[name] >= _LISTED_SHARE]
        callers = [
            name
            for name in _descending(self.inclusive)
            if self.place(name).is_user and name not in by_own and self.inclusive[name] >= _LISTED_SHARE
        ]
        shares = sorted((sum(each.values()), max(each, key=each.__getitem__)) for each in self._paths.values())
        paths = [
            "\n".join([f"{share:.1%}:", *self.code.stack_lines(stack)])
            for share, stack in reversed(shares)
            if share >= _LISTED_SHARE
        ]
        return [
            Evidence("Own and total time:", "methods", list(map(row, by_own)), 12),
            Evidence("Your other methods, own and total:", "callers", list(map(row, callers)), 10),
            Evidence("Call paths, innermost first:", "paths", paths, 5),
        ]


def _descending(shares: dict[str, float]) -> list[str]:
    return sorted(shares, key=shares.__getitem__, reverse=True)


def _finding(profile: _Profile, facts: Samples, usage: str) -> tuple[str, bool]:
    # On an overloaded machine even a thread that never rests gets only a part of a core.
    crowding = max(psutil.getloadavg()[0] / (psutil.cpu_count() or 1), 1)
    if profile.total < max(_BUSY_CORES * facts.seconds / crowding, _LEAST_BUSY_SECONDS):
        return f"Nothing stands out: its code hardly ran ({usage}). If it is slow, it waits: try question=hang.", False
    name = _descending(profile.charged)[0]
    share = profile.charged[name]
    if share < _HOT_SHARE:
        return f"Nothing stands out: it used {usage}, but no method takes more than {share:.0%} of that.", False
    callees = profile.callees[name]
    callee = next((each for each in _descending(callees) if callees[each] >= share / 2), None)
    within = f", mostly in {callee}" if callee else ""
    return f"{profile.place(name)} takes {share:.0%} of the time{within}. The process used {usage}.", True
