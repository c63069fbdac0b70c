"""The exceptions that a process throws while it is watched, whether or not anyone sees them."""

from collections import Counter
from dataclasses import dataclass, field

from clrscope.handlers.diagnostics.code import Code, type_text
from clrscope.handlers.diagnostics.facts import Reading, Stack, Throws, ThrowSite
from clrscope.handlers.diagnostics.processes import DotnetProcess
from clrscope.handlers.diagnostics.reading import read
from clrscope.handlers.diagnostics.report import Evidence, Report, counted, lost_events_note, one_line
from clrscope.handlers.resolve.context import Context

_MESSAGES_SHOWN = 3
_FRAMES_SHOWN = 4
_DISPATCH = ("System.Runtime.EH.", "System.Runtime.ExceptionServices.")


@dataclass
class _Group:
    """One type at one site, by whatever callers. `commonest` is the usual way there."""

    commonest: ThrowSite
    stack: Stack
    count: int = 0
    messages: Counter[str] = field(default_factory=Counter)


def explain_exceptions(process: DotnetProcess, seconds: float, context: Context) -> Report:
    reading = read(process, "throws", Reading[Throws], context, seconds)
    facts, code = reading.facts, Code(reading, context)
    by_site: dict[tuple[str, str], _Group] = {}
    for site in sorted(facts.sites, key=lambda each: -each.count):
        stack = tuple(each for each in site.stack if not code.raw_name(each).startswith(_DISPATCH))
        group = by_site.setdefault((site.type, code.site(stack)), _Group(site, stack))
        group.count += site.count
        group.messages.update(site.messages)
    groups = sorted(by_site.values(), key=lambda each: (not code.user_place(each.stack), -each.count))
    finding = f"Nothing stands out: no exception was thrown in {facts.seconds:.1f} s."
    if groups:
        first, others = groups[0], sum(each.count for each in groups[1:])
        finding = (
            f"{type_text(first.commonest.type)} was thrown {counted(first.count, 'time')} in {facts.seconds:.1f} s at "
            f'{code.site(first.stack)}{_caught(first, code)}: "{one_line(first.messages.most_common(1)[0][0])}"'
            + f" {counted(others, 'other')} at {counted(len(groups) - 1, 'more site')}."
            * bool(others)
        )
    evidence = [Evidence("", "throw sites", [_entry(each, code) for each in groups])]
    return Report(finding, bool(groups), evidence, lost_events_note(facts.lost_events) + code.notes(), 0)


def _caught(group: _Group, code: Code) -> str:
    catcher = group.commonest.catcher
    return "" if catcher is None else f", and caught in {code.place(catcher).name}"


def _entry(group: _Group, code: Code) -> str:
    shown = group.messages.most_common(_MESSAGES_SHOWN)
    rest = group.count - sum(count for _, count in shown)
    lines = [f"{group.count:,} × {type_text(group.commonest.type)}{_caught(group, code)}:"]
    lines += [f'  {count:,} × "{one_line(message)}"' for message, count in shown]
    lines += [f"  {rest:,} with other messages"] * bool(rest)
    return "\n".join([*lines, *code.stack_lines(group.stack, _FRAMES_SHOWN)])
