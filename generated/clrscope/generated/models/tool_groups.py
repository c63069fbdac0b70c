# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from clrscope.generated.contract import Model


class ToolGroup(Model):
    name: str
    summary: str
    tools: list[str]
    loaded: bool


class ToolGroupList(Model):
    """
    With no `groups`:
    """

    profile: str
    groups: list[ToolGroup]


class LoadedTool(Model):
    name: str
    description: str
    input_schema: Annotated[dict[str, Any], Field(alias="inputSchema")]


class LoadedTools(Model):
    """
    With `groups`:
    """

    loaded: list[LoadedTool]
    already_loaded: Annotated[list[str], Field(alias="alreadyLoaded")]
    note: str


class ForwardedCall(Model):
    """
    Never sent. The dispatcher makes this call and returns its reply.
    """

    name: str
    arguments: dict[str, Any]


class LoadToolsRequest(Model):
    groups: list[str] | None = None


class InvokeToolRequest(Model):
    name: str
    arguments: dict[str, Any] | None = None
