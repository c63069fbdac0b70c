# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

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
    if TYPE_CHECKING:

        def to_keys(self) -> FullApiChangeKeys: ...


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
    if TYPE_CHECKING:

        def to_keys(self) -> CompareApiSurfaceResultKeys: ...


if TYPE_CHECKING:
    from .shared import ApiChange, ApiSide, Pagination

    class CompareApiSurfaceResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        left: ApiSide
        right: ApiSide
        projection: str
        breaking_only: bool
        namespace_filter: str | None
        counts: ApiChangeCounts
        warnings: list[str]
        changes: list[ApiChange | FullApiChange]

    class FullApiChangeKeys(TypedDict):
        change: Literal["added", "removed", "changed"]
        scope: Literal["type", "member"]
        type: str
        member_kind: str | None
        member: str | None
        breaking: bool
        signature: str
        reason: str
        left_signature: str | None
        right_signature: str | None
        reasons: list[ApiChangeReason]
