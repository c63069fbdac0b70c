"""Points from an answer about a type to the framework tool that has more to say about it."""

from collections.abc import Callable, Iterable

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.scope import Scope

_FRAMEWORK_WORDS = (
    b".AspNetCore.",
    b".DependencyInjection",
    b".EntityFramework",
    b".Data.Entity",
    b"MediatR\0",
    b"Mediator\0",
)


def _names_a_framework(module: Module) -> bool:
    return any(word in module.heaps.strings for word in _FRAMEWORK_WORDS)


def hint_frameworks(call: Call, scope: Scope, types: Callable[[], Iterable[TypeDef | TypeName]]) -> None:
    """Most assemblies use none of the frameworks, and then neither `types` nor the import is paid for."""
    if any(module.derived(_names_a_framework) for module in scope.modules):
        from clrscope.handlers.analysis.patterns.fitting_tool import framework_tool_for

        with falling_back(MalformedError):
            for tool in filter(None, map(framework_tool_for, types())):
                call.hint(tool)
