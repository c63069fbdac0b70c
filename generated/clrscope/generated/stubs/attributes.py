# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.attributes must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.attributes import (
    AttributeList,
    GetMemberAttributesRequest,
    GetMemberAttributesResult,
    GetParameterAttributesRequest,
    GetParameterAttributesResult,
    GetTypeAttributesRequest,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import attributes as handlers

get_type_attributes: Callable[[GetTypeAttributesRequest, Call], AttributeList] = handlers.get_type_attributes
get_member_attributes: Callable[[GetMemberAttributesRequest, Call], GetMemberAttributesResult] = (
    handlers.get_member_attributes
)
get_parameter_attributes: Callable[[GetParameterAttributesRequest, Call], GetParameterAttributesResult] = (
    handlers.get_parameter_attributes
)

BINDINGS = {
    "get_type_attributes": Binding(GetTypeAttributesRequest, get_type_attributes),
    "get_member_attributes": Binding(GetMemberAttributesRequest, get_member_attributes),
    "get_parameter_attributes": Binding(GetParameterAttributesRequest, get_parameter_attributes),
}
