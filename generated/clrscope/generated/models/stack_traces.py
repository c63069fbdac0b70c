# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    Counted,
    MoreAssembliesArguments,
    PageArguments,
    SourceLines,
)


class TraceException(Model):
    index: int
    type: str | None
    message: str | None
    inner_of: Annotated[int | None, Field(alias="innerOf")]


class FrameSource(Model):
    origin: Literal["embedded", "local", "sourcelink", "decompiled"]
    start_line: Annotated[int | None, Field(alias="startLine")]
    text: str
    truncated: bool


class TraceFrame(Model):
    exception: int
    text: str
    is_user_code: Annotated[bool, Field(alias="isUserCode")]
    repeats: int | None = None
    name: str | None = None
    part: str | None = None
    signature: str | None = None
    candidates: list[str] | None = None
    type_name: Annotated[str | None, Field(alias="typeName")] = None
    member_name: Annotated[str | None, Field(alias="memberName")] = None
    assembly_path: Annotated[str | None, Field(alias="assemblyPath")] = None
    file: str | None = None
    line: int | None = None
    statement: str | None = None
    call_lines: Annotated[list[int] | None, Field(alias="callLines")] = None
    lines: SourceLines | None = None
    source: FrameSource | None = None
    note: str | None = None


class ExplainStackTraceRequest(AssemblyArguments, MoreAssembliesArguments, PageArguments):
    stack_trace: Annotated[str, Field(alias="stackTrace", min_length=1)]
    max_lines: Annotated[int, Field(alias="maxLines", ge=1, le=80)] = 15


class ExplainStackTraceResult(Counted):
    exceptions: list[TraceException]
    frames: list[TraceFrame]
    if TYPE_CHECKING:

        def to_keys(self) -> ExplainStackTraceResultKeys: ...


if TYPE_CHECKING:

    class ExplainStackTraceResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        exceptions: list[TraceException]
        frames: list[TraceFrame]
