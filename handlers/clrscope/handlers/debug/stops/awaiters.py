"""The logical stack: a thread's frames down to where it took up async work, and then the methods that await it."""

import asyncio
import json
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import method_key
from clrscope.handlers.debug.program.state_machines import await_offset, has_async_code, variable_names
from clrscope.handlers.debug.start.holding import HOOK
from clrscope.handlers.debug.stops.frames import Awaiter, Frame
from clrscope.handlers.debug.stops.statements import own_assembly
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import UNASSIGNED
from clrscope.handlers.debug.values.objects import Value
from clrscope.handlers.metadata.schema import row_of
from clrscope.handlers.types.references import methods_named

_HELPER = "ClrScope.Awaiters"
_RESUMER = re.compile(r"System\.Runtime\.CompilerServices\..*StateMachineBox.*\.(MoveNext|ExecutionContextCallback)\(")
STARTER = re.compile(r"System\.Runtime\.CompilerServices\.\w*Async\w*MethodBuilder\w*(<.*>)?\.(Start|MoveNext)")
_TASK_RUNNER = re.compile(r"System\.Threading\.Tasks\.Task(<.*>)?\.(InnerInvoke|ExecuteWithThreadLocal)\(")
_UNTRACKED = (
    "the runtime does not list this task. That is so after a step over its first await, for a wait that began before "
    "attach, and for a pooled or custom task type."
)


class Boundary(NamedTuple):
    depth: int
    """How many of the thread's frames belong to the work that it took up."""
    machine: Frame | None
    """The async method that was resumed. None for a task's delegate."""


@dataclass
class Callers:
    frames: list[Frame] = field(default_factory=list)
    direct: int | None = None
    """How many of them a failure reaches before something such as WhenAny sets it aside. None for all."""
    is_blocked: bool = False
    """A thread waits for the last of them."""
    problem: str | None = None


def boundary(frames: list[Frame]) -> Boundary | None:
    """Below it is whatever finished the awaited work, such as a callee that has returned."""
    for depth, frame in enumerate(frames):
        if _RESUMER.match(frame.name):
            machines = [index for index in range(depth) if frames[index].name.endswith(".MoveNext()")]
            return Boundary(machines[-1] + 1, frames[machines[-1]]) if machines else None
        if _TASK_RUNNER.match(frame.name) and not any(each.document for each in frames[depth:]):
            return Boundary(depth, None)
    return None


async def logical_stack(stop: Stop, thread_id: int | None = None) -> tuple[list[Frame], str | None]:
    """With a note if the awaiting callers could not be found."""
    frames = await stop.frames(thread_id)
    edge = boundary(frames)
    if edge is None or not any(each.document for each in frames[: edge.depth]):
        return _without_starters(frames), None
    found = await callers(stop, thread_id)
    if edge.machine or found.frames:
        frames = [*frames[: edge.depth], *found.frames]
    return _without_starters(frames), found.problem and f"The awaiting callers are unknown: {found.problem}"


def _without_starters(frames: list[Frame]) -> list[Frame]:
    """Between an async method and its caller are the builder, and a stub that has the method's own name."""
    kept = frames[:1]
    for above, frame in pairwise(frames):
        is_stub = STARTER.match(above.name) or frame.name.endswith(".<Main>()")
        if frame.document or frame.awaiter or not (is_stub or STARTER.match(frame.name)):
            kept.append(frame)
    return kept


async def callers(stop: Stop, thread_id: int | None = None) -> Callers:
    """For a thread that has a boundary, and user code above it."""
    thread_id = thread_id or stop.thread_id
    known = stop.callers.get(thread_id)
    if not isinstance(known, Callers):
        try:
            known = await _find(stop, thread_id)
        except ToolError as error:
            known = Callers(problem=getattr(error, "reason", error.message))
        stop.callers[thread_id] = known
    return known


