# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.questions must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.questions import (
    ExplainErrorRequest,
    FindSymbolRequest,
    ShowApiRequest,
    ShowSourceRequest,
)
from clrscope.generated.models.shared import Answer
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import questions as handlers

find_symbol: Callable[[FindSymbolRequest, Call], Answer] = handlers.find_symbol
show_api: Callable[[ShowApiRequest, Call], Answer] = handlers.show_api
show_source: Callable[[ShowSourceRequest, Call], Answer] = handlers.show_source
explain_error: Callable[[ExplainErrorRequest, Call], Answer] = handlers.explain_error

BINDINGS = {
    "find_symbol": Binding(FindSymbolRequest, find_symbol),
    "show_api": Binding(ShowApiRequest, show_api),
    "show_source": Binding(ShowSourceRequest, show_source),
    "explain_error": Binding(ExplainErrorRequest, explain_error),
}
