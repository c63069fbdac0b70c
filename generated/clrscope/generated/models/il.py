# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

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
