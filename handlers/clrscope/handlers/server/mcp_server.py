"""The MCP face of the dispatcher."""

from importlib.metadata import version
from typing import Any, cast

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import Server
from mcp.server.caching import CacheHint
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.wire import escape_surrogates
from clrscope.handlers.calls.catalogue import ToolSpec, Variable, catalogue
from clrscope.handlers.calls.tool_set import ToolSet
from clrscope.handlers.server import prompts, resources
from clrscope.handlers.server.client_link import Context, InputNeededError, asker_for, monitor_for
from clrscope.handlers.server.dispatch import Dispatcher
from clrscope.handlers.server.envelope import Reply, failure
from clrscope.handlers.server.roots import ClientRoots

_FIRST_VERSION_WITH_LINKS = "2025-06-18"
_MAX_COMPLETIONS = 100
_LINK_FRAME_CHARS = len('{"type": "", "uri": "", "name": "", "mimeType": ""}, ')


def build_server(services: Services) -> Server[Any]:
    handlers = _Handlers(services)
    ttl = catalogue().list_ttl_seconds * 1000
    server: Server[Any] = Server(
        catalogue().name,
        version=version("clrscope"),
        instructions=services.get(ToolSet).instructions,
        cache_hints={
            "tools/list": CacheHint(ttl, "private" if services.get(ToolSet).can_grow else "public"),
            "prompts/list": CacheHint(ttl, "public"),
            "resources/list": CacheHint(ttl, "public"),
            "resources/templates/list": CacheHint(ttl, "public"),
        },
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
        on_completion=handlers.complete,
        on_subscriptions_listen=ListenHandler(handlers.changes),
    )
    server.middleware.clear()  # Only OpenTelemetry spans, which nothing exports.
    server.add_notification_handler("notifications/roots/list_changed", types.NotificationParams, handlers.roots.forget)
    return server


class _Handlers:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._tools = services.get(ToolSet)
        self._dispatcher = Dispatcher(services)
        self.roots = ClientRoots(services.options)
        self.changes = InMemorySubscriptionBus()

    async def list_tools(self, _: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool) for tool in self._tools.listed()])

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        groups = self._tools.groups
        try:
            tool = self._tools.require(params.name)
            await self.roots.learn(context, params)
            ask = asker_for(context, params)
            with monitor_for(context) as monitor:
                reply = await self._dispatcher.call(tool, params.arguments or {}, monitor, ask)
        except InputNeededError as needed:
            return needed.result
        except ToolError as error:
            if error.code is ErrorCode.TOOL_NOT_FOUND:
                raise MCPError(types.INVALID_PARAMS, error.message, error.recommended_params) from None
            reply = failure(error)
        if self._tools.groups != groups:
            # Each of these reaches the clients of one protocol era.
            await context.session.send_tool_list_changed()
            await self.changes.publish(ToolsListChanged())
        return _tool_result(reply, with_links=context.protocol_version >= _FIRST_VERSION_WITH_LINKS)

    async def list_prompts(self, _: Context, __: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompts.list_prompts())

    async def get_prompt(self, _: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        return prompts.get_prompt(params.name, params.arguments or {})

    async def list_resources(self, _: Context, __: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[])

    async def list_resource_templates(self, _: Context, __: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=resources.list_templates())

    async def read_resource(self, _: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        reply = await self._dispatcher.call(*resources.call_for(params.uri))
        if reply.is_error:
            is_ours = reply.envelope["code"] == ErrorCode.INTERNAL_ERROR
            raise MCPError(
                types.INTERNAL_ERROR if is_ours else types.INVALID_PARAMS, reply.envelope["message"], reply.envelope
            )
        content = types.TextResourceContents(uri=params.uri, mime_type=resources.MIME_TYPE, text=reply.text)
        return types.ReadResourceResult(contents=[content])

    async def complete(self, _: Context, params: types.CompleteRequestParams) -> types.CompleteResult:
        variables, argument = _variables_of(params.ref), params.argument
        if argument.name not in variables:
            raise MCPError(types.INVALID_PARAMS, f"That prompt or template has no variable '{argument.name}'.")
        others = (params.context.arguments if params.context else None) or {}

        def find() -> list[str]:
            from clrscope.handlers.server.completion import complete  # Brings the metadata reader.

            return complete(self._services, variables, argument.name, argument.value, others)

        values = await anyio.to_thread.run_sync(find, abandon_on_cancel=True)
        shown = [escape_surrogates(value) for value in values[:_MAX_COMPLETIONS]]
        completion = types.Completion(values=shown, total=len(values), has_more=len(values) > len(shown))
        return types.CompleteResult(completion=completion)


def _describe(tool: ToolSpec) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=tool.output_schema,
        annotations=types.ToolAnnotations.model_validate(tool.annotations),
    )


def _tool_result(reply: Reply, *, with_links: bool) -> types.CallToolResult:
    content, room = [{"type": "text", "text": reply.text}], MAX_RESPONSE_CHARS - len(reply.text)
    for link in resources.type_links(reply.links if with_links else ()):
        # Some clients hand each link to the model. The text names every type, so the last links can go.
        room -= sum(map(len, link.values())) + _LINK_FRAME_CHARS
        if room < 0:
            break
        content.append(link)
    result: dict[str, Any] = {"resultType": "complete", "content": content, "isError": reply.is_error}
    if not reply.is_error:
        result["structuredContent"] = reply.envelope
    # `mcp` checks the wire form anyway, and going there through its models would cost a millisecond a page.
    return cast(types.CallToolResult, result)


def _variables_of(reference: types.PromptReference | types.ResourceTemplateReference) -> dict[str, Variable]:
    if isinstance(reference, types.PromptReference):
        prompt = catalogue().prompts.get(reference.name)
        return prompt.variables if prompt else {}
    return next((each.variables for each in catalogue().resources.values() if each.uri_template == reference.uri), {})
