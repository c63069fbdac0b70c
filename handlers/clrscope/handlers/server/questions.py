"""Errors that a user can settle by picking one of the candidates."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from clrscope.handlers.calls.catalogue import ToolSpec, catalogue
from clrscope.handlers.server.envelope import Reply


class Choice(NamedTuple):
    key: str
    message: str
    candidates: list[str]
    argument: str
    """Where the answer goes when the call is made again."""


Ask = Callable[[Choice], Awaitable[object]]
"""Anything but one of the candidates lets the error stand."""


def choice_for(tool: ToolSpec, reply: Reply) -> Choice | None:
    question = catalogue().errors[reply.envelope["code"]].ask if reply.is_error else None
    if question is None:
        return None
    candidates = reply.envelope.get("recommendedParams", {}).get("candidates")
    argument = next(filter(tool.takes, question["arguments"]), None)
    if not (candidates and argument):
        return None
    return Choice(question["key"], f"{reply.envelope['message']} Which one do you mean?", candidates, argument)
