"""`clrscope demo`: a real MCP client that starts the server and tours an assembly."""

import os
import sys
import time
from importlib.metadata import distribution
from typing import Any

import anyio
from mcp import Client, StdioServerParameters
from mcp_types import TextContent

_SHOWN = 6
_LINES_SHOWN = 10
_WIDTH = 150
_TYPES_COMPARED = 200


class _Tour:
    def __init__(self, client: Client, assembly: str) -> None:
        self._client = client
        self._assembly = assembly

    async def question(self, tool: str, *, within: str | None = None, **arguments: Any) -> None:
        if answer := await self._call(tool, {"within": within} if within else {}, arguments):
            lines = answer.get("lines", [])
            rest = [f"... {len(lines) - _LINES_SHOWN} more lines"] if lines[_LINES_SHOWN:] else []
            _show(*(line[:_WIDTH] for line in lines[:_LINES_SHOWN]), *rest, *filter(None, [answer.get("note")]))

    async def ask(self, tool: str, **arguments: Any) -> Any:
        return await self._call(tool, {"assemblyPath": self._assembly}, arguments)

    async def _call(self, tool: str, scope: dict[str, str], arguments: dict[str, Any]) -> Any:
        """The reply's data, or None after printing the error."""
        started = time.perf_counter()
        result = await self._client.call_tool(tool, scope | arguments)
        shown = "".join(f" {key}={value}" for key, value in arguments.items())
        print(f"\n> {tool}{shown}  ({(time.perf_counter() - started) * 1000:.0f} ms)")
        if result.structured_content is None:
            _show(*(block.text for block in result.content if isinstance(block, TextContent)))
            return None
        return result.structured_content["data"]

    async def run(self) -> bool:
        info = await self.ask("get_assembly_info")
        if info is None:
            return False
        _show(info["fullName"], f"targets {info['targetFramework']}", f"at {info['location']}")
        listing = await self.ask("get_types_from_assembly", maxItems=_TYPES_COMPARED)
        if listing is None:
            return False
        names = [each["FullName"] for each in listing["types"]]
        _show(*names[:_SHOWN], listing.get("note") or f"... {listing['totalTypeCount']} public types in all")
        if names:
            await self._tour_type(next((name for name in names if name.endswith(".PyObject")), names[0]))
        if message := await self._some_message():
            await self.question("explain_error", within=self._assembly, text=message)
        return True

    async def _some_message(self) -> str | None:
        found = await self.ask("search_strings", textContains="must be", maxItems=1)
        messages: list[str] = [each["value"] for each in found["results"]] if found else []
        _show(*messages)
        return next(iter(messages), None)

    async def _tour_type(self, name: str) -> None:
        await self.question("find_symbol", within=self._assembly, query=name.rpartition(".")[2])
        await self.question("show_api", within=self._assembly, symbol=name)
        await self.question("find_usages", within=self._assembly, symbol=name)
        members = await self.ask("get_type_members", typeName=name, kinds="method", maxItems=_SHOWN)
        if members:
            _show(*(each["signature"] for each in members["members"]), f"... {members['total']} methods in all")
        if members and members["members"]:
            await self.question("show_source", within=self._assembly, symbol=f"{name}.{members['members'][0]['name']}")


def _show(*lines: str) -> None:
    for line in lines:
        print(f"  {line}")


async def _demo(assembly: str) -> bool:
    server = StdioServerParameters(command=sys.executable, args=["-m", "clrscope"], env=dict(os.environ))
    async with Client(server) as client:
        print(f"Connected to clrscope over stdio: {len((await client.list_tools()).tools)} tools.")
        return await _Tour(client, assembly).run()


def run_demo(assembly: str | None) -> int:
    sample = distribution("pythonnet").locate_file("pythonnet/runtime/Python.Runtime.dll")
    return 0 if anyio.run(_demo, assembly or str(sample)) else 1
