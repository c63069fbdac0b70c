# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.xml_docs must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.xml_docs import (
    GetXmlDocsForMemberRequest,
    GetXmlDocsForMemberResult,
    GetXmlDocsForTypeRequest,
    GetXmlDocsForTypeResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import xml_docs as handlers

get_xml_docs_for_type: Callable[[GetXmlDocsForTypeRequest, Call], GetXmlDocsForTypeResult] = (
    handlers.get_xml_docs_for_type
)
get_xml_docs_for_member: Callable[[GetXmlDocsForMemberRequest, Call], GetXmlDocsForMemberResult] = (
    handlers.get_xml_docs_for_member
)

BINDINGS = {
    "get_xml_docs_for_type": Binding(GetXmlDocsForTypeRequest, get_xml_docs_for_type),
    "get_xml_docs_for_member": Binding(GetXmlDocsForMemberRequest, get_xml_docs_for_member),
}
