"""What a running call sends to the client: progress, and questions, in either protocol era."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.wire import escape_surrogates
from clrscope.handlers.server.questions import Ask, Choice

Context = ServerRequestContext[Any, Any]

_QUIET_SECONDS = 2


class InputNeededError(Exception):
    """From 2026-07-28 on, a question ends the call, and the client repeats it with the answer."""

    def __init__(self, result: types.InputRequiredResult) -> None:
        self.result = result


@contextmanager
def monitor_for(context: Context) -> Iterator[Monitor]:
    """Clients time out a call that is silent, so there is some progress every few seconds."""
    if (context.meta or {}).get("progress_token") is None:
        yield Monitor()
        return
    loop = asyncio.get_running_loop()

    def report(done: float, total: float | None, message: str | None) -> None:
        sending = context.session.report_progress(done, total, message and escape_surrogates(message))
        asyncio.run_coroutine_threadsafe(sending, loop)

    async def pulse() -> None:
        while True:
            await asyncio.sleep(_QUIET_SECONDS)
            monitor.pulse(_QUIET_SECONDS / 2)

    monitor, pulsing = Monitor(report), loop.create_task(pulse())
    try:
        yield monitor
    finally:
        pulsing.cancel()


def asker_for(context: Context, params: types.CallToolRequestParams) -> Ask | None:
    """None if the client cannot show a form."""
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    if elicitation is None or (elicitation.url is not None and elicitation.form is None):
        return None

    async def ask(choice: Choice) -> object:
        field = {"type": "string", "title": choice.key, "enum": choice.candidates}
        schema = {"type": "object", "properties": {choice.key: field}, "required": [choice.key]}
        answer: object
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            try:
                answer = await context.session.elicit_form(choice.message, schema, context.request_id)
            except MCPError:
                return None
        elif (answer := (params.input_responses or {}).get(choice.key)) is None:
            form = types.ElicitRequestFormParams(message=choice.message, requested_schema=schema)
            raise InputNeededError(
                types.InputRequiredResult(input_requests={choice.key: types.ElicitRequest(params=form)})
            )
        if isinstance(answer, types.ElicitResult) and answer.action == "accept" and answer.content:
            return answer.content.get(choice.key)
        return None

    return ask
