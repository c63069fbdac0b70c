"""Takes from netcoredbg's stack what is not the user's running code."""

import asyncio
from functools import cache

from clrscope.handlers.debug.program.code import ProgramCode, is_optimised
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import own_assembly, points_at
from clrscope.handlers.metadata.bodies import ExceptionRegion, read_body


async def own_frames(frames: list[Frame], program: Program) -> list[Frame]:
    with_source = [each for each in frames if each.document and each.module_id]
    if len({each.name for each in with_source}) < len(with_source):
        frames = await asyncio.to_thread(_without_unwound, frames, program.code)
    if program.just_my_code and len(modules := {each.module_id for each in with_source}) > 1:
        libraries = await asyncio.to_thread(_optimised_among, modules, program.code)
        if libraries != modules:
            return [each.as_library() if each.module_id in libraries else each for each in frames]
    return frames


def _optimised_among(modules: set[str], code: ProgramCode) -> set[str]:
    """Many packages embed their symbols, and so does FSharp.Core."""
    return {each for each in modules if (assembly := own_assembly(each, code)) and is_optimised(assembly)}


def _without_unwound(frames: list[Frame], code: ProgramCode) -> list[Frame]:
    """A `catch` runs as a frame of its own, on top of the code that threw and of its method's frame.

    So does a `finally` that an exception has started, but that cannot be told from recursion.
    """

    @cache
    def regions(place: Frame) -> tuple[set[ExceptionRegion], set[ExceptionRegion]]:
        """Those whose handler holds it, and those whose `try` does."""
        handling, trying = set(), set()
        for method, point in points_at(place, code)[:1]:
            body = read_body(method.module, method.row)
            for each in body.regions if body else ():
                start = each.filter_start or each.handler_start
                if each.kind in ("catch", "filter") and start <= point.offset < each.handler_end:
                    handling.add(each)
                elif each.try_start <= point.offset < each.try_end:
                    trying.add(each)
        return handling, trying

    kept: list[Frame] = []
    for frame in reversed(frames):
        if frame.document and (handling := regions(frame._replace(adapter_id=0))[0]):
            for depth in reversed(range(len(kept))):
                if kept[depth].name == frame.name and handling & regions(kept[depth]._replace(adapter_id=0))[1]:
                    del kept[depth:]
                    break
        kept.append(frame)
    return kept[::-1]
