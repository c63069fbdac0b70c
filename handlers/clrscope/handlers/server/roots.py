"""Learns the client's roots, which are the workspace unless one was chosen."""

import asyncio
from pathlib import Path

import anyio
import mcp_types as types
from mcp import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from clrscope.handlers.base.files import absolute, is_folder, path_of_uri
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.options import RuntimeOptions
from clrscope.handlers.server.client_link import Context, InputNeededError

_KEY = "roots"
_PATIENCE_SECONDS = 5


class ClientRoots:
    """Asks on the first call, and again after the client says that they changed."""

    def __init__(self, options: RuntimeOptions) -> None:
        self._options = options
        self._is_known = False
        self._asking = asyncio.Lock()

    async def forget(self, _: Context, __: object) -> None:
        self._is_known = False

    async def learn(self, context: Context, params: types.CallToolRequestParams) -> None:
        capabilities = context.session.client_capabilities
        if self._options.chosen_workspace or not capabilities or capabilities.roots is None:
            return
        async with self._asking:  # In turn, so that calls keep their order.
            if self._is_known:
                return
            answer: object = None
            if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
                request = context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
                with falling_back(MCPError, ValidationError), anyio.move_on_after(_PATIENCE_SECONDS):
                    answer = await request
            elif params.input_responses is None:
                raise InputNeededError(types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()}))
            else:
                answer = params.input_responses.get(_KEY)
            self._is_known = True
            if isinstance(answer, types.ListRootsResult):
                self._options.client_roots = list(filter(None, (_folder(str(each.uri)) for each in answer.roots)))


def _folder(uri: str) -> Path | None:
    """None unless it is a folder on this machine."""
    with falling_back(ValueError, OSError):
        if (text := path_of_uri(uri)) and is_folder(path := absolute(text)):
            return path
    return None
