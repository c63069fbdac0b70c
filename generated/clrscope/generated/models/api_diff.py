# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    ApiChange,
    ApiSide,
    CacheArguments,
    Paged,
    ProjectionArguments,
    TokenArguments,
    VersionPairArguments,
)


class ApiChangeCounts(Model):
    """
    Of all changes in the namespace. Members of an added or removed type are not counted.
    """

    types_added: Annotated[int, Field(alias="typesAdded")]
    types_removed: Annotated[int, Field(alias="typesRemoved")]
    types_changed: Annotated[int, Field(alias="typesChanged")]
    members_added: Annotated[int, Field(alias="membersAdded")]
    members_removed: Annotated[int, Field(alias="membersRemoved")]
    members_changed: Annotated[int, Field(alias="membersChanged")]
    breaking: int


class ApiChangeReason(Model):
    rule: str
    description: str
    breaking: bool


class FullApiChange(ApiChange):
    left_signature: Annotated[str | None, Field(alias="leftSignature")]
    right_signature: Annotated[str | None, Field(alias="rightSignature")]
    reasons: list[ApiChangeReason]


class CompareApiSurfaceRequest(VersionPairArguments, ProjectionArguments, TokenArguments, CacheArguments):
    namespace_filter: Annotated[str | None, Field(alias="namespaceFilter")] = None
    breaking_only: Annotated[bool, Field(alias="breakingOnly")] = False


class CompareApiSurfaceResult(Paged):
    left: ApiSide
    right: ApiSide
    projection: str
    breaking_only: Annotated[bool, Field(alias="breakingOnly")]
    namespace_filter: Annotated[str | None, Field(alias="namespaceFilter")]
    counts: ApiChangeCounts
    warnings: list[str]
    changes: list[ApiChange | FullApiChange]
