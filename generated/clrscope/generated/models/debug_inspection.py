# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field, StringConstraints

from clrscope.generated.contract import Model

from .shared import (
    DebugFrame,
    DebugVariable,
    SessionArguments,
    StopLocation,
    ThrownException,
)


class DebugScope(Model):
    name: str
    variables_reference: Annotated[int, Field(alias="variablesReference")]


class EvaluatedValue(Model):
    expression: str
    type: str
    value: str
    variables_reference: Annotated[int, Field(alias="variablesReference")]


class ScopesResult(Model):
    scopes: list[DebugScope]


class StoppedArguments(SessionArguments):
    pass


class FrameArguments(StoppedArguments):
    frame_id: Annotated[int | None, Field(alias="frameId")] = None


class DebugThread(Model):
    thread_id: Annotated[int, Field(alias="threadId")]
    name: str
    current: bool
    location: StopLocation | None = None


class EvaluationThrow(Model):
    """
    If the expression threw:
    """

    expression: str
    threw: ThrownException


class EvaluationOutcome(Model):
    """
    One of value, threw and error.
    """

    expression: str
    type: str | None = None
    value: str | None = None
    variables_reference: Annotated[int | None, Field(alias="variablesReference")] = None
    threw: ThrownException | None = None
    error: str | None = None


class EvaluatedValues(Model):
    """
    For expressions:
    """

    results: list[EvaluationOutcome]


class EvaluateRequest(FrameArguments):
    expression: Annotated[str | None, Field(max_length=4000, min_length=1)] = None
    expressions: list[Annotated[str, StringConstraints(min_length=1, max_length=4000)]] | None = None


class SetVariableRequest(FrameArguments):
    name: Annotated[str, Field(max_length=4000, min_length=1)]
    value: bool | int | float | Annotated[str, StringConstraints(max_length=4000)]


class VariablesRequest(FrameArguments):
    variables_reference: Annotated[int | None, Field(alias="variablesReference")] = None
    start: Annotated[int, Field(ge=0, le=2147483647)] = 0
    count: Annotated[int, Field(ge=1, le=1000)] = 50
    run_getters: Annotated[bool, Field(alias="runGetters")] = False


class VariablesResult(Model):
    variables: list[DebugVariable]
    total: int
    next_start: Annotated[int | None, Field(alias="nextStart")]


class ScopesRequest(FrameArguments):
    pass


class StackTraceRequest(StoppedArguments):
    physical: bool = False
    thread_id: Annotated[int | None, Field(alias="threadId")] = None
    depth: Annotated[int, Field(ge=0)] = 20


class StackTraceResult(Model):
    thread_id: Annotated[int, Field(alias="threadId")]
    frames: list[DebugFrame]
    total_frames: Annotated[int, Field(alias="totalFrames")]
    note: str | None = None


class ThreadsRequest(StoppedArguments):
    pass


class ThreadsResult(Model):
    threads: list[DebugThread]
    total: int
