# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from clrscope.generated.contract import Model


class DiagnoseProcessRequest(Model):
    question: Literal["hang", "cpu", "memory", "exceptions", "crash"]
    process_id: Annotated[int | None, Field(alias="processId", ge=1)] = None
    process_name: Annotated[str | None, Field(alias="processName")] = None
    session_id: Annotated[str | None, Field(alias="sessionId")] = None
    dump: str | None = None
    seconds: Annotated[int | None, Field(ge=1, le=120)] = None
    diagram: bool = False
    max_chars: Annotated[int, Field(alias="maxChars", ge=2000)] = 6000


class DiagnoseProcessResult(Model):
    finding: str
    stands_out: Annotated[bool, Field(alias="standsOut")]
    lines: list[str]
    omitted: str | None = None
    diagram: str | None = None
    speedscope: str | None = None
    flame_graph: Annotated[str | None, Field(alias="flameGraph")] = None
    paused_ms: Annotated[int | None, Field(alias="pausedMs")] = None
    note: str | None = None
