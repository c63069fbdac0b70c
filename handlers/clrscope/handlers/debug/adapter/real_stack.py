"""A thread's real frames, which netcoredbg hides while an exception is in flight.

If the first frame that it is asked for has no source, it answers with the lines of the exception's trace that have one.
Those frames have no variables. It leaves the answer alone when the request starts at a frame with source, or past the
last such line.
"""

from itertools import takewhile

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter, RawFrame

UNNAMED = "[Framework code]"
_NO_ID = -1
_MAX_HIDDEN = 100


async def real_stack(adapter: Adapter, thread_id: int, levels: int, *, has_thrown: bool) -> list[RawFrame]:
    """The frames of the trace instead, if no frame with source is alive. They have no module."""
    traced = frames = await adapter.stack_trace(thread_id, levels)
    hidden = 0
    while frames and _is_made_up(frames[0]) and hidden < _MAX_HIDDEN:
        hidden += 1
        frames = await adapter.stack_trace(thread_id, levels, hidden)
    if not hidden or not any(each.document and each.module_id for each in frames):
        return traced
    names = await _throwers(adapter, thread_id, frames[0].name) if has_thrown else []
    names = [*[UNNAMED] * hidden, *names[:hidden]][-hidden:]
    return [*(RawFrame(_NO_ID, name, None, 0, 0, "") for name in names), *frames]


def _is_made_up(frame: RawFrame) -> bool:
    return frame.document is not None and not frame.module_id


async def _throwers(adapter: Adapter, thread_id: int, first_known: str) -> list[str]:
    """The methods without source at the top of the trace, since the exception was last thrown."""
    with falling_back(RefusedError):
        trace = (await adapter.exception_chain(thread_id))[0].stack_trace
        if "---" not in trace:  # After a rethrow the trace has left out whole frames.
            lines = takewhile(lambda line: line.endswith(")"), trace.splitlines())
            names = (line.strip().partition(" ")[2].partition("(")[0] for line in lines)
            known = _method_name(first_known)
            return [f"{name}()" for name in takewhile(lambda name: _method_name(name) != known, names)]
    return []


def _method_name(name: str) -> str:
    return name.removesuffix("()").partition("[")[0].rpartition(".")[2]
