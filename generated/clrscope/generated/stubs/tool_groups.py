# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.tool_groups must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.tool_groups import (
    ForwardedCall,
    InvokeToolRequest,
    LoadedTools,
    LoadToolsRequest,
    ToolGroupList,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import tool_groups as handlers

load_tools: Callable[[LoadToolsRequest, Call], ToolGroupList | LoadedTools] = handlers.load_tools
invoke_tool: Callable[[InvokeToolRequest, Call], ForwardedCall] = handlers.invoke_tool

BINDINGS = {
    "load_tools": Binding(LoadToolsRequest, load_tools),
    "invoke_tool": Binding(InvokeToolRequest, invoke_tool),
}
