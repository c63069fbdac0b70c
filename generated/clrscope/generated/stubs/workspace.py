# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.workspace must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.shared import Answer
from clrscope.generated.models.workspace import DescribeWorkspaceRequest, FindUsagesRequest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import workspace as handlers

find_usages: Callable[[FindUsagesRequest, Call], Answer] = handlers.find_usages
describe_workspace: Callable[[DescribeWorkspaceRequest, Call], Answer] = handlers.describe_workspace

BINDINGS = {
    "find_usages": Binding(FindUsagesRequest, find_usages),
    "describe_workspace": Binding(DescribeWorkspaceRequest, describe_workspace),
}
