"""explain_error: a stack trace, a load failure, or only a message."""

import re
from collections.abc import Iterator

from clrscope.generated.models.questions import ExplainErrorRequest
from clrscope.generated.models.shared import Answer
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.traces.log_text import plain_lines
from clrscope.handlers.analysis.traces.parsing import Trace, parse_trace
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import scope_asked
from clrscope.handlers.present.compact import Section, compact_answer
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.searches import report_all_unreadable
from clrscope.handlers.tools.questions.load_failures import load_failure_sections
from clrscope.handlers.tools.questions.messages import message_sections
from clrscope.handlers.tools.questions.traces import TraceLines

_LOG_PREFIX = re.compile(
    r"^(?:[\[(]?[0-9][0-9:.,TZ+/ -]{6,40}[\])]? ?)?(?:\[?[A-Z]{3,5}\]:? |(?:fail|warn|crit|error): )?"
)
_BUILD_DIAGNOSTIC = re.compile(r"\b(?:error|warning) ((?:CS|BC|FS|NU|MSB|NETSDK)[0-9]{4,5}):")


def explain_error(request: ExplainErrorRequest, call: Call) -> Answer:
    trace = parse_trace(request.text)
    scope, search = scope_asked(request, call, with_code=True), Search(call.monitor, non_public=True)
    messages = list(_messages(trace, request.text))
    notes: list[str] = []
    sections: list[Section] = load_failure_sections(scope, messages, call, notes)
    is_explained = bool(sections or notes)
    if trace.entries:
        lines = TraceLines(trace, scope, call)
        sections += lines.sections(notes)
        is_explained |= lines.has_own_frames
    if not is_explained and (code := _BUILD_DIAGNOSTIC.search(request.text)):
        notes.append(
            f"{code[1]} comes from the build, not from running code. show_api and find_symbol show what exists."
        )
    elif not is_explained and messages:
        sections += message_sections(search, scope, messages[0], call, notes)
    elif not is_explained:
        notes.append("The text has no message to trace.")
    report_all_unreadable(call, search.unreadable)
    return compact_answer(request, call, sections, note=joined(*notes))


def _messages(trace: Trace, text: str) -> Iterator[str]:
    """The innermost exception's first, as it is the cause."""
    wrapping = {each.outer for each in trace.exceptions}
    yield from filter(
        None, (each.message for each in sorted(trace.exceptions, key=lambda each: each.index in wrapping))
    )
    if not trace.exceptions:
        yield from filter(None, [_LOG_PREFIX.sub("", "\n".join(plain_lines(text)).strip())])
