"""Handlers of specs/tools/xml_docs.yaml."""

from clrscope.generated.models.xml_docs import (
    Docs,
    GetXmlDocsForMemberRequest,
    GetXmlDocsForMemberResult,
    GetXmlDocsForTypeRequest,
    GetXmlDocsForTypeResult,
    NamedText,
    OverloadDocs,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import find_members
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import type_of
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.docs.comments import Documented, comment_of
from clrscope.handlers.types.docs.files import doc_files
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.docs.prose import cref_text, prose
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners


def get_xml_docs_for_type(request: GetXmlDocsForTypeRequest, call: Call) -> GetXmlDocsForTypeResult:
    definition = type_of(request, call)
    docs = docs_of(definition)
    if docs is None:
        raise _undocumented(definition, name_of(definition))
    return GetXmlDocsForTypeResult(
        type=name_of(definition), doc_id=doc_id(definition), docs=docs, obsolete=obsolete_mark_with_owners(definition)
    )


def get_xml_docs_for_member(request: GetXmlDocsForMemberRequest, call: Call) -> GetXmlDocsForMemberResult:
    definition = type_of(request, call)
    overloads = find_members(definition, request.member_name, call)
    first = next(filter(None, map(docs_of, overloads)), None)
    if first is None:
        raise _undocumented(overloads[0].declaring_type, f"{name_of(definition)}.{overloads[0].name}")
    page = paginate(call, overloads, _overload_docs)
    return GetXmlDocsForMemberResult(
        type=name_of(definition), member=overloads[0].name, docs=first, overloads=page.items, **page.counted()
    )


def _overload_docs(member: Member) -> OverloadDocs:
    return OverloadDocs(
        signature=short_signature(member),
        doc_id=doc_id(member),
        docs=docs_of(member),
        obsolete=obsolete_mark_with_owners(member),
    )


def docs_of(entity: Documented) -> Docs | None:
    comment = comment_of(entity)
    if comment is None:
        return None
    element = comment.element

    def named(tag: str) -> list[NamedText]:
        return [
            NamedText(name=each.get("name") or cref_text(each.get("cref", "")), text=prose(each) or "")
            for each in element.findall(tag)
        ]

    def text(tag: str) -> str | None:
        return "\n\n".join(filter(None, map(prose, element.findall(tag)))) or None

    has_sections = any(each.tag in ("summary", "remarks", "param", "returns", "inheritdoc") for each in element)
    return Docs(
        summary=text("summary") if has_sections or not (element.text or "").strip() else prose(element),
        remarks=text("remarks"),
        returns=text("returns"),
        params=named("param"),
        type_params=named("typeparam") or None,
        exceptions=named("exception") or None,
        value=text("value"),
        example=text("example"),
        inherited_from=comment.inherited_from,
    )


def _undocumented(definition: TypeDef, what: str) -> ToolError:
    assembly = definition.assembly
    file = next(doc_files(assembly, doc_id(definition)), None)
    if file is None:
        return ToolError(ErrorCode.XML_NOT_FOUND, f"There is no {assembly.path.stem}.xml beside {assembly.path}.")
    if not file.entries:
        return ToolError(ErrorCode.XML_NOT_FOUND, f"{file.path} holds no documentation entries.")
    message = f"{file.path} has no documentation for {what}, and none is inherited."
    return ToolError(ErrorCode.XML_NOT_FOUND, message, suggestion="Read its signature with get_type_members instead.")
