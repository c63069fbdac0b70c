# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    GraphArguments,
    MethodBodyArguments,
    NonPublicArguments,
    Noted,
    ProjectionArguments,
    SourcePosition,
)


class MethodCallsHead(Model):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    method_name: Annotated[str, Field(alias="methodName")]
    matched_overloads: Annotated[int, Field(alias="matchedOverloads")]
    any_bodyless: Annotated[bool, Field(alias="anyBodyless")]
    format: str


class CallDiagram(MethodCallsHead):
    """
    With `format=mermaid`:
    """

    depth: int
    diagram: str
    node_count: Annotated[int, Field(alias="nodeCount")]
    edge_count: Annotated[int, Field(alias="edgeCount")]
    truncated: bool
    note: str | None


class CalledMethod(SourcePosition):
    target: str
    kind: str
    source_method: Annotated[str, Field(alias="sourceMethod")]


class AccessedField(SourcePosition):
    target: str
    access: str
    source_method: Annotated[str, Field(alias="sourceMethod")]


class MethodCalls(MethodCallsHead, Noted):
    """
    With `format=json`:
    """

    projection: str
    calls: list[str | CalledMethod]
    field_accesses: Annotated[list[str | AccessedField], Field(alias="fieldAccesses")]
    truncated: bool | None = None


class GetMethodCallsRequest(MethodBodyArguments, NonPublicArguments, ProjectionArguments, GraphArguments):
    depth: Annotated[int, Field(ge=1, le=5)] = 1
