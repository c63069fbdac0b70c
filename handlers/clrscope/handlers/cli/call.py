"""`clrscope call TOOL key=value...`."""

import json
import sys
from typing import Any

import anyio

from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import ToolSpec
from clrscope.handlers.cli.tools import tool_or_complaint
from clrscope.handlers.server.dispatch import Dispatcher
from clrscope.handlers.server.envelope import Reply


def run_call(name: str, pairs: list[str]) -> int:
    """0 for an answer, 1 for a tool error, 2 for a malformed command."""
    if (tool := tool_or_complaint(name)) is None:
        return 2
    if malformed := [pair for pair in pairs if "=" not in pair]:
        print(f"clrscope: '{malformed[0]}' is not of the form key=value.", file=sys.stderr)
        return 2
    reply = anyio.run(_dispatch, tool, _arguments(pairs))
    print(json.dumps(reply.envelope, indent=2, ensure_ascii=False))
    return int(reply.is_error)


def _arguments(pairs: list[str]) -> dict[str, Any]:
    """Values stay text, which the dispatcher converts. A repeated key makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        key, _, value = pair.partition("=")
        values.setdefault(key, []).append(value)
    return {key: given if len(given) > 1 else given[0] for key, given in values.items()}


async def _dispatch(tool: ToolSpec, arguments: dict[str, Any]) -> Reply:
    services = Services()
    try:
        return await Dispatcher(services).call(tool, arguments)
    finally:
        with anyio.CancelScope(shield=True):
            await services.close()
