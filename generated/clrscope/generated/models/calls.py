# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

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
    if TYPE_CHECKING:

        def to_keys(self) -> MethodCallsHeadKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> CallDiagramKeys: ...


class CalledMethod(SourcePosition):
    target: str
    kind: str
    source_method: Annotated[str, Field(alias="sourceMethod")]
    if TYPE_CHECKING:

        def to_keys(self) -> CalledMethodKeys: ...


class AccessedField(SourcePosition):
    target: str
    access: str
    source_method: Annotated[str, Field(alias="sourceMethod")]
    if TYPE_CHECKING:

        def to_keys(self) -> AccessedFieldKeys: ...


class MethodCalls(MethodCallsHead, Noted):
    """
    With `format=json`:
    """

    projection: str
    calls: list[str | CalledMethod]
    field_accesses: Annotated[list[str | AccessedField], Field(alias="fieldAccesses")]
    truncated: bool | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> MethodCallsKeys: ...


class GetMethodCallsRequest(MethodBodyArguments, NonPublicArguments, ProjectionArguments, GraphArguments):
    depth: Annotated[int, Field(ge=1, le=5)] = 1


if TYPE_CHECKING:

    class MethodCallsKeys(TypedDict):
        declaring_type: str
        method_name: str
        matched_overloads: int
        any_bodyless: bool
        format: str
        note: str | None
        projection: str
        calls: list[str | CalledMethod]
        field_accesses: list[str | AccessedField]
        truncated: bool | None

    class AccessedFieldKeys(TypedDict):
        file: str | None
        line: int | None
        target: str
        access: str
        source_method: str

    class CalledMethodKeys(TypedDict):
        file: str | None
        line: int | None
        target: str
        kind: str
        source_method: str

    class CallDiagramKeys(TypedDict):
        declaring_type: str
        method_name: str
        matched_overloads: int
        any_bodyless: bool
        format: str
        depth: int
        diagram: str
        node_count: int
        edge_count: int
        truncated: bool
        note: str | None

    class MethodCallsHeadKeys(TypedDict):
        declaring_type: str
        method_name: str
        matched_overloads: int
        any_bodyless: bool
        format: str
