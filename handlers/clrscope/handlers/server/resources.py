"""Resource templates. Reading one is a tool call under another name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mcp_types as types
from mcp import MCPError

from clrscope.handlers.base.wire import escape_surrogates
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue

MIME_TYPE = "application/json"


def list_templates() -> list[types.ResourceTemplate]:
    return [
        types.ResourceTemplate(
            name=name, uri_template=each.uri_template, description=each.description, mime_type=MIME_TYPE
        )
        for name, each in catalogue().resources.items()
    ]


def call_for(uri: str) -> tuple[ToolSpec, dict[str, Any]]:
    """The tool call whose reply is the resource."""
    for resource in catalogue().resources.values():
        # A variable may hold slashes, because people paste a path without encoding it.
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+)", re.escape(resource.uri_template))
        if match := re.fullmatch(pattern, uri):
            values = {name: unquote(text, errors="surrogateescape") for name, text in match.groupdict().items()}
            for route in resource.routes:
                if all(values[name].startswith(prefix) for name, prefix in route["prefixes"].items()):
                    arguments = {argument: values[name] for argument, name in route["arguments"].items()}
                    return catalogue().tools[route["tool"]], arguments
    templates = ", ".join(each.uri_template for each in catalogue().resources.values())
    raise MCPError(types.INVALID_PARAMS, f"The URI fits none of the templates: {templates}", {"uri": uri})


def type_links(named: Sequence[tuple[Path, str]]) -> Iterator[dict[str, str]]:
    """`resource_link` blocks, as on the wire, for pairs of an assembly and a metadata name."""
    template = catalogue().resources["type"].uri_template
    for assembly, links in groupby(named, itemgetter(0)):
        path = quote(str(assembly), safe="", errors="surrogateescape")
        for name in (escape_surrogates(raw) for _, raw in links):
            uri = template.format(path=path, fullName=quote(name, safe=""))
            yield {"type": "resource_link", "uri": uri, "name": name, "mimeType": MIME_TYPE}
