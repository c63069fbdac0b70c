# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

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
    if TYPE_CHECKING:

        def to_keys(self) -> SetBreakpointResultKeys: ...


class RemoveBreakpointRequest(SessionArguments):
    id: int | None = None
    file: str | None = None
    line: int | None = None


class ListBreakpointsRequest(SessionArguments):
    pass


if TYPE_CHECKING:
    from .shared import SourceLine

    class SetBreakpointResultKeys(TypedDict):
        id: int
        verified: bool
        file: str | None
        line: int | None
        requested_line: int | None
        locations: list[SourceLine] | None
        location_count: int | None
        symbol: str | None
        route: str | None
        writes_to: str | None
        exception: str | None
        condition: str | None
        hit_count: int | None
        log_message: str | None
        compiled: bool | None
        passes: int | None
        hits: int
        message: str | None
        session_id: str | None
