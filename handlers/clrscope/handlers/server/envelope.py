"""The one place where replies are built."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.generated.contract import Model
from clrscope.generated.kinds import Kind
from clrscope.generated.models.shared import Hint
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.wire import encodable
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.calls.tool_set import CORE_GROUP

_MAX_MESSAGE_CHARS = 4_000


class Reply(NamedTuple):
    envelope: dict[str, Any]
    text: str
    links: tuple[tuple[Path, str], ...] = ()
    """The assembly and the metadata name of each type on the page."""

    @property
    def is_error(self) -> bool:
        return bool(self.envelope["kind"] == Kind.ERROR)


def success(call: Call, result: Model) -> Reply:
    kind = next(call.tool.kinds[each.__name__] for each in type(result).__mro__ if each.__name__ in call.tool.kinds)
    data = result.to_wire()
    envelope: dict[str, Any] = {
        "kind": kind,
        "version": catalogue().envelope_version,
        "data": data | call.caveats.to_wire(),
    }
    if call.hints:
        envelope["hints"] = [_hint(tool, call.tool.hints[tool]) for tool in dict.fromkeys(call.hints)]
    return Reply(*encodable(envelope), links=tuple(call.links) if call.tool.links else ())


def _hint(tool: str, reason: str) -> dict[str, Any]:
    group = catalogue().tools[tool].group
    return Hint(tool=tool, reason=reason, group=None if group == CORE_GROUP else group).to_wire()


def failure(error: ToolError) -> Reply:
    spec = catalogue().errors[error.code]
    alternatives = spec.alternative_tools if error.alternative_tools is None else error.alternative_tools
    guidance = {
        "alternativeTools": list(alternatives),
        "recommendedParams": dict(error.recommended_params or {}),
    }
    bare = {
        "kind": Kind.ERROR.value,
        "version": catalogue().envelope_version,
        "code": error.code.value,
        "message": _clipped(error.message),
        "suggestion": _clipped(error.suggestion or spec.suggestion),
        "details": None,
    }
    details = dict(error.details) if error.details else None
    whole = Reply(*encodable(bare | {key: value for key, value in guidance.items() if value} | {"details": details}))
    return whole if len(whole.text) <= MAX_RESPONSE_CHARS else Reply(*encodable(bare))


def _clipped(text: str) -> str:
    """A message may quote an argument of any length. Its end usually holds the cause."""
    half = _MAX_MESSAGE_CHARS // 2
    return text if len(text) <= _MAX_MESSAGE_CHARS else f"{text[:half]} [...] {text[-half:]}"
