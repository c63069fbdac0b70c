"""Stands in for netcoredbg in a run that needs none, because its breakpoints are compiled log messages."""

import asyncio
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.dap import Body
from clrscope.handlers.debug.adapter.netcoredbg import Adapter

_SETTING_UP = ("initialize", "launch", "attach", "configurationDone", "setExceptionBreakpoints")


class AbsentAdapter(Adapter):
    def __init__(self) -> None:
        self.has_died_printing = False
        self._closed = asyncio.Event()
        self.reading = asyncio.create_task(self._read())

    async def _read(self) -> None:
        await self._closed.wait()

    async def request(self, command: str, seconds: float = 0, /, **arguments: Any) -> Body:
        if command in _SETTING_UP:
            return {}
        message = "This run has no debugger: netcoredbg was not found, and its log messages need none."
        raise ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Set a breakpoint that stops, and restart.")

    async def close(self, seconds: float) -> None:
        self._closed.set()
