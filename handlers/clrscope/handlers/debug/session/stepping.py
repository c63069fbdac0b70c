"""Steps that netcoredbg cannot start, or that a breakpoint which should not stop has cut short."""

import asyncio
import re
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Resume
from clrscope.handlers.debug.breakpoints.bindings import Bindings
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec, method_lines, resolve
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import Place, Program
from clrscope.handlers.debug.stops.frames import Frame, library_of
from clrscope.handlers.debug.stops.statements import calls_in, points_at
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.made_names import written_name

_MAX_SKIPPED = 3
_PLUMBING = re.compile(
    r"^System\.Runtime\.CompilerServices\.|^System\..*\.(get|GetAwaiter|GetEnumerator|MoveNext|\.ctor)$"
)
"""Calls of the framework that the source does not show, or that nobody steps into."""


class Step(NamedTuple):
    command: Resume
    """next, stepIn or stepOut."""
    thread_id: int
    origin: Frame
    depth: int
    """The length of the stack from `origin` down."""


async def begin_step(stop: Stop, command: Resume, thread_id: int) -> Step:
    frames = await stop.frames(thread_id)
    origin = await stop.user_frame(thread_id)
    if origin is None:
        message = f"Thread {thread_id} has no user code on its stack, so there is no line to step from."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Set a breakpoint and continue.")
    return Step(command, thread_id, origin, len(frames) - frames.index(origin))


async def following_step(stop: Stop, command: Resume, thread_id: int, bindings: Bindings) -> Step | None:
    """What to send instead of a command that would run through a followed method. See `breakpoints/copies.py`."""
    if command not in ("continue", "stepOut") or not bindings.follows_any:
        return None
    frames = await stop.frames(thread_id)
    followed = [bindings.is_followed(each.name) and each.document is not None for each in frames]
    if not any(followed) or frames[0].document is None:
        return None
    return Step("next" if followed[0] else "stepOut", thread_id, frames[0], len(frames))


async def has_followed_to_breakpoint(step: Step, stop: Stop, bindings: Bindings) -> bool:
    frames = await stop.frames()
    return not await is_mid_line(step, stop) and bindings.is_followed_to(
        frames[0].name, frames[0].line, frames[0].column
    )


async def landings(step: Step, stop: Stop) -> list[Place]:
    """netcoredbg makes no step from a frame without source, where a pause often ends. So run to the next user line."""
    places = await asyncio.to_thread(method_lines, step.origin.document or "", step.origin.line, stop.program)
    if step.command == "stepOut" or len(places) < 2:
        message = "The thread is inside framework code, from which netcoredbg cannot make this step."
        raise ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Use step_over, or continue to a breakpoint.")
    return places


async def places_of_line(file: str, line: int, program: Program) -> list[Place]:
    found = await asyncio.to_thread(resolve, BreakpointSpec(file, line), program)
    if found.problem:
        problem = found.problem.removesuffix(" It binds if a module that has it is loaded.")
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"Cannot run to {file}:{line}. {problem}")
    return found.places


async def note_skipped_calls(step: Step, stop: Stop) -> None:
    """A step into code without symbols passes over it, and must not look as if the line called nothing."""
    if step.command != "stepIn" or stop.reason != "step" or not (frames := await stop.frames()):
        return
    if len(frames) <= step.depth or frames[0].name == step.origin.name:
        stop.skipped_calls = await asyncio.to_thread(_calls_without_symbols, step.origin, stop.program.code)
    if stop.skipped_calls:
        stop.notes.append(
            f"The step did not enter {', '.join(stop.skipped_calls)}: there are no symbols for that code."
        )


def _calls_without_symbols(frame: Frame, code: ProgramCode) -> list[str]:
    with_symbols = [each for each in code.own_assemblies() if each.symbols.pdb]
    names = [
        written_name(f"{call.parent.name.full.partition('`')[0]}.{call.name}")
        for method, point in points_at(frame, code)[:1]
        for call in calls_in(method, point)
        if isinstance(call.parent, NamedType) and not any(each.own_type(call.parent.name.full) for each in with_symbols)
    ]
    written = [name for name in dict.fromkeys(names) if not _PLUMBING.search(name)]
    return sorted(written, key=lambda name: library_of(name) is None)[:_MAX_SKIPPED]


async def is_mid_line(step: Step, stop: Stop) -> bool:
    """A step that returns to its caller, or stays on its line, makes no new pass over a breakpoint there."""
    frames = await stop.frames()
    if not frames or step.command == "stepOut":
        return True
    if (frames[0].name, frames[0].line) == (step.origin.name, step.origin.line):
        return True
    return len(frames) < step.depth and not step.origin.is_state_machine


async def remaining_command(step: Step, stop: Stop) -> Resume | None:
    """What to send to the stepping thread. None if the step ends here, and then `stop` says why."""
    try:
        frames = await stop.frames(step.thread_id)
    except RefusedError:  # The thread has ended.
        frames = []
    is_on_stack = len(frames) >= step.depth and frames[-step.depth].name == step.origin.name
    if is_on_stack:
        top, is_deeper = frames[0], len(frames) > step.depth
        has_entered = is_deeper and step.command == "stepIn" and top.document and stop.thread_id == step.thread_id
        if (is_deeper and not has_entered) or step.command == "stepOut":
            return "stepOut"
        if not is_deeper and top.line == step.origin.line:
            return step.command
    elif stop.thread_id != step.thread_id or step.origin.is_state_machine:
        # An await has let the thread go, and netcoredbg has forgotten where the step should resume.
        top = await stop.frame(None)
        if top.name != step.origin.name and stop.reason != "step":
            stop.notes.append("The step ended early, at a breakpoint that would not otherwise have stopped.")
        stop.reason = "step"
        return None
    stop.reason, stop.thread_id = "step", step.thread_id
    return None


async def across_await(step: Step, stop: Stop) -> Step:
    """The same step on the thread that has stopped, if its async method has gone on there."""
    if step.origin.is_state_machine and stop.thread_id != step.thread_id:
        names = [each.name for each in await stop.frames()]
        if step.origin.name in names:
            return step._replace(thread_id=stop.thread_id, depth=len(names) - names.index(step.origin.name))
    return step
