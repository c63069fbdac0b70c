"""The MCP face of the dispatcher."""

import asyncio
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from clrscope.handlers.base.errors import nearest
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.tools.support.catalogue import ToolSpec, catalogue

if TYPE_CHECKING:
    from clrscope.handlers.server.dispatch import Dispatcher

Context = ServerRequestContext[Any, Any]


def describe(tool: ToolSpec) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=tool.output_schema,
        annotations=types.ToolAnnotations.model_validate(tool.annotations),
    )


def _new_dispatcher(services: Services) -> "Dispatcher":
    from clrscope.handlers.server.dispatch import (
        Dispatcher,  # Brings jsonschema, which a handshake does not need.
    )

    return Dispatcher(services)


def _monitor(context: Context) -> Monitor:
    loop = asyncio.get_running_loop()

    def report(done: float, total: float | None, message: str | None) -> None:
        printable = message and message.encode(errors="backslashreplace").decode()
        asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total, printable), loop)

    return Monitor(report)


def build_server(services: Services) -> Server[Any]:
    tools = catalogue().tools

    async def list_tools(_: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[describe(tool) for tool in tools.values()])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools:
            candidates = nearest(params.name, tools)
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}", {"candidates": candidates})
        dispatcher = await anyio.to_thread.run_sync(services.get, _new_dispatcher)
        reply = await dispatcher.call(tools[params.name], params.arguments or {}, _monitor(context))
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        if reply.is_error:
            return types.CallToolResult(content=content, is_error=True)
        return types.CallToolResult(content=content, structured_content=reply.envelope)

    return Server(
        catalogue().name,
        version=version("clrscope"),
        instructions=catalogue().instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
