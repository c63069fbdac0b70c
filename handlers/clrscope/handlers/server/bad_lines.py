"""Answers the lines that `mcp` drops in silence: text that is not JSON, and batches. Forgives a byte-order mark."""

import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable

import mcp_types as types
from anyio import EndOfStream
from anyio.abc import ObjectReceiveStream
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

Incoming = SessionMessage | Exception
_log = logging.getLogger(__name__)


class CheckedLines(ObjectReceiveStream[Incoming]):
    def __init__(self, source: AsyncIterator[Incoming], reply: Callable[[SessionMessage], Awaitable[None]]) -> None:
        self._source = source
        self._reply = reply

    async def receive(self) -> Incoming:
        if (item := await anext(self._source, None)) is None:
            raise EndOfStream
        if isinstance(item, ValidationError):
            item = _without_mark(item)
        for refusal in _refusals(item) if isinstance(item, ValidationError) else ():
            _log.warning("A line from the client was refused: %s", refusal.error.message)
            await self._reply(SessionMessage(refusal))
        return item

    async def aclose(self) -> None:
        """The source belongs to the transport."""


def _without_mark(error: ValidationError) -> Incoming:
    line = error.errors()[0]["input"]
    if not (isinstance(line, str) and line.startswith("\ufeff")):
        return error
    try:
        return SessionMessage(types.jsonrpc_message_adapter.validate_json(line[1:], by_name=False))
    except ValidationError as other:
        return other


def _refusals(error: ValidationError) -> list[types.JSONRPCError]:
    first = error.errors()[0]
    given = first["input"]
    if first["type"] == "json_invalid":
        try:
            json.loads(given)
        except json.JSONDecodeError as cause:
            message = f"The line is not JSON: {cause}. Send one message on each line."
            return [_refusal(None, types.PARSE_ERROR, message)] if given.strip() else []
        except (ValueError, RecursionError):
            pass  # JSON beyond a parser's limits, which `mcp` has answered.
        return []
    if first["type"] != "model_type" or len(first["loc"]) != 1:
        return []
    if not isinstance(given, list):
        return [_refusal(None, types.INVALID_REQUEST, "A message must be a JSON object.")]
    ids = [each["id"] for each in given if isinstance(each, dict) and type(each.get("id")) in (int, str)]
    message = "Batches are not supported. Send one message on each line."
    return [_refusal(each, types.INVALID_REQUEST, message) for each in ids or [None]]


def _refusal(request_id: int | str | None, code: int, message: str) -> types.JSONRPCError:
    return types.JSONRPCError(jsonrpc="2.0", id=request_id, error=types.ErrorData(code=code, message=message))
