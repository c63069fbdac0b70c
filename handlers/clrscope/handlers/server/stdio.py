"""Serves one client on stdin and stdout, and cleans up however it ends."""

import logging
import os
import signal
import sys
from typing import NoReturn

import anyio
from mcp.server import NotificationOptions
from mcp.server.stdio import stdio_server

from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.tool_set import ToolSet
from clrscope.handlers.server.bad_lines import CheckedLines
from clrscope.handlers.server.mcp_server import build_server


async def serve(profile: str) -> None:
    services = Services()
    services.get(ToolSet).start_with(profile)
    server = build_server(services)
    async with stdio_server() as (lines, write), anyio.create_task_group() as tasks:
        read = CheckedLines(lines, write.send)
        sys.stdout = sys.stderr  # A stray print would otherwise reach the client at exit.
        if sys.platform != "win32":
            tasks.start_soon(_exit_on_signal, services)
        try:
            await server.run(read, write, server.create_initialization_options(NotificationOptions(tools_changed=True)))
        except Exception:
            logging.getLogger(__name__).exception("The connection failed")
            await _exit(services, 1)
        finally:
            await _exit(services, 0)


async def _exit_on_signal(services: Services) -> None:
    if sys.platform != "win32":
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
            await _exit(services, 128 + await anext(signals))


async def _exit(services: Services, status: int) -> NoReturn:
    with anyio.CancelScope(shield=True):
        await services.close()
        await anyio.sleep(0.05)  # Lets the last replies reach the pipe.
    sys.stderr.flush()
    # A normal exit would wait for busy workers, and for the thread that is blocked on stdin.
    os._exit(status)
