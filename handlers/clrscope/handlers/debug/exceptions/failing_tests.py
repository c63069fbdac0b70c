"""Whether an exception that has just been thrown will fail the test that is being debugged."""

import asyncio
import re
from itertools import dropwhile

from clrscope.handlers.debug.exceptions.catches import Catching, library_catches, user_catch
from clrscope.handlers.debug.exceptions.report import thrown_type
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import Program, method_key
from clrscope.handlers.debug.stops.awaiters import boundary
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import methods_like, points_at
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.metadata.bodies import ExceptionRegion, read_body
from clrscope.handlers.types.members import MethodDef

_ASSERTION = re.compile(r"Assert|^Xunit\.Sdk\.")
_VERDICTS = {
    "Microsoft.VisualStudio.TestTools.UnitTesting.AssertInconclusiveException",
    "NUnit.Framework.IgnoreException",
    "NUnit.Framework.InconclusiveException",
    "NUnit.Framework.SuccessException",
    "TUnit.Core.Exceptions.SkipTestException",
    "Xunit.Sdk.SkipException",
    "Xunit.SkipException",
}
"""These end a test without failing it."""


async def fails_test(stop: Stop) -> bool:
    """If so, the stop is made to show the test's own frame.

    An exception that goes into a task is judged when it comes out again, at the test's `await`.
    """
    frames = await asyncio.to_thread(_without_unwound, await stop.frames(), stop.program.code)
    if edge := boundary(frames):  # An earlier async test lies below it, if its end set the runner going again.
        frames = frames[: edge.depth]
    depths = [depth for depth, frame in enumerate(frames) if _is_in_test(frame, stop.program)]
    if not depths:
        return False
    *above, test = frames[: depths[-1] + 1]
    types = await asyncio.to_thread(stop.program.code.lineage, thrown_type(stop))
    lineage = [each.name.full for each in types] or [thrown_type(stop), "System.Exception"]
    if _VERDICTS.intersection(lineage):
        return False
    if any(map(_ASSERTION.search, lineage)):  # The library that throws it does so to be heard, whatever it catches.
        above = list(dropwhile(lambda each: not _is_users(each), above))
    if await asyncio.to_thread(lambda: any(_catches(each, lineage, stop.program.code) for each in (*above, test))):
        return False
    if thrower := next(filter(_is_users, above), None):
        stop.notes.append(f"It was thrown in {thrower.function}, line {thrower.line}: frameId {stop.id_of(thrower)}.")
    stop.focus, stop.foreseen_stage = test, "user-unhandled"
    return True


def _without_unwound(frames: list[Frame], code: ProgramCode) -> list[Frame]:
    """.NET 10 runs a catch block on top of the frames that the exception has left, so its method appears twice."""
    live: list[Frame] = []
    depth = 0
    while depth < len(frames):
        frame = frames[depth]
        twin = next((index for index in range(depth + 1, len(frames)) if frames[index].name == frame.name), None)
        is_thrower = all("ExceptionDispatchInfo" in each.name for each in live)
        live.append(frame)
        depth = 1 + (twin if twin and _is_handling(frame, frames[twin], code, is_thrower=is_thrower) else depth)
    return live


def _is_handling(frame: Frame, twin: Frame, code: ProgramCode, *, is_thrower: bool) -> bool:
    if frame.document is None:  # Where it stands is unknown.
        return is_thrower and any(map(_regions, methods_like(frame, code)))
    return any(
        region.handler_start <= point.offset < region.handler_end and region.try_start <= tried.offset < region.try_end
        for method, point in points_at(frame, code)[:1]
        for _, tried in points_at(twin, code)[:1]
        for region in _regions(method)
    )


def _regions(method: MethodDef) -> list[ExceptionRegion]:
    body = read_body(method.module, method.row)
    return list(body.regions) if body else []


def _is_users(frame: Frame) -> bool:
    """xUnit has symbols too."""
    return bool(frame.document) and not frame.name.startswith("Xunit.")


def _is_in_test(frame: Frame, program: Program) -> bool:
    """A frame with no module is only a line of the trace, as when the runner takes the exception from the task."""
    return bool(frame.document and frame.module_id) and method_key(frame.function) in program.test_functions


def _catches(frame: Frame, lineage: list[str], code: ProgramCode) -> bool:
    if frame.document is None:
        # The start of an async method lies below it, and its task takes whatever it throws.
        return "AsyncMethodBuilder" in frame.name or library_catches(frame, lineage, code)
    points = points_at(frame, code)[:1]
    return any(user_catch(method, point.offset, lineage) is Catching.SURELY for method, point in points)
