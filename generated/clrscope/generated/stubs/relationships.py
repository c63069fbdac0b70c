# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.relationships must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.relationships import (
    FindExtensionMethodsForRequest,
    FindExtensionMethodsForResult,
    FindImplementationsOfRequest,
    FindImplementationsOfResult,
    FindMethodsReturningRequest,
    FindMethodsReturningResult,
    FindReferencesToRequest,
    FindReferencesToResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import relationships as handlers

find_implementations_of: Callable[[FindImplementationsOfRequest, Call], FindImplementationsOfResult] = (
    handlers.find_implementations_of
)
find_methods_returning: Callable[[FindMethodsReturningRequest, Call], FindMethodsReturningResult] = (
    handlers.find_methods_returning
)
find_extension_methods_for: Callable[[FindExtensionMethodsForRequest, Call], FindExtensionMethodsForResult] = (
    handlers.find_extension_methods_for
)
find_references_to: Callable[[FindReferencesToRequest, Call], FindReferencesToResult] = handlers.find_references_to

BINDINGS = {
    "find_implementations_of": Binding(FindImplementationsOfRequest, find_implementations_of),
    "find_methods_returning": Binding(FindMethodsReturningRequest, find_methods_returning),
    "find_extension_methods_for": Binding(FindExtensionMethodsForRequest, find_extension_methods_for),
    "find_references_to": Binding(FindReferencesToRequest, find_references_to),
}
