"""What fills a heap, what grows in it, and what keeps that alive."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.diagnostics.code import Code, type_text
from clrscope.handlers.diagnostics.facts import CountedStep, CountedType, Heap, Link, Reading, Step
from clrscope.handlers.diagnostics.reading import Subject, read
from clrscope.handlers.diagnostics.report import Evidence, Report, counted, size_text
from clrscope.handlers.resolve.context import Context

# Less than this is what requests in flight and the libraries' pools come to.
_LEAK_OBJECTS, _LEAK_BYTES, _LIBRARY_LEAK_BYTES = 20, 256 * 2**10, 2 * 2**20
_DOMINANT_BYTES = 10 * 2**20
_ROUTES_READ = 20
_SUBSCRIPTIONS_SHOWN = 3


@dataclass(frozen=True)
class _Share:
    """The objects of one type on one route: all of them, or those that were added."""

    route: list[CountedStep]
    count: int
    bytes: int

    @property
    def steps(self) -> list[Step]:
        return [each.step for each in self.route]


class _Holding(NamedTuple):
    holder: Link
    shares: list[_Share]

    @property
    def bytes(self) -> int:
        return sum(each.bytes for each in self.shares)


def explain_memory(subject: Subject, seconds: float, context: Context) -> Report:
    reading = read(subject, "heap", Reading[Heap], context, seconds)
    heap, code = reading.facts, Code(reading, context)
    grown = _holdings([share for each in heap.types for share in _growth(each)], code, is_growth=True)
    leaks = [each for each in grown if _is_leak(each, code)]
    wholes = [_Share(way, way[-1].now.count, way[-1].now.bytes) for each in heap.types for way in each.routes]
    largest = _holdings(wholes, code, is_growth=False)
    dominant = next((each for each in largest if each.bytes >= max(heap.now.bytes / 2, _DOMINANT_BYTES)), None)
    holds = dominant and (
        f"{code.link_text(dominant.holder, located=True)} holds {dominant.bytes / heap.now.bytes:.0%} of the live "
        f"heap, {size_text(dominant.bytes)} with {_contents(dominant, code)}."
    )
    if leaks:
        finding = (
            f"Growing: {code.link_text(leaks[0].holder, located=True)} gained {_contents(leaks[0], code)} in "
            f"{heap.seconds:.1f} s, {size_text(leaks[0].bytes)} with what they hold."
        )
    elif isinstance(subject, Path):
        finding = f"Largest: {holds}" if holds else "Nothing stands out: no one field holds most of a large heap."
    else:
        finding = f"Nothing stands out: nothing grew much in {heap.seconds:.1f} s." + (f" But {holds}" if holds else "")
    growers = sorted((each for each in heap.types if each.now.bytes > each.before.bytes), key=_negative_growth)
    by_size = sorted(heap.types, key=lambda each: -each.now.bytes)
    evidence = [
        Evidence("", "lines", [_summary(subject, heap)]),
        Evidence("What grew, and its path from a root:", "paths", _routes(leaks, code, "+"), 4),
        Evidence("Types that grew:", "grown types", list(map(_row, growers)), 8 if leaks else 3),
        Evidence("Largest types, live objects:", "types", list(map(_row, by_size)), 10),
        Evidence("Largest holders:", "holders", _routes(largest, code, ""), 1 if leaks else 3),
    ]
    stands_out = bool(leaks or (dominant and isinstance(subject, Path)))
    notes = ["A cache that is still filling looks the same: ask again to see whether it goes on."] * bool(leaks)
    return Report(finding, stands_out, evidence, notes + code.notes(), reading.paused_seconds)


def _negative_growth(each: CountedType) -> int:
    return each.before.bytes - each.now.bytes


def _growth(each: CountedType) -> list[_Share]:
    """No more than the type grew: between two dumps, old objects may come to have a shorter route."""
    count, size = max(each.now.count - each.before.count, 0), each.now.bytes - each.before.bytes
    added = ((route, route[-1].now, route[-1].before) for route in each.routes)
    shares = (
        _Share(way, min(now.count - old.count, count), min(now.bytes - old.bytes, size)) for way, now, old in added
    )
    return [share for share in shares if share.bytes > 0]


def _holdings(shares: list[_Share], code: Code, *, is_growth: bool) -> list[_Holding]:
    """By the field above the point where a route fans out into many objects. The largest first."""
    by_holder: dict[Link, list[_Share]] = defaultdict(list)
    for share in shares:
        counts = [each.now.count - each.before.count * is_growth for each in share.route]
        fan = next((index for index, count in enumerate(counts) if count > 1), len(counts) - 1)
        by_holder[code.holder(share.steps[: fan + 1])].append(share)
    return sorted((_Holding(*each) for each in by_holder.items()), key=lambda each: -each.bytes)


def _leading(holding: _Holding, code: Code) -> _Share:
    """The user's own type says more than the strings and arrays in it."""
    most = max(each.count for each in holding.shares)
    own = [each for each in holding.shares if code.is_user(each.route[-1].step.type.module) and each.count * 100 > most]
    objects = [each for each in own if not each.route[-1].step.type.name.endswith("]")]
    return min(objects, key=lambda each: len(each.route)) if objects else max(holding.shares, key=lambda s: s.bytes)


def _is_leak(holding: _Holding, code: Code) -> bool:
    leading = _leading(holding, code)
    if code.is_user_link(holding.holder) or code.is_user(leading.route[-1].step.type.module):
        return max(each.count for each in holding.shares) >= _LEAK_OBJECTS or holding.bytes >= _LEAK_BYTES
    return holding.bytes >= _LIBRARY_LEAK_BYTES


def _contents(holding: _Holding, code: Code) -> str:
    leading = _leading(holding, code)
    name = type_text(leading.route[-1].step.type.name)
    return f"{leading.count:,} {name}" if leading.count > 0 else f"a larger {name}"


def _routes(holdings: list[_Holding], code: Code, sign: str) -> list[str]:
    entries = []
    for holding in holdings[:_ROUTES_READ]:
        leading = _leading(holding, code)
        lines = [f"{sign}{size_text(holding.bytes)}, {_contents(holding, code)}: {code.route_text(leading.steps)}"]
        subscriptions = code.subscriptions(holding.holder, leading.route[-1].step.type.module)[:_SUBSCRIPTIONS_SHOWN]
        lines += [f"  subscribed in {code.with_statement(each)}" for each in subscriptions]
        entries.append("\n".join(lines))
    return entries


def _row(each: CountedType) -> str:
    count, size = each.now.count - each.before.count, each.now.bytes - each.before.bytes
    change = f", {count:+,} and {'+' * (size > 0)}{size_text(size)}" if size else ""
    garbage = f", {each.garbage:,} more are garbage" if each.garbage else ""
    return f"{type_text(each.type.name)}: {each.now.count:,} in {size_text(each.now.bytes)}{change}{garbage}"


def _summary(subject: Subject, heap: Heap) -> str:
    text = f"Live heap: {counted(heap.now.count, 'object')} in {size_text(heap.now.bytes)}"
    if isinstance(subject, Path):
        return f"{text}. A dump cannot show growth."
    text += f", from {heap.before.count:,} in {size_text(heap.before.bytes)}."
    with falling_back(psutil.Error):
        text += f" The process has {size_text(psutil.Process(subject.process_id).memory_info().rss)} resident."
    return text
