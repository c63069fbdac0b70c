"""What a process died of, from its dump."""

from pathlib import Path

from clrscope.handlers.diagnostics.code import Code, type_text
from clrscope.handlers.diagnostics.facts import Reading, ThrowingThread, Thrown
from clrscope.handlers.diagnostics.reading import read
from clrscope.handlers.diagnostics.report import Evidence, Report, one_line
from clrscope.handlers.diagnostics.waiting import is_waiting
from clrscope.handlers.resolve.context import Context

_FRAMES_SHOWN = 12
_MESSAGE_CHARS = 300
_FAILING_FAST, _OVERFLOWING, _THROWING = range(3)
_STATEMENTS_SHOWN = 4
_FAIL_FAST, _OVERFLOW = "System.ExecutionEngineException", "System.StackOverflowException"


def explain_crash(dump: Path, context: Context) -> Report:
    reading = read(dump, "crash", Reading[list[ThrowingThread]], context)
    code = Code(reading, context)
    causes = [(cause, thread) for thread in reading.facts if (cause := _cause(thread, code))]
    if not causes:
        finding = "Nothing stands out: no thread was throwing, failing fast or out of stack. Try hang or memory."
        stacks = [_stack(each, code) for each in reading.facts if code.user_place(each.stack)]
        return Report(finding, False, [Evidence("Threads in your code:", "stacks", stacks)], code.notes(), 0)
    (rank, finding), thread = min(causes, key=lambda each: each[0][0])
    others = [f"Thread {each.id}: {text}" for (_, text), each in causes if each is not thread]
    # An unhandled exception has the whole stack, and without the frames of those that were caught on the way.
    is_told = rank >= _THROWING and thread.exceptions[0].stack
    evidence = [
        Evidence("", "stacks", [] if is_told else [_stack(thread, code)]),
        Evidence("", "exceptions", [_entry(each, code) for each in thread.exceptions if each.stack or each.depth]),
        Evidence("At the same moment:", "threads", others),
    ]
    return Report(finding, True, evidence, code.notes(), 0)


def _cause(thread: ThrowingThread, code: Code) -> tuple[int, str] | None:
    """With a rank: the lowest is the surest to have ended the process."""
    names = [code.raw_name(each) for each in thread.stack]
    # The runtime stands these types in for the two ways to die with no exception.
    stand_in = thread.exceptions[0].type if thread.exceptions else None
    if any(name.startswith("System.Environment.") and "FailFast" in name for name in names):
        return _FAILING_FAST, f"Environment.FailFast was called at {code.site(thread.stack)}."
    if stand_in == _FAIL_FAST:
        return _FAILING_FAST, f"Environment.FailFast, or a fatal error, ended it at {code.site(thread.stack)}."
    if names and is_waiting(names[0]):  # In a catch block, or deep in a recursion, but alive.
        return None
    if thread.is_out_of_stack or stand_in == _OVERFLOW:
        where = "the recursion runs through" if len(set(names)) < len(names) else "the last frame that can be read is"
        return _OVERFLOWING, f"Stack overflow: {where} {code.site(thread.stack)}."
    if not thread.exceptions:
        return None
    outer, root = thread.exceptions[0], max(thread.exceptions, key=lambda each: each.depth)
    text = f"Unhandled {_thrown(outer)} at {code.site(outer.stack or thread.stack)}"
    if root is not outer:
        text += f", caused by {_thrown(root)}" + f" at {code.site(root.stack)}" * bool(root.stack)
    # The runtime unwinds no frame of an unhandled exception, so one that is being caught has fewer.
    return _THROWING + (len(outer.stack) < len(names) / 2), f"{text}."


def _thrown(thrown: Thrown) -> str:
    return type_text(thrown.type) + (f' "{one_line(thrown.message, _MESSAGE_CHARS)}"' if thrown.message else "")


def _entry(thrown: Thrown, code: Code) -> str:
    heading = f"Inner, level {thrown.depth}: " * bool(thrown.depth) + _thrown(thrown)
    return "\n".join(
        [heading, *(code.stack_lines(thrown.stack, _FRAMES_SHOWN, _STATEMENTS_SHOWN) if thrown.stack else ())]
    )


def _stack(thread: ThrowingThread, code: Code) -> str:
    return "\n".join([f"thread {thread.id}:", *code.stack_lines(thread.stack, _FRAMES_SHOWN, _STATEMENTS_SHOWN)])
