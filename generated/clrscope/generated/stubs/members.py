# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.members must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.members import (
    AnalyzeMethodRequest,
    AnalyzeMethodResult,
    GetTypeMembersRequest,
    GetTypeMembersResult,
    SearchMembersRequest,
    SearchMembersResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import members as handlers

get_type_members: Callable[[GetTypeMembersRequest, Call], GetTypeMembersResult] = handlers.get_type_members
search_members: Callable[[SearchMembersRequest, Call], SearchMembersResult] = handlers.search_members
analyze_method: Callable[[AnalyzeMethodRequest, Call], AnalyzeMethodResult] = handlers.analyze_method

BINDINGS = {
    "get_type_members": Binding(GetTypeMembersRequest, get_type_members),
    "search_members": Binding(SearchMembersRequest, search_members),
    "analyze_method": Binding(AnalyzeMethodRequest, analyze_method),
}
