# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    CaseArguments,
    Counted,
    Marked,
    OverloadArguments,
    PageArguments,
    TypeArguments,
)


class NamedText(Model):
    name: Annotated[str, Field(alias="Name")]
    text: Annotated[str, Field(alias="Text")]


class Docs(Model):
    """
    Plain text. References become names, code becomes a fenced block, and inheritdoc is resolved.
    """

    summary: Annotated[str | None, Field(alias="Summary")]
    remarks: Annotated[str | None, Field(alias="Remarks")]
    returns: Annotated[str | None, Field(alias="Returns")]
    params: Annotated[list[NamedText], Field(alias="Params")]
    type_params: Annotated[list[NamedText] | None, Field(alias="TypeParams")] = None
    exceptions: Annotated[list[NamedText] | None, Field(alias="Exceptions")] = None
    value: Annotated[str | None, Field(alias="Value")] = None
    example: Annotated[str | None, Field(alias="Example")] = None
    inherited_from: Annotated[str | None, Field(alias="InheritedFrom")] = None


class OverloadDocs(Marked):
    signature: str
    doc_id: Annotated[str, Field(alias="docId")]
    docs: Docs | None
    if TYPE_CHECKING:

        def to_keys(self) -> OverloadDocsKeys: ...


class GetXmlDocsForTypeRequest(TypeArguments, CaseArguments):
    pass


class GetXmlDocsForTypeResult(Marked):
    type: str
    doc_id: Annotated[str, Field(alias="docId")]
    docs: Docs
    if TYPE_CHECKING:

        def to_keys(self) -> GetXmlDocsForTypeResultKeys: ...


class GetXmlDocsForMemberRequest(TypeArguments, CaseArguments, OverloadArguments, PageArguments):
    member_name: Annotated[str, Field(alias="memberName", min_length=1)]


class GetXmlDocsForMemberResult(Counted):
    type: str
    member: str
    docs: Docs
    overloads: list[OverloadDocs]
    if TYPE_CHECKING:

        def to_keys(self) -> GetXmlDocsForMemberResultKeys: ...


if TYPE_CHECKING:

    class GetXmlDocsForMemberResultKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        type: str
        member: str
        docs: Docs
        overloads: list[OverloadDocs]

    class GetXmlDocsForTypeResultKeys(TypedDict):
        obsolete: str | None
        type: str
        doc_id: str
        docs: Docs

    class OverloadDocsKeys(TypedDict):
        obsolete: str | None
        signature: str
        doc_id: str
        docs: Docs | None
