# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from clrscope.generated.contract import Model

from .shared import NewSessionArguments, SessionArguments, WaitArguments


class BriefArguments(Model):
    brief: bool = False


class SessionSummary(Model):
    session_id: Annotated[str, Field(alias="sessionId")]
    mode: str
    program: str
    state: Literal["running", "stopped", "exited"]
    process_id: Annotated[int | None, Field(alias="processId")]
    breakpoint_count: Annotated[int, Field(alias="breakpointCount")]
    selected: bool


class SessionList(Model):
    sessions: list[SessionSummary]


class OutputResult(Model):
    session_id: Annotated[str, Field(alias="sessionId")]
    lines: list[str]
    first_line: Annotated[int, Field(alias="firstLine")]
    total_lines: Annotated[int, Field(alias="totalLines")]
    dropped_lines: Annotated[int, Field(alias="droppedLines")]
    omitted_lines: Annotated[int, Field(alias="omittedLines")]


class TerminateSessionRequest(Model):
    session_id: Annotated[str, Field(alias="sessionId")]


class ListSessionsRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )


class SelectSessionRequest(Model):
    session_id: Annotated[str, Field(alias="sessionId")]


class ResumeArguments(SessionArguments, WaitArguments):
    thread_id: Annotated[int | None, Field(alias="threadId")] = None


class StepArguments(ResumeArguments, BriefArguments):
    count: Annotated[int, Field(ge=1, le=200)] = 1


class RestartRequest(SessionArguments, WaitArguments):
    rebuild: bool = False


class ContinueRequest(ResumeArguments, BriefArguments):
    line: Annotated[int | None, Field(ge=1, le=16000000)] = None
    file: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    input: str | None = None
    end_input: Annotated[bool, Field(alias="endInput")] = False


class PauseRequest(ResumeArguments):
    pass


class StepOverRequest(StepArguments):
    pass


class StepIntoRequest(StepArguments):
    pass


class StepOutRequest(StepArguments):
    pass


class StatusRequest(SessionArguments):
    timeout_ms: Annotated[int, Field(alias="timeoutMs", ge=0, le=600000)] = 0


class OutputRequest(SessionArguments):
    lines: Annotated[int, Field(ge=1, le=10000)] = 20
    before: Annotated[int | None, Field(ge=1)] = None
    breakpoint_id: Annotated[int | None, Field(alias="breakpointId")] = None


class TerminateRequest(SessionArguments):
    pass


class LaunchRequest(NewSessionArguments):
    program: Annotated[str | None, Field(min_length=1)] = None
    test: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    args: list[str] | None = None
    cwd: str | None = None
    stop_at_entry: Annotated[bool, Field(alias="stopAtEntry")] = False
    env: dict[str, str | bool | int | float] | None = None
    launch_profile: Annotated[str | None, Field(alias="launchProfile")] = None
    stdin: str | None = None


class AttachRequest(NewSessionArguments):
    process_id: Annotated[int | None, Field(alias="processId", ge=1, le=2147483647)] = None
    process_name: Annotated[str | None, Field(alias="processName", min_length=1)] = None
