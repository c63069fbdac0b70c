# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .shared import WithinArguments


class FindUsagesRequest(WithinArguments):
    symbol: Annotated[str, Field(max_length=2000, min_length=1)]
    depth: Annotated[int, Field(ge=1, le=50)] = 1


class DescribeWorkspaceRequest(WithinArguments):
    topic: Literal[
        "projects",
        "packages",
        "outdated",
        "endpoints",
        "services",
        "entities",
        "handlers",
        "tests",
        "unused",
    ] = "projects"
    contains: Annotated[str | None, Field(max_length=500)] = None
    format: Literal["text", "mermaid"] = "text"
