"""The path of a call, shared by MCP and the command line: arguments in, one envelope out."""

import asyncio
import importlib
import inspect
import logging
import time
from collections.abc import Awaitable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, cast

import anyio

from clrscope.generated.contract import Binding, Model
from clrscope.generated.models.shared import ProjectionArguments
from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import recording
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.monitor import CancelledError, Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue
from clrscope.handlers.calls.response_cache import ResponseCache
from clrscope.handlers.server.arguments import checked_arguments
from clrscope.handlers.server.envelope import Reply, failure, success
from clrscope.handlers.server.questions import Ask, choice_for

_log = logging.getLogger(__name__)

_WORKER_THREADS = 128
"""Many, since most that are busy at once only wait: for an index that another builds, or for MSBuild."""
_FIT_ATTEMPTS = 3


def load_binding(tool: ToolSpec) -> Binding:
    """Imports the tool's models and handlers, the first time."""
    return cast(Binding, importlib.import_module(f"clrscope.generated.stubs.{tool.module}").BINDINGS[tool.name])


def preload_common_tools() -> None:
    """Keeps imports out of the likeliest first calls."""
    for tool in catalogue().tools.values():
        if tool.module in catalogue().preload:
            load_binding(tool)


class Dispatcher:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._cache: ResponseCache[Reply] = ResponseCache(services.options)
        self._bindings: dict[str, Binding] = {}
        self._loading = asyncio.Lock()
        # Its own limiter, so that busy workers cannot keep stdin and stdout from their threads.
        self._workers = anyio.CapacityLimiter(_WORKER_THREADS)

    async def call(
        self, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor | None = None, ask: Ask | None = None
    ) -> Reply:
        """Every failure becomes an error reply. With `ask`, an ambiguity is put to the user first."""
        started, outcome = time.monotonic(), "cancelled"
        log.calls.info("%s %r", tool.name, arguments)
        try:
            reply = await self._settle(tool, arguments, monitor or Monitor(), ask)
            outcome = f"{reply.envelope.get('code') or reply.envelope['kind']}, {len(reply.text)} characters"
            return reply
        finally:
            log.calls.info("%s took %.1f ms: %s", tool.name, (time.monotonic() - started) * 1000, outcome)

    async def _settle(self, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor, ask: Ask | None) -> Reply:
        if not tool.kinds:
            try:
                tool, arguments = await self._forwarded(tool, arguments, monitor)
            except ToolError as error:
                return failure(error)
        reply = await self._answer(tool, arguments, monitor)
        choice = ask and choice_for(tool, reply)
        if ask and choice and (answer := await ask(choice)) in choice.candidates:
            return await self._answer(tool, {**arguments, choice.argument: answer}, monitor)
        return reply

    async def _binding(self, tool: ToolSpec) -> Binding:
        async with self._loading:  # Or a call would overtake one whose tool is still being imported.
            if tool.name not in self._bindings:
                self._bindings[tool.name] = await anyio.to_thread.run_sync(load_binding, tool)
        return self._bindings[tool.name]

    async def _forwarded(
        self, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor
    ) -> tuple[ToolSpec, dict[str, Any]]:
        binding = await self._binding(tool)
        call = self._new_call(binding, tool, arguments, monitor)
        target = cast(Model, binding.handler(call.request, call)).to_wire()
        return catalogue().tools[target["name"]], target["arguments"]

    async def _answer(self, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor) -> Reply:
        try:
            binding = await self._binding(tool)
            if inspect.iscoroutinefunction(binding.handler):
                return await self._run_on_loop(binding, self._new_call(binding, tool, arguments, monitor))
            return await anyio.to_thread.run_sync(
                lambda: self._run_in_thread(binding, tool, arguments, monitor),
                abandon_on_cancel=True,
                limiter=self._workers,
            )
        except anyio.get_cancelled_exc_class():
            monitor.cancel()
            raise
        except Exception as error:
            return failure(_as_tool_error(tool, error))

    def _request(self, binding: Binding, tool: ToolSpec, arguments: dict[str, Any]) -> Model:
        options = self.services.options
        defaults = {name: True for name, key in tool.arguments_with("defaultOption").items() if getattr(options, key)}
        return binding.request.model_validate(defaults | checked_arguments(tool, arguments))

    def _new_call(self, binding: Binding, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor) -> Call:
        return Call(self.services, monitor, tool=tool, request=self._request(binding, tool, arguments))

    async def _run_on_loop(self, binding: Binding, call: Call) -> Reply:
        async with _turn(call):
            result = await cast(Awaitable[Model], binding.handler(call.request, call))
        return _within_limit(call, success(call, result))

    def _run_in_thread(self, binding: Binding, tool: ToolSpec, arguments: dict[str, Any], monitor: Monitor) -> Reply:
        with recording() as reads:
            call = self._new_call(binding, tool, arguments, monitor)
            if cached := self._cache.get(call):
                log.calls.info("%s is answered from the cache", tool.name)
                return cached
            for _ in range(_FIT_ATTEMPTS):
                try:
                    reply = success(call, cast(Model, binding.handler(call.request, call)))
                except CancelledError:
                    raise ToolError(ErrorCode.INTERNAL_ERROR, "The call was cancelled.") from None
                except ToolError as error:
                    raise _with_staleness(error, call) from None
                excess = len(reply.text) - MAX_RESPONSE_CHARS
                if excess <= 0 or not tool.is_paged:
                    break
                budget = call.page_budget - excess - 2_000
                call = Call(self.services, monitor, tool=tool, request=call.request, page_budget=budget)
        self._cache.put(call, _within_limit(call, reply), reads)
        return reply


def _turn(call: Call) -> AbstractAsyncContextManager[None]:
    if not call.tool.turn:
        return nullcontext()
    from clrscope.handlers.calls.turns import Turns  # It imports the debugger, which would slow every start.

    return call.services.get(Turns).taken(call)


def _with_staleness(error: ToolError, call: Call) -> ToolError:
    """What "does not exist" may have been written since the build."""
    if stale := call.caveats.stale:
        error.details = {**(error.details or {}), "stale": stale.to_wire()}
        is_edited = stale.changed or stale.added or stale.deleted or stale.behind
        cause = "The sources differ from the build" if is_edited else "A project that is not built was not searched"
        error.message += f" {cause}; see details.stale."
    return error


def _within_limit(call: Call, reply: Reply) -> Reply:
    if len(reply.text) <= MAX_RESPONSE_CHARS:
        return reply
    is_full = (given := call.given(ProjectionArguments)) and given.projection == "full"
    raise ToolError(
        ErrorCode.RESPONSE_TOO_LARGE,
        f"The answer has {len(reply.text)} characters, and the limit is {MAX_RESPONSE_CHARS}.",
        recommended_params={"projection": "summary"} if is_full else None,
    )


def _as_tool_error(tool: ToolSpec, error: Exception) -> ToolError:
    if isinstance(error, ToolError):
        return error
    if isinstance(error, PermissionError):
        return ToolError(ErrorCode.ACCESS_DENIED, f"Access to {error.filename or 'a file'} was denied.")
    _log.error("%s failed", tool.name, exc_info=error)
    return ToolError(ErrorCode.INTERNAL_ERROR, f"{tool.name} failed: {type(error).__name__}: {error}")
