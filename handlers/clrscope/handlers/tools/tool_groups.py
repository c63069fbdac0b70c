"""Handlers of specs/tools/tool_groups.yaml."""

from clrscope.generated.models.tool_groups import (
    ForwardedCall,
    InvokeToolRequest,
    LoadedTool,
    LoadedTools,
    LoadToolsRequest,
    ToolGroup,
    ToolGroupList,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue
from clrscope.handlers.calls.choices import split_choices
from clrscope.handlers.calls.tool_set import CORE_GROUP, LOADERS_GROUP, ToolSet


def _tools_of(*groups: str) -> list[ToolSpec]:
    return [tool for tool in catalogue().tools.values() if tool.group in groups]


def load_tools(request: LoadToolsRequest, call: Call) -> ToolGroupList | LoadedTools:
    tool_set = call.services.get(ToolSet)
    always_listed = {CORE_GROUP, LOADERS_GROUP}.intersection(catalogue().profiles[tool_set.profile])
    summaries = {name: catalogue().groups[name] for name in tool_set.allowed if name not in always_listed}
    text = ",".join(request.groups or ())
    if not text.strip(", "):
        groups = [
            ToolGroup(
                name=name, summary=summary, tools=[t.name for t in _tools_of(name)], loaded=name in tool_set.groups
            )
            for name, summary in summaries.items()
        ]
        return ToolGroupList(profile=tool_set.profile, groups=groups)
    asked = split_choices("groups", text, list(dict.fromkeys([*summaries, CORE_GROUP])))
    already = [name for name in asked if name in tool_set.groups]
    tools = [tool for tool in _tools_of(*asked) if not tool_set.lists(tool)]
    tool_set.groups |= set(asked)
    note = "If your client does not list these tools now, call them through invoke_tool."
    is_too_long = len(to_json([(tool.description, tool.input_schema) for tool in tools])) > call.page_budget * 0.9
    if is_too_long:
        note += " To fit this reply, each inputSchema names only the arguments; tools/list has them whole."
    loaded = [
        LoadedTool(name=tool.name, description=tool.description, input_schema=_schema(tool, brief=is_too_long))
        for tool in tools
    ]
    return LoadedTools(loaded=loaded, already_loaded=already, note=note)


def _schema(tool: ToolSpec, *, brief: bool) -> dict[str, object]:
    names = {name: {"type": schema.get("type")} for name, schema in tool.input_schema["properties"].items()}
    return {**tool.input_schema, "properties": names} if brief else tool.input_schema


def invoke_tool(request: InvokeToolRequest, call: Call) -> ForwardedCall:
    if request.name.strip() in (tool.name for tool in _tools_of(LOADERS_GROUP)):
        raise ToolError(
            ErrorCode.INVALID_ARGUMENT, f"{request.name} cannot be called through invoke_tool. Call it directly."
        )
    target = call.services.get(ToolSet).require(request.name.strip())
    return ForwardedCall(name=target.name, arguments=request.arguments or {})
