# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import BreakpointArguments, BreakpointState, SessionArguments


class BreakpointList(Model):
    session_id: Annotated[str | None, Field(alias="sessionId")]
    breakpoints: list[BreakpointState]
    removed_ids: Annotated[list[int] | None, Field(alias="removedIds")] = None


class SetBreakpointRequest(BreakpointArguments, SessionArguments):
    pass


class SetBreakpointResult(BreakpointState):
    session_id: Annotated[str | None, Field(alias="sessionId")]


class RemoveBreakpointRequest(SessionArguments):
    id: int | None = None
    file: str | None = None
    line: int | None = None


class ListBreakpointsRequest(SessionArguments):
    pass
