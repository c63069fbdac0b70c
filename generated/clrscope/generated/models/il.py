# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

from pydantic import Field

from .shared import (
    AllCodeArguments,
    LineArguments,
    MethodBodyArguments,
    MoreAssembliesArguments,
    Noted,
    TextPage,
)


class GetMethodIlRequest(MethodBodyArguments, MoreAssembliesArguments, AllCodeArguments, LineArguments):
    pass


class GetMethodIlResult(Noted, TextPage):
    type_name: Annotated[str, Field(alias="typeName")]
    method_name: Annotated[str, Field(alias="methodName")]
    overloads: list[str]
    if TYPE_CHECKING:

        def to_keys(self) -> GetMethodIlResultKeys: ...


if TYPE_CHECKING:

    class GetMethodIlResultKeys(TypedDict):
        note: str | None
        source: str
        start_line: int
        line_count: int
        total_lines: int
        truncated: bool
        clipped_lines: int
        continuation_token: str | None
        type_name: str
        method_name: str
        overloads: list[str]
