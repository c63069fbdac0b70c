"""Whether an exception that has just been thrown will fail the test that is being debugged."""

import asyncio

from clrscope.handlers.debug.exceptions.catches import Catching, library_catches, user_catch
from clrscope.handlers.debug.exceptions.report import thrown_type
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import Program, method_key
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import points_at
from clrscope.handlers.debug.stops.stop import Stop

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
    frames = await stop.frames()
    depths = [depth for depth, frame in enumerate(frames) if _is_in_test(frame, stop.program)]
    if not depths:
        return False
    *above, test = frames[: depths[-1] + 1]
    types = await asyncio.to_thread(stop.program.code.lineage, thrown_type(stop))
    lineage = [each.name.full for each in types] or [thrown_type(stop), "System.Exception"]
    if _VERDICTS.intersection(lineage):
        return False
    if await asyncio.to_thread(lambda: any(_catches(each, lineage, stop.program.code) for each in (*above, test))):
        return False
    if thrower := next((each for each in above if each.document), None):
        stop.notes.append(f"It was thrown in {thrower.function}, line {thrower.line}: frameId {stop.id_of(thrower)}.")
    stop.focus, stop.foreseen_stage = test, "user-unhandled"
    return True


def _is_in_test(frame: Frame, program: Program) -> bool:
    return bool(frame.document) and method_key(frame.function) in program.test_functions


def _catches(frame: Frame, lineage: list[str], code: ProgramCode) -> bool:
    if frame.document is None:
        # The start of an async method lies below it, and its task takes whatever it throws.
        return "AsyncMethodBuilder" in frame.name or library_catches(frame, lineage, code)
    points = points_at(frame, code)[:1]
    return any(user_catch(method, point.offset, lineage) is Catching.SURELY for method, point in points)
