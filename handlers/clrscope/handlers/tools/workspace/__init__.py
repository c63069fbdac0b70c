"""Handlers of specs/tools/workspace.yaml."""

from clrscope.handlers.tools.workspace.description import describe_workspace
from clrscope.handlers.tools.workspace.usages import find_usages

__all__ = ["describe_workspace", "find_usages"]
