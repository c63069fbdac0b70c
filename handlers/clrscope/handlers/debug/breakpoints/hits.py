"""Decides whether a breakpoint that was reached should stop the program.

netcoredbg ignores hit counts and log messages, and fails on ordinary conditions, so all three are applied here.
"""

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.breakpoints.bindings import Bindings, Breakpoint
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.exceptions.failing_tests import fails_test
from clrscope.handlers.debug.exceptions.fates import foresee, is_repeat
from clrscope.handlers.debug.exceptions.nulls import note_throw
from clrscope.handlers.debug.exceptions.report import is_of_type, stage_of, thrown_type
from clrscope.handlers.debug.expressions.evaluation import check_syntax, evaluate, is_true
from clrscope.handlers.debug.expressions.templates import template_parts
from clrscope.handlers.debug.expressions.thrown import ThrownError
from clrscope.handlers.debug.program.first_throws import NULL_REFERENCE
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.presenter import Presenter
from clrscope.handlers.debug.values.strings import whole_string


async def check_expressions(spec: BreakpointSpec, services: Services) -> None:
    """Refuses now what could only fail at every pass."""
    if spec.condition:
        await check_syntax(spec.condition, "condition", services)
    for part in template_parts(spec.log_message or ""):
        if part.is_hole:
            await check_syntax(part.text, "value", services)


async def should_stop(stop: Stop, bindings: Bindings, output: OutputBuffer) -> bool:
    """Also counts the pass, prints log messages, and notes on the stop which breakpoints hold it."""
    if stop.reason == "exception":
        return await _stops_for_exception(stop, bindings, output)
    if stop.reason not in ("breakpoint", "step") or not (frames := await stop.frames()):
        return True
    top = frames[0]
    reached = bindings.at(top.document, top.line, top.name)
    stop.breakpoint_ids = [each.id for each in reached or () if await _passes(each, stop, output)]
    if stop.breakpoint_ids or stop.reason == "step" or bindings.is_landing(top.document, top.line):
        return True
    if reached is None and bindings.is_namesake(top.name):
        stop.program.loads.idle_stops += not bindings.follows_any
        return False
    return reached is None


async def _stops_for_exception(stop: Stop, bindings: Bindings, output: OutputBuffer) -> bool:
    async def is_held() -> bool:
        reached = [each for each in bindings.breakpoints if await _catches(each, stop)]
        if stage_of(stop) == "user-unhandled" and reached and await is_repeat(stop):
            return False
        stop.breakpoint_ids = [each.id for each in reached if await _passes(each, stop, output)]
        return bool(stop.breakpoint_ids)

    awaits_failure = any(each.spec.is_test_failure for each in bindings.breakpoints)
    if stage_of(stop) == "thrown":
        if thrown_type(stop) == NULL_REFERENCE:
            await note_throw(stop)
        if await is_held():
            return True
        if bindings.foresees and not awaits_failure and thrown_type(stop) not in stop.program.first_throws.muted:
            await foresee(stop)
    if stage_of(stop) == "unhandled":
        return not await is_repeat(stop)
    if awaits_failure:
        is_first_word = stage_of(stop) == "thrown" or thrown_type(stop) in stop.program.first_throws.muted
        return is_first_word and await fails_test(stop) and await is_held()
    return stage_of(stop) == "user-unhandled" and await is_held()


async def _catches(breakpoint: Breakpoint, stop: Stop) -> bool:
    wanted = breakpoint.spec.exception
    if wanted is None or (wanted == "user-unhandled") != (stage_of(stop) == "user-unhandled"):
        return False
    return wanted in ("all", "user-unhandled") or await is_of_type(stop, wanted)


async def _passes(breakpoint: Breakpoint, stop: Stop, output: OutputBuffer) -> bool:
    spec = breakpoint.spec
    breakpoint.passes += 1
    if spec.condition:
        try:
            if not await is_true(stop, await stop.frame(None), spec.condition):
                return False
        except (ToolError, ThrownError) as error:
            stop.notes.append(f"Stopped because the condition of breakpoint {breakpoint.id} failed: {error}")
            return True
    breakpoint.hits += 1
    if breakpoint.hits < (spec.hit_count or 0):
        return False
    if spec.log_message is not None:
        output.write_line(await _origin(breakpoint, stop) + await _filled(spec.log_message, stop))
    return spec.log_message is None


async def _origin(breakpoint: Breakpoint, stop: Stop) -> str:
    """The places of a group share one message, so each line says which of them printed it."""
    if not breakpoint.spec.is_query or len(breakpoint.resolution.places) < 2:
        return ""
    frame = await stop.frame(None)
    return f"[{frame.function}:{frame.line}] "


async def _filled(template: str, stop: Stop) -> str:
    return "".join(
        [await _printed(each.text, stop) if each.is_hole else each.text for each in template_parts(template)]
    )


async def _printed(expression: str, stop: Stop) -> str:
    try:
        value = await evaluate(stop, await stop.frame(None), expression)
        if value.text.startswith('"'):
            return (await whole_string(stop.reader, value)).characters
        return (await Presenter(stop.reader).show(value)).text
    except (ToolError, ThrownError) as error:
        return f"<{error}>"
