"""Handlers of specs/tools/questions.yaml."""

from clrscope.handlers.tools.questions.api import show_api
from clrscope.handlers.tools.questions.code import show_source
from clrscope.handlers.tools.questions.errors import explain_error
from clrscope.handlers.tools.questions.symbols import find_symbol

__all__ = ["explain_error", "find_symbol", "show_api", "show_source"]