async def _find(stop: Stop, thread_id: int) -> Callers:
    edge, live = boundary(await stop.frames(thread_id)), await stop.user_frame(thread_id)
    assert edge and live
    if edge.machine is None and not await asyncio.to_thread(has_async_code, stop.program.code):
        return Callers()
    name = method_key(edge.machine.name).removesuffix(".MoveNext") if edge.machine else ""
    is_new = not any(isinstance(each, Callers) and each.frames for each in stop.callers.values())
    chains = [line.split("\t") for line in await _ask(stop, live, f'Find("{name}", {str(is_new).lower()})')]
    if not chains:
        return Callers(problem=_UNTRACKED if edge.machine else None)
    if len(chains) > 1 and edge.machine and edge.machine.document:
        chains = [each for each in chains if await _has_values_of(edge.machine, int(each[0]), stop)] or chains
    found = await asyncio.to_thread(_callers, chains[0][1:], live, stop.program.code)
    if len(chains) > 1 and not _is_told_apart(chains):
        return Callers(problem="several threads are running this method with the same values.")
    return found


def _is_told_apart(chains: list[list[str]]) -> bool:
    """The helper marks the instances that have the thread's execution context, and lists them first."""
    return chains[0][0].startswith("+") and not chains[1][0].startswith("+")


async def _ask(stop: Stop, frame: Frame, call: str) -> list[str]:
    if not stop.program.code.is_loaded(Path(f"{HOOK}.dll")):  # We did not start it.
        path = await asyncio.to_thread(stop.program.build_hook)
        await stop.adapter.evaluate(f"System.Reflection.Assembly.LoadFrom({json.dumps(str(path))})", frame.adapter_id)
    answer = await stop.adapter.evaluate(f"{_HELPER}.{call}", frame.adapter_id)
    if answer.type != "string":
        raise ToolError(ErrorCode.EVALUATION_FAILED, f"reading the runtime's tasks failed with {answer.type}.")
    return unquoted(answer.text).splitlines()


async def _has_values_of(frame: Frame, machine: int, stop: Stop) -> bool:
    """Tells the instance of this frame from those that other threads are running."""
    live = {each.name: each.text for each in await stop.locals(frame) if each.text[0] not in "{<"}
    held = await _variables(stop, frame, Awaiter(machine, None, None))
    return all(live.get(each.name, each.text) == each.text for each in held)


def _callers(links: list[str], live: Frame, code: ProgramCode) -> Callers:
    found = Callers(is_blocked="blocked" in links)
    for link in filter(None, links):
        if link == "aside" and found.direct is None:
            found.direct = len(found.frames)
        elif " " in link:
            found.frames.append(_frame(link, live, code))
    return found


def _frame(link: str, live: Frame, code: ProgramCode) -> Frame:
    number, module_id, token, state, name = link.split(" ", 4)
    frame = Frame(live.adapter_id, f"{name}.MoveNext()", None, 0, 0, module_id, Awaiter(int(number), None, None))
    assembly = own_assembly(module_id, code)
    methods = methods_named(assembly.type_at(row_of(int(token))), "MoveNext") if assembly else []
    offset = await_offset(methods[0], int(state)) if methods else None
    pdb = assembly.symbols.pdb if assembly else None
    point = pdb.point_at(methods[0].row, offset) if pdb and offset is not None else None
    if point is None:
        return frame
    awaiter = Awaiter(int(number), methods[0], offset)
    return frame._replace(document=point.document.path, line=point.line, column=point.column, awaiter=awaiter)


async def variables_of(stop: Stop, frame: Frame) -> list[Value]:
    """An awaiting frame's are copies, each with an expression that netcoredbg can evaluate in `frame.adapter_id`."""
    if frame.awaiter is None:
        return await stop.locals(frame)
    if not frame.document:
        return []
    unassigned = {each.name for each in (await stop.scope(frame)).variables if not each.is_assigned}
    held = await _variables(stop, frame, frame.awaiter)
    return [Value(each.name, each.type, UNASSIGNED) if each.name in unassigned else each for each in held]


async def _variables(stop: Stop, frame: Frame, awaiter: Awaiter) -> list[Value]:
    fields = [line.split(" ", 1) for line in await _ask(stop, frame, f"Variables({awaiter.number})")]
    paths = [path for _, path in fields]
    names = await asyncio.to_thread(variable_names, paths, awaiter.move_next, awaiter.offset)
    # A captured parameter is also left in the machine, with its first value. The closure's comes later.
    numbers = {name: number for (number, _), name in zip(fields, names, strict=True) if name}
    values = []
    for name in sorted(numbers, key=lambda name: name != "this"):
        value = await stop.reader.evaluate(f"{_HELPER}.Held[{numbers[name]}].Value", frame.adapter_id)
        values.append(replace(value, name=name, is_returned=False))
    return values
