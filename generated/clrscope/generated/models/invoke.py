# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import NewSessionArguments


class InvokeLog(Model):
    level: str
    category: str
    message: str
    exception: str | None = None


class InvokeThrow(Model):
    type: str
    message: str
    stack_trace: Annotated[list[str], Field(alias="stackTrace")]


class InvokeOverload(Model):
    name: str
    params: list[str]
    return_type: Annotated[str | None, Field(alias="returnType")] = None
    is_static: Annotated[bool, Field(alias="isStatic")]


class InvokeFailure(Model):
    type: str
    reason: str
    methods: list[InvokeOverload] | None = None
    constructors: list[InvokeOverload] | None = None
    exception: InvokeThrow | None = None
    inner_exceptions: Annotated[list[InvokeThrow] | None, Field(alias="innerExceptions")] = None
    exit_code: Annotated[int | None, Field(alias="exitCode")] = None


class InvokeOutcome(Model):
    success: bool
    method: str
    signature: str | None = None
    args: list[Any] | None = None
    return_type: Annotated[str | None, Field(alias="returnType")] = None
    return_value: Annotated[Any, Field(alias="returnValue")]
    out_args: Annotated[dict[str, Any] | None, Field(alias="outArgs")] = None
    duration_ms: Annotated[float | None, Field(alias="durationMs")] = None
    logs: list[InvokeLog]
    stdout: str
    stderr: str | None = None
    truncated: list[str] | None = None
    error: str | None = None
    error_details: Annotated[InvokeFailure | None, Field(alias="errorDetails")] = None
    note: str | None = None


class InvokeRequest(NewSessionArguments):
    assembly: Annotated[str, Field(min_length=1)]
    type: Annotated[str, Field(min_length=1)]
    method: Annotated[str, Field(min_length=1)]
    args: list[Any] | None = None
    ctor_args: Annotated[list[Any] | None, Field(alias="ctorArgs")] = None
    parameter_types: Annotated[str | None, Field(alias="parameterTypes")] = None
    cwd: str | None = None
    debug: bool = False
    stop_at_entry: Annotated[bool | None, Field(alias="stopAtEntry")] = None
