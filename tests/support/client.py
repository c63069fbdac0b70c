"""A real MCP client with a blocking face, talking to a server process over stdio."""

import json
import os
import sys
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Session:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client
        self.placeholders = {}
        """Text that differs between machines, and what stands for it in golden files."""
        self.volatile_keys = set()
        """Payload keys whose values differ between runs."""

    def run(self, method, *arguments, **options):
        """Any method of the MCP client, such as `list_tools`."""
        return self.portal.call(partial(getattr(self.client, method), *arguments, **options))

    def call(self, tool, /, **arguments):
        """The envelope. The client has checked it against the tool's output schema."""
        result = self.run("call_tool", tool, json.loads(json.dumps(arguments, default=os.fspath)))
        envelope = json.loads(result.content[0].text)
        assert result.is_error == (envelope["kind"] == "error")
        assert result.structured_content == (None if result.is_error else envelope)
        return envelope

    def data(self, tool, /, **arguments):
        envelope = self.call(tool, **arguments)
        assert envelope["kind"] != "error", envelope
        return envelope["data"]

    def error(self, tool, code, /, **arguments):
        envelope = self.call(tool, **arguments)
        assert envelope.get("code") == code, envelope
        assert envelope["message"]
        assert envelope["suggestion"]
        return envelope

    def all_pages(self, tool, key, /, **arguments):
        """The items under `key`, over every page."""
        page = self.data(tool, **arguments)
        items = list(page[key])
        while page["nextToken"]:
            page = self.data(tool, **arguments, continuationToken=page["nextToken"])
            items += page[key]
        return items


@contextmanager
def connect(*flags, env=None, cwd=None, command=(sys.executable, "-m", "clrscope"), **client_options):
    """Starts `clrscope FLAGS` with this process's environment plus `env`."""
    variables = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    server = StdioServerParameters(command=command[0], args=[*command[1:], *flags], env=variables, cwd=cwd)
    with start_blocking_portal() as portal:
        connection = portal.wrap_async_context_manager(Client(server, **client_options))
        client = connection.__enter__()
        try:
            yield Session(portal, client)
        finally:
            # Not told of a failed assertion, which it would bury in nested exception groups.
            connection.__exit__(None, None, None)
