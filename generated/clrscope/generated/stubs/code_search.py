# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.code_search must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.code_search import (
    FindCallersRequest,
    FindCallersResult,
    SearchStringsRequest,
    SearchStringsResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import code_search as handlers

find_callers: Callable[[FindCallersRequest, Call], FindCallersResult] = handlers.find_callers
search_strings: Callable[[SearchStringsRequest, Call], SearchStringsResult] = handlers.search_strings

BINDINGS = {
    "find_callers": Binding(FindCallersRequest, find_callers),
    "search_strings": Binding(SearchStringsRequest, search_strings),
}
