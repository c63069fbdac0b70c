# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .shared import WithinArguments


class FindSymbolRequest(WithinArguments):
    query: Annotated[str, Field(max_length=500, min_length=1)]
    feeds: bool = False


class ShowApiRequest(WithinArguments):
    symbol: Annotated[str, Field(max_length=2000, min_length=1)]


class ShowSourceRequest(WithinArguments):
    symbol: Annotated[str, Field(max_length=2000, min_length=1)]
    skip: Annotated[int, Field(ge=0)] = 0


class ExplainErrorRequest(WithinArguments):
    text: Annotated[str, Field(min_length=1)]
